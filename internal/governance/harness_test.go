package governance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
)

// world is one tenant on a real PostgreSQL, whose marks wait until the test has them worked on. Its tables are in the
// database "d" of the source "db", and a place is written table.column.
type world struct {
	*governance.Service

	t      *testing.T
	db     *postgres.DB
	tenant catalog.Tenant
	ingest *ingest.Service
	store  *pggovernance.Store
}

func newWorld(t *testing.T, db *postgres.DB, tenant string) *world {
	store := pggovernance.New(db)
	return &world{governance.New(store), t, db, catalog.Tenant(tenant), ingest.New(pgingest.New(db), ingest.Options{}), store}
}

func day(n int) time.Time { return time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC) }

func (w *world) must(err error) {
	w.t.Helper()
	require.NoError(w.t, err)
}

func (w *world) id(table string) catalog.DatasetID {
	return catalog.NewDatasetID(w.tenant, "db", "d."+table)
}

func (w *world) act(place, classification string) governance.Act {
	table, column, _ := strings.Cut(place, ".")
	return governance.Act{
		Place:          governance.Place{Dataset: w.id(table), Column: lo.EmptyableToPtr(column)},
		Classification: catalog.NewClassificationID(w.tenant, classification), Author: "steward",
	}
}

func (w *world) define(change governance.ClassificationChange) {
	change.Level = governance.Secret
	w.must(lo.T2(w.UpsertClassification(w.t.Context(), w.tenant, change)).B)
}

// table reports a table, and its schema if it is given columns.
func (w *world) table(name string, columns ...string) {
	input := ingest.DatasetInput{Source: "db", Platform: "mysql", Name: "d." + name}
	if len(columns) > 0 {
		input.Columns = new(lo.Map(columns, func(name string, _ int) ingest.ColumnInput { return ingest.ColumnInput{Name: name} }))
	}
	w.must(lo.T2(w.ingest.UpsertDatasets(w.t.Context(), w.tenant, []ingest.DatasetInput{input})).B)
}

func (w *world) submit(task string, at int, sql string) {
	script := ingest.Script{Source: "db", Dialect: "MYSQL", Database: "d", Task: task, SQL: sql, At: day(at)}
	w.must(lo.T2(w.ingest.SubmitSQL(w.t.Context(), w.tenant, script)).B)
}

func (w *world) retire(task string, at int) {
	w.must(w.ingest.RetireTask(w.t.Context(), w.tenant, catalog.NewTaskID(w.tenant, catalog.TaskRef{Namespace: "db", Name: task}), day(at)))
}

// take removes up to limit of a consumer's marks, which need not be the oldest.
func (w *world) take(consumer string, limit int) []catalog.EntityID {
	rows, _ := w.db.Pool().Query(w.t.Context(), `DELETE FROM outbox WHERE consumer = $1 AND tenant = $2 AND id IN (
		SELECT id FROM outbox WHERE consumer = $1 AND tenant = $2 ORDER BY entity_id LIMIT $3) RETURNING entity_id`, consumer, w.tenant, limit)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[catalog.EntityID])
	w.must(err)
	return lo.Uniq(ids)
}

// work does some of what is pending, and reports whether there was any.
func (w *world) work(limit int) bool {
	tasks := catalog.ConvertIDs[catalog.TaskID](w.take("resolver", limit))
	if len(tasks) > 0 {
		w.must(w.ingest.Resolve(w.t.Context(), w.tenant, tasks))
	}
	datasets := catalog.ConvertIDs[catalog.DatasetID](w.take("labeller", limit))
	if len(datasets) > 0 {
		w.must(w.Relabel(w.t.Context(), w.tenant, datasets))
	}
	return len(tasks)+len(datasets) > 0
}

// held returns, once nothing is pending, each label as "table.column classification depth", with a ? unless it is
// confirmed. It fails if a label is not one step on from a label of the same origin, along an edge that exists.
func (w *world) held() []string {
	w.t.Helper()
	for working := true; working; {
		working = w.work(500)
	}
	rows, _ := w.db.Pool().Query(w.t.Context(), `
		SELECT format('%s.%s %s %s%s%s', substr(d.name, 3), h.column_key, c.name, h.depth, CASE WHEN NOT h.confirmed THEN '?' END,
			CASE WHEN h.depth > 0 AND NOT EXISTS (
				SELECT FROM held_labels p JOIN edges e ON (e.tenant, e.id, e.from_id, e.to_id) = (h.tenant, h.edge_id, h.from_id, h.dataset_id)
				WHERE (p.tenant, p.dataset_id, p.column_key, p.classification_id, p.depth + 1, p.confirmed, p.author)
					= (h.tenant, h.from_id, h.from_column, h.classification_id, h.depth, h.confirmed, h.author)
					AND (h.origin_id, h.origin_column) IN ((p.origin_id, p.origin_column), (CASE WHEN p.depth = 0 THEN p.dataset_id END, p.column_key))
			) THEN ' has a broken path' END)
		FROM held_labels h JOIN datasets d ON d.id = h.dataset_id JOIN classifications c ON c.id = h.classification_id
		WHERE h.tenant = $1`, w.tenant)
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	w.must(err)
	require.NotContains(w.t, fmt.Sprint(lines), "broken")
	slices.Sort(lines)
	return lines
}
