package pgvalue_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/asset/value"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgvalue"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// world is one tenant on a real PostgreSQL. Its tables are in the database "d" of the Hive source "lake".
type world struct {
	t         *testing.T
	db        *postgres.DB
	tenant    catalog.Tenant
	now       time.Time
	ingest    *ingest.Service
	store     *pgvalue.Store
	value     *value.Service
	retention *retention.Service
}

// inWorlds runs each case in a tenant of its own, side by side in one record.
func inWorlds(t *testing.T, cases map[string]func(*world)) {
	t.Parallel()
	db := pgtest.Open(t)
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store := pgvalue.New(db)
			run(&world{t, db, catalog.Tenant(name), time.Now(), ingest.New(pgingest.New(db), ingest.Options{}), store, value.New(store), retention.New(store)})
		})
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	require.NoError(w.t, err)
}

func (w *world) id(table string) catalog.DatasetID {
	return catalog.NewDatasetID(w.tenant, "lake", "d."+table)
}

func (w *world) ids(tables ...string) []catalog.DatasetID {
	return lo.Map(tables, func(table string, _ int) catalog.DatasetID { return w.id(table) })
}

func (w *world) ago(days int) time.Time { return w.now.Add(-time.Duration(days) * usage.Day) }

func (w *world) date(daysAgo int) string { return w.ago(daysAgo).UTC().Format(time.DateOnly) }

func (w *world) submit(task string, daysAgo int, sql string) {
	w.t.Helper()
	script := ingest.Script{Source: "lake", Dialect: "HIVE", Database: "d", Task: task, SQL: sql, At: w.ago(daysAgo)}
	w.must(lo.T2(w.ingest.SubmitSQL(w.t.Context(), w.tenant, script)).B)
}

// tables declares tables that have long been there.
func (w *world) tables(names string) {
	w.submit("ddl "+names, 500, strings.Join(lo.Map(strings.Fields(names), func(name string, _ int) string {
		return "CREATE TABLE " + name + " (id INT)"
	}), ";"))
}

// partitioned collects a table with a partition of 10 bytes for each list of values. Keys are separated by spaces.
func (w *world) partitioned(table, keys string, values ...[]string) {
	w.t.Helper()
	d := collectors.Dataset{Name: "d." + table, Platform: "hive", Columns: []collectors.Column{{Name: "id", Type: "int"}}}
	for key := range strings.FieldsSeq(keys) {
		d.Columns = append(d.Columns, collectors.Column{Name: key, Type: "string", PartitionKey: true})
	}
	for _, each := range values {
		d.Partitions = append(d.Partitions, collectors.Partition{Name: strings.Join(each, "/"), Values: each, Volume: collectors.Volume{Bytes: new(int64(10))}})
	}
	d.Volume = collectors.Total(d.Partitions)
	receipt, err := w.ingest.Collect(w.t.Context(), w.tenant, collectors.Batch{
		Source: "lake", Collector: "test", Changes: []collectors.Change{collectors.NewChange(d)},
	})
	w.must(err)
	require.Empty(w.t, receipt.Failures)
}

// daily makes a table that has long been there, with a partition for each of the last 100 days.
func (w *world) daily(table string) {
	w.submit("ddl "+table, 500, "CREATE TABLE "+table+" (id INT) PARTITIONED BY (dt STRING)")
	w.partitioned(table, "dt", lo.Times(100, func(age int) []string { return []string{w.date(age)} })...)
}

func (w *world) record(batch usage.Batch) {
	w.t.Helper()
	batch.Source, batch.Feed, batch.Dialect, batch.Database = "lake", "log", "HIVE", "d"
	receipts, err := w.ingest.RecordUsage(w.t.Context(), w.tenant, batch)
	w.must(err)
	require.Empty(w.t, receipts[0].Rejections)
}

func (w *world) cover(fromDaysAgo, toDaysAgo int) {
	w.record(usage.Batch{Covers: []usage.Period{{From: w.ago(fromDaysAgo), To: w.ago(toDaysAgo)}}})
}

// ran logs statements. In them, <N> is the date N days before they ran.
func (w *world) ran(user string, daysAgo int, times int64, statements ...string) {
	w.t.Helper()
	w.record(usage.Batch{Executions: lo.Map(statements, func(sql string, _ int) usage.Execution {
		sql = regexp.MustCompile(`<\d+>`).ReplaceAllStringFunc(sql, func(age string) string {
			return "'" + w.date(daysAgo+lo.Must(strconv.Atoi(strings.Trim(age, "<>")))) + "'"
		})
		return usage.Execution{At: w.ago(daysAgo), User: user, SQL: sql, Count: times}
	})})
}

// values refreshes the valuation, and makes sure that a live look at each table alone agrees with it.
func (w *world) values(tables string) map[string]value.Value {
	w.t.Helper()
	w.must(w.value.Refresh(w.t.Context(), w.tenant))
	names := strings.Fields(tables)
	stored, err := w.store.Values(w.t.Context(), w.tenant, w.ids(names...))
	w.must(err)
	return lo.SliceToMap(names, func(table string) (string, value.Value) {
		live, err := w.value.Assess(w.t.Context(), w.tenant, w.ids(table))
		w.must(err)
		require.Len(w.t, live, 1)
		require.Equal(w.t, stored[w.id(table)].Use, live[w.id(table)].Use, table)
		return table, stored[w.id(table)]
	})
}

// uses checks the use of each table, in a text such as "a READ, b UNKNOWN TOO_NEW".
func (w *world) uses(want string) {
	w.t.Helper()
	tables := lo.Map(strings.Split(want, ", "), func(item string, _ int) string { return strings.Fields(item)[0] })
	values := w.values(strings.Join(tables, " "))
	require.Equal(w.t, want, strings.Join(lo.Map(tables, func(table string, _ int) string {
		return strings.TrimSpace(fmt.Sprint(table, " ", values[table].Use, " ", values[table].Doubt))
	}), ", "))
}

// advice makes sure that the valuation agrees with the live advice.
func (w *world) advice(table string) retention.Advice {
	w.t.Helper()
	all, err := w.retention.Advice(w.t.Context(), w.tenant, w.ids(table))
	w.must(err)
	live, stored := all[w.id(table)], w.values(table)[table]
	require.Equal(w.t, []any{live.Verdict, live.Days, live.FreeableBytes}, []any{stored.Verdict, stored.AdvisedDays, stored.FreeableBytes})
	return live
}

func (w *world) decide(table string, choice retention.Choice, days int) error {
	return w.retention.Decide(w.t.Context(), w.tenant, w.id(table), retention.Decision{Choice: choice, Days: lo.EmptyableToPtr(days), Author: "steward"})
}

func (w *world) expired(table string) []retention.Partition {
	all, err := w.retention.Expired(w.t.Context(), w.tenant, nil)
	w.must(err)
	return all[w.id(table)].Partitions
}
