package maturity

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
)

// Limits on attestations.
const (
	MaxTextLength    = 4000 // Characters of evidence, or of a note.
	MaxLinks         = 10
	KeptAttestations = 10 // Of those that have ended, for each team and control.
)

// Attestation is somebody's word that a team meets a control. Its JSON form is stored.
type Attestation struct {
	ID        catalog.AttestationID `json:"id"`
	Team      catalog.OwnerID       `json:"team"`
	Framework string                `json:"framework"`
	Control   string                `json:"control"`
	Title     framework.Text        `json:"title"`
	Terms     catalog.Digest        `json:"terms"`           // Of the control, when it was attested.
	Needs     auth.Permission       `json:"needs,omitempty"` // Of its reviewer, if the control's measure is restricted.
	State     AttestationState      `json:"state"`           // Never Expired; see StateAt.
	Evidence  string                `json:"evidence"`
	Links     []string              `json:"links,omitempty"`
	ExpiresAt time.Time             `json:"expiresAt"`

	By         Signature  `json:"by"`
	Review     *Signature `json:"review,omitempty"`
	Withdrawal *Signature `json:"withdrawal,omitempty"`
}

// AttestationState says what has become of an attestation.
type AttestationState string

// The states. A team has at most one of each of the first two for a control.
const (
	Pending   AttestationState = "PENDING"
	Accepted  AttestationState = "ACCEPTED"
	Rejected  AttestationState = "REJECTED"
	Withdrawn AttestationState = "WITHDRAWN"
	Replaced  AttestationState = "REPLACED"
	Expired   AttestationState = "EXPIRED"
)

// StateAt returns the state at a time since its last change.
func (a *Attestation) StateAt(at time.Time) AttestationState {
	return lo.Ternary((a.State == Pending || a.State == Accepted) && !at.Before(a.ExpiresAt), Expired, a.State)
}

// Ended returns why the attestation can no longer be reviewed or withdrawn, or nil.
func (a *Attestation) Ended(at time.Time) error {
	if state := a.StateAt(at); state != Pending && state != Accepted {
		return catalog.Conflict("the attestation is already %s", strings.ToLower(string(state)))
	}
	return nil
}

// AttestationFilter selects attestations. A zero field selects all.
type AttestationFilter struct {
	Team               catalog.OwnerID
	Framework, Control string
	State              AttestationState
}

// Claim is what an attester says.
type Claim struct {
	Team                         catalog.OwnerID
	Framework, Control, Evidence string
	Links                        []string
	ExpiresAt                    *time.Time
}

// Attest records a claim for review, in place of one that still waits. One that was accepted counts until this is.
func (s *Service) Attest(ctx context.Context, claim Claim) (a Attestation, err error) {
	const action = "attestControl"
	tenant, now := tenantOf(ctx), s.now()
	team, err := s.findActiveTeam(ctx, s.store, claim.Team)
	if err != nil {
		return a, err
	}
	rights, err := s.permit(ctx, s.store, action, actingFor(team.ID))
	if err != nil {
		return a, err
	}
	f, control, err := findControl(ctx, s.store, claim.Framework, claim.Control)
	if err != nil {
		return a, err
	}
	// Should the framework change from here on, the terms tell.
	a = Attestation{
		ID: randomID[catalog.AttestationID](), Team: team.ID, Framework: f.Name, Control: control.Key, Title: control.Title, Terms: control.Terms(),
		State: Pending, ExpiresAt: now.AddDate(0, 0, control.ValidDays), By: rights.sign(now, ""),
	}
	if err := a.take(claim); err != nil {
		return a, err
	}
	if m := control.Measure(); m != nil && m.Restricted() {
		a.Needs = *m.Needs
	} else if m != nil {
		switch reading, err := s.read(ctx, team.ID, control); {
		case err != nil:
			return a, err
		case reading.Total > 0:
			return a, catalog.Conflict("%s is measured, and takes an attestation only while there is nothing to measure: %d of %d datasets pass",
				control.Key, reading.Passing, reading.Total)
		}
	}
	return a, s.store.Write(ctx, tenant, func(tx Tx) error {
		if _, err := findFramework(ctx, tx, f.Name); err != nil {
			return err
		}
		return s.succeed(ctx, tx, a)
	})
}

// Review accepts an attestation that waits, or rejects one that waits or was accepted.
func (s *Service) Review(ctx context.Context, id catalog.AttestationID, accept bool, note string) (a Attestation, err error) {
	const action = "reviewAttestation"
	if note, err = tidyText("the note", note); err != nil {
		return a, err
	}
	if a, err = find(ctx, id, s.store.Attestations); err != nil {
		return a, err
	}
	rights, err := s.permit(ctx, s.store, action, func(r Rights) string { return r.Review(a) }, a.By)
	switch {
	case err != nil:
		return a, err
	case accept:
		if err := s.checkAcceptable(ctx, a); err != nil {
			return a, err
		}
	case note == "":
		return a, catalog.Invalid("a rejection needs a note that says what is missing")
	}
	return s.change(ctx, id, func(tx Tx, a *Attestation) error {
		if accept && a.State == Accepted {
			return catalog.Conflict("the attestation is already accepted")
		}
		a.State, a.Review = lo.Ternary(accept, Accepted, Rejected), new(rights.sign(s.now(), note))
		return s.succeed(ctx, tx, *a)
	})
}

// checkAcceptable holds an attestation to the control as it is now, and to its restricted measure, which the caller may read.
func (s *Service) checkAcceptable(ctx context.Context, a Attestation) error {
	_, control, err := findControl(ctx, s.store, a.Framework, a.Control)
	if catalog.CodeOf(err) == catalog.CodeNotFound || err == nil && control.Terms() != a.Terms {
		return catalog.Conflict("%s has changed since it was attested: have it attested again", a.Control)
	}
	if err != nil || a.Needs == "" {
		return err
	}
	reading, err := s.read(ctx, a.Team, control)
	if err == nil && reading.short() {
		return catalog.Conflict("%s %s", a.Control, reading.shortfall())
	}
	return err
}

// WithdrawAttestation takes back one that waits or was accepted.
func (s *Service) WithdrawAttestation(ctx context.Context, id catalog.AttestationID) (Attestation, error) {
	return s.change(ctx, id, func(tx Tx, a *Attestation) error {
		rights, err := s.permit(ctx, tx, "withdrawAttestation", actingFor(a.Team))
		if err != nil {
			return err
		}
		a.State, a.Withdrawal = Withdrawn, new(rights.sign(s.now(), ""))
		return tx.SaveAttestation(ctx, tenantOf(ctx), *a)
	})
}

// change edits an attestation that has not ended.
func (s *Service) change(ctx context.Context, id catalog.AttestationID, edit func(Tx, *Attestation) error) (a Attestation, err error) {
	err = s.store.Write(ctx, tenantOf(ctx), func(tx Tx) (err error) {
		if a, err = find(ctx, id, tx.Attestations); err != nil {
			return err
		}
		if err := a.Ended(s.now()); err != nil {
			return err
		}
		return edit(tx, &a)
	})
	return a, err
}

// succeed saves an attestation in place of any other of its control that is in the same state.
func (s *Service) succeed(ctx context.Context, tx Tx, a Attestation) error {
	tenant := tenantOf(ctx)
	open, err := tx.OpenAttestations(ctx, tenant, a.Framework, []catalog.OwnerID{a.Team})
	if err != nil {
		return err
	}
	if former, found := lo.Find(open, func(other Attestation) bool { return other.Control == a.Control && other.State == a.State }); found {
		former.State = Replaced
		if err := tx.SaveAttestation(ctx, tenant, former); err != nil {
			return err
		}
	}
	return tx.SaveAttestation(ctx, tenant, a)
}

func (s *Service) read(ctx context.Context, team catalog.OwnerID, control *framework.Control) (*Reading, error) {
	tallies, err := s.tallies(ctx, tenantOf(ctx), control.Measure().Facts())
	return read(control, tallies[team]), err
}

func findControl(ctx context.Context, read Reader, name, key string) (Framework, *framework.Control, error) {
	f, err := findFramework(ctx, read, name)
	if err != nil {
		return f, nil, err
	}
	control := f.Control(key)
	if control == nil {
		return f, nil, catalog.NotFound("the framework %q has no control %.80q", f.Name, key)
	}
	return f, control, nil
}

// take checks a claim's evidence, and makes it the attestation's.
func (a *Attestation) take(claim Claim) (err error) {
	if a.Evidence, err = tidyText("the evidence", claim.Evidence); err != nil {
		return err
	}
	if !strings.ContainsFunc(a.Evidence, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return catalog.Invalid("the evidence is empty: say what shows that the control is met")
	}
	if len(claim.Links) > MaxLinks {
		return catalog.LimitExceeded("%d links are more than the limit of %d", len(claim.Links), MaxLinks)
	}
	a.Links = lo.Uniq(lo.Compact(lo.Map(claim.Links, func(link string, _ int) string { return strings.TrimSpace(link) })))
	for i, link := range a.Links {
		if !isSafeLink(link) {
			// The link is not quoted, as it may hold a password.
			return catalog.Invalid("link %d must be an http or https address of at most %d bytes, without spaces, a user or a password", i+1, catalog.MaxNameBytes)
		}
	}
	switch end := catalog.Instant(*cmp.Or(claim.ExpiresAt, &a.ExpiresAt)); {
	case !end.After(a.By.At):
		return catalog.Invalid("expiresAt has passed")
	case end.After(a.ExpiresAt):
		return catalog.Invalid("an attestation of %s lasts until %s at most", a.Control, a.ExpiresAt.Format(time.DateOnly))
	default:
		a.ExpiresAt = end
		return nil
	}
}

// isSafeLink reports whether following a link can only open a page, and the page that it seems to name.
func isSafeLink(link string) bool {
	address, err := url.Parse(link)
	return err == nil && catalog.CheckName("a link", link) == nil && (address.Scheme == "https" || address.Scheme == "http") &&
		address.Hostname() != "" && address.User == nil &&
		!strings.ContainsFunc(link, func(r rune) bool { return r == '\\' || unicode.IsSpace(r) || !unicode.IsPrint(r) })
}

func tidyText(what, text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if length := utf8.RuneCountInString(text); length > MaxTextLength {
		return "", catalog.LimitExceeded("%s has %d characters, more than the limit of %d", what, length, MaxTextLength)
	}
	return text, catalog.CheckText(what, text)
}

func randomID[ID ~[16]byte]() ID { return ID(catalog.NewDigest(rand.Text())) }
