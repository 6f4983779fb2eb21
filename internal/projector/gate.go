package projector

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// A copy is far behind once a tenant has this many marks for it, or one this old.
const (
	farBehindMarks = 2000
	farBehindAge   = 5 * time.Second
)

// Name implements Gate.
func (c *consumer) Name() Name { return c.name }

// Check implements Gate. For a Recent need it costs no query while the consumer is drained, so a change that another
// replica has just committed may go without a notice for one interval.
func (c *consumer) Check(ctx context.Context, tenant catalog.Tenant, need Freshness) (State, bool) {
	if state := c.reachability(); state != Ready {
		return state, true
	}
	if need == Recent && c.drained() {
		return Ready, false
	}
	backlogs, err := c.outbox.Backlogs(ctx, tenant, []Name{c.name}, farBehindMarks)
	if err != nil {
		return Behind, true
	}
	backlog := backlogs[c.name]
	state, lagging := backlog.state(), backlog.Marks > 0
	switch {
	case need == Recent, state != Ready:
		return state, lagging
	case lagging:
		return Behind, true
	default:
		return c.confirmSeal(ctx), false
	}
}

// confirmSeal does not rely on the last check: a store that was wiped since would answer that nothing depends on anything.
func (c *consumer) confirmSeal(ctx context.Context) State {
	found, err := c.storedSeal(ctx)
	switch {
	case err != nil:
		if ctx.Err() == nil {
			c.Failed(ctx, err)
		}
		return Down
	case c.remote != nil && (found == "" || found != c.link.Load().seal):
		return Rebuilding
	default:
		return Ready
	}
}

// Failed implements Gate. The copy is passed over until its next check, so that requests do not queue up to fail.
func (c *consumer) Failed(ctx context.Context, err error) {
	c.queryFailures.Add(1)
	if !c.suspect.Swap(true) {
		c.log.WarnContext(ctx, "a query failed, and PostgreSQL answered it", "error", cause(err))
	}
}

// reachability is the consumer's state, leaving its backlog aside.
func (c *consumer) reachability() State {
	if c.suspect.Load() {
		return Down
	}
	return c.link.Load().state
}

func (b Backlog) state() State {
	switch {
	case b.Backfill:
		return Rebuilding
	case b.Marks >= farBehindMarks, b.Age > farBehindAge:
		return Behind
	default:
		return Ready
	}
}
