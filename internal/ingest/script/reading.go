package script

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/registry"
	"github.com/headwater-catalog/headwater/internal/ingest/witness"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Reading is a script as the catalog's schemas let it be understood.
type Reading struct {
	Steps []report.Step

	script   *Script
	registry *registry.Registry
	task     catalog.TaskID
	stamp    witness.Stamp
	tables   map[sqllineage.Name]*table
	ddl      []ddl
}

// table is a table as the script finds it, and then as its statements leave it.
type table struct {
	id          catalog.NameID
	columns     []catalog.Column // As the script finds them; nil if unknown.
	exists      bool             // DDL has created it, and not dropped it since.
	drop        *witness.Fact    // The script's last drop of it.
	kind        catalog.DatasetKind
	description string
	basis       basis // Of a schema that is worked out from this table.
}

// basis is what a schema rests on.
type basis struct {
	inferredFrom []catalog.NameID
	pruned       bool // It rests on earlier DDL that the catalog may no longer hold.
}

// Read resolves the script that a task has at stamp. It locks the datasets that the script names, so no schema can
// change between this and the commit without the script being marked to be read again.
func (s *Script) Read(ctx context.Context, names *registry.Registry, task catalog.TaskID, stamp witness.Stamp) (*Reading, error) {
	r := &Reading{script: s, registry: names, task: task, stamp: stamp, tables: map[sqllineage.Name]*table{}}
	if err := r.findTables(ctx, s.blind); err != nil {
		return nil, err
	}
	// DDL is followed once all tables are found, and schemas can bring more of them to light.
	resolved, bearOnDDL := newOutline(), map[int]sqllineage.Statement{}
	parsed, err := s.takeParsed()
	if err != nil {
		return nil, err
	}
	stepOf := s.stepMaker()
	r.Steps = make([]report.Step, 0, s.length)
	schemas := newSearch(r.schemas())
	columns := analysis.Tally{Advice: "split it"}
	for i, statement := range resolve(parsed, schemas) {
		if err := columns.Add(heldColumns(statement)); err != nil && s.Refusable {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step, passedOver := stepOf(statement), schemas.passedOver(s.unplaced[i])
		s.watch(&step, passedOver, statement.Complete)
		r.Steps = append(r.Steps, step)
		resolved.add(statement)
		resolved.addSearched(passedOver)
		if step.Unread || len(statement.Changes) > 0 {
			bearOnDDL[i] = statement
		}
	}
	if err := r.findTables(ctx, resolved); err != nil {
		return nil, err
	}
	certain := lo.Filter(resolved.tables, func(name sqllineage.Name, _ int) bool { return resolved.roles[name].certain })
	if _, err := names.Register(ctx, s.refs(certain)...); err != nil {
		return nil, err
	}
	for _, i := range slices.Sorted(maps.Keys(bearOnDDL)) {
		r.followDDL(bearOnDDL[i], s.blindChanges[i])
		if r.Steps[i].Unread {
			r.doubtDrops(bearOnDDL[i])
		}
	}
	return r, r.forgetCircularSchemas(ctx)
}

// findTables locks and looks up those of an outline's tables that are new to the reading.
func (r *Reading) findTables(ctx context.Context, o *outline) error {
	names := lo.Reject(o.tables, func(name sqllineage.Name, _ int) bool { return r.tables[name] != nil })
	ids, err := r.registry.Reserve(ctx, r.script.refs(names)...)
	if err != nil {
		return err
	}
	if err := r.registry.LoadSchemas(ctx, ids...); err != nil {
		return err
	}
	for i, name := range names {
		r.tables[name] = r.lookUp(ids[i], *o.roles[name])
	}
	return nil
}

// lookUp returns a table as the script finds it. Most are as they are now. One that the script replaces or renames is
// as earlier DDL left it: what came later rests on this script, and must not feed back into it.
func (r *Reading) lookUp(id catalog.NameID, role role) *table {
	facts := r.registry.Facts(id).Without(r.stamp.Report)
	earlier := facts.Before(r.stamp)
	if role.definesIfMissing {
		// An edit to CREATE TABLE IF NOT EXISTS shows, although running it would change nothing.
		earlier = earlier.NotBy(r.task)
	}
	verdict, rests := facts.Verdict(), basis{inferredFrom: []catalog.NameID{id}}
	if before := earlier.Verdict(); role.defines || role.renamesAway && !before.Schema.ID.IsZero() {
		verdict, rests.inferredFrom = before, before.Schema.InferredFrom
	}
	rests.pruned = (role.defines || role.renamesAway) && r.registry.Facts(id).MayLackDDLBefore(r.stamp)
	t := &table{id: id, kind: verdict.Kind, description: verdict.Description, basis: rests}
	created := earlier.From(catalog.WitnessScript).Verdict()
	t.exists = created.Presence == catalog.Present && !created.Schema.ID.IsZero()
	// A dropped table keeps its columns for the statements that still read it, but neither stops one from being created nor
	// hides one that is later on the search path.
	if !role.definesIfMissing && !role.searched || verdict.Presence != catalog.Removed {
		t.columns = r.registry.Columns(verdict.Schema)
	}
	return t
}

func (r *Reading) schemas() sqllineage.SchemaMap {
	schemas := sqllineage.SchemaMap{}
	for name, t := range r.tables {
		if t.columns != nil {
			schemas[name] = report.ColumnsToSQL(t.columns)
		}
	}
	return schemas
}

// Testify hands the script's DDL to the registry, in place of what the same script said before.
// A schema that changes through it counts from since at the earliest.
func (r *Reading) Testify(since time.Time) { r.testify(since, nil) }

// TestifySuperseded is Testify for a version that later ones have followed. The catalog may have let go of the DDL that
// it started from, so a table that rests on such DDL keeps the columns that it has.
func (r *Reading) TestifySuperseded(since time.Time) {
	kept := map[catalog.NameID]bool{}
	for _, d := range r.ddl {
		if d.definition != nil && d.definition.pruned {
			kept[d.table] = true
		}
	}
	r.testify(since, kept)
}

func (r *Reading) testify(since time.Time, except map[catalog.NameID]bool) {
	facts := map[catalog.NameID][]witness.Fact{}
	for seq, d := range r.ddl {
		fact := *d.fact
		fact.Witness, fact.Stamp, fact.Seq, fact.Task = catalog.WitnessScript, r.stamp, seq, r.task
		if d.definition != nil {
			fact.Schema = r.registry.Schema(d.table, d.definition.columns)
			fact.Schema.InferredFrom = d.definition.inferredFrom
		}
		facts[d.table] = append(facts[d.table], fact)
		if !d.renamedFrom.IsZero() {
			r.registry.Rename(d.renamedFrom, d.table)
		}
	}
	for _, t := range r.tables {
		if !except[t.id] {
			r.registry.Restate(t.id, r.stamp.Report, facts[t.id], since)
		}
	}
}
