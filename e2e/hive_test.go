package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestMetastoreChangesShowAfterEachPass(t *testing.T) {
	t.Parallel()
	folder, stores := testenv.OpenFolder(t), testenv.PrivateStores(t, testenv.Metastore)
	url := stores.URL(testenv.Metastore)
	hive := testenv.StartHive(t, url)
	whole, following := startServer(t, embedded), startServer(t, embedded, "--allow-host", strings.TrimPrefix(url, "thrift://"))
	collect := []string{"collect", "hive", "--source", "lake", "--url", strings.Replace(url, "//", "//reader@", 1)}
	incrementally := slices.Concat(collect, []string{"--incremental"})

	// passes runs DDL, then a full pass into one catalog and an incremental one into the other, which must agree.
	passes := func(want string, statements ...string) {
		t.Helper()
		hive.Run(t, statements...)
		assert.Contains(t, whole.mustCLI(collect...), want)
		assert.Regexp(t, "^"+want+".*only changes were listed", following.mustCLI(incrementally...))
		require.Equal(t, whole.describeCatalog(), following.describeCatalog())
	}
	partitions := func() string {
		return string(following.query(`{ dataset(name: "dw.orders") { partitions { nodes { name } } } }`, nil, nil).Data)
	}
	following.mustCLI(incrementally...)

	passes("4 added, 0 changed, 0 removed",
		"CREATE DATABASE dw LOCATION 'file://"+folder+"/dw'", "CREATE DATABASE crm LOCATION 'file://"+folder+"/crm'", "USE dw",
		"CREATE TABLE crm.leads (id int)", "CREATE TABLE staged (id int)",
		"CREATE TABLE orders (id int, total int) PARTITIONED BY (dt string)",
		"ALTER TABLE orders ADD PARTITION (dt='01') PARTITION (dt='02')",
		"CREATE VIEW revenue (amount) AS SELECT sum(total) FROM orders")
	const created = "[{ADDED id} {ADDED total} {ADDED dt}]"
	assert.Equal(t, "PRESENT "+created, following.biography("dw.orders"))
	assert.Equal(t, []string{"dw.orders.total > dw.revenue.amount"}, following.valueSources("lake", "dw.revenue", "amount"))
	assert.Contains(t, partitions(), `[{"name":"dt=01"},{"name":"dt=02"}]`)
	passes("0 added, 0 changed, 0 removed")

	// A schedule starts with a full pass, and then follows the log from where the command does.
	address := object{"via": "URL", "value": collect[len(collect)-1]}
	scheduled := following.runKind("lake", "hive", address)
	assert.Equal(t, 4, scheduled.Summary.Unchanged, scheduled)
	assert.True(t, following.runKind("lake", "hive", address).Summary.Incremental)

	passes("0 added, 1 changed, 0 removed",
		"ALTER TABLE orders CHANGE total total bigint", "ALTER TABLE orders ADD COLUMNS (note string)",
		"ALTER TABLE orders DROP PARTITION (dt='01')")
	const altered = created + " [{RETYPED total} {ADDED note}]"
	assert.Equal(t, "PRESENT "+altered, whole.biography("dw.orders"))
	assert.Equal(t, "PRESENT "+altered, following.biography("dw.orders"))
	assert.Contains(t, partitions(), `[{"name":"dt=02"}]`)

	passes("1 added, 0 changed, 1 removed", "ALTER TABLE staged RENAME TO final")
	assert.Equal(t, "REMOVED [{ADDED id}]", following.biography("dw.staged"))

	// failures requires that both kinds of pass fail and change nothing.
	failures := func(cause string) {
		t.Helper()
		for s, args := range map[*server][]string{whole: collect, following: incrementally} {
			before, failed := s.describeCatalog(), s.cli(args...)
			assert.Equal(t, 1, failed.status)
			assert.Contains(t, failed.stderr, cause)
			assert.Equal(t, before, s.describeCatalog())
		}
	}
	hive.Run(t, "DROP TABLE orders")
	require.NoError(t, os.Chmod(folder+"/dw", 0o700))
	failures("read database dw: ")
	require.NoError(t, os.Chmod(folder+"/dw", 0o777))

	passes("0 added, 0 changed, 2 removed", "DROP DATABASE crm CASCADE")
	assert.Equal(t, "REMOVED "+altered, following.biography("dw.orders"))
	assert.Equal(t, "REMOVED [{ADDED id}]", following.biography("crm.leads"))

	stores.Stop()
	failures("the metastore at 127.0.0.1:")
}

// The event was written after the source of OpenLineage's Hive hook, not made by it.
func TestAnEventLikeTheHiveHooksMeetsAScriptsTable(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.mustCLI("ingest", "openlineage", "testdata/hive_hook.jsonl")
	s.query(`mutation { submitSql(input: {source: "thrift://metastore", dialect: HIVE, task: "ddl",
		sql: "CREATE TABLE dw.orders (id int, cents int) PARTITIONED BY (dt string)"}) { __typename } }`, nil, nil)
	got := s.describeCatalog()
	assert.Equal(t, 3, strings.Count(got, "dataset "), got)
	for _, line := range []string{
		"alias hdfs://nn:8020 /warehouse/dw.db/orders of dw.orders",
		"dataset hive://metastore:9083 dw.orders TABLE PRESENT (id int, cents int, dt string)",
		"edge dw.orders -> dw.big OBSERVED by query.dw.big: id>id IDENTITY, cents> FILTER",
		"edge dw.orders -> dw.daily OBSERVED by query.dw.big: dt>day IDENTITY, cents>total AGGREGATION, dt> GROUP_BY",
	} {
		assert.Contains(t, got, line+"\n")
	}
}
