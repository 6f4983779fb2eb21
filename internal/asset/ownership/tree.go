package ownership

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/mistakes"
)

// Tree is all of a tenant's owners.
type Tree map[catalog.OwnerID]governance.Owner

// Below reports whether an owner is another, or lies anywhere below it. The tree must have no cycle.
func (t Tree) Below(id, ancestor catalog.OwnerID) bool {
	for ; !id.IsZero(); id = t[id].ParentID {
		if id == ancestor {
			return true
		}
	}
	return false
}

// Cycles returns each cycle that lies above one of some owners, from child to parent. It visits each owner once.
func (t Tree) Cycles(starts []catalog.OwnerID) [][]catalog.OwnerID {
	var cycles [][]catalog.OwnerID
	seen := map[catalog.OwnerID]bool{}
	for _, id := range starts {
		var climb []catalog.OwnerID
		for ; !id.IsZero() && !seen[id]; id = t[id].ParentID {
			seen[id], climb = true, append(climb, id)
		}
		if again := slices.Index(climb, id); again >= 0 {
			cycles = append(cycles, climb[again:])
		}
	}
	return cycles
}

// Import is what a file changes.
type Import struct {
	Added, Changed, Unchanged int
	Owners                    []ImportedOwner // The first of those that it adds or changes.
	IgnoredColumns            []string
}

// ImportedOwner is a row that adds or changes an owner.
type ImportedOwner struct {
	Line        int
	Name        string
	Added       bool
	Differences []Difference
}

// Difference is one field of an owner, before and after. An empty text is no value.
type Difference struct{ Field, Before, After string }

// ImportTree adds and updates the owners of a CSV file: all or none. It removes nobody, and keeps the fields that the file
// has no column for.
func (s *Service) ImportTree(ctx context.Context, tenant catalog.Tenant, text string, dryRun bool) (result Import, err error) {
	entries, ignored, err := readTree(text)
	if err != nil {
		return result, err
	}
	ctx, note := audit.Noting(ctx)
	err = s.store.Write(ctx, tenant, func(tx Tx) error {
		if err := tx.LockOwners(ctx, tenant); err != nil {
			return err
		}
		before, err := tx.AllOwners(ctx, tenant)
		if err != nil {
			return err
		}
		after := Tree(maps.Clone(before))
		ids := lo.Map(entries, func(e entry, _ int) catalog.OwnerID { return after.graft(tenant, e) })
		if err := after.check(entries, ids); err != nil {
			return err
		}
		var changed []governance.Owner
		result = Import{IgnoredColumns: ignored}
		for i, id := range ids {
			if result.count(entries[i].Line, id, before, after) {
				changed = append(changed, after[id])
			}
		}
		if note.Details = result.details(); dryRun {
			return nil
		}
		return tx.SaveOwners(ctx, tenant, changed)
	})
	return result, err
}

func (t Tree) graft(tenant catalog.Tenant, e entry) catalog.OwnerID {
	id := catalog.NewOwnerID(tenant, e.name)
	owner := lo.ValueOr(t, id, governance.Owner{ID: id, Name: e.name})
	owner.Kind = e.kind
	if e.Has(columnDisplayName) {
		owner.DisplayName = e.Get(columnDisplayName)
	}
	if e.Has(columnEmail) {
		owner.Email = e.Get(columnEmail)
	}
	if parent := e.Get(columnParent); e.Has(columnParent) {
		owner.ParentID = lo.Ternary(parent == "", catalog.OwnerID{}, catalog.NewOwnerID(tenant, parent))
	}
	switch now := time.Now().UTC().Truncate(time.Second); {
	case !e.Has(columnLeft):
	case !e.hasLeft || !e.leftAt.IsZero():
		owner.LeftAt = e.leftAt
	case !owner.GoneAt(time.Now()):
		owner.LeftAt = now
	}
	t[id] = owner
	return id
}

// maxCycleShown is how many owners of a cycle a message names.
const maxCycleShown = 10

// check finds the unknown parents, the people with members and the cycles that entries have brought. ids has the id of each entry.
func (t Tree) check(entries []entry, ids []catalog.OwnerID) error {
	var found mistakes.List
	lines, members := map[catalog.OwnerID]int{}, map[catalog.OwnerID]int{}
	for i, e := range entries {
		lines[ids[i]] = e.Line
		switch parent, known := t[t[ids[i]].ParentID]; {
		case e.Get(columnParent) == "":
		case !known:
			found.Add(e.Line, "the parent of %.80q is %.80q, which is neither in the file nor in the catalog", e.name, e.Get(columnParent))
		case parent.Kind == governance.Person:
			found.Add(e.Line, "the parent of %.80q is %.80q, who is a person: give a team or a group", e.name, parent.Name)
		}
	}
	for id, member := range t {
		// A member that the file gives a parent has been reported on its own line.
		if parent := t[member.ParentID]; parent.Kind == governance.Person && lines[parent.ID] > 0 && (lines[id] == 0 || !entries[0].Has(columnParent)) {
			members[parent.ID]++
		}
	}
	for id, n := range members {
		found.Add(lines[id], "%.80q cannot be a person, as it is the parent of %s", t[id].Name, governance.Count(n, "owner"))
	}
	for _, cycle := range t.Cycles(ids) {
		// The stored tree has no cycle, so the last of the file's rows in one is what closes it.
		last := slices.Index(cycle, lo.MaxBy(cycle, func(a, b catalog.OwnerID) bool { return lines[a] > lines[b] }))
		names := lo.Map(slices.Concat(cycle[last:], cycle[:last]), func(id catalog.OwnerID, _ int) string { return t[id].Name })
		if len(names) > maxCycleShown {
			names = append(names[:maxCycleShown], "…")
		}
		found.Add(lines[cycle[last]], "its parent would make a cycle: %s → %s", strings.Join(names, " → "), names[0])
	}
	return found.Err("imported")
}

// count adds a row to the result, and reports whether it changes anything.
func (i *Import) count(line int, id catalog.OwnerID, before, after Tree) bool {
	row := ImportedOwner{Line: line, Name: after[id].Name, Added: !lo.HasKey(before, id)}
	was, is := before.cells(id), after.cells(id)
	for _, field := range []column{columnKind, columnParent, columnDisplayName, columnEmail, columnLeft} {
		if was[field] != is[field] {
			row.Differences = append(row.Differences, Difference{string(field), was[field], is[field]})
		}
	}
	switch {
	case row.Added:
		i.Added++
	case len(row.Differences) > 0:
		i.Changed++
	default:
		i.Unchanged++
		return false
	}
	if len(i.Owners) < catalog.MaxPageSize {
		i.Owners = append(i.Owners, row)
	}
	return true
}

// details sums it up for the audit log, which cuts a long list short.
func (i *Import) details() map[string]string {
	return lo.OmitByValues(map[string]string{
		"added": strconv.Itoa(i.Added), "changed": strconv.Itoa(i.Changed),
		"owners": strings.Join(lo.Map(i.Owners, func(o ImportedOwner, _ int) string { return o.Name }), ", "),
	}, []string{""})
}

// cells returns an owner as a file would have it.
func (t Tree) cells(id catalog.OwnerID) map[column]string {
	o := t[id]
	cells := map[column]string{
		columnKind: strings.ToLower(string(o.Kind)), columnParent: t[o.ParentID].Name, columnDisplayName: o.DisplayName, columnEmail: o.Email,
	}
	if !o.LeftAt.IsZero() {
		cells[columnLeft] = strings.TrimSuffix(o.LeftAt.Format(time.RFC3339), "T00:00:00Z")
	}
	return cells
}
