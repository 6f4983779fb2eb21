package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestCheckAgreesWithPostgres checks random migrations, and then applies each and runs every script.
func TestCheckAgreesWithPostgres(t *testing.T) {
	t.Parallel()
	const migrations = 400
	w := newMigratedWarehouse(t)
	var harmless, calledSafe int
	for seed := range uint64(migrations) {
		m := w.randomMigration(rand.New(rand.NewPCG(seed, 1)))
		verdict, report := w.check(m)
		failure := w.apply(m)
		if failure != nil {
			assert.NotEqual(t, "SAFE", verdict, "seed %d:\n%s\n%v", seed, m.sql, failure)
			continue
		}
		if harmless++; verdict == "SAFE" {
			calledSafe++
		} else {
			t.Logf("seed %d makes nothing fail:\n%s%s", seed, m.sql, report)
		}
	}
	t.Logf("%d of %d migrations make something fail; of the other %d, %d are called safe", migrations-harmless, migrations, harmless, calledSafe)
	assert.GreaterOrEqual(t, float64(calledSafe), 0.9*float64(harmless))
	assert.InDelta(t, migrations/2, harmless, migrations/4, "both outcomes must be common")
}

// migratedWarehouse is testdata/migrations, in a PostgreSQL and in the catalog.
type migratedWarehouse struct {
	postgresSource
	scripts map[string]string
	views   []string
	columns []warehouseColumn // Of the tables that no script makes.
}

type warehouseColumn struct{ Table, Name, Type string }

func newMigratedWarehouse(t *testing.T) migratedWarehouse {
	const folder = "testdata/migrations/"
	w := migratedWarehouse{postgresSource: newPostgresSource(startServer(t, embedded), "shop"), scripts: map[string]string{}}
	w.exec(string(lo.Must(os.ReadFile(folder + "schema.sql"))))
	w.columns = lo.Must(pgx.CollectRows(lo.Must(w.conn.Query(t.Context(), `
		SELECT relname::text, attname::text, format_type(atttypid, atttypmod) FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
		WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND attnum > 0 ORDER BY 1, attnum`)), pgx.RowToStructByPos[warehouseColumn]))
	w.views = []string{"paid", "big_paid", "all_rates", "families"}
	for _, entry := range lo.Must(os.ReadDir(folder + "scripts")) {
		w.scripts[entry.Name()] = string(lo.Must(os.ReadFile(folder + "scripts/" + entry.Name())))
		w.exec(w.scripts[entry.Name()])
	}
	w.mustCLI("collect", "postgres", "--source", w.source, "--url", w.address.String())
	w.mustCLI("ingest", "sql", "--source", w.source, "--dialect", "postgres", "--database", w.database+".public", folder+"scripts")
	w.settle()
	return w
}

// migration is DDL, with the scripts that were edited for it, and the views that it means to take away.
type migration struct {
	sql     string
	mended  map[string]string
	removes []string
}

func (w migratedWarehouse) check(m migration) (verdict, report string) {
	files := lo.MapKeys(m.mended, func(_, name string) string { return "scripts/" + name })
	files["migrations/1.sql"] = m.sql
	result := w.cli("check", "--source", w.source, "--dialect", "postgres", "--database", w.database+".public", "--format", "json", folderWith(w.t, files))
	var preview struct {
		Verdict string
		Changes []struct{ Findings []struct{ Message string } }
	}
	require.NoError(w.t, json.Unmarshal([]byte(result.stdout), &preview), result.stderr)
	require.Equal(w.t, preview.Verdict == "SAFE", result.status == 0)
	return preview.Verdict, fmt.Sprint(preview)
}

// apply returns the first failure of the migration, a script or a view, and rolls all back.
func (w migratedWarehouse) apply(m migration) error {
	w.exec("BEGIN")
	defer w.exec("ROLLBACK")
	scripts := lo.Assign(w.scripts, m.mended)
	steps := []string{m.sql}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		steps = append(steps, scripts[name])
	}
	for _, view := range lo.Without(w.views, m.removes...) {
		steps = append(steps, "SELECT * FROM "+view)
	}
	for _, sql := range steps {
		if _, err := w.conn.Exec(w.t.Context(), sql); err != nil {
			return fmt.Errorf("%s: %w", sql, err)
		}
	}
	return nil
}

// randomMigration returns one or two changes to different tables. PostgreSQL refuses it only for the sake of a view.
func (w migratedWarehouse) randomMigration(random *rand.Rand) migration {
	m := migration{mended: map[string]string{}}
	first := lo.SampleBy(w.columns, random.IntN)
	w.change(random, &m, first)
	if second := lo.SampleBy(w.columns, random.IntN); random.IntN(3) == 0 && second.Table != first.Table && len(m.removes) == 0 {
		w.change(random, &m, second)
	}
	return m
}

func (w migratedWarehouse) change(random *rand.Rand, m *migration, c warehouseColumn) {
	oneOf := func(choices ...string) string { return lo.SampleBy(choices, random.IntN) }
	run := func(format string, args ...any) { m.sql += fmt.Sprintf(format, args...) + ";\n" }
	mend := func(old, renamed string) {
		word := regexp.MustCompile(`\b` + old + `\b`)
		for _, name := range slices.Sorted(maps.Keys(w.scripts)) {
			if text := lo.ValueOr(m.mended, name, w.scripts[name]); word.MatchString(text) && random.IntN(6) > 0 {
				m.mended[name] = word.ReplaceAllString(text, renamed)
			}
		}
	}
	cascade := oneOf("", " CASCADE")
	switch random.IntN(14) {
	case 0, 1, 2:
		run("ALTER TABLE %s DROP COLUMN %s%s", c.Table, c.Name, cascade)
	case 3, 4:
		if run("ALTER TABLE %s RENAME COLUMN %s TO %[2]s_new", c.Table, c.Name); random.IntN(2) == 0 {
			mend(c.Name, c.Name+"_new")
		}
	case 5, 6:
		// Every value in the tables is a date or a 1.
		to := oneOf("bigint", "numeric(20,4)", "text", "varchar(80)", "smallint")
		if c.Type == "date" {
			to = oneOf("timestamp", "text")
		}
		run("ALTER TABLE %s ALTER COLUMN %s TYPE %s USING %[2]s::text::%[4]s::%[3]s", c.Table, c.Name, to, lo.Ternary(c.Type == "date", "date", "numeric"))
	case 7, 8:
		other := lo.SampleBy(lo.Reject(w.columns, func(o warehouseColumn, _ int) bool { return o.Table == c.Table || o.Name == "id" }), random.IntN)
		run("ALTER TABLE %s ADD COLUMN %s %s", c.Table, oneOf("extra", other.Name), other.Type)
	case 9:
		if run("ALTER TABLE %s ADD COLUMN extra int NOT NULL DEFAULT 0", c.Table); random.IntN(2) == 0 {
			run("ALTER TABLE %s ALTER COLUMN extra DROP DEFAULT", c.Table)
		}
	case 10:
		if view := oneOf(w.views...); random.IntN(2) == 0 {
			run("DROP %s %s%s", lo.Ternary(view == "families", "MATERIALIZED VIEW", "VIEW"), view, cascade)
			m.removes = append(m.removes, view)
		} else {
			run("DROP TABLE %s%s", c.Table, cascade)
		}
	case 11:
		if run("ALTER TABLE %s RENAME TO %[1]s_new", c.Table); random.IntN(2) == 0 {
			mend(c.Table, c.Table+"_new")
		}
	case 12:
		run("ALTER TABLE %s DROP COLUMN %s%s, ADD COLUMN %[2]s %[4]s", c.Table, c.Name, cascade, c.Type)
	default:
		run(oneOf("CREATE INDEX ON %s (%s)", "CREATE TABLE %s_copy AS SELECT %s FROM %[1]s", "COMMENT ON COLUMN %s.%s IS 'noted'"), c.Table, c.Name)
	}
}
