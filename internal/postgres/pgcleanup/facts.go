package pgcleanup

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// reader implements cleanup.Facts, which documents each method.
type reader struct {
	queries  *dbsqlc.Queries
	governed governance.Tx
}

func (r reader) Plans(ctx context.Context, tenant catalog.Tenant, ids []catalog.CleanUpPlanID) (map[catalog.CleanUpPlanID]cleanup.Plan, error) {
	rows, err := r.queries.CleanUpPlansShow(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.CleanupPlan) (catalog.CleanUpPlanID, cleanup.Plan) { return row.ID, planOf(row) }), postgres.Error(err)
}

func (r reader) Items(ctx context.Context, tenant catalog.Tenant, ids []catalog.CleanUpPlanID) (map[catalog.CleanUpPlanID][]cleanup.Item, error) {
	rows, err := r.queries.CleanUpItemsShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.CleanUpItemsShowRow) (catalog.CleanUpPlanID, cleanup.Item) {
		i := row.CleanupItem
		return i.PlanID, cleanup.Item{
			Subject: i.Subject, PlanID: i.PlanID, Number: int(i.Number), DatasetID: row.DatasetID, Partition: i.Partition, Bytes: i.ByteCount,
			State: cleanup.ItemState(i.State), FormerStage: governance.Stage(i.FormerStage), ApprovedBy: i.ApprovedBy, ChangedAt: i.ChangedAt,
		}
	}), postgres.Error(err)
}

func (r reader) Planned(ctx context.Context, tenant catalog.Tenant) (map[catalog.DatasetID]map[string]catalog.CleanUpPlanID, error) {
	rows, err := r.queries.CleanUpItemsOpen(ctx, tenant)
	planned := map[catalog.DatasetID]map[string]catalog.CleanUpPlanID{}
	for _, row := range rows {
		planned[row.DatasetID] = lo.CoalesceMapOrEmpty(planned[row.DatasetID])
		planned[row.DatasetID][row.Partition] = row.PlanID
	}
	return planned, postgres.Error(err)
}

func (r reader) Datasets(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error) {
	return r.governed.Datasets(ctx, tenant, ids)
}

func (r reader) Lifecycles(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]governance.Lifecycle, error) {
	return r.governed.Lifecycles(ctx, tenant, ids)
}

func (r reader) Owned(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]catalog.DatasetID, error) {
	owned, err := r.queries.CleanUpOwned(ctx, tenant, ids)
	return owned, postgres.Error(err)
}

func (r reader) Feeds(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]cleanup.Feed, error) {
	rows, err := r.queries.CleanUpFeeds(ctx, tenant, ids)
	return lo.Map(rows, func(row dbsqlc.CleanUpFeedsRow, _ int) cleanup.Feed {
		return cleanup.Feed{From: row.FromID, To: row.ToID, ToName: row.ToName}
	}), postgres.Error(err)
}

func (r reader) Users(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]cleanup.User, error) {
	rows, err := r.queries.CleanUpUsers(ctx, ids, tenant)
	return lo.Map(rows, func(row dbsqlc.CleanUpUsersRow, _ int) cleanup.User {
		return cleanup.User{
			Dataset: row.DatasetID, Task: row.TaskID, TaskName: row.TaskName, Unread: row.Unread, OnlyReads: row.OnlyReads, OtherOutput: row.OtherOutput,
		}
	}), postgres.Error(err)
}

func (r reader) Reaches(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, since time.Time) (map[catalog.DatasetID]time.Time, error) {
	rows, err := r.queries.CleanUpReaches(ctx, tenant, ids, since)
	return lo.Associate(rows, func(row dbsqlc.CleanUpReachesRow) (catalog.DatasetID, time.Time) { return row.DatasetID, row.Oldest }), postgres.Error(err)
}

func (r reader) PendingTasks(ctx context.Context, tenant catalog.Tenant) ([]catalog.TaskID, error) {
	tasks, err := r.queries.ImpactPendingTasks(ctx, tenant)
	return tasks, postgres.Error(err)
}
