package value

import (
	"slices"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
)

const none = -1

// source is the best dataset that another feeds at any depth, and the first step towards it. Both may be none.
type source struct{ origin, via int32 }

// inputsOf groups edges by their output. It orders each group, so that ties are broken alike at every valuation.
func inputsOf(e *estate.Estate) estate.Adjacency {
	inputs := estate.Gather(len(e.Datasets), e.Edges)
	for i := range e.Datasets {
		slices.Sort(inputs.Into(int32(i)))
	}
	return inputs
}

// flow finds for each dataset the one with the highest rank above 0 that it feeds. In a cycle that may be itself.
//
// It floods upstream from each dataset, the highest first. Whatever an earlier flood reached has all its upstream
// reached too, so no flood enters it again, and each edge is followed at most twice.
func flow(inputs estate.Adjacency, ranks []uint8) []source {
	sources := make([]source, len(ranks))
	var byRank [MaxScore + 1][]int32
	for i, rank := range ranks {
		sources[i] = source{none, none}
		if rank > 0 {
			byRank[rank] = append(byRank[rank], int32(i))
		}
	}
	var queue []int32
	for _, origins := range slices.Backward(byRank[:]) {
		for _, origin := range origins {
			queue = append(queue[:0], origin)
			for next := 0; next < len(queue); next++ {
				for _, input := range inputs.Into(queue[next]) {
					if sources[input].origin == none {
						sources[input] = source{origin, queue[next]}
						queue = append(queue, input)
					}
				}
			}
		}
	}
	return sources
}
