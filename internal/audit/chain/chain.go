// Package chain numbers each tenant's committed events and links them by hashes, checks those links, and lets old
// months go without breaking them.
package chain

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// sealBatch bounds one transaction, and the memory that it takes.
const sealBatch = 2000

// Head is a record's number and hash. Whoever keeps one can later tell whether anything up to there has changed.
type Head struct {
	Sequence int64
	Hash     []byte
}

func (h Head) String() string { return fmt.Sprintf("%d:%x", h.Sequence, h.Hash) }

// ParseHead reads what String wrote.
func ParseHead(text string) (Head, error) {
	number, digits, _ := strings.Cut(strings.TrimSpace(text), ":")
	sequence, badNumber := strconv.ParseInt(number, 10, 64)
	hash, badHash := hex.DecodeString(digits)
	if badNumber != nil || badHash != nil || sequence < 1 || len(hash) != 32 {
		return Head{}, catalog.Invalid("%.100q is not a head, which is a record's number, a colon and 64 hexadecimal digits", text)
	}
	return Head{sequence, hash}, nil
}

// End is one end of a chain, with the proof that the server put it there.
type End struct {
	Head
	Proof []byte
}

// Ends are the last record that retention has dropped, and the last that was added. Each is zero until there is one.
type Ends struct {
	Start, Last End
	RecordedAt  time.Time // Of Last.
}

// Store keeps the inbox and the log.
type Store interface {
	// Waiting returns the tenants that have events in the inbox.
	Waiting(ctx context.Context) ([]catalog.Tenant, error)
	// Chain runs fn in a transaction.
	Chain(ctx context.Context, fn func(Tx) error) error
	// Stretch returns up to limit records after a place, in order, and the chain's ends at that same moment.
	Stretch(ctx context.Context, tenant catalog.Tenant, after Place, limit int) ([]audit.Record, Ends, error)
}

// Tx is one transaction.
type Tx interface {
	// Lock waits until nobody else extends a tenant's chain.
	Lock(ctx context.Context, tenant catalog.Tenant) (Ends, error)
	// Take removes up to limit of the inbox's oldest events.
	Take(ctx context.Context, tenant catalog.Tenant, limit int) ([]audit.Event, error)
	// Append adds records, which share their RecordedAt, and saves the ends.
	Append(ctx context.Context, tenant catalog.Tenant, records []audit.Record, ends Ends) error
	// LastBefore returns each tenant's last record from before a time.
	LastBefore(ctx context.Context, before time.Time) (map[catalog.Tenant]audit.Record, error)
	// DropBefore drops all tenants' records from before the start of a month.
	DropBefore(ctx context.Context, month time.Time) error
}

// Service is safe for concurrent use, and on any number of replicas that have the same keys.
type Service struct {
	store Store
	keys  Keys
	now   func() time.Time
}

// New returns a service on store that tells the time by now.
func New(store Store, keys Keys, now func() time.Time) *Service {
	return &Service{store: store, keys: keys, now: now}
}

// SealAll moves every tenant's inbox into its log. Tenants take turns, so a busy one does not hold up the others.
func (s *Service) SealAll(ctx context.Context) (failures error) {
	failed := map[catalog.Tenant]bool{}
	for more := true; more; {
		tenants, err := s.store.Waiting(ctx)
		if err != nil {
			return err
		}
		more = false
		for _, tenant := range lo.Reject(tenants, func(tenant catalog.Tenant, _ int) bool { return failed[tenant] }) {
			full, err := s.Seal(ctx, tenant)
			more, failed[tenant], failures = more || full, err != nil, errors.Join(failures, err)
		}
	}
	return failures
}

// Seal moves the oldest events of a tenant's inbox into its log, and reports whether there may be more. They are
// numbered only now, as the order in which transactions start is not that in which they commit.
func (s *Service) Seal(ctx context.Context, tenant catalog.Tenant) (more bool, err error) {
	err = s.store.Chain(ctx, func(tx Tx) error {
		ends, err := tx.Lock(ctx, tenant)
		if err != nil {
			return err
		}
		events, err := tx.Take(ctx, tenant, sealBatch)
		if more = len(events) == sealBatch; err != nil || len(events) == 0 {
			return err
		}
		return s.extend(ctx, tx, tenant, ends, events...)
	})
	return more && err == nil, err
}

func (s *Service) extend(ctx context.Context, tx Tx, tenant catalog.Tenant, ends Ends, events ...audit.Event) error {
	key := s.keys.current()
	ends.RecordedAt = lo.Latest(ends.RecordedAt, catalog.Instant(s.now())) // Replicas' clocks differ.
	records := lo.Map(events, func(event audit.Event, _ int) audit.Record {
		r := audit.Record{Event: event, Sequence: ends.Last.Sequence + 1, RecordedAt: ends.RecordedAt, KeyID: key.id, Previous: ends.Last.Hash}
		r.Hash = key.hash(tenant, r, ends.Last.Proof)
		ends.Last = End{headOf(r), key.prove(headProof, tenant, headOf(r))}
		return r
	})
	return tx.Append(ctx, tenant, records, ends)
}

func headOf(r audit.Record) Head { return Head{r.Sequence, r.Hash} }

// Expire drops each month that ended more than keep ago, and records that in the logs that lose something.
//
// It drops nothing while the last record to go does not check out. Otherwise whoever backdated a record could have the
// server itself destroy it, and vouch for the gap.
func (s *Service) Expire(ctx context.Context, keep time.Duration) error {
	limit := s.now().Add(-keep).UTC()
	month := time.Date(limit.Year(), limit.Month(), 1, 0, 0, 0, 0, time.UTC)
	return s.store.Chain(ctx, func(tx Tx) error {
		lasts, err := tx.LastBefore(ctx, month)
		if err != nil {
			return err
		}
		for tenant, last := range lasts {
			if fault := s.keys.check(tenant, last); fault != "" {
				return fmt.Errorf("record %d of the tenant %s has the fault %s, so nothing is dropped; run `headwater audit verify`", last.Sequence, tenant, fault)
			}
			ends, err := tx.Lock(ctx, tenant)
			if err != nil {
				return err
			}
			event := audit.Event{Kind: audit.Retention, Action: "dropRecords", At: s.now(), Details: map[string]string{
				"from": strconv.FormatInt(ends.Start.Sequence+1, 10), "through": headOf(last).String(), "before": month.Format(time.DateOnly),
			}}
			ends.Start = End{headOf(last), s.keys.current().prove(startProof, tenant, headOf(last))}
			if err := s.extend(ctx, tx, tenant, ends, event.Complete(ctx)); err != nil {
				return err
			}
		}
		return tx.DropBefore(ctx, month)
	})
}
