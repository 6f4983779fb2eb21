package loaders

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/standards"
)

// StandardsStore reads standards, and what the last check found. Package pgstandards implements it, and documents each method.
type StandardsStore interface {
	ViolationStore

	Standards(context.Context, catalog.Tenant) (standards.Standards, error)
	LastCheck(context.Context, catalog.Tenant) (standards.Check, error)
	FieldLinks(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]standards.FieldLink, error)
	FieldColumnPages(context.Context, catalog.Tenant, []string, standards.ColumnPosition, int) (map[string][]standards.ColumnPosition, error)
	FieldColumnCounts(ctx context.Context, tenant catalog.Tenant, keys []string) (map[string]int, error)
}

// Layer is a part of the warehouse, and what its datasets must be like.
type Layer struct {
	standards.Layer

	Position int
	in       member[string, Layer]
}

// Layers returns them in their order.
func (l *Loader) Layers(ctx context.Context) ([]*Layer, error) {
	all, err := l.stores.Standards.Standards(ctx, l.tenant)
	return l.newLayers(all), err
}

func (l *Loader) newLayers(all standards.Standards) []*Layer {
	return enrol(l, all.Layers, func(layer standards.Layer) string { return standards.Key(layer.Name) },
		func(layer standards.Layer, in member[string, Layer]) *Layer {
			return &Layer{layer, all.LayerIndex(layer.Name) + 1, in}
		})
}

// DatasetCount returns how many datasets the last check found in it.
func (l *Layer) DatasetCount(ctx context.Context) (int, error) {
	return related(l.in, "dataset count", func(c *cohort[string, Layer]) (map[string]int, error) {
		last, err := c.stores.Standards.LastCheck(ctx, c.tenant)
		return last.ByLayer, err
	})
}

// StandardField is the one name and type that a kind of column has everywhere.
type StandardField struct {
	standards.Field

	in member[string, StandardField]
}

// StandardFields returns them by name.
func (l *Loader) StandardFields(ctx context.Context) ([]*StandardField, error) {
	all, err := l.stores.Standards.Standards(ctx, l.tenant)
	return l.newFields(all), err
}

func (l *Loader) newFields(all standards.Standards) []*StandardField {
	return enrol(l, all.Fields, func(f standards.Field) string { return standards.Key(f.Name) },
		func(f standards.Field, in member[string, StandardField]) *StandardField { return &StandardField{f, in} })
}

// Term returns what it stands for, or nil.
func (f *StandardField) Term(ctx context.Context) (*GlossaryTerm, error) {
	return follow(ctx, f.in, "term", func(f *StandardField) catalog.TermID { return f.TermID }, f.in.cohort.Terms)
}

// Columns returns a page of those that the last check found.
func (f *StandardField) Columns(ctx context.Context, first int, after *string) (*DatasetColumnConnection, error) {
	store := f.in.cohort.stores.Standards
	return columnPage(ctx, f.in, store.FieldColumnPages, store.FieldColumnCounts, first, after)
}

// placement is a dataset as the standards are now, which never lags as a check may.
type placement struct {
	judge   *standards.Judge
	subject standards.Subject
	layer   *Layer
	fields  map[string]*StandardField // All of the tenant's, by name.
}

func (d *Dataset) placement(ctx context.Context) (*placement, error) {
	return related(d.in, "placement", func(c *datasets) (map[catalog.DatasetID]*placement, error) {
		all, err := c.stores.Standards.Standards(ctx, c.tenant)
		if err != nil {
			return nil, err
		}
		sources, err := c.stores.Catalog.AllSources(ctx, c.tenant)
		judge := standards.NewJudge(all, sources)
		layers := lo.KeyBy(c.newLayers(all), func(l *Layer) string { return l.Name })
		fields := lo.KeyBy(c.newFields(all), func(f *StandardField) string { return f.Name })
		return each(c, func(d *Dataset) *placement {
			subject := judge.Subject(d.SourceID, d.Name)
			return &placement{judge, subject, layers[subject.Layer()], fields}
		}), err
	})
}

// Layer returns the first layer that fits the dataset, or nil.
func (d *Dataset) Layer(ctx context.Context) (*Layer, error) {
	p, err := d.placement(ctx)
	return lo.FromPtr(p).layer, err
}

// StandardField returns the one that the column is, or nil.
func (c *Column) StandardField(ctx context.Context) (*StandardField, error) {
	d := c.Dataset
	p, err := d.placement(ctx)
	if err != nil || len(p.fields) == 0 || c.Nested {
		return nil, err
	}
	links, err := stored(ctx, d.in, "field links", d.loader().stores.Standards.FieldLinks)
	link, _ := lo.Find(links, func(link standards.FieldLink) bool { return d.Platform.ColumnKey(link.Column) == c.key })
	return p.fields[lo.FromPtr(p.judge.FieldOf(&p.subject, standards.Column{Name: c.Name, Link: link.Field})).Name], err
}
