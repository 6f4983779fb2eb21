package pgcatalog

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Datasets returns the dataset that each id, old or current, stands for.
func (r *Reader) Datasets(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error) {
	rows, err := r.queries.DatasetsShow(ctx, tenant, catalog.ConvertIDs[catalog.NameID](ids))
	return lo.SliceToMap(rows, func(row dbsqlc.DatasetsShowRow) (catalog.DatasetID, catalog.Dataset) {
		return catalog.DatasetID(row.Asked), catalog.Dataset{
			ID: row.ID, SourceID: row.SourceID, Platform: row.Platform, Name: row.Name, Kind: row.Kind,
			Presence: row.Presence, Description: row.Description, Tags: row.Tags, Schema: row.SchemaID,
		}
	}), postgres.Error(err)
}

// DatasetsByName returns for each name the datasets that have it, if only as an alias, by the main source in which they have it.
// Unless source is empty, only that source is searched; it may be an alias, or a URL in any spelling.
func (r *Reader) DatasetsByName(ctx context.Context, tenant catalog.Tenant, source string, names []string) (map[string]map[string]catalog.Dataset, error) {
	sourceID := catalog.NewSourceID(tenant, catalog.NormalizeSource(source))
	keys := lo.Uniq(lo.Map(names, func(name string, _ int) string { return catalog.LookupKey(name) }))
	rows, err := r.queries.DatasetsShowByLookupKey(ctx, tenant, keys, source == "", sourceID)
	spellings := lo.GroupBy(rows, func(row dbsqlc.DatasetsShowByLookupKeyRow) string { return row.LookupKey })
	return lo.Associate(names, func(name string) (string, map[string]catalog.Dataset) {
		return name, lo.FilterSliceToMap(spellings[catalog.LookupKey(name)], func(row dbsqlc.DatasetsShowByLookupKeyRow) (string, catalog.Dataset, bool) {
			return row.SpellingSource, catalog.Dataset{
				ID: row.ID, SourceID: row.SourceID, Platform: row.Platform, Name: row.Name, Kind: row.Kind,
				Presence: row.Presence, Description: row.Description, Tags: row.Tags, Schema: row.SchemaID,
			}, row.SpellingPlatform.Key(row.Spelling) == row.SpellingPlatform.Key(name)
		})
	}), postgres.Error(err)
}

// Aliases returns the other names of datasets, sorted, each in one spelling.
func (r *Reader) Aliases(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.DatasetRef, error) {
	rows, err := r.queries.DatasetAliasesShow(ctx, tenant, ids)
	slices.SortFunc(rows, func(a, b dbsqlc.DatasetAliasesShowRow) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Name, b.Name))
	})
	return lo.GroupByMap(rows, func(row dbsqlc.DatasetAliasesShowRow) (catalog.DatasetID, catalog.DatasetRef) {
		return row.DatasetID, catalog.DatasetRef{Source: row.Source, Name: row.Platform.Display(row.Name)}
	}), postgres.Error(err)
}

// Schemas returns the columns of schemas.
func (r *Reader) Schemas(ctx context.Context, tenant catalog.Tenant, ids []catalog.Digest) (map[catalog.Digest][]catalog.Column, error) {
	rows, err := r.queries.SchemasShow(ctx, tenant, ids)
	return lo.SliceToMap(rows, func(row dbsqlc.SchemasShowRow) (catalog.Digest, []catalog.Column) {
		return row.ID, row.Columns
	}), postgres.Error(err)
}

// SchemaVersions returns the schemas that datasets have had, the latest first.
func (r *Reader) SchemaVersions(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.SchemaVersion, error) {
	rows, err := r.queries.SchemaVersionsShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.SchemaVersionsShowRow) (catalog.DatasetID, catalog.SchemaVersion) {
		return row.DatasetID, catalog.SchemaVersion{Number: int(row.Number), Since: row.Since, Witness: row.Witness, Schema: row.SchemaID}
	}), postgres.Error(err)
}

// MentionedColumns returns every spelling of the columns that the statements now in force name, in no order.
func (r *Reader) MentionedColumns(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]string, error) {
	rows, err := r.queries.DatasetColumnsMentioned(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.DatasetColumnsMentionedRow) (catalog.DatasetID, string) {
		return row.DatasetID, row.Name
	}), postgres.Error(err)
}

// Databases returns those of each source, by its name, with the datasets that are not removed.
func (r *Reader) Databases(ctx context.Context, tenant catalog.Tenant, sources []string) (map[string][]browse.Database, error) {
	rows, err := r.queries.DatabaseCounts(ctx, tenant, sources)
	return lo.GroupByMap(rows, func(row dbsqlc.DatabaseCountsRow) (string, browse.Database) {
		return row.Source, browse.Database{Name: row.Database, DatasetCount: int(row.Datasets)}
	}), postgres.Error(err)
}
