package webhook

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
)

// Create adds a webhook with w's tenant, name, URL, filter and maker. It gets the events after a cursor, or from now on
// if that is nil. Its secret is returned this once.
func (s *Service) Create(ctx context.Context, w *Webhook, after *string) (secret string, err error) {
	w.ID = catalog.NewWebhookID(w.Tenant, w.Name)
	if err := catalog.CheckName("a webhook's name", w.Name); err != nil {
		return "", err
	}
	if err := s.check(ctx, w.Tenant, &w.URL, &w.Filter); err != nil {
		return "", err
	}
	if secret, err = s.addKey(w); err != nil {
		return "", err
	}
	return secret, s.place(ctx, w.Tenant, after, w.Filter, func(tx Tx, position int64) error {
		others, err := tx.Webhooks(ctx)
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc(others, func(other Webhook) bool { return other.ID == w.ID }):
			return catalog.Conflict("there is a webhook named %q already: update it, or rotate its secret to get a new one", w.Name)
		case len(others) >= MaxWebhooks:
			return catalog.LimitExceeded("a tenant can have at most %d webhooks", MaxWebhooks)
		}
		w.Position = position
		return tx.Save(ctx, w)
	})
}

// Update replaces the URL and the filter, each unless it is nil. The position stays.
func (s *Service) Update(ctx context.Context, tenant catalog.Tenant, id catalog.WebhookID, url *string, filter *changefeed.Filter) error {
	if err := s.check(ctx, tenant, url, filter); err != nil {
		return err
	}
	return s.edit(ctx, tenant, id, func(w *Webhook) error {
		w.URL, w.Filter, w.Failures, w.RetryAt = lo.FromPtrOr(url, w.URL), lo.FromPtrOr(filter, w.Filter), 0, nil
		return nil
	})
}

// SetPaused stops or starts the sending. Either way, a wait for a retry is over.
func (s *Service) SetPaused(ctx context.Context, tenant catalog.Tenant, id catalog.WebhookID, paused bool) error {
	return s.edit(ctx, tenant, id, func(w *Webhook) error {
		w.Paused, w.RetryAt = paused, nil
		return nil
	})
}

// Move makes a webhook go on after a cursor.
func (s *Service) Move(ctx context.Context, tenant catalog.Tenant, id catalog.WebhookID, after string) error {
	return s.place(ctx, tenant, &after, changefeed.Filter{}, func(tx Tx, position int64) error {
		return editIn(ctx, tx, id, func(w *Webhook) error {
			w.Position, w.Failures, w.RetryAt = position, 0, nil
			return nil
		})
	})
}

// RotateSecret returns a new secret, this once.
func (s *Service) RotateSecret(ctx context.Context, tenant catalog.Tenant, id catalog.WebhookID) (secret string, err error) {
	err = s.edit(ctx, tenant, id, func(w *Webhook) (err error) {
		secret, err = s.addKey(w)
		return err
	})
	return secret, err
}

// Remove deletes a webhook and its history.
func (s *Service) Remove(ctx context.Context, tenant catalog.Tenant, id catalog.WebhookID) error {
	return s.with.Store.Write(ctx, tenant, func(tx Tx) error {
		found, err := tx.Remove(ctx, id)
		if err == nil && !found {
			return notFound(id)
		}
		return err
	})
}

// Test sends a message that is no event, and moves nothing. That the receiver refuses it is no error.
func (s *Service) Test(ctx context.Context, tenant catalog.Tenant, id catalog.WebhookID) (Delivery, error) {
	all, err := s.Webhooks(ctx, tenant)
	if err != nil {
		return Delivery{}, err
	}
	w, found := lo.Find(all, func(w Webhook) bool { return w.ID == id })
	if !found {
		return Delivery{}, notFound(id)
	}
	delivery, _ := s.send(ctx, &w, testMessage(&w))
	delivery.Attempt = 1
	err = s.with.Store.Write(ctx, tenant, func(tx Tx) (err error) {
		delivery.Number, err = tx.Log(ctx, id, delivery)
		return err
	})
	return delivery, err
}

func (s *Service) check(ctx context.Context, tenant catalog.Tenant, url *string, filter *changefeed.Filter) error {
	if url != nil {
		if err := s.with.Origins.admit(tenant, *url); err != nil {
			return err
		}
	}
	if filter == nil {
		return nil
	}
	return s.with.Feed.Check(ctx, tenant, *filter)
}

// place runs fn with the position of a cursor, whose events cannot be pruned before fn has saved it. Without a cursor,
// that is the feed's end, unless the filter names a time to start from.
func (s *Service) place(ctx context.Context, tenant catalog.Tenant, after *string, filter changefeed.Filter, fn func(Tx, int64) error) error {
	if err := s.with.Feed.Publish(ctx, tenant); err != nil {
		return err
	}
	return s.with.Store.Write(ctx, tenant, func(tx Tx) error {
		bounds, err := tx.LockFeed(ctx)
		position := lo.Ternary(filter.Since.IsZero(), bounds.Head, bounds.Pruned)
		if err == nil && after != nil {
			position, err = s.with.Feed.Sequence(bounds, *after)
		}
		if err != nil {
			return err
		}
		return fn(tx, position)
	})
}

func (s *Service) edit(ctx context.Context, tenant catalog.Tenant, id catalog.WebhookID, change func(*Webhook) error) error {
	return s.with.Store.Write(ctx, tenant, func(tx Tx) error { return editIn(ctx, tx, id, change) })
}

func editIn(ctx context.Context, tx Tx, id catalog.WebhookID, change func(*Webhook) error) error {
	w, _, err := tx.Lock(ctx, id)
	if err != nil {
		return err
	}
	if w == nil {
		return notFound(id)
	}
	if err := change(w); err != nil {
		return err
	}
	return tx.Save(ctx, w)
}

func notFound(id catalog.WebhookID) error { return catalog.NotFound("%s does not exist", id) }
