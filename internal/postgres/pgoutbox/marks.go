package pgoutbox

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/projector"
)

// Tenants implements projector.Marks.
func (o *Outbox) Tenants(ctx context.Context, name projector.Name) ([]catalog.Tenant, error) {
	tenants, err := o.queries.OutboxTenants(ctx, string(name))
	return tenants, postgres.Error(err)
}

// Claim implements projector.Marks. The claim is a row lock, so it ends with the replica that holds it.
func (o *Outbox) Claim(
	ctx context.Context, claim projector.Claim, handle func([]catalog.EntityID) ([]catalog.EntityID, error),
) (int, error) {
	var marks []dbsqlc.OutboxClaimRow
	err := o.transact(ctx, func(q *dbsqlc.Queries) (err error) {
		marks, err = q.OutboxClaim(ctx, string(claim.Name), claim.Tenant, claim.Seal, int64(claim.Limit))
		if err != nil || len(marks) == 0 {
			return err
		}
		failed, err := handle(lo.Uniq(lo.Map(marks, func(mark dbsqlc.OutboxClaimRow, _ int) catalog.EntityID { return mark.EntityID })))
		if err != nil {
			return err
		}
		done, postponed := split(marks, failed)
		if len(postponed) > 0 {
			if err := q.OutboxPostpone(ctx, string(claim.Name), claim.Tenant, postponed); err != nil {
				return err
			}
		}
		return q.OutboxDelete(ctx, string(claim.Name), claim.Tenant, done)
	})
	return len(marks), err
}

// split sets the oldest mark of each failed entity apart from all the others.
func split(marks []dbsqlc.OutboxClaimRow, failed []catalog.EntityID) (done, postponed []int64) {
	unmarked := lo.Keyify(failed)
	for _, mark := range marks {
		if lo.HasKey(unmarked, mark.EntityID) {
			delete(unmarked, mark.EntityID)
			postponed = append(postponed, mark.ID)
		} else {
			done = append(done, mark.ID)
		}
	}
	return done, postponed
}

// Backlogs implements projector.Marks.
func (o *Outbox) Backlogs(
	ctx context.Context, tenant catalog.Tenant, names []projector.Name, limit int,
) (map[projector.Name]projector.Backlog, error) {
	consumers := lo.Map(names, func(name projector.Name, _ int) string { return string(name) })
	rows, err := o.queries.OutboxBacklogs(ctx, consumers, tenant, int64(limit))
	return lo.SliceToMap(rows, func(row dbsqlc.OutboxBacklogsRow) (projector.Name, projector.Backlog) {
		return projector.Name(row.Consumer), projector.Backlog{
			Marks: int(row.Marks), Failing: int(row.Failing), First: row.FirstID, Last: row.LastID,
			Age: time.Duration(row.AgeSeconds * float64(time.Second)), Backfill: row.Backfill,
		}
	}), postgres.Error(err)
}

// Totals implements projector.Marks.
func (o *Outbox) Totals(ctx context.Context) (map[projector.Name]projector.Backlog, error) {
	rows, err := o.queries.OutboxTotals(ctx)
	return lo.SliceToMap(rows, func(row dbsqlc.OutboxTotalsRow) (projector.Name, projector.Backlog) {
		return projector.Name(row.Consumer), projector.Backlog{Marks: int(row.Marks), Failing: int(row.Failing)}
	}), postgres.Error(err)
}

// Marked implements projector.Marks.
func (o *Outbox) Marked(
	ctx context.Context, name projector.Name, tenant catalog.Tenant, ids []catalog.EntityID,
) ([]catalog.EntityID, error) {
	marked, err := o.queries.OutboxMarked(ctx, string(name), tenant, ids)
	return marked, postgres.Error(err)
}

// Mark implements projector.Marks.
func (o *Outbox) Mark(ctx context.Context, name projector.Name, tenant catalog.Tenant, ids []catalog.EntityID) error {
	return postgres.Error(o.queries.OutboxInsert(ctx, string(name), tenant, ids))
}
