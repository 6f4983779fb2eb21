package loaders

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/reorg"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// ReorganisationStore reads reorganisations.
type ReorganisationStore interface {
	Reorganisations(context.Context, catalog.Tenant, []catalog.ReorganisationID) (map[catalog.ReorganisationID]reorg.Reorganisation, error)
	ReorganisationPage(ctx context.Context, tenant catalog.Tenant, before time.Time, id catalog.ReorganisationID, limit int) ([]reorg.Reorganisation, error)
	ReorganisationCount(context.Context, catalog.Tenant) (int, error)
	MovePages(ctx context.Context, tenant catalog.Tenant, ids []catalog.ReorganisationID, after, limit int) (map[catalog.ReorganisationID][]reorg.Move, error)
}

// The connections of reorganisations, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	ReorganisationConnection = Connection[*Reorganisation]
	ReorganisationEdge       = Edge[*Reorganisation]
	OwnershipMoveConnection  = Connection[*OwnershipMove]
	OwnershipMoveEdge        = Edge[*OwnershipMove]
)

// Reorganisation is a change of teams and their assets.
type Reorganisation struct {
	reorg.Reorganisation

	Kind                      reorg.Kind
	Note                      *string
	Subjects, Targets         []string
	Transfers                 []reorg.Transfer
	CollectedCount, UserCount int
	AssignsCollected          bool

	in member[catalog.ReorganisationID, Reorganisation]
}

// OwnerChange is what a reorganisation does to one owner.
type OwnerChange struct {
	Name                      string
	Created, Leaves           bool
	ParentBefore, ParentAfter *string
}

// RuleChange is what a reorganisation does to one rule.
type RuleChange struct {
	reorg.RuleEdit

	Name       string
	Conditions []string
}

// OwnershipMove is one ownership that passes on.
type OwnershipMove struct {
	reorg.Move
	Ownable

	From, To string
}

func (l *Loader) newReorganisations(values []reorg.Reorganisation) []*Reorganisation {
	return enrol(l, values, func(r reorg.Reorganisation) catalog.ReorganisationID { return r.ID },
		func(r reorg.Reorganisation, in member[catalog.ReorganisationID, Reorganisation]) *Reorganisation {
			return &Reorganisation{
				Reorganisation: r, Kind: r.Request.Kind, Note: optional(r.Request.Note), AssignsCollected: r.Request.AssignCollected,
				Subjects: r.Preview.Subjects, Targets: r.Preview.Targets, Transfers: r.Preview.Transfers,
				CollectedCount: r.Preview.Collected, UserCount: r.Preview.Users, in: in,
			}
		})
}

// Reorganisations returns the reorganisation with each id, or nil.
func (l *Loader) Reorganisations(ctx context.Context, ids []catalog.ReorganisationID) ([]*Reorganisation, error) {
	return fetch(ctx, l, ids, l.stores.Ownership.Reorganisations, l.newReorganisations)
}

// ReorganisationPage returns a page of the reorganisations, the latest first.
func (l *Loader) ReorganisationPage(ctx context.Context, first int, after *string) (*ReorganisationConnection, error) {
	type position struct {
		At time.Time
		ID catalog.ReorganisationID
	}
	window, err := page.Open[position](pageRequest(first, after), "reorganisations", l.tenant)
	if err != nil {
		return nil, err
	}
	last := lo.FromPtr(window.After)
	rows, err := l.stores.Ownership.ReorganisationPage(ctx, l.tenant, last.At, last.ID, window.Limit())
	cut := page.Cut(window, rows, 0, func(r reorg.Reorganisation) position { return position{r.Planned.At, r.ID} })
	return &ReorganisationConnection{
		page:  page.WithItems(cut, l.newReorganisations(cut.Items)),
		count: func(ctx context.Context) (int, error) { return l.stores.Ownership.ReorganisationCount(ctx, l.tenant) },
	}, err
}

// NodeID implements Node.
func (r *Reorganisation) NodeID() string { return r.ID.String() }

// OwnerChanges returns its changes to the tree.
func (r *Reorganisation) OwnerChanges() []OwnerChange {
	return convert(r.Preview.Owners, func(e reorg.OwnerEdit) OwnerChange {
		return OwnerChange{e.Name, e.Created, e.Leaves, optional(e.ParentBefore), optional(e.ParentAfter)}
	})
}

// RuleChanges returns its changes to the rules.
func (r *Reorganisation) RuleChanges() []RuleChange {
	return convert(r.Preview.Rules, func(e reorg.RuleEdit) RuleChange {
		return RuleChange{e, e.Rule.Name, lo.Compact(slices.Concat([]string{e.Rule.Source, e.Rule.Database, e.Rule.Pattern}, e.Rule.Within))}
	})
}

// Moves returns a page of the ownerships that it passes on.
func (r *Reorganisation) Moves(ctx context.Context, first int, after *string) (*OwnershipMoveConnection, error) {
	type id = catalog.ReorganisationID
	c := r.in.cohort
	return pagedList[id, Reorganisation, int, reorg.Move, *OwnershipMove]{
		name: "moves",
		rows: func(c *cohort[id, Reorganisation], window page.Window[int]) (map[id][]reorg.Move, error) {
			return c.stores.Ownership.MovePages(ctx, c.tenant, c.ids, lo.FromPtr(window.After), window.Limit())
		},
		position: func(m reorg.Move) int { return m.Number },
		load: func(ctx context.Context, rows []reorg.Move) ([]*OwnershipMove, error) {
			names := lo.KeyBy(lo.FlatMap(c.members, func(r *Reorganisation, _ int) []string { return slices.Concat(r.Subjects, r.Targets) }),
				func(name string) catalog.OwnerID { return catalog.NewOwnerID(c.tenant, name) })
			return withOwnables(ctx, c.Loader, rows, func(m reorg.Move) catalog.EntityID { return m.Asset },
				func(m reorg.Move, asset Ownable) *OwnershipMove {
					return &OwnershipMove{m, asset, names[m.FromID], names[m.ToID]}
				})
		},
		count: func(context.Context) (int, error) { return r.Preview.Moves, nil },
	}.open(ctx, r.in, first, after)
}
