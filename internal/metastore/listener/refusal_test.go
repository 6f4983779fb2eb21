package listener_test

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/metastore/listener"
)

var tight = listener.Config{Limits: listener.Limits{MessageBytes: 4 << 20, DecodedBytes: 8 << 20}}

// allocated returns how many bytes the process allocates while fn runs.
func allocated(fn func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestBadMessagesAreRefusedInLittleMemory(t *testing.T) {
	const many = 3_000_000
	name := field(thrift.STRING, 1)
	for title, test := range map[string]struct {
		message       []byte
		framed, lives bool
		want          string
	}{
		"a huge string":    {message: call("get_database", name, math.MaxInt32), want: "larger than 4194304 bytes"},
		"one sent whole":   {message: call("get_database", name, strings.Repeat("x", 20<<20), stop), want: "larger than"},
		"a negative size":  {message: call("get_database", name, -1), want: "negative length"},
		"a huge list":      {message: columns(structType, math.MaxInt32), want: "larger than"},
		"a huge map":       {message: call("x", field(thrift.MAP, 1), stringType, stringType, math.MaxInt32), want: "larger than"},
		"a list of voids":  {message: columns(thrift.TType(thrift.VOID), many), want: "unknown type 1"},
		"no end":           {message: call("x", bytes.Repeat(wire(field(thrift.I32, 1), 0), 1<<20)), want: "larger than"},
		"deep structs":     {message: call("x", bytes.Repeat(field(thrift.STRUCT, 1), 1<<20)), want: "nested more than 32 deep"},
		"cut off":          {message: columns(structType, many, stop), want: "cut off after"},
		"empty structs":    {message: columns(structType, many, make([]byte, many+3)), lives: true, want: "send fewer at a time"},
		"structs as bytes": {message: columns(thrift.TType(thrift.I64), many/10, make([]byte, many/10*8+3)), lives: true, want: "not of the types"},
		"a huge frame":     {message: wire(200<<20, call("x", stop)), framed: true, want: "larger than"},
		"a tiny frame":     {message: wire(0, call("x", stop)), framed: true, want: "longer than its frame"},
		"a short frame":    {message: wire(20, call("x", name, "sales", stop)), framed: true, want: "longer than its frame"},
		"a long frame":     {message: wire(99, call("x", stop)), framed: true, want: "shorter than its frame"},
	} {
		t.Run(title, func(t *testing.T) {
			s := start(t, tight)
			c := s.connect(t, dialect{framed: test.framed})
			require.Less(t, allocated(func() {
				c.send(t, test.message)
				if !test.lives {
					require.NoError(t, c.socket.(*net.TCPConn).CloseWrite())
				}
				require.ErrorContains(t, c.exception(t), test.want)
			}), uint64(16<<20))
			if test.lives {
				c.requireAlive(t)
			} else {
				c.requireClosed(t)
			}
			s.connect(t, dialect{}).requireAlive(t)
		})
	}
}

func TestACallHoldsItsDefaultLimitsOnBothSides(t *testing.T) {
	// The method does not exist, so a call that is taken is told so.
	for refusal, message := range map[string]func(beyond int) []byte{
		"larger than 67108864 bytes": func(beyond int) []byte {
			sized := func(n int) []byte { return call("x", field(thrift.STRING, 1), strings.Repeat("x", n), stop) }
			return sized(64<<20 - len(sized(0)) + beyond)
		},
		"nested more than 32 deep": func(beyond int) []byte {
			return call("x", bytes.Repeat(field(thrift.STRUCT, 1), 31+beyond), make([]byte, 32+beyond))
		},
	} {
		c := start(t, listener.Config{}).connect(t, dialect{})
		c.send(t, message(0))
		require.EqualValues(t, thrift.UNKNOWN_METHOD, c.exception(t).TypeId())
		c.send(t, message(1))
		require.ErrorContains(t, c.exception(t), refusal)
	}
}

// hold sends a call that runs until it may proceed, with a field that the method passes over.
func (s *server) hold(t *testing.T, filler ...any) *client {
	t.Helper()
	c := s.connect(t, dialect{})
	c.send(t, call("get_database", field(thrift.STRING, 1), "slow", wire(filler...), stop))
	return c
}

func TestCallsThatRunShare128MiBAsTheyAreSent(t *testing.T) {
	s := start(t, listener.Config{})
	for range 2 {
		s.hold(t, field(thrift.STRING, 9), string(make([]byte, 64<<20-100)))
		<-s.entered
	}
	// Each of the two has 8 KiB of its own, and so has a third.
	sized := func(n int) []byte {
		return call("x", field(thrift.STRING, 1), strings.Repeat("x", n-len(call("x", field(thrift.STRING, 1), "", stop))), stop)
	}
	c := s.connect(t, dialect{})
	c.send(t, sized(16<<10))
	require.EqualValues(t, thrift.UNKNOWN_METHOD, c.exception(t).TypeId())
	c.send(t, sized(3*8<<10+1))
	require.ErrorContains(t, c.exception(t), "too many large messages")
	c.requireClosed(t)
}

func TestCallsThatRunShare256MiBOfValues(t *testing.T) {
	// costing returns fields with which a call of hold's is estimated at n bytes. An empty struct in a list counts as 184.
	costing := func(n int) []byte {
		n -= 160 + 16 + len("slow") + 24 + 16
		return wire(field(thrift.LIST, 8), structType, n/184, make([]byte, n/184), field(thrift.STRING, 9), strings.Repeat("x", n%184))
	}
	s := start(t, listener.Config{})
	defer close(s.proceed)
	refused := s.hold(t, costing(256<<20+1))
	require.ErrorContains(t, refused.exception(t), "more than 268435456 bytes of memory")
	refused.requireAlive(t)

	for _, cost := range []int{256 << 20, 128 << 10} {
		s.hold(t, costing(cost))
		<-s.entered
	}
	s.hold(t, costing(128<<10+1))
	require.Never(t, func() bool { return len(s.entered) > 0 }, 200*time.Millisecond, time.Millisecond)
	for range 2 {
		s.proceed <- struct{}{}
	}
	<-s.entered
}

func TestAllConnectionsShareOneLimitOfMemory(t *testing.T) {
	s := start(t, tight)
	unfinished := call("get_database", field(thrift.STRING, 1), 3<<20+1, make([]byte, 3<<20))
	for range 3 {
		s.connect(t, dialect{}).send(t, unfinished)
	}
	s.awaitLog(t, "too many large messages")
	s.connect(t, dialect{}).requireAlive(t)
}

func TestTheLogNamesWhatAClientSpeaksInstead(t *testing.T) {
	s := start(t, listener.Config{})
	for want, opening := range map[string][]byte{
		"asks for a SASL login":    wire([]byte{1}, "GSSAPI"),
		"speaks TLS":               {0x16, 3, 1, 2, 0, 1},
		"compact protocol":         []byte("\x82\x21\x01\x07set_ugi"),
		"speaks HTTP":              []byte("POST /metastore HTTP/1.1\r\n\r\n"),
		"does not speak Thrift's ": []byte("SSH-2.0-OpenSSH\r\n"),
	} {
		c := s.connect(t, dialect{})
		c.send(t, opening)
		c.requireClosed(t)
		s.awaitLog(t, want)
	}
}

// Whatever arrives, the server hangs up after it, having allocated little, and only a handler ever panics.
func TestMangledMessages(t *testing.T) {
	s := start(t, tight)
	seeds := [][]byte{
		call("get_database", field(thrift.STRING, 1), "sales", stop),
		call("set_ugi", field(thrift.STRING, 1), "etl", field(thrift.LIST, 2), stringType, 2, "a", "b", stop),
		columns(structType, 2, field(thrift.STRING, 1), "id", stop, stop, field(thrift.MAP, 10), stringType, stringType, 1, "k", "v", stop, stop, stop),
	}
	for _, seed := range seeds {
		seeds = append(seeds, wire(len(seed), seed))
	}
	random := rand.New(rand.NewPCG(1, 10))
	for range 2000 {
		seed := seeds[random.IntN(len(seeds))]
		message := slices.Concat(seed, seed)
		for range 1 + random.IntN(3) {
			switch at := random.IntN(len(message)); random.IntN(4) {
			case 0:
				message = message[:at+1]
			case 1:
				message = slices.Insert(message, at, byte(random.IntN(17)))
			case 2:
				message[at] = byte(random.IntN(17))
			default:
				message[at] = byte(random.Uint32())
			}
		}
		socket := s.dial(t, "127.0.0.1")
		require.Less(t, allocated(func() {
			_, err := socket.Write(message)
			require.NoError(t, err)
			require.NoError(t, socket.(*net.TCPConn).CloseWrite())
			_, err = io.Copy(io.Discard, socket)
			require.NoError(t, err, "%q", message)
		}), uint64(4<<20), "%q", message)
		require.NoError(t, socket.Close())
	}
	s.connect(t, dialect{}).requireAlive(t)
	s.stop()
	require.NotContains(t, s.log.String(), "out of range")
	require.NotContains(t, s.log.String(), "decoder.go")
}
