package server_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/postgres"
	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// yard is a server with a real source, whose history is covered. Nothing works on plans but the test.
type yard struct {
	api

	source *pgx.Conn
	url    string
	schema string // The start of its datasets' names.
}

func newYard(t *testing.T, ddl string) yard {
	t.Helper()
	t.Parallel()
	y := yard{api: newAPI(t), url: testenv.PostgresURL(t)}
	var err error
	y.source, err = pgx.Connect(t.Context(), y.url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = y.source.Close(context.Background()) })
	y.schema = y.source.Config().Database + ".public"
	y.execute(ddl)
	y.collect()
	y.cover(time.Now().AddDate(0, 0, -100))
	variable := "SOURCE_" + rand.Text()
	require.NoError(t, os.Setenv(variable, y.url)) //nolint:usetesting // Parallel tests may not call t.Setenv, and the name is this one's own.
	y.must(`mutation ($name: String!) { setConnection(input: {source: "shop", use: CLEAN_UP, address: {via: VARIABLE, value: $name}}) { __typename } }`,
		object{"name": variable})
	return y
}

func (y yard) execute(sql string) {
	y.t.Helper()
	_, err := y.source.Exec(y.t.Context(), sql)
	require.NoError(y.t, err)
}

func (y yard) collect() {
	y.t.Helper()
	source, err := postgres.Open(y.t.Context(), y.url)
	require.NoError(y.t, err)
	_, err = collectors.Run(y.t.Context(), source, y.config.Services.Ingest.Catalog(acme), collectors.Options{Source: "shop", ConfirmRemovals: true})
	require.NoError(y.t, err)
	y.settle()
}

// cover says that history was watched from a time until now, and saw these statements.
func (y yard) cover(from time.Time, statements ...string) {
	y.t.Helper()
	y.must(`mutation ($input: RecordUsageInput!) { recordUsage(input: $input) { __typename } }`, object{"input": object{
		"source": "shop", "feed": "log", "dialect": "POSTGRES", "database": y.schema, "id": rand.Text(),
		"covers":     object{"from": from, "to": time.Now()},
		"executions": lo.Map(statements, func(sql string, _ int) object { return object{"at": time.Now(), "user": "bi", "sql": sql} }),
	}})
	y.settle()
}

func (y yard) log(statements ...string) { y.cover(time.Now().Add(-time.Hour), statements...) }

func (y yard) script(task, sql string) {
	y.t.Helper()
	y.must(`mutation ($input: SubmitSqlInput!) { submitSql(input: $input) { __typename } }`,
		object{"input": object{"source": "shop", "dialect": "POSTGRES", "database": y.schema, "task": task, "sql": sql}})
	y.settle()
}

func (y yard) id(table string) string {
	return catalog.NewDatasetID(acme, "shop", y.schema+"."+table).String()
}

func (y yard) decode(r reply, into any) {
	y.t.Helper()
	require.Empty(y.t, r.Errors)
	require.NoError(y.t, json.Unmarshal([]byte(strings.ReplaceAll(string(r.Data), y.schema+".", "")), into))
}

func (y yard) tryPropose(input object, tables ...string) reply {
	ids := lo.Map(tables, func(table string, _ int) string { return y.id(table) })
	return y.try(`mutation ($input: ProposeCleanUpInput!) { proposeCleanUp(input: $input) { plan { id } } }`,
		object{"input": lo.Assign(input, object{"datasets": ids})})
}

func (y yard) propose(input object, tables ...string) string {
	y.t.Helper()
	var data struct {
		ProposeCleanUp struct{ Plan struct{ ID string } }
	}
	y.decode(y.tryPropose(input, tables...), &data)
	return data.ProposeCleanUp.Plan.ID
}

func (y yard) tryTo(verb, plan string) reply {
	return y.try(fmt.Sprintf(`mutation { %sCleanUp(input: {plan: %q}) { __typename } }`, verb, plan), nil)
}

func (y yard) do(verb, plan string) {
	y.t.Helper()
	require.Empty(y.t, y.tryTo(verb, plan).Errors)
}

func (y yard) approved(tables ...string) string {
	y.t.Helper()
	plan := y.propose(nil, tables...)
	y.do("approve", plan)
	return plan
}

func (y yard) work() {
	y.t.Helper()
	y.skip("due_at")
	require.NoError(y.t, y.config.Services.CleanUp.Work(y.t.Context()))
}

// skip lets the time pass that plans wait for in one of their columns.
func (y yard) skip(column string) {
	y.t.Helper()
	_, err := y.db.Pool().Exec(y.t.Context(), fmt.Sprintf("UPDATE cleanup_plans SET %[1]s = now() - interval '1 minute' WHERE %[1]s IS NOT NULL", column))
	require.NoError(y.t, err)
}

// purge ends the grace period, with history read up to then.
func (y yard) purge() {
	y.t.Helper()
	y.log()
	y.skip("purge_at")
	y.work()
}

// state returns a plan's state, those of its items, and its obstacles.
func (y yard) state(plan string) string {
	y.t.Helper()
	var data struct {
		CleanUpPlan struct {
			State     string
			Items     struct{ Nodes []struct{ State string } }
			Obstacles []cleanup.Obstacle
		}
	}
	y.decode(y.try(`query ($id: ID!) { cleanUpPlan(id: $id) { state items { nodes { state } } obstacles { kind message } } }`, object{"id": plan}), &data)
	parts := []string{data.CleanUpPlan.State, fmt.Sprint(data.CleanUpPlan.Items.Nodes)}
	for _, o := range data.CleanUpPlan.Obstacles {
		parts = append(parts, fmt.Sprintf("%s: %s", o.Kind, o.Message))
	}
	return strings.NewReplacer("{", "", "}", "").Replace(strings.Join(parts, " "))
}

func (y yard) stage(table string) string {
	y.t.Helper()
	var data struct {
		Dataset struct{ Lifecycle struct{ Stage string } }
	}
	y.decode(y.try(`query ($id: ID!) { dataset(id: $id) { lifecycle { stage } } }`, object{"id": y.id(table)}), &data)
	return data.Dataset.Lifecycle.Stage
}

// tables returns those of the source, with a ~ before each that is in quarantine.
func (y yard) tables() (names string) {
	y.t.Helper()
	require.NoError(y.t, y.source.QueryRow(y.t.Context(), `
		SELECT coalesce(string_agg(CASE WHEN table_schema = 'public' THEN '' ELSE '~' END || table_name, ' ' ORDER BY table_name), '')
		FROM information_schema.tables WHERE table_schema NOT IN ('pg_catalog', 'information_schema')`).Scan(&names))
	return names
}

func (y yard) candidates() (all []string) {
	y.t.Helper()
	var data struct {
		CleanUpCandidates struct {
			Nodes []struct {
				Kind     string
				Datasets []struct{ Name string }
			}
		}
	}
	y.decode(y.try(`{ cleanUpCandidates { nodes { kind datasets { name } } } }`, nil), &data)
	for _, c := range data.CleanUpCandidates.Nodes {
		all = append(all, strings.NewReplacer("{", "", "}", "").Replace(fmt.Sprint(c.Kind, " ", c.Datasets)))
	}
	return all
}

func tablesNamed(names string) (ddl string) {
	for name := range strings.FieldsSeq(names) {
		ddl += "CREATE TABLE " + name + " AS SELECT 1 AS id;"
	}
	return ddl
}
