package e2e

import (
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// requireWatchedMetrics looks for the chosen ones of the metrics that the alerts, the dashboard and the manual name.
func (s *server) requireWatchedMetrics(chosen func(name string) bool) {
	s.t.Helper()
	page := s.send(http.MethodGet, "/metrics", nil, nil).body
	for _, file := range []string{"deploy/monitoring/alerts.yaml", "deploy/monitoring/dashboard.json", "docs/monitoring.md"} {
		names := regexp.MustCompile(`\b(headwater|process|go)_\w+`).FindAllString(string(lo.Must(os.ReadFile("../"+file))), -1)
		names = lo.Filter(names, func(name string, _ int) bool { return chosen(name) })
		require.NotEmpty(s.t, names, file)
		for _, name := range names {
			require.True(s.t, regexp.MustCompile(`\n`+name+`(_count)?[ {]`).MatchString(page), "%s names %s", file, name)
		}
	}
}

func hasWatchedMetrics(t *testing.T, stores *testenv.Stores) {
	b := startBusServer(t, stores)
	require.NoError(t, b.client.ProduceSync(t.Context(), kgo.StringRecord("no message of ours")).FirstErr())
	b.awaitReading(`headwater_kafka_messages_total{outcome="refused"}`, 1)
	b.requireWatchedMetrics(func(name string) bool { return strings.Contains(name, "kafka") })
}

func TestFailingWorkShowsInTheMetrics(t *testing.T) {
	t.Parallel()
	r := startReceiver(t)
	record := sharedRecord(t)(t)
	s := startServer(t, sharing(append(record, "SOURCE_SHOP=no address")...), "--allow-webhook", r.URL, "--allow-env", "SOURCE_SHOP")
	const chaining = `headwater_chore_failing{chore="chain the audit log"}`
	for _, series := range []string{"headwater_webhooks_failing", "headwater_schedules_failing", chaining} {
		assert.Zero(t, s.reading(series), series)
	}

	r.subscribe(s, "")
	r.with(func() { r.down = true })
	s.makeTables(0, 1)
	s.awaitReading("headwater_webhooks_failing", 1)

	schedule := s.setSchedule("shop", nil)
	require.Equal(t, "FAILED", s.runSchedule(schedule, nil).State)
	assert.Equal(t, 1.0, s.reading("headwater_schedules_failing"))

	execSQL(t, s.setting("HEADWATER_POSTGRES_URL"), `ALTER TABLE audit_inbox RENAME TO elsewhere`)
	s.awaitReading(chaining, 1)
	execSQL(t, s.setting("HEADWATER_POSTGRES_URL"), `ALTER TABLE elsewhere RENAME TO audit_inbox`)
	s.awaitReading(chaining, 0)
}

// linesOf returns one request's lines of a log in JSON, once the last is there.
func (s *server) linesOf(requestID string) (lines []object) {
	s.t.Helper()
	s.until("the request is logged", func() bool {
		lines = nil
		for text := range strings.Lines(s.output("stderr")) {
			if !strings.HasSuffix(text, "\n") {
				break // It is being written.
			}
			var line object
			require.NoError(s.t, json.Unmarshal([]byte(text), &line), text)
			if line["request_id"] == requestID {
				lines = append(lines, line)
			}
		}
		return lo.LastOrEmpty(lines)["msg"] == "answered a request"
	})
	return lines
}

func TestARequestsIDLeadsFromItsAnswerToTheLog(t *testing.T) {
	t.Parallel()
	s := startServer(t, external, "--log-format", "JSON", "--log-level", "debug")
	execSQL(t, s.setting("HEADWATER_POSTGRES_URL"), `ALTER TABLE reorganisations RENAME TO elsewhere`)

	failed := s.send(http.MethodPost, "/graphql", http.Header{"X-Request-Id": {"proxy-7"}}, []byte(stuckQuery))

	assert.Equal(t, "proxy-7", failed.header.Get("X-Request-Id"))
	assert.Regexp(t, `\(request proxy-7\)".*"requestId":"proxy-7"`, failed.body)
	lines := s.linesOf("proxy-7")
	require.Equal(t, []any{"ran an operation", "a request failed", "answered a request"}, lo.Map(lines, func(line object, _ int) any { return line["msg"] }))
	assert.Contains(t, lines[1]["error"], "reorganisations")
	assert.Subset(t, lines[2], object{"route": "POST /graphql", "status": 200.0, "bytes": float64(len(failed.body))})

	var made []string
	for _, given := range []string{"", `hush" level=ERROR`, "hush" + strings.Repeat("x", 61)} {
		id := s.send(http.MethodGet, "/badges/hush.svg?code=hush", http.Header{"X-Request-Id": {given}}, nil).header.Get("X-Request-Id")
		assert.Subset(t, s.linesOf(id)[0], object{"route": "GET /badges/{file}", "status": 404.0})
		made = append(made, id)
	}
	assert.Len(t, lo.Uniq(made), 3)
	s.query(`query ($name: String!) { dataset(name: $name) { id } search(query: "hush") { totalCount } }`, object{"name": "hush"}, nil)
	s.stop()
	assert.NotRegexp(t, "hush|"+s.token, s.output("stderr"))
}

func TestTracesFollowARequestIntoEveryStore(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var received []byte // Messages of protobuf merge when they are joined.
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/v1/traces key", r.URL.Path+" "+r.Header.Get("Api-Key"))
		mu.Lock()
		defer mu.Unlock()
		received = append(received, lo.Must(io.ReadAll(r.Body))...)
	}))
	defer collector.Close()
	// Nothing is sent before the shutdown. The second header is malformed.
	s := startServer(t, sharing(append(full(t), "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL, "OTEL_EXPORTER_OTLP_HEADERS=api-key=key,hush",
		"OTEL_BSP_SCHEDULE_DELAY=3600000", "OTEL_TRACES_SAMPLER=parentbased_always_off", "OTEL_SERVICE_NAME=catalog")...),
		"--log-format", "json", "--log-level", "debug")
	s.submitSQL("etl", "CREATE TABLE hush.b AS SELECT x FROM hush.a")
	const traceID, parentID = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	header := http.Header{"Traceparent": {"00-" + traceID + "-" + parentID + "-01"}, "X-Request-Id": {"traced"}}
	s.until("the copies answer", func() bool {
		s.settle()
		return !strings.Contains(s.send(http.MethodPost, "/graphql?hush", header, []byte(`{"query": "query Browse { search(query: \"hush\") { totalCount } `+
			`dataset(name: \"hush.a\") { lineage(direction: DOWNSTREAM) { nodes { dataset { name } } } } }"}`)).body, "notices")
	})
	s.send(http.MethodGet, "/badges/hush.svg", header, nil)
	assert.Equal(t, traceID, s.linesOf("traced")[0]["trace_id"])
	s.stop()

	mu.Lock()
	defer mu.Unlock()
	var traces otlp.TracesData
	require.NoError(t, proto.Unmarshal(received, &traces))
	var spans []*otlp.Span
	for _, resource := range traces.GetResourceSpans() {
		assert.Regexp(t, `service.name"\s+value:{string_value:"catalog"`, resource.GetResource().String())
		spans = append(spans, lo.FlatMap(resource.GetScopeSpans(), func(scope *otlp.ScopeSpans, _ int) []*otlp.Span { return scope.GetSpans() })...)
	}
	names := map[string]string{parentID: "caller"}
	for _, span := range spans {
		assert.Equal(t, traceID, hex.EncodeToString(span.GetTraceId()))
		names[hex.EncodeToString(span.GetSpanId())] = span.GetName()
	}
	calls := lo.Map(spans, func(span *otlp.Span, _ int) string {
		return names[hex.EncodeToString(span.GetParentSpanId())] + " > " + span.GetName()
	})
	assert.Subset(t, calls, []string{"caller > POST /graphql", "POST /graphql > query", "query > neo4j query", "query > opensearch POST"})
	assert.True(t, slices.ContainsFunc(calls, regexp.MustCompile(`^query > postgresql Dataset\w+$`).MatchString), calls)
	assert.Contains(t, string(received), "Browse")
	assert.NotRegexp(t, "hush|"+s.token, string(received)+s.output("stderr"))
}
