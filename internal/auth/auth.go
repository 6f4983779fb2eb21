// Package auth tells who makes a request and decides what it may do. It keeps tenants, users and their tokens.
//
// Service.Authorize is the only judge of a caller's rights, and every denial is made by Service.Deny. The methods that
// change users and tokens take their caller from the context, and rely on Authorize for the permission that they need.
package auth

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Service is safe for concurrent use.
type Service struct {
	store    Store
	provider Provider
	log      *slog.Logger
	trusted  atomic.Pointer[trust]
}

// New returns a service that keeps its state in store. Without a provider, it knows only its own tokens.
func New(store Store, provider Provider, log *slog.Logger) *Service {
	return &Service{store: store, provider: provider, log: log}
}

// Store keeps tenants, users and the hashes of tokens. A read that finds nothing returns nil.
type Store interface {
	// Write runs fn in a transaction, while no other changes the tenant's users or tokens.
	Write(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
	// Credential returns the token with this hash, of whatever tenant and in whatever state, and its holder.
	Credential(ctx context.Context, hash Hash) (*Token, *User, error)
	TouchToken(ctx context.Context, tenant catalog.Tenant, id catalog.TokenID, at time.Time) error
	UserBySubject(ctx context.Context, tenant catalog.Tenant, issuer, subject string) (*User, error)
	// CountOwned counts the targets over which one of owners, or an owner above them, has an owner's rights.
	CountOwned(ctx context.Context, tenant catalog.Tenant, owners []catalog.OwnerID, datasets []catalog.DatasetID, tasks []catalog.TaskID) (int, error)
}

// Tx is one transaction.
type Tx interface {
	UserTx
	TokenTx
	Tenant(ctx context.Context, name catalog.Tenant) (*Tenant, error)
	// AddTenant reports false if there is one of that name.
	AddTenant(ctx context.Context, tenant Tenant) (bool, error)
}

// UserTx reads and writes users.
type UserTx interface {
	User(ctx context.Context, tenant catalog.Tenant, id catalog.UserID) (*User, error)
	UserBySubject(ctx context.Context, tenant catalog.Tenant, issuer, subject string) (*User, error)
	SaveUser(ctx context.Context, user User) error
	// KnownOwners returns those among ids that exist.
	KnownOwners(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) ([]catalog.OwnerID, error)
}

// TokenTx reads and writes tokens.
type TokenTx interface {
	Token(ctx context.Context, tenant catalog.Tenant, id catalog.TokenID) (*Token, error)
	TokenCount(ctx context.Context, tenant catalog.Tenant, filter TokenFilter) (int, error)
	// SaveToken adds a token, or gives the one with its id a new secret.
	SaveToken(ctx context.Context, tenant catalog.Tenant, token Token, hash Hash) error
	RevokeToken(ctx context.Context, tenant catalog.Tenant, id catalog.TokenID, at time.Time) error
	// TrimSessions deletes a user's expired sessions, and all but the newest keep of the others.
	TrimSessions(ctx context.Context, tenant catalog.Tenant, user catalog.UserID, keep int) error
}

// change runs a transaction whose result this replica must go by at once.
func (s *Service) change(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error {
	defer s.trusted.Store(nil)
	return s.store.Write(ctx, tenant, fn)
}

// now is as exact as the store, so that what a mutation returns is what a query will.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
