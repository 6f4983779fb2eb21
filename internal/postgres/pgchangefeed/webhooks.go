package pgchangefeed

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/changefeed/webhook"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Webhooks implements webhook.Store.
func (s *Store) Webhooks(ctx context.Context, tenant catalog.Tenant) ([]webhook.Webhook, error) {
	return toWebhooks(s.db.Queries().WebhooksShow(ctx, tenant))
}

// WrappedBy implements webhook.Store.
func (s *Store) WrappedBy(ctx context.Context, masters []string) ([]webhook.Webhook, error) {
	return toWebhooks(s.db.Queries().WebhooksWrappedBy(ctx, masters))
}

// Claim implements webhook.Store.
func (s *Store) Claim(ctx context.Context, tenants []catalog.Tenant, lease catalog.Digest, term time.Duration) ([]webhook.Webhook, error) {
	return toWebhooks(s.db.Queries().WebhooksClaim(ctx, lease, term.Seconds(), tenants))
}

// Release implements webhook.Store.
func (s *Store) Release(ctx context.Context, w *webhook.Webhook, lease catalog.Digest) error {
	return postgres.Error(s.db.Queries().WebhookRelease(ctx, w.Tenant, w.ID, lease))
}

// Deliveries implements webhook.Store.
func (s *Store) Deliveries(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.WebhookID, below int64, limit int,
) (map[catalog.WebhookID][]webhook.Delivery, error) {
	rows, err := s.db.Queries().WebhookDeliveriesPages(ctx, ids, tenant, below, int64(limit))
	return lo.GroupByMap(rows, func(row dbsqlc.WebhookDeliveriesPagesRow) (catalog.WebhookID, webhook.Delivery) {
		row.Delivery.Number = row.Number
		return row.WebhookID, row.Delivery
	}), postgres.Error(err)
}

// Write implements webhook.Store.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, fn func(webhook.Tx) error) error {
	return postgres.Error(s.db.Transact(ctx, tenant, func(tx pgx.Tx) error { return fn(webhookTx{dbsqlc.New(tx), tenant}) }))
}

func toWebhooks(rows []dbsqlc.Webhook, err error) ([]webhook.Webhook, error) {
	return lo.Map(rows, func(row dbsqlc.Webhook, _ int) webhook.Webhook {
		return webhook.Webhook{
			Tenant: row.Tenant, ID: row.ID, Name: row.Name, URL: row.Url, Filter: row.Filter, Keys: row.Keys, CreatedAt: row.CreatedAt, CreatedBy: row.CreatedBy,
			Paused: row.Paused, Position: row.Position, Failures: int(row.Failures), RetryAt: row.RetryAt, Revision: row.Revision, Attempts: row.Attempts,
		}
	}), postgres.Error(err)
}

// webhookTx implements webhook.Tx.
type webhookTx struct {
	q      *dbsqlc.Queries
	tenant catalog.Tenant
}

func (t webhookTx) LockFeed(ctx context.Context) (changefeed.Bounds, error) {
	if _, err := t.q.ChangeFeedLock(ctx, t.tenant); err != nil {
		return changefeed.Bounds{}, err
	}
	return readBounds(ctx, t.q, t.tenant)
}

func (t webhookTx) Webhooks(ctx context.Context) ([]webhook.Webhook, error) {
	return toWebhooks(t.q.WebhooksShow(ctx, t.tenant))
}

func (t webhookTx) Lock(ctx context.Context, id catalog.WebhookID) (*webhook.Webhook, catalog.Digest, error) {
	rows, err := t.q.WebhookLock(ctx, t.tenant, id)
	found, err := toWebhooks(rows, err)
	if len(found) == 0 {
		return nil, catalog.Digest{}, err
	}
	return &found[0], lo.FromPtr(rows[0].Lease), err
}

func (t webhookTx) Save(ctx context.Context, w *webhook.Webhook) error {
	return t.q.WebhookSave(ctx, dbsqlc.WebhookSaveParams{
		Tenant: t.tenant, ID: w.ID, Name: w.Name, Url: w.URL, Filter: w.Filter, Keys: w.Keys, CreatedBy: w.CreatedBy,
		Paused: w.Paused, Position: w.Position, Failures: int64(w.Failures), RetryAt: w.RetryAt,
	})
}

func (t webhookTx) Remove(ctx context.Context, id catalog.WebhookID) (bool, error) {
	removed, err := t.q.WebhookDelete(ctx, t.tenant, id)
	return removed > 0, err
}

func (t webhookTx) Advance(ctx context.Context, w *webhook.Webhook, wait, term time.Duration) error {
	return t.q.WebhookAdvance(ctx, dbsqlc.WebhookAdvanceParams{
		Tenant: t.tenant, ID: w.ID, Position: w.Position, Failures: int64(w.Failures), Paused: w.Paused,
		WaitSeconds: wait.Seconds(), LeaseSeconds: term.Seconds(),
	})
}

func (t webhookTx) Log(ctx context.Context, id catalog.WebhookID, delivery webhook.Delivery) (int64, error) {
	numbers, err := t.q.WebhookDeliveryAdd(ctx, t.tenant, id, lo.Must(json.Marshal(delivery)), webhook.KeptDeliveries)
	return lo.FirstOrEmpty(numbers), err
}
