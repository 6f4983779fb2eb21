package pgsearch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/projector"
)

// readBudget is how many bytes of text each of a Read's two large queries may return for several datasets.
const readBudget = 8 << 20

// replanAbove is the number of datasets past which planning costs little beside reading them.
const replanAbove = 100

// Record builds search documents from the system of record. It is the projector's Reader for both search copies.
type Record struct {
	db *postgres.DB
}

// NewRecord returns a Record that reads db.
func NewRecord(db *postgres.DB) *Record { return &Record{db: db} }

// Read implements projector.Reader.
func (r *Record) Read(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) ([]projector.Document[discovery.Document], error) {
	datasetIDs, budget := catalog.ConvertIDs[catalog.DatasetID](ids), int64(readBudget)
	if len(ids) == 1 {
		budget = math.MaxInt64
	}
	var datasets []dbsqlc.SearchDatasetsListRow
	var details []dbsqlc.SearchDetailsListRow
	var sources []dbsqlc.SearchSourcesListRow
	err := r.db.Snapshot(ctx, func(q *dbsqlc.Queries) (err error) {
		if err := q.SearchPlansPin(ctx, len(ids) > replanAbove); err != nil {
			return err
		}
		if datasets, err = q.SearchDatasetsList(ctx, budget, tenant, datasetIDs); err != nil {
			return err
		}
		if lo.LastOrEmpty(datasets).Size > budget {
			return projector.ErrTooLarge
		}
		if details, err = q.SearchDetailsList(ctx, budget, tenant, datasetIDs); err != nil {
			return err
		}
		if lo.LastOrEmpty(details).Size > budget {
			return projector.ErrTooLarge
		}
		sourceIDs := lo.Uniq(lo.Map(datasets, func(d dbsqlc.SearchDatasetsListRow, _ int) catalog.SourceID { return d.SourceID }))
		sources, err = q.SearchSourcesList(ctx, tenant, sourceIDs)
		return err
	})
	if err != nil {
		return nil, err
	}

	sourceByID := lo.KeyBy(sources, func(s dbsqlc.SearchSourcesListRow) catalog.SourceID { return s.ID })
	detailsByID := lo.GroupBy(details, func(d dbsqlc.SearchDetailsListRow) catalog.DatasetID { return d.DatasetID })
	documents := make([]projector.Document[discovery.Document], len(datasets))
	for i, dataset := range datasets {
		documents[i].ID, documents[i].Version = catalog.EntityID(dataset.ID), dataset.Version
		if dataset.Merged {
			continue
		}
		if documents[i].Body, err = newDocument(dataset, sourceByID[dataset.SourceID], detailsByID[dataset.ID]); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

func newDocument(
	dataset dbsqlc.SearchDatasetsListRow, source dbsqlc.SearchSourcesListRow, details []dbsqlc.SearchDetailsListRow,
) (discovery.Document, error) {
	d := discovery.Document{
		Name: dataset.Name, Platform: source.Platform, Description: dataset.Description, Tags: dataset.Tags,
		Source: source.Name, Kind: dataset.Kind, Presence: dataset.Presence, Stage: "ACTIVE",
	}
	if err := json.Unmarshal([]byte(dataset.Columns), &d.Columns); err != nil {
		return d, fmt.Errorf("read the columns of %s: %w", dataset.ID, err)
	}
	if len(details) == 0 {
		return d, nil
	}

	// One version must always give one document, whatever order the plan returned the rows in.
	slices.SortFunc(details, func(a, b dbsqlc.SearchDetailsListRow) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value))
	})
	descriptions := map[string]string{}
	for _, detail := range lo.UniqBy(details, func(d dbsqlc.SearchDetailsListRow) [3]string { return [3]string{d.Kind, d.Key, d.Value} }) {
		switch detail.Kind {
		case "alias":
			d.Aliases = append(d.Aliases, discovery.Alias{Name: detail.Value, Platform: catalog.Platform(detail.Key)})
		case "owner":
			d.Owners = append(d.Owners, detail.Value)
		case "classification":
			d.Classifications = append(d.Classifications, detail.Value)
			d.SecurityLevel = higherLevel(d.SecurityLevel, detail.Key)
		case "description":
			descriptions[detail.Key] = detail.Value
		case "tag":
			d.Tags = append(d.Tags, detail.Value)
		case "term":
			d.Meanings = append(d.Meanings, discovery.Meaning{Column: detail.Key, Text: detail.Value})
		case "stage":
			d.Stage = detail.Value
		case "band":
			d.ValueBand = detail.Value
		}
	}
	d.Tags = lo.Uniq(d.Tags)
	if len(d.Meanings) > 0 && len(d.Columns) > 0 { // A link outlives its column.
		keys := lo.KeyBy(d.Columns, func(c catalog.Column) string { return d.Platform.ColumnKey(c.Name) })
		d.Meanings = lo.Filter(d.Meanings, func(m discovery.Meaning, _ int) bool { return lo.HasKey(keys, d.Platform.ColumnKey(m.Column)) })
	}
	d.Description = lo.ValueOr(descriptions, "", d.Description)
	for i, column := range d.Columns {
		d.Columns[i].Description = lo.ValueOr(descriptions, d.Platform.ColumnKey(column.Name), column.Description)
	}
	return d, nil
}

func higherLevel(a, b string) string {
	levels := []string{"PUBLIC", "INTERNAL", "CONFIDENTIAL", "RESTRICTED", "SECRET"}
	return lo.Ternary(slices.Index(levels, a) > slices.Index(levels, b), a, b)
}

// Spell implements discovery.Record.
func (r *Record) Spell(
	ctx context.Context, tenant catalog.Tenant, names map[discovery.FacetField][]string,
) (map[discovery.FacetField][]string, error) {
	rows, err := r.db.Reads().SearchFilterNamesList(ctx, tenant,
		idsOf(tenant, names[discovery.Classifications], catalog.NewClassificationID),
		idsOf(tenant, names[discovery.Sources], catalog.NewSourceID),
		idsOf(tenant, names[discovery.Owners], catalog.NewOwnerID))
	return lo.GroupByMap(rows, func(row dbsqlc.SearchFilterNamesListRow) (discovery.FacetField, string) {
		return discovery.FacetField(row.Field), row.Name
	}), postgres.Error(err)
}

func idsOf[ID any](tenant catalog.Tenant, names []string, newID func(catalog.Tenant, string) ID) []ID {
	return lo.Map(names, func(name string, _ int) ID { return newID(tenant, name) })
}
