// Package pgaudit keeps the audit log and its alerts in PostgreSQL, and reads the security report from there.
package pgaudit

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/audit/chain"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Store implements chain.Store, alert.Store, securityreport.Store and loaders.AuditStore.
type Store struct{ db *postgres.DB }

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{db} }

// Waiting implements chain.Store.
func (s *Store) Waiting(ctx context.Context) ([]catalog.Tenant, error) {
	tenants, err := s.db.Queries().AuditInboxTenants(ctx)
	return tenants, postgres.Error(err)
}

// Chain implements chain.Store.
func (s *Store) Chain(ctx context.Context, fn func(chain.Tx) error) error {
	return s.keepBooks(ctx, func(q *dbsqlc.Queries) error { return fn(chaining{q}) })
}

// keepBooks runs a transaction of the log's own, which is no change that anybody intends.
func (s *Store) keepBooks(ctx context.Context, fn func(*dbsqlc.Queries) error) error {
	return postgres.Error(pgx.BeginFunc(ctx, s.db.Pool(), func(tx pgx.Tx) error { return fn(dbsqlc.New(tx)) }))
}

// Stretch implements chain.Store.
func (s *Store) Stretch(ctx context.Context, tenant catalog.Tenant, after chain.Place, limit int) (records []audit.Record, ends chain.Ends, err error) {
	err = s.db.Snapshot(ctx, func(q *dbsqlc.Queries) error {
		if err := q.AuditRecordsPin(ctx); err != nil {
			return err
		}
		rows, err := q.AuditRecordsAfter(ctx, tenant, after.Sequence, after.RecordedAt, int64(limit))
		if err != nil {
			return err
		}
		chains, err := q.AuditChainShow(ctx, tenant)
		records, ends = lo.Map(rows, toRecord), toEnds(lo.FirstOrEmpty(chains))
		return err
	})
	return records, ends, err
}

// chaining implements chain.Tx.
type chaining struct{ q *dbsqlc.Queries }

func (c chaining) Lock(ctx context.Context, tenant catalog.Tenant) (chain.Ends, error) {
	row, err := c.q.AuditChainLock(ctx, tenant)
	return toEnds(row), err
}

func (c chaining) Take(ctx context.Context, tenant catalog.Tenant, limit int) ([]audit.Event, error) {
	rows, err := c.q.AuditInboxTake(ctx, tenant, int64(limit))
	return lo.Map(rows, func(row []byte, _ int) (event audit.Event) {
		if json.Unmarshal(row, &event) != nil { // The server wrote no such row, and it must not hold up the others.
			return audit.Event{Kind: audit.Mutation, Action: "unreadableEvent", Outcome: audit.Failed}.Complete(context.Background())
		}
		return event
	}), err
}

func (c chaining) Append(ctx context.Context, tenant catalog.Tenant, records []audit.Record, ends chain.Ends) error {
	if err := c.q.AuditMonthOpen(ctx, ends.RecordedAt); err != nil {
		return err
	}
	_, err := c.q.AuditRecordsInsert(ctx, lo.Map(records, func(r audit.Record, _ int) dbsqlc.AuditRecordsInsertParams {
		return dbsqlc.AuditRecordsInsertParams{
			Tenant: tenant, Sequence: r.Sequence, RecordedAt: r.RecordedAt, At: r.At, LastAt: r.LastAt, Count: r.Count,
			Kind: string(r.Kind), Action: r.Action, Outcome: string(r.Outcome),
			Channel: string(r.Actor.Channel), Actor: r.Actor.Name, Token: r.Actor.Token, Address: r.Actor.Address,
			Datasets: lo.CoalesceSliceOrEmpty(r.Datasets), Columns: lo.CoalesceSliceOrEmpty(r.Columns), Details: lo.Must(json.Marshal(lo.CoalesceMapOrEmpty(r.Details))),
			KeyID: r.KeyID, Previous: lo.CoalesceSliceOrEmpty(r.Previous), Hash: r.Hash,
		}
	}))
	if err != nil {
		return err
	}
	return c.q.AuditChainSave(ctx, dbsqlc.AuditChainSaveParams{
		Tenant: tenant, StartSequence: ends.Start.Sequence, StartHash: lo.CoalesceSliceOrEmpty(ends.Start.Hash), StartProof: lo.CoalesceSliceOrEmpty(ends.Start.Proof),
		HeadSequence: ends.Last.Sequence, HeadHash: ends.Last.Hash, HeadProof: ends.Last.Proof, RecordedAt: ends.RecordedAt,
	})
}

func (c chaining) LastBefore(ctx context.Context, before time.Time) (map[catalog.Tenant]audit.Record, error) {
	rows, err := c.q.AuditRecordsLastBefore(ctx, before)
	return lo.Associate(rows, func(row dbsqlc.AuditRecord) (catalog.Tenant, audit.Record) { return row.Tenant, toRecord(row, 0) }), err
}

func (c chaining) DropBefore(ctx context.Context, month time.Time) error {
	return c.q.AuditMonthsDrop(ctx, month)
}

func toEnds(row dbsqlc.AuditChain) chain.Ends {
	return chain.Ends{
		Start:      chain.End{Head: chain.Head{Sequence: row.StartSequence, Hash: row.StartHash}, Proof: row.StartProof},
		Last:       chain.End{Head: chain.Head{Sequence: row.HeadSequence, Hash: row.HeadHash}, Proof: row.HeadProof},
		RecordedAt: row.RecordedAt,
	}
}

func toRecord(row dbsqlc.AuditRecord, _ int) audit.Record {
	var details map[string]string
	if json.Unmarshal(row.Details, &details) != nil { // It was tampered with, which its hash will show.
		details = map[string]string{"unreadable": string(row.Details)}
	}
	return audit.Record{
		Sequence: row.Sequence, RecordedAt: row.RecordedAt, KeyID: row.KeyID, Previous: row.Previous, Hash: row.Hash,
		Event: audit.Event{
			Kind: audit.Kind(row.Kind), Action: row.Action, Outcome: audit.Outcome(row.Outcome), Count: row.Count, At: row.At, LastAt: row.LastAt,
			Actor:    audit.Actor{Channel: audit.Channel(row.Channel), Name: row.Actor, Token: row.Token, Address: row.Address},
			Datasets: row.Datasets, Columns: row.Columns, Details: details,
		},
	}
}

func words[Word ~string](values []Word) []string {
	return lo.Map(values, func(value Word, _ int) string { return string(value) })
}
