package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/asset/value"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// ValueStore reads valuations, and what people set for them. Package pgvalue implements it, and documents each method.
type ValueStore interface {
	StorageStore

	Settings(context.Context, catalog.Tenant) (estate.Settings, error)
	Domains(context.Context, catalog.Tenant) ([]estate.Domain, error)
	Importances(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]*estate.Importance, error)
	Values(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]value.Value, error)
	ValuePaths(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]catalog.DatasetID, error)
	ValuePage(ctx context.Context, tenant catalog.Tenant, list value.Listing, after *value.Position, limit int) ([]value.Position, int, error)

	Limits(context.Context, catalog.Tenant, []catalog.ClassificationID) (map[catalog.ClassificationID]retention.Limits, error)
	Decisions(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]*retention.Decision, error)
	Holds(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]retention.Hold, error)
}

// DatasetValue is what the last valuation found of a dataset.
type DatasetValue struct {
	Score, OwnScore      *int
	Band                 *value.Band
	Parts                []ValuePart
	Use                  value.Use
	Doubt                *estate.Doubt
	Importance           *estate.Importance
	Domain               *string
	Reads, PipelineReads int64
	Readers              int
	LastReadDay          *time.Time
	Bytes                *int64
	MonthlyCost          *float64

	found value.Value
	in    member[catalog.DatasetID, DatasetValue]
}

// ValuePart is a value.Part whose level is nil unless it is known.
type ValuePart struct {
	value.Part

	Level *float64
}

// Value returns what the last valuation found, or nil.
func (d *Dataset) Value(ctx context.Context) (*DatasetValue, error) {
	return related(d.in, "value", func(c *datasets) (map[catalog.DatasetID]*DatasetValue, error) {
		valuation, err := c.stores.Values.Valuation(ctx, c.tenant)
		if err != nil || valuation.ComputedAt == nil {
			return nil, err
		}
		found, err := c.stores.Values.Values(ctx, c.tenant, c.ids)
		values := enrol(c.Loader, lo.Values(found), func(v value.Value) catalog.DatasetID { return v.Dataset },
			func(v value.Value, in member[catalog.DatasetID, DatasetValue]) *DatasetValue {
				return newDatasetValue(v, valuation, in)
			})
		return lo.KeyBy(values, func(v *DatasetValue) catalog.DatasetID { return v.in.id }), err
	})
}

func newDatasetValue(v value.Value, valuation value.Valuation, in member[catalog.DatasetID, DatasetValue]) *DatasetValue {
	parts, own, known := v.Parts(&valuation.Settings, estate.DayOf(*valuation.ComputedAt))
	return &DatasetValue{
		Score: when(v.Scored, v.Score), OwnScore: when(known, own), Band: optional(v.Band),
		Parts: convert(parts[:], func(p value.Part) ValuePart { return ValuePart{p, when(p.Known, p.Level)} }),
		Use:   v.Use, Doubt: optional(v.Doubt), Importance: optional(v.Importance), Domain: optional(v.Domain),
		Reads: v.Reads, PipelineReads: v.PipelineReads, Readers: int(v.Readers), LastReadDay: optional(v.LastRead.Time()),
		Bytes: v.Bytes, MonthlyCost: when(v.Priced, v.Cost), found: v, in: in,
	}
}

func when[T any](known bool, figure T) *T { return lo.Ternary(known, &figure, nil) }

// Because returns the dataset downstream that the use rests on, or nil.
func (v *DatasetValue) Because(ctx context.Context) (*Dataset, error) {
	return follow(ctx, v.in, "because", func(v *DatasetValue) catalog.DatasetID { return v.found.Because }, v.in.cohort.Datasets)
}

// InheritedValue is value that has flowed upstream.
type InheritedValue struct {
	Score int

	in member[catalog.DatasetID, DatasetValue]
}

// Inherited returns nil if the dataset feeds nothing that scores.
func (v *DatasetValue) Inherited() *InheritedValue {
	return when(!v.found.Origin.IsZero(), InheritedValue{v.found.Inherited, v.in})
}

// From returns the dataset whose own score this is a share of.
func (i *InheritedValue) From(ctx context.Context) (*Dataset, error) {
	return follow(ctx, i.in, "origin", func(v *DatasetValue) catalog.DatasetID { return v.found.Origin }, i.in.cohort.Datasets)
}

// Path returns the way to From.
func (i *InheritedValue) Path(ctx context.Context) ([]*Dataset, error) {
	path, err := listed(ctx, i.in, "path", func(c *cohort[catalog.DatasetID, DatasetValue]) (map[catalog.DatasetID][]catalog.DatasetID, error) {
		return c.stores.Values.ValuePaths(ctx, c.tenant, c.ids)
	}, i.in.cohort.Datasets)
	return lo.Compact(path), err
}

// Importance returns the one that was set on the dataset itself, or nil.
func (d *Dataset) Importance(ctx context.Context) (*estate.Importance, error) {
	return stored(ctx, d.in, "importance", d.loader().stores.Values.Importances)
}

// DatasetsByValue returns a page of the datasets of the last valuation.
func (l *Loader) DatasetsByValue(ctx context.Context, list value.Listing, first int, after *string) (*DatasetConnection, error) {
	if err := list.Filter.Check(); err != nil {
		return nil, err
	}
	window, err := page.Open[value.Position](pageRequest(first, after), "datasets by value", l.tenant, list)
	if err != nil {
		return nil, err
	}
	rows, total, err := l.stores.Values.ValuePage(ctx, l.tenant, list, window.After, window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, rows, total, func(p value.Position) value.Position { return p })
	found, err := l.Datasets(ctx, convert(cut.Items, func(p value.Position) catalog.DatasetID { return p.ID }))
	if err != nil {
		return nil, err
	}
	return &DatasetConnection{page: withoutGone(page.WithItems(cut, found))}, nil
}
