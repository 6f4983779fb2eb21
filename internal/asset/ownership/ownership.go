// Package ownership builds on the owners of package governance: it imports their tree, gives them datasets by rule,
// suggests them, and tells what lacks one and who owned what.
package ownership

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// Service checks and applies changes. Each is one transaction, and repeating one changes nothing more.
type Service struct {
	store Store
}

// New returns a service that writes to store.
func New(store Store) *Service { return &Service{store: store} }

// Store runs transactions, as governance.Store does.
type Store interface {
	Write(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
	WriteAlone(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
}

// Tx is one transaction.
type Tx interface {
	governance.OwnerTx
	AllOwners(ctx context.Context, tenant catalog.Tenant) (map[catalog.OwnerID]governance.Owner, error)
	// Sources returns the main source that each id, an alias's too, stands for.
	Sources(ctx context.Context, tenant catalog.Tenant, ids []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
	// Rules returns the rules in their order, each with the present name of its source.
	Rules(ctx context.Context, tenant catalog.Tenant) ([]Rule, error)
	// SaveRules replaces all rules, and changes no ownership.
	SaveRules(ctx context.Context, tenant catalog.Tenant, rules []Rule) error
	// ApplyRules gives every dataset what the rules now give it, and returns those whose owners that changes.
	ApplyRules(ctx context.Context, tenant catalog.Tenant) ([]catalog.DatasetID, error)
}
