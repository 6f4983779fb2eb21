// Package securityreport sums up a period for a security officer: where sensitive data is, who was let at it, and who
// reached for it. It writes that as a page and as a table.
package securityreport

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/reportfile"
	"github.com/headwater-catalog/headwater/internal/usage"
)

const (
	defaultDays = 30
	maxDays     = 366
)

// Topic is what a section lists. The schema describes each.
type Topic string

// The topics.
const (
	Alerts           Topic = "ALERTS"
	SensitiveData    Topic = "SENSITIVE_DATA"
	Copies           Topic = "COPIES"
	Requests         Topic = "REQUESTS"
	Approvals        Topic = "APPROVALS"
	Expiries         Topic = "EXPIRIES"
	UnapprovedGrants Topic = "UNAPPROVED_GRANTS"
	Reads            Topic = "READS"
	Previews         Topic = "PREVIEWS"
	Downloads        Topic = "DOWNLOADS"
	Denials          Topic = "DENIALS"
)

// Topics returns all, in the order of a report.
func Topics() []Topic {
	return []Topic{Alerts, SensitiveData, Copies, Requests, Approvals, Expiries, UnapprovedGrants, Reads, Previews, Downloads, Denials}
}

// Report is of one moment. What is labelled and granted is as it is then, whatever the period.
type Report struct {
	usage.Period

	Tenant      catalog.Tenant
	GeneratedAt time.Time
	Levels      []LevelCount // The highest first.
	Activity    []Series
	Sections    []Section
}

// LevelCount counts each column once, at its highest level.
type LevelCount struct {
	Level                     governance.Level
	Name                      string // The tenant's, if it has one.
	Datasets, Columns, Copies int
}

// Series is the events of one kind on each day that the period touches, in UTC.
type Series struct {
	Kind   audit.Kind
	Counts []int64
}

// Section is the first entries on a topic.
type Section struct {
	Topic      Topic
	Total      int64 // Of things or events, of which an entry may sum several.
	EntryCount int
	Entries    []Entry
}

// Entry is a line of a section. A field that its topic has no use for is zero.
type Entry struct {
	At      time.Time
	Who     string
	Dataset catalog.DatasetID
	Ref     catalog.DatasetRef
	Columns []string
	Level   governance.Level
	What    string
	Note    string
	Count   int64
}

// Store reads what a report shows.
type Store interface {
	// Facts reads one moment of the record, with up to limit entries on each topic.
	Facts(ctx context.Context, tenant catalog.Tenant, period usage.Period, limit int) (Facts, error)
}

// Facts leave out what there is nothing of.
type Facts struct {
	Levels     map[governance.Level]LevelCount
	LevelNames map[governance.Level]string
	Days       map[audit.Kind]map[int64]int64 // By the Unix time of a day's start.
	Sections   map[Topic]Section
}

// Service is safe for concurrent use.
type Service struct {
	store    Store
	recorder audit.Recorder
}

// New returns a service on store, whose files recorder is told of.
func New(store Store, recorder audit.Recorder) *Service { return &Service{store, recorder} }

// Report sums up a period, with up to limit entries on each topic. By default it ends with today, and has 30 days.
func (s *Service) Report(ctx context.Context, tenant catalog.Tenant, from, to *time.Time, limit int) (Report, error) {
	r := Report{Tenant: tenant, GeneratedAt: catalog.Instant(time.Now())}
	r.To = catalog.Instant(lo.FromPtrOr(to, usage.DayOf(r.GeneratedAt).Add(usage.Day)))
	r.From = catalog.Instant(lo.FromPtrOr(from, r.To.Add(-defaultDays*usage.Day)))
	switch {
	case !r.From.Before(r.To):
		return r, catalog.Invalid("the period must start before it ends, and is from %s to %s", reportfile.Stamp(r.From), reportfile.Stamp(r.To))
	case r.To.Sub(r.From) > maxDays*usage.Day:
		return r, catalog.LimitExceeded("the period is longer than the limit of %d days", maxDays)
	}
	facts, err := s.store.Facts(ctx, tenant, r.Period, limit)
	if err != nil {
		return r, err
	}
	for _, level := range governance.Levels() {
		count := facts.Levels[level]
		count.Level, count.Name = level, facts.LevelNames[level]
		r.Levels = append([]LevelCount{count}, r.Levels...)
	}
	days := r.Days()
	for _, kind := range audit.Kinds() {
		r.Activity = append(r.Activity, Series{kind, lo.Map(days, func(day time.Time, _ int) int64 { return facts.Days[kind][day.Unix()] })})
	}
	for _, topic := range Topics() {
		section := facts.Sections[topic]
		section.Topic = topic
		r.Sections = append(r.Sections, section)
	}
	return r, nil
}

// Days returns the start of each day that the period touches, in UTC.
func (r Report) Days() (days []time.Time) {
	for day := usage.DayOf(r.From); day.Before(r.To); day = day.Add(usage.Day) {
		days = append(days, day)
	}
	return days
}
