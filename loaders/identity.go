package loaders

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// IdentityStore reads tenants, users and tokens. Package pgauth implements it, and documents each method.
type IdentityStore interface {
	User(context.Context, catalog.Tenant, catalog.UserID) (*auth.User, error)
	UserPage(ctx context.Context, tenant catalog.Tenant, namePart, after string, limit int) ([]auth.User, error)
	UserCount(ctx context.Context, tenant catalog.Tenant, namePart string) (int, error)
	TokenPage(ctx context.Context, tenant catalog.Tenant, filter auth.TokenFilter, after *auth.TokenPosition, limit int) ([]auth.Token, error)
	TokenCount(context.Context, catalog.Tenant, auth.TokenFilter) (int, error)
	TenantPage(ctx context.Context, after catalog.Tenant, limit int) ([]auth.Tenant, error)
	TenantCount(context.Context) (int, error)
}

// The connections of tenants, users and tokens, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	TenantConnection = Connection[*Tenant]
	TenantEdge       = Edge[*Tenant]
	TokenConnection  = Connection[*Token]
	TokenEdge        = Edge[*Token]
	UserConnection   = Connection[*User]
	UserEdge         = Edge[*User]
)

// Viewer is whoever makes the request.
type Viewer struct {
	auth.Principal

	Judge  *auth.Service
	Loader *Loader
}

// Tenant returns the name of its catalog.
func (v *Viewer) Tenant() string { return string(v.Principal.Tenant) }

// DisplayName returns the name to show.
func (v *Viewer) DisplayName() string { return cmp.Or(v.User.DisplayName, v.Name) }

// Roles returns those that count now.
func (v *Viewer) Roles() []auth.Role { return v.User.AllRoles() }

// Permissions returns what the request may do.
func (v *Viewer) Permissions() []auth.Permission { return v.Principal.Permissions }

// ExpiresAt returns when its token ends, or nil.
func (v *Viewer) ExpiresAt() *time.Time { return v.Token.ExpiresAt }

// Owns reports whether it has an owner's rights over a dataset or a task.
func (v *Viewer) Owns(ctx context.Context, target string) (bool, error) {
	return v.Judge.Owns(ctx, target)
}

// Owners returns those that it acts for.
func (v *Viewer) Owners(ctx context.Context) ([]*Owner, error) {
	owners, err := v.Loader.Owners(ctx, v.User.Owners)
	return lo.Compact(owners), err
}

// User is a person or a program, with its relationships.
type User struct {
	auth.User

	in member[catalog.UserID, User]
}

// NewUsers returns the entities of users that are at hand.
func (l *Loader) NewUsers(values ...auth.User) []*User {
	return enrol(l, values, func(u auth.User) catalog.UserID { return u.ID },
		func(u auth.User, in member[catalog.UserID, User]) *User { return &User{u, in} })
}

// UserNamed returns a user, or nil.
func (l *Loader) UserNamed(ctx context.Context, name string) (*User, error) {
	user, err := l.stores.Identity.User(ctx, l.tenant, catalog.NewUserID(l.tenant, name))
	if user == nil {
		return nil, err
	}
	return l.NewUsers(*user)[0], nil
}

// UserPage returns a page of the users whose name or display name holds namePart, by name.
func (l *Loader) UserPage(ctx context.Context, namePart string, first int, after *string) (*UserConnection, error) {
	if err := catalog.CheckText("the text to match", namePart); err != nil {
		return nil, err
	}
	window, err := page.Open[string](pageRequest(first, after), "users", l.tenant, namePart)
	if err != nil {
		return nil, err
	}
	users, err := l.stores.Identity.UserPage(ctx, l.tenant, namePart, lo.FromPtr(window.After), window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, users, 0, func(u auth.User) string { return u.Name })
	return &UserConnection{
		page:  page.WithItems(cut, l.NewUsers(cut.Items...)),
		count: func(ctx context.Context) (int, error) { return l.stores.Identity.UserCount(ctx, l.tenant, namePart) },
	}, nil
}

// ID returns the id as text.
func (u *User) ID() string { return u.User.ID.String() }

// DisplayName returns the name to show, which by default is Name.
func (u *User) DisplayName() string { return cmp.Or(u.User.DisplayName, u.Name) }

// Subject returns who the user is to the provider, if it came from one.
func (u *User) Subject() *string { return optional(u.Account.Subject) }

// Owners returns those that the user acts for and that still exist.
func (u *User) Owners(ctx context.Context) ([]*Owner, error) {
	owners, err := listed(ctx, u.in, "owners", func(c *cohort[catalog.UserID, User]) (map[catalog.UserID][]catalog.OwnerID, error) {
		return each(c, func(u *User) []catalog.OwnerID { return u.User.Owners }), nil
	}, u.in.cohort.Owners)
	return lo.Compact(owners), err
}

// Token is what is known of a bearer token.
type Token struct{ auth.Token }

// TokenPage returns a page of the tokens that pass a filter, the newest first.
func (l *Loader) TokenPage(ctx context.Context, filter auth.TokenFilter, first int, after *string) (*TokenConnection, error) {
	window, err := page.Open[auth.TokenPosition](pageRequest(first, after), "tokens", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	tokens, err := l.stores.Identity.TokenPage(ctx, l.tenant, filter, window.After, window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, tokens, 0, func(t auth.Token) auth.TokenPosition { return auth.TokenPosition{CreatedAt: t.CreatedAt, ID: t.ID} })
	return &TokenConnection{
		page:  page.WithItems(cut, convert(cut.Items, func(t auth.Token) *Token { return &Token{t} })),
		count: func(ctx context.Context) (int, error) { return l.stores.Identity.TokenCount(ctx, l.tenant, filter) },
	}, nil
}

// ID returns the id as text.
func (t *Token) ID() string { return t.Token.ID.String() }

// Scopes returns the most that the token allows, or nil if it has no such limit.
func (t *Token) Scopes() []auth.Permission {
	if t.Kind != auth.APIToken {
		return nil
	}
	return t.Token.Scopes
}

// Tenant is one isolated catalog.
type Tenant struct{ auth.Tenant }

// TenantPage returns a page of all tenants, by name. It is the one read that looks beyond the loader's own.
func (l *Loader) TenantPage(ctx context.Context, first int, after *string) (*TenantConnection, error) {
	window, err := page.Open[catalog.Tenant](pageRequest(first, after), "tenants")
	if err != nil {
		return nil, err
	}
	tenants, err := l.stores.Identity.TenantPage(ctx, lo.FromPtr(window.After), window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, tenants, 0, func(t auth.Tenant) catalog.Tenant { return t.Name })
	return &TenantConnection{
		page:  page.WithItems(cut, convert(cut.Items, func(t auth.Tenant) *Tenant { return &Tenant{t} })),
		count: l.stores.Identity.TenantCount,
	}, nil
}

// Name returns the name as text.
func (t *Tenant) Name() string { return string(t.Tenant.Name) }
