// Package rules keeps the quality rules that people define, and runs them in their sources.
package rules

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/standards"
)

// Config is what a service stands on. All of it is required.
type Config struct {
	Limits

	Store       Store
	Catalog     Catalog
	Auth        *auth.Service
	Masking     *masking.Service
	Connections *connection.Service
	Standards   *standards.Service
	Engines     map[connection.Engine]scan.Dial
	Logger      *slog.Logger
}

// Limits bound the load on sources.
type Limits struct {
	TimeLimit time.Duration // Of one scan.
	PerSource int           // Runs at once, on all replicas together.
}

// DefaultLimits returns those of a server whose operator sets none.
func DefaultLimits() Limits { return Limits{TimeLimit: 10 * time.Minute, PerSource: 2} }

// Store keeps rules, what starts them, and their runs.
type Store interface {
	DefinitionStore
	RunStore
}

// Catalog reads what was collected. It follows old ids, and leaves out those that it does not find.
type Catalog interface {
	masking.Catalog

	DatasetsByName(ctx context.Context, tenant catalog.Tenant, source string, names []string) (map[string]map[string]catalog.Dataset, error)
	Details(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]browse.Details, error)
}

// Service is safe for concurrent use.
type Service struct {
	with    Config
	woken   chan struct{}
	slots   chan struct{} // Holds one for each run of this replica.
	running sync.WaitGroup

	searches searches
}

// New returns a service.
func New(config Config) *Service {
	return &Service{
		with: config, woken: make(chan struct{}, 1), slots: make(chan struct{}, replicaRuns), searches: searches{bySource: map[catalog.SourceID]int{}},
	}
}

func tenantOf(ctx context.Context) catalog.Tenant { return auth.PrincipalOf(ctx).Tenant }

// scanner reads a dataset through its source's connection for READ.
func (s *Service) scanner(ctx context.Context, tenant catalog.Tenant, dataset catalog.Dataset) (scan.Scanner, error) {
	table, err := connection.TableOf(dataset)
	if err != nil {
		return scan.Scanner{}, err
	}
	if err := s.with.Masking.CheckInPlace(ctx, tenant, dataset.ID); err != nil {
		return scan.Scanner{}, err
	}
	link, err := s.with.Connections.Open(ctx, tenant, dataset.SourceID, connection.Read)
	if err != nil {
		return scan.Scanner{}, err
	}
	dial := s.with.Engines[link.Engine]
	if dial == nil {
		return scan.Scanner{}, catalog.Invalid("the server runs no rules in %s", link.Engine)
	}
	open := func(ctx context.Context) (scan.Session, error) {
		session, err := dial(ctx, link.Reveal(), table)
		if err != nil {
			return nil, link.Unreachable(err)
		}
		return session, nil
	}
	return scan.Scanner{Table: table, Open: open, TimeLimit: s.with.TimeLimit, Now: time.Now()}, nil
}
