package auth

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	// SessionLife is how long a sign-in lasts.
	SessionLife = 8 * time.Hour
	maxSessions = 20
	// vouchEvery is how often it is written down that a provider still says the same of a user.
	vouchEvery = time.Minute
)

// Provider is an outside authority on who people are.
type Provider interface {
	// VerifyBearer returns whom a token of the provider's stands for, and until when, or ErrInvalidToken.
	VerifyBearer(ctx context.Context, token string) (Identity, time.Time, error)
}

// Account is who a user is to a provider. Only Issuer and Subject tell users apart, as people may choose their names.
type Account struct {
	Issuer, Subject string
	Roles           []Role
	VouchedAt       time.Time // When the provider said so.
}

// Identity is what a provider has vouched for.
type Identity struct {
	Account

	Tenant            catalog.Tenant
	Name, DisplayName string // Wishes for a user that is new.
}

// SignIn starts a session for somebody whom the provider has just vouched for, and returns the secret of its token.
// For a disabled user it returns ErrInvalidToken.
func (s *Service) SignIn(ctx context.Context, identity Identity) (string, error) {
	user, err := s.admit(ctx, identity)
	if err != nil {
		return "", err
	}
	token, secret := newToken(user, SessionToken, "sign-in", user.Name), NewSecret()
	token.ExpiresAt = new(token.CreatedAt.Add(SessionLife))
	actor := audit.ActorOf(ctx)
	actor.Name, actor.Token = user.Name, token.ID.String()
	ctx = audit.Intend(ctx, user.Tenant, audit.Event{Kind: audit.SignIn, Action: "signIn", Actor: actor})
	return secret, s.change(ctx, user.Tenant, func(tx Tx) error {
		if err := tx.TrimSessions(ctx, user.Tenant, user.ID, maxSessions-1); err != nil {
			return err
		}
		return tx.SaveToken(ctx, user.Tenant, token, hashOf(secret))
	})
}

func (s *Service) identifyByProvider(ctx context.Context, secret string) (Principal, error) {
	if s.provider == nil {
		return Principal{}, ErrInvalidToken
	}
	identity, end, err := s.provider.VerifyBearer(ctx, secret)
	if err != nil {
		return Principal{}, err
	}
	user, err := s.admit(ctx, identity)
	if err != nil {
		return Principal{}, err
	}
	// A token does not gain from what the provider said in another, which may have been asked for with more scopes.
	user.Account.Roles = lo.Intersect(user.Account.Roles, identity.Roles)
	return newPrincipal(user, Token{ID: catalog.TokenID(catalog.NewDigest("provider", user.ID.String())), ExpiresAt: &end}), nil
}

// admit returns the user that an identity stands for, which it adds or brings up to date.
func (s *Service) admit(ctx context.Context, identity Identity) (User, error) {
	identity.Roles = tidyRoles(identity.Roles)
	user, err := s.store.UserBySubject(ctx, identity.Tenant, identity.Issuer, identity.Subject)
	if err == nil && (user == nil || identity.supersedes(user.Account)) {
		if user == nil || !slices.Equal(user.Account.Roles, identity.Roles) {
			ctx = audit.Intend(ctx, identity.Tenant, audit.Event{Kind: audit.Mutation, Action: "admitUser", Details: map[string]string{
				"name": identity.Name, "subject": identity.Subject, "roles": fmt.Sprint(identity.Roles),
			}})
		}
		err = s.change(ctx, identity.Tenant, func(tx Tx) (err error) {
			user, err = s.saveIdentity(ctx, tx, identity)
			return err
		})
	}
	if err == nil && user.Disabled {
		err = ErrInvalidToken
	}
	return lo.FromPtr(user), err
}

// supersedes keeps an old token from bringing back roles that a newer one no longer has.
func (a Account) supersedes(stored Account) bool {
	if slices.Equal(a.Roles, stored.Roles) {
		return a.VouchedAt.Sub(stored.VouchedAt) >= vouchEvery
	}
	return !a.VouchedAt.Before(stored.VouchedAt)
}

func (s *Service) saveIdentity(ctx context.Context, tx Tx, identity Identity) (*User, error) {
	user, err := tx.UserBySubject(ctx, identity.Tenant, identity.Issuer, identity.Subject)
	switch {
	case err != nil:
		return nil, err
	case user == nil:
		if user, err = s.newProviderUser(ctx, tx, identity); err != nil {
			return nil, err
		}
	case !identity.supersedes(user.Account):
		return user, nil
	}
	user.Account = identity.Account
	return user, tx.SaveUser(ctx, *user)
}

// newProviderUser never hands out an existing user, whatever name is wished for.
func (s *Service) newProviderUser(ctx context.Context, tx Tx, identity Identity) (*User, error) {
	tenant, err := tx.Tenant(ctx, identity.Tenant)
	if err != nil {
		return nil, err
	}
	if tenant == nil {
		s.log.WarnContext(ctx, "the provider's users belong to a tenant that has not been created", "tenant", identity.Tenant)
		return nil, ErrInvalidToken
	}
	digest := catalog.NewDigest(identity.Issuer, identity.Subject)
	for _, name := range []string{identity.Name, identity.Name + "-" + hex.EncodeToString(digest[:4]), "user-" + hex.EncodeToString(digest[:])} {
		if checkName("", name) != nil {
			continue
		}
		user := newUser(identity.Tenant, name, Person)
		if checkName("", identity.DisplayName) == nil {
			user.DisplayName = identity.DisplayName
		}
		if taken, err := tx.User(ctx, user.Tenant, user.ID); err != nil || taken == nil {
			return &user, err
		}
	}
	return nil, catalog.Conflict("every name for the provider's user %q is taken", identity.Subject)
}
