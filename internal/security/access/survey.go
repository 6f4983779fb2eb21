package access

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

const (
	surveyEvery   = 15 * time.Minute
	surveyRetry   = time.Minute
	surveyTimeout = 2 * time.Minute
)

// Survey is the state of the listing of one source's grants.
type Survey struct {
	Source      catalog.SourceID
	CollectedAt *time.Time
	Unreached   []string // The databases that it leaves out.
	Failure     string   // Of the last try, redacted.
	Pending     bool     // Another is due, or under way.
}

// Standing says whether a grant rests on an approval. The schema describes each.
type Standing string

// The standings.
const (
	Backed     Standing = "APPROVED"
	Outgrown   Standing = "OUTGROWN"
	Unapproved Standing = "UNAPPROVED"
)

// Finding is a grant, as the catalog judged it when it was listed. Its JSON form is stored.
type Finding struct {
	grant.Grant

	Source   catalog.SourceID  `json:"source"`
	Dataset  catalog.DatasetID `json:"dataset,omitzero"` // Set if it is on one table of the catalog.
	Level    governance.Level  `json:"level,omitempty"`  // The highest among the labels that it covers.
	Standing Standing          `json:"standing"`
}

// FindingFilter selects findings. A zero field selects all.
type FindingFilter struct {
	Source catalog.SourceID
	// Dataset also selects the grants on all of Database.
	Dataset  catalog.DatasetID
	Database string
	Approved *bool
}

// FindingPosition is a finding's place in a list.
type FindingPosition struct {
	Rank string
	ID   catalog.Digest
}

// Position puts the most sensitive first and, within a level, what somebody granted before what comes with a role.
func (f Finding) Position() FindingPosition {
	levels := governance.Levels()
	return FindingPosition{ID: catalog.DigestOf(f), Rank: fmt.Sprintf("%d %s %.100s %.100s %.100s %.100s",
		len(levels)-slices.Index(levels, f.Level), f.Kind, f.Database, f.Schema, f.Table, f.Grantee)}
}

// Resurvey has a source's grants listed soon. One without a connection for that is a Conflict.
func (s *Service) Resurvey(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID) error {
	if _, err := s.connections.Open(ctx, tenant, source, connection.Grant); err != nil {
		return err
	}
	return s.store.Write(ctx, tenant, func(tx Tx) error { return tx.WakeSurvey(ctx, tenant, source, now()) })
}

// Survey lists the grants of every source that is due.
func (s *Service) Survey(ctx context.Context) error {
	return queue{claim: s.store.ClaimSurvey, work: s.survey, timeout: surveyTimeout}.drain(ctx)
}

func (s *Service) survey(ctx, inSource context.Context, claim Claim) error {
	datasets, err := s.store.PresentDatasets(ctx, claim.Tenant, claim.Source)
	if err != nil {
		return err
	}
	a := appraiser{source: claim.Source, tables: map[place]catalog.Dataset{}}
	for _, dataset := range datasets {
		if t, err := targetOf(dataset); err == nil {
			a.tables[place{t.Database, t.Schema, t.Table}] = dataset
		}
	}
	databases := lo.Uniq(lo.MapToSlice(a.tables, func(p place, _ catalog.Dataset) string { return p.database }))
	slices.Sort(databases)

	survey := Survey{Source: claim.Source, CollectedAt: new(now())}
	var listing grant.Listing
	link, driver, err := s.open(inSource, claim)
	if err == nil {
		listing, err = driver.List(inSource, link.Reveal(), databases, "")
	}
	switch {
	case stopping(inSource):
		return s.store.FailSurvey(ctx, claim, "", now())
	case err != nil:
		return s.store.FailSurvey(ctx, claim, storable(link.Redact(err.Error())), now().Add(surveyRetry))
	}
	if err := a.load(ctx, s.store, claim.Tenant); err != nil {
		return err
	}
	survey.Unreached = listing.Unreached
	return s.store.SaveFindings(ctx, claim, survey, lo.FlatMap(listing.Grants, a.appraise), now().Add(surveyEvery))
}

type place struct{ database, schema, table string }

type holding struct {
	place

	account grant.Account
}

// appraiser judges the grants of one source.
type appraiser struct {
	source    catalog.SourceID
	tables    map[place]catalog.Dataset
	grades    map[place]grades
	databases map[string]governance.Level
	requests  map[holding][]Request
}

func (a *appraiser) load(ctx context.Context, read Reader, tenant catalog.Tenant) error {
	labels, err := read.ColumnLevels(ctx, tenant, lo.MapToSlice(a.tables, func(_ place, d catalog.Dataset) catalog.DatasetID { return d.ID }))
	if err != nil {
		return err
	}
	a.grades, a.databases = map[place]grades{}, map[string]governance.Level{}
	for p, dataset := range a.tables {
		a.grades[p] = gradesOf(dataset.Platform, labels[dataset.ID])
		a.databases[p.database] = a.databases[p.database].Max(a.grades[p].highest(nil))
	}
	open, err := read.OpenRequests(ctx, tenant, OpenFilter{Source: a.source, States: []State{Approved, Granted, GrantFailed}})
	a.requests = lo.GroupBy(open, func(r Request) holding {
		return holding{place{r.Target.Database, r.Target.Schema, r.Target.Table}, r.Account}
	})
	return err
}

// appraise splits a grant whose columns differ in their standing.
func (a *appraiser) appraise(g grant.Grant, _ int) []Finding {
	at := place{g.Database, g.Schema, g.Table}
	whole := Finding{Grant: g, Source: a.source, Standing: Unapproved}
	if g.Table == "" {
		for _, database := range g.Databases {
			whole.Level = whole.Level.Max(a.databases[database])
		}
		return []Finding{whole}
	}
	var requests []Request
	if g.Kind == grant.Granted && !g.Everyone && len(g.Members) == 0 {
		requests = a.requests[holding{at, g.Grantee}]
	}
	grades := a.grades[at]
	whole.Dataset = a.tables[at].ID
	if g.Columns == nil {
		whole.Level, whole.Standing = grades.highest(nil), standingOf(requests, "", grades.highest(nil))
		return []Finding{whole}
	}
	byStanding := lo.GroupBy(g.Columns, func(key string) Standing { return standingOf(requests, key, grades.highest([]string{key})) })
	return lo.MapToSlice(byStanding, func(standing Standing, columns []string) Finding {
		part := whole
		part.Columns, part.Level, part.Standing = columns, grades.highest(columns), standing
		return part
	})
}

// standingOf judges a column of some level or, for "", the whole table.
func standingOf(requests []Request, column string, level governance.Level) Standing {
	var approvedFor governance.Level
	for _, r := range requests {
		if r.Target.Columns == nil || slices.Contains(r.Target.Columns, column) {
			approvedFor = approvedFor.Max(r.Level)
		}
	}
	if approvedFor == "" {
		return Unapproved
	}
	return lo.Ternary(approvedFor.Max(level) == approvedFor, Backed, Outgrown)
}
