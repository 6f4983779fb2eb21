package loaders

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// The connection of a source's databases, and its edge.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	DatabaseConnection = Connection[browse.Database]
	DatabaseEdge       = Edge[browse.Database]
)

// DatasetCount returns how many datasets a search of the source finds.
func (s *Source) DatasetCount(ctx context.Context) (int, error) {
	all, err := s.databases(ctx)
	return lo.SumBy(all, func(d browse.Database) int { return d.DatasetCount }), err
}

// Databases returns a page of those that have name as a part of theirs, by name.
func (s *Source) Databases(ctx context.Context, name *string, first int, after *string) (*DatabaseConnection, error) {
	all, err := s.databases(ctx)
	if err != nil {
		return nil, err
	}
	wanted := strings.ToLower(lo.FromPtr(name))
	found := lo.Filter(all, func(d browse.Database, _ int) bool {
		return d.Name != "" && strings.Contains(strings.ToLower(d.Name), wanted)
	})
	return pageOf(found, func(d browse.Database) string { return d.Name }, cmp.Compare, first, after, "databases", s.ID, wanted)
}

func (s *Source) databases(ctx context.Context) ([]browse.Database, error) {
	return related(s.in, "databases", func(c *cohort[catalog.SourceID, Source]) (map[catalog.SourceID][]browse.Database, error) {
		names := convert(c.members, func(s *Source) string { return s.Name })
		byName, err := c.stores.Catalog.Databases(ctx, c.tenant, names)
		return zip(c.ids, pick(byName, names)), err
	})
}
