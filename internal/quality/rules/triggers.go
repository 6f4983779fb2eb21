package rules

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/schedule"
)

// Triggers say when a dataset's rules run unasked. With the zero value, they never do.
type Triggers struct {
	schedule.Calendar

	AfterWrites bool // After each run of a task that completes, and wrote the dataset.
	NextAt      *time.Time
}

// SetTriggers takes the place of those that a dataset has.
func (s *Service) SetTriggers(ctx context.Context, dataset catalog.DatasetID, triggers Triggers) error {
	on, err := s.subject(ctx, dataset)
	if err != nil {
		return err
	}
	changes, err := s.compareTriggers(ctx, on, triggers)
	if err != nil {
		return err
	}
	return s.save(ctx, changes)
}

// compareTriggers returns no change for those that the dataset has, so that a run which is due is not put off.
func (s *Service) compareTriggers(ctx context.Context, on subject, t Triggers) (_ []Change, err error) {
	t.Cron, t.TimeZone = strings.TrimSpace(t.Cron), cmp.Or(t.TimeZone, "UTC")
	if t.NextAt, err = t.Next(time.Now()); err != nil {
		return nil, err
	}
	all, err := s.with.Store.Triggers(ctx, tenantOf(ctx), []catalog.DatasetID{on.ID})
	if was := all[on.ID]; err != nil || was.String() == t.String() {
		return nil, err
	}
	return []Change{{Kind: TriggersChanged, Rule: quality.Rule{Dataset: on.ID, Summary: t.String()}, Triggers: t}}, nil
}

func (t Triggers) String() string {
	times := lo.Compact([]string{lo.Ternary(t.Cron == "", "", t.Cron+" in "+t.TimeZone), lo.Ternary(t.AfterWrites, "after writes", "")})
	return cmp.Or(strings.Join(times, ", and "), "only on request")
}
