// Package webhook sends a tenant's change events to URLs, as the Standard Webhooks specification has it.
//
// A webhook is a position in the feed, and has no queue of its own. The position passes an event only after the receiver
// has accepted it, so each arrives at least once and in order, and a dead receiver costs nothing but the events that it
// keeps from being pruned.
package webhook

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
)

// Limits on a tenant's webhooks.
const (
	MaxWebhooks    = 100
	KeptDeliveries = 1000 // Of each.
)

// Webhook is a URL, and how far it has got in the feed.
type Webhook struct {
	Tenant    catalog.Tenant
	ID        catalog.WebhookID
	Name      string
	URL       string
	Filter    changefeed.Filter
	Keys      []Key // The current one first.
	CreatedAt time.Time
	CreatedBy string
	Paused    bool
	Position  int64 // It has had all its events up to this sequence.
	Failures  int   // In a row.
	RetryAt   *time.Time
	Revision  int64 // Raised by each Save.
	Attempts  int64 // Ever.
}

// State says whether a webhook is being sent to. The schema describes each.
type State string

// The states.
const (
	Active   State = "ACTIVE"
	Retrying State = "RETRYING"
	Paused   State = "PAUSED"
)

// State returns the webhook's.
func (w *Webhook) State() State {
	switch {
	case w.Paused:
		return Paused
	case w.Failures > 0:
		return Retrying
	default:
		return Active
	}
}

// Delivery is one attempt. It keeps nothing of the answer but its status, so a webhook cannot be used to read from a
// host. Its JSON form is stored.
type Delivery struct {
	Number       int64           `json:"-"` // From 1.
	At           time.Time       `json:"at"`
	MessageID    string          `json:"messageId"`
	Sequence     int64           `json:"sequence,omitempty"` // Zero for a test.
	Kind         changefeed.Kind `json:"kind,omitempty"`
	Summary      string          `json:"summary"`
	Attempt      int             `json:"attempt"`
	Status       int             `json:"status,omitempty"` // Zero if there was no answer.
	Failure      string          `json:"failure,omitempty"`
	Milliseconds int             `json:"milliseconds"`
}

// Store keeps webhooks.
type Store interface {
	// Webhooks returns a tenant's, by name.
	Webhooks(context.Context, catalog.Tenant) ([]Webhook, error)
	// WrappedBy looks through all tenants for those with a key that one of these master keys wraps.
	WrappedBy(ctx context.Context, masters []string) ([]Webhook, error)
	// Write runs fn in a transaction, whose audit record commits with it.
	Write(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
	// Claim leases the webhooks of some tenants that have events ahead of them, and are neither paused, leased nor waiting.
	Claim(ctx context.Context, tenants []catalog.Tenant, lease catalog.Digest, term time.Duration) ([]Webhook, error)
	Release(ctx context.Context, w *Webhook, lease catalog.Digest) error
	// Deliveries returns, for each webhook, the latest that are below a number.
	Deliveries(ctx context.Context, tenant catalog.Tenant, ids []catalog.WebhookID, below int64, limit int) (map[catalog.WebhookID][]Delivery, error)
}

// Tx is one tenant's webhooks, within one transaction.
type Tx interface {
	// LockFeed keeps the feed's ends where they are, and keeps others from adding a webhook.
	LockFeed(context.Context) (changefeed.Bounds, error)
	Webhooks(context.Context) ([]Webhook, error)
	// Lock returns a webhook, or nil, and the lease that it is under.
	Lock(context.Context, catalog.WebhookID) (*Webhook, catalog.Digest, error)
	Save(context.Context, *Webhook) error
	Remove(context.Context, catalog.WebhookID) (found bool, err error)
	// Advance saves what a delivery changes, and renews the lease for a term. Its times are by the store's clock.
	Advance(ctx context.Context, w *Webhook, wait, term time.Duration) error
	// Log adds to the history and returns the delivery's number, which is zero if the webhook is gone.
	Log(context.Context, catalog.WebhookID, Delivery) (int64, error)
}

// Config is what a Service stands on.
type Config struct {
	Store   Store
	Feed    *changefeed.Service
	Origins Origins
	Masters keyring.Masters
	Logger  *slog.Logger
	Version string
}

// Service manages webhooks and sends to them.
type Service struct {
	with     Config
	client   *http.Client
	attempts *prometheus.CounterVec
}

// New returns a service, which sends events only while Run does.
func New(config Config) *Service {
	attempts := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "headwater_webhook_attempts_total",
		Help: "Requests that were sent to webhooks, by whether the receiver accepted them.",
	}, []string{"outcome"})
	// An alert on a counter's rise needs to have seen it at zero.
	attempts.WithLabelValues("accepted")
	attempts.WithLabelValues("failed")
	return &Service{with: config, client: newClient(), attempts: attempts}
}

// Metrics returns the service's counters.
func (s *Service) Metrics() prometheus.Collector { return s.attempts }

// Webhooks returns a tenant's, by name.
func (s *Service) Webhooks(ctx context.Context, tenant catalog.Tenant) ([]Webhook, error) {
	return s.with.Store.Webhooks(ctx, tenant)
}

// Deliveries returns, for each webhook, the latest that are below a number.
func (s *Service) Deliveries(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.WebhookID, below int64, limit int,
) (map[catalog.WebhookID][]Delivery, error) {
	return s.with.Store.Deliveries(ctx, tenant, ids, below, limit)
}

// Options are what the operator has made possible for a tenant.
type Options struct {
	Origins      []string
	HasMasterKey bool
}

// Options returns a tenant's.
func (s *Service) Options(tenant catalog.Tenant) Options {
	return Options{Origins: s.with.Origins[tenant], HasMasterKey: s.with.Masters.Current() != ""}
}

// Allowed reports whether this replica may send to a webhook.
func (s *Service) Allowed(w *Webhook) bool { return s.with.Origins.admit(w.Tenant, w.URL) == nil }
