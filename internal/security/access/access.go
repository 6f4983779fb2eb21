// Package access takes requests to read data from the asking to the end: who must approve, the grant in the source,
// and its expiry or revocation. It also lists the grants that sources have, and which of them nobody approved.
//
// A mutation only changes the record. Workers bring the sources in line with it, so nothing is lost with a replica.
// Methods that people call take their caller from the context, and rely on auth for the permission that they need.
package access

import (
	"context"
	"errors"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// Connections says where a source is. Package connection implements it.
type Connections interface {
	Open(context.Context, catalog.Tenant, catalog.SourceID, connection.Use) (connection.Link, error)
}

// Judge makes every refusal of a caller's rights. Package auth implements it.
type Judge interface {
	Deny(ctx context.Context, action, reason string, args ...any) error
}

// Drivers has one for each engine in which the server can grant.
type Drivers map[connection.Engine]grant.Driver

// Service is safe for concurrent use.
type Service struct {
	store       Store
	judge       Judge
	connections Connections
	drivers     Drivers
}

// New returns a service that keeps its state in store.
func New(store Store, judge Judge, connections Connections, drivers Drivers) *Service {
	return &Service{store: store, judge: judge, connections: connections, drivers: drivers}
}

// refusal is why a caller may not do something to a request. It goes on from the action's name.
type refusal string

func (r refusal) Error() string { return string(r) }

// denied has the judge make the denial, if err is a refusal.
func (s *Service) denied(ctx context.Context, action string, err error) error {
	if reason, refused := errors.AsType[refusal](err); refused {
		return s.judge.Deny(ctx, action, "%s", reason)
	}
	return err
}

// now is as exact as the store.
func now() time.Time { return catalog.Instant(time.Now()) }
