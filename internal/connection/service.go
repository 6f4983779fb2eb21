package connection

import (
	"context"
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
)

// Store keeps connections. Wherever it takes a source, the id of an alias does too.
type Store interface {
	// Connections returns one for each use that a main source has, by use. Its own comes before an alias's.
	Connections(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID][]Connection, error)
	// SetConnection takes the place of any that the source has for the same use. It sets the time.
	SetConnection(context.Context, catalog.Tenant, catalog.SourceID, Connection) error
	RemoveConnection(context.Context, catalog.Tenant, catalog.SourceID, Use) error
}

// Sources finds the main source that each id stands for.
type Sources interface {
	Sources(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
}

// Service is safe for concurrent use.
type Service struct {
	store    Store
	sources  Sources
	policies address.Policies
}

// New returns a service that reaches only what the policies allow.
func New(store Store, sources Sources, policies address.Policies) *Service {
	return &Service{store: store, sources: sources, policies: policies}
}

// Set switches a use on. It does not contact the source.
func (s *Service) Set(ctx context.Context, tenant catalog.Tenant, id catalog.SourceID, c Connection) error {
	source, engine, err := s.sourceFor(ctx, tenant, id, c.Use)
	if err != nil {
		return err
	}
	if c.Address.Via == address.Path {
		return catalog.Invalid("a connection takes a URL, or a reference to one, and no PATH")
	}
	if err := s.policies.Of(tenant).Admit(c.Address, engine.Reach(c.Use)); err != nil {
		return err
	}
	return s.store.SetConnection(ctx, tenant, source.ID, c)
}

// Remove switches a use off, if it is on.
func (s *Service) Remove(ctx context.Context, tenant catalog.Tenant, id catalog.SourceID, use Use) error {
	source, err := s.source(ctx, tenant, id)
	if err != nil {
		return err
	}
	return s.store.RemoveConnection(ctx, tenant, source.ID, use)
}

// Open returns where a connection leads now. A use that is off is a Conflict, and one that the platform lacks Invalid.
func (s *Service) Open(ctx context.Context, tenant catalog.Tenant, id catalog.SourceID, use Use) (Link, error) {
	source, engine, err := s.sourceFor(ctx, tenant, id, use)
	if err != nil {
		return Link{}, err
	}
	all, err := s.store.Connections(ctx, tenant, []catalog.SourceID{source.ID})
	if err != nil {
		return Link{}, err
	}
	for _, c := range all[source.ID] {
		if c.Use == use {
			target, err := s.policies.Of(tenant).Resolve(c.Address, engine.Reach(use))
			return Link{Use: use, Engine: engine, Target: target}, err
		}
	}
	return Link{}, catalog.Conflict("the source %q has no connection for %s; an admin can set one, with setConnection", source.Name, use)
}

func (s *Service) sourceFor(ctx context.Context, tenant catalog.Tenant, id catalog.SourceID, use Use) (catalog.Source, Engine, error) {
	source, err := s.source(ctx, tenant, id)
	if err != nil {
		return source, "", err
	}
	engine, err := EngineOf(source.Platform)
	if err == nil && !slices.Contains(UsesOf(source.Platform), use) {
		err = catalog.Invalid("a source in %s takes no connection for %s", source.Platform, use)
	}
	return source, engine, err
}

func (s *Service) source(ctx context.Context, tenant catalog.Tenant, id catalog.SourceID) (catalog.Source, error) {
	sources, err := s.sources.Sources(ctx, tenant, []catalog.SourceID{id})
	source, found := sources[id]
	if err == nil && !found {
		err = catalog.NotFound("there is no such source; collect it first")
	}
	return source, err
}
