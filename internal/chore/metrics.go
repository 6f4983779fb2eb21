package chore

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Observe returns the same chores, and a metric that says which of them are failing. As in the log, an outage is no failure.
func Observe(chores []Chore) ([]Chore, prometheus.Collector) {
	failing := prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "headwater_chore_failing", Help: "Whether a piece of background work failed when this replica last did it.",
	}, []string{"chore"})
	return lo.Map(chores, func(c Chore, _ int) Chore {
		do, gauge := c.Do, failing.WithLabelValues(c.Name)
		c.Do = func(ctx context.Context) error {
			err := do(ctx)
			if err == nil {
				gauge.Set(0)
			} else if catalog.CodeOf(err) != catalog.CodeUnavailable {
				gauge.Set(1)
			}
			return err
		}
		return c
	}), failing
}
