// Package pgcleanup keeps the plans of package cleanup in PostgreSQL, and reads what their checks rest on.
package pgcleanup

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgaccess"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmasking"
)

// Store implements cleanup.Store, and reads outside any transaction.
type Store struct {
	reader

	db *postgres.DB
}

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{readerOf(db.Queries()), db} }

// Write implements cleanup.Store.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, fn func(cleanup.Tx) error) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error { return fn(tx{readerOf(q)}) })
}

// Claim implements cleanup.Store. Leases go by the record's clock, on which all replicas agree.
func (s *Store) Claim(ctx context.Context, now time.Time, lease catalog.Digest, term time.Duration) (*cleanup.Plan, error) {
	row, err := s.queries.CleanUpPlanClaim(ctx, lease, term.Seconds(), now)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return new(planOf(row)), postgres.Error(err)
}

// Renew implements cleanup.Store.
func (s *Store) Renew(ctx context.Context, plan cleanup.Plan, term time.Duration) (bool, error) {
	renewed, err := s.queries.CleanUpPlanRenew(ctx, term.Seconds(), plan.Tenant, plan.ID, plan.Lease)
	return renewed > 0, postgres.Error(err)
}

// Release implements cleanup.Store.
func (s *Store) Release(ctx context.Context, plan cleanup.Plan) error {
	return postgres.Error(s.queries.CleanUpPlanRelease(ctx, plan.Tenant, plan.ID, plan.Lease))
}

// Revived implements cleanup.Store.
func (s *Store) Revived(ctx context.Context) (map[catalog.Tenant][]catalog.DatasetID, error) {
	rows, err := s.queries.CleanUpRevived(ctx)
	return lo.GroupByMap(rows, func(row dbsqlc.CleanUpRevivedRow) (catalog.Tenant, catalog.DatasetID) {
		return row.Tenant, row.DatasetID
	}), postgres.Error(err)
}

// PlanPage returns up to limit plans that are older than a position, if there is one, the latest first.
func (s *Store) PlanPage(ctx context.Context, tenant catalog.Tenant, filter cleanup.Filter, before *cleanup.Position, limit int) ([]cleanup.Plan, error) {
	from := lo.FromPtrOr(before, cleanup.Position{At: time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)})
	rows, err := s.queries.CleanUpPlanPage(ctx, dbsqlc.CleanUpPlanPageParams{
		Tenant: tenant, Before: from.At, BeforeID: from.ID, States: statesOf(filter), DatasetID: filter.Dataset, MaxRows: int64(limit),
	})
	return lo.Map(rows, func(row dbsqlc.CleanupPlan, _ int) cleanup.Plan { return planOf(row) }), postgres.Error(err)
}

// PlanCount returns how many plans all those pages have.
func (s *Store) PlanCount(ctx context.Context, tenant catalog.Tenant, filter cleanup.Filter) (int, error) {
	count, err := s.queries.CleanUpPlanCount(ctx, tenant, statesOf(filter), filter.Dataset)
	return int(count), postgres.Error(err)
}

func statesOf(filter cleanup.Filter) []string {
	return lo.Map(filter.States, func(state cleanup.State, _ int) string { return string(state) })
}

// tx implements cleanup.Tx. Its errors get their codes as they leave the transaction.
type tx struct{ reader }

func (t tx) LockPlan(ctx context.Context, tenant catalog.Tenant, id catalog.CleanUpPlanID) (cleanup.Plan, error) {
	row, err := t.queries.CleanUpPlanLock(ctx, tenant, id)
	if errors.Is(err, pgx.ErrNoRows) {
		err = catalog.NotFound("%s does not exist", id)
	}
	return planOf(row), err
}

func (t tx) SavePlan(ctx context.Context, p cleanup.Plan) error {
	return t.queries.CleanUpPlanSave(ctx, dbsqlc.CleanUpPlanSaveParams{
		Tenant: p.Tenant, ID: p.ID, Title: p.Title, State: string(p.State), GraceSeconds: int64(p.Grace.Seconds()),
		ProposedBy: p.ProposedBy, ProposedAt: p.ProposedAt, TaskIds: lo.CoalesceSliceOrEmpty(p.TaskIDs),
		Obstacles: lo.CoalesceSliceOrEmpty(p.Obstacles), Stopping: p.Stopping,
		QuarantinedAt: p.QuarantinedAt, PurgeAt: p.PurgeAt, EndedAt: p.EndedAt, DueAt: p.DueAt, Failures: int32(p.Failures),
	})
}

func (t tx) SaveItems(ctx context.Context, tenant catalog.Tenant, items ...cleanup.Item) error {
	return postgres.ExecEach(ctx, t.queries.CleanUpItemsSave, lo.Map(items, func(i cleanup.Item, _ int) dbsqlc.CleanUpItemsSaveParams {
		return dbsqlc.CleanUpItemsSaveParams{
			Tenant: tenant, PlanID: i.PlanID, Number: int32(i.Number), NameID: catalog.NameID(i.DatasetID), Partition: i.Partition,
			Subject: i.Subject, ByteCount: i.Bytes, State: string(i.State), FormerStage: string(i.FormerStage),
			ApprovedBy: i.ApprovedBy, ChangedAt: i.ChangedAt,
		}
	}))
}

func (t tx) TouchDataset(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) error {
	return t.governed.TouchDataset(ctx, tenant, id)
}

func (t tx) SaveLifecycle(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, lifecycle governance.Lifecycle) error {
	return t.governed.SaveLifecycle(ctx, tenant, id, lifecycle)
}

func (t tx) ForgetPartition(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, name string) error {
	return t.queries.CleanUpPartitionForget(ctx, tenant, dataset, name)
}

func (t tx) WakeAccess(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID) ([]catalog.DatasetID, error) {
	return pgaccess.Wake(ctx, t.queries, tenant, datasets)
}

func (t tx) ForgetMasking(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID) error {
	return pgmasking.Forget(ctx, t.queries, tenant, dataset)
}

func (t tx) RequestValuation(ctx context.Context, tenant catalog.Tenant) error {
	return t.queries.ValuationRequest(ctx, tenant)
}

func (t tx) Record(ctx context.Context, tenant catalog.Tenant, event audit.Event) error {
	return postgres.Audit(ctx, t.queries, tenant, event)
}

func readerOf(q *dbsqlc.Queries) reader { return reader{q, pggovernance.In(q)} }

func planOf(row dbsqlc.CleanupPlan) cleanup.Plan {
	return cleanup.Plan{
		Tenant: row.Tenant, ID: row.ID, Title: row.Title, State: cleanup.State(row.State), Grace: time.Duration(row.GraceSeconds) * time.Second,
		ProposedBy: row.ProposedBy, ProposedAt: row.ProposedAt, TaskIDs: row.TaskIds, Obstacles: row.Obstacles, Stopping: row.Stopping,
		QuarantinedAt: row.QuarantinedAt, PurgeAt: row.PurgeAt, EndedAt: row.EndedAt,
		DueAt: row.DueAt, Failures: int(row.Failures), Lease: lo.FromPtr(row.Lease),
	}
}
