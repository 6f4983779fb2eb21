package maturity

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Tie says that a user acts for an owner.
type Tie struct {
	User     string
	Owner    catalog.OwnerID
	IsPerson bool
}

// Signature is who did something, and when. Its JSON form is stored.
type Signature struct {
	Name    string            `json:"name"`
	Makers  []string          `json:"makers,omitempty"`  // Of the token; see auth.Token.
	Persons []catalog.OwnerID `json:"persons,omitempty"` // Those that the user was tied to then.
	At      time.Time         `json:"at"`
	Note    string            `json:"note,omitempty"`
}

// Rights judges what one caller may do. A refusal goes on from the action's name, and is empty if there is none.
type Rights struct {
	caller auth.Principal
	ties   map[string][]Tie
}

// Rights returns the caller's, as to what the signers did.
func (s *Service) Rights(ctx context.Context, signers ...Signature) (Rights, error) {
	return rightsOf(ctx, s.store, signers...)
}

func rightsOf(ctx context.Context, read Reader, signers ...Signature) (Rights, error) {
	caller := auth.PrincipalOf(ctx)
	users := append([]string{caller.Name}, caller.Token.Makers...)
	for _, signer := range signers {
		users = append(append(users, signer.Name), signer.Makers...)
	}
	ties, err := read.Ties(ctx, caller.Tenant, lo.Uniq(users))
	return Rights{caller, lo.GroupBy(ties, func(t Tie) string { return t.User })}, err
}

func (r Rights) sign(at time.Time, note string) Signature {
	makers := r.caller.Token.Makers
	return Signature{Name: r.caller.Name, Makers: makers, Persons: r.persons(r.caller.Name), At: at, Note: note}
}

// Act refuses whoever may not attest, apply or withdraw for a team.
func (r Rights) Act(team catalog.OwnerID) string {
	return unless(r.has(auth.Own) && (r.has(auth.Govern) || r.actsFor(r.caller.Name, team)), "needs a user that acts for the team, or a steward")
}

// Review refuses whoever may not accept or reject an attestation.
func (r Rights) Review(a Attestation) string {
	if a.Needs != "" && !r.has(a.Needs) {
		return "needs the permission " + string(a.Needs) + ", as the control's measure does"
	}
	return lo.CoalesceOrEmpty(r.reviewer(), r.apart(a.Team, a.By, "attester"))
}

func (r Rights) reviewer() string {
	return unless(r.has(auth.Own) && (r.has(auth.Govern) || r.has(auth.Audit)), "needs a steward or an auditor")
}

// Assess refuses whoever may not assess an application.
func (r Rights) Assess(a Assessment) string {
	return lo.CoalesceOrEmpty(unless(r.has(auth.Govern), "needs a steward"), r.apart(a.Team, a.By, "applicant"))
}

// apart refuses whoever may be the signer, or may gain. Any maker of a token may be the one who uses it.
func (r Rights) apart(team catalog.OwnerID, signer Signature, role string) string {
	name, makers := r.caller.Name, r.caller.Token.Makers
	isSigner := func(user string) bool { return r.same(user, signer.Name) || lo.Some(signer.Persons, r.persons(user)) }
	switch {
	case isSigner(name):
		return "is not for the " + role + ", under any user or token"
	case r.caller.User.Kind != auth.Person && !r.caller.Token.ID.IsZero(): // Only the demo has a caller without a token.
		return "needs a person, and not a program or the built-in admin"
	case r.actsFor(name, team):
		return "is not for a user that acts for the team"
	case slices.ContainsFunc(makers, func(maker string) bool { return isSigner(maker) || r.actsFor(maker, team) }):
		return "is not for a token that the " + role + " or the team had a hand in making"
	case slices.ContainsFunc(signer.Makers, func(maker string) bool { return r.same(name, maker) }):
		return "is not for a user who had a hand in making the " + role + "'s token"
	}
	return ""
}

func (r Rights) has(permission auth.Permission) bool { return r.caller.Permissions.Has(permission) }

func (r Rights) actsFor(user string, team catalog.OwnerID) bool {
	return slices.ContainsFunc(r.ties[user], func(t Tie) bool { return t.Owner == team })
}

func (r Rights) persons(user string) []catalog.OwnerID {
	return lo.FilterMap(r.ties[user], func(t Tie, _ int) (catalog.OwnerID, bool) { return t.Owner, t.IsPerson })
}

// same reports whether two users are one, or are tied to one person.
func (r Rights) same(user, other string) bool {
	return user == other || lo.Some(r.persons(user), r.persons(other))
}

func unless(allowed bool, refusal string) string { return lo.Ternary(allowed, "", refusal) }

// permit returns the caller's rights, or the denial of an action that they refuse.
func (s *Service) permit(ctx context.Context, read Reader, action string, refuse func(Rights) string, signers ...Signature) (Rights, error) {
	rights, err := rightsOf(ctx, read, signers...)
	if err != nil {
		return rights, err
	}
	if refusal := refuse(rights); refusal != "" {
		return rights, s.denier.Deny(ctx, action, "%s", refusal)
	}
	return rights, nil
}

func actingFor(team catalog.OwnerID) func(Rights) string {
	return func(r Rights) string { return r.Act(team) }
}
