package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/samber/lo"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// receiver takes webhooks, and checks their signatures with the specification's own library.
type receiver struct {
	*httptest.Server

	mu       sync.Mutex
	verifier *standard.Webhook
	down     bool // It drops each connection.
	hangAt   int  // It answers no request once it has accepted this many, unless that is 0.
	hanging  bool
	accepted []string
}

func startReceiver(t *testing.T) *receiver {
	t.Helper()
	r := new(receiver)
	r.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // Its sender was killed.
		}
		if r.take(t, body, request.Header) {
			<-request.Context().Done()
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) take(t *testing.T, body []byte, header http.Header) (hang bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down {
		panic(http.ErrAbortHandler)
	}
	if r.hanging = r.hangAt > 0 && len(r.accepted) >= r.hangAt; r.hanging {
		return true
	}
	assert.NoError(t, r.verifier.Verify(body, header))
	var message struct{ Data client.ChangeEvent }
	assert.NoError(t, json.Unmarshal(body, &message))
	r.accepted = append(r.accepted, fmt.Sprint(message.Data.Sequence, " ", message.Data.Summary))
	return false
}

func (r *receiver) with(fn func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fn()
}

func (r *receiver) got() (events []string) {
	r.with(func() { events = slices.Clone(r.accepted) })
	return events
}

// subscribe adds a webhook, and returns its id and secret.
func (r *receiver) subscribe(s *server, filter string) (id, secret string) {
	secret = s.text(fmt.Sprintf(`mutation { createWebhook(input: {name: "hook", url: "%s/private-path", filter: {%s}}) { secret } }`, r.URL, filter), "createWebhook.secret")
	r.with(func() { r.verifier = lo.Must(standard.NewWebhook(secret)) })
	return s.text(`{ webhooks { id } }`, "webhooks.id"), secret
}

// changes returns the whole feed, as the receiver notes it.
func (s *server) changes() []string {
	var page client.ChangePage
	require.NoError(s.t, json.Unmarshal([]byte(s.mustCLI("changes", "--limit", "1000", "--format", "json")), &page))
	return lo.Map(page.Events, func(e client.ChangeEvent, _ int) string { return fmt.Sprint(e.Sequence, " ", e.Summary) })
}

func (s *server) makeTables(from, to int) {
	for i := from; i < to; i++ {
		s.submitSQL(fmt.Sprint("make", i), fmt.Sprintf("CREATE TABLE dw.t%d (id INT); CREATE VIEW dw.v%[1]d AS SELECT id FROM dw.t%[1]d", i))
	}
	s.settle()
}

func sharedRecord(t *testing.T) profile {
	t.Helper()
	url := testenv.PostgresURL(t)
	return func(*testing.T) []string {
		return []string{"HEADWATER_POSTGRES_URL=" + url, "HEADWATER_MASTER_KEY=" + strings.Repeat("k", 32)}
	}
}

func TestAWebhookReceiverThatWasDownGetsEveryEventInOrder(t *testing.T) {
	t.Parallel()
	r := startReceiver(t)
	s := startServer(t, embedded, "--allow-webhook", r.URL)
	id, secret := r.subscribe(s, "")
	s.makeTables(0, 2)
	before := s.changes()
	s.until("the first events are in", func() bool { return len(r.got()) == len(before) })

	r.with(func() { r.down = true })
	s.makeTables(2, 10)
	s.until("a delivery has failed", func() bool { return s.text(`{ webhooks { state } }`, "webhooks.state") == "RETRYING" })
	s.stop()
	s.start()
	s.makeTables(10, 20)
	require.Equal(t, before, r.got())

	r.with(func() { r.down = false })
	all := s.changes()
	require.Len(t, all, 80)
	s.until("every event is in", func() bool { return len(r.got()) >= len(all) })
	assert.Equal(t, all, r.got())

	history := string(s.query(`query ($id: ID!) { webhook(id: $id) { deliveries(first: 1000) { nodes { attempt accepted error } } } }`, object{"id": id}, nil).Data)
	assert.Contains(t, history, `{"attempt":1,"accepted":false,"error":"`)
	audited := s.mustCLI("audit", "log", "--action", "createWebhook", "--format", "json")
	assert.Contains(t, audited, "hook")
	for _, private := range []string{strings.TrimPrefix(secret, "whsec_"), "private-path"} {
		assert.NotContains(t, history+audited+s.output("stderr"), private)
	}
}

func TestAnotherReplicaTakesOverAWebhookFromOneThatWasKilled(t *testing.T) {
	t.Parallel()
	r, record := startReceiver(t), sharedRecord(t)
	r.hangAt = 5
	doomed := startServer(t, record, "--allow-webhook", r.URL)
	r.subscribe(doomed, "")
	doomed.makeTables(0, 5)
	doomed.until("a request is under way", func() (hanging bool) {
		r.with(func() { hanging = r.hanging })
		return hanging
	})
	doomed.signal(syscall.SIGKILL)

	r.with(func() { r.hangAt = 0 })
	heir := startServer(t, record, "--allow-webhook", r.URL)
	startServer(t, record, "--allow-webhook", r.URL).makeTables(5, 10)
	all := heir.changes()
	heir.until("every event is in", func() bool { return len(r.got()) >= len(all) })
	assert.Equal(t, all, r.got())
}

func TestAWatcherHearsThroughEveryChannelFromAnyReplica(t *testing.T) {
	t.Parallel()
	r, record := startReceiver(t), sharedRecord(t)
	writer, reader := startServer(t, record), startServer(t, record, "--allow-webhook", r.URL)
	writer.submitSQL("ddl", "CREATE TABLE raw.orders (id INT, note TEXT); CREATE TABLE raw.aside (id INT, note TEXT)")
	writer.submitSQL("etl", "CREATE TABLE dw.orders AS SELECT id FROM raw.orders; CREATE VIEW mart.board AS SELECT id FROM dw.orders")
	team := writer.text(`mutation { upsertOwner(input: {name: "finance", kind: TEAM}) { owner { id } } }`, "upsertOwner.owner.id")
	writer.query(fmt.Sprintf(`mutation { assignOwner(input: {owner: %q, targets: %q}) { __typename } }`,
		team, writer.text(`{ dataset(name: "mart.board") { id } }`, "dataset.id")), nil, nil)
	member := reader.addUser("ann", fmt.Sprintf("roles: VIEWER, owners: %q", team))
	r.subscribe(reader, fmt.Sprintf("upstreamOf: %q", team))

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, reader.url+"/graphql",
		strings.NewReader(`{"query": "subscription { changes(filter: {upstreamOfMine: true}) { nodes { summary } } }"}`))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + member.token}, "Accept": {"text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	nextData := func() string {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "data: ") {
		}
		return lines.Text()
	}
	require.Contains(t, nextData(), `"nodes":[]`)

	writer.submitSQL("migration", "ALTER TABLE raw.aside DROP COLUMN note; ALTER TABLE raw.orders DROP COLUMN note")
	const heard = "raw.orders: removed column note"
	assert.Equal(t, `data: {"data":{"changes":{"nodes":[{"summary":"`+heard+`"}]}}}`, nextData())
	reader.until("the webhook has it", func() bool { return len(r.got()) > 0 })
	assert.Regexp(t, `^\d+ `+heard+`$`, strings.Join(r.got(), "\n"))
	assert.Regexp(t, `^\S+Z  schema_changed +`+heard+"\n$", member.mustCLI("changes", "--upstream-of-mine"))
	assert.Equal(t, member.mustCLI("changes", "--upstream-of-mine"), writer.mustCLI("changes", "--upstream-of", "finance"))

	reader.stop()
	assert.Contains(t, nextData(), "shutting down")
	assert.NotContains(t, reader.output("stderr"), "cutting off", "the subscription did not hold up the shutdown")
}

func TestFollowingChangesOutlastsARestartOfTheServerAndOfTheCommand(t *testing.T) {
	t.Parallel()
	s := startServer(t, sharedRecord(t))
	s.flags = []string{"--listen", strings.TrimPrefix(s.url, "http://")}
	dir := t.TempDir()
	cursorFile, printed := filepath.Join(dir, "cursor"), filepath.Join(dir, "printed")
	output, err := os.Create(printed)
	require.NoError(t, err)
	defer output.Close()
	warnings, err := os.Create(printed + ".err")
	require.NoError(t, err)
	defer warnings.Close()
	s.makeTables(0, 1)
	follow := command(t.Context(), s.clientEnv(), "changes", "--follow", "--format", "json", "--cursor-file", cursorFile)
	follow.Stdout, follow.Stderr = output, warnings
	require.NoError(t, follow.Start())
	untilPrinted := func(events int) {
		s.until("the command has printed", func() bool { return strings.Count(string(lo.Must(os.ReadFile(printed))), "\n") >= events })
	}
	untilPrinted(4)

	s.stop()
	require.Eventually(t, func() bool { return len(lo.Must(os.ReadFile(warnings.Name()))) > 0 }, patience, tick)
	s.start()
	s.makeTables(1, 2)
	untilPrinted(8)
	require.NoError(t, follow.Process.Signal(os.Interrupt))
	require.NoError(t, follow.Wait())
	var followed []string
	for line := range strings.Lines(string(lo.Must(os.ReadFile(printed)))) {
		var event client.ChangeEvent
		require.NoError(t, json.Unmarshal([]byte(line), &event))
		followed = append(followed, fmt.Sprint(event.Sequence, " ", event.Summary))
	}
	assert.Equal(t, s.changes(), followed)

	s.submitSQL("last", "DROP VIEW dw.v0")
	assert.Regexp(t, "^\\S+  dataset_removed +dw.v0 was removed\n$", s.mustCLI("changes", "--cursor-file", cursorFile, "--kind", "dataset_removed"))
	assert.Equal(t, "No change matches.\n", s.mustCLI("changes", "--cursor-file", cursorFile))
	refused := s.cli("changes", "--follow", "--after", "nonsense")
	assert.Equal(t, 1, refused.status)
	assert.Contains(t, refused.stderr, "malformed")
}

func TestServeRefusesAMalformedWebhookOrigin(t *testing.T) {
	t.Parallel()
	result := run(t, nil, "serve", "--allow-webhook", "hooks.invalid")
	assert.Equal(t, 2, result.status)
	assert.Contains(t, result.stderr, "such as https://hooks.example.com")
}
