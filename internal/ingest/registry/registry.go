// Package registry keeps sources, names and datasets during one write. It locks and reads what the write touches,
// works in memory, and saves the difference, so a write costs a few queries however many datasets it has.
package registry

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/witness"
)

// ErrNotAlone means that the write changes what names stand for, and has to be run again with no other beside it.
var ErrNotAlone = errors.New("the write must run alone")

// Registry is the part of one tenant's catalog that a write has touched. Methods that take a NameID and no context
// need that name to have been registered or loaded.
type Registry struct {
	store  Store
	tenant catalog.Tenant
	alone  bool

	sources  map[catalog.SourceID]*Source
	names    map[catalog.NameID]*name
	datasets map[catalog.DatasetID]*dataset
	schemas  map[catalog.Digest][]catalog.Column

	unsavedSchemas map[catalog.Digest][]catalog.Column
	renames        []Rename
	moved          []catalog.NameID
}

type name struct {
	Name
	stored, changed bool
}

type dataset struct {
	Dataset
	names  []*name
	stored bool
	unsettled
}

// unsettled is what has happened to a dataset since it was last saved.
type unsettled struct {
	testified bool      // Its facts changed.
	renamed   bool      // Its set of names changed.
	redefined bool      // DDL or a drop came, which SQL may depend on even if the verdict stands.
	notBefore time.Time // The earliest time from which a new schema may count.
}

// New returns an empty registry. alone says that no other write of the tenant runs beside this one.
func New(store Store, tenant catalog.Tenant, alone bool) *Registry {
	return &Registry{
		store: store, tenant: tenant, alone: alone,
		sources:        map[catalog.SourceID]*Source{},
		names:          map[catalog.NameID]*name{},
		datasets:       map[catalog.DatasetID]*dataset{},
		schemas:        map[catalog.Digest][]catalog.Column{},
		unsavedSchemas: map[catalog.Digest][]catalog.Column{},
	}
}

// ID returns the id of a name as reported.
func (r *Registry) ID(ref catalog.DatasetRef) catalog.NameID { return catalog.NewNameID(r.tenant, ref) }

// Register locks the datasets that refs name, creates whatever is missing, and returns the names' ids in order.
func (r *Registry) Register(ctx context.Context, refs ...catalog.DatasetRef) ([]catalog.NameID, error) {
	ids, err := r.Reserve(ctx, refs...)
	for _, id := range ids {
		if n := r.names[id]; !n.Reported {
			n.Reported, n.changed = true, true
			r.datasets[n.Dataset].renamed = true
		}
	}
	return ids, err
}

// Reserve is Register for words that may or may not name datasets. No answer shows one until it is registered.
func (r *Registry) Reserve(ctx context.Context, refs ...catalog.DatasetRef) ([]catalog.NameID, error) {
	sources := lo.Uniq(lo.Map(refs, func(ref catalog.DatasetRef, _ int) string { return ref.Source }))
	if err := r.registerSources(ctx, sources); err != nil {
		return nil, err
	}
	bases, err := r.registerBases(ctx, refs)
	if err != nil {
		return nil, err
	}
	ids := make([]catalog.NameID, len(refs))
	for i, ref := range refs {
		if ids[i] = r.ID(ref); r.names[ids[i]] == nil {
			r.create(ref, bases[i].ID, bases[i].Dataset)
		}
	}
	return ids, nil
}

// registerBases returns the base of each ref, whose source must be loaded.
func (r *Registry) registerBases(ctx context.Context, refs []catalog.DatasetRef) ([]*name, error) {
	folded := make([]catalog.DatasetRef, len(refs))
	ids := make([]catalog.NameID, len(refs))
	for i, ref := range refs {
		main := r.mainSource(r.sourceID(ref.Source))
		folded[i] = catalog.DatasetRef{Source: main.Name, Name: main.Platform.Key(ref.Name)}
		ids[i] = r.ID(folded[i])
	}
	if err := r.Load(ctx, ids...); err != nil {
		return nil, err
	}
	bases := make([]*name, len(refs))
	for i, id := range ids {
		if bases[i] = r.names[id]; bases[i] == nil {
			bases[i] = r.create(folded[i], id, catalog.DatasetID(id))
		}
	}
	return bases, nil
}

func (r *Registry) create(ref catalog.DatasetRef, base catalog.NameID, in catalog.DatasetID) *name {
	n := &name{Name: Name{ID: r.ID(ref), Base: base, Source: r.sourceID(ref.Source), Name: ref.Name}}
	r.names[n.ID] = n
	r.attach(n, in)
	return n
}

func (r *Registry) attach(n *name, to catalog.DatasetID) {
	d := r.datasets[to]
	if d == nil {
		d = &dataset{Dataset: Dataset{Dataset: catalog.Dataset{ID: to}}}
		r.datasets[to] = d
	}
	n.Dataset, n.changed = to, true
	d.names, d.renamed = append(d.names, n), true
}

// Load locks the datasets that these names stand for. A name that does not exist stays unknown.
func (r *Registry) Load(ctx context.Context, ids ...catalog.NameID) error {
	return r.lock(ctx, lo.Reject(ids, func(id catalog.NameID, _ int) bool { return r.names[id] != nil }))
}

func (r *Registry) lock(ctx context.Context, ids []catalog.NameID) error {
	if len(ids) == 0 {
		return nil
	}
	datasets, names, err := r.store.LockDatasets(ctx, ids)
	if err != nil {
		return err
	}
	for _, d := range datasets {
		if r.datasets[d.ID] == nil {
			r.datasets[d.ID] = &dataset{Dataset: d, stored: true}
		}
	}
	for _, stored := range names {
		if r.names[stored.ID] == nil {
			n, d := &name{Name: stored, stored: true}, r.datasets[stored.Dataset]
			r.names[n.ID], d.names = n, append(d.names, n)
		}
	}
	return r.loadSources(ctx, lo.Uniq(lo.Map(names, func(n Name, _ int) catalog.SourceID { return n.Source })))
}

// Find returns the dataset that an id, old or current, stands for. It locks it.
func (r *Registry) Find(ctx context.Context, id catalog.DatasetID) (catalog.DatasetID, error) {
	if err := r.Load(ctx, catalog.NameID(id)); err != nil {
		return catalog.DatasetID{}, err
	}
	n := r.names[catalog.NameID(id)]
	if n == nil || !r.datasets[n.Dataset].isReported() {
		return catalog.DatasetID{}, catalog.NotFound("there is no dataset %s", id)
	}
	return n.Dataset, nil
}

// Dataset returns what a name stands for, and the platform that folds its columns' names.
func (r *Registry) Dataset(id catalog.NameID) (catalog.DatasetID, catalog.Platform) {
	dataset := r.names[id].Dataset
	return dataset, r.mainSource(r.names[catalog.NameID(dataset)].Source).Platform
}

// Ref returns a name as it was reported.
func (r *Registry) Ref(id catalog.NameID) catalog.DatasetRef {
	n := r.names[id]
	return catalog.DatasetRef{Source: r.sources[n.Source].Name, Name: n.Name.Name}
}

// Facts returns what was said of a dataset under any of its names.
func (r *Registry) Facts(id catalog.NameID) witness.Facts {
	return r.datasets[r.names[id].Dataset].facts()
}

func (d *dataset) facts() witness.Facts {
	return witness.Merge(lo.Map(d.names, func(n *name, _ int) witness.Facts { return n.Facts })...)
}

func (d *dataset) isReported() bool {
	return slices.ContainsFunc(d.names, func(n *name) bool { return n.Reported })
}
