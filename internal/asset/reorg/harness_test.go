package reorg_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/asset/reorg"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgownership"
)

const tree = `name,kind,parent
eng,group,
ops,group,
a,team,eng
b,team,eng
c,team,ops
sub,team,a
ann,person,a
bob,person,a
cy,person,c
`

// world is one tenant on a real PostgreSQL, with the tree above. Its tables are in the source "db".
type world struct {
	t       *testing.T
	db      *postgres.DB
	tenant  catalog.Tenant
	store   *pgownership.Store
	reorgs  *reorg.Service
	rules   *ownership.Service
	governs *governance.Service
	ingest  *ingest.Service
}

func newWorld(t *testing.T, db *postgres.DB, tables ...string) *world {
	store := pgownership.New(db)
	w := &world{
		t, db, catalog.Tenant(t.Name()), store, reorg.New(store.ForReorganisations()), ownership.New(store),
		governance.New(pggovernance.New(db)), ingest.New(pgingest.New(db), ingest.Options{}),
	}
	w.load(tree)
	w.tables(tables...)
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	require.NoError(w.t, err)
}

func (w *world) load(csv string) {
	w.t.Helper()
	w.must(lo.T2(w.rules.ImportTree(w.t.Context(), w.tenant, csv, false)).B)
}

func (w *world) owner(name string) catalog.OwnerID { return catalog.NewOwnerID(w.tenant, name) }

func (w *world) owners(names ...string) []catalog.OwnerID {
	return lo.Map(names, func(name string, _ int) catalog.OwnerID { return w.owner(name) })
}

func (w *world) tables(names ...string) {
	inputs := lo.Map(names, func(name string, _ int) ingest.DatasetInput {
		return ingest.DatasetInput{Source: "db", Platform: "mysql", Name: name}
	})
	w.must(lo.T2(w.ingest.UpsertDatasets(w.t.Context(), w.tenant, inputs)).B)
}

func (w *world) submit(task, sql string) {
	w.must(lo.T2(w.ingest.SubmitSQL(w.t.Context(), w.tenant, ingest.Script{Source: "db", Dialect: "MYSQL", Task: task, SQL: sql, At: time.Now()})).B)
}

func (w *world) targets(tables []string) governance.Targets {
	return governance.Targets{Datasets: lo.Map(tables, func(name string, _ int) catalog.DatasetID { return catalog.NewDatasetID(w.tenant, "db", name) })}
}

func (w *world) assign(owner string, tables ...string) {
	w.t.Helper()
	w.must(w.governs.AssignOwner(w.t.Context(), w.tenant, w.targets(tables), w.owner(owner), governance.Technical))
}

func (w *world) unassign(owner string, tables ...string) {
	w.t.Helper()
	w.must(w.governs.UnassignOwner(w.t.Context(), w.tenant, w.targets(tables), w.owner(owner), governance.AnyRole))
}

func (w *world) rule(name, owner string, selector ownership.Selector) {
	w.t.Helper()
	rule := ownership.Rule{Name: name, Selector: selector, OwnerID: w.owner(owner), Role: governance.Technical}
	w.must(lo.T2(w.rules.SetRule(w.t.Context(), w.tenant, ownership.RuleChange{Rule: rule})).B)
}

func (w *world) merge(into string, teams ...string) reorg.Request {
	return reorg.Request{Kind: reorg.Merge, Subjects: w.owners(teams...), Target: w.owner(into)}
}

func (w *world) move(owner, parent string) reorg.Request {
	return reorg.Request{Kind: reorg.MoveTeam, Subjects: w.owners(owner), Target: w.owner(parent)}
}

func (w *world) split(team, rest string, parts ...reorg.Part) reorg.Request {
	return reorg.Request{Kind: reorg.Split, Subjects: w.owners(team), Parts: parts, Rest: rest}
}

func (w *world) plan(request reorg.Request) catalog.ReorganisationID {
	w.t.Helper()
	id, err := w.reorgs.Plan(w.t.Context(), w.tenant, request, "steward")
	w.must(err)
	return id
}

func (w *world) apply(id catalog.ReorganisationID) error {
	return w.reorgs.Apply(w.t.Context(), w.tenant, id, "steward")
}

func (w *world) do(request reorg.Request) catalog.ReorganisationID {
	w.t.Helper()
	id := w.plan(request)
	w.must(w.apply(id))
	return id
}

func (w *world) undo(id catalog.ReorganisationID, partly bool) error {
	return w.reorgs.Undo(w.t.Context(), w.tenant, id, partly, "steward")
}

func (w *world) lines(query string, args ...any) []string {
	w.t.Helper()
	rows, _ := w.db.Pool().Query(w.t.Context(), query, append([]any{w.tenant}, args...)...)
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	w.must(err)
	return lines
}

// held returns who owns each dataset that is not removed, as "table:owner".
func (w *world) held() string {
	return strings.Join(w.lines(`SELECT d.name || ':' || o.name FROM dataset_ownerships v
		JOIN datasets d ON d.id = v.dataset_id JOIN owners o ON o.id = v.owner_id
		WHERE v.tenant = $1 AND d.presence <> 'REMOVED' ORDER BY d.name COLLATE "C", o.name COLLATE "C"`), " ")
}

// state returns every stored field that a reorganisation may change.
func (w *world) state() []string {
	return w.lines(`SELECT o::text FROM owners o WHERE tenant = $1 UNION ALL SELECT r::text FROM ownership_rules r WHERE tenant = $1
		UNION ALL SELECT (subject_id, owner_id, role, origin, since, rule, rule_gives_rights)::text FROM ownerships WHERE tenant = $1 ORDER BY 1`)
}

// heldAt returns the rows of ownerships as history has them for a time, and heldNow those that are stored.
func (w *world) heldAt(at string) []string {
	return w.lines(`SELECT (subject_id, owner_id, role, origin)::text FROM ownership_periods
		WHERE tenant = $1 AND tstzrange(held_from, held_until) @> $2::text::timestamptz ORDER BY 1`, at)
}

func (w *world) heldNow() (rows []string, at string) {
	return w.lines(`SELECT (subject_id, owner_id, role, origin)::text FROM ownerships WHERE tenant = $1 ORDER BY 1`),
		w.lines(`SELECT now()::text WHERE $1 <> ''`)[0]
}

func numbered(format string, n int) []string {
	return lo.Times(n, func(i int) string { return fmt.Sprintf(format, i) })
}
