package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// RetentionAdvice is a retention.Advice whose days are nil unless some are advised.
type RetentionAdvice struct {
	retention.Advice

	Days, MarginDays *int

	in member[catalog.DatasetID, RetentionAdvice]
}

type adviceCohort = cohort[catalog.DatasetID, RetentionAdvice]

// RetentionAdvice returns nil for a dataset without partitions.
func (d *Dataset) RetentionAdvice(ctx context.Context) (*RetentionAdvice, error) {
	return related(d.in, "advice", func(c *datasets) (map[catalog.DatasetID]*RetentionAdvice, error) {
		all, err := c.stores.Retention.Advice(ctx, c.tenant, c.ids)
		ids := lo.Keys(all)
		return zip(ids, enrol(c.Loader, ids, func(id catalog.DatasetID) catalog.DatasetID { return id },
			func(id catalog.DatasetID, in member[catalog.DatasetID, RetentionAdvice]) *RetentionAdvice {
				return &RetentionAdvice{all[id], optional(all[id].Days), optional(all[id].MarginDays), in}
			})), err
	})
}

// RetentionReach is a read, by how far back it went.
type RetentionReach struct {
	Days   int
	Reader *string
	Day    time.Time
}

// FurthestRead returns nil without a bounded read.
func (a *RetentionAdvice) FurthestRead() *RetentionReach {
	if a.Furthest == nil {
		return nil
	}
	return &RetentionReach{a.Furthest.Days, optional(a.Furthest.Reader), a.Furthest.On.Time()}
}

// UnknownReach is a way out of a dataset whose reach is not known.
type UnknownReach struct {
	Task   *Task
	Output *Dataset
}

const maxUnknownReaches = 20

// UnknownReaches returns the first few.
func (a *RetentionAdvice) UnknownReaches(ctx context.Context) ([]*UnknownReach, error) {
	return listed(ctx, a.in, "unknown reaches", func(c *adviceCohort) (map[catalog.DatasetID][]estate.Outflow, error) {
		return each(c, func(a *RetentionAdvice) []estate.Outflow {
			opaque := convert(a.OpaqueTasks, func(task catalog.TaskID) estate.Outflow { return estate.Outflow{Task: task} })
			return lo.Slice(append(opaque, a.Unwatched...), 0, maxUnknownReaches)
		}), nil
	}, a.in.cohort.newUnknownReaches)
}

func (l *Loader) newUnknownReaches(ctx context.Context, flows []estate.Outflow) ([]*UnknownReach, error) {
	tasks, err := l.Tasks(ctx, convert(flows, func(f estate.Outflow) catalog.TaskID { return f.Task }))
	if err != nil {
		return nil, err
	}
	outputs, err := l.Datasets(ctx, convert(flows, func(f estate.Outflow) catalog.DatasetID { return f.To }))
	return lo.ZipBy2(tasks, outputs, func(task *Task, output *Dataset) *UnknownReach { return &UnknownReach{task, output} }), err
}

// RetentionBound is a limit, and where it comes from.
type RetentionBound struct {
	Days           int
	Classification *Classification
}

// Least returns the highest minimum among the dataset's classifications, or nil.
func (a *RetentionAdvice) Least(ctx context.Context) (*RetentionBound, error) {
	return a.bound(ctx, "least", func(a *RetentionAdvice) estate.Bound { return a.Bounds.Least })
}

// Most returns the lowest maximum among the dataset's classifications, or nil.
func (a *RetentionAdvice) Most(ctx context.Context) (*RetentionBound, error) {
	return a.bound(ctx, "most", func(a *RetentionAdvice) estate.Bound { return a.Bounds.Most })
}

func (a *RetentionAdvice) bound(ctx context.Context, key string, of func(*RetentionAdvice) estate.Bound) (*RetentionBound, error) {
	by, err := follow(ctx, a.in, key, func(a *RetentionAdvice) catalog.ClassificationID { return of(a).Classification }, a.in.cohort.Classifications)
	return when(of(a).Days > 0, RetentionBound{of(a).Days, by}), err
}

// RetentionDecision returns the last word of a person on the dataset's advice, or nil.
func (d *Dataset) RetentionDecision(ctx context.Context) (*retention.Decision, error) {
	return stored(ctx, d.in, "retention decision", d.loader().stores.Values.Decisions)
}

// LegalHolds returns the dataset's holds, the oldest first.
func (d *Dataset) LegalHolds(ctx context.Context) ([]retention.Hold, error) {
	return stored(ctx, d.in, "holds", d.loader().stores.Values.Holds)
}

// RetentionLimits returns those that were set on the classification itself.
func (c *Classification) RetentionLimits(ctx context.Context) (retention.Limits, error) {
	return stored(ctx, c.in, "limits", c.in.cohort.stores.Values.Limits)
}
