package changefeed

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Downstream is what publishing reads of a tenant's current lineage and owners.
type Downstream interface {
	AnyOwnership(context.Context) (bool, error)
	// Readers returns the datasets that are one edge downstream of each.
	Readers(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.DatasetID, error)
	// Owners leaves out those of removed datasets, but for justRemoved.
	Owners(ctx context.Context, ids, justRemoved []catalog.DatasetID) (map[catalog.DatasetID][]catalog.OwnerID, error)
	// ReadingTaskOwners returns the owners of the tasks that read each dataset.
	ReadingTaskOwners(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.OwnerID, error)
}

// watched reports whether the owners downstream hear of the event.
func (e *Event) watched() bool {
	if e.Kind == LifecycleChanged {
		return slices.ContainsFunc(e.Details, func(d Detail) bool { return d.Field == FieldStage })
	}
	return e.isOfIncident() || slices.Contains([]Kind{SchemaChanged, DatasetDeprecated, DatasetRemoved, DatasetRenamed}, e.Kind)
}

func (e *Event) isOfIncident() bool { return e.Kind == IncidentOpened || e.Kind == IncidentClosed }

// reach is the part of the graph that lies downstream of some datasets.
type reach struct {
	readers            map[catalog.DatasetID][]catalog.DatasetID
	owners, taskOwners map[catalog.DatasetID][]catalog.OwnerID
}

// findWatchers settles who hears of each event. That is done once, and not for each reader of the feed, so one that comes
// late still gets what was upstream of it at the time.
func findWatchers(ctx context.Context, d Downstream, lost losses, events []*Event) error {
	watched := lo.Filter(events, func(e *Event, _ int) bool { return e.watched() })
	if len(watched) == 0 {
		return nil
	}
	if owned, err := d.AnyOwnership(ctx); err != nil || !owned {
		return err
	}
	starts := lo.UniqMap(watched, func(e *Event, _ int) catalog.DatasetID { return e.Dataset.ID })
	r, err := readReach(ctx, d, starts, lost)
	if err != nil {
		return err
	}
	for _, e := range watched {
		e.Watchers = r.watchers(e)
	}
	return nil
}

// losses are what the changes themselves took away. They still count as downstream: a view that is dropped along with
// its table has lost its edge, and its owner needs to hear why.
type losses struct {
	readers  map[catalog.DatasetID][]catalog.DatasetID
	datasets []catalog.DatasetID
}

func lossesOf(transactions []Transaction) losses {
	lost := losses{readers: map[catalog.DatasetID][]catalog.DatasetID{}}
	for _, t := range transactions {
		for _, fact := range t.Facts {
			if from := catalog.DatasetID(fact.Related); fact.Field == FieldInput && fact.Gone {
				lost.readers[from] = append(lost.readers[from], catalog.DatasetID(fact.Subject))
			}
		}
		for id, step := range t.Datasets {
			if step.Before.exists() && !step.After.exists() {
				lost.datasets = append(lost.datasets, id)
			}
		}
	}
	return lost
}

// readReach walks from all starts at once, with one read a level.
func readReach(ctx context.Context, d Downstream, starts []catalog.DatasetID, lost losses) (r reach, err error) {
	r.readers = map[catalog.DatasetID][]catalog.DatasetID{}
	for level := starts; len(level) > 0; {
		found, err := d.Readers(ctx, level)
		if err != nil {
			return r, err
		}
		var next []catalog.DatasetID
		for _, id := range level {
			r.readers[id] = slices.Concat(found[id], lost.readers[id])
			next = append(next, r.readers[id]...)
		}
		level = lo.Reject(lo.Uniq(next), func(id catalog.DatasetID, _ int) bool { return lo.HasKey(r.readers, id) })
	}
	reached := lo.Keys(r.readers)
	if r.owners, err = d.Owners(ctx, reached, lost.datasets); err != nil {
		return r, err
	}
	r.taskOwners, err = d.ReadingTaskOwners(ctx, reached)
	return r, err
}

// watchers leaves out the dataset's own owners, who made the change, unless they own something downstream of it too.
// An incident is theirs to mend, so they hear of that.
func (r reach) watchers(e *Event) []catalog.OwnerID {
	start := e.Dataset.ID
	watchers := lo.Keyify(slices.Concat(r.taskOwners[start], lo.Ternary(e.isOfIncident(), r.owners[start], nil)))
	seen := map[catalog.DatasetID]bool{start: true}
	for queue := []catalog.DatasetID{start}; len(queue) > 0; queue = queue[1:] {
		for _, reader := range r.readers[queue[0]] {
			if seen[reader] {
				continue
			}
			seen[reader], queue = true, append(queue, reader)
			for _, owners := range [][]catalog.OwnerID{r.owners[reader], r.taskOwners[reader]} {
				for _, owner := range owners {
					watchers[owner] = struct{}{}
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(watchers), catalog.OwnerID.Compare)
}
