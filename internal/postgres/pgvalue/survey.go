package pgvalue

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// surveyor reads one estate. It scans each table once and joins in memory, so its time is linear whatever the planner does.
type surveyor struct {
	*estate.Estate

	queries *dbsqlc.Queries
	tx      pgx.Tx
	tenant  catalog.Tenant
	scope   estate.Scope
	since   time.Time        // The start of the window.
	names   []catalog.NameID // Those of the scope's datasets, or nil for all.

	sources map[catalog.SourceID]*source
	homes   map[estate.Home]*estate.Home
	index   index
	// sizedBy has the name whose size and partitions count, for each dataset that has several.
	sizedBy map[int32]catalog.NameID
	// The rest have an item for each dataset.
	sized []bool // Whether any of its names has details.
	feeds []bool // Whether it is the input of another.
}

type source struct {
	estate.Source

	platform catalog.Platform
	domains  estate.Domains
}

// Survey implements estate.Surveyor.
func (s *Store) Survey(ctx context.Context, tenant catalog.Tenant, scope estate.Scope) (e *estate.Estate, err error) {
	err = pgx.BeginTxFunc(ctx, s.db.Pool(), pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(t pgx.Tx) error {
		e, _, err = survey(ctx, t, tenant, scope)
		return err
	})
	return e, postgres.Error(err)
}

func survey(ctx context.Context, t pgx.Tx, tenant catalog.Tenant, scope estate.Scope) (*estate.Estate, index, error) {
	s := &surveyor{Estate: &estate.Estate{Now: time.Now()}, queries: dbsqlc.New(t), tx: t, tenant: tenant, scope: scope}
	for _, step := range []func(context.Context) error{
		s.queries.EstatePlansCustom, s.widen, s.readSources, s.readDomains, s.readDatasets, s.readAliases, s.readEdges,
		s.readSizes, s.readPartitions, s.readOutflows, s.readUsage, s.readOwners, s.readRulings, s.readOpaqueTasks,
	} {
		if err := step(ctx); err != nil {
			return nil, index{}, err
		}
	}
	return s.Estate, s.index, nil
}

func (s *surveyor) widen(ctx context.Context) (err error) {
	if s.scope.Downstream && len(s.scope.Datasets) > 0 {
		s.scope.Datasets, err = s.queries.EstateDownstream(ctx, s.scope.Datasets, s.tenant)
	}
	return err
}

func (s *surveyor) readSources(ctx context.Context) (err error) {
	if s.Settings, err = (reader{s.queries}).Settings(ctx, s.tenant); err != nil {
		return err
	}
	s.since = s.Settings.Window(s.Now).From
	rows, err := s.queries.EstateSources(ctx, s.tenant)
	if err != nil {
		return err
	}
	s.sources, s.homes = map[catalog.SourceID]*source{}, map[estate.Home]*estate.Home{}
	mains, aliases := lo.FilterReject(rows, func(row dbsqlc.EstateSourcesRow, _ int) bool { return row.ID == row.MainID })
	for _, row := range mains {
		s.sources[row.ID] = &source{Source: estate.Source{ID: row.ID, Price: row.Price}, platform: row.Platform, domains: estate.Domains{}}
	}
	for _, row := range aliases {
		s.sources[row.ID] = s.sources[row.MainID]
	}

	feeds, err := s.queries.FeedsShow(ctx, s.tenant)
	if err != nil {
		return err
	}
	periods := map[catalog.SourceID][]usage.Period{}
	for _, feed := range feeds {
		covered, err := decode(feed.Coverage, usage.Coverage{})
		if err != nil {
			return err
		}
		periods[feed.MainID] = append(periods[feed.MainID], covered...)
	}
	for id, all := range periods {
		s.sources[id].Judge(usage.Cover(all...), s.Settings, s.Now)
	}
	return nil
}

func (s *surveyor) readDomains(ctx context.Context) error {
	domains, err := reader{s.queries}.Domains(ctx, s.tenant)
	for i, domain := range domains {
		for _, place := range domain.Places {
			if source := s.sources[catalog.NewSourceID(s.tenant, catalog.NormalizeSource(place.Source))]; source != nil {
				source.domains[place.Prefix(source.platform)] = &domains[i]
			}
		}
	}
	return err
}

// The fifth column is when the dataset first had a schema, if that may be within the window.
const datasetsScan = `
SELECT id, source_id, name, presence = 'REMOVED',
    CASE WHEN schema_since < $3 OR schema_number = 0 THEN NULL WHEN schema_number = 1 THEN schema_since ELSE (
        SELECT v.since FROM schema_versions v WHERE v.tenant = d.tenant AND v.dataset_id = d.id AND v.number = 1) END
FROM datasets d WHERE tenant = $1 AND NOT merged AND ($2::dataset_id[] IS NULL OR id = ANY ($2))`

func (s *surveyor) readDatasets(ctx context.Context) (err error) {
	count := int64(len(s.scope.Datasets))
	if s.scope.Datasets == nil { // A list that grew would be in memory twice.
		if count, err = s.queries.EstateDatasetCount(ctx, s.tenant); err != nil {
			return err
		}
	}
	s.Datasets = make([]estate.Dataset, 0, count)
	since := make([]estate.Day, 0, count) // Zero if before the window.
	windowStart := estate.DayOf(s.since)
	if err := scan(ctx, s.tx, func(r row) {
		source := s.sources[r.id(1)]
		home := estate.Home{Source: &source.Source}
		if len(source.domains) > 0 {
			home.Domain = source.domains.Of(source.platform, string(r[2]))
		}
		d, day := estate.Dataset{ID: r.id(0), Home: s.share(home), Removed: r.flag(3)}, estate.Day(0)
		if r[4] != nil && r.day(4) >= windowStart {
			day = r.day(4)
		}
		s.Datasets, since = append(s.Datasets, d), append(since, day)
	}, datasetsScan, s.tenant, s.scope.Datasets, s.since); err != nil {
		return err
	}
	if lo.Max(since) > 0 {
		err = s.markNew(ctx, since)
	}
	s.index = sortAndIndex(s.Datasets)
	return err
}

func (s *surveyor) share(home estate.Home) *estate.Home {
	shared := s.homes[home]
	if shared == nil {
		shared = new(home)
		s.homes[home] = shared
	}
	return shared
}

func (s *surveyor) markNew(ctx context.Context, since []estate.Day) error {
	rows, err := s.queries.EstateSourceStarts(ctx, s.tenant)
	starts := lo.Associate(rows, func(row dbsqlc.EstateSourceStartsRow) (catalog.SourceID, estate.Day) {
		return row.SourceID, estate.DayOf(row.Since)
	})
	for i, day := range since {
		// What the first listing of a source found may be of any age. That listing may have run past midnight.
		s.Datasets[i].New = day != 0 && day > starts[s.Datasets[i].Source.ID]+1
	}
	return err
}

func (s *surveyor) readAliases(ctx context.Context) error {
	rows, err := s.queries.EstateAliases(ctx, s.tenant, s.scope.Datasets)
	if s.scope.Datasets != nil {
		s.names = catalog.ConvertIDs[catalog.NameID](s.scope.Datasets)
	}
	for _, row := range rows {
		if i, ok := s.index.findID(row.DatasetID); ok {
			s.index.aliases[row.ID] = i
		}
		if s.names != nil {
			s.names = append(s.names, row.ID)
		}
	}
	return err
}

// dataset returns the dataset that has a name, or nil if it is not in the scope.
func (s *surveyor) dataset(name [16]byte) *estate.Dataset {
	if i, ok := s.index.find(name); ok {
		return &s.Datasets[i]
	}
	return nil
}

const edgesScan = `
SELECT from_id, to_id FROM edges WHERE tenant = $1 AND valid_to IS NULL AND ($2::dataset_id[] IS NULL OR from_id = ANY ($2))`

func (s *surveyor) readEdges(ctx context.Context) error {
	s.feeds = make([]bool, len(s.Datasets))
	if s.scope.Datasets != nil && !s.scope.Downstream {
		return nil
	}
	return scan(ctx, s.tx, func(r row) {
		from, hasFrom := s.index.find(r.id(0))
		to, hasTo := s.index.find(r.id(1))
		if hasFrom && hasTo && from != to {
			s.Edges, s.feeds[from] = append(s.Edges, estate.Link{From: from, To: to}), true
		}
	}, edgesScan, s.tenant, s.scope.Datasets)
}

const sizesScan = `
SELECT name_id, secondhand, reported_at, byte_count FROM details WHERE tenant = $1 AND ($2::name_id[] IS NULL OR name_id = ANY ($2))`

// readSizes believes the report that DetailsShow does.
func (s *surveyor) readSizes(ctx context.Context) error {
	type report struct {
		at        int64
		firsthand bool
	}
	// Only a dataset with an alias has reports to choose from.
	best := lo.MapEntries(s.index.aliases, func(_ [16]byte, i int32) (int32, report) { return i, report{} })
	s.sized, s.sizedBy = make([]bool, len(s.Datasets)), map[int32]catalog.NameID{}
	return scan(ctx, s.tx, func(r row) {
		name := catalog.NameID(r.id(0))
		i, ok := s.index.find(name)
		if !ok || s.Datasets[i].Removed {
			return
		}
		if other, aliased := best[i]; aliased {
			this := report{at: r.bigint(2), firsthand: !r.flag(1)}
			if s.sized[i] && (other.firsthand && !this.firsthand ||
				this.firsthand == other.firsthand && cmp.Or(cmp.Compare(this.at, other.at), s.sizedBy[i].Compare(name)) <= 0) {
				return
			}
			best[i], s.sizedBy[i] = this, name
		}
		s.sized[i], s.Datasets[i].Bytes = true, nil
		if r[3] != nil {
			s.Datasets[i].Bytes = new(r.bigint(3))
		}
	}, sizesScan, s.tenant, s.names)
}

func (s *surveyor) readOpaqueTasks(ctx context.Context) error {
	rows, err := s.queries.EstateOpaqueReads(ctx, s.tenant, s.names)
	slices.SortFunc(rows, func(a, b dbsqlc.EstateOpaqueReadsRow) int { return a.TaskID.Compare(b.TaskID) })
	for _, row := range rows {
		if d := s.dataset(row.NameID); d != nil && lo.LastOrEmpty(d.Particulars().OpaqueTasks) != row.TaskID {
			d.Note().OpaqueTasks = append(d.Note().OpaqueTasks, row.TaskID)
		}
	}
	return err
}
