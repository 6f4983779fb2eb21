package loaders

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/page"
)

// Owner is a person or a team, with its relationships.
type Owner struct {
	governance.Owner

	in member[catalog.OwnerID, Owner]
}

// Ownership is one owner's part in one dataset or task.
type Ownership struct {
	governance.Ownership

	Owner *Owner
}

// Rule returns the name of the rule that gives the ownership, if one does.
func (o *Ownership) Rule() *string { return optional(o.Ownership.Rule) }

func (l *Loader) newOwners(values []governance.Owner) []*Owner {
	return enrol(l, values, func(o governance.Owner) catalog.OwnerID { return o.ID },
		func(o governance.Owner, in member[catalog.OwnerID, Owner]) *Owner { return &Owner{o, in} })
}

// Owners returns the owner with each id, or nil.
func (l *Loader) Owners(ctx context.Context, ids []catalog.OwnerID) ([]*Owner, error) {
	return fetch(ctx, l, ids, l.stores.Governance.Owners, l.newOwners)
}

// OwnerPage returns a page of the owners that pass a filter, by name.
func (l *Loader) OwnerPage(ctx context.Context, filter governance.OwnerFilter, first int, after *string) (*OwnerConnection, error) {
	if err := filter.Check(); err != nil {
		return nil, err
	}
	window, err := page.Open[string](pageRequest(first, after), "owners", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	owners, err := l.stores.Governance.OwnerPage(ctx, l.tenant, filter, lo.FromPtr(window.After), window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, owners, 0, func(o governance.Owner) string { return o.Name })
	return &OwnerConnection{
		page:  page.WithItems(cut, l.newOwners(cut.Items)),
		count: func(ctx context.Context) (int, error) { return l.stores.Governance.OwnerCount(ctx, l.tenant, filter) },
	}, nil
}

// ownerships is the relationship of a dataset or a task to its owners.
func ownerships[K comparable, T any](ctx context.Context, m member[K, T], read reader[K, []governance.Ownership]) ([]*Ownership, error) {
	return listed(ctx, m, "owners",
		func(c *cohort[K, T]) (map[K][]governance.Ownership, error) { return read(ctx, c.tenant, c.ids) },
		func(_ context.Context, all []governance.Ownership) ([]*Ownership, error) {
			owners := m.cohort.newOwners(convert(all, ownerOf))
			return lo.Map(all, func(o governance.Ownership, i int) *Ownership { return &Ownership{o, owners[i]} }), nil
		})
}

func ownerOf(ownership governance.Ownership) governance.Owner { return ownership.Owner }

// NodeID implements Node.
func (o *Owner) NodeID() string { return o.ID.String() }

// DisplayName returns the name to show, which by default is Name.
func (o *Owner) DisplayName() string { return cmp.Or(o.Owner.DisplayName, o.Name) }

// Email returns where to reach the owner, if that is known.
func (o *Owner) Email() *string { return optional(o.Owner.Email) }

// Parent returns the owner above, or nil.
func (o *Owner) Parent(ctx context.Context) (*Owner, error) {
	return follow(ctx, o.in, "parent", func(o *Owner) catalog.OwnerID { return o.ParentID }, o.in.cohort.Owners)
}

// LeftAt returns when the owner left or will leave, if that is known.
func (o *Owner) LeftAt() *time.Time { return optional(o.Owner.LeftAt) }

// HasLeft reports whether that time has come.
func (o *Owner) HasLeft() bool { return o.GoneAt(time.Now()) }

// Children returns a page of the owners right below, by name.
func (o *Owner) Children(ctx context.Context, first int, after *string) (*OwnerConnection, error) {
	l := o.in.cohort.Loader
	return pagedList[catalog.OwnerID, Owner, string, governance.Owner, *Owner]{
		name: "children",
		rows: func(c *cohort[catalog.OwnerID, Owner], window page.Window[string]) (map[catalog.OwnerID][]governance.Owner, error) {
			return l.stores.Governance.ChildPages(ctx, l.tenant, c.ids, lo.FromPtr(window.After), window.Limit())
		},
		position: func(child governance.Owner) string { return child.Name },
		load:     func(_ context.Context, rows []governance.Owner) ([]*Owner, error) { return l.newOwners(rows), nil },
		count: func(ctx context.Context) (int, error) {
			return stored(ctx, o.in, "child count", l.stores.Governance.ChildCounts)
		},
	}.open(ctx, o.in, first, after)
}

// Datasets returns a page of the datasets in which the owner has a role, by name.
func (o *Owner) Datasets(ctx context.Context, first int, after *string) (*DatasetConnection, error) {
	type position = browse.DatasetPosition
	l := o.in.cohort.Loader
	return pagedList[catalog.OwnerID, Owner, position, position, *Dataset]{
		name: "owned datasets",
		rows: func(c *cohort[catalog.OwnerID, Owner], window page.Window[position]) (map[catalog.OwnerID][]position, error) {
			return l.stores.Governance.OwnedPages(ctx, l.tenant, c.ids, lo.FromPtr(window.After), window.Limit())
		},
		position: func(p position) position { return p },
		load: func(ctx context.Context, rows []position) ([]*Dataset, error) {
			return l.Datasets(ctx, convert(rows, func(p position) catalog.DatasetID { return p.ID }))
		},
		count: func(ctx context.Context) (int, error) {
			return stored(ctx, o.in, "dataset count", l.stores.Governance.OwnedCounts)
		},
	}.open(ctx, o.in, first, after)
}
