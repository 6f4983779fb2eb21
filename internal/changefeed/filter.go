package changefeed

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Filter chooses events. Values within a field are alternatives, and all fields that are not empty must match.
// Its JSON form is stored.
type Filter struct {
	Kinds      []Kind              `json:"kinds,omitempty"`
	Datasets   []catalog.DatasetID `json:"datasets,omitempty"`
	Tasks      []catalog.TaskID    `json:"tasks,omitempty"`
	Sources    []string            `json:"sources,omitempty"` // Normalized.
	NamePrefix string              `json:"namePrefix,omitempty"`
	Since      time.Time           `json:"since,omitzero"`
	// UpstreamOf are owners, each of which stands for those below it too.
	UpstreamOf []catalog.OwnerID `json:"upstreamOf,omitempty"`
	// ActingFor adds to UpstreamOf the owners that a user acts for, and the teams above them.
	ActingFor []catalog.OwnerID `json:"-"`
}

// Selection is a filter in terms of what events hold. A nil list allows all, and an empty one nothing.
type Selection struct {
	Kinds      []Kind
	Datasets   []catalog.DatasetID
	Tasks      []catalog.TaskID
	Sources    []catalog.SourceID
	Watchers   []catalog.OwnerID
	NamePrefix string
	Since      time.Time
}

// FilterStore says what the names in a filter stand for. A read leaves out what does not exist.
type FilterStore interface {
	// DatasetIDs returns every id that these datasets may have had.
	DatasetIDs(context.Context, catalog.Tenant, []catalog.DatasetID) ([]catalog.DatasetID, error)
	// SourceIDs returns the ids of all the names of these sources.
	SourceIDs(context.Context, catalog.Tenant, []catalog.SourceID) ([]catalog.SourceID, error)
	KnownTasks(context.Context, catalog.Tenant, []catalog.TaskID) ([]catalog.TaskID, error)
	// OwnersBelow and OwnersAbove return these owners too.
	OwnersBelow(context.Context, catalog.Tenant, []catalog.OwnerID) ([]catalog.OwnerID, error)
	OwnersAbove(context.Context, catalog.Tenant, []catalog.OwnerID) ([]catalog.OwnerID, error)
}

// Check refuses a filter that names something unknown: it would stay silent, as if nothing had changed.
func (s *Service) Check(ctx context.Context, tenant catalog.Tenant, f Filter) error {
	if longest := max(len(f.Kinds), len(f.Datasets), len(f.Tasks), len(f.Sources), len(f.UpstreamOf)); longest > catalog.MaxPageSize {
		return catalog.LimitExceeded("a list in the filter has %d items, more than the limit of %d", longest, catalog.MaxPageSize)
	}
	if f.NamePrefix != "" {
		if err := catalog.CheckName("namePrefix", f.NamePrefix); err != nil {
			return err
		}
	}
	selection, err := s.selection(ctx, tenant, f)
	if err != nil {
		return err
	}
	if len(f.Tasks) > 0 {
		if selection.Tasks, err = s.store.KnownTasks(ctx, tenant, f.Tasks); err != nil {
			return err
		}
	}
	sources := lo.Keyify(selection.Sources)
	if name, found := lo.Find(f.Sources, func(name string) bool { return !lo.HasKey(sources, catalog.NewSourceID(tenant, name)) }); found {
		return catalog.NotFound("there is no source %.200q", name)
	}
	return lo.CoalesceOrEmpty(allKnown(f.Datasets, selection.Datasets), allKnown(f.Tasks, selection.Tasks), allKnown(f.UpstreamOf, selection.Watchers))
}

func allKnown[K catalog.IDKind](given, known []catalog.ID[K]) error {
	if missing := lo.Without(given, known...); len(missing) > 0 {
		return catalog.NotFound("%s does not exist", missing[0])
	}
	return nil
}

// selection is made for each read, so that a long-lived filter follows new aliases and the tree of owners.
func (s *Service) selection(ctx context.Context, tenant catalog.Tenant, f Filter) (Selection, error) {
	selection := Selection{NamePrefix: f.NamePrefix, Since: f.Since}
	if len(f.Kinds) > 0 {
		selection.Kinds = f.Kinds
	}
	if len(f.Tasks) > 0 {
		selection.Tasks = f.Tasks
	}
	if len(f.Datasets) > 0 {
		ids, err := s.store.DatasetIDs(ctx, tenant, f.Datasets)
		if err != nil {
			return selection, err
		}
		selection.Datasets = append([]catalog.DatasetID{}, ids...)
	}
	if len(f.Sources) > 0 {
		ids, err := s.store.SourceIDs(ctx, tenant, lo.Map(f.Sources, func(name string, _ int) catalog.SourceID { return catalog.NewSourceID(tenant, name) }))
		if err != nil {
			return selection, err
		}
		selection.Sources = append([]catalog.SourceID{}, ids...)
	}
	if named := lo.Union(f.UpstreamOf, f.ActingFor); len(named) > 0 {
		below, err := s.store.OwnersBelow(ctx, tenant, named)
		if err != nil {
			return selection, err
		}
		selection.Watchers = append([]catalog.OwnerID{}, below...)
	}
	if len(f.ActingFor) > 0 {
		above, err := s.store.OwnersAbove(ctx, tenant, f.ActingFor)
		selection.Watchers = append(selection.Watchers, above...)
		return selection, err
	}
	return selection, nil
}
