package loaders

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// Dataset is a dataset with its relationships. What people set is laid over what was collected.
type Dataset struct {
	catalog.Dataset

	in member[catalog.DatasetID, Dataset]
}

type datasets = cohort[catalog.DatasetID, Dataset]

func (l *Loader) newDatasets(values []catalog.Dataset) []*Dataset {
	return enrol(l, values, func(d catalog.Dataset) catalog.DatasetID { return d.ID },
		func(d catalog.Dataset, in member[catalog.DatasetID, Dataset]) *Dataset { return &Dataset{d, in} })
}

// Datasets returns the dataset that each id, old or current, stands for, or nil.
func (l *Loader) Datasets(ctx context.Context, ids []catalog.DatasetID) ([]*Dataset, error) {
	return fetch(ctx, l, ids, l.stores.Catalog.Datasets, l.newDatasets)
}

// DatasetNamed returns the dataset with this name or alias, or nil. Without a source, the name may be Ambiguous.
func (l *Loader) DatasetNamed(ctx context.Context, source *string, name string) (*Dataset, error) {
	named, err := l.DatasetsNamed(ctx, source, []string{name})
	if err != nil {
		return nil, err
	}
	return named(name)
}

// DatasetsNamed looks names up in one query, and returns what answers for each of them as DatasetNamed does.
func (l *Loader) DatasetsNamed(ctx context.Context, source *string, names []string) (func(name string) (*Dataset, error), error) {
	check := func(name string) error { return checkLookup("a dataset's name", name, "a source's name", source) }
	var byName map[string]map[string]catalog.Dataset
	if sound := lo.Filter(lo.Uniq(names), func(name string, _ int) bool { return check(name) == nil }); len(sound) > 0 {
		var err error
		if byName, err = l.stores.Catalog.DatasetsByName(ctx, l.tenant, lo.FromPtr(source), sound); err != nil {
			return nil, err
		}
	}
	return func(name string) (*Dataset, error) {
		found := lo.Uniq(l.newDatasets(lo.Values(byName[name])))
		if len(found) > 1 {
			return nil, ambiguous(name, "source", slices.Sorted(maps.Keys(byName[name])))
		}
		return lo.FirstOrEmpty(found), check(name)
	}, nil
}

func checkLookup(what, name, whatScope string, scope *string) error {
	if scope != nil {
		if err := catalog.CheckName(whatScope, *scope); err != nil {
			return err
		}
	}
	return catalog.CheckName(what, name)
}

func ambiguous(name, scope string, candidates []string) error {
	const maxListed = 50
	return catalog.Ambiguous("%q is in %d %ss; give one as %s: %q",
		name, len(candidates), scope, scope, candidates[:min(len(candidates), maxListed)])
}

// NodeID implements Node.
func (d *Dataset) NodeID() string { return d.ID.String() }

func (d *Dataset) loader() *Loader { return d.in.cohort.Loader }

// Source returns the system that holds the dataset.
func (d *Dataset) Source(ctx context.Context) (*Source, error) {
	return follow(ctx, d.in, "source", func(d *Dataset) catalog.SourceID { return d.SourceID }, d.loader().Sources)
}

// Aliases returns the dataset's other names.
func (d *Dataset) Aliases(ctx context.Context) ([]catalog.DatasetRef, error) {
	return stored(ctx, d.in, "aliases", d.loader().stores.Catalog.Aliases)
}

// Description returns the description that a person set, or else the one that was collected.
func (d *Dataset) Description(ctx context.Context) (*string, error) {
	return d.describe(ctx, "", d.Dataset.Description)
}

// describe returns the description of the column with this key, or of the dataset if key is empty.
func (d *Dataset) describe(ctx context.Context, key, collected string) (*string, error) {
	written, err := related(d.in, "descriptions", func(c *datasets) (map[catalog.DatasetID]map[string]string, error) {
		all, err := c.stores.Governance.Descriptions(ctx, c.tenant, c.ids)
		return each(c, func(d *Dataset) map[string]string {
			return lo.SliceToMap(all[d.ID], func(text governance.Description) (string, string) {
				return d.Platform.ColumnKey(text.Column), text.Text
			})
		}), err
	})
	return optional(cmp.Or(written[key], collected)), err
}

// Tags returns the tags that were collected and those that people added, sorted.
func (d *Dataset) Tags(ctx context.Context) ([]string, error) {
	added, err := stored(ctx, d.in, "tags", d.loader().stores.Governance.Tags)
	return slices.Sorted(slices.Values(lo.Union(d.Dataset.Tags, added))), err
}

// Lifecycle returns the dataset's stage and retention.
func (d *Dataset) Lifecycle(ctx context.Context) (governance.Lifecycle, error) {
	return stored(ctx, d.in, "lifecycle", d.loader().stores.Governance.Lifecycles)
}

// Owners returns who owns the dataset, by name and role.
func (d *Dataset) Owners(ctx context.Context) ([]*Ownership, error) {
	return ownerships(ctx, d.in, d.loader().stores.Governance.DatasetOwnerships)
}
