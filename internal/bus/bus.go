// Package bus reads the messages that collectors and engines publish, and stores them through package ingest.
// It knows nothing of what carries them.
package bus

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/openlineage"
)

// MaxMessageBytes is as much as a request may have.
const MaxMessageBytes = 16 << 20

// An error that is neither the message's nor known to be an outage is given this many tries to pass.
const (
	doubtfulTries = 3
	doubtfulPause = 500 * time.Millisecond
)

// The kinds of message. The first two are named in a field "kind", which an OpenLineage event does not have.
const (
	schemaKind  = "schema"
	auditKind   = "audit"
	lineageKind = "lineage"
)

// Message is one message as it was delivered.
type Message struct {
	// Place identifies it in its stream, and is the same if it is delivered again.
	Place string
	// Origin is the Place that it had before any replay.
	Origin string
	Value  []byte
}

// Dispatcher stores the messages of one tenant.
type Dispatcher struct {
	tenant   catalog.Tenant
	ingest   *ingest.Service
	receipts Receipts
}

// New returns a dispatcher that writes to a tenant's catalog.
func New(tenant catalog.Tenant, writes *ingest.Service, receipts Receipts) *Dispatcher {
	return &Dispatcher{tenant: tenant, ingest: writes, receipts: receipts}
}

// Handle stores messages, and returns for each why it alone was refused, or nil. An error says that the record is
// unavailable. Some may then be stored, and handling any message again changes nothing.
func (d *Dispatcher) Handle(ctx context.Context, messages []Message) (refusals []error, err error) {
	for try := 1; ; try++ {
		refusals, err = d.dispatch(ctx, messages)
		if err != nil || try == doubtfulTries || !lo.SomeBy(refusals, isDoubtful) {
			return refusals, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(doubtfulPause):
		}
	}
}

// parcel is a message on its way to the record.
type parcel struct {
	Message
	refusal error
}

// dispatch keeps the order within each kind. Schemas go first, as the others' SQL is read against them.
func (d *Dispatcher) dispatch(ctx context.Context, messages []Message) ([]error, error) {
	parcels := lo.Map(messages, func(m Message, _ int) *parcel { return &parcel{Message: m} })
	byKind := map[string][]*parcel{}
	for _, p := range parcels {
		var kind string
		if kind, p.refusal = kindOf(p.Value); p.refusal == nil {
			byKind[kind] = append(byKind[kind], p)
		}
	}
	if err := d.storeSchemas(d.intend(ctx, schemaKind), byKind[schemaKind]); err != nil {
		return nil, err
	}
	if err := isolate(d.intend(ctx, lineageKind), byKind[lineageKind], d.storeLineage); err != nil {
		return nil, err
	}
	if err := isolate(d.intend(ctx, auditKind), byKind[auditKind], d.storeAudits); err != nil {
		return nil, err
	}
	return lo.Map(parcels, func(p *parcel, _ int) error { return p.refusal }), nil
}

// intend has each transaction that stores messages of a kind leave its record.
func (d *Dispatcher) intend(ctx context.Context, kind string) context.Context {
	event := audit.Event{Kind: audit.Mutation, Action: "consumeMessages"}.With("kind", kind)
	return audit.Intend(audit.WithActor(ctx, audit.Actor{Channel: audit.Kafka}), d.tenant, event)
}

func kindOf(value []byte) (string, error) {
	if len(value) > MaxMessageBytes {
		return "", catalog.LimitExceeded("the message is larger than the limit of %d MB", MaxMessageBytes>>20)
	}
	if !bytes.HasPrefix(bytes.TrimSpace(value), []byte("{")) {
		return "", catalog.Invalid("the message is not a JSON object")
	}
	if err := catalog.CheckJSON("the message", value); err != nil {
		return "", err
	}
	var envelope struct {
		Kind      any `json:"kind"`
		EventTime any `json:"eventTime"`
	}
	if err := json.Unmarshal(value, &envelope); err != nil {
		return "", catalog.Invalid("the message is not valid JSON: %v", err)
	}
	switch kind, _ := envelope.Kind.(string); {
	case envelope.EventTime != nil: // An event may have any further fields.
		return lineageKind, nil
	case kind == schemaKind, kind == auditKind:
		return kind, nil
	default:
		return "", catalog.Invalid(`the message has neither the "kind" %q or %q, nor the "eventTime" of an OpenLineage event`, schemaKind, auditKind)
	}
}

func (d *Dispatcher) storeLineage(ctx context.Context, parcels []*parcel) error {
	events, parcels := decodeAll(parcels, func(m Message) (openlineage.Event, error) { return openlineage.Decode(m.Value) })
	failures, err := d.ingest.RecordEvents(ctx, d.tenant, events)
	for i, failure := range failures {
		parcels[i].refusal = failure
	}
	return err
}

// decodeAll refuses the parcels that cannot be read, and returns the others with what they hold.
func decodeAll[T any](parcels []*parcel, decode func(Message) (T, error)) (values []T, readable []*parcel) {
	for _, p := range parcels {
		var value T
		if value, p.refusal = decode(p.Message); p.refusal == nil {
			values, readable = append(values, value), append(readable, p)
		}
	}
	return values, readable
}

// decodeStrictly refuses a field that it does not know. A misspelt one would otherwise count as zero, and
// one of a later version would be lost rather than wait for a replay.
func decodeStrictly(kind string, value []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return catalog.Invalid("the %s message is malformed: %.300v", kind, err)
	}
	return nil
}

// isolate stores parcels together, and finds one that makes that fail by halving. It returns only an outage.
func isolate(ctx context.Context, parcels []*parcel, store func(context.Context, []*parcel) error) error {
	if len(parcels) == 0 {
		return nil
	}
	switch err := surviving(func() error { return store(ctx, parcels) }); {
	case err == nil:
		return nil
	case ctx.Err() != nil || catalog.CodeOf(err) == catalog.CodeUnavailable:
		return err
	case len(parcels) == 1:
		parcels[0].refusal = err
		return nil
	}
	if err := isolate(ctx, parcels[:len(parcels)/2], store); err != nil {
		return err
	}
	return isolate(ctx, parcels[len(parcels)/2:], store)
}

// surviving turns a panic into an error, as its message would otherwise bring down one replica after another.
func surviving(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return fn()
}

func isDoubtful(refusal error) bool {
	return refusal != nil && catalog.CodeOf(refusal) == catalog.CodeInternal
}
