package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// Programs keep ids, so the way that they are made must never change.
func TestIDsAreStable(t *testing.T) {
	assert.Equal(t, "dataset_7fd49904e9aac351b1194bd39749e88c", catalog.NewDatasetID("default", "db", "nothing").String())
	assert.Equal(t, "task_082d89484fd8103513dad7e811de32af", catalog.NewTaskID("default", catalog.TaskRef{Namespace: "db", Name: "nobody"}).String())
}

func TestIDsKeepTheirPartsApart(t *testing.T) {
	assert.NotEqual(t, catalog.NewDatasetID("t", "ab", "c"), catalog.NewDatasetID("t", "a", "bc"))
	assert.NotEqual(t, catalog.NewDatasetID("one", "a", "b"), catalog.NewDatasetID("two", "a", "b"))
}

func TestIDText(t *testing.T) {
	want := catalog.NewDatasetID("t", "a", "b")
	var got catalog.DatasetID
	require.NoError(t, got.UnmarshalText([]byte(want.String())))
	assert.Equal(t, want, got)

	for _, text := range []string{"", "dataset_", "dataset_12", want.String() + "00", catalog.TaskID(want).String()} {
		assert.Equal(t, catalog.CodeInvalid, catalog.CodeOf(got.UnmarshalText([]byte(text))), text)
	}
}

func TestSourceNames(t *testing.T) {
	for _, c := range []struct {
		given, name string
		platform    catalog.Platform
	}{
		{"Warehouse", "Warehouse", catalog.UnknownPlatform},
		{"bigquery", "bigquery", "bigquery"},
		{"jdbc:postgresql://etl:secret@DB.example/shop?ssl=true", "postgres://db.example:5432", "postgres"},
		{"mysql://[::1]", "mysql://[::1]:3306", "mysql"},
		{"thrift://meta:9084/", "hive://meta:9084", "hive"},
		{"s3a://Lake/", "s3://lake", "s3"},
		{"abfss://raw@account.dfs.core.windows.net", "abfss://raw@account.dfs.core.windows.net", "abfss"},
		{"hdfs://nn/user/hive/warehouse/", "hdfs://nn:8020/user/hive/warehouse", "hive"},
		{"file:///tmp/warehouse", "file:/tmp/warehouse", "hive"},
		{"file://", "file", "file"},
		{"arn:aws:glue:eu-west-1:1234", "arn:aws:glue:eu-west-1:1234", "glue"},
		{"s3://lake/100%25/a%3Fb", "s3://lake/100%25/a%3Fb", "hive"},
	} {
		assert.Equal(t, c.name, catalog.NormalizeSource(c.given), c.given)
		assert.Equal(t, c.name, catalog.NormalizeSource(c.name), "normalizing twice")
		assert.Equal(t, c.platform, catalog.GuessPlatform(c.name), c.given)
	}
}

func TestDatasetNames(t *testing.T) {
	for _, c := range []struct {
		platform                    catalog.Platform
		given, key, database, short string
	}{
		{"hive", "`DW`.Orders", "dw.orders", "DW", "Orders"},
		{"hive", "证券.代码", "证券.代码", "证券", "代码"},
		{"mysql", "Shop.`a.b`", `Shop."a.b"`, "Shop", "a.b"},
		{"postgres", `shop.public."Say ""hi"""`, `shop.public."Say ""hi"""`, "shop.public", `Say "hi"`},
		{"postgres", `half"quoted`, `"half""quoted"`, "", `half"quoted`},
		{"s3", "/raw/Orders/", "raw/Orders", "raw", "Orders"},
		{"hdfs", "/raw/a.csv", "/raw/a.csv", "/raw", "a.csv"},
		{"hbase", "Shop:Orders.v2", "Shop:Orders.v2", "Shop", "Orders.v2"},
		{"hbase", "default:SYSTEM.CATALOG", "SYSTEM.CATALOG", "default", "SYSTEM.CATALOG"},
		{"hbase", "Default:t", "Default:t", "Default", "t"},
		{"hbase", "t", "t", "default", "t"},
	} {
		assert.Equal(t, c.key, c.platform.Key(c.given))
		assert.Equal(t, c.database, c.platform.Database(c.given))
		assert.Equal(t, c.short, c.platform.ShortName(c.given))
	}
}

func TestKeysAreFixedPoints(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		platform := rapid.SampledFrom([]catalog.Platform{"hive", "postgres", "s3", "hdfs", "kafka", "hbase"}).Draw(t, "platform")
		name := rapid.StringMatching("(default:|[aB表.:/\"` ]){1,9}").Draw(t, "name")
		key := platform.Key(name)

		require.Equal(t, key, platform.Key(key))
		require.Equal(t, catalog.LookupKey(name), catalog.LookupKey(key))
	})
}
