package resolvers

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) Incidents(ctx context.Context, given *model.QualityScope, open *bool, first int, after *string) (*loaders.IncidentConnection, error) {
	scope, err := q.qualityScope(ctx, given)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).IncidentPage(ctx, incident.Filter{Scope: scope, Open: open}, first, after)
}

func (q query) Incident(ctx context.Context, id string) (*loaders.Incident, error) {
	return loaders.ByID(ctx, id, q.load(ctx).Incidents)
}

func (m mutation) AcknowledgeIncident(ctx context.Context, input model.AcknowledgeIncidentInput) (*model.IncidentPayload, error) {
	dataset, err := parseID[catalog.DatasetID](input.Dataset)
	if err != nil {
		return nil, err
	}
	word := incident.Acknowledgement{Author: auth.PrincipalOf(ctx).Name, Note: lo.FromPtr(input.Note)}
	id, err := m.services.Reads.Quality.Incidents.Acknowledge(ctx, tenant(ctx), dataset, word)
	if err != nil {
		return nil, err
	}
	acknowledged, err := written(ctx, m, id, m.load(ctx).Incidents)
	return &model.IncidentPayload{Incident: acknowledged}, err
}
