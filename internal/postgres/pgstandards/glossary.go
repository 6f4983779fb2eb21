package pgstandards

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
)

func toTerms(rows []dbsqlc.Term, err error) ([]glossary.Term, error) {
	return lo.Map(rows, func(row dbsqlc.Term, _ int) glossary.Term {
		return glossary.Term{
			ID: row.ID, Name: row.Name, Definition: row.Definition, Synonyms: row.Synonyms,
			ParentID: lo.FromPtr(row.ParentID), StewardID: lo.FromPtr(row.StewardID),
		}
	}), postgres.Error(err)
}

// AllTerms implements glossary.Store.
func (r reader) AllTerms(ctx context.Context, tenant catalog.Tenant) ([]glossary.Term, error) {
	return toTerms(r.queries.TermsShowAll(ctx, tenant))
}

// Terms returns those with these ids.
func (r reader) Terms(ctx context.Context, tenant catalog.Tenant, ids []catalog.TermID) (map[catalog.TermID]glossary.Term, error) {
	terms, err := toTerms(r.queries.TermsShow(ctx, tenant, ids))
	return lo.KeyBy(terms, func(t glossary.Term) catalog.TermID { return t.ID }), err
}

// TermsNamed returns the one term that has a name, or none.
func (r reader) TermsNamed(ctx context.Context, tenant catalog.Tenant, name string) ([]glossary.Term, error) {
	return toTerms(r.queries.TermsShowNamed(ctx, tenant, glossary.Key(name)))
}

// TermPage returns up to limit of the terms that hold a text and whose keys follow after.
func (r reader) TermPage(ctx context.Context, tenant catalog.Tenant, matching, after string, limit int) ([]glossary.Term, error) {
	return toTerms(r.queries.TermsShowPage(ctx, tenant, after, matching, int64(limit)))
}

// TermCount counts the terms that hold a text.
func (r reader) TermCount(ctx context.Context, tenant catalog.Tenant, matching string) (int, error) {
	count, err := r.queries.TermsCount(ctx, tenant, matching)
	return int(count), postgres.Error(err)
}

// TermChildren returns the terms right below each, by name.
func (r reader) TermChildren(ctx context.Context, tenant catalog.Tenant, ids []catalog.TermID) (map[catalog.TermID][]glossary.Term, error) {
	terms, err := toTerms(r.queries.TermsShowChildren(ctx, tenant, ids))
	return lo.GroupBy(terms, func(t glossary.Term) catalog.TermID { return t.ParentID }), err
}

// TermLinks returns the links that people have made from datasets' columns to terms.
func (r reader) TermLinks(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]glossary.Link, error) {
	rows, err := r.queries.TermLinksShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.TermLinksShowRow) (catalog.DatasetID, glossary.Link) {
		return row.DatasetID, glossary.Link{Column: row.ColumnKey, Term: row.TermID}
	}), postgres.Error(err)
}

// TermColumnPages returns up to limit of the columns of each term.
func (r reader) TermColumnPages(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.TermID, after standards.ColumnPosition, limit int,
) (map[catalog.TermID][]standards.ColumnPosition, error) {
	rows, err := r.queries.TermColumnPages(ctx, dbsqlc.TermColumnPagesParams{
		Tenant: tenant, Ids: ids, AfterName: after.Name, AfterID: after.Dataset, AfterColumn: after.Column, RowLimit: int64(limit),
	})
	return lo.GroupByMap(rows, func(row dbsqlc.TermColumnPagesRow) (catalog.TermID, standards.ColumnPosition) {
		return row.TermID, standards.ColumnPosition{Name: row.Name, Dataset: row.ID, Column: row.ColumnKey}
	}), postgres.Error(err)
}

// TermColumnCounts counts all of those columns.
func (r reader) TermColumnCounts(ctx context.Context, tenant catalog.Tenant, ids []catalog.TermID) (map[catalog.TermID]int, error) {
	rows, err := r.queries.TermColumnCounts(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.TermColumnCountsRow) (catalog.TermID, int) { return row.TermID, int(row.Count) }), postgres.Error(err)
}

func (t tx) FieldsOf(ctx context.Context, tenant catalog.Tenant, id catalog.TermID) ([]string, error) {
	all, err := t.Standards(ctx, tenant)
	return lo.FilterMap(all.Fields, func(f standards.Field, _ int) (string, bool) { return f.Name, f.TermID == id }), err
}

func (t tx) SaveTerms(ctx context.Context, tenant catalog.Tenant, terms []glossary.Term) (err error) {
	t.queries.TermsSave(ctx, lo.Map(terms, func(term glossary.Term, _ int) dbsqlc.TermsSaveParams {
		return dbsqlc.TermsSaveParams{
			Tenant: tenant, ID: term.ID, Key: glossary.Key(term.Name), Name: term.Name, Definition: term.Definition,
			Synonyms: append([]string{}, term.Synonyms...), ParentID: lo.EmptyableToPtr(term.ParentID), StewardID: lo.EmptyableToPtr(term.StewardID),
		}
	})).Exec(func(_ int, failure error) { err = cmp.Or(err, failure) })
	if err != nil {
		return err
	}
	return t.touchLinked(ctx, tenant, lo.Map(terms, func(term glossary.Term, _ int) catalog.TermID { return term.ID })...)
}

func (t tx) DeleteTerm(ctx context.Context, tenant catalog.Tenant, id catalog.TermID) error {
	if err := t.touchLinked(ctx, tenant, id); err != nil {
		return err
	}
	return t.queries.TermDelete(ctx, tenant, id)
}

// touchLinked has search read again the datasets that are linked to terms.
func (t tx) touchLinked(ctx context.Context, tenant catalog.Tenant, ids ...catalog.TermID) error {
	names, err := t.queries.TermLinkedNames(ctx, tenant, ids)
	if err != nil {
		return err
	}
	return t.queries.DatasetsTouch(ctx, tenant, names)
}

func (t tx) AddLink(ctx context.Context, tenant catalog.Tenant, dataset catalog.Dataset, link glossary.Link) error {
	name := catalog.NameID(dataset.ID)
	if err := t.queries.TermLinkAdd(ctx, tenant, name, link.Column, link.Term); err != nil {
		return err
	}
	return t.queries.DatasetsTouch(ctx, tenant, []catalog.NameID{name})
}

func (t tx) RemoveLink(ctx context.Context, tenant catalog.Tenant, dataset catalog.Dataset, link glossary.Link) error {
	links, err := t.TermLinks(ctx, tenant, []catalog.DatasetID{dataset.ID})
	if err != nil {
		return err
	}
	stored := lo.Map(links[dataset.ID], func(link glossary.Link, _ int) string { return link.Column })
	names, err := t.queries.TermLinksRemove(ctx, tenant, dataset.ID, link.Term, spellings(dataset, link.Column, stored))
	if err != nil {
		return err
	}
	return t.queries.DatasetsTouch(ctx, tenant, names)
}
