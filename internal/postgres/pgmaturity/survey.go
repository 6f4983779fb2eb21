package pgmaturity

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// batchSize is how many datasets' names are in memory at once.
const batchSize = 20_000

// surveyor reads each table once and joins in memory, so the number of its queries follows neither teams nor controls.
type surveyor struct {
	measure.Survey

	queries *dbsqlc.Queries
	tenant  catalog.Tenant
	index   map[catalog.DatasetID]int32 // Of each dataset in Datasets.
}

// Survey implements maturity.Store.
func (s *Store) Survey(ctx context.Context, tenant catalog.Tenant, wanted measure.Facts) (*measure.Survey, error) {
	found := &surveyor{tenant: tenant}
	err := s.db.Snapshot(ctx, func(q *dbsqlc.Queries) error {
		found.queries = q
		if err := found.readDatasets(ctx); err != nil {
			return err
		}
		if err := found.readOwners(ctx); err != nil {
			return err
		}
		for _, p := range probes {
			if p.gives&wanted == 0 {
				continue
			}
			if err := p.read(ctx, found); err != nil {
				return err
			}
		}
		return found.readLifecycles(ctx)
	})
	return &found.Survey, err
}

// find returns nil for a dataset that is not surveyed.
func (s *surveyor) find(id catalog.DatasetID) *measure.Dataset {
	if i, found := s.index[id]; found {
		return &s.Datasets[i]
	}
	return nil
}

func (s *surveyor) note(id catalog.DatasetID, facts measure.Facts) {
	if d := s.find(id); d != nil {
		d.Facts |= facts
	}
}

var factsOfKinds = map[catalog.DatasetKind]measure.Facts{
	catalog.KindTable:            measure.Relation | measure.Stored,
	catalog.KindView:             measure.Relation | measure.Derived,
	catalog.KindMaterializedView: measure.Relation | measure.Stored | measure.Derived,
	catalog.KindStream:           measure.Stored,
	catalog.KindFile:             measure.Stored,
	catalog.KindDashboard:        measure.Derived,
	catalog.KindOther:            0,
}

func factsOfPlatform(platform catalog.Platform) measure.Facts {
	uses := connection.UsesOf(platform)
	reads := slices.Contains(uses, connection.Read)
	return measure.Collectable.If(reads || platform == "superset") | measure.Connectable.If(reads) | measure.Grantable.If(slices.Contains(uses, connection.Grant))
}

func (s *surveyor) readDatasets(ctx context.Context) error {
	sources, err := s.queries.EstateSources(ctx, s.tenant)
	if err != nil {
		return err
	}
	count, err := s.queries.FactDatasetCount(ctx, s.tenant)
	if err != nil {
		return err
	}
	s.Datasets, s.index = make([]measure.Dataset, 0, count), make(map[catalog.DatasetID]int32, count)
	platforms := lo.Associate(sources, func(row dbsqlc.EstateSourcesRow) (catalog.SourceID, catalog.Platform) { return row.ID, row.Platform })
	factsOfSources := lo.MapValues(platforms, func(p catalog.Platform, _ catalog.SourceID) measure.Facts { return factsOfPlatform(p) })
	type database struct {
		source catalog.SourceID
		key    string
	}
	numbers := map[database]int{}
	for after := (catalog.DatasetID{}); ; after = s.Datasets[len(s.Datasets)-1].ID {
		rows, err := s.queries.FactDatasets(ctx, s.tenant, after, batchSize)
		for _, row := range rows {
			platform := platforms[row.SourceID]
			in := database{row.SourceID, platform.Database(platform.Key(row.Name))}
			if !lo.HasKey(numbers, in) {
				numbers[in] = len(numbers)
			}
			s.index[row.ID] = int32(len(s.Datasets))
			s.Datasets = append(s.Datasets, measure.Dataset{
				ID: row.ID, Database: numbers[in],
				Facts: factsOfKinds[row.Kind] | factsOfSources[row.SourceID] | measure.Present.If(row.Presence == catalog.Present) |
					measure.HasSchema.If(row.HasSchema) | measure.Described.If(row.Described) | measure.Tagged.If(row.Tagged),
			})
		}
		if err != nil || len(rows) < batchSize {
			return err
		}
	}
}

func (s *surveyor) readOwners(ctx context.Context) error {
	rows, err := s.queries.FactOwners(ctx, s.tenant)
	if err != nil {
		return err
	}
	owners := lo.KeyBy(rows, func(row dbsqlc.FactOwnersRow) catalog.OwnerID { return row.ID })
	s.Owners = lo.MapValues(owners, func(row dbsqlc.FactOwnersRow, _ catalog.OwnerID) measure.Owner {
		return measure.Owner{Parent: lo.FromPtr(row.ParentID), IsTeam: row.Kind != string(governance.Person), Gone: row.Gone}
	})
	ownerships, err := s.queries.FactOwnerships(ctx, s.tenant)
	for _, row := range ownerships {
		d, owner := s.find(row.DatasetID), owners[row.OwnerID]
		if d == nil {
			continue
		}
		d.Holdings = append(d.Holdings, measure.Holding{Owner: row.OwnerID, Confirmed: row.Confirmed})
		if row.Confirmed && !owner.Gone {
			d.Facts |= measure.Owned | measure.Reachable.If(owner.HasEmail) | measure.HasBusinessOwner.If(row.Business) | measure.HasSteward.If(row.Steward)
		}
	}
	return err
}

// readLifecycles comes last, as it takes away: the faults that leave with a dataset on its way out, and what a clean-up has moved aside.
func (s *surveyor) readLifecycles(ctx context.Context) error {
	lifecycles, err := s.queries.FactLifecycles(ctx, s.tenant)
	if err != nil {
		return err
	}
	leaving, err := s.queries.FactPlanned(ctx, s.tenant)
	cleared := map[catalog.DatasetID]bool{}
	for _, row := range lifecycles {
		s.note(row.DatasetID, measure.HasRetention.If(row.HasRetention))
		switch governance.Stage(row.Stage) {
		case governance.Deprecated:
			leaving = append(leaving, row.DatasetID)
		case governance.Quarantined, governance.Purged:
			cleared[row.DatasetID] = true
		case governance.Active:
		}
	}
	for _, id := range leaving {
		if d := s.find(id); d != nil {
			d.Facts &^= measure.Idle | measure.FedByDeprecated
		}
	}
	s.Datasets = slices.DeleteFunc(s.Datasets, func(d measure.Dataset) bool { return cleared[d.ID] })
	return err
}
