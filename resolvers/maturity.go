package resolvers

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
	"github.com/headwater-catalog/headwater/loaders"
)

func (r root) assessor() *maturity.Service { return r.services.Reads.Maturity.Service }

func (q query) MaturityFrameworks(ctx context.Context) ([]*maturity.Framework, error) {
	all, err := q.assessor().Frameworks(ctx, tenant(ctx))
	return lo.ToSlicePtr(all), err
}

func (q query) MaturityFramework(ctx context.Context, name string) (*maturity.Framework, error) {
	f, err := q.assessor().Framework(ctx, name)
	if catalog.CodeOf(err) == catalog.CodeNotFound {
		return nil, nil
	}
	return &f, err
}

func (query) MaturityMeasures(context.Context) ([]*measure.Measure, error) { return measure.All(), nil }

func (q query) Maturity(ctx context.Context, team, name string) (*loaders.MaturityStanding, error) {
	id, err := parseID[catalog.OwnerID](team)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).MaturityStanding(ctx, id, name)
}

func (q query) MaturityStandings(ctx context.Context, name string, first int, after *string) (*loaders.MaturityStandingConnection, error) {
	return q.load(ctx).MaturityStandings(ctx, name, first, after)
}

func (q query) MaturityShortfall(ctx context.Context, team, name string, first int, after *string) (*loaders.DatasetConnection, error) {
	id, err := parseID[catalog.OwnerID](team)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).MaturityShortfall(ctx, id, name, first, after)
}

func (q query) Attestations(
	ctx context.Context, team, name, control *string, state *maturity.AttestationState, first int, after *string,
) (*loaders.AttestationConnection, error) {
	id, err := optionalOwner(team)
	if err != nil {
		return nil, err
	}
	filter := maturity.AttestationFilter{
		Team: id, Framework: framework.Name(lo.FromPtr(name)), Control: framework.Key(lo.FromPtr(control)), State: lo.FromPtr(state),
	}
	return q.load(ctx).AttestationPage(ctx, filter, first, after)
}

func (q query) Assessments(ctx context.Context, team, name *string, state *maturity.AssessmentState, first int, after *string) (*loaders.AssessmentConnection, error) {
	id, err := optionalOwner(team)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).AssessmentPage(ctx, maturity.AssessmentFilter{Team: id, Framework: framework.Name(lo.FromPtr(name)), State: lo.FromPtr(state)}, first, after)
}

func (q query) Assessment(ctx context.Context, id string) (*loaders.Assessment, error) {
	return loaders.ByID(ctx, id, q.load(ctx).Assessments)
}

func (m mutation) LoadMaturityFramework(ctx context.Context, input model.LoadMaturityFrameworkInput) (*maturity.Loading, error) {
	return m.assessor().Load(ctx, input.File, input.DryRun)
}

func (m mutation) RemoveMaturityFramework(ctx context.Context, input model.RemoveMaturityFrameworkInput) (*model.RemovedPayload, error) {
	return &model.RemovedPayload{ID: input.Name}, m.assessor().Remove(ctx, input.Name)
}

func (m mutation) AttestControl(ctx context.Context, input model.AttestControlInput) (*model.AttestationPayload, error) {
	return changeAttestation(ctx, m, input.Team, func(team catalog.OwnerID) (maturity.Attestation, error) {
		return m.assessor().Attest(ctx, maturity.Claim{
			Team: team, Framework: input.Framework, Control: input.Control, Evidence: input.Evidence, Links: input.Links, ExpiresAt: input.ExpiresAt,
		})
	})
}

func (m mutation) ReviewAttestation(ctx context.Context, input model.ReviewAttestationInput) (*model.AttestationPayload, error) {
	return changeAttestation(ctx, m, input.Attestation, func(id catalog.AttestationID) (maturity.Attestation, error) {
		return m.assessor().Review(ctx, id, input.Accept, lo.FromPtr(input.Note))
	})
}

func (m mutation) WithdrawAttestation(ctx context.Context, input model.WithdrawAttestationInput) (*model.AttestationPayload, error) {
	return changeAttestation(ctx, m, input.Attestation, func(id catalog.AttestationID) (maturity.Attestation, error) {
		return m.assessor().WithdrawAttestation(ctx, id)
	})
}

func (m mutation) ApplyForAssessment(ctx context.Context, input model.ApplyForAssessmentInput) (*model.AssessmentPayload, error) {
	return changeAssessment(ctx, m, input.Team, func(team catalog.OwnerID) (maturity.Assessment, error) {
		return m.assessor().Apply(ctx, maturity.Application{Team: team, Framework: input.Framework, TargetLevel: input.TargetLevel, Note: lo.FromPtr(input.Note)})
	})
}

func (m mutation) WithdrawApplication(ctx context.Context, input model.WithdrawApplicationInput) (*model.AssessmentPayload, error) {
	return changeAssessment(ctx, m, input.Assessment, func(id catalog.AssessmentID) (maturity.Assessment, error) {
		return m.assessor().WithdrawApplication(ctx, id)
	})
}

func (m mutation) AssessApplication(ctx context.Context, input model.AssessApplicationInput) (*model.AssessmentPayload, error) {
	return changeAssessment(ctx, m, input.Assessment, func(id catalog.AssessmentID) (maturity.Assessment, error) {
		return m.assessor().Assess(ctx, id, lo.FromPtr(input.Findings))
	})
}

func changeAttestation[K catalog.IDKind](
	ctx context.Context, m mutation, subject string, act func(catalog.ID[K]) (maturity.Attestation, error),
) (*model.AttestationPayload, error) {
	id, err := parseID[catalog.ID[K]](subject)
	if err != nil {
		return nil, err
	}
	a, err := act(id)
	return &model.AttestationPayload{Attestation: m.load(ctx).NewAttestations([]maturity.Attestation{a})[0]}, err
}

func changeAssessment[K catalog.IDKind](
	ctx context.Context, m mutation, subject string, act func(catalog.ID[K]) (maturity.Assessment, error),
) (*model.AssessmentPayload, error) {
	id, err := parseID[catalog.ID[K]](subject)
	if err != nil {
		return nil, err
	}
	a, err := act(id)
	return &model.AssessmentPayload{Assessment: m.load(ctx).NewAssessments([]maturity.Assessment{a})[0]}, err
}
