package witness

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// HasTraits reports whether a schema says what sources and engines leave out, and SQL depends on: partition keys,
// computed columns, and the fields of named types.
func HasTraits(columns []catalog.Column) bool {
	return slices.ContainsFunc(columns, func(c catalog.Column) bool { return c.PartitionKey || c.Virtual || c.Structure != "" })
}

// withTraits returns a better witness's columns with the traits that DDL declares. Unless that witness names partition
// keys itself, trailing keys come last even if it lacks them, as the schema of a table's files does.
func withTraits(columns, declared []catalog.Column) []catalog.Column {
	key := func(c catalog.Column) string { return strings.ToLower(c.Name) }
	ddl := lo.KeyBy(declared, key)
	ownKeys := slices.ContainsFunc(columns, func(c catalog.Column) bool { return c.PartitionKey })
	merged := make([]catalog.Column, 0, len(columns))
	trailing := map[string]catalog.Column{}
	for _, c := range columns {
		d := ddl[key(c)]
		c.Structure, c.Virtual = cmp.Or(c.Structure, d.Structure), d.Virtual
		if !ownKeys {
			c.PartitionKey, c.Trailing = d.PartitionKey, d.Trailing
		}
		if c.Trailing && !ownKeys {
			trailing[key(c)] = c
		} else {
			merged = append(merged, c)
		}
	}
	for _, d := range declared {
		if d.Trailing && !ownKeys {
			merged = append(merged, lo.ValueOr(trailing, key(d), d))
		}
	}
	return merged
}

// withDescriptions fills in the descriptions that columns lack. Tools that document a table seldom keep its letter case.
func withDescriptions(columns, documented []catalog.Column) []catalog.Column {
	if len(documented) == 0 {
		return columns
	}
	texts := lo.Associate(documented, func(c catalog.Column) (string, string) { return strings.ToLower(c.Name), c.Description })
	return lo.Map(columns, func(c catalog.Column, _ int) catalog.Column {
		c.Description = cmp.Or(c.Description, texts[strings.ToLower(c.Name)])
		return c
	})
}
