// Package pgstandards keeps glossaries, standards and their violations in PostgreSQL.
// A read by ids is one query, whatever their number, and leaves out those that it does not find.
package pgstandards

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgrules"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
)

// Store implements standards.Store and glossary.Store, and reads outside any transaction.
type Store struct {
	reader

	db *postgres.DB
}

type reader struct {
	*pgcatalog.Reader

	queries *dbsqlc.Queries
}

func readerOf(q *dbsqlc.Queries) reader { return reader{pgcatalog.In(q), q} }

// tx implements standards.Tx and glossary.Tx. Its errors get their codes as they leave the transaction.
type tx struct{ reader }

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{readerOf(db.Queries()), db} }

func (s *Store) edit(ctx context.Context, tenant catalog.Tenant, fn func(tx) error) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error {
		if err := q.GlossaryLock(ctx, tenant); err != nil {
			return err
		}
		return fn(tx{readerOf(q)})
	})
}

// EditStandards implements standards.Store.
func (s *Store) EditStandards(ctx context.Context, tenant catalog.Tenant, fn func(standards.Tx) error) error {
	return s.edit(ctx, tenant, func(t tx) error { return fn(t) })
}

// EditGlossary implements glossary.Store.
func (s *Store) EditGlossary(ctx context.Context, tenant catalog.Tenant, fn func(glossary.Tx) error) error {
	return s.edit(ctx, tenant, func(t tx) error { return fn(t) })
}

// Standards implements standards.Reader.
func (r reader) Standards(ctx context.Context, tenant catalog.Tenant) (standards.Standards, error) {
	rows, err := r.queries.StandardsShow(ctx, tenant)
	if err != nil {
		return standards.Standards{}, postgres.Error(err)
	}
	return decode[standards.Standards](lo.FirstOrEmpty(rows).Body)
}

// Owners implements glossary.Store.
func (r reader) Owners(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) (map[catalog.OwnerID]governance.Owner, error) {
	return pggovernance.TreeIn(r.queries).Owners(ctx, tenant, ids)
}

// OwnershipRules returns those that would give a new dataset its owners.
func (r reader) OwnershipRules(ctx context.Context, tenant catalog.Tenant) ([]ownership.Rule, error) {
	rules, err := pgrules.Read(ctx, r.queries, tenant)
	return rules, postgres.Error(err)
}

// FieldLinks returns the links that people have made from datasets' columns to standard fields.
func (r reader) FieldLinks(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]standards.FieldLink, error) {
	rows, err := r.queries.FieldLinksShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.FieldLinksShowRow) (catalog.DatasetID, standards.FieldLink) {
		return row.DatasetID, standards.FieldLink{Column: row.ColumnKey, Field: row.FieldKey}
	}), postgres.Error(err)
}

// Reads returns the current edges into datasets. A rename is no read, and a table reads what its former names do: else one
// that is built under another name and then swapped in could read anything.
func (r reader) Reads(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]standards.Read, error) {
	renames, err := r.queries.StandardSubjectsFormers(ctx, tenant, ids)
	if err != nil {
		return nil, postgres.Error(err)
	}
	formers := lo.GroupByMap(renames, func(row dbsqlc.StandardSubjectsFormersRow) (catalog.DatasetID, catalog.DatasetID) {
		return row.HeirID, row.ID
	})
	rows, err := r.queries.StandardSubjectsReads(ctx, tenant, lo.Union(append(lo.Values(formers), ids)...))
	direct := lo.GroupByMap(rows, func(row dbsqlc.StandardSubjectsReadsRow) (catalog.DatasetID, standards.Read) {
		task := lo.Ternary(row.Origin == catalog.Manual, catalog.TaskID{}, row.TaskID)
		return row.ToID, standards.Read{Input: row.FromID, Source: row.SourceID, Name: row.Name, Task: task}
	})
	reads := lo.PickByKeys(direct, ids)
	for heir, names := range formers {
		isFormer := lo.Keyify(names)
		all := lo.FlatMap(append(names, heir), func(id catalog.DatasetID, _ int) []standards.Read { return direct[id] })
		reads[heir] = lo.Reject(all, func(read standards.Read, _ int) bool { return lo.HasKey(isFormer, read.Input) })
	}
	return reads, postgres.Error(err)
}

// FieldColumnPages returns, by the key of each field, up to limit of the columns that the last check found.
func (r reader) FieldColumnPages(
	ctx context.Context, tenant catalog.Tenant, keys []string, after standards.ColumnPosition, limit int,
) (map[string][]standards.ColumnPosition, error) {
	rows, err := r.queries.FieldColumnPages(ctx, dbsqlc.FieldColumnPagesParams{
		Tenant: tenant, Keys: keys, AfterName: after.Name, AfterID: after.Dataset, AfterColumn: after.Column, RowLimit: int64(limit),
	})
	return lo.GroupByMap(rows, func(row dbsqlc.FieldColumnPagesRow) (string, standards.ColumnPosition) {
		return row.FieldKey, standards.ColumnPosition{Name: row.Name, Dataset: row.ID, Column: row.ColumnKey}
	}), postgres.Error(err)
}

// FieldColumnCounts counts all of those columns.
func (r reader) FieldColumnCounts(ctx context.Context, tenant catalog.Tenant, keys []string) (map[string]int, error) {
	rows, err := r.queries.FieldColumnCounts(ctx, tenant, keys)
	return lo.Associate(rows, func(row dbsqlc.FieldColumnCountsRow) (string, int) { return row.FieldKey, int(row.Count) }), postgres.Error(err)
}

func (t tx) SaveStandards(ctx context.Context, tenant catalog.Tenant, all standards.Standards) error {
	return t.queries.StandardsSave(ctx, tenant, encode(all))
}

func (t tx) SetFieldLink(ctx context.Context, tenant catalog.Tenant, dataset catalog.Dataset, column, field string) error {
	links, err := t.FieldLinks(ctx, tenant, []catalog.DatasetID{dataset.ID})
	if err != nil {
		return err
	}
	stored := lo.Map(links[dataset.ID], func(link standards.FieldLink, _ int) string { return link.Column })
	if err := t.queries.FieldLinksRemove(ctx, tenant, dataset.ID, spellings(dataset, column, stored)); err != nil {
		return err
	}
	if field != "" {
		if err := t.queries.FieldLinkAdd(ctx, tenant, catalog.NameID(dataset.ID), column, field); err != nil {
			return err
		}
	}
	return t.queries.StandardsRevise(ctx, tenant)
}

// spellings returns those of the stored keys that stand for a column. One that was set under an alias may be folded otherwise.
func spellings(dataset catalog.Dataset, key string, stored []string) []string {
	return lo.Filter(stored, func(column string, _ int) bool { return dataset.Platform.ColumnKey(column) == key })
}

// encode cannot fail on the plain types that are stored.
func encode(body any) []byte { return lo.Must(json.Marshal(body)) }

// decode gives the zero value for no text.
func decode[T any](body []byte) (value T, err error) {
	if body == nil {
		return value, nil
	}
	if err := json.Unmarshal(body, &value); err != nil {
		return value, fmt.Errorf("decode a stored %T: %w", value, err)
	}
	return value, nil
}
