package maturity

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
)

// KeptAssessments is how many of each state a team keeps under a framework.
const KeptAssessments = 25

// Assessment is a team's application for a level, and what became of it. Its JSON form is stored.
type Assessment struct {
	ID          catalog.AssessmentID `json:"id"`
	Team        catalog.OwnerID      `json:"-"` // Zero once it has been removed.
	TeamName    string               `json:"teamName"`
	Framework   string               `json:"framework"`
	TargetLevel int                  `json:"targetLevel"`
	State       AssessmentState      `json:"state"`
	By          Signature            `json:"by"`
	Closing     *Signature           `json:"closing,omitempty"`
	Grade       *Grade               `json:"grade,omitempty"` // That of its result.
}

// AssessmentState says how far an application has come.
type AssessmentState string

// The states.
const (
	Applied   AssessmentState = "APPLIED"
	Passed    AssessmentState = "PASSED"
	Failed    AssessmentState = "FAILED"
	Retracted AssessmentState = "WITHDRAWN"
)

// Ended returns why the application can no longer be assessed or withdrawn, or nil.
func (a *Assessment) Ended() error {
	if a.State != Applied {
		return catalog.Conflict("the application is closed, as %s", strings.ToLower(string(a.State)))
	}
	return nil
}

// AssessmentFilter selects assessments. A zero field selects all.
type AssessmentFilter struct {
	Team      catalog.OwnerID
	Framework string
	State     AssessmentState
}

// Application is what a team asks for.
type Application struct {
	Team        catalog.OwnerID
	Framework   string
	TargetLevel int
	Note        string
}

// Apply asks for a team to be assessed. The team need not have the level yet.
func (s *Service) Apply(ctx context.Context, application Application) (a Assessment, err error) {
	tenant := tenantOf(ctx)
	note, err := tidyText("the note", application.Note)
	if err != nil {
		return a, err
	}
	err = s.store.Write(ctx, tenant, func(tx Tx) error {
		team, err := s.findActiveTeam(ctx, tx, application.Team)
		if err != nil {
			return err
		}
		rights, err := s.permit(ctx, tx, "applyForAssessment", actingFor(team.ID))
		if err != nil {
			return err
		}
		f, err := findFramework(ctx, tx, application.Framework)
		if err != nil {
			return err
		}
		if err := CheckLevel(f.Framework, application.TargetLevel); err != nil {
			return err
		}
		switch open, err := tx.AssessmentCount(ctx, tenant, AssessmentFilter{team.ID, f.Name, Applied}); {
		case err != nil:
			return err
		case open > 0:
			return catalog.Conflict("%q has already applied under %q: withdraw that first", team.Name, f.Name)
		}
		a = Assessment{
			ID: randomID[catalog.AssessmentID](), Team: team.ID, TeamName: team.Name, Framework: f.Name,
			TargetLevel: application.TargetLevel, State: Applied, By: rights.sign(s.now(), note),
		}
		return tx.SaveAssessment(ctx, tenant, a, nil)
	})
	return a, err
}

// CheckLevel refuses a level that a framework does not have.
func CheckLevel(f *framework.Framework, level int) error {
	if level < 1 || level > len(f.Levels) {
		return catalog.Invalid("there is no level %d: those of %q go from 1 to %d", level, f.Name, len(f.Levels))
	}
	return nil
}

// Assess measures the team of an application, and freezes the result. The controls decide, and not the assessor.
func (s *Service) Assess(ctx context.Context, id catalog.AssessmentID, findings string) (a Assessment, err error) {
	tenant := tenantOf(ctx)
	if findings, err = tidyText("the findings", findings); err != nil {
		return a, err
	}
	if a, err = find(ctx, id, s.store.Assessments); err != nil {
		return a, err
	}
	rights, err := s.permit(ctx, s.store, "assessApplication", func(r Rights) string { return r.Assess(a) }, a.By)
	if err != nil {
		return a, err
	}
	if err := a.Ended(); err != nil {
		return a, err
	}
	// The survey holds no lock, so it reads every fact: the framework may change before the lock is taken.
	tallies, err := s.tallies(ctx, tenant, ^measure.Facts(0))
	if err != nil {
		return a, err
	}
	return s.conclude(ctx, id, func(tx Tx, a *Assessment) (*Result, error) {
		if a.Team.IsZero() {
			return nil, catalog.Conflict("%q has been removed: withdraw its application", a.TeamName)
		}
		if _, err := s.findActiveTeam(ctx, tx, a.Team); err != nil {
			return nil, err
		}
		f, err := findFramework(ctx, tx, a.Framework)
		if err != nil {
			return nil, err
		}
		attestations, err := tx.OpenAttestations(ctx, tenant, f.Name, []catalog.OwnerID{a.Team})
		if err != nil {
			return nil, err
		}
		evidence := Evidence{tallies[a.Team], attestations}
		if err := checkAttested(Judge(f.Framework, evidence, s.now(), rights.caller.Permissions)); err != nil {
			return nil, err
		}
		// Everybody can read the result, so it has no restricted reading.
		result := Judge(f.Framework, evidence, s.now(), nil)
		a.State = lo.Ternary(result.Level >= a.TargetLevel, Passed, Failed)
		a.Grade, a.Closing = &result.Grade, new(rights.sign(result.At, findings))
		return result, nil
	})
}

// checkAttested refuses to confirm a level that rests on an attestation which the assessor can see to be untrue by now.
func checkAttested(seen *Result) error {
	for d, domain := range seen.Framework.Domains {
		for c, control := range domain.Controls {
			if r := seen.Domains[d].Controls[c].Reading; control.Level <= seen.Level && r != nil && r.short() {
				return catalog.Conflict("%s is attested, but %s; have that mended, or reject the attestation", control.Key, r.shortfall())
			}
		}
	}
	return nil
}

// WithdrawApplication takes back one that is open.
func (s *Service) WithdrawApplication(ctx context.Context, id catalog.AssessmentID) (Assessment, error) {
	return s.conclude(ctx, id, func(tx Tx, a *Assessment) (*Result, error) {
		rights, err := s.permit(ctx, tx, "withdrawApplication", actingFor(a.Team))
		a.State, a.Closing = Retracted, new(rights.sign(s.now(), ""))
		return nil, err
	})
}

// conclude closes an application that is open. Nothing changes it afterwards.
func (s *Service) conclude(ctx context.Context, id catalog.AssessmentID, end func(Tx, *Assessment) (*Result, error)) (a Assessment, err error) {
	err = s.store.Write(ctx, tenantOf(ctx), func(tx Tx) (err error) {
		if a, err = find(ctx, id, tx.Assessments); err != nil {
			return err
		}
		if err := a.Ended(); err != nil {
			return err
		}
		result, err := end(tx, &a)
		if err != nil {
			return err
		}
		return tx.SaveAssessment(ctx, tenantOf(ctx), a, result)
	})
	return a, err
}
