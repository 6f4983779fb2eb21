// Package qualityreport sums up the results of quality rules by team, source and dimension, and finds the fixes that
// would help most. It writes that as a page and as a table.
package qualityreport

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
	"github.com/headwater-catalog/headwater/internal/reportfile"
)

// Report is of one period. Owners, the rules' states and the fixes are as they are when it is made.
type Report struct {
	Period

	Tenant      catalog.Tenant
	Scope       []string // The names of the owners, sources and datasets that it keeps to.
	GeneratedAt time.Time
	Overall     *Group
	Dimensions  []*Group // One for each of quality.Dimensions.
	Sources     []*Group // The lowest score first, as are Teams.
	Teams       []*Group
	Incidents   Incidents
	Fixes       []Fix
}

// Incidents counts those that are open now, and those that opened and closed in the period.
type Incidents struct {
	Open, Opened, Closed int
	Median               time.Duration // How long the closed ones lasted.
}

// Facts are what a report needs beside its rules.
type Facts struct {
	Incidents Incidents
	Unchecked []catalog.DatasetID // The FixesOfAKind most read tables that have no rule.
}

// Store reads results.
type Store interface {
	// Survey reads one moment of the record, and calls each for every rule in a scope.
	Survey(ctx context.Context, tenant catalog.Tenant, scope quality.Scope, period Period, each func(History)) (Facts, error)
}

// Catalog reads what was collected. Package pgcatalog implements it, and documents each method.
type Catalog interface {
	Sources(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
	Datasets(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error)
}

// Owners reads who owns what. Package pggovernance implements it, and documents each method.
type Owners interface {
	Owners(context.Context, catalog.Tenant, []catalog.OwnerID) (map[catalog.OwnerID]governance.Owner, error)
	DatasetOwnerships(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]governance.Ownership, error)
}

// Service is safe for concurrent use. All its fields are required.
type Service struct {
	Store     Store
	Catalog   Catalog
	Owners    Owners
	Lineage   *lineage.Service
	Incidents *incident.Service
}

// Report takes time in proportion to the rules in the scope, and holds only its groups and the troubled datasets.
func (s *Service) Report(ctx context.Context, tenant catalog.Tenant, scope quality.Scope, period Period) (*Report, error) {
	r := &Report{Period: period, Tenant: tenant, GeneratedAt: catalog.Instant(time.Now()), Overall: newGroup(period)}
	dimensions := lo.Associate(quality.Dimensions(), func(d quality.Dimension) (quality.Dimension, *Group) {
		g := newGroup(period)
		g.Name, g.Dimension, r.Dimensions = reportfile.Word(string(d)), d, append(r.Dimensions, g)
		return d, g
	})
	bySource, byTeam, troubled := groups[catalog.SourceID]{}, groups[catalog.OwnerID]{}, troubles{}
	facts, err := s.Store.Survey(ctx, tenant, scope, period, func(h History) {
		if !h.Active && len(h.Counts) == 0 {
			return
		}
		r.Overall.add(h)
		dimensions[h.Dimension].add(h)
		bySource.add(h.Source, period, h)
		for _, team := range lo.CoalesceSliceOrEmpty(h.Teams, []catalog.OwnerID{{}}) {
			byTeam.add(team, period, h)
		}
		troubled.add(h)
	})
	if err != nil {
		return nil, err
	}
	sources, sourcesErr := s.Catalog.Sources(ctx, tenant, append(lo.Keys(bySource), scope.Sources...))
	owners, ownersErr := s.Owners.Owners(ctx, tenant, append(lo.Keys(byTeam), scope.Owners...))
	datasets, datasetsErr := s.Catalog.Datasets(ctx, tenant, scope.Datasets)
	if err := cmp.Or(sourcesErr, ownersErr, datasetsErr); err != nil {
		return nil, err
	}
	r.Scope = slices.Concat(
		lo.Map(scope.Owners, func(id catalog.OwnerID, _ int) string { return shownName(owners[id]) }),
		lo.Map(scope.Sources, func(id catalog.SourceID, _ int) string { return sources[id].Name }),
		lo.Map(scope.Datasets, func(id catalog.DatasetID, _ int) string { return datasets[id].Name }),
	)
	r.Sources = bySource.ranked(func(id catalog.SourceID, g *Group) { g.Source, g.Name = id, sources[id].Name })
	r.Teams = byTeam.ranked(func(id catalog.OwnerID, g *Group) { g.Team, g.Name = id, shownName(owners[id]) })
	r.Incidents = facts.Incidents
	r.Fixes, err = s.fixes(ctx, r, troubled, facts.Unchecked)
	return r, err
}

// File returns the report as a file.
func (r *Report) File(format reportfile.Format) (reportfile.File, error) {
	var content strings.Builder
	err := lo.Ternary(format == reportfile.CSV, writeTable, writePage)(&content, r)
	return reportfile.New("quality", r.From, r.To, format, content.String()), err
}

func shownName(o governance.Owner) string { return cmp.Or(o.DisplayName, o.Name) }
