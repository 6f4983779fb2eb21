package projector

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const maxExamples = 10

// Verify compares the next part of a tenant's copy with the record. The first step waits a while for pending changes.
// Writes may go on meanwhile: an entity that is on its way counts as pending, never as a difference, unless
// the copy has refused it.
func (p *Projector) Verify(ctx context.Context, tenant catalog.Tenant, name Name, after catalog.EntityID) (Comparison, error) {
	c, err := p.copyNamed(name)
	if err != nil {
		return Comparison{}, err
	}
	if after.IsZero() {
		c.settle(ctx, func(ctx context.Context) bool { return c.caughtUp(ctx, tenant) })
	}
	var result Comparison
	result.Progress, err = c.step(ctx, tenant, after, func(page page) error { return c.compare(ctx, tenant, page, &result) })
	return result, err
}

// caughtUp reports that only changes which have failed are still to reach the copy.
func (c *consumer) caughtUp(ctx context.Context, tenant catalog.Tenant) bool {
	if c.link.Load().state != Ready {
		return false
	}
	backlogs, err := c.outbox.Backlogs(ctx, tenant, []Name{Resolver, Labeller, c.name}, farBehindMarks)
	return err == nil && backlogs[Resolver].First == 0 && backlogs[Labeller].First == 0 && backlogs[c.name].First == 0
}

func (c *consumer) compare(ctx context.Context, tenant catalog.Tenant, page page, result *Comparison) error {
	expected, err := c.copy.expect(ctx, tenant, page.ids)
	if err != nil {
		return err
	}
	suspects := lo.Filter(lo.Union(page.ids, lo.Keys(page.held)), func(id catalog.EntityID, _ int) bool {
		return !expected[id].metBy(page.held[id])
	})
	if len(suspects) == 0 {
		return nil
	}
	slices.SortFunc(suspects, catalog.EntityID.Compare)

	// An entity that had no mark was in the copy, at the expected version or a later one, by the time the copy is read
	// again. If the record has not moved on by then either, the two must agree.
	marked, err := c.outbox.Marked(ctx, c.name, tenant, suspects)
	if err != nil {
		return err
	}
	held, err := c.rescan(ctx, tenant, page.after, suspects[len(suspects)-1])
	if err != nil {
		return err
	}
	current, err := c.copy.expect(ctx, tenant, suspects)
	if err != nil {
		return err
	}
	pending := lo.Keyify(marked)
	for _, id := range suspects {
		if lo.HasKey(pending, id) || current[id].Version != expected[id].Version {
			result.Pending++
		} else if !expected[id].metBy(held[id]) {
			result.add(c.follows.format(id), held[id], expected[id].Stamp)
		}
	}
	return nil
}

// rescan returns what the copy holds from after through last, and perhaps more.
func (c *consumer) rescan(ctx context.Context, tenant catalog.Tenant, after, last catalog.EntityID) (stamps, error) {
	held := stamps{}
	for after.Compare(last) < 0 {
		part, err := c.scan(ctx, tenant, after, c.batch)
		if err != nil {
			return nil, err
		}
		for _, stamp := range part {
			held[stamp.ID], after = stamp, stamp.ID
		}
		if len(part) < c.batch {
			break
		}
	}
	return held, nil
}

// add counts one difference. A zero stamp stands for an absent document.
func (r *Comparison) add(id string, held, expected Stamp) {
	fault, count := Different, &r.Different
	switch {
	case held == Stamp{}:
		fault, count = Missing, &r.Missing
	case expected == Stamp{}:
		fault, count = Extra, &r.Extra
	case held.Version != expected.Version:
		fault, count = Stale, &r.Stale
	}
	*count++
	if len(r.Examples) < maxExamples {
		r.Examples = append(r.Examples, Difference{ID: id, Fault: fault})
	}
}
