package online_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/metastore/hms"
	"github.com/headwater-catalog/headwater/internal/metastore/online"
)

func withSparkPath(table *hms.Table, path string) *hms.Table {
	table.Sd.SerdeInfo.Parameters = map[string]string{"path": path}
	return table
}

func (r *replica) rename(table *hms.Table, to string) error {
	from := table.TableName
	table.TableName = to
	return r.AlterTable(r.t.Context(), "dw", from, table)
}

func TestPartitionsThatAnotherTableSharesKeepTheirFiles(t *testing.T) {
	for name, share := range map[string]func(*replica){
		"an external table at the same folder": func(r *replica) { r.create(r.placed(unmanaged(sales("twin")), "dw.db/sales")) },
		"a managed one that has the partition": func(r *replica) { r.add(part(r.create(r.placed(sales("twin"), "dw.db/sales")), "a", "1")) },
		"a partition of a table above": func(r *replica) {
			r.add(at(part(r.create(r.placed(unmanaged(sales("twin")), "dw.db")), "z", "9"), r.path("dw.db/sales/dt=a/hr=1")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, ctx := start(t), t.Context()
			table := r.create(sales("sales"))
			r.add(part(table, "a", "1"))
			share(r)
			r.write("dw.db/sales/dt=a/hr=1/f")

			assert.ErrorContains(t, r.TruncateTable(ctx, "dw", "sales", []string{"dt=a/hr=1"}), "also belong to dw.twin")
			require.ErrorContains(t, r.RenamePartition(ctx, "dw", "sales", []string{"a", "1"}, part(table, "b", "1")), "also belong to dw.twin")
			require.NoError(t, errorOf(r.DropPartition(ctx, "dw", "sales", []string{"a", "1"}, true)))
			r.has("dw.db/sales/dt=a/hr=1/f")
		})
	}
}

func TestOnlyAHoldKeepsWhatANameHasPutInATablesFolder(t *testing.T) {
	r, ctx := start(t), t.Context()
	r.create(r.placed(unmanaged(managed("careless")), "dw.db"))
	r.create(managed("t"))
	r.create(unmanaged(managed("held")))
	r.write("dw.db/t/f", "dw.db/held/data/f")
	r.hold("held")
	require.NoError(t, r.CreateDatabase(ctx, &hms.Database{Name: "inside", LocationUri: new(r.path("dw.db/held"))}))
	data := managed("data")
	data.DbName = "inside"
	r.create(data)

	r.drop("t")
	assert.ErrorContains(t, r.DropDatabase(ctx, "inside", true, true), "under legal hold in Headwater, for case held")
	r.has("trash/dw.db/t/f", "dw.db/held/data/f")
}

func TestADroppedExternalTableKeepsItsFilesFromOneInsideIt(t *testing.T) {
	r := start(t)
	r.create(r.placed(unmanaged(managed("outer")), "landing"))
	r.create(r.placed(managed("inner"), "landing/inner"))
	r.write("landing/inner/f")
	r.drop("outer")

	assert.ErrorContains(t, r.TruncateTable(t.Context(), "dw", "inner", nil), "also belong to dw.outer")
	r.drop("inner")
	r.has("landing/inner/f")

	r.add(part(r.create(r.placed(sales("heir"), "landing")), "a", "1"))
	r.write("landing/dt=a/hr=1/f")
	require.NoError(t, errorOf(r.DropPartition(t.Context(), "dw", "heir", []string{"a", "1"}, true)))
	r.has("landing/inner/f", "trash/landing/dt=a/hr=1/f")
}

func TestAnImportTakesNoPartitionThatARenameWouldStrand(t *testing.T) {
	r := start(t)
	table, folder := r.create(sales("sales")), r.path("dw.db/sales/dt=a/hr=1")
	judge := func(location string) *hms.ImportResult_ {
		results, err := online.New(configure(t, r.db, r.root)).HeadwaterImport(t.Context(), &hms.ImportRequest{
			Origin: "old:9083", DryRun: true, Scope: &hms.Scope{Kind: hms.RecordKind_PARTITION, Database: "dw", Table: "sales"},
			Names: []string{"dt=a/hr=1"}, Records: map[string]*hms.Record{"dt=a/hr=1": {Partition: at(part(table, "a", "1"), location)}},
		})
		require.NoError(t, err)
		return results[0]
	}
	assert.Contains(t, judge("file://"+folder).Remark, "not spelled file:"+folder)
	assert.Equal(t, hms.ImportOutcome_ADDED, judge("file:"+folder).Outcome)
	assert.Equal(t, hms.ImportOutcome_ADDED, judge("s3a://bucket//elsewhere").Outcome)
}

func TestPartitionsInOneFolderAreNotExchanged(t *testing.T) {
	r := start(t)
	from := r.create(sales("from"))
	r.create(sales("to"))
	r.add(part(from, "a", "1"), at(part(from, "a", "2"), r.path("dw.db/from/dt=a/hr=1")))
	r.write("dw.db/from/dt=a/hr=1/f")
	assert.ErrorContains(t, errorOf(r.ExchangePartitions(t.Context(), map[string]string{"dt": "a"}, "dw", "from", "dw", "to")), "also belong to dw.from")
	r.has("dw.db/from/dt=a/hr=1/f")
}

func TestARenamedTableIsWhereEachEngineLooksForIt(t *testing.T) {
	r := start(t)
	r.write("dw.db/a/f", "chosen/f", "dw.db/Capital/f", "dw.db/ice/f")

	require.NoError(t, r.rename(r.create(withSparkPath(managed("a"), "file:"+r.path("dw.db/a"))), "by_trino"))
	assert.Equal(t, "file:"+r.path("dw.db/by_trino"), r.table("dw", "by_trino").Sd.SerdeInfo.Parameters["path"])

	chosen := r.create(withSparkPath(r.placed(managed("b"), "chosen"), "file:"+r.path("chosen")))
	require.NoError(t, r.rename(withSparkPath(chosen, "file:"+r.path("dw.db/by_spark")), "by_spark"))

	require.NoError(t, r.rename(r.create(r.placed(managed("capital"), "dw.db/Capital")), "small"))

	ice := managed("ice")
	ice.Parameters["table_type"] = "ICEBERG"
	require.NoError(t, r.rename(r.create(ice), "berg"))

	r.has("dw.db/by_trino/f", "dw.db/by_spark/f", "dw.db/small/f", "dw.db/ice/f")
}

func TestSparksPathIsOnItsTablesFileSystem(t *testing.T) {
	for _, path := range []string{"/wh/t", "hdfs:///wh/t", "hdfs://NN/wh/t/"} {
		table := &online.Table{Table: withSparkPath(managed("t"), path)}
		table.Sd.Location = new("hdfs://nn:8020/wh/dw.db/t-__PLACEHOLDER__")
		assert.Equal(t, "hdfs://nn:8020/wh/t", table.SparkPath(), path)
	}
}

func TestATableWhoseFolderIsALink(t *testing.T) {
	r, ctx, disk := start(t), t.Context(), t.TempDir()
	table := r.create(managed("t"))
	require.NoError(t, os.WriteFile(disk+"/f", []byte("a row"), 0o644))
	require.NoError(t, os.Remove(r.path("dw.db/t")))
	require.NoError(t, os.Symlink(disk, r.path("dw.db/t")))

	assert.ErrorContains(t, r.TruncateTable(ctx, "dw", "t", nil), "is a symbolic link")
	assert.NoError(t, r.AlterTable(ctx, "dw", "t", unmanaged(table)))
	assert.FileExists(t, disk+"/f")
}

func TestAViewThatBecameATableCanBeDropped(t *testing.T) {
	r := start(t)
	r.create(view("v", "SELECT 1"))
	require.NoError(t, r.AlterTable(t.Context(), "dw", "v", managed("v")))
	r.drop("v")
}
