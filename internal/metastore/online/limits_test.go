package online_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestAnEventHasAThousandPartitionsAndAnAnswerAThousandEvents(t *testing.T) {
	r := start(t)
	table := r.create(managed("t", "n string"))
	parts := lo.Times(2001, func(i int) *hms.Partition { return at(part(table, fmt.Sprint(i)), r.path("p")) })
	r.add(parts[:1000]...)
	r.add(parts[1000:]...)
	added := r.events(hms.NotificationEventRequest{EventTypeList: []string{"ADD_PARTITION"}})
	require.Equal(t, []int{1000, 1000, 1}, lo.Map(added, func(e *hms.NotificationEvent, _ int) int {
		var message struct{ Partitions []any }
		require.NoError(t, json.Unmarshal([]byte(e.Message), &message))
		return len(message.Partitions)
	}))

	require.NoError(t, r.AlterPartitions(t.Context(), table.DbName, table.TableName, parts[:1001]))
	first := r.events(hms.NotificationEventRequest{LastEvent: added[2].EventId, MaxEvents: 1001})
	require.Len(t, first, 1000)
	assert.Len(t, r.events(hms.NotificationEventRequest{LastEvent: first[999].EventId}), 1)
}
