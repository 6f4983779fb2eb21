package loaders

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/bi"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// DatasetWarning is something that the reader of a dataset should know.
type DatasetWarning struct {
	bi.Warning

	reader *Dataset
}

// Tables returns the dataset that each table is, or nil.
func (l *Loader) Tables(ctx context.Context, tables []bi.Table) ([]*Dataset, error) {
	ids, err := l.stores.BI.Locate(ctx, l.tenant, tables)
	if err != nil {
		return nil, err
	}
	return l.Datasets(ctx, ids)
}

// URL returns the page that shows the dataset in its own tool.
func (d *Dataset) URL(ctx context.Context) (*string, error) {
	details, err := d.details(ctx)
	return optional(details.URL), err
}

// Badges returns the dataset's badges, by name.
func (d *Dataset) Badges(ctx context.Context) ([]bi.Badge, error) {
	return stored(ctx, d.in, "badges", d.loader().stores.BI.Badges)
}

// Warnings returns what the dataset's reader should know, the gravest first.
func (d *Dataset) Warnings(ctx context.Context) ([]*DatasetWarning, error) {
	warnings, err := stored(ctx, d.in, "warnings", d.loader().stores.BI.Warnings)
	return convert(warnings, func(w bi.Warning) *DatasetWarning { return &DatasetWarning{w, d} }), err
}

// Dataset returns what the warning is about.
func (w *DatasetWarning) Dataset(ctx context.Context) (*Dataset, error) {
	subjects, err := related(w.reader.in, "subjects of warnings", func(c *datasets) (map[catalog.DatasetID]map[catalog.DatasetID]*Dataset, error) {
		ids := lo.FlatMap(c.members, func(d *Dataset, _ int) []catalog.DatasetID {
			warnings, _ := d.Warnings(ctx) // The cohort shares one read, which gave w.
			return convert(warnings, func(w *DatasetWarning) catalog.DatasetID { return w.About })
		})
		found, err := c.Datasets(ctx, ids)
		if err != nil {
			return nil, err
		}
		return shared(c, zip(ids, found)), nil
	})
	return subjects[w.About], err
}

// Advice implements collectors.Advisor.
func (l *Loader) Advice(ctx context.Context, refs []collectors.Ref) (all []collectors.Advice, err error) {
	for _, chunk := range lo.Chunk(refs, catalog.MaxPageSize) {
		found, err := l.Tables(ctx, convert(chunk, func(ref collectors.Ref) bi.Table { return bi.Table{Connection: ref.Source, Name: ref.Name} }))
		if err != nil {
			return nil, err
		}
		for _, d := range found {
			advice, err := d.advice(ctx)
			if err != nil {
				return nil, err
			}
			all = append(all, advice)
		}
	}
	return all, nil
}

func (d *Dataset) advice(ctx context.Context) (advice collectors.Advice, err error) {
	if d == nil {
		return advice, nil
	}
	description, err := d.Description(ctx)
	if err != nil {
		return advice, err
	}
	advice.Description = lo.FromPtr(description)
	columns, err := d.Columns(ctx)
	if err != nil {
		return advice, err
	}
	for _, column := range columns {
		// The descriptions of columns were read with the dataset's.
		if text, _ := column.Description(ctx); text != nil {
			advice.Columns = append(advice.Columns, collectors.Column{Name: column.Name, Description: *text})
		}
	}
	warnings, err := d.Warnings(ctx)
	advice.Warnings = convert(warnings, func(w *DatasetWarning) collectors.Warning {
		return collectors.Warning{Kind: string(w.Kind), Message: w.Message}
	})
	return advice, err
}
