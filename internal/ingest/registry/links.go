package registry

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/identity"
	"github.com/headwater-catalog/headwater/internal/report"
)

// ReportLinks records an engine's symlinks or a script's locations, whose names must be registered. Known ones cost one read.
func (r *Registry) ReportLinks(ctx context.Context, reported []report.Link) error {
	if len(reported) == 0 {
		return nil
	}
	links := lo.Uniq(lo.Map(reported, func(l report.Link, _ int) Link {
		return Link{Alias: r.ID(l.Alias), Target: r.ID(l.Table), State: identity.Reported}
	}))
	known, err := r.store.Links(ctx, lo.Map(links, func(l Link, _ int) catalog.NameID { return l.Alias }))
	if err != nil {
		return err
	}
	for i := range known {
		known[i].State = identity.Reported
	}
	return r.relink(ctx, lo.Without(links, known...), nil)
}

// IsAlias reports whether a name is another than its dataset's own, in any spelling.
func (r *Registry) IsAlias(id catalog.NameID) bool {
	return r.names[id].Base != catalog.NameID(r.names[id].Dataset)
}

// Detach forgets the reported links from these registered names to others in their own source, so that each stands for
// itself again, as a partition does once it is a table of its own.
func (r *Registry) Detach(ctx context.Context, ids []catalog.NameID) error {
	aliases := lo.Filter(ids, func(id catalog.NameID, _ int) bool { return r.IsAlias(id) })
	if len(aliases) == 0 {
		return nil
	}
	links, err := r.store.Links(ctx, aliases)
	if err != nil {
		return err
	}
	detached := lo.Keyify(aliases)
	return r.relink(ctx, nil, lo.Filter(links, func(l Link, _ int) bool {
		target := r.names[l.Target]
		return l.State == identity.Reported && lo.HasKey(detached, l.Alias) && target != nil && target.Source == r.names[l.Alias].Source
	}))
}

// AddAlias makes a name stand for a dataset. If the name was a dataset itself, the two are folded together.
func (r *Registry) AddAlias(ctx context.Context, id catalog.DatasetID, alias catalog.DatasetRef) (catalog.DatasetID, error) {
	target, n, links, err := r.findAlias(ctx, id, alias)
	switch {
	case err != nil:
		return catalog.DatasetID{}, err
	case n.Base == catalog.NameID(target):
		return catalog.DatasetID{}, catalog.Invalid("%q is the dataset's own name", alias.Name)
	case n.Dataset == target:
		return target, nil
	case slices.ContainsFunc(links, func(l Link) bool { return l.State == identity.Manual && r.sameBase(l.Alias, n) }):
		other := r.Ref(catalog.NameID(n.Dataset))
		return catalog.DatasetID{}, catalog.Conflict("%q is already an alias of %q in %q", alias.Name, other.Name, other.Source)
	}
	return target, r.relink(ctx, []Link{{Alias: n.ID, Target: catalog.NameID(target), State: identity.Manual}}, nil)
}

// RemoveAlias makes a name a dataset of its own again, with what was reported under it.
func (r *Registry) RemoveAlias(ctx context.Context, id catalog.DatasetID, alias catalog.DatasetRef) (catalog.DatasetID, error) {
	target, n, links, err := r.findAlias(ctx, id, alias)
	switch {
	case err != nil:
		return catalog.DatasetID{}, err
	case n.Dataset != target:
		return catalog.DatasetID{}, catalog.NotFound("the dataset has no alias %q in %q", alias.Name, alias.Source)
	case n.Base == catalog.NameID(target):
		return catalog.DatasetID{}, catalog.Invalid("%q is the dataset's own name, in its source or an alias of the source", alias.Name)
	}
	var rejected, removed []Link
	for _, link := range links {
		switch {
		case link.State == identity.Manual && r.sameBase(link.Alias, n):
			removed = append(removed, link)
		case link.State == identity.Reported && (r.sameBase(link.Alias, n) || r.sameBase(link.Target, n)):
			link.State = identity.Rejected
			rejected = append(rejected, link)
		}
	}
	return target, r.relink(ctx, rejected, removed)
}

// findAlias returns a dataset, a name, and the links of every name that now stands for what that one does.
func (r *Registry) findAlias(ctx context.Context, id catalog.DatasetID, alias catalog.DatasetRef) (catalog.DatasetID, *name, []Link, error) {
	target, err := r.Find(ctx, id)
	if err != nil {
		return target, nil, nil, err
	}
	ids, err := r.Register(ctx, alias)
	if err != nil {
		return target, nil, nil, err
	}
	n := r.names[ids[0]]
	links, err := r.store.Links(ctx, nameIDs(r.datasets[n.Dataset].names))
	return target, n, links, err
}

func (r *Registry) sameBase(id catalog.NameID, other *name) bool {
	return r.names[id] != nil && r.names[id].Base == other.Base
}

func (r *Registry) relink(ctx context.Context, set, remove []Link) error {
	if len(set)+len(remove) == 0 {
		return nil
	}
	if !r.alone {
		return ErrNotAlone
	}
	if err := r.store.SaveLinks(ctx, set, remove); err != nil {
		return err
	}
	return r.regroup(ctx, linkEnds(slices.Concat(set, remove)))
}

func linkEnds(links []Link) []catalog.NameID {
	return lo.FlatMap(links, func(l Link, _ int) []catalog.NameID { return []catalog.NameID{l.Alias, l.Target} })
}

func nameIDs(names []*name) []catalog.NameID {
	return lo.Map(names, func(n *name, _ int) catalog.NameID { return n.ID })
}
