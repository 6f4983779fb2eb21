package catalog

import (
	"iter"
	"slices"
)

// WithNested adds to the keys of columns those of a schema's fields that lie inside them or around them, and sorts them.
// A change to a struct changes its fields, and a change to one field changes the struct but not its other fields.
func WithNested(keys []string, schema iter.Seq[string]) []string {
	changed, around := map[string]bool{}, map[string]bool{}
	for _, key := range keys {
		changed[key] = true
		for _, parent := range parents(key) {
			around[parent] = true
		}
	}
	for key := range schema {
		if around[key] || slices.ContainsFunc(parents(key), func(parent string) bool { return changed[parent] }) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// parents returns a and a.b for a.b.c.
func parents(key string) (all []string) {
	for i, r := range key {
		if r == '.' {
			all = append(all, key[:i])
		}
	}
	return all
}
