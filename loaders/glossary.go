package loaders

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
)

// GlossaryStore reads terms and their links. Package pgstandards implements it, and documents each method.
type GlossaryStore interface {
	Terms(context.Context, catalog.Tenant, []catalog.TermID) (map[catalog.TermID]glossary.Term, error)
	TermsNamed(ctx context.Context, tenant catalog.Tenant, name string) ([]glossary.Term, error)
	TermPage(ctx context.Context, tenant catalog.Tenant, matching, after string, limit int) ([]glossary.Term, error)
	TermCount(ctx context.Context, tenant catalog.Tenant, matching string) (int, error)
	TermChildren(context.Context, catalog.Tenant, []catalog.TermID) (map[catalog.TermID][]glossary.Term, error)
	TermLinks(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]glossary.Link, error)
	TermColumnPages(context.Context, catalog.Tenant, []catalog.TermID, standards.ColumnPosition, int) (map[catalog.TermID][]standards.ColumnPosition, error)
	TermColumnCounts(context.Context, catalog.Tenant, []catalog.TermID) (map[catalog.TermID]int, error)
}

// The connections of terms and of columns, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	GlossaryTermConnection  = Connection[*GlossaryTerm]
	GlossaryTermEdge        = Edge[*GlossaryTerm]
	DatasetColumnConnection = Connection[*Column]
	DatasetColumnEdge       = Edge[*Column]
)

// GlossaryTerm is a word of the business, with its relationships.
type GlossaryTerm struct {
	glossary.Term

	in member[catalog.TermID, GlossaryTerm]
}

type glossaryTerms = cohort[catalog.TermID, GlossaryTerm]

func (l *Loader) newTerms(terms []glossary.Term) []*GlossaryTerm {
	return enrol(l, terms, func(t glossary.Term) catalog.TermID { return t.ID },
		func(t glossary.Term, in member[catalog.TermID, GlossaryTerm]) *GlossaryTerm {
			return &GlossaryTerm{t, in}
		})
}

// Terms returns one for each id, which is nil if there is none.
func (l *Loader) Terms(ctx context.Context, ids []catalog.TermID) ([]*GlossaryTerm, error) {
	return fetch(ctx, l, ids, l.stores.Glossary.Terms, l.newTerms)
}

// TermNamed returns the term with this name, or nil.
func (l *Loader) TermNamed(ctx context.Context, name string) (*GlossaryTerm, error) {
	if err := catalog.CheckName("a term's name", name); err != nil {
		return nil, err
	}
	found, err := l.stores.Glossary.TermsNamed(ctx, l.tenant, name)
	return lo.FirstOrEmpty(l.newTerms(found)), err
}

// TermPage returns a page of the terms that hold a text, by name.
func (l *Loader) TermPage(ctx context.Context, matching string, first int, after *string) (*GlossaryTermConnection, error) {
	window, err := page.Open[string](pageRequest(first, after), "glossary terms", l.tenant, matching)
	if err := cmp.Or(err, catalog.CheckText("the text to match", matching)); err != nil {
		return nil, err
	}
	rows, err := l.stores.Glossary.TermPage(ctx, l.tenant, matching, lo.FromPtr(window.After), window.Limit())
	cut := page.Cut(window, rows, 0, func(t glossary.Term) string { return glossary.Key(t.Name) })
	return &GlossaryTermConnection{
		page:  page.WithItems(cut, l.newTerms(cut.Items)),
		count: func(ctx context.Context) (int, error) { return l.stores.Glossary.TermCount(ctx, l.tenant, matching) },
	}, err
}

// NodeID returns its id.
func (t *GlossaryTerm) NodeID() string { return t.ID.String() }

// Parent returns the broader term, or nil.
func (t *GlossaryTerm) Parent(ctx context.Context) (*GlossaryTerm, error) {
	return follow(ctx, t.in, "parent", func(t *GlossaryTerm) catalog.TermID { return t.ParentID }, t.in.cohort.Terms)
}

// Children returns the terms right below it, by name.
func (t *GlossaryTerm) Children(ctx context.Context) ([]*GlossaryTerm, error) {
	return listed(ctx, t.in, "children",
		func(c *glossaryTerms) (map[catalog.TermID][]glossary.Term, error) {
			return c.stores.Glossary.TermChildren(ctx, c.tenant, c.ids)
		},
		func(_ context.Context, terms []glossary.Term) ([]*GlossaryTerm, error) {
			return t.in.cohort.newTerms(terms), nil
		})
}

// Steward returns who answers for the definition, or nil.
func (t *GlossaryTerm) Steward(ctx context.Context) (*Owner, error) {
	return follow(ctx, t.in, "steward", func(t *GlossaryTerm) catalog.OwnerID { return t.StewardID }, t.in.cohort.Owners)
}

// Fields returns the standard fields that stand for it.
func (t *GlossaryTerm) Fields(ctx context.Context) ([]*StandardField, error) {
	return related(t.in, "fields", func(c *glossaryTerms) (map[catalog.TermID][]*StandardField, error) {
		all, err := c.StandardFields(ctx)
		return lo.GroupBy(all, func(f *StandardField) catalog.TermID { return f.TermID }), err
	})
}

// Columns returns a page of those that have the term.
func (t *GlossaryTerm) Columns(ctx context.Context, first int, after *string) (*DatasetColumnConnection, error) {
	store := t.in.cohort.stores.Glossary
	return columnPage(ctx, t.in, store.TermColumnPages, store.TermColumnCounts, first, after)
}

// columnPage returns a page of the columns of a term or of a field.
func columnPage[K comparable, T any](
	ctx context.Context, m member[K, T],
	pages func(context.Context, catalog.Tenant, []K, standards.ColumnPosition, int) (map[K][]standards.ColumnPosition, error),
	counts reader[K, int], first int, after *string,
) (*DatasetColumnConnection, error) {
	count := func(ctx context.Context) (int, error) { return stored(ctx, m, "column count", counts) }
	if first == 0 && after == nil { // Lists ask for just the count, and are spared a sort of all the columns.
		total, err := count(ctx)
		return &DatasetColumnConnection{page: page.Page[*Column]{HasNext: total > 0, Total: total}}, err
	}
	found, err := pagedList[K, T, standards.ColumnPosition, standards.ColumnPosition, *Column]{
		name: "columns",
		rows: func(c *cohort[K, T], window page.Window[standards.ColumnPosition]) (map[K][]standards.ColumnPosition, error) {
			return pages(ctx, c.tenant, c.ids, lo.FromPtr(window.After), window.Limit())
		},
		position: func(p standards.ColumnPosition) standards.ColumnPosition { return p },
		load:     m.cohort.columnsAt,
		count:    count,
	}.open(ctx, m, first, after)
	if err == nil {
		found.page = withoutGone(found.page)
	}
	return found, err
}

// columnsAt returns nil for a column whose dataset is gone.
func (l *Loader) columnsAt(ctx context.Context, places []standards.ColumnPosition) ([]*Column, error) {
	found, err := l.Datasets(ctx, convert(places, func(p standards.ColumnPosition) catalog.DatasetID { return p.Dataset }))
	if err != nil {
		return nil, err
	}
	return lo.MapErr(found, func(d *Dataset, i int) (*Column, error) {
		if d == nil {
			return nil, nil
		}
		set, err := d.columns(ctx)
		return d.columnIn(set, d.Platform.ColumnKey(places[i].Column)), err
	})
}

// Terms returns those that are linked to the column, and that of its standard field, by name.
func (c *Column) Terms(ctx context.Context) ([]*GlossaryTerm, error) {
	linked, err := related(c.Dataset.in, "terms", func(co *datasets) (map[catalog.DatasetID]map[string][]*GlossaryTerm, error) {
		links, err := co.stores.Glossary.TermLinks(ctx, co.tenant, co.ids)
		if err != nil {
			return nil, err
		}
		terms, err := loadLists(ctx, co.ids, links, func(ctx context.Context, all []glossary.Link) ([]*GlossaryTerm, error) {
			return co.Terms(ctx, convert(all, func(link glossary.Link) catalog.TermID { return link.Term }))
		})
		return each(co, func(d *Dataset) map[string][]*GlossaryTerm {
			byKey := map[string][]*GlossaryTerm{}
			for i, term := range terms[d.ID] {
				key := d.Platform.ColumnKey(links[d.ID][i].Column)
				byKey[key] = append(byKey[key], term)
			}
			return byKey
		}), err
	})
	field, fieldErr := c.StandardField(ctx)
	terms := slices.Clone(linked[c.key])
	if err = cmp.Or(err, fieldErr); err == nil && field != nil {
		var term *GlossaryTerm
		term, err = field.Term(ctx)
		terms = append(terms, term)
	}
	terms = lo.UniqBy(lo.Compact(terms), (*GlossaryTerm).NodeID)
	slices.SortFunc(terms, func(a, b *GlossaryTerm) int { return cmp.Compare(glossary.Key(a.Name), glossary.Key(b.Name)) })
	return terms, err
}
