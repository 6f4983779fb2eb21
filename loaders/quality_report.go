package loaders

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/qualityreport"
)

// QualityReport sums up the results of some rules.
type QualityReport struct {
	*qualityreport.Report

	loader *Loader
}

// QualityGroup is some rules, and how they did.
type QualityGroup struct {
	*qualityreport.Group

	Dimension *quality.Dimension
	Source    *Source
	Team      *Owner
}

// QualityFix is something to do to one dataset.
type QualityFix struct {
	qualityreport.Fix

	Dataset  *Dataset
	Incident *Incident
}

// NewQualityReport returns the entity of a report that is at hand.
func (l *Loader) NewQualityReport(r *qualityreport.Report) *QualityReport {
	return &QualityReport{r, l}
}

func newQualityGroup(g *qualityreport.Group) *QualityGroup {
	return &QualityGroup{Group: g, Dimension: optional(g.Dimension)}
}

// Overall returns the group of all rules.
func (r *QualityReport) Overall() *QualityGroup { return newQualityGroup(r.Report.Overall) }

// Dimensions returns the group of each.
func (r *QualityReport) Dimensions() []*QualityGroup {
	return convert(r.Report.Dimensions, newQualityGroup)
}

// Sources returns the group of each.
func (r *QualityReport) Sources(ctx context.Context) ([]*QualityGroup, error) {
	groups := r.Report.Sources
	found, err := r.loader.Sources(ctx, convert(groups, func(g *qualityreport.Group) catalog.SourceID { return g.Source }))
	return lo.Map(found, func(s *Source, i int) *QualityGroup { return &QualityGroup{Group: groups[i], Source: s} }), err
}

// Teams returns the group of each.
func (r *QualityReport) Teams(ctx context.Context) ([]*QualityGroup, error) {
	groups := r.Report.Teams
	found, err := r.loader.Owners(ctx, convert(groups, func(g *qualityreport.Group) catalog.OwnerID { return g.Team }))
	return lo.Map(found, func(o *Owner, i int) *QualityGroup { return &QualityGroup{Group: groups[i], Team: o} }), err
}

// OpenIncidents returns how many are open now.
func (r *QualityReport) OpenIncidents() int { return r.Incidents.Open }

// OpenedIncidents returns how many opened in the period.
func (r *QualityReport) OpenedIncidents() int { return r.Incidents.Opened }

// ClosedIncidents returns how many closed in the period.
func (r *QualityReport) ClosedIncidents() int { return r.Incidents.Closed }

// SecondsToClose returns the median of how long those lasted, or nil.
func (r *QualityReport) SecondsToClose() *int64 {
	return lo.Ternary(r.Incidents.Closed == 0, nil, new(int64(r.Incidents.Median.Seconds())))
}

// Fixes returns those that would help most.
func (r *QualityReport) Fixes(ctx context.Context) ([]QualityFix, error) {
	fixes := r.Report.Fixes
	datasets, err := r.loader.Datasets(ctx, convert(fixes, func(f qualityreport.Fix) catalog.DatasetID { return f.Dataset.ID }))
	if err != nil {
		return nil, err
	}
	incidents, err := r.loader.Incidents(ctx, convert(fixes, func(f qualityreport.Fix) catalog.IncidentID { return f.Incident }))
	return lo.Map(incidents, func(incident *Incident, i int) QualityFix { return QualityFix{fixes[i], datasets[i], incident} }), err
}
