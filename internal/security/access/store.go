package access

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// Store is the record. Nothing here rests on a copy of it.
type Store interface {
	Reader
	// Write runs fn in a transaction, while no other of these runs for the tenant.
	Write(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
	// ClaimSeat leases the seat that has been due longest, in any tenant but not in a busy source. It returns nil if none is.
	ClaimSeat(ctx context.Context, now, until time.Time, busy []catalog.SourceID) (*Claim, error)
	// ClaimSurvey is ClaimSeat for the sources that have a connection for grants. One that was never listed is due.
	ClaimSurvey(ctx context.Context, now, until time.Time, busy []catalog.SourceID) (*Claim, error)
	// SaveFindings replaces those of a source, and ends the claim. It fails if the claim has been taken over.
	SaveFindings(ctx context.Context, claim Claim, survey Survey, findings []Finding, next time.Time) error
	// FailSurvey ends a claim, and keeps what was found before.
	FailSurvey(ctx context.Context, claim Claim, failure string, next time.Time) error
}

// Claim is a lease on some work in one source.
type Claim struct {
	Tenant catalog.Tenant
	Source catalog.SourceID
	Turn   int64
	// These are of a seat alone.
	Seat     catalog.Digest
	Ledger   grant.Ledger
	Failures int // In a row.
}

// Reader reads in a transaction or outside one. A read by ids leaves out those that it does not find.
type Reader interface {
	CatalogReader
	PeopleReader
	// Policies returns those that the tenant has set.
	Policies(context.Context, catalog.Tenant) (map[governance.Level]Policy, error)
	// Accounts returns those that pass a filter, by source and name.
	Accounts(context.Context, catalog.Tenant, AccountFilter) ([]Account, error)
	// Request returns nil if there is none.
	Request(context.Context, catalog.Tenant, catalog.AccessRequestID) (*Request, error)
	// OpenRequests returns all that pass a filter and have not ended, the oldest first.
	OpenRequests(context.Context, catalog.Tenant, OpenFilter) ([]Request, error)
	// SeatRequests is OpenRequests for some seats.
	SeatRequests(context.Context, catalog.Tenant, ...catalog.Digest) ([]Request, error)
	// Connected reports whether a source has a connection for grants.
	Connected(context.Context, catalog.Tenant, catalog.SourceID) (bool, error)
}

// OpenFilter selects open requests. A zero field selects all.
type OpenFilter struct {
	Source    catalog.SourceID // With its aliases.
	Requester string
	States    []State
}

// CatalogReader reads what there is to ask for.
type CatalogReader interface {
	// Sources and Datasets follow old ids to the current ones.
	Sources(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
	Datasets(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error)
	Schemas(context.Context, catalog.Tenant, []catalog.Digest) (map[catalog.Digest][]catalog.Column, error)
	// PresentDatasets returns the id, name and platform of all that a source has.
	PresentDatasets(context.Context, catalog.Tenant, catalog.SourceID) ([]catalog.Dataset, error)
	// ColumnLevels returns each label of these datasets.
	ColumnLevels(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]ColumnLevel, error)
	// UnreviewedLevels returns those of the labels that may have come along an edge whose review is not settled.
	UnreviewedLevels(context.Context, catalog.Tenant, catalog.DatasetID) ([]governance.Level, error)
	// LabelsPending reports whether work is waiting, on a dataset or upstream of it, that could change its labels.
	LabelsPending(context.Context, catalog.Tenant, catalog.DatasetID) (bool, error)
	CleanUp(context.Context, catalog.Tenant, catalog.DatasetID) (CleanUp, error)
}

// PeopleReader reads who could approve.
type PeopleReader interface {
	// User returns nil if there is none.
	User(context.Context, catalog.Tenant, catalog.UserID) (*auth.User, error)
	// OwningUsers returns the users that have an owner's rights over each dataset.
	OwningUsers(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]auth.User, error)
	// Twins returns, by a user's name, the users that act for the same person.
	Twins(context.Context, catalog.Tenant) (map[string][]string, error)
}

// Tx is one transaction.
type Tx interface {
	Reader
	SavePolicy(context.Context, catalog.Tenant, Policy) error
	SaveAccount(context.Context, catalog.Tenant, Account) error
	// RemoveAccount removes it from the source and its aliases.
	RemoveAccount(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, name string) error
	SaveRequest(context.Context, catalog.Tenant, Request) error
	// WakeSeat makes a seat due, and creates it if need be.
	WakeSeat(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, seat catalog.Digest, now time.Time) error
	// SaveLedger and ReleaseSeat fail if the claim has been taken over. A nil next leaves the seat until it is woken.
	SaveLedger(context.Context, Claim, grant.Ledger) error
	ReleaseSeat(ctx context.Context, claim Claim, failures int, next *time.Time) error
	// WakeSurvey makes the listing of a source due.
	WakeSurvey(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, now time.Time) error
	Audit(context.Context, catalog.Tenant, audit.Event) error
}
