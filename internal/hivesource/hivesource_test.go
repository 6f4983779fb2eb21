package hivesource

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/hivesource/tcli"
)

func TestURLs(t *testing.T) {
	for url, want := range map[string]string{
		"hive2://lake": "anonymous anonymous lake:10000 sasl=true tls=false  map[]",
		"hive2://ann:p%40ss@[::1]:10016/dw?auth=LDAP&ssl=true":               "ann p@ss [::1]:10016 sasl=true tls=true  map[]",
		"jdbc:hive2://lake:10000/dw;auth=noSasl;":                            "anonymous anonymous lake:10000 sasl=false tls=false  map[]",
		"jdbc:hive2://lake:10000/;user=ann@corp;password=a+b@c/d=%3B,;SSL=1": "ann@corp a+b@c/d=;, lake:10000 sasl=true tls=true  map[]",
		"jdbc:hive2://lake;transportMode=http":                               "anonymous anonymous lake:10001 sasl=true tls=false /cliservice map[]",
		"jdbc:hive2://knox:8443/dw;ssl=true;transportMode=HTTP;httpPath=gateway/default/hive?tez.queue.name=a b+c;x.y=1": "" +
			"anonymous anonymous knox:8443 sasl=true tls=true /gateway/default/hive map[tez.queue.name:a b+c x.y:1]",
		"jdbc:hive2://lake/dw?hive.server2.transport.mode=http;hive.server2.thrift.http.path=/hs2": "" +
			"anonymous anonymous lake:10001 sasl=true tls=false /hs2 map[]",
	} {
		standard, err := Standardize(url)
		require.NoError(t, err, url)
		for _, form := range []string{url, standard} {
			a, err := parse(form)
			require.NoError(t, err, form)
			assert.Equal(t, want, fmt.Sprintf("%s %s %s sasl=%t tls=%t %s %v", a.user, a.password, a.hostPort, a.sasl, a.tls != nil, a.httpPath, a.settings))
		}
	}
}

func TestWrongURLsAreNotQuoted(t *testing.T) {
	for url, want := range map[string]string{
		"thrift://hunter2:9083":                               "looks like",
		"hive2:///hunter2":                                    "looks like",
		"hive2://ann:12/hunter2@lake":                         "looks like",
		"hive2://ann:12;hunter2@lake":                         "looks like",
		"hive2://ann:12?hunter2=x@lake":                       "neither one of",
		"hive2://lake;password=a#hunter2":                     "looks like",
		"hive2://lake;password=%hunter2":                      "looks like",
		"hive2://lake:70000;password=hunter2":                 "port",
		"hive2://lake;principal=hive/_HOST@HUNTER2":           "Kerberos",
		"hive2://lake?auth=KERBEROS":                          "Kerberos",
		"hive2://lake;auth=hunter2":                           "auth must be",
		"hive2://a:2181,hunter2:2181/;serviceDiscoveryMode=x": "ZooKeeper",
		"hive2://a:2181/;serviceDiscoveryMode=zooKeeper":      "ZooKeeper",
		"hive2://lake;ssl=true;trustStorePassword=hunter2":    "as PEM",
		"hive2://lake;ssl=hunter2":                            "true or false",
		"hive2://lake;ssl=false;ssl-ca=url.go":                "would ignore",
		"hive2://lake;ssl-ca=url.go":                          "no certificate",
		"hive2://lake;transportMode=hunter2":                  "binary or http",
		"hive2://lake;connect-timeout=30":                     "with a unit",
	} {
		_, err := Open(t.Context(), url)
		require.ErrorContains(t, err, want, url)
		assert.NotContains(t, strings.ToLower(err.Error()), "hunter2")
	}
}

func TestARefusedConnection(t *testing.T) {
	// The port of one end of a connection stays ours, and nothing listens there.
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	held, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	require.NoError(t, err)
	defer held.Close()

	for _, options := range []string{"", ";auth=noSasl", ";ssl=true", ";transportMode=http"} {
		_, err := Open(t.Context(), "hive2://ann:hunter2@"+held.LocalAddr().String()+options)
		assert.EqualError(t, err, fmt.Sprintf("cannot connect to HiveServer2 at %s: dial tcp %[1]s: connect: connection refused", held.LocalAddr()))
	}
	_, err = Open(t.Context(), "hive2://"+listener.Addr().String()+";connect-timeout=10ms")
	assert.ErrorContains(t, err, "no answer in 10ms")
}

func TestCellsAreWrittenAsByPostgreSQL(t *testing.T) {
	texts := func(values ...string) *tcli.Strings {
		return &tcli.Strings{Values: lo.Map(values, func(v string, _ int) []byte { return []byte(v) })}
	}
	doubles := func(values ...float64) tcli.Vector { return tcli.Vector{Doubles: &tcli.Doubles{Values: values}} }
	for _, c := range []struct {
		of     Type
		vector tcli.Vector
		want   string
	}{
		{Boolean, tcli.Vector{Bools: &tcli.Bools{Values: []bool{true, true, false}, Nulls: []byte{2}}}, "t|null|f"},
		{Int, tcli.Vector{Ints: &tcli.Ints{Values: []int32{0, 1, 2, 3, 4, 5, 6, 7, -8}, Nulls: []byte{0x81}}}, "null|1|2|3|4|5|6|null|-8"},
		{Double, doubles(0, 0.0001, 0.00001, 1e14, 1e15, math.NaN(), math.Inf(-1)), "0|0.0001|1e-05|100000000000000|1e+15|NaN|-Infinity"},
		{Float, doubles(float64(float32(0.1)), 100000, 1234567), "0.1|100000|1.234567e+06"},
		{Binary, tcli.Vector{Binaries: texts("", "\x00\xff")}, `\x|\x00ff`},
		{String, tcli.Vector{Texts: texts("", "a ", "1.0")}, "|a |1.0"},
		{Char, tcli.Vector{Texts: texts(" a  ")}, " a"},
		{Timestamp, tcli.Vector{Texts: texts("2026-01-01 00:00:10.0", "2026-01-01 00:00:00.05")}, "2026-01-01 00:00:10|2026-01-01 00:00:00.05"},
	} {
		var got []string
		rows, err := decode([]Column{{Type: c.of}}, &tcli.Batch{Columns: []*tcli.Vector{&c.vector}}, func(cells [][]byte) error {
			got = append(got, lo.Ternary(cells[0] == nil, "null", string(cells[0])))
			return nil
		})
		require.NoError(t, err)
		assert.Len(t, got, rows)
		assert.Equal(t, c.want, strings.Join(got, "|"))
	}

	for _, batch := range []*tcli.Batch{
		nil, {Serialized: []byte{1}}, {Columns: []*tcli.Vector{{Texts: texts("a")}}},
		{Columns: []*tcli.Vector{{Texts: texts("a")}, {}}}, {Columns: []*tcli.Vector{{Texts: texts("a", "b")}, {Texts: texts("a")}}},
	} {
		_, err := decode(make([]Column, 2), batch, nil)
		assert.ErrorIs(t, err, errUnreadable)
	}
}

func TestRefusalsKeepOnlyACode(t *testing.T) {
	const spark = "org.apache.hive.service.cli.HiveSQLException: Error running query: "
	assert.Equal(t, &RefusalError{"UNRESOLVED_COLUMN.WITH_SUGGESTION", Missing}, newRefusal("42703", 0, spark+"[UNRESOLVED_COLUMN.WITH_SUGGESTION] a"))
	assert.Equal(t, &RefusalError{Code: "22018"}, newRefusal("22018", 0, spark+"The value '[SECRET]' is wrong"))
	assert.Equal(t, &RefusalError{Code: "ERROR"}, newRefusal("secret", 0, "secret"))
	assert.Equal(t, &RefusalError{"10001", Missing}, newRefusal("42S02", 10001, "Error while compiling statement: FAILED: SemanticException"))
	assert.Equal(t, &RefusalError{"40000", Malformed}, newRefusal("42000", 40000, "Error while compiling statement: FAILED: ParseException line 1:0"))
	assert.Equal(t, &RefusalError{"40000", Denied}, newRefusal("42000", 40000, "FAILED: HiveAccessControlException Permission denied: user [ann]"))
}

func TestAnAnswerIsBoundedAcrossFrames(t *testing.T) {
	frames := appendFrame(appendFrame(appendFrame(nil, []byte("abc")), nil), []byte("def"))
	read := func(left budget) ([]byte, error) {
		return io.ReadAll(left.limit(&frameReader{from: iotest.HalfReader(bytes.NewReader(frames))}))
	}
	all, err := read(6)
	require.NoError(t, err)
	assert.Equal(t, "abcdef", string(all))
	_, err = read(5)
	assert.ErrorIs(t, err, ErrTooLarge)
}
