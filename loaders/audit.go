package loaders

import (
	"context"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/audit/alert"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// AuditStore reads the audit log and its alerts. Package pgaudit implements it, and documents each method.
type AuditStore interface {
	RecordPage(ctx context.Context, tenant catalog.Tenant, filter audit.Filter, after *audit.Position, limit int) ([]audit.Record, error)
	RecordCount(context.Context, catalog.Tenant, audit.Filter) (int, error)
	AlertPage(ctx context.Context, tenant catalog.Tenant, filter alert.Filter, after *alert.Position, limit int) ([]alert.Alert, error)
	AlertCount(context.Context, catalog.Tenant, alert.Filter) (int, error)
	ExpectationPage(ctx context.Context, tenant catalog.Tenant, after *alert.Reader, limit int) ([]alert.Expectation, error)
	ExpectationCount(context.Context, catalog.Tenant) (int, error)
}

// The connections of the audit log and its alerts, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	AlertConnection          = Connection[*Alert]
	AlertEdge                = Edge[*Alert]
	AuditRecordConnection    = Connection[*AuditRecord]
	AuditRecordEdge          = Edge[*AuditRecord]
	ExpectedReaderConnection = Connection[*ExpectedReader]
	ExpectedReaderEdge       = Edge[*ExpectedReader]
)

// AuditRecord is a record of the audit log.
type AuditRecord struct {
	Sequence, Count        int64
	At, LastAt, RecordedAt time.Time
	Kind                   audit.Kind
	Action                 string
	Outcome                audit.Outcome
	Channel                audit.Channel
	Actor, Token, Address  *string
	Columns                []string
	Details                []AuditDetail
	Hash                   string

	datasets []catalog.DatasetID
	in       member[int64, AuditRecord]
}

// AuditDetail is a fact about a record.
type AuditDetail struct{ Name, Value string }

// AuditRecords returns a page of the records that pass a filter, the latest first.
func (l *Loader) AuditRecords(ctx context.Context, filter audit.Filter, first int, after *string) (*AuditRecordConnection, error) {
	if err := filter.Check(); err != nil {
		return nil, err
	}
	window, err := page.Open[audit.Position](pageRequest(first, after), "audit records", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	records, err := l.stores.Audit.RecordPage(ctx, l.tenant, filter, window.After, window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, records, 0, func(r audit.Record) audit.Position { return audit.Position{At: r.At, Sequence: r.Sequence} })
	return &AuditRecordConnection{
		page:  page.WithItems(cut, enrol(l, cut.Items, func(r audit.Record) int64 { return r.Sequence }, newAuditRecord)),
		count: func(ctx context.Context) (int, error) { return l.stores.Audit.RecordCount(ctx, l.tenant, filter) },
	}, nil
}

func newAuditRecord(r audit.Record, in member[int64, AuditRecord]) *AuditRecord {
	return &AuditRecord{
		Sequence: r.Sequence, Count: r.Count, At: r.At, LastAt: r.LastAt, RecordedAt: r.RecordedAt, Kind: r.Kind, Action: r.Action, Outcome: r.Outcome,
		Channel: r.Actor.Channel, Actor: optional(r.Actor.Name), Token: optional(r.Actor.Token), Address: optional(r.Actor.Address),
		Details: convert(slices.Sorted(maps.Keys(r.Details)), func(name string) AuditDetail { return AuditDetail{name, r.Details[name]} }),
		Columns: r.Columns, Hash: hex.EncodeToString(r.Hash), datasets: r.Datasets, in: in,
	}
}

// Datasets returns those that it concerns, and that exist.
func (r *AuditRecord) Datasets(ctx context.Context) ([]*Dataset, error) {
	found, err := listed(ctx, r.in, "datasets", func(c *cohort[int64, AuditRecord]) (map[int64][]catalog.DatasetID, error) {
		return each(c, func(r *AuditRecord) []catalog.DatasetID { return r.datasets }), nil
	}, r.in.cohort.Datasets)
	return lo.Uniq(lo.Compact(found)), err
}
