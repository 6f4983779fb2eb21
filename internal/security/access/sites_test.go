package access_test

import (
	"context"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/mysqlsource"
	"github.com/headwater-catalog/headwater/internal/pgsource"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

const password = "s3cr/t"

// site is a world whose source is real. The names of its table and of Ann's account need quotes. In SQL, {table},
// {space} and {ann} stand for them and for the table's schema or database, and {x} for a name that is the test's own.
type site struct {
	*world

	mysql    bool
	adminURL string
	names    *strings.Replacer
	annName  string
	run      func(url, sql string) error
}

// onEachEngine runs the cases one after another on a PostgreSQL, and beside that on a MySQL.
func onEachEngine(t *testing.T, cases map[string]func(*testing.T, *site)) {
	for engine, start := range map[string]func(*testing.T) func(*testing.T, *postgres.DB) *site{"postgres": startPostgres, "mysql": startMySQL} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			record, newSite := pgtest.Open(t), start(t)
			for name, test := range cases {
				if only, _, found := strings.Cut(name, ": "); !found || only == engine {
					t.Run(name, func(t *testing.T) { test(t, newSite(t, record)) })
				}
			}
		})
	}
}

func startPostgres(t *testing.T) func(*testing.T, *postgres.DB) *site {
	server := testenv.PostgresURL(t)
	return func(t *testing.T, record *postgres.DB) *site {
		x := randomName()
		s := &site{adminURL: server, annName: `Ann"; --` + x, run: func(url, sql string) error {
			ctx := context.WithoutCancel(t.Context())
			conn, err := pgsource.Open(ctx, url, "")
			if err != nil {
				return err
			}
			defer conn.Close(ctx)
			return lo.T2(conn.Exec(ctx, sql)).B
		}}
		s.names = strings.NewReplacer("{table}", x+`."客户"".%_"`, "{space}", x, "{ann}", pgx.Identifier{s.annName}.Sanitize(), "{x}", x)
		s.world = newWorld(t, record, "postgres", lo.Must(pgsource.Parse(server)).Database+"."+s.names.Replace("{table}"))
		s.sql(`CREATE SCHEMA {space}; CREATE TABLE {table} (id int, name text, phone text); CREATE ROLE {x}_role;
			CREATE ROLE {ann} LOGIN PASSWORD 's3cr/t'; CREATE ROLE {x}_clerk LOGIN PASSWORD 's3cr/t'; GRANT USAGE ON SCHEMA {space} TO {x}_clerk WITH GRANT OPTION`)
		t.Cleanup(func() { s.sql("DROP SCHEMA {space} CASCADE; DROP ROLE IF EXISTS {ann}, {x}_clerk, {x}_role") })
		s.connect(server)
		s.tie(s.annName, "ann")
		return s
	}
}

func startMySQL(t *testing.T) func(*testing.T, *postgres.DB) *site {
	server := testenv.PrivateMySQL(t)
	return func(t *testing.T, record *postgres.DB) *site {
		x := randomName()
		s := &site{mysql: true, adminURL: server.Account(t, x+"_admin"), annName: "Ann`'; --" + x}
		s.run = func(url, sql string) error {
			ctx := context.WithoutCancel(t.Context())
			if url == s.adminURL {
				return lo.T2(server.ExecContext(ctx, sql)).B
			}
			pool, err := mysqlsource.Open(ctx, url)
			if err != nil {
				return err
			}
			defer pool.Close()
			return lo.T2(pool.ExecContext(ctx, sql)).B
		}
		s.names = strings.NewReplacer("{table}", x+"_db.`客户``%_`", "{space}", x+"_db", "{ann}", mysqlsource.Quote(s.annName), "{x}", x)
		s.world = newWorld(t, record, "mysql", s.names.Replace("{table}"))
		server.Database(t, x+"_db", s.names.Replace(`CREATE TABLE {table} (id int, name text, Phone text); CREATE ROLE {x}_role;
			CREATE USER {ann} IDENTIFIED BY 's3cr/t', {x}_clerk IDENTIFIED BY 's3cr/t'; 
			GRANT SELECT ON *.* TO {x}_admin WITH GRANT OPTION`))
		for table := range strings.FieldsSeq("user db tables_priv columns_priv role_edges") {
			s.sql("GRANT SELECT ON mysql." + table + " TO {x}_clerk")
		}
		t.Cleanup(func() { s.sql("DROP USER IF EXISTS {ann}, {x}_clerk, {x}_role") })
		s.connect(s.adminURL)
		s.tie(s.annName+"@%", "ann")
		return s
	}
}

func (s *site) sql(statements string) {
	s.t.Helper()
	require.NoError(s.t, s.run(s.adminURL, s.names.Replace(statements)), statements)
}

// either runs the statements that are for this engine.
func (s *site) either(postgres, mysql string) {
	s.t.Helper()
	if statements := lo.Ternary(s.mysql, mysql, postgres); statements != "" {
		s.sql(statements)
	}
}

func (s *site) urlOf(account, password string) string {
	location := lo.Must(url.Parse(s.adminURL))
	location.User = url.UserPassword(s.names.Replace(account), password)
	return location.String()
}

// reads returns the columns of the table that the database lets Ann read.
func (s *site) reads() string { return s.readsOf("{table}") }

func (s *site) readsOf(table string) string {
	s.t.Helper()
	return strings.Join(lo.Filter([]string{"id", "name", "phone"}, func(column string, _ int) bool {
		err := s.run(s.urlOf(s.annName, password), s.names.Replace("SELECT "+column+" FROM "+table))
		if err != nil {
			require.Regexp(s.t, "42501|42703|Error (1142|1143|1054)", err.Error())
		}
		return err == nil
	}), " ")
}
