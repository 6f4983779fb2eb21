package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit/securityreport"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// SecurityReport is a report whose entries lead to their datasets.
type SecurityReport struct {
	From, To, GeneratedAt time.Time
	Levels                []securityreport.LevelCount
	Days                  []time.Time
	Activity              []securityreport.Series
	Sections              []SecurityReportSection
}

// SecurityReportSection is what a report has on one topic.
type SecurityReportSection struct {
	Topic      securityreport.Topic
	Total      int64
	EntryCount int
	Entries    []SecurityReportEntry
}

// SecurityReportEntry is a line of a section.
type SecurityReportEntry struct {
	At        *time.Time
	Who, Note *string
	Dataset   *Dataset
	Columns   []string
	Level     *governance.Level
	What      string
	Count     int64
}

// NewSecurityReport loads the datasets of a report.
func (l *Loader) NewSecurityReport(ctx context.Context, r securityreport.Report) (*SecurityReport, error) {
	ids := lo.FlatMap(r.Sections, func(s securityreport.Section, _ int) []catalog.DatasetID {
		return convert(s.Entries, func(e securityreport.Entry) catalog.DatasetID { return e.Dataset })
	})
	found, err := l.Datasets(ctx, ids)
	if err != nil {
		return nil, err
	}
	datasets := zip(ids, found)
	sections := convert(r.Sections, func(s securityreport.Section) SecurityReportSection {
		return SecurityReportSection{s.Topic, s.Total, s.EntryCount, convert(s.Entries, func(e securityreport.Entry) SecurityReportEntry {
			return SecurityReportEntry{optional(e.At), optional(e.Who), optional(e.Note), datasets[e.Dataset], e.Columns, optional(e.Level), e.What, e.Count}
		})}
	})
	return &SecurityReport{r.From, r.To, r.GeneratedAt, r.Levels, r.Days(), r.Activity, sections}, nil
}
