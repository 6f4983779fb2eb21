package pgchangefeed

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
)

// Backlogged implements changefeed.Store.
func (s *Store) Backlogged(ctx context.Context) ([]catalog.Tenant, error) {
	tenants, err := s.db.Queries().ChangeInboxTenants(ctx)
	return tenants, postgres.Error(err)
}

// HasBacklog implements changefeed.Store.
func (s *Store) HasBacklog(ctx context.Context, tenant catalog.Tenant) (bool, error) {
	holds, err := s.db.Queries().ChangeInboxHolds(ctx, tenant)
	return holds, postgres.Error(err)
}

// Publish implements changefeed.Store.
func (s *Store) Publish(ctx context.Context, tenant catalog.Tenant, fn func(changefeed.PublishTx, int64, time.Time) error) error {
	return s.locked(ctx, tenant, func(q *dbsqlc.Queries, feed dbsqlc.ChangeFeed) error {
		return fn(publishing{q, tenant}, feed.Head, feed.HeadAt)
	})
}

// publishing implements changefeed.PublishTx.
type publishing struct {
	q      *dbsqlc.Queries
	tenant catalog.Tenant
}

func (p publishing) Take(ctx context.Context, enough int) ([]changefeed.Transaction, error) {
	rows, err := p.q.ChangeInboxTake(ctx, p.tenant, int64(enough))
	if err != nil {
		return nil, err
	}
	return transactionsOf(rows)
}

func (p publishing) Append(ctx context.Context, events []*changefeed.Event) error {
	if len(events) == 0 {
		return nil
	}
	rows := lo.Map(events, func(e *changefeed.Event, _ int) dbsqlc.ChangeEventsInsertParams { return eventRow(p.tenant, e) })
	if _, err := p.q.ChangeEventsInsert(ctx, rows); err != nil {
		return err
	}
	last := events[len(events)-1]
	return p.q.ChangeFeedAdvance(ctx, last.Sequence, last.At, p.tenant)
}

func (p publishing) Datasets(ctx context.Context, names []catalog.NameID) (map[catalog.NameID]changefeed.Dataset, error) {
	rows, err := p.q.ChangeDatasetsNamed(ctx, p.tenant, names)
	return lo.Associate(rows, func(row dbsqlc.ChangeDatasetsNamedRow) (catalog.NameID, changefeed.Dataset) {
		return row.NameID, changefeed.Dataset{ID: row.ID, SourceID: row.SourceID, DatasetRef: catalog.DatasetRef{Name: row.Name}}
	}), err
}

func (p publishing) Tasks(ctx context.Context, ids []catalog.TaskID) (map[catalog.TaskID]changefeed.Task, error) {
	rows, err := p.q.ChangeTasksNamed(ctx, p.tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.ChangeTasksNamedRow) (catalog.TaskID, changefeed.Task) {
		return row.ID, changefeed.Task{ID: row.ID, TaskRef: catalog.TaskRef{Namespace: row.Namespace, Name: row.Name}}
	}), err
}

func (p publishing) Sources(ctx context.Context, ids []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error) {
	return pgcatalog.In(p.q).Sources(ctx, p.tenant, ids)
}

func (p publishing) Schemas(ctx context.Context, ids []catalog.Digest) (map[catalog.Digest][]catalog.Column, error) {
	return pgcatalog.In(p.q).Schemas(ctx, p.tenant, ids)
}

func (p publishing) Versions(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.SchemaVersion, error) {
	return pgcatalog.In(p.q).SchemaVersions(ctx, p.tenant, ids)
}

func (p publishing) Heirs(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.NameID, error) {
	rows, err := p.q.ChangeHeirs(ctx, p.tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.ChangeHeirsRow) (catalog.DatasetID, catalog.NameID) { return row.DatasetID, row.NewID }), err
}

func (p publishing) AnyOwnership(ctx context.Context) (bool, error) {
	return p.q.ChangeAnyOwnership(ctx, p.tenant)
}

func (p publishing) Readers(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.DatasetID, error) {
	rows, err := p.q.ChangeReaders(ctx, p.tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.ChangeReadersRow) (catalog.DatasetID, catalog.DatasetID) { return row.FromID, row.ToID }), err
}

func (p publishing) Owners(ctx context.Context, ids, justRemoved []catalog.DatasetID) (map[catalog.DatasetID][]catalog.OwnerID, error) {
	rows, err := p.q.ChangeDatasetOwners(ctx, p.tenant, ids, justRemoved)
	return lo.GroupByMap(rows, func(row dbsqlc.ChangeDatasetOwnersRow) (catalog.DatasetID, catalog.OwnerID) {
		return row.DatasetID, row.OwnerID
	}), err
}

func (p publishing) ReadingTaskOwners(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.OwnerID, error) {
	rows, err := p.q.ChangeReadingTaskOwners(ctx, p.tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.ChangeReadingTaskOwnersRow) (catalog.DatasetID, catalog.OwnerID) {
		return row.DatasetID, row.OwnerID
	}), err
}
