package dbt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// dataTest is a test's node in the manifest.
type dataTest struct {
	Name, Description string
	Column            string                   `json:"column_name"`
	Attached          string                   `json:"attached_node"`
	DependsOn         struct{ Nodes []string } `json:"depends_on"`
	Config            struct{ Severity string }
	// Generic has no name in a singular test, which is a file of SQL.
	Generic struct {
		Name   string
		Kwargs struct {
			Model       any
			Combination names `json:"combination_of_columns"`
			List        names `json:"column_list"`
		}
	} `json:"test_metadata"`
}

var errNoTable = errors.New("it tests no table, but an ephemeral model or nothing, and is left out")

func (p *project) test(text json.RawMessage, o outcome) ([]Result, error) {
	if text == nil {
		return nil, errUnknownNode
	}
	var t dataTest
	if err := json.Unmarshal(text, &t); err != nil {
		return nil, fmt.Errorf("it does not follow the manifest's schema: %w", err)
	}
	sort := cmp.Or(t.Generic.Name, "singular")
	kind, dimension := quality.KindOfTest(sort)
	r := Result{
		Test: quality.ShortName(t.Name), Kind: string(kind), Dimension: string(dimension), Columns: t.columns(),
		Severity: string(lo.Ternary(strings.EqualFold(t.Config.Severity, "warn"), quality.Warning, quality.Critical)),
	}
	call := lo.Ternary(len(r.Columns) == 0, sort, sort+"("+strings.Join(r.Columns, ", ")+")")
	r.Summary = cmp.Or(strings.TrimSpace(t.Description), lo.Ternary(t.Generic.Name == "", "the test's query finds no rows", call))
	if r.judge(o.Status); r.Verdict != string(quality.Error) && lo.FromPtr(o.Failures) >= 0 {
		r.FailingRows = o.Failures
	}
	results := lo.FilterMap(p.subjects(t), func(id string, _ int) (Result, bool) {
		n := p.nodes[id]
		if n == nil || n.ephemeral() {
			return r, false
		}
		r.Dataset = p.nameOf(n)
		return r, true
	})
	if len(results) == 0 {
		return nil, errNoTable
	}
	return results, nil
}

// plainColumn is a name, in quotes or not. dbt takes any expression in its place.
var plainColumn = regexp.MustCompile("^(?:[\\pL\\pN_.$]+|\"[^\"]+\"|`[^`]+`)$")

func (t dataTest) columns() []string {
	written := firstOf(lo.Compact(names{t.Column}), t.Generic.Kwargs.Combination, t.Generic.Kwargs.List)
	if !lo.EveryBy(written, func(name string) bool { return len(name) <= catalog.MaxNameBytes && plainColumn.MatchString(name) }) {
		return nil
	}
	return distinct(lo.Map(written, func(name string, _ int) string { return strings.Trim(name, "\"`") }))
}

var sourceCall = regexp.MustCompile(`source\('([^']+)', *'([^']+)'\)`)

// subjects returns the ids of what a test is of. One that does not say is of the furthest downstream among those that it
// reads: it holds those to the others, and blaming all would make the innocent look like the cause.
func (p *project) subjects(t dataTest) []string {
	if t.Attached != "" {
		return []string{t.Attached}
	}
	read := lo.Uniq(t.DependsOn.Nodes)
	if call := sourceCall.FindStringSubmatch(fmt.Sprint(t.Generic.Kwargs.Model)); call != nil {
		return lo.Filter(read, func(id string, _ int) bool {
			return strings.HasPrefix(id, "source.") && strings.HasSuffix(id, "."+call[1]+"."+call[2])
		})
	}
	if len(read) < 2 {
		return read
	}
	upstream := map[string]bool{}
	for pending := slices.Clone(read); len(pending) > 0; pending = pending[1:] {
		if n := p.nodes[pending[0]]; n != nil {
			for _, parent := range n.DependsOn.Nodes {
				if !upstream[parent] {
					upstream[parent], pending = true, append(pending, parent)
				}
			}
		}
	}
	return lo.Reject(read, func(id string, _ int) bool { return upstream[id] })
}
