package resolvers

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) Changes(
	ctx context.Context, given *model.ChangeEventFilter, order changefeed.Order, first int, after *string,
) (*loaders.ChangeEventConnection, error) {
	filter, err := changeFilterOf(ctx, given)
	if err != nil {
		return nil, err
	}
	found, err := q.services.Reads.Changes.Read(ctx, tenant(ctx), filter, order, page.Request{First: first, After: lo.FromPtr(after)})
	if err != nil {
		return nil, err
	}
	return q.load(ctx).NewChangeEvents(found, filter), nil
}

func (s subscription) Changes(ctx context.Context, given *model.ChangeEventFilter, first int, after *string) (<-chan *loaders.ChangeEventConnection, error) {
	filter, err := changeFilterOf(ctx, given)
	if err != nil {
		return nil, err
	}
	follower, found, err := s.services.Reads.Changes.Follow(ctx, tenant(ctx), filter, page.Request{First: first, After: lo.FromPtr(after)})
	if err != nil {
		return nil, err
	}
	return stream(ctx, s.load(ctx).NewChangeEvents(found, filter), func() (*loaders.ChangeEventConnection, error) {
		next, err := follower.Next(ctx)
		return s.load(ctx).NewChangeEvents(next, filter), err
	}), nil
}

func changeFilterOf(ctx context.Context, given *model.ChangeEventFilter) (changefeed.Filter, error) {
	if given == nil {
		return changefeed.Filter{}, nil
	}
	datasets, badDataset := parseIDs[catalog.DatasetID](given.Datasets)
	tasks, badTask := parseIDs[catalog.TaskID](given.Tasks)
	owners, badOwner := parseIDs[catalog.OwnerID](given.UpstreamOf)
	filter := changefeed.Filter{
		Kinds: given.Kinds, Datasets: datasets, Tasks: tasks, UpstreamOf: owners, NamePrefix: lo.FromPtr(given.NamePrefix), Since: lo.FromPtr(given.Since),
		Sources: lo.Map(given.Sources, func(name string, _ int) string { return catalog.NormalizeSource(name) }),
	}
	if caller := auth.PrincipalOf(ctx); given.UpstreamOfMine {
		if filter.ActingFor = caller.User.Owners; len(filter.ActingFor) == 0 {
			return filter, catalog.Invalid("%s acts for no owner, so nothing is upstream of theirs: name an owner, or have an admin tie one to the user", caller.Name)
		}
	}
	return filter, cmp.Or(badDataset, badTask, badOwner)
}
