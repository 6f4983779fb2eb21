package chain

import (
	"bytes"
	"context"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// stepRecords bounds the time and memory of one step of Verify.
const stepRecords = 5000

// MaxHeads is how many kept heads one verification takes: one a day, for years.
const MaxHeads = 5000

// FaultKind is a way in which a chain is broken. The schema describes each.
type FaultKind string

// The kinds of fault.
const (
	Changed     FaultKind = "CHANGED"
	Missing     FaultKind = "MISSING"
	Inserted    FaultKind = "INSERTED"
	Unlinked    FaultKind = "UNLINKED"
	FalseStart  FaultKind = "FALSE_START"
	FalseEnd    FaultKind = "FALSE_END"
	Rewritten   FaultKind = "REWRITTEN"
	HeadExpired FaultKind = "HEAD_EXPIRED"
	UnknownKey  FaultKind = "UNKNOWN_KEY"
	Unkeyed     FaultKind = "UNKEYED"
)

// Fault is what is wrong with a run of records.
type Fault struct {
	Kind          FaultKind
	From, Through int64
}

// Place is a row of the log. Two rows have the same Sequence only if somebody has put one there.
type Place struct {
	Sequence   int64
	RecordedAt time.Time
}

// Verification is the result of one step.
type Verification struct {
	Checked, WithoutKey int
	First, Last         int64 // The numbers that the whole log should span.
	Faults              []Fault
	Next                *string // Nil after the last step.
	Head                *string // Set by the last step, unless the log is empty.
}

// progress is how far a verification has come.
type progress struct {
	Read Place
	Tip  Head // What the next record should follow.
}

// Verify checks the next part of a tenant's log, and that it still has the heads that the caller has kept.
func (s *Service) Verify(ctx context.Context, tenant catalog.Tenant, kept []Head, after string) (Verification, error) {
	if len(kept) > MaxHeads {
		return Verification{}, catalog.LimitExceeded("%d heads are more than the limit of %d; the latest vouches for those before it", len(kept), MaxHeads)
	}
	window, err := page.Open[progress](page.Request{After: after}, "audit chain", tenant, kept)
	if err != nil {
		return Verification{}, err
	}
	w := walk{progress: lo.FromPtrOr(window.After, progress{Read: Place{Sequence: math.MinInt64}})}
	records, ends, err := s.store.Stretch(ctx, tenant, w.Read, stepRecords)
	if err != nil {
		return Verification{}, err
	}
	w.keys, w.tenant, w.kept = s.keys, tenant, lo.GroupBy(kept, func(h Head) int64 { return h.Sequence })
	w.First, w.Last = ends.Start.Sequence+1, ends.Last.Sequence

	if window.After == nil || ends.Start.Sequence > w.Tip.Sequence { // Retention may overtake a verification.
		w.begin(ends.Start, kept)
	}
	for _, record := range records {
		w.follow(record)
	}
	if len(records) == stepRecords {
		w.Next = new(window.Cursor(w.progress))
	} else {
		w.end(ends.Last, kept)
	}
	return w.Verification, nil
}

type walk struct {
	progress
	Verification

	keys   Keys
	tenant catalog.Tenant
	kept   map[int64][]Head
}

func (w *walk) begin(start End, kept []Head) {
	if !w.keys.proven(startProof, w.tenant, start) {
		w.fault(FalseStart, 1, start.Sequence)
	}
	for _, head := range kept {
		if w.Tip.Sequence < head.Sequence && head.Sequence <= start.Sequence {
			w.fault(HeadExpired, head.Sequence, head.Sequence)
		}
	}
	w.Tip = start.Head
}

func (w *walk) follow(r audit.Record) {
	w.Read = Place{r.Sequence, r.RecordedAt}
	if w.Checked++; r.KeyID == "" {
		w.WithoutKey++
	}
	if r.Sequence <= w.Tip.Sequence || r.Sequence > w.Last {
		w.fault(Inserted, r.Sequence, r.Sequence)
		return
	}
	adjacent := r.Sequence == w.Tip.Sequence+1
	if !adjacent {
		w.fault(Missing, w.Tip.Sequence+1, r.Sequence-1)
	}
	if kind := w.keys.check(w.tenant, r); kind != "" {
		w.fault(kind, r.Sequence, r.Sequence)
	} else if adjacent && !bytes.Equal(r.Previous, w.Tip.Hash) {
		w.fault(Unlinked, w.Tip.Sequence, r.Sequence)
	}
	if lo.SomeBy(w.kept[r.Sequence], func(head Head) bool { return !bytes.Equal(head.Hash, r.Hash) }) {
		w.fault(Rewritten, w.First, r.Sequence)
	}
	w.Tip = headOf(r)
}

func (w *walk) end(last End, kept []Head) {
	expected := lo.Reduce(kept, func(most int64, head Head, _ int) int64 { return max(most, head.Sequence) }, last.Sequence)
	switch {
	case expected > w.Tip.Sequence:
		w.fault(Missing, w.Tip.Sequence+1, expected)
	case !bytes.Equal(last.Hash, w.Tip.Hash) || !w.keys.proven(headProof, w.tenant, last):
		w.fault(FalseEnd, last.Sequence, last.Sequence)
	}
	if w.Tip.Sequence > 0 {
		w.Head = new(w.Tip.String())
	}
}

// fault joins a fault to the one before it, if that is of the same kind and reaches up to it.
func (w *walk) fault(kind FaultKind, from, through int64) {
	if n := len(w.Faults); n > 0 {
		if last := &w.Faults[n-1]; last.Kind == kind && last.From <= from && from <= last.Through+1 {
			last.Through = max(last.Through, through)
			return
		}
	}
	w.Faults = append(w.Faults, Fault{kind, from, through})
}
