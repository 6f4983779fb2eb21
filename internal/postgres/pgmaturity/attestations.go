package pgmaturity

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Attestations implements maturity.Reader.
func (r reader) Attestations(ctx context.Context, tenant catalog.Tenant, ids []catalog.AttestationID) (map[catalog.AttestationID]maturity.Attestation, error) {
	all, err := r.queries.AttestationsShow(ctx, tenant, ids)
	return lo.KeyBy(all, func(a maturity.Attestation) catalog.AttestationID { return a.ID }), postgres.Error(err)
}

// OpenAttestations implements maturity.Reader.
func (r reader) OpenAttestations(ctx context.Context, tenant catalog.Tenant, framework string, teams []catalog.OwnerID) ([]maturity.Attestation, error) {
	all, err := r.queries.AttestationsOpen(ctx, tenant, framework, teams)
	return all, postgres.Error(err)
}

// AttestationPage returns the first attestations that pass a filter at a time, and follow a position unless that is zero.
func (s *Store) AttestationPage(
	ctx context.Context, tenant catalog.Tenant, filter maturity.AttestationFilter, now time.Time, after maturity.Position, limit int,
) ([]maturity.Attestation, error) {
	all, err := s.queries.AttestationPage(ctx, dbsqlc.AttestationPageParams{
		Tenant: tenant, TeamID: lo.EmptyableToPtr(filter.Team), Framework: filter.Framework, Control: filter.Control, State: string(filter.State), Now: now,
		AfterAt: lo.EmptyableToPtr(after.At), AfterID: catalog.AttestationID(after.ID), RowLimit: int64(limit),
	})
	return all, postgres.Error(err)
}

// AttestationCount counts those that pass a filter at a time.
func (s *Store) AttestationCount(ctx context.Context, tenant catalog.Tenant, filter maturity.AttestationFilter, now time.Time) (int, error) {
	count, err := s.queries.AttestationCount(ctx, dbsqlc.AttestationCountParams{
		Tenant: tenant, TeamID: lo.EmptyableToPtr(filter.Team), Framework: filter.Framework, Control: filter.Control, State: string(filter.State), Now: now,
	})
	return int(count), postgres.Error(err)
}

func (t tx) SaveAttestation(ctx context.Context, tenant catalog.Tenant, a maturity.Attestation) error {
	if err := t.queries.AttestationSave(ctx, dbsqlc.AttestationSaveParams{
		Tenant: tenant, ID: a.ID, TeamID: a.Team, Framework: a.Framework, Control: a.Control, State: string(a.State),
		AttestedAt: a.By.At, ExpiresAt: a.ExpiresAt, Body: a,
	}); err != nil {
		return err
	}
	return t.queries.AttestationsTrim(ctx, dbsqlc.AttestationsTrimParams{
		Tenant: tenant, TeamID: a.Team, Framework: a.Framework, Control: a.Control, Kept: maturity.KeptAttestations,
	})
}
