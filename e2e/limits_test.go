package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/bench/rig"
)

const (
	mebibyte = 1 << 20
	// mostMemory is what the server may hold at its peak. Only Linux tells.
	mostMemory = 300 * mebibyte
)

// limit is one that the docs state. Its figure is written out here, so that the code cannot move away from it unseen.
type limit struct {
	what    string
	most    int
	request func(size int) call
	refusal string // Is found in the error one past the limit. By default it is the figure.
}

// call is a request's path and body.
type call struct{ path, body string }

func operation(text string, variables object) call {
	return call{"/graphql", string(lo.Must(json.Marshal(object{"query": text, "variables": variables})))}
}

// withInput calls a field of a query or a mutation.
func withInput(root, field, inputType string, input any) call {
	return operation(fmt.Sprintf("%s ($input: %s!) { %s(input: $input) { __typename } }", root, inputType, field), object{"input": input})
}

// numbered returns n texts, each with its own number in place of any #.
func numbered(text string, n int) []string {
	return lo.Times(n, func(i int) string { return strings.ReplaceAll(text, "#", fmt.Sprint(i)) })
}

func joined(text, separator string, n int) string { return strings.Join(numbered(text, n), separator) }

// jsonList is numbered for JSON values.
func jsonList(text string, n int) json.RawMessage {
	return json.RawMessage("[" + joined(text, ",", n) + "]")
}

func letters(n int) string { return strings.Repeat("x", n) }

// refusal returns the errors of a call, or "".
func (s *server) refusal(c call) string {
	s.t.Helper()
	reply := s.send(http.MethodPost, c.path, nil, []byte(c.body))
	if reply.status < http.StatusBadRequest && !strings.HasPrefix(reply.body, `{"errors"`) {
		return ""
	}
	return fmt.Sprintf("%d %.2000s", reply.status, reply.body)
}

func (s *server) requireSmall(after string) {
	s.t.Helper()
	require.Less(s.t, rig.PeakBytes(s.process.Process.Pid), mostMemory, "the server's peak after %s", after)
}

// The budget alone would refuse it too, but only after a million fields.
func TestAWideTableWithinItselfIsRefusedBeforeItsColumnsAreVisited(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.addTable(object{"columns": jsonList(`{"name": "c#"}`, 100)})
	nested := func(rounds int) call {
		return ask(`{ dataset(name: "shop.t") { %s name %s } }`, strings.Repeat("columns { dataset {", rounds), strings.Repeat("} }", rounds))
	}
	assert.Empty(t, s.refusal(nested(2)))
	before := rig.PeakBytes(s.process.Process.Pid)
	assert.Contains(t, s.refusal(nested(3)), "64 MB")
	assert.Less(t, rig.PeakBytes(s.process.Process.Pid), before+32*mebibyte)
}

// Each of these is within the size of a request, and stands for gigabytes or minutes.
func TestTheWorstShapesAreRefusedInLittleMemory(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	require.Empty(t, s.refusal(upsert(object{"name": "wide", "columns": jsonList(`{"name":"c#"}`, 20_000), "description": strings.Repeat("\x01", mebibyte)})))
	filled := func(item string) string { return strings.Repeat(item, 15*mebibyte/len(item)) }
	wide := func(fields string) call { return operation(`{ dataset(name: "wide") {`+fields+`} }`, nil) }
	for _, shape := range []struct {
		request call
		refusal string
	}{
		{call{"/graphql", `{"variables": {"x": [` + filled(`{"a":0},`) + `0]}}`}, "JSON objects"},
		{call{"/graphql", `{"variables": {"x": [` + filled(`0,`) + `0]}}`}, "JSON values"},
		{call{"/graphql", `{"variables": {"x": ` + filled(`[`)}, "JSON values"},
		{call{"/api/v1/lineage", `{"inputs": [` + filled(`{},`) + `{}]}`}, "JSON objects"},
		{operation("{"+filled("x")+"}", nil), "255 characters"},
		{operation("{"+joined(`dataset(name: "#") { id }`, " ", 1400)+"}", nil), "conflict"},
		{wide(joined("a#: description", " ", 60)), "64 MB"},
		{wide("columns {" + joined(letters(250)+"#: name", " ", 40) + "}"), "64 MB"},
		{wide("columns {" + joined("a#: __typename", " ", 1400) + "}"), "64 MB"},
		{wide(joined(`a#: lineage(direction: BOTH) { nodes { dataset { lineage(direction: BOTH) { truncated } } } }`, " ", 5)), "cost"},
		{submit("MYSQL", joined("INSERT INTO t SELECT a.c#, b.c1, a.c2 + b.c3 FROM a JOIN b ON a.id = b.id WHERE a.c4 > 0 AND b.c5 IS NOT NULL", ";", 70_000)), "2000000 words"},
		{submit("HIVE", filled("x;")), "50000 statements"},
		{submit("HIVE", "SELECT "+filled("a,")+"a FROM t"), "250000 words"},
		{submit("MYSQL", joined("CREATE TABLE copy# AS SELECT * FROM wide", ";", 5000)), "1000000 columns"},
		{withInput("query", "analyzeSql", "AnalyzeSqlInput", object{
			"dialect": "HIVE", "sql": "SELECT " + strings.Repeat("${v}", 15), "variables": []object{{"name": "v", "value": strings.Repeat("1,", mebibyte/2)}},
		}), "250000 words"},
	} {
		start := fmt.Sprintf("%.100s", shape.request.body)
		assert.Contains(t, s.refusal(shape.request), shape.refusal, start)
		s.requireSmall(start)
	}
}
