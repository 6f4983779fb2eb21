// Package masking decides what is hidden of each column, and hands out rows only after that: as previews, exports,
// views and copies. Where it cannot tell whether a column is sensitive, it redacts. No error of it holds a value.
package masking

import (
	"context"
	"log/slog"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
)

// Config is what a service stands on. All but Masters is required.
type Config struct {
	Store       Store
	Catalog     Catalog
	Labels      Labels
	Ingest      *ingest.Service
	Auth        *auth.Service
	Audit       audit.Recorder
	Connections *connection.Service
	Engines     map[connection.Engine]Dial
	Masters     keyring.Masters
	Logger      *slog.Logger
}

// Store keeps what masking adds to the record.
type Store interface {
	PolicyStore
	KeyStore
	OutputStore
}

// Catalog reads what was collected. It follows old ids, and leaves out those that it does not find.
type Catalog interface {
	Sources(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
	Datasets(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error)
	Schemas(context.Context, catalog.Tenant, []catalog.Digest) (map[catalog.Digest][]catalog.Column, error)
}

// Labels reads what is sensitive, and what a clean-up has taken.
type Labels interface {
	Lifecycles(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]governance.Lifecycle, error)
	AllClassifications(context.Context, catalog.Tenant) ([]governance.Classification, error)
	Labels(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]governance.Label, error)
}

// Service is safe for concurrent use.
type Service struct {
	with  Config
	reads slots
}

// New returns a service.
func New(config Config) *Service {
	return &Service{with: config, reads: slots{byUser: map[catalog.UserID]int{}}}
}

func (s *Service) dataset(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) (catalog.Dataset, error) {
	return catalog.Find(ctx, tenant, id, s.with.Catalog.Datasets)
}

// CheckInPlace refuses a dataset that is in quarantine. Whatever has its name meanwhile is another table.
func (s *Service) CheckInPlace(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) error {
	dataset, err := s.dataset(ctx, tenant, id)
	if err != nil {
		return err
	}
	lifecycle, err := catalog.Find(ctx, tenant, dataset.ID, s.with.Labels.Lifecycles)
	if lifecycle.Stage == governance.Quarantined {
		return catalog.Conflict("a clean-up has %q in quarantine: restore it first", dataset.Name)
	}
	return err
}
