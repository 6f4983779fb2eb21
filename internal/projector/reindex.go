package projector

import (
	"context"
	"errors"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Reindex writes the next part of a tenant's copy again from the record, and removes what does not belong there. It
// works in place, so the copy goes on answering and following writes, and stopping halfway does no harm.
func (p *Projector) Reindex(ctx context.Context, tenant catalog.Tenant, name Name, after catalog.EntityID) (Progress, error) {
	c, err := p.copyNamed(name)
	if err != nil {
		return Progress{}, err
	}
	if after.IsZero() && c.remote != nil {
		c.settle(ctx, func(context.Context) bool { return c.link.Load().state == Ready })
		if err := c.prepare(ctx); err != nil {
			return Progress{}, err
		}
	}
	return c.step(ctx, tenant, after, func(page page) error { return c.rewrite(ctx, tenant, page) })
}

func (c *consumer) prepare(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	return c.remote.Prepare(ctx)
}

func (c *consumer) rewrite(ctx context.Context, tenant catalog.Tenant, page page) error {
	// The copy was read before the record, so a version above the record's is damage rather than news.
	expected, err := c.copy.expect(ctx, tenant, page.ids)
	if err != nil {
		return err
	}
	foreign := lo.FilterMapToSlice(page.held, func(id catalog.EntityID, held Stamp) (catalog.EntityID, bool) {
		want, known := expected[id]
		return id, !known || held.Version > want.Version
	})
	if len(foreign) > 0 {
		if err := c.evict(ctx, tenant, foreign); err != nil {
			return err
		}
	}
	// Replacing a sound document costs Neo4j many times what making it did. A copy in the record has side tables to mend too.
	unsound := lo.Reject(page.ids, func(id catalog.EntityID, _ int) bool { return c.remote != nil && expected[id].metBy(page.held[id]) })
	if len(unsound) == 0 {
		return nil
	}
	failed, err := c.handle(ctx, tenant, unsound)
	if err != nil || len(failed) == 0 {
		return err
	}
	return c.mark(ctx, tenant, failed)
}

// evict deletes documents that no write could replace, and marks them, as a real change may have been turned away by
// one or deleted with it. The marks must follow, so it goes on if the request is cancelled.
func (c *consumer) evict(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error {
	ctx = context.WithoutCancel(ctx)
	limited, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	return errors.Join(c.copy.Delete(limited, tenant, ids), c.mark(ctx, tenant, ids))
}

func (c *consumer) mark(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error {
	defer c.wake()
	return c.outbox.Mark(ctx, c.name, tenant, ids)
}
