package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
	"github.com/headwater-catalog/headwater/internal/page"
)

// The connection of attestations, and its edge.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	AttestationConnection = Connection[*Attestation]
	AttestationEdge       = Edge[*Attestation]
)

// Attestation is somebody's word that a team meets a control.
type Attestation struct {
	attestationAt

	ID, Framework, Control              string
	Title                               framework.Text
	State                               maturity.AttestationState
	Evidence, AttestedBy                string
	Links                               []string
	AttestedAt, ExpiresAt               time.Time
	ReviewedBy, ReviewNote, WithdrawnBy *string
	ReviewedAt                          *time.Time

	in member[attestationAt, Attestation]
}

// attestationAt is an attestation as it was at a time. Several assessments can each hold their own copy of one.
type attestationAt struct {
	stored *maturity.Attestation
	at     time.Time
	frozen bool
}

func (l *Loader) newAttestations(all []attestationAt) []*Attestation {
	return enrol(l, all, func(seen attestationAt) attestationAt { return seen }, func(seen attestationAt, in member[attestationAt, Attestation]) *Attestation {
		a, review := seen.stored, lo.FromPtr(seen.stored.Review)
		return &Attestation{
			attestationAt: seen, ID: a.ID.String(), Framework: a.Framework, Control: a.Control, Title: a.Title, State: a.StateAt(seen.at),
			Evidence: a.Evidence, Links: a.Links, AttestedBy: a.By.Name, AttestedAt: a.By.At, ExpiresAt: a.ExpiresAt,
			ReviewedBy: optional(review.Name), ReviewedAt: optional(review.At), ReviewNote: optional(review.Note),
			WithdrawnBy: optional(lo.FromPtr(a.Withdrawal).Name), in: in,
		}
	})
}

// NewAttestations returns the entities of attestations that are at hand, as they are now.
func (l *Loader) NewAttestations(all []maturity.Attestation) []*Attestation {
	now := l.stores.Maturity.Service.Now()
	return l.newAttestations(convert(all, func(a maturity.Attestation) attestationAt { return attestationAt{stored: &a, at: now} }))
}

// AttestationPage returns a page of those that pass a filter, the latest first.
func (l *Loader) AttestationPage(ctx context.Context, filter maturity.AttestationFilter, first int, after *string) (*AttestationConnection, error) {
	window, err := page.Open[maturity.Position](pageRequest(first, after), "attestations", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	store, now := l.stores.Maturity.Store, l.stores.Maturity.Service.Now()
	found, err := store.AttestationPage(ctx, l.tenant, filter, now, lo.FromPtr(window.After), window.Limit())
	cut := page.Cut(window, found, 0, func(a maturity.Attestation) maturity.Position {
		return maturity.Position{At: a.By.At, ID: catalog.EntityID(a.ID)}
	})
	return &AttestationConnection{
		page:  page.WithItems(cut, l.NewAttestations(cut.Items)),
		count: func(ctx context.Context) (int, error) { return store.AttestationCount(ctx, l.tenant, filter, now) },
	}, err
}

// Team returns nil if it has been removed.
func (a *Attestation) Team(ctx context.Context) (*Owner, error) {
	return follow(ctx, a.in, "team", func(a *Attestation) catalog.OwnerID { return a.stored.Team }, a.in.cohort.Owners)
}

// ReviewRefusal returns why the caller may not review it, or nil.
func (a *Attestation) ReviewRefusal(ctx context.Context) (*string, error) {
	if a.frozen {
		return new("this is an assessment's copy of the attestation"), nil
	}
	rights, err := maturityRights(ctx, a.in, func(a *Attestation) maturity.Signature { return a.stored.By })
	return refusal(a.stored.Ended(a.at), "a review", rights.Review(*a.stored)), err
}

// refusal makes a sentence of why something has ended, or else of why an action is refused. With neither it is nil.
func refusal(ended error, action, reason string) *string {
	if ended != nil {
		return new(ended.Error())
	}
	return when(reason != "", action+" "+reason)
}
