package loaders

import (
	"context"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/changefeed/webhook"
	"github.com/headwater-catalog/headwater/internal/page"
)

// The connection of deliveries, and its edge.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	WebhookDeliveryConnection = Connection[*WebhookDelivery]
	WebhookDeliveryEdge       = Edge[*WebhookDelivery]
)

// Webhook is a URL that is sent change events. It has no way to its secret.
type Webhook struct {
	ID, Name, URL string
	Filter        WebhookFilter
	State         webhook.State
	Allowed       bool
	Failures      int
	RetryAt       *time.Time
	CreatedAt     time.Time
	CreatedBy     string

	filter             changefeed.Filter
	position, attempts int64
	in                 member[catalog.WebhookID, Webhook]
}

// WebhookFilter says which events a webhook gets.
type WebhookFilter struct {
	Kinds                                []changefeed.Kind
	Datasets, Tasks, Sources, UpstreamOf []string
	NamePrefix                           *string
	Since                                *time.Time
}

// WebhookDelivery is one request to a webhook.
type WebhookDelivery struct {
	Number                int64
	At                    time.Time
	MessageID, Summary    string
	Sequence              *int64
	Kind                  *changefeed.Kind
	Attempt, Milliseconds int
	Accepted              bool
	Status                *int
	Error                 *string
}

// AllWebhooks returns them by name.
func (l *Loader) AllWebhooks(ctx context.Context) ([]*Webhook, error) {
	all, err := l.stores.Webhooks.Webhooks(ctx, l.tenant)
	return l.newWebhooks(all), err
}

// Webhooks returns one for each id, which is nil if there is none.
func (l *Loader) Webhooks(ctx context.Context, ids []catalog.WebhookID) ([]*Webhook, error) {
	return fetch(ctx, l, ids, func(ctx context.Context, tenant catalog.Tenant, _ []catalog.WebhookID) (map[catalog.WebhookID]webhook.Webhook, error) {
		all, err := l.stores.Webhooks.Webhooks(ctx, tenant)
		return lo.KeyBy(all, func(w webhook.Webhook) catalog.WebhookID { return w.ID }), err
	}, l.newWebhooks)
}

func (l *Loader) newWebhooks(all []webhook.Webhook) []*Webhook {
	return enrol(l, all, func(w webhook.Webhook) catalog.WebhookID { return w.ID }, func(w webhook.Webhook, in member[catalog.WebhookID, Webhook]) *Webhook {
		return &Webhook{
			ID: w.ID.String(), Name: w.Name, URL: w.URL, State: w.State(), Allowed: l.stores.Webhooks.Allowed(&w), Failures: w.Failures,
			RetryAt: lo.Ternary(w.State() == webhook.Retrying, w.RetryAt, nil), CreatedAt: w.CreatedAt, CreatedBy: w.CreatedBy,
			Filter: WebhookFilter{
				Kinds: w.Filter.Kinds, Sources: w.Filter.Sources, NamePrefix: optional(w.Filter.NamePrefix), Since: optional(w.Filter.Since),
				Datasets: convert(w.Filter.Datasets, catalog.DatasetID.String), Tasks: convert(w.Filter.Tasks, catalog.TaskID.String),
				UpstreamOf: convert(w.Filter.UpstreamOf, catalog.OwnerID.String),
			},
			filter: w.Filter, position: w.Position, attempts: w.Attempts, in: in,
		}
	})
}

// bounds publishes first, so that what is pending includes what the caller has just changed.
func (w *Webhook) bounds(ctx context.Context) (changefeed.Bounds, error) {
	return related(w.in, "bounds", func(c *cohort[catalog.WebhookID, Webhook]) (map[catalog.WebhookID]changefeed.Bounds, error) {
		if err := c.stores.Changes.Publish(ctx, c.tenant); err != nil {
			return nil, err
		}
		bounds, err := c.stores.Changes.Bounds(ctx, c.tenant)
		return shared(c, bounds), err
	})
}

// Cursor returns its place in the feed.
func (w *Webhook) Cursor(ctx context.Context) (string, error) {
	bounds, err := w.bounds(ctx)
	return bounds.Cursor(w.position), err
}

// PendingCount counts the events that it has yet to accept. One that has caught up costs no read of its own.
func (w *Webhook) PendingCount(ctx context.Context) (int, error) {
	bounds, err := w.bounds(ctx)
	if err != nil || w.position == bounds.Head {
		return 0, err
	}
	return w.in.cohort.stores.Changes.Count(ctx, bounds.Tenant, w.filter, w.position)
}

// NextEvent returns the first event that it has yet to accept, or nil.
func (w *Webhook) NextEvent(ctx context.Context) (*ChangeEvent, error) {
	bounds, err := w.bounds(ctx)
	if err != nil || w.position == bounds.Head {
		return nil, err
	}
	next, err := w.in.cohort.stores.Changes.Next(ctx, bounds, w.filter, max(w.position, bounds.Pruned), 1)
	return lo.FirstOrEmpty(w.in.cohort.NewChangeEvents(next, w.filter).Nodes()), err
}

// Deliveries returns a page of its history, the latest first.
func (w *Webhook) Deliveries(ctx context.Context, first int, after *string) (*WebhookDeliveryConnection, error) {
	return pagedList[catalog.WebhookID, Webhook, int64, webhook.Delivery, *WebhookDelivery]{
		name: "webhook deliveries",
		rows: func(c *cohort[catalog.WebhookID, Webhook], window page.Window[int64]) (map[catalog.WebhookID][]webhook.Delivery, error) {
			return c.stores.Webhooks.Deliveries(ctx, c.tenant, c.ids, lo.FromPtrOr(window.After, math.MaxInt64), window.Limit())
		},
		position: func(d webhook.Delivery) int64 { return d.Number },
		load: func(_ context.Context, rows []webhook.Delivery) ([]*WebhookDelivery, error) {
			return convert(rows, NewWebhookDelivery), nil
		},
		count: func(context.Context) (int, error) { return int(min(w.attempts, webhook.KeptDeliveries)), nil },
	}.open(ctx, w.in, first, after)
}

// NewWebhookDelivery returns the entity of a delivery that is at hand.
func NewWebhookDelivery(d webhook.Delivery) *WebhookDelivery {
	return &WebhookDelivery{
		Number: d.Number, At: d.At, MessageID: d.MessageID, Summary: d.Summary, Sequence: optional(d.Sequence), Kind: optional(d.Kind),
		Attempt: d.Attempt, Milliseconds: d.Milliseconds, Accepted: d.Failure == "", Status: optional(d.Status), Error: optional(d.Failure),
	}
}
