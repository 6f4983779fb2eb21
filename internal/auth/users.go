package auth

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// AdminName names the user that every tenant comes with. Nobody can change it, so a tenant always has an admin.
const AdminName = "admin"

const (
	maxNameBytes = 200
	maxOwners    = 100
	// providerRolesLast bounds how long somebody whom the provider has dropped keeps its roles through an API token.
	providerRolesLast = 30 * 24 * time.Hour
)

// User is a person or a program that can hold tokens.
type User struct {
	Tenant      catalog.Tenant
	ID          catalog.UserID
	Name        string
	DisplayName string // Empty if there is none.
	Kind        UserKind
	Roles       []Role // Those that an admin gave.
	Owners      []catalog.OwnerID
	Disabled    bool
	CreatedAt   time.Time
	Account     Account // Zero unless the user came from a provider.
}

// UserKind says what a user is.
type UserKind string

// The kinds of user.
const (
	Person  UserKind = "PERSON"
	Program UserKind = "SERVICE"
)

func newUser(tenant catalog.Tenant, name string, kind UserKind) User {
	return User{Tenant: tenant, ID: catalog.NewUserID(tenant, name), Name: name, Kind: kind, CreatedAt: now()}
}

func builtInAdmin(tenant catalog.Tenant) User {
	user := newUser(tenant, AdminName, Program)
	user.Roles = []Role{Admin}
	return user
}

// BuiltIn reports whether this is the admin that the tenant came with.
func (u User) BuiltIn() bool { return u.Name == AdminName }

// ProviderRoles returns the provider's roles that have not lapsed.
func (u User) ProviderRoles() []Role {
	if time.Since(u.Account.VouchedAt) > providerRolesLast {
		return nil
	}
	return u.Account.Roles
}

// AllRoles returns the roles that count now.
func (u User) AllRoles() []Role { return tidyRoles(slices.Concat(u.Roles, u.ProviderRoles())) }

// Permissions returns what those roles give.
func (u User) Permissions() Permissions { return permissionsOf(u.Tenant, u.AllRoles()) }

// UserChange sets the fields that are not nil.
type UserChange struct {
	DisplayName *string
	Roles       []Role
	Owners      []catalog.OwnerID
	Disabled    *bool
}

// CreateUser adds a user to the caller's tenant.
func (s *Service) CreateUser(ctx context.Context, name string, kind UserKind, change UserChange) (User, error) {
	if err := cmp.Or(checkName("a user's name", name), change.check()); err != nil {
		return User{}, err
	}
	user := newUser(PrincipalOf(ctx).Tenant, name, kind)
	err := s.store.Write(ctx, user.Tenant, func(tx Tx) error {
		taken, err := tx.User(ctx, user.Tenant, user.ID)
		if err != nil {
			return err
		}
		if taken != nil {
			return catalog.Conflict("there already is a user named %q", taken.Name)
		}
		return s.applyChange(ctx, tx, "createUser", &user, change)
	})
	return user, err
}

// UpdateUser changes a user other than the caller and the built-in admin.
func (s *Service) UpdateUser(ctx context.Context, id catalog.UserID, change UserChange) (user User, err error) {
	const action = "updateUser"
	if err := change.check(); err != nil {
		return user, err
	}
	caller := PrincipalOf(ctx)
	err = s.change(ctx, caller.Tenant, func(tx Tx) (err error) {
		switch user, err = findUser(ctx, tx, caller.Tenant, id); {
		case err != nil:
			return err
		case user.BuiltIn():
			return s.Deny(ctx, action, "cannot change the built-in admin, which keeps the tenant from being locked out")
		case user.ID == caller.User.ID:
			return s.Deny(ctx, action, "cannot change its caller: ask another admin")
		}
		return s.applyChange(ctx, tx, action, &user, change)
	})
	return user, err
}

// applyChange saves a user who has no permission that the caller lacks, before or after.
func (s *Service) applyChange(ctx context.Context, tx Tx, action string, user *User, change UserChange) error {
	before := user.Permissions()
	user.DisplayName, user.Disabled = lo.FromPtrOr(change.DisplayName, user.DisplayName), lo.FromPtrOr(change.Disabled, user.Disabled)
	if change.Roles != nil {
		user.Roles = tidyRoles(change.Roles)
	}
	if missing := PrincipalOf(ctx).Permissions.lacks(lo.Union(before, user.Permissions())); len(missing) > 0 {
		return s.Deny(ctx, action, "needs every permission of that user's roles, and the caller lacks %s", missing)
	}
	if change.Owners != nil {
		user.Owners = lo.Uniq(change.Owners)
		known, err := tx.KnownOwners(ctx, user.Tenant, user.Owners)
		if err != nil {
			return err
		}
		if unknown := lo.Without(user.Owners, known...); len(unknown) > 0 {
			return catalog.NotFound("%s does not exist", unknown[0])
		}
	}
	return tx.SaveUser(ctx, *user)
}

func findUser(ctx context.Context, tx Tx, tenant catalog.Tenant, id catalog.UserID) (User, error) {
	user, err := tx.User(ctx, tenant, id)
	if user == nil && err == nil {
		err = catalog.NotFound("%s does not exist", id)
	}
	return lo.FromPtr(user), err
}

func (c UserChange) check() error {
	if len(c.Owners) > maxOwners {
		return catalog.LimitExceeded("%d owners are more than the limit of %d for a user", len(c.Owners), maxOwners)
	}
	if lo.FromPtr(c.DisplayName) == "" {
		return nil
	}
	return checkName("a display name", *c.DisplayName)
}

// checkName also refuses what cannot be seen, with which one name could pass for another.
func checkName(what, name string) error {
	switch {
	case len(name) > maxNameBytes:
		return catalog.LimitExceeded("%s has %d bytes, more than the limit of %d", what, len(name), maxNameBytes)
	case strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }), name != strings.TrimSpace(name):
		return catalog.Invalid("%s has an invisible character, or a space at its start or end: %q", what, name)
	}
	return catalog.CheckName(what, name)
}
