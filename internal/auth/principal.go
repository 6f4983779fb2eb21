package auth

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Principal is whoever makes a request. Requests share it, so it must not be changed.
type Principal struct {
	Tenant      catalog.Tenant
	Name        string
	Permissions Permissions // What the user's roles give, within the token's scopes.
	User        User
	Token       Token // Of a provider's token, only the end and an id that all the user's share.
}

func newPrincipal(user User, token Token) Principal {
	permissions := user.Permissions()
	if token.Kind == APIToken {
		permissions = permissions.within(token.Scopes)
	}
	return Principal{Tenant: user.Tenant, Name: user.Name, Permissions: permissions, User: user, Token: token}
}

// BuiltInAdmin returns the principal of a server that asks for no token.
func BuiltInAdmin(tenant catalog.Tenant) Principal {
	return newPrincipal(builtInAdmin(tenant), Token{})
}

type principalKey struct{}

// WithPrincipal returns a context whose request is made by principal.
func WithPrincipal(ctx context.Context, principal Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, &principal)
}

// PrincipalOf returns who makes the request. It panics if nobody was authenticated, rather than guess a tenant.
func PrincipalOf(ctx context.Context) Principal {
	principal, ok := ctx.Value(principalKey{}).(*Principal)
	if !ok {
		panic("auth: the request was not authenticated")
	}
	return *principal
}
