// Package alert judges the reads in the audit log, and keeps what it finds until somebody has looked at it.
package alert

import (
	"context"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// SensitiveLevels are those of the data that is watched.
func SensitiveLevels() []governance.Level {
	return []governance.Level{governance.Confidential, governance.Restricted, governance.Secret}
}

// Kind is what an alert is about. The schema describes each.
type Kind string

// The kinds.
const (
	UnapprovedRead Kind = "UNAPPROVED_READ"
	UnusualVolume  Kind = "UNUSUAL_VOLUME"
)

// Alert is about one account's reads of one dataset.
type Alert struct {
	ID              catalog.AlertID
	Kind            Kind
	Dataset         catalog.DatasetID
	Account         string // Empty if the log did not say.
	Level           governance.Level
	Columns         []string // The keys of the sensitive ones.
	Certain         bool     // False if no read is known to have named them.
	Reads, Usual    int64    // Usual is the most on any day before an UnusualVolume.
	FirstAt, LastAt time.Time
	RaisedAt        time.Time
	Acknowledgement *Signature
}

// Signature is who decided something, and why.
type Signature struct {
	Author string
	Note   string
	SetAt  time.Time
}

// Filter chooses the alerts that match all its fields that are set.
type Filter struct {
	Acknowledged *bool
	Dataset      *catalog.DatasetID
}

// Position is an alert's place in a list, which has the newest first.
type Position struct {
	RaisedAt time.Time
	ID       catalog.AlertID
}

// Reader is an account of a source, in one dataset or, if that is zero, in all.
type Reader struct {
	Source  catalog.SourceID
	Account string
	Dataset catalog.DatasetID
}

// Expectation says that a reader needs no approval.
type Expectation struct {
	Reader
	Signature
}

// Store keeps alerts and expectations.
type Store interface {
	// Unjudged returns the tenants whose logs have grown since they were last judged.
	Unjudged(ctx context.Context) ([]catalog.Tenant, error)
	// Judge runs fn in a transaction, while nobody else judges the tenant's reads.
	Judge(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
	// Acknowledge signs an alert unless it is signed, and returns it. For one that does not exist it is NotFound.
	Acknowledge(ctx context.Context, tenant catalog.Tenant, id catalog.AlertID, signature Signature) (Alert, error)
	// Expect saves an expectation. It is NotFound unless the source exists, and holds the dataset.
	Expect(ctx context.Context, tenant catalog.Tenant, expectation Expectation) error
	// Unexpect reports whether there was an expectation to remove.
	Unexpect(ctx context.Context, tenant catalog.Tenant, reader Reader) (bool, error)
}

// Service is safe for concurrent use.
type Service struct{ store Store }

// New returns a service on store.
func New(store Store) *Service { return &Service{store} }

// Acknowledge notes that the caller has looked at an alert. The first word stands, and further unapproved reads raise a new one.
func (s *Service) Acknowledge(ctx context.Context, tenant catalog.Tenant, id catalog.AlertID, note string) (Alert, error) {
	signature, err := sign(ctx, "the note", note)
	if err != nil {
		return Alert{}, err
	}
	return s.store.Acknowledge(ctx, tenant, id, signature)
}

// Expect lets a reader read without an approval from now on. Its volume is still watched.
func (s *Service) Expect(ctx context.Context, tenant catalog.Tenant, reader Reader, reason string) (Expectation, error) {
	signature, err := sign(ctx, "the reason", reason)
	switch {
	case err != nil:
		return Expectation{}, err
	case signature.Note == "":
		return Expectation{}, catalog.Invalid("the reason is empty: say why this account needs no approval")
	case reader.Account != "":
		if err := catalog.CheckName("the account", reader.Account); err != nil {
			return Expectation{}, err
		}
	}
	expectation := Expectation{reader, signature}
	return expectation, s.store.Expect(ctx, tenant, expectation)
}

// Unexpect takes an expectation back, and reports whether there was one.
func (s *Service) Unexpect(ctx context.Context, tenant catalog.Tenant, reader Reader) (bool, error) {
	if err := catalog.CheckText("the account", reader.Account); err != nil {
		return false, err
	}
	return s.store.Unexpect(ctx, tenant, reader)
}

func sign(ctx context.Context, what, note string) (Signature, error) {
	return Signature{audit.ActorOf(ctx).Name, strings.TrimSpace(note), catalog.Instant(time.Now())}, catalog.CheckText(what, note)
}
