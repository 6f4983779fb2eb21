package oidc

import (
	"cmp"
	"errors"
	"strings"
	"time"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// identityOf reads a token that has been verified.
func (p *Provider) identityOf(token *gooidc.IDToken) (auth.Identity, error) {
	var claims map[string]any
	if err := token.Claims(&claims); err != nil {
		return auth.Identity{}, err
	}
	if catalog.CheckName("", token.Subject) != nil || token.IssuedAt.Unix() <= 0 {
		return auth.Identity{}, errors.New("the token lacks the claim sub or iat")
	}
	text := func(name string) string { return lo.FirstOrEmpty(texts(claims[name])) }
	return auth.Identity{
		Account: auth.Account{
			Issuer: p.config.Issuer, Subject: token.Subject, Roles: p.config.rolesIn(claims), VouchedAt: lo.Earliest(token.IssuedAt, time.Now()),
		},
		Tenant: p.config.Tenant, Name: cmp.Or(text("preferred_username"), text("email"), token.Subject), DisplayName: text("name"),
	}, nil
}

// rolesIn gives only the roles that the operator has mapped, so a group that happens to be called admin gives none.
func (c Config) rolesIn(claims map[string]any) []auth.Role {
	values := append(texts(claimAt(claims, c.RolesClaim)), Everybody)
	return lo.FlatMap(values, func(value string, _ int) []auth.Role { return c.Roles[value] })
}

// claimAt takes a path for a claim's whole name first, as that may be a URL with dots of its own.
func claimAt(claims map[string]any, path string) any {
	if value, ok := claims[path]; ok {
		return value
	}
	first, rest, _ := strings.Cut(path, ".")
	if inner, ok := claims[first].(map[string]any); ok {
		return claimAt(inner, rest)
	}
	return nil
}

func texts(claim any) []string {
	list, isList := claim.([]any)
	if !isList {
		list = []any{claim}
	}
	return lo.FilterMap(list, func(item any, _ int) (string, bool) {
		text, ok := item.(string)
		return text, ok
	})
}
