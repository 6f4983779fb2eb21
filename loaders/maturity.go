package loaders

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
	"github.com/headwater-catalog/headwater/internal/page"
)

// Maturity is what the assessment of teams stands on.
type Maturity struct {
	Service *maturity.Service
	Store   MaturityStore
}

// MaturityStore reads what was attested, assessed and recorded. Package pgmaturity implements it, and documents each method.
type MaturityStore interface {
	AttestationPage(
		ctx context.Context, tenant catalog.Tenant, filter maturity.AttestationFilter, now time.Time, after maturity.Position, limit int,
	) ([]maturity.Attestation, error)
	AttestationCount(ctx context.Context, tenant catalog.Tenant, filter maturity.AttestationFilter, now time.Time) (int, error)
	Assessments(context.Context, catalog.Tenant, []catalog.AssessmentID) (map[catalog.AssessmentID]maturity.Assessment, error)
	AssessmentPage(ctx context.Context, tenant catalog.Tenant, filter maturity.AssessmentFilter, after maturity.Position, limit int) ([]maturity.Assessment, error)
	AssessmentCount(context.Context, catalog.Tenant, maturity.AssessmentFilter) (int, error)
	LatestAssessments(
		ctx context.Context, tenant catalog.Tenant, framework string, teams []catalog.OwnerID, states ...maturity.AssessmentState,
	) ([]maturity.Assessment, error)
	Results(context.Context, catalog.Tenant, []catalog.AssessmentID) (map[catalog.AssessmentID]*maturity.Result, error)
	Days(ctx context.Context, tenant catalog.Tenant, framework string, teams []catalog.OwnerID, since time.Time) (map[catalog.OwnerID][]maturity.Day, error)
}

// The connection of standings, and its edge.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	MaturityStandingConnection = Connection[*MaturityStanding]
	MaturityStandingEdge       = Edge[*MaturityStanding]
)

// MaturityStanding is one team under one framework, which all of its cohort share.
type MaturityStanding struct {
	team      maturity.Team
	framework maturity.Framework
	in        member[catalog.OwnerID, MaturityStanding]
}

type standings = cohort[catalog.OwnerID, MaturityStanding]

func (l *Loader) newStandings(f maturity.Framework, teams ...maturity.Team) []*MaturityStanding {
	return enrol(l, teams, func(t maturity.Team) catalog.OwnerID { return t.ID },
		func(t maturity.Team, in member[catalog.OwnerID, MaturityStanding]) *MaturityStanding {
			return &MaturityStanding{t, f, in}
		})
}

// MaturityStanding returns a team's under a framework.
func (l *Loader) MaturityStanding(ctx context.Context, id catalog.OwnerID, name string) (*MaturityStanding, error) {
	team, err := l.stores.Maturity.Service.Team(ctx, id)
	if err != nil {
		return nil, err
	}
	f, err := l.stores.Maturity.Service.Framework(ctx, name)
	return l.newStandings(f, team)[0], err
}

// MaturityStandings returns a page of all teams' under a framework, by name.
func (l *Loader) MaturityStandings(ctx context.Context, name string, first int, after *string) (*MaturityStandingConnection, error) {
	f, err := l.stores.Maturity.Service.Framework(ctx, name)
	if err != nil {
		return nil, err
	}
	window, err := page.Open[string](pageRequest(first, after), "maturity standings", l.tenant, f.Name)
	if err != nil {
		return nil, err
	}
	teams, err := l.stores.Maturity.Service.Teams(ctx)
	cut := page.Slice(window, teams, func(t maturity.Team) string { return t.Name }, strings.Compare)
	return &MaturityStandingConnection{page: page.WithItems(cut, l.newStandings(f, cut.Items...))}, err
}

// MaturityShortfall returns a page of the datasets in a team's scope that fall short of a measure, by name.
func (l *Loader) MaturityShortfall(ctx context.Context, team catalog.OwnerID, measure string, first int, after *string) (*DatasetConnection, error) {
	window, err := page.Open[browse.DatasetPosition](pageRequest(first, after), "maturity shortfall", team, measure)
	if err != nil {
		return nil, err
	}
	short, total, err := l.stores.Maturity.Service.Shortfall(ctx, team, measure, lo.FromPtr(window.After), window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, short, total, func(p browse.DatasetPosition) browse.DatasetPosition { return p })
	found, err := l.Datasets(ctx, convert(cut.Items, func(p browse.DatasetPosition) catalog.DatasetID { return p.ID }))
	return &DatasetConnection{page: page.WithItems(cut, found)}, err
}

// Team returns the team or group.
func (s *MaturityStanding) Team(ctx context.Context) (*Owner, error) {
	return follow(ctx, s.in, "team", func(s *MaturityStanding) catalog.OwnerID { return s.team.ID }, s.in.cohort.Owners)
}

// Current measures the whole cohort in one pass.
func (s *MaturityStanding) Current(ctx context.Context) (*MaturityResult, error) {
	return related(s.in, "current", func(c *standings) (map[catalog.OwnerID]*MaturityResult, error) {
		results, err := c.stores.Maturity.Service.Results(ctx, s.framework.Framework, c.ids)
		all := newMaturityResults(c.Loader, results, false)
		for _, result := range all {
			result.Framework = s.framework
		}
		return all, err
	})
}

// History returns the recorded days among the last so many, and then today as it is now.
func (s *MaturityStanding) History(ctx context.Context, days int) ([]maturity.Day, error) {
	if days < 1 || days > maturity.KeptDays {
		return nil, catalog.Invalid("days is %d, and must be from 1 to %d", days, maturity.KeptDays)
	}
	current, err := s.Current(ctx)
	if err != nil {
		return nil, err
	}
	today := current.Day()
	recorded, err := related(s.in, lo.T2("history", days), func(c *standings) (map[catalog.OwnerID][]maturity.Day, error) {
		return c.stores.Maturity.Store.Days(ctx, c.tenant, s.framework.Name, c.ids, today.Day.AddDate(0, 0, 1-days))
	})
	return append(lo.Filter(recorded, func(d maturity.Day, _ int) bool { return d.Day.Before(today.Day) }), today), err
}

// Application returns the one that waits, or nil.
func (s *MaturityStanding) Application(ctx context.Context) (*Assessment, error) {
	return s.latest(ctx, "application", maturity.Applied)
}

// LastAssessment returns the latest that passed or failed, or nil.
func (s *MaturityStanding) LastAssessment(ctx context.Context) (*Assessment, error) {
	return s.latest(ctx, "last assessment", maturity.Passed, maturity.Failed)
}

func (s *MaturityStanding) latest(ctx context.Context, key string, states ...maturity.AssessmentState) (*Assessment, error) {
	return related(s.in, key, func(c *standings) (map[catalog.OwnerID]*Assessment, error) {
		latest, err := c.stores.Maturity.Store.LatestAssessments(ctx, c.tenant, s.framework.Name, c.ids, states...)
		return lo.KeyBy(c.NewAssessments(latest), func(a *Assessment) catalog.OwnerID { return a.stored.Team }), err
	})
}

// MayAct reports whether the caller may attest, apply and withdraw for the team.
func (s *MaturityStanding) MayAct(ctx context.Context) (bool, error) {
	rights, err := maturityRights(ctx, s.in, nil)
	return rights.Act(s.team.ID) == "", err
}

// maturityRights returns the caller's, as to what the signers of a cohort did.
func maturityRights[K comparable, T any](ctx context.Context, m member[K, T], signer func(*T) maturity.Signature) (maturity.Rights, error) {
	return related(m, "rights", func(c *cohort[K, T]) (map[K]maturity.Rights, error) {
		var signers []maturity.Signature
		if signer != nil {
			signers = convert(c.members, signer)
		}
		rights, err := c.stores.Maturity.Service.Rights(ctx, signers...)
		return shared(c, rights), err
	})
}

// MaturityResult is a maturity.Result, with its attestations as entities.
type MaturityResult struct {
	*maturity.Result

	Framework    maturity.Framework
	attestations map[catalog.AttestationID]*Attestation
}

// MaturityDomainResult is how a team measures up in one domain.
type MaturityDomainResult struct {
	maturity.Grade

	Domain   *framework.Domain
	Controls []*MaturityControlResult
}

// MaturityControlResult is how a team measures up to one control.
type MaturityControlResult struct {
	*maturity.ControlResult

	Control           *framework.Control
	Accepted, Pending *Attestation
}

// newMaturityResults makes one cohort of the attestations in all results.
func newMaturityResults[K comparable](l *Loader, results map[K]*maturity.Result, frozen bool) map[K]*MaturityResult {
	var all []attestationAt
	for _, result := range results {
		for _, domain := range result.Domains {
			for _, control := range domain.Controls {
				for _, a := range lo.Compact([]*maturity.Attestation{control.Accepted, control.Pending}) {
					all = append(all, attestationAt{a, result.At, frozen})
				}
			}
		}
	}
	byMoment := lo.GroupBy(l.newAttestations(all), func(a *Attestation) int64 { return a.at.UnixMicro() })
	keyed := lo.MapValues(byMoment, func(same []*Attestation, _ int64) map[catalog.AttestationID]*Attestation {
		return lo.KeyBy(same, func(a *Attestation) catalog.AttestationID { return a.stored.ID })
	})
	return lo.MapValues(results, func(r *maturity.Result, _ K) *MaturityResult {
		return &MaturityResult{r, maturity.Framework{Framework: r.Framework}, keyed[r.At.UnixMicro()]}
	})
}

// Domains returns them in the framework's order.
func (r *MaturityResult) Domains() []*MaturityDomainResult {
	return lo.Map(r.Result.Domains, func(found maturity.DomainResult, d int) *MaturityDomainResult {
		domain := &r.Framework.Domains[d]
		return &MaturityDomainResult{found.Grade, domain, lo.Times(len(found.Controls), func(c int) *MaturityControlResult {
			control := &found.Controls[c]
			return &MaturityControlResult{
				control, &domain.Controls[c], r.attestations[lo.FromPtr(control.Accepted).ID], r.attestations[lo.FromPtr(control.Pending).ID],
			}
		})}
	})
}

// Gaps returns the controls that are not met up to a level, by default the next, the lowest first.
func (r *MaturityResult) Gaps(level *int) ([]*MaturityControlResult, error) {
	if level != nil {
		if err := maturity.CheckLevel(r.Framework.Framework, *level); err != nil {
			return nil, err
		}
	}
	gaps := lo.FlatMap(r.Domains(), func(domain *MaturityDomainResult, _ int) []*MaturityControlResult {
		return lo.Filter(domain.Controls, func(c *MaturityControlResult, _ int) bool {
			return c.State != maturity.Met && c.Control.Level <= lo.FromPtrOr(level, r.Level+1)
		})
	})
	slices.SortStableFunc(gaps, func(a, b *MaturityControlResult) int { return cmp.Compare(a.Control.Level, b.Control.Level) })
	return gaps, nil
}
