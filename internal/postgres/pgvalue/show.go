package pgvalue

import (
	"context"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/asset/value"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Valuation returns the tenant's last valuation.
func (s *Store) Valuation(ctx context.Context, tenant catalog.Tenant) (value.Valuation, error) {
	rows, err := s.queries.ValuationShow(ctx, tenant)
	if err != nil || len(rows) == 0 {
		return value.Valuation{Settings: estate.DefaultSettings(), Stale: true}, postgres.Error(err)
	}
	settings, err := decode(rows[0].Settings, estate.DefaultSettings())
	return value.Valuation{ComputedAt: &rows[0].ComputedAt, Settings: settings, Stale: rows[0].Stale}, err
}

// Values returns what the last valuation found.
func (s *Store) Values(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]value.Value, error) {
	rows, err := s.queries.ValuesShow(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.DatasetValue) (catalog.DatasetID, value.Value) {
		return row.DatasetID, value.Value{
			Figures: value.Figures{
				Importance: estate.Importance(row.Importance), Watched: row.Watched, Reads: row.Reads, Readers: row.Readers, LastRead: estate.Day(row.LastRead),
			},
			Dataset: row.DatasetID, Source: row.SourceID, Domain: row.Domain, Owner: estate.Owner{ID: lo.FromPtr(row.OwnerID), Team: lo.FromPtr(row.TeamID)},
			Use: value.Use(row.Use), Doubt: estate.Doubt(row.Doubt), Because: lo.FromPtr(row.BecauseID), PipelineReads: row.PipelineReads,
			Scored: row.Score != nil, Score: int(lo.FromPtr(row.Score)), Band: value.Band(row.Band),
			Inherited: int(row.Inherited), Origin: lo.FromPtr(row.OriginID), Via: lo.FromPtr(row.ViaID),
			Bytes: row.Bytes, Priced: row.Cost != nil, Cost: lo.FromPtr(row.Cost),
			Verdict: retention.Verdict(row.Verdict), AdvisedDays: int(row.AdvisedDays), FreeableBytes: row.FreeableBytes,
		}
	}), postgres.Error(err)
}

const maxPathSteps = 50

// ValuePaths returns the first steps from each dataset to the one that it inherits its value from.
func (s *Store) ValuePaths(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.DatasetID, error) {
	rows, err := s.queries.ValuePathsShow(ctx, tenant, ids, maxPathSteps)
	return lo.GroupByMap(rows, func(row dbsqlc.ValuePathsShowRow) (catalog.DatasetID, catalog.DatasetID) {
		return row.StartID, row.ID
	}), postgres.Error(err)
}

// ValuePage returns up to limit positions that follow one, and how many the whole list has.
func (s *Store) ValuePage(
	ctx context.Context, tenant catalog.Tenant, list value.Listing, after *value.Position, limit int,
) (page []value.Position, total int, err error) {
	f, start := list.Filter, lo.FromPtrOr(after, value.Position{Rank: math.Inf(-1)})
	params := dbsqlc.ValuesPageParams{
		Tenant: tenant, OrderBy: string(list.Order), Direction: lo.Ternary(list.Ascending, 1.0, -1.0),
		AfterRank: start.Rank, AfterID: start.ID, RowLimit: int64(limit),
		NamePart: lo.FromPtr(f.Matching), Held: f.Held, Undecided: f.Undecided,
		Sources: orNull(f.Sources, func(name string) catalog.SourceID { return catalog.NewSourceID(tenant, catalog.NormalizeSource(name)) }),
		Owners:  orNull(f.Owners, func(name string) catalog.OwnerID { return catalog.NewOwnerID(tenant, name) }),
		Domains: orNull(f.Domains, text), Bands: orNull(f.Bands, text), Uses: orNull(f.Uses, text), Verdicts: orNull(f.Verdicts, text),
	}
	err = s.replanned(ctx, func(q *dbsqlc.Queries) error {
		rows, err := q.ValuesPage(ctx, params)
		total = int(lo.FirstOrEmpty(rows).Total)
		page = lo.FilterMap(rows, func(row dbsqlc.ValuesPageRow, _ int) (value.Position, bool) {
			return value.Position{Rank: row.Rank, ID: row.DatasetID}, !row.DatasetID.IsZero()
		})
		return err
	})
	return page, total, err
}

func orNull[A, B any](values []A, to func(A) B) (converted []B) {
	for _, v := range values {
		converted = append(converted, to(v))
	}
	return converted
}

func text[S ~string](s S) string { return string(s) }

// StorageGroups sums up the last valuation, in no order.
func (s *Store) StorageGroups(ctx context.Context, tenant catalog.Tenant, by value.Grouping) ([]value.Group, error) {
	var rows []dbsqlc.StorageSumsRow
	err := s.replanned(ctx, func(q *dbsqlc.Queries) (err error) {
		rows, err = q.StorageSums(ctx, string(by), tenant)
		return err
	})
	return lo.Map(rows, func(row dbsqlc.StorageSumsRow, _ int) value.Group {
		totals := value.Totals{
			Datasets: int(row.Datasets), UnsizedDatasets: int(row.Datasets - row.Sized), OwnedDatasets: int(row.Owned), UnusedDatasets: int(row.Unused),
			Bytes: row.Bytes, UnpricedBytes: row.UnpricedBytes, OwnedBytes: row.OwnedBytes, UnusedBytes: row.UnusedBytes, FreeableBytes: row.FreeableBytes,
		}
		if row.Priced > 0 {
			totals.MonthlyCost, totals.UnusedMonthlyCost = &row.Cost, &row.UnusedCost
		}
		return value.Group{ID: row.ID, Name: row.Name, Totals: totals}
	}), err
}

// StorageDays returns the days from since on that had a valuation, for an owner and all below it, or given none for all.
func (s *Store) StorageDays(ctx context.Context, tenant catalog.Tenant, owner catalog.OwnerID, since time.Time) ([]value.StorageDay, error) {
	rows, err := s.queries.StorageDaysShow(ctx, owner, tenant, owner.IsZero(), since)
	return lo.Map(rows, func(row dbsqlc.StorageDaysShowRow, _ int) value.StorageDay {
		return value.StorageDay{Day: row.Day, Bytes: row.Bytes, UnusedBytes: row.UnusedBytes, MonthlyCost: lo.Ternary(row.Priced > 0, &row.Cost, nil)}
	}), postgres.Error(err)
}

// FreedDays returns the days from since on in which a clean-up purged something.
func (s *Store) FreedDays(ctx context.Context, tenant catalog.Tenant, since time.Time) ([]*value.FreedDay, error) {
	rows, err := s.queries.FreedDaysShow(ctx, tenant, since)
	return lo.Map(rows, func(row dbsqlc.FreedDaysShowRow, _ int) *value.FreedDay { return new(value.FreedDay(row)) }), postgres.Error(err)
}
