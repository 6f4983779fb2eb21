// Package pgusage reads feeds and usage. A read by ids is one query, whatever their number.
package pgusage

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Reader reads usage.
type Reader struct {
	queries *dbsqlc.Queries
}

// New returns a reader of db.
func New(db *postgres.DB) *Reader { return &Reader{queries: db.Reads()} }

// Feeds returns all of a tenant's feeds, by name.
func (r *Reader) Feeds(ctx context.Context, tenant catalog.Tenant) ([]usage.Feed, error) {
	rows, err := r.queries.FeedsShow(ctx, tenant)
	if err != nil {
		return nil, postgres.Error(err)
	}
	return lo.MapErr(rows, func(row dbsqlc.FeedsShowRow, _ int) (usage.Feed, error) {
		feed := usage.Feed{ID: row.ID, Name: row.Name, Source: row.MainID, Executions: row.Executions, LatestAt: row.LatestAt, RecordedAt: row.RecordedAt}
		if err := json.Unmarshal(row.Coverage, &feed.Coverage); err != nil {
			return feed, fmt.Errorf("decode stored coverage: %w", err)
		}
		return feed, nil
	})
}

// Positions returns those of a feed's positions that it has.
func (r *Reader) Positions(ctx context.Context, tenant catalog.Tenant, feed catalog.Digest, keys []string) (map[string]string, error) {
	rows, err := r.queries.FeedPositionsList(ctx, tenant, feed, keys)
	return lo.Associate(rows, func(row dbsqlc.FeedPositionsListRow) (string, string) { return row.Key, row.Value }), postgres.Error(err)
}

// Sums returns the use of each dataset under all its names, in no order.
func (r *Reader) Sums(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, window usage.Period, by usage.Grouping,
) (map[catalog.DatasetID][]usage.Sum, error) {
	rows, err := r.queries.UsageSums(ctx, dbsqlc.UsageSumsParams{Tenant: tenant, Ids: ids, Since: window.From, Until: window.To, GroupingBy: string(by)})
	return lo.GroupByMap(rows, func(row dbsqlc.UsageSumsRow) (catalog.DatasetID, usage.Sum) {
		return row.DatasetID, usage.Sum{
			Day: lo.FromPtr(day(row.Day)), User: row.UserName, Reads: row.Reads, Writes: row.Writes, Uncertain: row.Uncertain, Unbounded: row.Unbounded,
			Readers: int(row.Readers), LastReadDay: day(row.LastRead), LastWrittenDay: day(row.LastWritten),
		}
	}), postgres.Error(err)
}

// ColumnSums is Sums for each column that was read.
func (r *Reader) ColumnSums(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, window usage.Period, by usage.Grouping,
) (map[catalog.DatasetID][]usage.ColumnSum, error) {
	rows, err := r.queries.UsageColumnSums(ctx, dbsqlc.UsageColumnSumsParams{Tenant: tenant, Ids: ids, Since: window.From, Until: window.To, GroupingBy: string(by)})
	return lo.GroupByMap(rows, func(row dbsqlc.UsageColumnSumsRow) (catalog.DatasetID, usage.ColumnSum) {
		return row.DatasetID, usage.ColumnSum{Column: row.ColumnKey, Sum: usage.Sum{
			Day: lo.FromPtr(day(row.Day)), User: row.UserName, Reads: row.Reads, Readers: int(row.Readers), LastReadDay: day(row.LastRead),
		}}
	}), postgres.Error(err)
}

// PartitionAges returns the bounded reads of each dataset, the oldest first.
func (r *Reader) PartitionAges(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, window usage.Period,
) (map[catalog.DatasetID][]usage.PartitionAge, error) {
	rows, err := r.queries.UsageAges(ctx, tenant, ids, window.From, window.To)
	return lo.GroupByMap(rows, func(row dbsqlc.UsageAgesRow) (catalog.DatasetID, usage.PartitionAge) {
		return row.DatasetID, usage.PartitionAge{Days: int(row.Days), Reads: row.Reads}
	}), postgres.Error(err)
}

// StatementPages returns up to limit of each dataset's statements that follow a position.
func (r *Reader) StatementPages(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, filter usage.StatementFilter, after *usage.StatementPosition, limit int,
) (map[catalog.DatasetID][]usage.Statement, error) {
	below := lo.FromPtrOr(after, usage.StatementPosition{Executions: math.MaxInt64})
	rows, err := r.queries.LoggedStatementsShowPages(ctx, dbsqlc.LoggedStatementsShowPagesParams{
		Tenant: tenant, Ids: ids, Since: filter.Window.From, Until: filter.Window.To, ColumnKey: filter.Column,
		BelowExecutions: below.Executions, BelowID: below.ID, RowLimit: int64(limit),
	})
	return lo.GroupByMap(rows, func(row dbsqlc.LoggedStatementsShowPagesRow) (catalog.DatasetID, usage.Statement) {
		return row.DatasetID, usage.Statement{
			ID: row.ID, SQL: row.Sql, Reads: row.IsRead, Writes: row.IsWritten, Columns: row.Columns, ColumnsComplete: row.Complete,
			Executions: row.Executions, FirstSeenAt: row.FirstSeenAt, LastSeenAt: row.LastSeenAt, LastUser: row.LastUser,
		}
	}), postgres.Error(err)
}

// StatementCounts returns how many statements StatementPages has for each dataset.
func (r *Reader) StatementCounts(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, filter usage.StatementFilter,
) (map[catalog.DatasetID]int, error) {
	rows, err := r.queries.LoggedStatementsShowCounts(ctx, dbsqlc.LoggedStatementsShowCountsParams{
		Tenant: tenant, Ids: ids, Since: filter.Window.From, Until: filter.Window.To, ColumnKey: filter.Column,
	})
	return lo.Associate(rows, func(row dbsqlc.LoggedStatementsShowCountsRow) (catalog.DatasetID, int) {
		return row.DatasetID, int(row.Count)
	}), postgres.Error(err)
}

// day returns nil for the epoch, with which the queries say "none".
func day(at time.Time) *time.Time { return lo.Ternary(at.Unix() == 0, nil, &at) }
