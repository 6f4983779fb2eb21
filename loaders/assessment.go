package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/page"
)

// The connection of assessments, and its edge.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	AssessmentConnection = Connection[*Assessment]
	AssessmentEdge       = Edge[*Assessment]
)

// Assessment is a team's application for a level, and what became of it.
type Assessment struct {
	ID, TeamName, Framework  string
	TargetLevel              int
	State                    maturity.AssessmentState
	AppliedBy                string
	AppliedAt                time.Time
	Note, ClosedBy, Findings *string
	ClosedAt                 *time.Time
	Level                    *int
	Score                    *float64

	stored maturity.Assessment
	in     member[catalog.AssessmentID, Assessment]
}

// NewAssessments returns the entities of assessments that are at hand.
func (l *Loader) NewAssessments(all []maturity.Assessment) []*Assessment {
	idOf := func(a maturity.Assessment) catalog.AssessmentID { return a.ID }
	return enrol(l, all, idOf, func(a maturity.Assessment, in member[catalog.AssessmentID, Assessment]) *Assessment {
		closing, grade := lo.FromPtr(a.Closing), lo.FromPtr(a.Grade)
		return &Assessment{
			ID: a.ID.String(), TeamName: a.TeamName, Framework: a.Framework, TargetLevel: a.TargetLevel, State: a.State,
			AppliedBy: a.By.Name, AppliedAt: a.By.At, Note: optional(a.By.Note),
			ClosedBy: optional(closing.Name), ClosedAt: optional(closing.At), Findings: optional(closing.Note),
			Level: when(a.Grade != nil, grade.Level), Score: when(a.Grade != nil, grade.Score), stored: a, in: in,
		}
	})
}

// Assessments returns the one with each id, or nil.
func (l *Loader) Assessments(ctx context.Context, ids []catalog.AssessmentID) ([]*Assessment, error) {
	return fetch(ctx, l, ids, l.stores.Maturity.Store.Assessments, l.NewAssessments)
}

// AssessmentPage returns a page of those that pass a filter, the latest first.
func (l *Loader) AssessmentPage(ctx context.Context, filter maturity.AssessmentFilter, first int, after *string) (*AssessmentConnection, error) {
	window, err := page.Open[maturity.Position](pageRequest(first, after), "assessments", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	store := l.stores.Maturity.Store
	found, err := store.AssessmentPage(ctx, l.tenant, filter, lo.FromPtr(window.After), window.Limit())
	cut := page.Cut(window, found, 0, func(a maturity.Assessment) maturity.Position {
		return maturity.Position{At: a.By.At, ID: catalog.EntityID(a.ID)}
	})
	return &AssessmentConnection{
		page:  page.WithItems(cut, l.NewAssessments(cut.Items)),
		count: func(ctx context.Context) (int, error) { return store.AssessmentCount(ctx, l.tenant, filter) },
	}, err
}

// Team returns nil once it has been removed.
func (a *Assessment) Team(ctx context.Context) (*Owner, error) {
	return follow(ctx, a.in, "team", func(a *Assessment) catalog.OwnerID { return a.stored.Team }, a.in.cohort.Owners)
}

// Result returns what the assessor found, or nil.
func (a *Assessment) Result(ctx context.Context) (*MaturityResult, error) {
	return related(a.in, "result", func(c *cohort[catalog.AssessmentID, Assessment]) (map[catalog.AssessmentID]*MaturityResult, error) {
		results, err := c.stores.Maturity.Store.Results(ctx, c.tenant, c.ids)
		return newMaturityResults(c.Loader, results, true), err
	})
}

// AssessRefusal returns why the caller may not assess it, or nil.
func (a *Assessment) AssessRefusal(ctx context.Context) (*string, error) {
	rights, err := maturityRights(ctx, a.in, func(a *Assessment) maturity.Signature { return a.stored.By })
	return refusal(a.stored.Ended(), "an assessment", rights.Assess(a.stored)), err
}
