package pgvalue

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// sortedByID returns the numbers below size in the order of their ids. Ids are hashes, so their first bits spread them
// evenly over buckets, and the time is linear.
func sortedByID(size int, idOf func(int32) catalog.DatasetID) []int32 {
	width := bits.Len(uint(size / 4))
	links := make([]estate.Link, size)
	for i := range int32(size) {
		id := idOf(i)
		links[i] = estate.Link{From: i, To: int32(binary.BigEndian.Uint64(id[:]) >> (64 - width))}
	}
	buckets, sorted := estate.Gather(1<<width, links), make([]int32, 0, size)
	for bucket := range int32(1 << width) {
		members := buckets.Into(bucket)
		slices.SortFunc(members, func(a, b int32) int { return idOf(a).Compare(idOf(b)) })
		sorted = append(sorted, members...)
	}
	return sorted
}
