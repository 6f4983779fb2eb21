package changefeed

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Catalog is what publishing reads of a tenant, to name what notes have only ids of. A read leaves out what no answer shows.
type Catalog interface {
	// Datasets returns the dataset that each name stands for.
	Datasets(ctx context.Context, names []catalog.NameID) (map[catalog.NameID]Dataset, error)
	Tasks(ctx context.Context, ids []catalog.TaskID) (map[catalog.TaskID]Task, error)
	Sources(ctx context.Context, ids []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
	// Heirs returns the names that each dataset was renamed to, at any remove.
	Heirs(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.NameID, error)
	// Versions returns the schemas that each dataset has had.
	Versions(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]catalog.SchemaVersion, error)
	Schemas(ctx context.Context, ids []catalog.Digest) (map[catalog.Digest][]catalog.Column, error)
}

// lookup is all that some transactions' events need of the catalog.
type lookup struct {
	datasets map[catalog.NameID]Dataset
	tasks    map[catalog.TaskID]Task
	sources  map[catalog.SourceID]catalog.Source
	heirs    map[catalog.DatasetID][]catalog.NameID
	versions map[catalog.DatasetID][]catalog.SchemaVersion
	schemas  map[catalog.Digest][]catalog.Column
}

// wanted is the ids to look up.
type wanted struct {
	names, bequeathing []catalog.NameID
	tasks              []catalog.TaskID
	sources            []catalog.SourceID
	versioned          []catalog.DatasetID
	reshaped           []reshaping
}

type reshaping struct {
	id catalog.DatasetID
	Step[DatasetState]
}

// lookUp makes a fixed number of reads. New datasets, of which bulk loads consist, need only that of their sources.
func lookUp(ctx context.Context, c Catalog, transactions []Transaction) (l lookup, err error) {
	var w wanted
	for _, t := range transactions {
		w.add(t)
	}
	if l.datasets, err = readSome(ctx, c.Datasets, w.names); err != nil {
		return l, err
	}
	bequeathing := lo.Map(w.bequeathing, func(name catalog.NameID, _ int) catalog.DatasetID { return l.datasets[name].ID })
	if l.heirs, err = readSome(ctx, c.Heirs, bequeathing); err != nil {
		return l, err
	}
	heirs, err := readSome(ctx, c.Datasets, lo.Flatten(lo.Values(l.heirs)))
	if err != nil {
		return l, err
	}
	l.datasets = lo.Assign(l.datasets, heirs)
	if l.tasks, err = readSome(ctx, c.Tasks, w.tasks); err != nil {
		return l, err
	}
	for _, dataset := range l.datasets {
		w.sources = append(w.sources, dataset.SourceID)
	}
	if l.sources, err = readSome(ctx, c.Sources, w.sources); err != nil {
		return l, err
	}
	if l.versions, err = readSome(ctx, c.Versions, w.versioned); err != nil {
		return l, err
	}
	l.schemas, err = readSome(ctx, c.Schemas, lo.FlatMap(w.reshaped, func(r reshaping, _ int) []catalog.Digest {
		return []catalog.Digest{l.lastSchema(r.id, r.Before), r.After.Schema}
	}))
	return l, err
}

func (w *wanted) add(t Transaction) {
	for id, step := range t.Datasets {
		w.sources = append(w.sources, step.After.Source)
		if step.Before == nil {
			continue
		}
		w.sources = append(w.sources, step.Before.Source)
		if step.After.Merged {
			w.names = append(w.names, catalog.NameID(id))
		}
		if step.Before.Schema != step.After.Schema && step.Before.Version > 0 {
			w.reshaped = append(w.reshaped, reshaping{id, step})
			if step.Before.Schema.IsZero() {
				w.versioned = append(w.versioned, id)
			}
		}
	}
	w.tasks = append(w.tasks, lo.Keys(t.Tasks)...)
	for _, fact := range t.Facts {
		if fact.Field != FieldDefinition {
			w.names = append(w.names, catalog.NameID(fact.Subject))
		}
		if fact.Field == FieldDefinition || fact.Field == FieldOwner {
			w.tasks = append(w.tasks, catalog.TaskID(fact.Subject))
		}
		if fact.namesDataset() {
			w.names, w.tasks = append(w.names, catalog.NameID(fact.Related)), append(w.tasks, fact.Task)
		}
		if fact.Bequeathed {
			w.bequeathing = append(w.bequeathing, catalog.NameID(fact.Subject))
		}
	}
}

func (f Fact) namesDataset() bool { return f.Field == FieldInput || f.Field == FieldName }

// readSome reads each id that is not zero once, and spares the store a read of nothing.
func readSome[K comparable, V any](ctx context.Context, read func(context.Context, []K) (map[K]V, error), ids []K) (map[K]V, error) {
	if ids = lo.Uniq(lo.Compact(ids)); len(ids) == 0 {
		return nil, nil
	}
	return read(ctx, ids)
}

// lastSchema looks past a time in which the columns were unknown, which must not hide a change.
func (l *lookup) lastSchema(id catalog.DatasetID, state *DatasetState) catalog.Digest {
	last, _ := lo.Find(l.versions[id], func(v catalog.SchemaVersion) bool { return v.Number == state.Version })
	return lo.CoalesceOrEmpty(state.Schema, last.Schema)
}

// dataset returns what a name stands for now, which is zero if nothing shows it.
func (l *lookup) dataset(name catalog.EntityID) Dataset {
	dataset := l.datasets[catalog.NameID(name)]
	dataset.Source = l.sources[dataset.SourceID].Name
	return dataset
}

func (l *lookup) named(id catalog.DatasetID, state *DatasetState) Dataset {
	return Dataset{id, state.Source, catalog.DatasetRef{Source: l.sources[state.Source].Name, Name: state.Name}}
}
