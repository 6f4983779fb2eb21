package auth

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"time"
)

const (
	// trustFor is how long a token is accepted without asking the store again, and so how long another replica may go
	// on with rights that were taken away.
	trustFor = 5 * time.Second
	// touchEvery is how exact a token's last use is.
	touchEvery = time.Minute
)

// ErrInvalidToken is the one answer to a token that is unknown, expired, revoked or a disabled user's.
var ErrInvalidToken = errors.New("the token is not valid")

// EndedTokenError is ErrInvalidToken for a token that once was valid. Only the audit log is told more.
type EndedTokenError struct {
	Holder Principal // Without any permission.
	Reason string
}

func (*EndedTokenError) Error() string { return ErrInvalidToken.Error() }

func (*EndedTokenError) Unwrap() error { return ErrInvalidToken }

func ended(user *User, token *Token, reason string) error {
	return &EndedTokenError{Principal{Tenant: user.Tenant, Name: user.Name, Token: *token}, reason}
}

// Hash is all that is stored of a token. Tokens are long and random, so a fast hash is enough.
type Hash [sha256.Size]byte

func hashOf(secret string) Hash { return sha256.Sum256([]byte(secret)) }

// trust holds the tokens that were lately found valid. It is dropped as a whole, so it does not grow, and a look-up
// that a revocation overtakes leaves its result where nobody reads it.
type trust struct {
	until      time.Time
	principals sync.Map // From Hash to Principal.
}

// Authenticate returns the holder of a bearer token, or ErrInvalidToken.
func (s *Service) Authenticate(ctx context.Context, secret string) (Principal, error) {
	hash, at := hashOf(secret), time.Now()
	trusted := s.trusted.Load()
	if trusted == nil || !at.Before(trusted.until) {
		trusted = &trust{until: at.Add(trustFor)}
		s.trusted.Store(trusted)
	}
	cached, _ := trusted.principals.Load(hash)
	if principal, known := cached.(Principal); known && principal.Token.activeAt(at) {
		return principal, nil
	}
	principal, err := s.identify(ctx, secret, hash)
	if err == nil {
		trusted.principals.Store(hash, principal)
	}
	return principal, err
}

func (s *Service) identify(ctx context.Context, secret string, hash Hash) (Principal, error) {
	token, user, err := s.store.Credential(ctx, hash)
	at := now()
	switch {
	case err != nil:
		return Principal{}, err
	case token == nil:
		return s.identifyByProvider(ctx, secret)
	// Anybody on its machine can make tokens in a demo, which may share a record with real catalogs.
	case user.Tenant == DemoTenant:
		return Principal{}, ErrInvalidToken
	case token.RevokedAt != nil:
		return Principal{}, ended(user, token, "the token was revoked")
	case !token.activeAt(at):
		return Principal{}, ended(user, token, "the token has expired")
	case user.Disabled:
		return Principal{}, ended(user, token, "the user is disabled")
	}
	if token.LastUsedAt == nil || at.Sub(*token.LastUsedAt) >= touchEvery {
		// Reads must go on while the record takes no writes.
		if err := s.store.TouchToken(ctx, user.Tenant, token.ID, at); err != nil && ctx.Err() == nil {
			s.log.WarnContext(ctx, "a token's use was not recorded", "token", token.ID, "error", err)
		}
	}
	return newPrincipal(*user, *token), nil
}
