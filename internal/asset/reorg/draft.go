package reorg

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// Limits on a request.
const (
	maxSubjects = 1000
	maxParts    = 100
)

// draft is a request worked out in memory, on what is stored now.
type draft struct {
	tenant       catalog.Tenant
	now          time.Time
	before, tree ownership.Tree
	targets      []catalog.OwnerID
	routes       []route
	rules        []ownership.Rule
	moves        []Move
	preview      Preview
}

// route says where some of an owner's assets go. The first that fits an asset takes it.
type route struct {
	from, to    catalog.OwnerID
	datasets    *ownership.Selector // Nil takes none.
	taskPattern string              // Empty takes none.
}

func everything(from, to catalog.OwnerID) route { return route{from, to, &ownership.Selector{}, "*"} }

func newDraft(ctx context.Context, tx Tx, tenant catalog.Tenant, request Request) (*draft, error) {
	request, err := request.resolve(ctx, tx, tenant)
	if err != nil {
		return nil, err
	}
	d := &draft{tenant: tenant, now: tx.Now()}
	if d.before, err = tx.AllOwners(ctx, tenant); err != nil {
		return nil, err
	}
	if err := d.reshape(request); err != nil {
		return nil, err
	}
	if d.rules, err = tx.Rules(ctx, tenant); err != nil {
		return nil, err
	}
	if err := d.rerouteRules(); err != nil {
		return nil, err
	}
	holdings, err := tx.Holdings(ctx, tenant, lo.Uniq(lo.Map(d.routes, func(r route, _ int) catalog.OwnerID { return r.from })))
	if err != nil {
		return nil, err
	}
	d.reroute(holdings, request.AssignCollected)
	if len(d.preview.Owners)+len(d.preview.Rules)+len(d.moves) == 0 {
		return nil, catalog.Invalid("this would change nothing")
	}
	d.preview.Users, err = tx.UsersActingFor(ctx, tenant, request.Subjects)
	return d, err
}

// resolve checks what needs no tree, and returns the request with the main names of its sources.
func (r Request) resolve(ctx context.Context, tx Tx, tenant catalog.Tenant) (_ Request, err error) {
	switch r.Subjects = lo.Uniq(r.Subjects); {
	case len(r.Subjects) == 0:
		return r, catalog.Invalid("name at least one owner to reorganise")
	case len(r.Subjects) > maxSubjects:
		return r, catalog.LimitExceeded("%d owners are more than the limit of %d", len(r.Subjects), maxSubjects)
	case r.Kind == Split && len(r.Parts) == 0:
		return r, catalog.Invalid("a split needs at least one part")
	case len(r.Parts) > maxParts:
		return r, catalog.LimitExceeded("%d parts are more than the limit of %d", len(r.Parts), maxParts)
	}
	r.Parts = slices.Clone(r.Parts)
	for i := range r.Parts {
		part := &r.Parts[i]
		if part.Datasets, err = part.Datasets.Resolve(ctx, tx, tenant); err != nil {
			return r, err
		}
		if err := catalog.CheckOptionalName("the pattern of tasks", part.TaskPattern); err != nil {
			return r, err
		}
		if part.Datasets == (ownership.Selector{}) && part.TaskPattern == "" && len(part.Members) == 0 {
			return r, catalog.Invalid("the part for %.80q takes nothing: give it a source, a database, a pattern or members", part.Team)
		}
	}
	return r, catalog.CheckText("the note", r.Note)
}

// reshape changes the tree, and lays the routes.
func (d *draft) reshape(r Request) error {
	d.tree = maps.Clone(d.before)
	for _, id := range slices.Concat(r.Subjects, lo.Compact([]catalog.OwnerID{r.Target})) {
		if !lo.HasKey(d.tree, id) {
			return catalog.NotFound("%s does not exist", id)
		}
	}
	reshape := map[Kind]func(Request) error{MoveTeam: d.move, Merge: d.merge, Split: d.split, HandOver: d.handOver}[r.Kind]
	if err := reshape(r); err != nil {
		return err
	}
	d.preview.Subjects, d.preview.Targets = d.names(r.Subjects), d.names(lo.Uniq(d.targets))
	for id, is := range d.tree {
		if was, existed := d.before[id]; was != is {
			d.preview.Owners = append(d.preview.Owners, OwnerEdit{
				Name: is.Name, Created: !existed, Leaves: !was.LeftAt.Equal(is.LeftAt),
				ParentBefore: d.tree[was.ParentID].Name, ParentAfter: d.tree[is.ParentID].Name,
			})
		}
	}
	slices.SortFunc(d.preview.Owners, func(a, b OwnerEdit) int { return cmp.Compare(a.Name, b.Name) })
	if cycles := d.tree.Cycles(lo.Map(d.editedOwners(), func(o governance.Owner, _ int) catalog.OwnerID { return o.ID })); len(cycles) > 0 {
		return catalog.Conflict("that would put %q below itself", d.tree[cycles[0][0]].Name)
	}
	return nil
}

func (d *draft) names(ids []catalog.OwnerID) []string {
	return lo.Map(ids, func(id catalog.OwnerID, _ int) string { return d.tree[id].Name })
}

func (d *draft) editedOwners() []governance.Owner {
	return lo.Map(d.preview.Owners, func(e OwnerEdit, _ int) governance.Owner { return d.tree[catalog.NewOwnerID(d.tenant, e.Name)] })
}
