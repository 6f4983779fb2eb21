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

// mendable reports whether the dataset's own owners hear of the event. Of others they do not, as they made the change.
func (e *Event) mendable() bool { return e.isOfIncident() || e.Kind == ViolationsChanged }

// findWatchers settles who hears of each event. That is done once, and not for each reader of the feed, so one that comes
// late still gets what was upstream of it at the time.
func findWatchers(ctx context.Context, d Downstream, lost losses, events []*Event) error {
	watched := lo.Filter(events, func(e *Event, _ int) bool { return e.watched() })
	mendable := lo.Filter(events, func(e *Event, _ int) bool { return e.mendable() })
	if len(watched)+len(mendable) == 0 {
		return nil
	}
	if owned, err := d.AnyOwnership(ctx); err != nil || !owned {
		return err
	}
	r, err := readReach(ctx, d, datasetsOf(watched), lost)
	if err != nil {
		return err
	}
	for _, e := range watched {
		e.Watchers = r.watchers(e.Dataset.ID)
	}
	if len(mendable) == 0 {
		return nil
	}
	owners, err := d.Owners(ctx, datasetsOf(mendable), lost.datasets)
	for _, e := range mendable {
		e.Watchers = slices.Compact(slices.SortedFunc(slices.Values(append(e.Watchers, owners[e.Dataset.ID]...)), catalog.OwnerID.Compare))
	}
	return err
}

func datasetsOf(events []*Event) []catalog.DatasetID {
	return lo.Uniq(lo.Map(events, func(e *Event, _ int) catalog.DatasetID { return e.Dataset.ID }))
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

// datasetsPerRead bounds how much of a very wide level is in memory at once.
const datasetsPerRead = 5000

// reach is the part of the graph that lies downstream of some datasets. That of a hub is large, so its datasets have
// numbers, in the order in which they were found.
type reach struct {
	numbers map[catalog.DatasetID]int32
	ids     []catalog.DatasetID
	// The readers of dataset n are those from starts[n] up to starts[n+1].
	readers, starts    []int32
	owners, taskOwners map[int32][]catalog.OwnerID

	// seenIn has for each dataset the last of the walks that came to it.
	seenIn []int32
	walks  int32
}

// readReach walks from all starts at once.
func readReach(ctx context.Context, d Downstream, starts []catalog.DatasetID, lost losses) (*reach, error) {
	r := &reach{
		numbers: map[catalog.DatasetID]int32{}, starts: []int32{0},
		owners: map[int32][]catalog.OwnerID{}, taskOwners: map[int32][]catalog.OwnerID{},
	}
	for _, id := range starts {
		r.number(id)
	}
	for done := 0; done < len(r.ids); done = len(r.starts) - 1 {
		next := r.ids[done:min(len(r.ids), done+datasetsPerRead)]
		found, err := d.Readers(ctx, next)
		if err != nil {
			return nil, err
		}
		for _, id := range next {
			for _, reader := range slices.Concat(found[id], lost.readers[id]) {
				r.readers = append(r.readers, r.number(reader))
			}
			r.starts = append(r.starts, int32(len(r.readers)))
		}
	}
	for ids := range slices.Chunk(r.ids, datasetsPerRead) {
		owners, err := d.Owners(ctx, ids, lost.datasets)
		if err != nil {
			return nil, err
		}
		taskOwners, err := d.ReadingTaskOwners(ctx, ids)
		if err != nil {
			return nil, err
		}
		for id := range owners {
			r.owners[r.numbers[id]] = owners[id]
		}
		for id := range taskOwners {
			r.taskOwners[r.numbers[id]] = taskOwners[id]
		}
	}
	r.seenIn = make([]int32, len(r.ids))
	return r, nil
}

func (r *reach) number(id catalog.DatasetID) int32 {
	if !lo.HasKey(r.numbers, id) {
		r.numbers[id], r.ids = int32(len(r.ids)), append(r.ids, id)
	}
	return r.numbers[id]
}

// watchers returns the owners of all that is downstream of a dataset.
func (r *reach) watchers(id catalog.DatasetID) []catalog.OwnerID {
	start := r.numbers[id]
	watchers := lo.Keyify(r.taskOwners[start])
	r.walks++
	r.seenIn[start] = r.walks
	for queue := []int32{start}; len(queue) > 0; queue = queue[1:] {
		for _, reader := range r.readers[r.starts[queue[0]]:r.starts[queue[0]+1]] {
			if r.seenIn[reader] == r.walks {
				continue
			}
			r.seenIn[reader], queue = r.walks, append(queue, reader)
			for _, owners := range [][]catalog.OwnerID{r.owners[reader], r.taskOwners[reader]} {
				for _, owner := range owners {
					watchers[owner] = struct{}{}
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(watchers), catalog.OwnerID.Compare)
}
