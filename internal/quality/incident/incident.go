// Package incident follows failing rules through lineage: to what they put at risk, and back to their likely cause.
//
// Both are worked out when they are asked for, from the edges and the failures of that moment, so neither can lag.
package incident

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/quality"
)

const maxNoteBytes = 4000

// Incident is a time during which some critical rule of one dataset failed.
type Incident struct {
	ID              catalog.IncidentID
	Dataset         catalog.DatasetID
	OpenedAt        time.Time
	ClosedAt        *time.Time
	Acknowledgement *Acknowledgement
	Failures        []Failure // Those that have not ended first, and then by the names of their rules.
}

// Failure is one rule's part in an incident.
type Failure struct {
	Rule    catalog.QualityRuleID
	Kind    quality.Kind
	Columns []string
	Since   time.Time
	EndedAt *time.Time
	Passed  bool // Or else it has not ended, or the rule has ceased to count.
}

// Acknowledgement says that somebody is seeing to an incident.
type Acknowledgement struct {
	Author, Note string
	SetAt        time.Time
}

func (i Incident) ongoing() []Failure {
	return lo.Filter(i.Failures, func(f Failure, _ int) bool { return f.EndedAt == nil })
}

// Filter passes the incidents in a scope, and if Open is set only the open or the closed ones.
type Filter struct {
	quality.Scope

	Open *bool
}

// Position is an incident's place in a list, which starts with the newest.
type Position struct {
	OpenedAt time.Time
	ID       catalog.IncidentID
}

// Store keeps incidents. A read by ids leaves out those that it does not find.
type Store interface {
	AnyOpen(context.Context, catalog.Tenant) (bool, error)
	// OpenOn returns the open incidents of some datasets.
	OpenOn(context.Context, catalog.Tenant, []catalog.DatasetID) ([]Incident, error)
	// Acknowledge marks a dataset's open incidents, and returns them.
	Acknowledge(context.Context, catalog.Tenant, catalog.DatasetID, Acknowledgement) ([]catalog.IncidentID, error)
}

// Catalog reads what was collected. Package pgcatalog implements it, and documents each method.
type Catalog interface {
	Datasets(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error)
	Schemas(context.Context, catalog.Tenant, []catalog.Digest) (map[catalog.Digest][]catalog.Column, error)
}

// Service is safe for concurrent use.
type Service struct {
	store   Store
	catalog Catalog
	lineage *lineage.Service
}

// New returns a service on these stores.
func New(store Store, collected Catalog, walks *lineage.Service) *Service {
	return &Service{store: store, catalog: collected, lineage: walks}
}

// Acknowledge notes who sees to a dataset's open incident, in place of any earlier note, and returns the incident.
func (s *Service) Acknowledge(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, a Acknowledgement) (id catalog.IncidentID, err error) {
	if len(a.Note) > maxNoteBytes {
		return id, catalog.LimitExceeded("the note has %d bytes, more than the limit of %d", len(a.Note), maxNoteBytes)
	}
	if err := catalog.CheckText("the note", a.Note); err != nil {
		return id, err
	}
	marked, err := s.store.Acknowledge(ctx, tenant, dataset, a)
	return lo.FirstOrEmpty(marked), err
}
