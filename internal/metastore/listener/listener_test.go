package listener_test

import (
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/metastore/hms"
	"github.com/headwater-catalog/headwater/internal/metastore/listener"
)

func TestAConnectionOutlivesWhatGoesWrongInACall(t *testing.T) {
	s := start(t, listener.Config{})
	for name, d := range dialects {
		t.Run(name, func(t *testing.T) {
			c := s.connect(t, d)
			c.requireAlive(t)
			send := func(message []byte) {
				if d.framed {
					message = wire(len(message), message)
				}
				c.send(t, message)
			}

			_, err := c.GetDatabase(t.Context(), "missing")
			require.ErrorAs(t, err, new(*hms.NoSuchObjectException))
			_, err = c.GetDatabase(t.Context(), "failure")
			require.ErrorContains(t, err, "Internal error processing get_database")
			_, err = c.GetDatabase(t.Context(), "panic")
			require.EqualError(t, err, "Internal error processing get_database")

			send(call("no_such", field(thrift.STRING, 1), "x", stop))
			unknown := c.exception(t)
			require.EqualValues(t, thrift.UNKNOWN_METHOD, unknown.TypeId())
			require.EqualError(t, unknown, "Invalid method name: 'no_such'")

			send(columns(thrift.TType(thrift.BYTE), 50, make([]byte, 50+3))) // Decoding gives up halfway, as for a missing field.
			require.EqualValues(t, thrift.PROTOCOL_ERROR, c.exception(t).TypeId())

			send(wire(thrift.VERSION_1|int(thrift.REPLY), "get_database", 7, stop))
			require.EqualValues(t, thrift.INVALID_MESSAGE_TYPE_EXCEPTION, c.exception(t).TypeId())

			send(wire(thrift.VERSION_1|int(thrift.ONEWAY), "shutdown", 7, stop))
			send(wire(thrift.VERSION_1|int(thrift.ONEWAY), "get_database", 7, stop))
			c.requireAlive(t)
		})
	}
}

func TestLargeCallsAndReplies(t *testing.T) {
	s := start(t, listener.Config{Limits: listener.Limits{MessageBytes: 2 << 20}})
	pattern := strings.Repeat("sales|", 100_000) + strings.Repeat("x", 1<<20)
	for _, d := range dialects {
		c := s.connect(t, d)
		for range 2 { // Together these are more than the server lends at one time.
			names, err := c.GetDatabases(t.Context(), pattern)
			require.NoError(t, err)
			require.Equal(t, pattern, strings.Join(names, "|"))
		}
		c.requireAlive(t)
	}
}

func TestCallsMayBeSentAheadAndInPieces(t *testing.T) {
	c := start(t, listener.Config{}).connect(t, dialect{})
	c.send(t, wire(call("first", field(thrift.STRING, 1), strings.Repeat("x", 70_000), stop), call("second", field(thrift.STRING, 1), strings.Repeat("x", 30_000), stop)))
	for _, piece := range call("third", stop) {
		c.send(t, []byte{piece})
	}
	for _, name := range []string{"first", "second", "third"} {
		require.ErrorContains(t, c.exception(t), name)
	}
}

func TestTheCallerIsWhoTheConnectionSaysItIs(t *testing.T) {
	s := start(t, listener.Config{})
	c, other := s.connect(t, dialect{}), s.connect(t, dialect{})
	names, err := c.SetUgi(t.Context(), "etl", []string{"staff"})
	require.NoError(t, err)
	require.Equal(t, []string{"staff", "etl"}, names)
	for _, bad := range []string{"a\x00b", "a\nb", "\xff", strings.Repeat("x", 257)} {
		_, err = c.SetUgi(t.Context(), bad, nil)
		require.ErrorContains(t, err, "a user's name is at most")
	}
	require.Equal(t, "etl,,127.0.0.1", c.ask(t, "caller"))
	require.Equal(t, ",,127.0.0.1", other.ask(t, "caller"))
}

func TestOnlyAllowedNetworksMayConnect(t *testing.T) {
	s := start(t, listener.Config{Networks: []netip.Prefix{netip.MustParsePrefix("127.0.0.2/31")}})
	require.Equal(t, ",,127.0.0.3", speak(s.dial(t, "127.0.0.3"), dialect{}).ask(t, "caller"))
	speak(s.dial(t, "127.0.0.4"), dialect{}).requireClosed(t)
	s.awaitLog(t, "none of the allowed networks")
}

func TestConnectionsAreLimited(t *testing.T) {
	s := start(t, listener.Config{})
	first := s.connect(t, dialect{})
	first.requireAlive(t)
	for range 999 {
		s.connect(t, dialect{}).requireAlive(t)
	}
	s.connect(t, dialect{}).requireClosed(t)
	s.awaitLog(t, "which is the limit")

	require.NoError(t, first.socket.Close())
	require.Eventually(t, func() bool {
		_, err := s.connect(t, dialect{}).GetDatabase(t.Context(), "sales")
		return err == nil
	}, patience, 10*time.Millisecond)
}

func TestStalledClientsAreDropped(t *testing.T) {
	s := start(t, listener.Config{Limits: listener.Limits{Stall: 100 * time.Millisecond}})
	idle, sender, reader := s.connect(t, dialect{}), s.connect(t, dialect{}), s.connect(t, dialect{})

	sender.send(t, call("get_database", field(thrift.STRING, 1), 10))
	s.awaitLog(t, "did not arrive whole")
	_, err := io.ReadAll(sender.socket)
	require.NoError(t, err)

	reader.send(t, call("get_database", field(thrift.STRING, 1), "huge", stop))
	s.awaitLog(t, "has not read its reply")
	idle.requireAlive(t)
}

func TestShutdownLetsRunningCallsFinish(t *testing.T) {
	s := start(t, listener.Config{Limits: listener.Limits{Grace: patience}})
	idle, halfway, busy := s.connect(t, dialect{}), s.connect(t, dialect{}), s.connect(t, dialect{})
	idle.requireAlive(t)
	halfway.send(t, call("get_database"))
	answered := make(chan error)
	go func() {
		_, err := busy.GetDatabase(t.Context(), "slow")
		answered <- err
	}()
	<-s.entered

	go s.stop()
	idle.requireClosed(t)
	close(s.proceed)
	require.NoError(t, <-answered)
	busy.requireClosed(t)
}

func TestShutdownEndsCallsThatOutlastTheGrace(t *testing.T) {
	s := start(t, listener.Config{Limits: listener.Limits{Grace: time.Millisecond}})
	c := s.connect(t, dialect{})
	c.send(t, call("get_database", field(thrift.STRING, 1), "slow", stop))
	<-s.entered
	s.stop()
	s.awaitLog(t, "context canceled")
}

func TestMetricsTakeNoLabelFromAClient(t *testing.T) {
	s := start(t, listener.Config{})
	c := s.connect(t, dialect{})
	for _, name := range []string{"sales", "sales", "missing", "panic"} {
		_, _ = c.GetDatabase(t.Context(), name)
	}
	for _, method := range []string{"one", "two\xff"} {
		c.send(t, call(method, stop))
		require.Error(t, c.exception(t))
	}

	registry := prometheus.NewRegistry()
	registry.MustRegister(s.Metrics()...)
	families, err := registry.Gather()
	require.NoError(t, err)
	calls := map[string]float64{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			if labels := metric.GetLabel(); family.GetName() == "headwater_metastore_calls_total" {
				calls[labels[0].GetValue()+" "+labels[1].GetValue()] = metric.GetCounter().GetValue()
			}
		}
	}
	require.Equal(t, map[string]float64{"get_database ok": 2, "get_database exception": 1, "get_database error": 1, "unknown error": 2}, calls)
}

// BenchmarkCall counts the server's allocations alone, as its client makes none.
func BenchmarkCall(b *testing.B) {
	socket := start(b, listener.Config{}).dial(b, "127.0.0.1")
	request, reply := call("get_database", field(thrift.STRING, 1), "sales", stop), make([]byte, 1024)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := socket.Write(request); err != nil {
			b.Fatal(err)
		}
		if _, err := socket.Read(reply); err != nil {
			b.Fatal(err)
		}
	}
}
