package mysql_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/internal/sourcetest"
	"github.com/headwater-catalog/headwater/collectors/mysql"
	"github.com/headwater-catalog/headwater/internal/testenv"
	"github.com/headwater-catalog/headwater/sqllineage"
)

type server struct {
	testenv.MySQL
	mariaDB bool
}

// TestServer runs its tests in turn, since each sees the whole server.
func TestServer(t *testing.T) {
	s := server{MySQL: testenv.PrivateMySQL(t)}
	require.NoError(t, s.QueryRowContext(t.Context(), "SELECT VERSION() LIKE '%MariaDB%'").Scan(&s.mariaDB))
	t.Run("tables", s.testTables)
	t.Run("views", s.testViews)
	t.Run("names", s.testNames)
	t.Run("what only one engine has", s.testOwnFeatures)
	t.Run("queries do not grow with the tables", s.testQueryCount)
	t.Run("the server's defaults cut nothing short", s.testDefaults)
	t.Run("sampling", s.testSampler)
	t.Run("rights", s.testRights)
	t.Run("rights revoked during a pass", s.testRevokedMidway)
	t.Run("a wrong password", s.testWrongPassword)
	t.Run("a server that stops answering", s.testQueryTimeout)
	if s.mariaDB {
		t.Run("a locked table", s.testLockedTable)
	}
	t.Run("TLS", s.testTLS)
}

// reader returns the URL of an account with the rights that the documentation asks for.
func (s server) reader(t *testing.T) string {
	t.Helper()
	url := s.Account(t, "reader")
	s.Run(t, "GRANT SELECT, SHOW VIEW ON *.* TO reader")
	return url
}

func list(t *testing.T, url string, excluded ...string) sourcetest.Listed {
	t.Helper()
	var listed sourcetest.Listed
	require.NoError(t, listed.List(t.Context(), mysql.Open, url, excluded...))
	return listed
}

func failure(t *testing.T, url string) string {
	t.Helper()
	err := new(sourcetest.Listed).List(t.Context(), mysql.Open, url)
	require.Error(t, err)
	require.NotContains(t, err.Error(), "s3cr")
	return err.Error()
}

func (s server) testTables(t *testing.T) {
	s.Database(t, "shop", `
		CREATE TABLE customers (
			region char(2), code varchar(8), email varchar(80) COMMENT 'Where it''s sent, 邮箱', audit text INVISIBLE,
			PRIMARY KEY (code, region), UNIQUE KEY one_email (email), KEY plain (region)
		) COMMENT 'Who buys';
		CREATE TABLE orders (r char(2), c varchar(8), CONSTRAINT buyer FOREIGN KEY (c, r) REFERENCES customers (code, region));
		CREATE TABLE visits (day date, year decimal(4,0), shop bigint)
			PARTITION BY RANGE (YEAR(day)) SUBPARTITION BY HASH (shop) SUBPARTITIONS 2
			(PARTITION old VALUES LESS THAN (2025), PARTITION new VALUES LESS THAN MAXVALUE);
		INSERT INTO visits VALUES ('2024-01-01', 1, 1), ('2025-01-01', 1, 1), ('2025-01-01', 1, 2);
		ANALYZE TABLE visits`)
	listed := list(t, s.reader(t))
	require.Equal(t, []string{"shop.customers", "shop.orders", "shop.visits"}, listed.Names())
	require.Empty(t, listed.Faults)

	customers := listed.Datasets["shop.customers"]
	require.Positive(t, *customers.Bytes)
	customers.Volume = collectors.Volume{}
	require.Equal(t, collectors.Dataset{
		Scope: "shop", Name: "shop.customers", Platform: "mysql", Kind: "TABLE", Description: "Who buys",
		Columns: []collectors.Column{
			{Name: "region", Type: "char(2)"},
			{Name: "code", Type: "varchar(8)"},
			{Name: "email", Type: "varchar(80)", Description: "Where it's sent, 邮箱"},
			{Name: "audit", Type: "text", Invisible: true},
		},
		Keys: []collectors.Key{
			{Kind: collectors.PrimaryKey, Name: "PRIMARY", Columns: []string{"code", "region"}},
			{Kind: collectors.UniqueKey, Name: "one_email", Columns: []string{"email"}},
		},
	}, customers)
	require.Equal(t, []collectors.Key{{
		Kind: collectors.ForeignKey, Name: "buyer", Columns: []string{"c", "r"},
		References: "shop.customers", ReferencedColumns: []string{"code", "region"},
	}}, listed.Datasets["shop.orders"].Keys)

	visits := listed.Datasets["shop.visits"]
	var facts []string
	for _, column := range visits.Columns {
		facts = append(facts, fmt.Sprint(column.Name, " ", column.PartitionKey))
	}
	for _, partition := range visits.Partitions {
		facts = append(facts, fmt.Sprint(partition.Name, " ", *partition.Rows))
	}
	require.Equal(t, []string{"day true", "year false", "shop true", "old 1", "new 2"}, facts)
	require.InDelta(t, 3, *visits.Rows, 1, "an estimate")
	require.Equal(t, *visits.Bytes, *visits.Partitions[0].Bytes+*visits.Partitions[1].Bytes)
}

func (s server) testViews(t *testing.T) {
	s.Account(t, "finance")
	s.Database(t, "shop", `
		GRANT SELECT ON shop.* TO finance;
		CREATE TABLE orders (id int, total int, state text, placed date);
		CREATE DEFINER = finance VIEW paid (day, revenue) AS
			SELECT placed, SUM(total) FROM orders WHERE state IN ('it''s', 'a\\b', '付') GROUP BY placed;
		CREATE VIEW ranked AS WITH p AS (SELECT * FROM paid) SELECT day, RANK() OVER (ORDER BY revenue) AS place FROM p;
		CREATE TABLE gone (id int);
		CREATE VIEW broken AS SELECT id FROM gone;
		DROP TABLE gone`)
	listed := list(t, s.reader(t))
	require.Equal(t, []string{"shop.orders", "shop.paid", "shop.ranked"}, listed.Names())
	require.Len(t, listed.Faults, 1)
	require.Contains(t, listed.Faults["shop.broken"], "the view is broken")

	paid := listed.Datasets["shop.paid"]
	require.Equal(t, "VIEW", paid.Kind)
	require.Empty(t, paid.Description)
	require.Equal(t, []collectors.Owner{{Name: "finance"}}, paid.Owners)
	require.ElementsMatch(t, []string{"shop.orders.placed>day", "shop.orders.total>revenue", "shop.orders.state>", "shop.orders.placed>"},
		edges(t, paid))
	require.ElementsMatch(t, []string{"shop.paid.day>day", "shop.paid.revenue>place"}, edges(t, listed.Datasets["shop.ranked"]))
}

func edges(t *testing.T, view collectors.Dataset) (edges []string) {
	t.Helper()
	d := view.Definition
	statements, err := sqllineage.Analyze(d.SQL, sqllineage.Options{Dialect: sqllineage.Dialect(d.Dialect), Database: d.Database}, nil)
	require.NoError(t, err)
	require.Len(t, statements, 1)
	require.Empty(t, statements[0].Diagnostics, d.SQL)
	require.EqualValues(t, view.Name, statements[0].Outputs[0].Table)
	for _, source := range statements[0].Outputs[0].Sources {
		for _, edge := range source.Columns {
			edges = append(edges, fmt.Sprintf("%s.%s>%s", source.Table, edge.From, edge.To))
		}
	}
	return edges
}

func (s server) testNames(t *testing.T) {
	s.Database(t, "o'dd.db", "CREATE TABLE `a``b.c` (`x y` int); CREATE VIEW `v\"1` AS SELECT * FROM `a``b.c`")
	url := s.reader(t)
	listed := list(t, url)
	require.Equal(t, []string{"\"o'dd.db\".\"a`b.c\"", `"o'dd.db"."v""1"`}, listed.Names())
	require.Equal(t, []string{"\"o'dd.db\".\"a`b.c\".x y>x y"}, edges(t, listed.Datasets[`"o'dd.db"."v""1"`]))

	var folds bool
	require.NoError(t, s.QueryRowContext(t.Context(), "SELECT @@lower_case_table_names > 0").Scan(&folds))
	if !folds {
		s.Database(t, "dw", "CREATE TABLE t (a int); CREATE TABLE T (b int)")
		s.Database(t, "DW", "CREATE TABLE t (c int)")
		listed = list(t, url, `"o'dd.db"`)
		for name, column := range map[string]string{"dw.t": "a", "dw.T": "b", "DW.t": "c"} {
			require.Len(t, listed.Datasets[name].Columns, 1, name)
			require.Equal(t, column, listed.Datasets[name].Columns[0].Name)
		}
	}
}

func (s server) testOwnFeatures(t *testing.T) {
	statements := "CREATE TABLE t (id int PRIMARY KEY, a int, b int, UNIQUE KEY computed (a, (b + 1)))"
	if s.mariaDB {
		statements = "CREATE TABLE t (id int PRIMARY KEY, a int, b int) WITH SYSTEM VERSIONING; CREATE SEQUENCE numbers"
	}
	s.Database(t, "shop", statements)
	listed := list(t, s.reader(t))
	require.Equal(t, []string{"shop.t"}, listed.Names())
	require.Len(t, listed.Datasets["shop.t"].Columns, 3)
	require.Equal(t, []collectors.Key{{Kind: collectors.PrimaryKey, Name: "PRIMARY", Columns: []string{"id"}}}, listed.Datasets["shop.t"].Keys)
}

func (s server) testQueryCount(t *testing.T) {
	s.Database(t, "shop", "CREATE TABLE t (id int)")
	url := s.reader(t)
	queries := func(datasets int) int {
		var name string
		var before, after int
		require.NoError(t, s.QueryRowContext(t.Context(), "SHOW GLOBAL STATUS LIKE 'Com_select'").Scan(&name, &before))
		require.Len(t, list(t, url).Datasets, datasets)
		require.NoError(t, s.QueryRowContext(t.Context(), "SHOW GLOBAL STATUS LIKE 'Com_select'").Scan(&name, &after))
		return after - before
	}
	few := queries(1)
	for i := range 30 {
		s.Run(t, fmt.Sprintf("CREATE TABLE shop.t%d (id int PRIMARY KEY); CREATE VIEW shop.v%[1]d AS SELECT id FROM shop.t%[1]d", i))
	}
	require.Positive(t, few)
	require.Equal(t, few, queries(61))
}

func (s server) testDefaults(t *testing.T) {
	s.Database(t, "shop", "CREATE TABLE a (x int, y int); CREATE VIEW b AS SELECT x FROM a")
	url := s.reader(t)
	want := list(t, url)
	s.Run(t, "SET GLOBAL sql_select_limit = 1, GLOBAL max_join_size = 1, GLOBAL sql_mode = 'ANSI'")
	defer s.Run(t, "SET GLOBAL sql_select_limit = DEFAULT, GLOBAL max_join_size = DEFAULT, GLOBAL sql_mode = DEFAULT")
	require.Equal(t, want, list(t, url))
}

func (s server) testRights(t *testing.T) {
	s.Database(t, "shop", "CREATE TABLE a (x int, y int); CREATE TABLE b (x int); CREATE VIEW v AS SELECT x FROM a")
	s.Database(t, "crm", "CREATE TABLE c (x int)")
	const (
		see      = "GRANT SHOW DATABASES ON *.* TO u;"
		shop     = "GRANT SELECT, SHOW VIEW ON shop.* TO u;"
		crm      = "GRANT SELECT ON crm.* TO u;"
		role     = "GRANT SHOW DATABASES ON *.* TO inner_role; GRANT SELECT, SHOW VIEW ON shop.* TO inner_role; GRANT outer_role TO u;"
		noShop   = "u@% lacks SELECT on `shop`.*, so"
		notAll   = "u@% may not see every database"
		everyone = "crm.c shop.a shop.b shop.v"
		onlyShop = "shop.a shop.b shop.v"
	)
	byDefault := "SET DEFAULT ROLE outer_role TO u;"
	if s.mariaDB {
		byDefault = "SET DEFAULT ROLE outer_role FOR u;"
	}
	type rights struct{ name, grants, path, excluded, listed, refusal string }
	cases := []rights{
		{name: "global", grants: "GRANT SELECT, SHOW VIEW ON *.* TO u", listed: everyone},
		{name: "all privileges", grants: "GRANT ALL ON *.* TO u", listed: everyone},
		{name: "each database", grants: see + shop + crm, listed: everyone},
		{name: "a pattern", grants: see + crm + "GRANT SELECT, SHOW VIEW ON `sh%`.* TO u", listed: everyone},
		{name: "nested default roles", grants: role + byDefault + crm, listed: everyone},
		{name: "an excluded database needs none", grants: see + shop, excluded: "crm", listed: onlyShop},
		{name: "the database in the URL", grants: shop, path: "/shop", listed: onlyShop},

		{name: "none", grants: "DO 0", refusal: notAll},
		{name: "databases may be hidden", grants: shop + "GRANT SELECT ON mysql.* TO u", refusal: notAll},
		{name: "a role that is not active", grants: role + crm, refusal: notAll},
		{name: "a database revoked", grants: see + shop + crm + "REVOKE SELECT, SHOW VIEW ON shop.* FROM u", refusal: noShop},
		{name: "the database in the URL revoked", grants: crm, path: "/shop", refusal: `there is no database "shop", or u@% has no rights`},
		{name: "one table", grants: see + crm + "GRANT SELECT ON shop.a TO u", refusal: noShop},
		{name: "one table of the database in the URL", grants: "GRANT SELECT ON shop.a TO u", path: "/shop", refusal: noShop},
		{name: "one column", grants: see + crm + "GRANT SELECT (x) ON shop.a TO u", refusal: noShop},
		{name: "tables without their columns", grants: see + crm + "GRANT DELETE, SHOW VIEW ON shop.* TO u; GRANT SELECT (x) ON shop.a TO u", refusal: noShop},
		{name: "a narrower grant shadows a pattern", grants: see + "GRANT SELECT, SHOW VIEW ON `%`.* TO u; GRANT DELETE ON shop.* TO u", refusal: noShop},
		{name: "no view definitions", grants: "GRANT SELECT ON *.* TO u", refusal: "GRANT SHOW VIEW ON `shop`.*"},
	}
	if !s.mariaDB {
		const partly = "SET GLOBAL partial_revokes = ON; GRANT SELECT, SHOW VIEW ON *.* TO u; REVOKE SELECT, SHOW VIEW ON shop.* FROM u;"
		defer s.Run(t, "SET GLOBAL partial_revokes = OFF")
		cases = append(cases, rights{name: "a partial revoke", grants: partly, refusal: notAll},
			rights{name: "a partial revoke of a database that shows", grants: partly + see, refusal: noShop})
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			url := s.Account(t, "u") + c.path
			s.Run(t, "CREATE ROLE inner_role, outer_role; GRANT inner_role TO outer_role")
			defer s.Run(t, "DROP ROLE inner_role, outer_role")
			s.Run(t, c.grants)
			if c.refusal != "" {
				require.Contains(t, failure(t, url), c.refusal)
				return
			}
			listed := list(t, url, c.excluded)
			require.Equal(t, c.listed, strings.Join(listed.Names(), " "))
			require.Len(t, listed.Datasets["shop.a"].Columns, 2)
			require.Empty(t, listed.Faults)
		})
	}
}

func (s server) testRevokedMidway(t *testing.T) {
	s.Database(t, "crm", "CREATE TABLE c (x int)")
	s.Database(t, "shop", "CREATE TABLE a (x int, y int)")
	url := s.Account(t, "u")
	s.Run(t, "GRANT SHOW DATABASES ON *.* TO u; GRANT SELECT ON crm.* TO u; GRANT SELECT ON shop.* TO u")
	listed := sourcetest.Listed{OnFound: func() { s.Run(t, "REVOKE SELECT ON shop.* FROM u; GRANT SELECT (x) ON shop.a TO u") }}
	require.ErrorContains(t, listed.List(t.Context(), mysql.Open, url), "lacks SELECT on `shop`.*")
	require.Equal(t, []string{"crm.c"}, listed.Names())
}

func (s server) testWrongPassword(t *testing.T) {
	require.Contains(t, failure(t, strings.Replace(s.reader(t), "%2F", "", 1)), "Access denied for user 'reader'")
}

// testLockedTable holds a table's definition locked, with a CREATE TABLE whose query waits for a lock of the test's.
// MySQL reads its data dictionary without waiting.
func (s server) testLockedTable(t *testing.T) {
	s.Database(t, "shop", "CREATE TABLE a (x int)")
	url := s.reader(t)
	holder, err := s.Conn(t.Context())
	require.NoError(t, err)
	defer holder.Close()
	_, err = holder.ExecContext(t.Context(), "DO GET_LOCK('gate', 0)")
	require.NoError(t, err)
	done := make(chan error)
	go func() {
		_, err := s.ExecContext(t.Context(), "CREATE OR REPLACE TABLE shop.a AS SELECT GET_LOCK('gate', 600) AS x")
		done <- err
	}()
	defer func() {
		_, err := holder.ExecContext(t.Context(), "DO RELEASE_LOCK('gate')")
		require.NoError(t, err)
		require.NoError(t, <-done)
	}()
	for waiting := false; !waiting; {
		require.NoError(t, s.QueryRowContext(t.Context(),
			"SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'User lock'").Scan(&waiting))
	}
	require.Contains(t, failure(t, url+"?query-timeout=500ms"), "no answer within the query-timeout of 500ms")

	s.Run(t, "SET GLOBAL lock_wait_timeout = 0")
	defer s.Run(t, "SET GLOBAL lock_wait_timeout = DEFAULT")
	require.Contains(t, failure(t, url), "Lock wait timeout")
}
