package executors_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/metastore"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// hive has its DDL run by Hive, and takes the files in a table's folders for its rows.
type hive struct {
	*testenv.JavaShell

	client *metastore.Client
	folder string
}

func TestHive(t *testing.T) {
	t.Parallel()
	h := hive{folder: testenv.OpenFolder(t)}
	url := testenv.PrivateStores(t, testenv.Metastore).URL(testenv.Metastore)
	address, err := metastore.ParseAddress(url)
	require.NoError(t, err)
	h.JavaShell, h.client = testenv.StartHive(t, url), metastore.NewClient(address)
	defer h.client.Close()
	h.Run(t, "CREATE DATABASE shop LOCATION 'file://"+h.folder+"/shop'", "USE shop")
	s := suite{h, connection.Hive, url}

	s.runShared(t)
	// Each check reads all that the metastore has.
	h.Run(t, "DROP DATABASE shop CASCADE", "DROP DATABASE "+catalog.Quarantine+" CASCADE", "CREATE DATABASE shop LOCATION 'file://"+h.folder+"/shop'")
	t.Run("a view in the same plan", s.testViewInPlan)
	t.Run("a managed table's files are deleted and counted", func(t *testing.T) {
		h.create(t, "owned")
		partition := h.createPartitioned(t, "sliced")
		h.Run(t, "ALTER TABLE owned SET TBLPROPERTIES ('totalSize'='16', 'DO_NOT_UPDATE_STATS'='true')")
		survey, err := s.inspect(t, s.target("owned"))
		require.NoError(t, err)
		assert.Equal(t, new(int64(16)), survey.Bytes)

		for _, job := range s.plan(t, s.target("owned"), cleanup.Target{Table: s.table("sliced"), Partition: partition}) {
			s.do(t, job, quarantine)
			folder := h.folderOf(t, catalog.Quarantine, job.Place.String())
			assert.Contains(t, files(t, folder), "old row of "+job.Name)
			s.do(t, job, purge)
			assert.NoDirExists(t, folder)
		}
		assert.Equal(t, "new row", files(t, h.folder+"/shop/sliced"))
	})
	t.Run("folders come back where they were", func(t *testing.T) {
		h.createPartitioned(t, "whole")
		h.Run(t, "ALTER TABLE whole ADD PARTITION (year='2022') LOCATION 'file://"+h.folder+"/away'",
			"CREATE TABLE placed (id int) LOCATION 'file://"+h.folder+"/placed'")
		for _, job := range s.plan(t, s.target("whole"), s.target("placed")) {
			before := h.describe(t, job.Name)
			s.do(t, job, quarantine, restore)
			assert.Equal(t, before, h.describe(t, job.Name))
			s.do(t, job, quarantine, purge)
		}
		for _, folder := range []string{"/shop/whole", "/away", "/placed"} {
			assert.NoDirExists(t, h.folder+folder)
		}
	})
	t.Run("an external table's files stay and are not counted", func(t *testing.T) {
		at := h.folder + "/outside"
		h.Run(t, "CREATE EXTERNAL TABLE outer_a (id int) PARTITIONED BY (dt string) LOCATION 'file://"+at+"' TBLPROPERTIES ('external.table.purge'='true')",
			"ALTER TABLE outer_a ADD PARTITION (dt='1') PARTITION (dt='2')", "CREATE EXTERNAL TABLE outer_b (id int) LOCATION 'file://"+at+"'")
		write(t, at+"/dt=1", "one")
		write(t, at+"/dt=2", "two")
		for _, target := range []cleanup.Target{{Table: s.table("outer_a"), Partition: "dt=1"}, s.target("outer_a")} {
			survey, err := s.inspect(t, target)
			require.NoError(t, err)
			assert.Equal(t, new(int64(0)), survey.Bytes)
			assert.Contains(t, survey.Note, "external")
			s.do(t, s.plan(t, target)[0], quarantine, restore, quarantine, purge)
			assert.Equal(t, "onetwo", files(t, at))
		}
	})
	t.Run("shared folders", func(t *testing.T) {
		at := "file://" + h.folder + "/shared"
		h.Run(t, "CREATE TABLE same (id int) LOCATION '"+at+"/same'", "CREATE EXTERNAL TABLE twin (id int) LOCATION '"+at+"/same/'",
			"CREATE TABLE around (id int) LOCATION '"+at+"/around'", "CREATE TABLE inside (id int) LOCATION '"+at+"/around/a/b'",
			"CREATE TABLE lender (id int) LOCATION '"+at+"/lender'", "CREATE TABLE same_start (id int) LOCATION '"+at+"/same_start'",
			"CREATE TABLE borrower (id int) PARTITIONED BY (dt string)", "ALTER TABLE borrower ADD PARTITION (dt='1') LOCATION '"+at+"/lender'",
			"ALTER TABLE borrower ADD PARTITION (dt='2') LOCATION '"+at+"/both'", "ALTER TABLE borrower ADD PARTITION (dt='3') LOCATION '"+at+"/both'",
			"CREATE TABLE roof (id int) LOCATION '"+at+"/roof'", "CREATE DATABASE tenant LOCATION '"+at+"/roof/tenant'")
		for name, other := range map[string]string{
			"same": "the table shop.twin", "around": "the table shop.inside", "inside": "the table shop.around",
			"lender": "the partition 1 of shop.borrower", "borrower": "the table shop.lender", "roof": "the database tenant",
		} {
			s.refuses(t, name, "it shares its folder with "+other)
		}
		_, err := s.inspect(t, cleanup.Target{Table: s.table("borrower"), Partition: "dt=2"})
		requireRefusal(t, err, "the partition 3 of shop.borrower")

		job := s.job(t, "same_start")
		s.do(t, job, quarantine)
		folder := h.folderOf(t, catalog.Quarantine, job.Place.String())
		h.Run(t, "CREATE EXTERNAL TABLE latecomer (id int) LOCATION 'file://"+folder+"'")
		requireRefusal(t, s.try(t, purge, job), "the table shop.latecomer")
		assert.DirExists(t, folder)
	})
	t.Run("a partition that was added again keeps its files", func(t *testing.T) {
		job := s.plan(t, cleanup.Target{Table: s.table("repaired"), Partition: h.createPartitioned(t, "repaired")})[0]
		s.do(t, job, quarantine)
		h.Run(t, "ALTER TABLE repaired ADD PARTITION (year='2020')")
		requireRefusal(t, s.try(t, restore, job), "dropping it could delete them")
		requireRefusal(t, s.try(t, purge, job), "shares its folder with the partition 2020 of shop.repaired")
		assert.Contains(t, h.describe(t, "repaired"), "old row")
	})
	t.Run("refusals", func(t *testing.T) {
		h.Run(t, "CREATE TABLE lopsided (id int) SKEWED BY (id) ON (1)",
			"CREATE TABLE frozen (id int) TBLPROPERTIES ('table_type'='ICEBERG')")
		s.refuses(t, "lopsided", "it is skewed")
		s.refuses(t, "frozen", "kept by another system")
	})
}

func (hive) table(name string) connection.Table {
	return connection.Table{Database: "shop", Name: name}
}

func (h hive) run(t *testing.T, statement string) {
	t.Helper()
	h.Run(t, statement)
}

func (h hive) create(t *testing.T, name string) {
	h.Run(t, "CREATE TABLE "+name+` (id int COMMENT '编号', note string, PRIMARY KEY (id) DISABLE NOVALIDATE)
		CLUSTERED BY (id) SORTED BY (note DESC) INTO 4 BUCKETS ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' TBLPROPERTIES ('kept'='yes')`,
		"GRANT SELECT ON TABLE "+name+" TO USER reader")
	write(t, h.folderOf(t, "shop", name), "old row of "+name)
}

func (h hive) createPartitioned(t *testing.T, name string) string {
	// Spark gives each partition its table's path.
	h.Run(t, "CREATE TABLE "+name+" (note string) PARTITIONED BY (year string)",
		"ALTER TABLE "+name+" SET SERDEPROPERTIES ('path'='file://"+h.folder+"/shop/"+name+"')",
		"ALTER TABLE "+name+" ADD PARTITION (year='2020') PARTITION (year='2021')")
	write(t, h.folderOf(t, "shop", name)+"/year=2020", "old row of "+name)
	write(t, h.folderOf(t, "shop", name)+"/year=2021", "new row")
	return "year=2020"
}

func (h hive) refill(t *testing.T, name string) {
	h.Run(t, "ALTER TABLE "+name+" ADD PARTITION (year='2020') LOCATION 'file://"+h.folder+"/refilled'")
}

func (h hive) get(t *testing.T, database, name string) *hms.Table {
	answer, err := h.client.GetTableReq(t.Context(), &hms.GetTableRequest{DbName: database, TblName: name})
	if metastore.Missing(err) {
		return nil
	}
	require.NoError(t, err)
	return answer.Table
}

func (h hive) folderOf(t *testing.T, database, name string) string {
	return strings.TrimPrefix(h.get(t, database, name).Sd.GetLocation(), "file:")
}

func (h hive) describe(t *testing.T, name string) string {
	table := h.get(t, "shop", name)
	if table == nil {
		return ""
	}
	keys, err := h.client.GetPrimaryKeys(t.Context(), &hms.PrimaryKeysRequest{DbName: "shop", TblName: name})
	require.NoError(t, err)
	parts := []any{table, keys}
	if len(table.PartitionKeys) == 0 {
		parts = append(parts, files(t, table.Sd.GetLocation()))
	}
	require.NoError(t, h.client.EachPartitionBatch(t.Context(), "shop", name, func(_ []string, found []*hms.Partition) error {
		for _, p := range found {
			parts = append(parts, p.Values, p.Sd, files(t, p.Sd.GetLocation()))
		}
		return nil
	}))
	text, err := json.Marshal(parts)
	require.NoError(t, err)
	return string(text)
}

func (h hive) holds(t *testing.T, job cleanup.Job) bool {
	return h.get(t, catalog.Quarantine, job.Place.String()) != nil
}

func write(t *testing.T, folder, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "000000_0"), []byte(text), 0o644))
}

// files returns the text of all files below a location.
func files(t *testing.T, location string) string {
	t.Helper()
	var all strings.Builder
	folder := os.DirFS(strings.TrimPrefix(location, "file:"))
	require.NoError(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, path)
		fmt.Fprintf(&all, "%s", text)
		return err
	}))
	return all.String()
}
