//go:build engines

package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/hivesource"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// lakeDatabase is a database of one test in the shared Spark.
type lakeDatabase struct {
	testenv.SparkServer

	t      *testing.T
	name   string
	client *hivesource.Client
}

func newLakeDatabase(t *testing.T, statements ...string) lakeDatabase {
	t.Helper()
	d := lakeDatabase{SparkServer: testenv.SharedSpark(t), t: t, name: "test_" + strings.ToLower(rand.Text()[:12])}
	var err error
	d.client, err = hivesource.Open(t.Context(), d.URL)
	require.NoError(t, err)
	t.Cleanup(d.client.Close)
	d.execute("CREATE DATABASE "+d.name, "USE "+d.name)
	d.execute(statements...)
	return d
}

func (d lakeDatabase) execute(statements ...string) {
	d.t.Helper()
	for _, statement := range statements {
		require.NoError(d.t, d.client.Exec(d.t.Context(), statement), statement)
	}
}

// serve starts a server that has collected the database as the source lake and a PostgreSQL as shop, and may read both.
func (d lakeDatabase) serve(shop shopDatabase) *server {
	d.t.Helper()
	url := fmt.Sprintf("jdbc:hive2://%s/default;ssl=true;ssl-ca=%s;user=%s;password=%s", d.Secure, d.CertificateFile, d.User, d.Password)
	s := startServer(d.t, sharing("HEADWATER_POSTGRES_URL="+testenv.PostgresURL(d.t), "HEADWATER_MASTER_KEY="+strings.Repeat("k", 32),
		"SOURCE_LAKE="+url, "SOURCE_SHOP="+shop.url, "HEADWATER_ALLOW_ENV=SOURCE_*"))
	s.mustCLI("collect", "hive", "--source", "lake", "--url", d.Metastore, "--include", d.name+".*")
	s.mustCLI("collect", "postgres", "--source", "shop", "--url", shop.url)
	s.query(`mutation {
		lake: setConnection(input: {source: "lake", use: READ, address: {via: VARIABLE, value: "SOURCE_LAKE"}}) { __typename }
		shop: setConnection(input: {source: "shop", use: READ, address: {via: VARIABLE, value: "SOURCE_SHOP"}}) { __typename } }`, nil, nil)
	return s
}

func firstCell(ctx context.Context, client *hivesource.Client, query string) (cell string, err error) {
	err = client.Query(ctx, query, func(cells [][]byte) error {
		cell = string(cells[0])
		return nil
	})
	return cell, err
}

func TestEngineSparkIsReachedInEveryWay(t *testing.T) {
	spark := testenv.SharedSpark(t)
	login, trust := ";user="+spark.User+";password="+spark.Password, ";ssl-ca="+spark.CertificateFile
	const text = "it's a \\ ${env:HOME} $${x}\r\n\x00; -- \\u0041 水"
	for _, url := range []string{
		spark.URL, "jdbc:hive2://" + spark.NoSASL + "/default;auth=noSasl",
		"jdbc:hive2://" + spark.Secure + "/" + trust + login, "jdbc:hive2://" + spark.HTTP + "/;transportMode=http" + login,
	} {
		client, err := hivesource.Open(t.Context(), url+"?headwater.test=set")
		require.NoError(t, err, url)
		assert.True(t, client.IsSpark())
		assert.Equal(t, text, lo.Must(firstCell(t.Context(), client, "SELECT "+hivesource.Literal(text))))
		assert.Equal(t, "29999", lo.Must(firstCell(t.Context(), client, "SELECT id FROM range(30000) ORDER BY id -- "+strings.Repeat("long ", 9000))))
		assert.NoError(t, client.Query(t.Context(), "SET headwater.test", func(cells [][]byte) error {
			assert.Equal(t, "set", string(cells[1]))
			return nil
		}))
		_, err = firstCell(t.Context(), client, "SELECT repeat('x', 5000000) FROM range(16)")
		assert.ErrorIs(t, err, hivesource.ErrTooLarge, url)
		assert.Equal(t, "1", lo.Must(firstCell(t.Context(), client, "SELECT 1")), "it goes on in a new session")
		client.Close()
	}

	for url, want := range map[string]string{
		spark.Secure + trust + login + "x":               "it refused the user or the password",
		spark.HTTP + ";transportMode=http" + login + "x": "it refused the user or the password",
		spark.Secure + ";ssl=true" + login:               "failed to verify certificate",
		spark.Secure + login:                             "check the port",
		spark.NoSASL + ";connect-timeout=1s":             "check the port",
		spark.HTTP + ";connect-timeout=1s":               "check the port",
		spark.URL[len("hive2://"):] + ";auth=noSasl":     "check the port",
		spark.HTTP + ";transportMode=http;httpPath=x":    "it answered with the status",
	} {
		_, err := hivesource.Open(t.Context(), "hive2://"+url)
		require.ErrorContains(t, err, want, url)
		assert.NotContains(t, err.Error(), spark.Password)
	}
}

func TestEngineSparkStopsWhatNobodyWaitsFor(t *testing.T) {
	lake := newLakeDatabase(t)
	assert.ErrorIs(t, lake.client.Exec(t.Context(), "SELECT '${env:HOME}'"), hivesource.ErrVariable)
	assert.EqualError(t, lake.client.Exec(t.Context(), "SELECT CAST(concat('secret', id) AS INT) FROM range(1)"),
		"the server refused with the code CAST_INVALID_INPUT")

	// It would take both of Spark's cores for years. With no deadline, only cancelling frees them.
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(3*time.Second, cancel).Stop()
	assert.ErrorIs(t, lake.client.Exec(ctx, "SELECT max(hash(id)) FROM range(0, 1000000000000000000, 1, 2)"), context.Canceled)
	ctx, cancel = context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	count, err := firstCell(ctx, lake.client, "SELECT count(*) FROM range(5)")
	require.NoError(t, err)
	assert.Equal(t, "5", count)
}

func TestEngineSparkGivesTheRowsThatPostgreSQLDoes(t *testing.T) {
	const rows = ` VALUES
		(1, true, 12.50, 0.1, 1e15, 'it is 水', 'ab', 'v', DATE '1987-03-14', %[1]s '2026-03-01 23:30:00.25+08:00', %[2]s '2026-03-01 23:30:00', %[3]s),
		(2, false, 0.00, 1234567, 0.00001, '', 'abcd', '', DATE '1500-01-01', %[1]s '1999-12-31 00:00:00+00:00', %[2]s '1999-12-31 00:00:10', %[4]s),
		(3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)`
	lake := newLakeDatabase(t,
		"CREATE TABLE kinds (id bigint, b boolean, n decimal(10, 2), f float, d double, s string, c char(4), v varchar(4), day date, "+
			"at timestamp, wall timestamp_ntz, bin binary) USING orc",
		"INSERT INTO kinds SELECT /*+ COALESCE(1) */ * FROM"+fmt.Sprintf(rows, "TIMESTAMP", "TIMESTAMP_NTZ", "X'00ff'", "X''"),
		"CREATE TABLE users (id int, `c 1` string, email struct<work: string>, name string COLLATE UTF8_LCASE, dt string) USING parquet PARTITIONED BY (dt)",
		"INSERT INTO users SELECT id, concat('1380013', lpad(id, 4, '0')), struct('a@shop.example'), 'Ann', '01' FROM range(1, 9001, 1, 1)",
		"CREATE TABLE gone (c1 string) USING parquet")
	shop := newShopDatabase(t, `CREATE TABLE kinds (id bigint, b boolean, n decimal(10, 2), f real, d float8, s text, c char(4), v varchar(4), day date,
		at timestamptz, wall timestamp, bin bytea); INSERT INTO kinds`+fmt.Sprintf(rows, "TIMESTAMPTZ", "TIMESTAMP", `'\x00ff'`, `''`))
	s := lake.serve(shop)
	s.query(`mutation { installStarterClassifications { __typename }
		setConnection(input: {source: "shop", use: WRITE, address: {via: VARIABLE, value: "SOURCE_SHOP"}}) { __typename } }`, nil, nil)
	s.settle()
	inLake, inShop, users := lake.name+".kinds", shop.name+".public.kinds", lake.name+".users"
	id := func(name string) string {
		return s.text(fmt.Sprintf(`{ dataset(name: %q) { id } }`, name), "dataset.id")
	}
	export := func(name string) string { return strings.ReplaceAll(s.mustCLI("export", name), "+00,", ",") }

	clear := export(inShop)
	assert.Contains(t, clear, "2026-03-01 15:30:00.25")
	assert.Equal(t, clear, export(inLake))

	s.mustCLI("mask", "copy", inLake, shop.name+".public.copied", "--to-source", "shop")
	assert.Contains(t, s.cli("mask", "copy", inLake, "copied").stderr, "takes no connection for WRITE")
	var differing int
	require.NoError(t, shop.conn.QueryRow(t.Context(), `SELECT count(*) FROM (SELECT id, b, n, s, day, at AT TIME ZONE 'UTC', wall, bin FROM kinds
		EXCEPT SELECT id, b, n, s, day, at, wall, bin FROM copied) d`).Scan(&differing))
	assert.Zero(t, differing)

	var known struct{ Classifications []struct{ ID, Name string } }
	s.query(`{ classifications { id name } }`, nil, &known)
	credential, _ := lo.Find(known.Classifications, func(c struct{ ID, Name string }) bool { return c.Name == "credential" })
	s.setMaskingPolicy("credential", "method: HASH")
	for _, name := range []string{inLake, inShop} {
		s.query(fmt.Sprintf(`mutation { classify(input: {dataset: %q, classification: %q}) { __typename } }`, id(name), credential.ID), nil, nil)
	}
	s.settle()
	hashed := export(inShop)
	assert.Regexp(t, `\n([0-9a-f]{32},){11}[0-9a-f]{32}\r?\n`, hashed)
	assert.Equal(t, hashed, export(inLake))

	lake.execute("DROP TABLE gone")
	run := s.runSchedule(s.setSchedule("lake", object{"kind": "sample:hive", "address": object{"via": "VARIABLE", "value": "SOURCE_LAKE"}}), nil)
	require.Equal(t, "SUCCEEDED", run.State, run.Error)
	assert.Equal(t, 1, run.Summary.Changed)
	assert.Equal(t, fmt.Sprintf("[{%s.gone it is gone or has other columns; collect the source again (TABLE_OR_VIEW_NOT_FOUND)}]", lake.name),
		fmt.Sprint(run.Summary.Problems))
	assert.Contains(t, s.cli("preview", lake.name+".gone").stderr, "is not there")

	s.setMaskingPolicy("contact", "method: PARTIAL, keepFirst: 3, keepLast: 4")
	s.query(fmt.Sprintf(`mutation { classify(input: {dataset: %q, column: "email", classification: %q}) { __typename } }`, id(users),
		lo.Must(lo.Find(known.Classifications, func(c struct{ ID, Name string }) bool { return c.Name == "email" })).ID), nil, nil)
	s.settle()
	assert.Equal(t, []string{"1", "138****0001", "****", "Ann", "01"}, s.previewRows(id(users))[0], "only the sample found the phone")
	file := filepath.Join(t.TempDir(), "users.csv")
	assert.Equal(t, outcome{stderr: "Exported 9000 rows.\n"}, s.cli("export", users, "--output", file))
	assert.Contains(t, string(lo.Must(os.ReadFile(file))), "9000,138****9000,****,Ann,01")

	for _, secret := range []string{lake.Password, "13800130"} {
		assert.NotContains(t, s.output("stdout")+s.output("stderr"), secret)
	}
}
