package pgaudit

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/audit/alert"
	"github.com/headwater-catalog/headwater/internal/audit/securityreport"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Facts implements securityreport.Store.
func (s *Store) Facts(ctx context.Context, tenant catalog.Tenant, period usage.Period, limit int) (facts securityreport.Facts, err error) {
	err = s.db.Snapshot(ctx, func(q *dbsqlc.Queries) error {
		r := reporting{q, tenant, period, int64(limit), &facts}
		for _, step := range []func(context.Context) error{q.PlansCustom, r.readLevels, r.readDays, r.readSections, r.nameDatasets} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	return facts, err
}

type reporting struct {
	q      *dbsqlc.Queries
	tenant catalog.Tenant
	usage.Period
	limit int64
	facts *securityreport.Facts
}

func (r reporting) readLevels(ctx context.Context) error {
	counts, err := r.q.ReportLevels(ctx, r.tenant, words(governance.Levels()))
	if err != nil {
		return err
	}
	r.facts.Levels = lo.Associate(counts, func(row dbsqlc.ReportLevelsRow) (governance.Level, securityreport.LevelCount) {
		return governance.Level(row.Level), securityreport.LevelCount{Datasets: int(row.Datasets), Columns: int(row.Columns), Copies: int(row.Copies)}
	})
	names, err := r.q.LevelNamesShow(ctx, r.tenant)
	r.facts.LevelNames = lo.Associate(names, func(row dbsqlc.LevelNamesShowRow) (governance.Level, string) {
		return governance.Level(row.Level), row.Name
	})
	return err
}

func (r reporting) readDays(ctx context.Context) error {
	rows, err := r.q.ReportDays(ctx, r.tenant, r.From, r.To)
	byKind := lo.GroupBy(rows, func(row dbsqlc.ReportDaysRow) audit.Kind { return audit.Kind(row.Kind) })
	r.facts.Days = lo.MapValues(byKind, func(rows []dbsqlc.ReportDaysRow, _ audit.Kind) map[int64]int64 {
		return lo.Associate(rows, func(row dbsqlc.ReportDaysRow) (int64, int64) { return row.Day.Unix(), row.Count })
	})
	return err
}

func (r reporting) readSections(ctx context.Context) (err error) {
	r.facts.Sections = map[securityreport.Topic]securityreport.Section{}
	for _, topic := range securityreport.Topics() {
		section, err := r.section(ctx, topic)
		if err != nil {
			return err
		}
		section.Entries = lo.Slice(section.Entries, 0, int(r.limit))
		r.facts.Sections[topic] = section
	}
	return nil
}

func (r reporting) section(ctx context.Context, topic securityreport.Topic) (securityreport.Section, error) {
	levels, limit := words(alert.SensitiveLevels()), max(r.limit, 1) // The totals come with the rows.
	activity := func(kind audit.Kind) (securityreport.Section, error) {
		return toSection(r.q.ReportActivity(ctx, dbsqlc.ReportActivityParams{Tenant: r.tenant, Kind: string(kind), PeriodFrom: r.From, PeriodTo: r.To, MaxRows: limit}))
	}
	switch topic {
	case securityreport.Alerts:
		return toSection(r.q.ReportAlerts(ctx, r.tenant, r.From, r.To, limit))
	case securityreport.SensitiveData, securityreport.Copies:
		return toSection(r.q.ReportLabelled(ctx, levels, r.tenant, topic == securityreport.Copies, limit))
	case securityreport.Requests, securityreport.Expiries:
		return toSection(r.q.ReportRequests(ctx, dbsqlc.ReportRequestsParams{
			Tenant: r.tenant, Ended: topic == securityreport.Expiries, PeriodFrom: r.From, PeriodTo: r.To, MaxRows: limit,
		}))
	case securityreport.UnapprovedGrants:
		return toSection(r.q.ReportUnapprovedGrants(ctx, r.tenant, limit))
	case securityreport.Reads:
		return toSection(r.q.ReportReads(ctx, dbsqlc.ReportReadsParams{Tenant: r.tenant, Levels: levels, PeriodFrom: r.From, PeriodTo: r.To, MaxRows: limit}))
	case securityreport.Approvals:
		return activity(audit.Approval)
	case securityreport.Previews:
		return activity(audit.Preview)
	case securityreport.Downloads:
		return activity(audit.Download)
	case securityreport.Denials:
		return activity(audit.Denial)
	default:
		return securityreport.Section{}, fmt.Errorf("no query lists the topic %s", topic)
	}
}

// entryRow is what the query of each topic returns, under a name of its own.
type entryRow = struct {
	At                    time.Time
	Who                   string
	DatasetID             catalog.DatasetID
	Columns               []string
	Level, What, Note     string
	Count, Entries, Total int64
}

func toSection[Row ~entryRow](rows []Row, err error) (section securityreport.Section, _ error) {
	for _, named := range rows {
		row := entryRow(named)
		section.Total, section.EntryCount = row.Total, int(row.Entries)
		section.Entries = append(section.Entries, securityreport.Entry{
			At: lo.Ternary(row.At.Unix() == 0, time.Time{}, row.At), Who: row.Who, Dataset: row.DatasetID, Columns: row.Columns,
			Level: governance.Level(row.Level), What: row.What, Note: row.Note, Count: row.Count,
		})
	}
	return section, err
}

func (r reporting) nameDatasets(ctx context.Context) error {
	entries := lo.FlatMap(lo.Values(r.facts.Sections), func(s securityreport.Section, _ int) []*securityreport.Entry { return lo.ToSlicePtr(s.Entries) })
	rows, err := r.q.ReportDatasetNames(ctx, r.tenant, lo.Uniq(lo.Map(entries, func(e *securityreport.Entry, _ int) catalog.NameID { return catalog.NameID(e.Dataset) })))
	refs := lo.Associate(rows, func(row dbsqlc.ReportDatasetNamesRow) (catalog.DatasetID, catalog.DatasetRef) {
		return catalog.DatasetID(row.ID), catalog.DatasetRef{Source: row.Source, Name: row.Name}
	})
	for _, entry := range entries {
		entry.Ref = refs[entry.Dataset]
	}
	return err
}
