package auth

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	defaultTokenLife = 90 * 24 * time.Hour
	maxTokenDays     = 366
	maxActiveTokens  = 100
)

// Token is what is known of a bearer token.
type Token struct {
	ID         catalog.TokenID
	HolderID   catalog.UserID
	Holder     string
	Name       string
	Kind       TokenKind
	Scopes     Permissions // Only an APIToken has them.
	CreatedBy  string
	CreatedAt  time.Time
	ExpiresAt  *time.Time
	RevokedAt  *time.Time
	LastUsedAt *time.Time
	// Makers names every user who has seen the secret of this token, or of one that it was made with: any of them may
	// be the one who uses it.
	Makers []string
}

// TokenKind says how a token was made.
type TokenKind string

// The kinds of token.
const (
	APIToken     TokenKind = "API"
	SessionToken TokenKind = "SESSION"
	AdminToken   TokenKind = "ADMIN"
)

// TokenFilter selects tokens.
type TokenFilter struct {
	Holder *catalog.UserID // Nil for everybody's.
	Active bool            // Only those that are neither expired nor revoked.
}

// TokenPosition is a token's place in a list, which has the newest first.
type TokenPosition struct {
	CreatedAt time.Time
	ID        catalog.TokenID
}

// NewSecret returns the text of a token, which has 128 random bits.
func NewSecret() string { return "hw_" + rand.Text() }

func newToken(holder User, kind TokenKind, name, createdBy string) Token {
	return Token{
		ID: catalog.TokenID(catalog.NewDigest(rand.Text())), HolderID: holder.ID, Holder: holder.Name,
		Kind: kind, Name: name, CreatedBy: createdBy, CreatedAt: now(),
	}
}

func (t Token) activeAt(at time.Time) bool {
	return t.RevokedAt == nil && (t.ExpiresAt == nil || at.Before(*t.ExpiresAt))
}

// TokenRequest asks for an API token. What is nil takes its default.
type TokenRequest struct {
	Name      string
	Scopes    Permissions
	ExpiresAt *time.Time
}

// CreateToken makes a token that allows nothing which its holder or the caller may not do, and returns its secret.
func (s *Service) CreateToken(ctx context.Context, holder catalog.UserID, request TokenRequest) (token Token, secret string, err error) {
	caller := PrincipalOf(ctx)
	if err := checkName("a token's name", request.Name); err != nil {
		return token, "", err
	}
	end, err := request.end(caller.Token)
	if err != nil {
		return token, "", err
	}
	secret = NewSecret()
	err = s.store.Write(ctx, caller.Tenant, func(tx Tx) error {
		user, err := findUser(ctx, tx, caller.Tenant, holder)
		if err != nil {
			return err
		}
		if user.Disabled {
			return catalog.Conflict("%q is disabled", user.Name)
		}
		token = newToken(user, APIToken, request.Name, caller.Name)
		token.ExpiresAt, token.Makers = &end, lo.Union(caller.Token.Makers, []string{caller.Name})
		if token.Scopes, err = s.scopes(ctx, user, request.Scopes); err != nil {
			return err
		}
		active, err := tx.TokenCount(ctx, caller.Tenant, TokenFilter{Holder: &holder, Active: true})
		if err != nil {
			return err
		}
		if active >= maxActiveTokens {
			return catalog.LimitExceeded("%q has the limit of %d active tokens: revoke one first", user.Name, maxActiveTokens)
		}
		return tx.SaveToken(ctx, caller.Tenant, token, hashOf(secret))
	})
	return token, secret, err
}

// end keeps an API token from living on through the tokens that it makes.
func (r TokenRequest) end(parent Token) (time.Time, error) {
	start := now()
	end := lo.FromPtrOr(r.ExpiresAt, start.Add(defaultTokenLife)).UTC().Truncate(time.Microsecond)
	if !end.After(start) || end.After(start.AddDate(0, 0, maxTokenDays)) {
		return end, catalog.Invalid("a token must expire within the next %d days", maxTokenDays)
	}
	if parent.Kind == APIToken {
		return lo.Earliest(end, *parent.ExpiresAt), nil
	}
	return end, nil
}

func (s *Service) scopes(ctx context.Context, holder User, wanted Permissions) (Permissions, error) {
	allowed := holder.permissions().within(PrincipalOf(ctx).Permissions)
	if wanted == nil {
		wanted = lo.Without(allowed, ManageTokens)
	}
	wanted = lo.Union(Permissions{Identify, Read}, wanted)
	if missing := allowed.lacks(wanted); len(missing) > 0 {
		return nil, s.deny(ctx, "createToken", "gives only what both the holder and the caller have, and not %s", missing)
	}
	return allowed.within(wanted), nil
}

// RevokeToken ends a token of the caller's tenant. With onlyOwn, that of another user is taken for unknown.
func (s *Service) RevokeToken(ctx context.Context, id catalog.TokenID, onlyOwn bool) (Token, error) {
	caller := PrincipalOf(ctx)
	var token *Token
	err := s.change(ctx, caller.Tenant, func(tx Tx) (err error) {
		switch token, err = tx.Token(ctx, caller.Tenant, id); {
		case err != nil:
			return err
		case token == nil, onlyOwn && token.HolderID != caller.User.ID:
			return catalog.NotFound("%s does not exist", id)
		case token.Kind == AdminToken:
			return catalog.Conflict("the admin token keeps the tenant from being locked out, so it can only be replaced, by the server's operator")
		case token.RevokedAt != nil:
			return nil
		}
		token.RevokedAt = new(now())
		return tx.RevokeToken(ctx, caller.Tenant, id, *token.RevokedAt)
	})
	return lo.FromPtr(token), err
}

// SignOut revokes the caller's token if it is a session's, and reports whether it was.
func (s *Service) SignOut(ctx context.Context) (bool, error) {
	token := PrincipalOf(ctx).Token
	if token.Kind != SessionToken {
		return false, nil
	}
	_, err := s.RevokeToken(ctx, token.ID, true)
	return err == nil, err
}
