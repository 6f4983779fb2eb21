package e2e

import (
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAShutdownFinishesRequestsAndClosesStreams(t *testing.T) {
	t.Parallel()
	s := startServer(t, external, "--shutdown-delay", "1ms")
	events := s.follow(0)
	defer events.Body.Close()
	socket, _, err := websocket.Dial(t.Context(), s.url+"/graphql", //nolint:bodyclose // The connection owns it.
		&websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}, HTTPHeader: bearer(s.token)})
	require.NoError(t, err)
	require.NoError(t, wsjson.Write(t.Context(), socket, object{"type": "connection_init"}))
	require.NoError(t, wsjson.Read(t.Context(), socket, new(object)))
	lock := s.lock("classifications")
	acknowledged := s.meanwhile(1, `{"query": "mutation { upsertClassification(input: {name: \"secret\", level: PUBLIC}) { __typename } }"}`)
	s.awaitReading(`headwater_requests_in_flight{lane="ordinary"}`, 1)

	require.NoError(t, s.process.Process.Signal(syscall.SIGTERM))

	assert.Equal(t, websocket.StatusGoingAway, websocket.CloseStatus(wsjson.Read(t.Context(), socket, new(object))))
	assert.Regexp(t, `(?s)shutting down.*event: complete`, string(lo.Must(io.ReadAll(events.Body))))
	lock.release()
	acknowledged()
	<-s.exited
	s.stop()
	assert.NotRegexp(t, "level=(WARN|ERROR)", s.output("stderr"))
	s.start()
	assert.Contains(t, string(s.query(`{ classifications { name } }`, nil, nil).Data), `"secret"`)
}

func TestAServerThatIsToStopTurnsUnreadyAndServesOn(t *testing.T) {
	t.Parallel()
	s := startServer(t, external, "--shutdown-delay", "1h")
	defer s.signal(syscall.SIGKILL)

	require.NoError(t, s.process.Process.Signal(syscall.SIGTERM))

	s.until("it is not ready", func() bool { return strings.Contains(s.send(http.MethodGet, "/readyz", nil, nil).body, "not ready") })
	assert.Equal(t, http.StatusServiceUnavailable, s.send(http.MethodGet, "/readyz", nil, nil).status)
	assert.Equal(t, http.StatusOK, s.send(http.MethodGet, "/healthz", nil, nil).status)
	s.submitSQL("late", "INSERT INTO db.b (x) SELECT x FROM db.a")
}
