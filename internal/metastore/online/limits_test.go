package online_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

func TestEachNameHoldsItsLimitOnBothSides(t *testing.T) {
	r, ctx := start(t), t.Context()
	table := r.create(managed("t", "a string", "b string", "c string"))
	letters := func(n int) string { return strings.Repeat("x", n) }
	// A folder's name has 255 bytes at most, so what has a longer one needs a location.
	add := func(location string, values ...string) error {
		return errorOf(r.AddPartition(ctx, at(part(table, values...), location)))
	}
	for _, l := range []struct {
		what string
		most int
		try  func(n int) error
	}{
		{"a database's name", 128, func(n int) error { return r.CreateDatabase(ctx, &hms.Database{Name: letters(n)}) }},
		{"a table's name", 256, func(n int) error {
			long := managed(letters(n))
			long.Sd.Location = new(r.path("long"))
			return r.CreateTable(ctx, long)
		}},
		{"a partition's value", 256, func(n int) error { return add(r.path("p"), strings.Repeat("é", n), "1", "1") }},
		{"its name", 767, func(n int) error { return add(r.path("p"), letters(256), letters(256), letters(n-512-len("a=/b=/c="))) }},
		{"its location", 1024, func(n int) error { return add("s3a://b/"+letters(n-len("s3a://b/")), "1", "1", "1") }},
	} {
		assert.Error(t, l.try(l.most+1), l.what)
		assert.NoError(t, l.try(l.most), l.what)
	}
}
