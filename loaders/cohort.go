package loaders

import (
	"context"
	"sync"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// cohort is the entities of type T, with ids of type K, that one read returned.
type cohort[K comparable, T any] struct {
	*Loader

	ids     []K
	members []*T
	loads   sync.Map // From the key of a relationship to a function that loads it once.
}

// member is an entity's place in its cohort.
type member[K comparable, T any] struct {
	cohort *cohort[K, T]
	id     K
}

// reader is a store's read by ids, which leaves out those that it does not find.
type reader[K comparable, V any] = func(context.Context, catalog.Tenant, []K) (map[K]V, error)

// enrol makes one cohort of values, and returns the entity of each. Values with the same id share one.
func enrol[K comparable, V, T any](l *Loader, values []V, idOf func(V) K, wrap func(V, member[K, T]) *T) []*T {
	c := &cohort[K, T]{Loader: l}
	byID := make(map[K]*T, len(values))
	return lo.Map(values, func(value V, _ int) *T {
		id := idOf(value)
		if byID[id] == nil {
			byID[id] = wrap(value, member[K, T]{cohort: c, id: id})
			c.ids, c.members = append(c.ids, id), append(c.members, byID[id])
		}
		return byID[id]
	})
}

// fetch reads entities as one cohort, in the order of ids. An id that is zero or unknown gives nil, and fails nothing.
func fetch[K comparable, V, T any](ctx context.Context, l *Loader, ids []K, read reader[K, V], build func([]V) []*T) ([]*T, error) {
	found, err := readAll(ctx, l, ids, read)
	if err != nil {
		return nil, err
	}
	known := lo.Filter(ids, func(id K, _ int) bool { return lo.HasKey(found, id) })
	entities := zip(known, build(pick(found, known)))
	return pick(entities, ids), nil
}

// readAll reads each id that is not zero once, and spares the store a read of nothing.
func readAll[K comparable, V any](ctx context.Context, l *Loader, ids []K, read reader[K, V]) (map[K]V, error) {
	if ids = lo.Uniq(lo.Compact(ids)); len(ids) == 0 {
		return nil, nil
	}
	return read(ctx, l.tenant, ids)
}

// related returns m's part of a relationship. The first member to ask runs load for all; the others wait for it.
// The key is the relationship's name, with its arguments if it has any.
func related[K comparable, T, V any](m member[K, T], key any, load func(*cohort[K, T]) (map[K]V, error)) (V, error) {
	once, started := m.cohort.loads.Load(key)
	if !started {
		once, _ = m.cohort.loads.LoadOrStore(key, sync.OnceValues(func() (map[K]V, error) { return load(m.cohort) }))
	}
	all, err := once.(func() (map[K]V, error))()
	return all[m.id], err
}

// stored is a relationship that a store returns as it is needed.
func stored[K comparable, T, V any](ctx context.Context, m member[K, T], key any, read reader[K, V]) (V, error) {
	return related(m, key, func(c *cohort[K, T]) (map[K]V, error) { return read(ctx, c.tenant, c.ids) })
}

// follow is a relationship to the one entity whose id a member holds.
func follow[K comparable, T, R, U any](
	ctx context.Context, m member[K, T], key any, ref func(*T) R, load func(context.Context, []R) ([]U, error),
) (U, error) {
	return related(m, key, func(c *cohort[K, T]) (map[K]U, error) {
		targets, err := load(ctx, convert(c.members, ref))
		if err != nil {
			return nil, err
		}
		return zip(c.ids, targets), nil
	})
}

// listed is a relationship to a list. All members' lists go through one call of load, so their items form one cohort.
func listed[K comparable, T, R, U any](
	ctx context.Context, m member[K, T], key any,
	lists func(*cohort[K, T]) (map[K][]R, error), load func(context.Context, []R) ([]U, error),
) ([]U, error) {
	return related(m, key, func(c *cohort[K, T]) (map[K][]U, error) {
		rows, err := lists(c)
		if err != nil {
			return nil, err
		}
		return loadLists(ctx, c.ids, rows, load)
	})
}

// loadLists runs load once on the items of all lists. It must return one result for each.
func loadLists[K comparable, R, U any](
	ctx context.Context, ids []K, lists map[K][]R, load func(context.Context, []R) ([]U, error),
) (map[K][]U, error) {
	items, err := load(ctx, lo.Flatten(pick(lists, ids)))
	if err != nil {
		return nil, err
	}
	loaded := make(map[K][]U, len(ids))
	for _, id := range ids {
		n := len(lists[id])
		loaded[id], items = items[:n:n], items[n:]
	}
	return loaded, nil
}

// each returns what every member of a cohort holds.
func each[K comparable, T, V any](c *cohort[K, T], get func(*T) V) map[K]V {
	return zip(c.ids, convert(c.members, get))
}

// shared gives every member of a cohort the same value.
func shared[K comparable, T, V any](c *cohort[K, T], value V) map[K]V {
	return each(c, func(*T) V { return value })
}

func convert[A, B any](values []A, to func(A) B) []B {
	return lo.Map(values, func(value A, _ int) B { return to(value) })
}

func pick[K comparable, V any](all map[K]V, keys []K) []V {
	return convert(keys, func(key K) V { return all[key] })
}

func zip[K comparable, V any](keys []K, values []V) map[K]V {
	all := make(map[K]V, len(keys))
	for i, key := range keys {
		all[key] = values[i]
	}
	return all
}
