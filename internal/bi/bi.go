// Package bi serves the readers of BI tools: it finds the tables that those tools name, says what is amiss with a
// dataset, and shows that on badges.
package bi

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
)

// Store is the record. A read by ids is one query, and leaves out those for which it finds nothing.
type Store interface {
	// Concerns returns for each dataset what is amiss with it, and with what it reads through views and reports.
	Concerns(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]Concern, error)
	// Badges returns those of each dataset, by name.
	Badges(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]Badge, error)
	// BadgeByHash returns the badge of any tenant whose secret has this hash, or nil.
	BadgeByHash(ctx context.Context, hash []byte) (*Emblem, error)
	// AddBadge stores what build makes of a dataset and its badges, which do not change meanwhile. An unknown one is NotFound.
	AddBadge(
		ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, hash []byte, build func(catalog.Dataset, []Badge) (Badge, error),
	) (Badge, error)
	// RemoveBadge fails with NotFound unless the dataset has a badge of this name.
	RemoveBadge(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, name string) error
}

// Catalog reads what was collected. Package pgcatalog implements it, and documents each method.
type Catalog interface {
	Sources(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
}

// Labels reads what is sensitive. Package pggovernance implements it, and documents each method.
type Labels interface {
	Labels(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]governance.Label, error)
}

// Risks finds bad data. Package incident implements it, and documents each method.
type Risks interface {
	Risks(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]incident.Risk, error)
}

// Service answers BI tools and their readers.
type Service struct {
	store   Store
	catalog Catalog
	labels  Labels
	risks   Risks
}

// New returns a service on these stores.
func New(store Store, collected Catalog, labels Labels, risks Risks) *Service {
	return &Service{store: store, catalog: collected, labels: labels, risks: risks}
}
