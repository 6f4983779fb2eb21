package pgaudit

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/audit/alert"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Acknowledge implements alert.Store.
func (s *Store) Acknowledge(ctx context.Context, tenant catalog.Tenant, id catalog.AlertID, signature alert.Signature) (signed alert.Alert, err error) {
	ctx, note := audit.Noting(ctx)
	err = s.db.WriteUnlocked(ctx, tenant, func(q *dbsqlc.Queries) error {
		err := q.AlertAcknowledge(ctx, dbsqlc.AlertAcknowledgeParams{Tenant: tenant, ID: id, At: signature.SetAt, Author: signature.Author, Note: signature.Note})
		if err != nil {
			return err
		}
		rows, err := q.AlertsLock(ctx, tenant, []catalog.AlertID{id}, nil)
		if len(rows) == 0 {
			return lo.CoalesceOrEmpty(err, catalog.NotFound("there is no alert %s", id))
		}
		signed = toAlert(rows[0], 0)
		note.Datasets, note.Details = []catalog.DatasetID{signed.Dataset}, map[string]string{"account": signed.Account, "kind": string(signed.Kind)}
		return err
	})
	return signed, err
}

// AlertPage returns up to limit alerts that pass a filter and follow a position, the newest first.
func (s *Store) AlertPage(ctx context.Context, tenant catalog.Tenant, filter alert.Filter, after *alert.Position, limit int) ([]alert.Alert, error) {
	before := lo.FromPtrOr(after, alert.Position{RaisedAt: time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)})
	rows, err := s.db.Queries().AlertsPage(ctx, dbsqlc.AlertsPageParams{
		Tenant: tenant, Acknowledged: filter.Acknowledged, Dataset: filter.Dataset, BeforeTime: before.RaisedAt, BeforeID: before.ID, MaxRows: int64(limit),
	})
	return lo.Map(rows, toAlert), postgres.Error(err)
}

// AlertCount counts all that AlertPage lists.
func (s *Store) AlertCount(ctx context.Context, tenant catalog.Tenant, filter alert.Filter) (int, error) {
	count, err := s.db.Queries().AlertsCount(ctx, tenant, filter.Acknowledged, filter.Dataset)
	return int(count), postgres.Error(err)
}

func toAlert(row dbsqlc.Alert, _ int) alert.Alert {
	a := alert.Alert{
		ID: row.ID, Kind: alert.Kind(row.Kind), Dataset: row.DatasetID, Account: row.Account, Level: governance.Level(row.Level),
		Columns: row.Columns, Certain: row.Certain, Reads: row.Reads, Usual: row.Usual, FirstAt: row.FirstAt, LastAt: row.LastAt, RaisedAt: row.RaisedAt,
	}
	if row.AcknowledgedAt != nil {
		a.Acknowledgement = &alert.Signature{Author: row.AcknowledgedBy, Note: row.Note, SetAt: *row.AcknowledgedAt}
	}
	return a
}

// Expect implements alert.Store.
func (s *Store) Expect(ctx context.Context, tenant catalog.Tenant, e alert.Expectation) error {
	return s.db.WriteUnlocked(ctx, tenant, func(q *dbsqlc.Queries) error {
		saved, err := q.ExpectedReaderSave(ctx, dbsqlc.ExpectedReaderSaveParams{
			Tenant: tenant, Account: e.Account, SourceID: e.Source, DatasetID: e.Dataset, Reason: e.Note, Author: e.Author, SetAt: e.SetAt,
		})
		if saved == 0 && err == nil {
			return catalog.NotFound("there is no such source%s", lo.Ternary(e.Dataset.IsZero(), "", ", or that dataset is not in it"))
		}
		return err
	})
}

// Unexpect implements alert.Store.
func (s *Store) Unexpect(ctx context.Context, tenant catalog.Tenant, reader alert.Reader) (removed bool, err error) {
	err = s.db.WriteUnlocked(ctx, tenant, func(q *dbsqlc.Queries) error {
		count, err := q.ExpectedReaderDelete(ctx, tenant, reader.Account, reader.Source, reader.Dataset)
		removed = count > 0
		return err
	})
	return removed, err
}

// ExpectationPage returns up to limit expectations that follow a reader's, by account.
func (s *Store) ExpectationPage(ctx context.Context, tenant catalog.Tenant, after *alert.Reader, limit int) ([]alert.Expectation, error) {
	from := lo.FromPtr(after)
	rows, err := s.db.Queries().ExpectedReadersPage(ctx, dbsqlc.ExpectedReadersPageParams{
		Tenant: tenant, FromStart: after == nil, Account: from.Account, SourceID: from.Source, DatasetID: from.Dataset, MaxRows: int64(limit),
	})
	return lo.Map(rows, func(row dbsqlc.ExpectedReader, _ int) alert.Expectation {
		return alert.Expectation{
			Reader:    alert.Reader{Source: row.SourceID, Account: row.Account, Dataset: row.DatasetID},
			Signature: alert.Signature{Author: row.Author, Note: row.Reason, SetAt: row.SetAt},
		}
	}), postgres.Error(err)
}

// ExpectationCount counts all that ExpectationPage lists.
func (s *Store) ExpectationCount(ctx context.Context, tenant catalog.Tenant) (int, error) {
	count, err := s.db.Queries().ExpectedReadersCount(ctx, tenant)
	return int(count), postgres.Error(err)
}
