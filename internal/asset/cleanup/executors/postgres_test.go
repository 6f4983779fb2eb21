package executors_test

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// postgres acts as the role that owns the tables. The account for clean-up is a member of it, and no superuser.
type postgres struct {
	*pgx.Conn

	url                     string
	database, owner, reader string
}

func TestPostgres(t *testing.T) {
	t.Parallel()
	p, cleaner := startPostgres(t)
	s := suite{p, connection.Postgres, cleaner}
	s.runShared(t)
	t.Run("a view in the same plan", s.testViewInPlan)
	t.Run("foreign keys", s.testForeignKeys)
	t.Run("a lock", func(t *testing.T) {
		s.testLocked(t, func(name string) func() {
			other := p.connect(t)
			_, err := other.Exec(t.Context(), "BEGIN; SELECT FROM shop."+name)
			require.NoError(t, err)
			return func() { require.NoError(t, other.Close(t.Context())) }
		})
	})
	t.Run("a partition is found without its siblings", func(t *testing.T) {
		target := cleanup.Target{Table: s.table("busy"), Partition: s.createPartitioned(t, "busy")}
		_, err := p.connect(t).Exec(t.Context(), "BEGIN; LOCK shop.busy_2021")
		require.NoError(t, err)
		_, err = s.inspect(t, target)
		require.NoError(t, err)

		s.create(t, "unrelated")
		for _, target.Partition = range []string{"busy", "unrelated"} {
			_, err = s.inspect(t, target)
			require.ErrorIs(t, err, cleanup.ErrMissing)
		}
	})
	t.Run("access is cut", func(t *testing.T) {
		const name = `Odd "name"; --`
		s.run(t, `CREATE TABLE "Odd ""name""; --" (id int); GRANT SELECT ON "Odd ""name""; --" TO PUBLIC`)
		job := s.job(t, name)
		s.do(t, job, quarantine)
		for _, role := range []string{p.reader, p.owner} {
			_, err := p.connect(t).Exec(t.Context(), "SET ROLE "+role+"; SELECT FROM "+pgx.Identifier{job.Place.String(), name}.Sanitize())
			assert.ErrorContains(t, err, "permission denied for schema")
		}
		s.do(t, job, restore, quarantine, purge)
	})
	t.Run("what it points at stays writable", func(t *testing.T) {
		s.run(t, "CREATE TABLE live (id int PRIMARY KEY); INSERT INTO live VALUES (1); CREATE TABLE notes (id int REFERENCES live)")
		job := s.job(t, "notes")
		s.do(t, job, quarantine)
		s.run(t, "DELETE FROM live")
		s.do(t, job, purge)
	})
	t.Run("a table goes with its partitions", func(t *testing.T) {
		s.createPartitioned(t, "whole")
		before := s.describe(t, "whole")
		s.refuses(t, "whole_2020", "it is a part of shop.whole")
		survey, err := s.inspect(t, s.target("whole"))
		require.NoError(t, err)
		assert.Equal(t, p.text(t, "SELECT (pg_total_relation_size('whole_2020') + pg_total_relation_size('whole_2021'))::text"), fmt.Sprint(*survey.Bytes))
		job := s.job(t, "whole")
		s.do(t, job, quarantine)
		assert.Empty(t, s.describe(t, "whole_2020"))
		s.do(t, job, restore)
		assert.Equal(t, before, s.describe(t, "whole"))
		s.do(t, job, quarantine, purge)
		assert.False(t, s.holds(t, job))
	})
	t.Run("after a dump and restore, a full place is not taken for empty", func(t *testing.T) {
		s.create(t, "dumped")
		s.create(t, "bystander")
		job := s.job(t, "dumped")
		s.do(t, job, quarantine)
		job.Identity = s.job(t, "bystander").Identity // Its oid has gone to another table.
		for _, op := range []operation{restore, checkPurge, purge} {
			requireRefusal(t, s.try(t, op, job), "is not what was moved there")
		}
	})
	t.Run("refusals", func(t *testing.T) {
		s.run(t, `CREATE TABLE counted (id serial); CREATE TABLE borrower (id int DEFAULT nextval('counted_id_seq'));
			CREATE TABLE typed (id int); CREATE TABLE wrapper (inner_row typed);
			CREATE TABLE elder (id int); CREATE TABLE heir () INHERITS (elder);
			CREATE TABLE trail (id int); CREATE TABLE trail_free (id int);
			CREATE FUNCTION leave_trail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO Trail VALUES (1); RETURN NEW; END';
			CREATE TABLE published (id int); RESET ROLE; CREATE PUBLICATION feed FOR TABLE published;
			CREATE TABLE strangers (id int); SET ROLE `+p.owner)
		for name, reason := range map[string]string{
			"counted": "default value for column id of table shop.borrower", "typed": "column inner_row of table shop.wrapper",
			"elder": "table shop.heir", "heir": "it is a part of shop.elder", "trail": "the function shop.leave_trail()",
			"published": "the publication feed", "strangers": "must be a member of", "counted_id_seq": "neither a table nor a view",
		} {
			s.refuses(t, name, reason)
		}
		s.job(t, "trail_free")
	})
}

func startPostgres(t *testing.T) (postgres, string) {
	address, err := url.Parse(testenv.PostgresURL(t))
	require.NoError(t, err)
	database := strings.TrimPrefix(address.Path, "/")
	p := postgres{url: address.String(), database: database, owner: database + "_owner", reader: database + "_reader"}
	p.Conn = p.connect(t)
	cleaner := database + "_cleaner"
	roles := strings.Join([]string{p.owner, p.reader, cleaner}, ", ")
	p.run(t, fmt.Sprintf(`CREATE ROLE %[1]s; CREATE ROLE %[2]s; CREATE ROLE %[3]s LOGIN PASSWORD 'secret' IN ROLE %[1]s;
		GRANT CREATE ON DATABASE %[4]s TO %[3]s; ALTER DEFAULT PRIVILEGES FOR ROLE %[3]s GRANT USAGE ON SCHEMAS TO %[2]s, PUBLIC;
		CREATE SCHEMA shop AUTHORIZATION %[1]s; SET search_path = shop; SET ROLE %[1]s;
		CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'`, p.owner, p.reader, cleaner, database))
	t.Cleanup(func() { p.run(t, "RESET ROLE; DROP OWNED BY "+roles+" CASCADE; DROP ROLE "+roles) })
	address.User, address.RawQuery = url.UserPassword(cleaner, "secret"), "sslmode=disable"
	return p, address.String()
}

func (p postgres) connect(t *testing.T) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), p.url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return conn
}

func (p postgres) table(name string) connection.Table {
	return connection.Table{Database: p.database, Schema: "shop", Name: name}
}

func (p postgres) run(t *testing.T, statements string) {
	t.Helper()
	_, err := p.Exec(context.WithoutCancel(t.Context()), statements)
	require.NoError(t, err, statements)
}

func (p postgres) text(t *testing.T, query string, args ...any) (text string) {
	t.Helper()
	require.NoError(t, p.QueryRow(t.Context(), query, append([]any{pgx.QueryExecModeExec}, args...)...).Scan(&text))
	return text
}

func (p postgres) create(t *testing.T, name string) {
	p.run(t, fmt.Sprintf(`CREATE TABLE %[1]s (id serial PRIMARY KEY, note text); CREATE INDEX ON %[1]s (lower(note));
		CREATE TRIGGER pass BEFORE INSERT ON %[1]s FOR EACH ROW EXECUTE FUNCTION pass();
		INSERT INTO %[1]s (note) VALUES ('old row'), ('旧'); GRANT SELECT, UPDATE (note) ON %[1]s TO %[2]s`, name, p.reader))
}

func (p postgres) createPartitioned(t *testing.T, name string) string {
	p.run(t, fmt.Sprintf(`CREATE TABLE %[1]s (day date PRIMARY KEY, note text) PARTITION BY RANGE (day);
		CREATE TABLE %[1]s_2020 PARTITION OF %[1]s FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');
		CREATE TABLE %[1]s_2021 PARTITION OF %[1]s FOR VALUES FROM ('2021-01-01') TO ('2022-01-01');
		CREATE TRIGGER pass BEFORE INSERT ON %[1]s FOR EACH ROW EXECUTE FUNCTION pass();
		INSERT INTO %[1]s VALUES ('2020-05-05', 'old row'), ('2021-05-05', 'new row'); GRANT SELECT ON %[1]s, %[1]s_2020 TO %[2]s`, name, p.reader))
	return name + "_2020"
}

func (p postgres) refill(t *testing.T, name string) {
	p.run(t, fmt.Sprintf("CREATE TABLE %[1]s_2020 PARTITION OF %[1]s FOR VALUES FROM ('2020-01-01') TO ('2021-01-01')", name))
}

func (p postgres) describe(t *testing.T, name string) string {
	if p.text(t, "SELECT (to_regclass($1) IS NULL)::text", name) == "true" {
		return ""
	}
	return p.text(t, `SELECT concat((SELECT array_agg(t::text ORDER BY t::text) FROM `+name+` t), array_agg(concat_ws(' ',
			c.oid::regclass, c.relowner, c.relacl, pg_get_expr(c.relpartbound, 0),
			(SELECT array_agg(concat(attacl, pg_get_expr(adbin, adrelid)) ORDER BY attnum) FROM pg_attribute
				LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum WHERE attrelid = c.oid),
			(SELECT array_agg(pg_get_indexdef(indexrelid) ORDER BY indexrelid) FROM pg_index WHERE indrelid = c.oid),
			(SELECT array_agg(pg_get_constraintdef(oid) ORDER BY oid) FROM pg_constraint WHERE conrelid = c.oid),
			(SELECT array_agg(tgname ORDER BY tgname) FROM pg_trigger WHERE tgrelid = c.oid)) ORDER BY c.oid))
		FROM pg_class c WHERE c.oid = $1::regclass OR c.oid IN (SELECT relid FROM pg_partition_tree($1::regclass))`, name)
}

func (p postgres) holds(t *testing.T, job cleanup.Job) bool {
	return p.text(t, "SELECT count(*)::text FROM pg_namespace WHERE nspname = $1", job.Place.String()) != "0"
}
