package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
)

const (
	claimEvery = 200 * time.Millisecond
	// leaseTerm is how long a replica that has died keeps a webhook from the others.
	leaseTerm = 30 * time.Second
	// renewAfter leaves room in a lease for a whole attempt, and for storing it.
	renewAfter = 5 * time.Second
	// storeWithin is how long a replica that shuts down goes on storing what it has done.
	storeWithin = 5 * time.Second
	pageSize    = 100

	firstWait    = time.Second
	longestWait  = 10 * time.Minute
	longestAsked = time.Hour
)

// errInterrupted ends a turn whose webhook was changed, removed or taken over, or has to wait.
var errInterrupted = errors.New("the turn is over")

// Run sends events until ctx ends. Each webhook has a goroutine of its own, so one that hangs holds up no other.
// A replica leaves alone the tenants for which it allows no origin.
func (s *Service) Run(ctx context.Context) {
	tenants := lo.Keys(s.with.Origins)
	if len(tenants) == 0 {
		return
	}
	var turns sync.WaitGroup
	defer s.client.CloseIdleConnections()
	defer turns.Wait()
	chore.Run(ctx, s.with.Logger, chore.Chore{Name: "send webhooks", Every: claimEvery, Do: func(ctx context.Context) error {
		lease, at := catalog.NewDigest(rand.Text()), time.Now()
		claimed, err := s.with.Store.Claim(ctx, tenants, lease, leaseTerm)
		for i := range claimed {
			turns.Go(func() { (&turn{Service: s, webhook: &claimed[i], lease: lease, renewedAt: at}).take(ctx) })
		}
		return err
	}})
}

// turn is one replica's hold on a webhook.
type turn struct {
	*Service

	webhook   *Webhook
	lease     catalog.Digest
	renewedAt time.Time // No later than the store's own time for it.
}

func (t *turn) take(ctx context.Context) {
	err := t.catchUp(ctx)
	if err != nil && !errors.Is(err, errInterrupted) && ctx.Err() == nil && catalog.CodeOf(err) != catalog.CodeUnavailable {
		// The lease is left to run out, which spaces out the repeats of this.
		t.with.Logger.ErrorContext(ctx, "cannot send a webhook", "tenant", t.webhook.Tenant, "webhook", t.webhook.Name, "error", err)
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeWithin)
	defer cancel()
	_ = t.with.Store.Release(ctx, t.webhook, t.lease) // Or else it runs out.
}

// catchUp sends the events that the webhook has ahead of it.
func (t *turn) catchUp(ctx context.Context) error {
	bounds, err := t.with.Feed.Bounds(ctx, t.webhook.Tenant)
	if err != nil {
		return err
	}
	for {
		page, err := t.with.Feed.Next(ctx, bounds, t.webhook.Filter, t.webhook.Position, pageSize)
		if err != nil {
			return err
		}
		for _, event := range page.Items {
			if err := t.deliver(ctx, eventMessage(t.webhook, bounds, event)); err != nil {
				return err
			}
		}
		if page.Resume != t.webhook.Position {
			err = t.save(ctx, page.Resume, nil, 0)
		}
		if err != nil || !page.HasNext {
			return err
		}
	}
}

func (t *turn) deliver(ctx context.Context, m message) error {
	if time.Since(t.renewedAt) > renewAfter {
		if err := t.save(ctx, t.webhook.Position, nil, 0); err != nil {
			return err
		}
	}
	// However long this replica was held up, no request of its outlasts the lease.
	leased, cancel := context.WithDeadline(ctx, t.renewedAt.Add(leaseTerm-storeWithin))
	defer cancel()
	delivery, asked := t.send(leased, t.webhook, m)
	delivery.Attempt = t.webhook.Failures + 1
	if delivery.Failure == "" {
		return t.save(ctx, delivery.Sequence, &delivery, 0)
	}
	if leased.Err() != nil {
		return errInterrupted // The receiver is not to blame.
	}
	if delivery.Attempt == 1 {
		t.with.Logger.WarnContext(ctx, "a webhook failed, and its events are kept for it",
			"tenant", t.webhook.Tenant, "webhook", t.webhook.Name, "error", delivery.Failure)
	}
	return t.save(ctx, delivery.Sequence-1, &delivery, max(backOff(delivery.Attempt), min(asked, longestAsked)))
}

// backOff adds up to a fifth by chance, so that webhooks that failed together do not return together.
func backOff(failures int) time.Duration {
	wait := min(firstWait<<min(failures-1, 20), longestWait)
	return wait + mathrand.N(wait/5) //nolint:gosec // It guards nothing.
}

// save stores a position and the delivery that led to it, and renews the lease. A wait means that the delivery failed.
func (t *turn) save(ctx context.Context, position int64, delivery *Delivery, wait time.Duration) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeWithin)
	defer cancel()
	began, goOn := time.Now(), false
	err := t.with.Store.Write(ctx, t.webhook.Tenant, func(tx Tx) error {
		stored, lease, err := tx.Lock(ctx, t.webhook.ID)
		if err != nil || lease != t.lease {
			return err
		}
		if delivery != nil {
			if _, err := tx.Log(ctx, stored.ID, *delivery); err != nil {
				return err
			}
		}
		accepted := delivery != nil && wait == 0
		// What an admin did meanwhile stands. But a pause must not have an accepted event sent again.
		if untouched := stored.Revision == t.webhook.Revision; untouched {
			goOn = wait == 0
		} else if !accepted || stored.Position != t.webhook.Position {
			return nil
		}
		// The event that was failing is accepted, or the filter no longer keeps it.
		if position != stored.Position {
			stored.Position, stored.Failures = position, 0
		}
		if delivery != nil && !accepted {
			stored.Failures, stored.Paused = stored.Failures+1, delivery.Status == http.StatusGone
		}
		t.webhook = stored
		return tx.Advance(ctx, stored, wait, leaseTerm)
	})
	if t.renewedAt = began; err == nil && !goOn {
		return errInterrupted
	}
	return err
}
