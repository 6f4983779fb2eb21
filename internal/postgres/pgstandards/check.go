package pgstandards

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// DueChecks implements standards.CheckStore.
func (s *Store) DueChecks(ctx context.Context) ([]catalog.Tenant, error) {
	tenants, err := s.queries.StandardChecksDue(ctx)
	return tenants, postgres.Error(err)
}

// LastCheck implements standards.CheckStore.
func (s *Store) LastCheck(ctx context.Context, tenant catalog.Tenant) (standards.Check, error) {
	rows, err := s.queries.StandardCheckShow(ctx, tenant)
	if err != nil {
		return standards.Check{}, postgres.Error(err)
	}
	row := lo.FirstOrEmpty(rows)
	tally, err := decode[standards.Tally](row.Tally)
	return standards.Check{Tally: tally, CheckedAt: row.CheckedAt, Stale: row.Stale}, err
}

// Check implements standards.CheckStore. It writes only tables of its own, so it takes no lock that another write waits for.
func (s *Store) Check(ctx context.Context, tenant catalog.Tenant) error {
	began := time.Now() // Before the snapshot, so that the check has seen all that committed by then.
	err := pgx.BeginTxFunc(ctx, s.db.Pool(), pgx.TxOptions{IsoLevel: pgx.RepeatableRead}, func(t pgx.Tx) error {
		c := &check{reader: readerOf(dbsqlc.New(t)), tenant: tenant, began: began, tally: standards.Tally{ByLayer: map[string]int{}}}
		c.news.sampled = map[catalog.OwnerID]int{}
		if free, err := c.queries.StandardCheckTryLock(ctx, tenant); err != nil || !free {
			return cmp.Or(err, standards.ErrBusy)
		}
		// Saving comes first too, as it fails if another check committed between the snapshot and the lock.
		for _, step := range []func(context.Context) error{c.open, c.save, c.judgeAll, c.announce, c.countDay, c.save} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == pgerrcode.SerializationFailure {
		return standards.ErrBusy
	}
	return postgres.Error(err)
}

// check goes through a tenant's datasets in the order of their ids. It holds one batch at a time, and reads each by keys
// alone, so its time is linear and its memory is not the catalog's.
type check struct {
	reader

	tenant   catalog.Tenant
	began    time.Time
	revision int64
	judge    *standards.Judge
	tally    standards.Tally
	news     news
}

func (c *check) open(ctx context.Context) error {
	rows, err := c.queries.StandardsShow(ctx, c.tenant)
	if err != nil {
		return err
	}
	c.revision = lo.FirstOrEmpty(rows).Revision
	c.judge, err = standards.ReadJudge(ctx, c, c.tenant)
	return err
}

func (c *check) save(ctx context.Context) error {
	return c.queries.StandardCheckSave(ctx, dbsqlc.StandardCheckSaveParams{
		Tenant: c.tenant, CheckedAt: c.began, RestUntil: time.Now().Add(standards.Rest(time.Since(c.began))), Revision: c.revision,
		Idle: c.judge.IsEmpty(), Tally: encode(c.tally),
	})
}

func (c *check) judgeAll(ctx context.Context) error {
	if err := c.queries.StandardCheckPlans(ctx, "off"); err != nil {
		return err
	}
	end := catalog.DatasetID(uuid.Max)
	for after := (catalog.DatasetID{}); after != end; {
		batch, err := c.readBatch(ctx, after)
		if err != nil {
			return err
		}
		last := lo.LastOr(batch, &subject{id: end}).id
		if err := c.replace(ctx, batch, after, last); err != nil {
			return err
		}
		after = last
	}
	return c.queries.StandardCheckPlans(ctx, "on")
}

func (c *check) countDay(ctx context.Context) error {
	counts, err := c.queries.ViolationsCount(ctx, c.tenant)
	if err != nil {
		return err
	}
	return c.queries.ViolationDaySave(ctx, dbsqlc.ViolationDaySaveParams{
		Tenant: c.tenant, Day: usage.DayOf(c.began), Errors: counts.Errors, Warnings: counts.Warnings, Waived: counts.Waived,
	})
}
