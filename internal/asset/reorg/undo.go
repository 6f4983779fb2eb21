package reorg

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// maxNamed is how many things a message lists.
const maxNamed = 10

// Undo takes a reorganisation back. Where later changes conflict with that, it is a Conflict that names them; with
// partly, it leaves those as they are and records them. Undoing it again changes nothing.
func (s *Service) Undo(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID, partly bool, author string) error {
	return s.edit(ctx, tenant, id, func(tx Tx, r Reorganisation, note *audit.Note) (err error) {
		switch r.State {
		case Undone:
			return nil
		case Planned:
			return catalog.Conflict("this reorganisation has not been applied")
		}
		u := undoing{Reorganisation: r, tx: tx, tenant: tenant}
		if u.tree, err = tx.AllOwners(ctx, tenant); err != nil {
			return err
		}
		for _, step := range []func(context.Context) error{u.restoreTree, u.restoreRules, u.restoreAssets, u.removeTeams} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		if len(u.Leftovers) > 0 && !partly {
			return catalog.Conflict("nothing was undone, as later changes conflict. Take those back first, or undo all but these:\n%s", list(u.Leftovers, "\n"))
		}
		note.Datasets, note.Details["leftovers"] = u.datasets, strconv.Itoa(len(u.Leftovers))
		u.State, u.Undone = Undone, &Step{author, tx.Now()}
		return tx.SaveReorganisation(ctx, tenant, u.Reorganisation)
	})
}

// undoing takes back whatever is still as the reorganisation left it, and notes the rest.
type undoing struct {
	Reorganisation

	tx       Tx
	tenant   catalog.Tenant
	tree     ownership.Tree
	datasets []catalog.DatasetID // Whose owners it has changed.
}

func (u *undoing) leave(format string, args ...any) {
	u.Leftovers = append(u.Leftovers, fmt.Sprintf(format, args...))
}

// id returns the id of an owner's name, and zero for the top of the tree.
func (u *undoing) id(name string) catalog.OwnerID {
	return lo.Ternary(name == "", catalog.OwnerID{}, catalog.NewOwnerID(u.tenant, name))
}

func (u *undoing) restoreTree(ctx context.Context) error {
	var restored []catalog.OwnerID
	rehung := map[catalog.OwnerID]catalog.OwnerID{} // To the parent that each has had until now.
	for _, edit := range u.Preview.Owners {
		owner, exists := u.tree[u.id(edit.Name)]
		if edit.Created {
			continue
		}
		if !exists {
			u.leave("%q has been removed", edit.Name)
			continue
		}
		switch {
		case !edit.Leaves, owner.LeftAt.IsZero():
		case owner.LeftAt.Equal(u.Applied.At):
			owner.LeftAt = time.Time{}
		default:
			u.leave("%q has been given another date of leaving", edit.Name)
		}
		switch before, after := u.id(edit.ParentBefore), u.id(edit.ParentAfter); {
		case before == after, owner.ParentID == before:
		case owner.ParentID != after:
			u.leave("%q has been moved again", edit.Name)
		case !before.IsZero() && !lo.HasKey(u.tree, before):
			u.leave("%q cannot go back below %q, which has been removed", edit.Name, edit.ParentBefore)
		default:
			rehung[owner.ID], owner.ParentID = after, before
		}
		u.tree[owner.ID], restored = owner, append(restored, owner.ID)
	}
	// The stored tree has no cycle, so each has an owner that was hung back.
	for cycles := u.tree.Cycles(restored); len(cycles) > 0; cycles = u.tree.Cycles(restored) {
		id, _ := lo.Find(cycles[0], func(id catalog.OwnerID) bool { return lo.HasKey(rehung, id) })
		owner := u.tree[id]
		u.leave("%q cannot go back below %q, which is now below it", owner.Name, u.tree[owner.ParentID].Name)
		owner.ParentID = rehung[id]
		u.tree[id] = owner
		delete(rehung, id)
	}
	return u.tx.SaveOwners(ctx, u.tenant, lo.Map(restored, func(id catalog.OwnerID, _ int) governance.Owner { return u.tree[id] }))
}

func (u *undoing) restoreRules(ctx context.Context) error {
	rules, err := u.tx.Rules(ctx, u.tenant)
	if err != nil {
		return err
	}
	for _, edit := range u.Preview.Rules {
		switch i := ownership.FindRule(rules, edit.Rule.Name); {
		case i < 0 && edit.Created:
		case i < 0:
			u.leave("the rule %q has been removed", edit.Rule.Name)
		case !rules[i].Equal(edit.Rule):
			u.leave("the rule %q has been changed", edit.Rule.Name)
		case edit.Created:
			rules = slices.Delete(rules, i, i+1)
		case !lo.HasKey(u.tree, u.id(edit.From)):
			u.leave("the rule %q cannot go back to %q, which has been removed", edit.Rule.Name, edit.From)
		default:
			rules[i].OwnerID = u.id(edit.From)
		}
	}
	return u.tx.SaveRules(ctx, u.tenant, rules)
}

func (u *undoing) restoreAssets(ctx context.Context) error {
	kept, err := u.tx.KeepOvertakenMoves(ctx, u.tenant, u.Reorganisation)
	if err != nil {
		return err
	}
	if len(kept) > 0 {
		u.leave("the owners of %s have changed again: %s", governance.Count(len(kept), "asset"), list(kept, ", "))
	}
	u.datasets, err = u.tx.UndoMoves(ctx, u.tenant, u.Reorganisation)
	return err
}

// removeTeams removes the teams that a split created, unless something has come to depend on them.
func (u *undoing) removeTeams(ctx context.Context) error {
	for _, edit := range u.Preview.Owners {
		id := u.id(edit.Name)
		if !edit.Created || !lo.HasKey(u.tree, id) {
			continue
		}
		uses, err := u.tx.OwnerUses(ctx, u.tenant, id)
		if err != nil {
			return err
		}
		users, err := u.tx.UsersActingFor(ctx, u.tenant, []catalog.OwnerID{id})
		if err != nil {
			return err
		}
		var has []string
		for i, n := range []int{uses.Datasets, uses.Tasks, uses.Children, uses.Rules, users} {
			if n > 0 {
				has = append(has, governance.Count(n, []string{"dataset", "task", "member", "rule", "user"}[i]))
			}
		}
		if len(has) > 0 {
			u.leave("the new team %q has %s of its own by now", edit.Name, list(has, ", "))
		} else if err := u.tx.DeleteOwner(ctx, u.tenant, id); err != nil {
			return err
		}
	}
	return nil
}

func list(items []string, separator string) string {
	if len(items) > maxNamed {
		items = append(items[:maxNamed:maxNamed], fmt.Sprintf("and %d more", len(items)-maxNamed))
	}
	return strings.Join(items, separator)
}
