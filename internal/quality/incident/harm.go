package incident

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// harm is what an open incident says of its dataset's columns.
type harm struct {
	Incident

	name string // Of its dataset.
	// spoilt has the keys of the columns that hold bad values. It is empty if any may.
	spoilt []string
	// examined has the keys of those whose values can make its rules fail, unless any can.
	examined    []string
	examinesAny bool
}

func (h harm) change() lineage.ImpactQuery {
	return lineage.ImpactQuery{Dataset: h.Dataset, Columns: h.spoilt}
}

// isExplainedBy reports whether what arrives from upstream can make one of its rules fail.
func (h harm) isExplainedBy(arrival lineage.Arrival) bool {
	return arrival.Effect != lineage.Values || h.examinesAny || lo.Some(h.examined, arrival.Columns)
}

// harms takes open incidents.
func (s *Service) harms(ctx context.Context, tenant catalog.Tenant, incidents []Incident) ([]harm, error) {
	if len(incidents) == 0 {
		return nil, nil
	}
	datasets, err := s.catalog.Datasets(ctx, tenant, lo.Uniq(lo.Map(incidents, func(i Incident, _ int) catalog.DatasetID { return i.Dataset })))
	if err != nil {
		return nil, err
	}
	schemas, err := s.catalog.Schemas(ctx, tenant, lo.Uniq(lo.MapToSlice(datasets, func(_ catalog.DatasetID, d catalog.Dataset) catalog.Digest {
		return d.Schema
	})))
	return lo.Map(incidents, func(i Incident, _ int) harm {
		dataset := datasets[i.Dataset]
		return harmOf(i, dataset, schemas[dataset.Schema])
	}), err
}

// harmOf takes a column that the schema lacks for any column: another tool may name an expression, or a table have changed.
func harmOf(i Incident, dataset catalog.Dataset, schema []catalog.Column) harm {
	h, spoilsAny := harm{Incident: i, name: dataset.Name}, false
	known := lo.Map(schema, func(c catalog.Column, _ int) string { return dataset.Platform.ColumnKey(c.Name) })
	for _, failure := range i.ongoing() {
		keys := lo.Map(failure.Columns, func(name string, _ int) string { return dataset.Platform.ColumnKey(name) })
		located := len(keys) > 0 && lo.Every(known, keys)
		spoilsAny = spoilsAny || !located || !failure.Kind.IsOfValues()
		switch {
		case failure.Kind == quality.RowCount, failure.Kind == quality.RowCountDrift:
		case located && failure.Kind != quality.CustomSQL:
			h.examined = append(h.examined, keys...)
		default:
			h.examinesAny = true
		}
	}
	if h.examined = catalog.WithNested(h.examined, slices.Values(known)); !spoilsAny {
		h.spoilt = h.examined
	}
	return h
}
