package server_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/server"
)

const followAll = `subscription ($after: String) { changes(after: $after) { resumeCursor nodes { summary } } }`

// live is an api that also listens, and whose feed wakes its followers.
type live struct {
	api

	server *http.Server
	url    string
}

func listen(a api) live {
	listener, err := new(net.ListenConfig).Listen(a.t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(a.t, err)
	l := live{a, server.New(a.config), "http://" + listener.Addr().String() + "/graphql"}
	var running sync.WaitGroup
	running.Go(func() { _ = l.server.Serve(listener) })
	running.Go(func() { chore.Run(a.t.Context(), a.config.Logger, a.config.Services.Reads.Changes.Chores()...) })
	a.t.Cleanup(func() {
		_ = l.server.Close()
		running.Wait()
	})
	return l
}

func (a api) addTables(names ...string) {
	a.must(`mutation ($input: [DatasetInput!]!) { upsertDatasets(input: $input) { __typename } }`,
		object{"input": lo.Map(names, func(name string, _ int) object { return object{"source": "lake", "platform": "hive", "name": name} })})
}

// addUser returns the user's id, and a token's id and secret.
func (a api) addUser(fields string) (user, token, secret string) {
	var made struct {
		CreateUser  struct{ User struct{ ID string } }
		CreateToken struct {
			Token  struct{ ID string }
			Secret string
		}
	}
	require.NoError(a.t, json.Unmarshal(a.must(`mutation { createUser(input: {`+fields+`}) { user { id } } }`, nil).Data, &made))
	require.NoError(a.t, json.Unmarshal(a.must(`mutation ($user: ID!) { createToken(input: {user: $user, name: "t"}) { secret token { id } } }`,
		object{"user": made.CreateUser.User.ID}).Data, &made))
	return made.CreateUser.User.ID, made.CreateToken.Token.ID, made.CreateToken.Secret
}

// result is one message of a subscription to changes.
type result struct {
	Data struct {
		Changes struct {
			ResumeCursor string
			Nodes        []struct{ Summary string }
		}
	}
	Errors []struct{ Message string }
}

func (r result) summaries() []string {
	return lo.Map(r.Data.Changes.Nodes, func(node struct{ Summary string }, _ int) string { return node.Summary })
}

type socket struct {
	t    testing.TB
	conn *websocket.Conn
}

func (l live) dial(protocols ...string) socket {
	conn, _, err := websocket.Dial(l.t.Context(), l.url, &websocket.DialOptions{Subprotocols: protocols}) //nolint:bodyclose // The connection owns it.
	require.NoError(l.t, err)
	conn.SetReadLimit(-1)
	l.t.Cleanup(func() { _ = conn.CloseNow() })
	return socket{l.t, conn}
}

func (l live) greet(token string) socket {
	s := l.dial("graphql-transport-ws")
	s.send("connection_init", "", object{"Authorization": "Bearer " + token})
	return s
}

func (l live) connect(token string) socket {
	s := l.greet(token)
	s.expect("connection_ack", "")
	return s
}

func (s socket) send(kind, id string, payload any) {
	require.NoError(s.t, wsjson.Write(s.t.Context(), s.conn, object{"type": kind, "id": id, "payload": payload}))
}

func (s socket) subscribe(id, query string, variables object) {
	s.send("subscribe", id, object{"query": query, "variables": variables})
}

// expect returns the next message's payload.
func (s socket) expect(kind, id string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	var message struct {
		Type, ID string
		Payload  json.RawMessage
	}
	require.NoError(s.t, wsjson.Read(ctx, s.conn, &message))
	require.Equal(s.t, kind+" "+id, message.Type+" "+message.ID, "%.500s", message.Payload)
	return string(message.Payload)
}

func (s socket) next(id string) (r result) {
	s.t.Helper()
	require.NoError(s.t, json.Unmarshal([]byte(s.expect("next", id)), &r))
	require.Empty(s.t, r.Errors)
	return r
}

func (s socket) expectClose(code websocket.StatusCode, reason string) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	_, data, err := s.conn.Read(ctx)
	require.Equal(s.t, code, websocket.CloseStatus(err), "%s %v", data, err)
	assert.ErrorContains(s.t, err, reason)
}

type eventStream struct {
	t      testing.TB
	status int
	lines  *bufio.Reader
}

func (l live) openEvents(token, query string, variables object) eventStream {
	ctx, cancel := context.WithTimeout(l.t.Context(), 2*time.Minute)
	l.t.Cleanup(cancel)
	body := lo.Must(json.Marshal(object{"query": query, "variables": variables}))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.url, strings.NewReader(string(body)))
	require.NoError(l.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Accept": {"text/event-stream"}}
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // The end of ctx does.
	require.NoError(l.t, err)
	return eventStream{l.t, response.StatusCode, bufio.NewReader(response.Body)}
}

// expect returns the next event's data.
func (e eventStream) expect(event string) string {
	e.t.Helper()
	for {
		line, err := e.lines.ReadString('\n')
		require.NoError(e.t, err)
		if strings.HasPrefix(line, "event:") {
			data, err := e.lines.ReadString('\n')
			require.NoError(e.t, err)
			require.Equal(e.t, "event: "+event+"\n", line, data)
			return strings.TrimPrefix(data, "data:")
		}
	}
}

func (e eventStream) next() (r result) {
	e.t.Helper()
	require.NoError(e.t, json.Unmarshal([]byte(e.expect("next")), &r))
	return r
}

func TestASubscriptionStartsNowAndResumesFromItsCursor(t *testing.T) {
	t.Parallel()
	l := listen(newAPI(t))
	l.addTables("earlier")
	s, neighbor := l.connect("acme"), l.connect("rival")
	s.subscribe("1", followAll, nil)
	neighbor.subscribe("1", followAll, nil)
	assert.Empty(t, s.next("1").summaries())
	assert.Empty(t, neighbor.next("1").summaries())
	l.addTables("a")
	got := s.next("1")
	assert.Equal(t, []string{"a was added"}, got.summaries())

	s.send("complete", "1", nil)
	s.send("ping", "", nil)
	s.expect("pong", "")
	l.addTables("b", "c")
	after := object{"after": got.Data.Changes.ResumeCursor}
	s.subscribe("1", followAll, after)
	assert.Equal(t, []string{"b was added", "c was added"}, s.next("1").summaries())
	events := l.openEvents("acme", followAll, after)
	assert.Equal(t, []string{"b was added", "c was added"}, events.next().summaries())
	l.addTables("d")
	assert.Equal(t, []string{"d was added"}, events.next().summaries())

	l.as(rival).addTables("theirs")
	assert.Equal(t, []string{"theirs was added"}, neighbor.next("1").summaries())
}

func TestAWatcherHearsOfWhatIsUpstreamOfItsTeam(t *testing.T) {
	t.Parallel()
	l := listen(newAPI(t))
	id := story{placeholders: map[string]string{}}.expand
	l.must(fmt.Sprintf(`mutation {
		submitSql(input: {source: "lake", dialect: HIVE, database: "dw", task: "t", sql: "INSERT INTO ours SELECT * FROM a; INSERT INTO bos SELECT * FROM b"}) { changed }
		team: upsertOwner(input: {name: "team", kind: TEAM}) { __typename }
		ann: upsertOwner(input: {name: "ann", kind: PERSON, parent: %[1]q}) { __typename }
		bo: upsertOwner(input: {name: "bo", kind: PERSON, parent: %[1]q}) { __typename }
		ours: assignOwner(input: {owner: %[1]q, targets: %[2]q}) { __typename }
		bos: assignOwner(input: {owner: %[3]q, targets: %[4]q}) { __typename } }`,
		id("<owner team>"), id("<dataset lake dw.ours>"), id("<owner bo>"), id("<dataset lake dw.bos>")), nil)
	_, _, secret := l.addUser(fmt.Sprintf(`name: "ann", roles: VIEWER, owners: %q`, id("<owner ann>")))
	s := l.connect(secret)
	s.subscribe("1", `subscription { changes(filter: {upstreamOfMine: true}) { nodes { summary } } }`, nil)
	s.next("1")
	for _, name := range []string{"b", "a"} {
		l.must(`mutation ($id: ID!) { setLifecycle(input: {dataset: $id, stage: DEPRECATED}) { __typename } }`, object{"id": id("<dataset lake dw." + name + ">")})
	}
	assert.Equal(t, []string{"dw.a was deprecated"}, s.next("1").summaries())
}

func TestStreamsRefuseWhatARequestWould(t *testing.T) {
	t.Parallel()
	l := listen(newAPI(t))
	user, _, roleless := l.addUser(`name: "nobody", roles: VIEWER`)
	l.must(`mutation ($user: ID!) { updateUser(input: {user: $user, roles: []}) { __typename } }`, object{"user": user})
	for _, c := range []struct{ token, query, cause string }{
		{roleless, followAll, "changes needs the permission READ"},
		{"acme", `subscription { changes(after: "nonsense") { resumeCursor } }`, "is malformed"},
		{"acme", `subscription { changes(first: 0) { resumeCursor } }`, "would never send an event"},
		{"acme", `subscription { changes(filter: {since: "yesterday"}) { resumeCursor } }`, `"INVALID"`},
		{"acme", `subscription { changes(first: 1000) { nodes { dataset { impact { complete } } } } }`, "LIMIT_EXCEEDED"},
		{"acme", `subscription { a: changes { resumeCursor } b: changes { resumeCursor } }`, "exactly one field"},
		{"acme", `subscription {`, "GRAPHQL_PARSE_FAILED"},
	} {
		s := l.connect(c.token)
		s.subscribe("1", c.query, nil)
		assert.Contains(t, s.expect("error", "1"), c.cause)
		events := l.openEvents(c.token, c.query, nil)
		assert.Contains(t, events.expect("next"), c.cause)
		events.expect("complete")
	}
	l.greet("wrong").expectClose(4403, "the token is not valid")
	assert.Equal(t, http.StatusUnauthorized, l.openEvents("wrong", followAll, nil).status)
	assert.Contains(t, summary(l.inbox(acme)), "DENIED Subscription.changes by nobody 1x changes needs the permission READ")
}

func TestASocketHoldsItsClientToTheProtocol(t *testing.T) {
	t.Parallel()
	l := listen(newAPI(t))
	l.dial("graphql-ws").expectClose(4406, "graphql-transport-ws")

	s := l.dial("graphql-transport-ws")
	s.subscribe("1", followAll, nil)
	s.expectClose(4401, "connection_init")

	s = l.connect("acme")
	s.send("connection_init", "", nil)
	s.expectClose(4429, "Too many")

	s = l.connect("acme")
	require.NoError(t, s.conn.Write(t.Context(), websocket.MessageText, []byte("{")))
	s.expectClose(4400, "not valid JSON")

	s = l.connect("acme")
	s.subscribe("1", `mutation { upsertOwner(input: {name: "ann", kind: PERSON}) { owner { name } } }`, nil)
	assert.JSONEq(t, `{"data": {"upsertOwner": {"owner": {"name": "ann"}}}}`, s.expect("next", "1"))
	s.expect("complete", "1")
	assert.Contains(t, summary(l.inbox(acme)), "SUCCEEDED upsertOwner by admin 1x ")
	s.subscribe("1", followAll, nil)
	s.next("1")
	s.subscribe("1", followAll, nil)
	s.expectClose(4409, "already exists")
}

func TestASocketsMessageMayHaveAMegabyte(t *testing.T) {
	t.Parallel()
	s := listen(newAPI(t)).connect("acme")
	const ping = `{"type": "ping"}`
	full := ping + strings.Repeat(" ", 1<<20-len(ping))
	require.NoError(t, s.conn.Write(t.Context(), websocket.MessageText, []byte(full)))
	s.expect("pong", "")
	require.NoError(t, s.conn.Write(t.Context(), websocket.MessageText, []byte(full+" ")))
	s.expectClose(websocket.StatusMessageTooBig, "")
}

func TestATokenHasALimitOfStreams(t *testing.T) {
	t.Parallel()
	l := listen(newAPI(t))
	s := l.connect("acme")
	for i := range server.MaxStreams - 1 {
		s.subscribe(fmt.Sprint(i), followAll, nil)
		s.next(fmt.Sprint(i))
	}
	s.subscribe("more", followAll, nil)
	assert.Contains(t, s.expect("error", "more"), "LIMIT_EXCEEDED")
	l.greet("acme").expectClose(websocket.StatusTryAgainLater, "which is the limit")
	l.connect("rival")

	require.NoError(t, s.conn.CloseNow())
	require.Eventually(t, func() bool { return l.openEvents("acme", followAll, nil).status == http.StatusOK }, time.Minute, 10*time.Millisecond)
}

func TestAStreamEndsWithItsTokensRights(t *testing.T) {
	t.Parallel()
	l := listen(newAPI(t))
	for name, c := range map[string]struct {
		end   func(user, token string)
		cause string
	}{
		"revoked": {func(_, token string) {
			l.must(`mutation ($token: ID!) { revokeToken(input: {token: $token}) { __typename } }`, object{"token": token})
		}, "the token is not valid"},
		"expired": {func(_, token string) {
			l.execute(`UPDATE tokens SET expires_at = now() WHERE id = '` + strings.TrimPrefix(token, "token_") + `'`)
		}, "the token is not valid"},
		"demoted": {func(user, _ string) {
			l.must(`mutation ($user: ID!) { updateUser(input: {user: $user, roles: []}) { __typename } }`, object{"user": user})
		}, "rights have changed"},
	} {
		user, token, secret := l.addUser(fmt.Sprintf(`name: %q, roles: VIEWER`, name))
		s, events := l.connect(secret), l.openEvents(secret, followAll, nil)
		s.subscribe("1", followAll, nil)
		s.next("1")
		events.next()
		c.end(user, token)
		s.expectClose(4403, c.cause)
		assert.Contains(t, events.expect("next"), c.cause)
		events.expect("complete")
	}
}

func TestAStreamEndsWhileTheCheckOfItsTokenHangs(t *testing.T) {
	t.Parallel()
	a := newAPI(t)
	l, hasty := listen(a), listen(a.with(func(config *server.Config) { config.Timeout = time.Second }))
	events, s := l.openEvents("acme", followAll, nil), hasty.connect("acme")
	events.next()
	lock, err := a.db.Pool().Begin(t.Context())
	require.NoError(t, err)
	defer func() { assert.NoError(t, lock.Rollback(t.Context())) }()
	_, err = lock.Exec(t.Context(), `LOCK TABLE tokens`)
	require.NoError(t, err)

	s.expectClose(websocket.StatusTryAgainLater, "longer than the limit")
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	require.NoError(t, l.server.Shutdown(ctx))
	assert.Contains(t, events.expect("next"), "shutting down")
}

func TestASubscriptionOutlastsTheLimitOfARequest(t *testing.T) {
	t.Parallel()
	const limit = 10 * time.Second // A busy machine must still send each message within it.
	a := newAPI(t)
	l := listen(a.with(func(config *server.Config) { config.Timeout = limit }))
	s, events := l.connect("acme"), l.openEvents("acme", followAll, nil)
	s.subscribe("1", followAll, nil)
	s.next("1")
	events.next()
	time.Sleep(limit + time.Second)
	a.addTables("late")
	assert.Equal(t, []string{"late was added"}, s.next("1").summaries())
	assert.Equal(t, []string{"late was added"}, events.next().summaries())
}

func TestSubscribersThatReadNothingHoldUpNobodyAndLoseNothing(t *testing.T) {
	t.Parallel()
	const tables = 1000
	l := listen(newAPI(t))
	// 40 KB for each event is more in all than any socket's buffers hold.
	padding := strings.Join(lo.Times(40, func(i int) string { return fmt.Sprintf("n%d: name", i) }), " ")
	bulky := `subscription { changes(first: 20) { nodes { summary ` + padding + ` } } }`
	slow, stuck, brisk := l.connect("acme"), l.connect("acme"), l.connect("acme")
	for _, s := range []socket{slow, stuck} {
		s.subscribe("1", bulky, nil)
		s.next("1")
	}
	l.openEvents("acme", bulky, nil).next()
	brisk.subscribe("1", followAll, nil)
	brisk.next("1")

	names := lo.Times(tables, func(i int) string { return fmt.Sprintf("t%04d%s", i, strings.Repeat("x", 1000)) })
	l.addTables(names...)
	for _, s := range []socket{brisk, slow} {
		var got []string
		for len(got) < tables {
			got = append(got, s.next("1").summaries()...)
		}
		require.Equal(t, lo.Map(names, func(name string, _ int) string { return name + " was added" }), got)
	}

	events := l.openEvents("acme", followAll, nil)
	events.next()
	// This is well short of the time that a stuck write is otherwise given.
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	require.NoError(t, l.server.Shutdown(ctx))
	brisk.expectClose(websocket.StatusGoingAway, "shutting down")
	assert.Contains(t, events.expect("next"), "shutting down")
}
