package value

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// The reference walks downstream from each dataset in turn.
func TestFlowFindsTheBestDownstreamAndAWayThere(t *testing.T) {
	t.Parallel()
	testenv.Property(t, func(t *rapid.T) {
		ranks := rapid.SliceOfN(rapid.SampledFrom([]uint8{0, 0, 0, 1, 50, 50, MaxScore}), 1, 25).Draw(t, "ranks")
		node := rapid.Int32Range(0, int32(len(ranks)-1))
		e := &estate.Estate{Datasets: make([]estate.Dataset, len(ranks))}
		e.Edges = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) estate.Link {
			return estate.Link{From: node.Draw(t, "from"), To: node.Draw(t, "to")}
		}), 0, 50).Draw(t, "edges")

		sources := flow(inputsOf(e), ranks)
		for start, found := range sources {
			best, reached := uint8(0), map[int32]bool{}
			for queue := []int32{int32(start)}; len(queue) > 0; queue = queue[1:] {
				for _, edge := range e.Edges {
					if edge.From == queue[0] && !reached[edge.To] {
						best, reached[edge.To], queue = max(best, ranks[edge.To]), true, append(queue, edge.To)
					}
				}
			}
			if best == 0 {
				require.Equal(t, source{none, none}, found)
				continue
			}
			require.Equal(t, best, ranks[found.origin])
			for at, steps := int32(start), 0; steps == 0 || at != found.origin; at, steps = sources[at].via, steps+1 {
				require.Contains(t, e.Edges, estate.Link{From: at, To: sources[at].via})
				require.Less(t, steps, len(ranks))
			}
		}

		e.Edges = rapid.Permutation(e.Edges).Draw(t, "another order")
		require.Equal(t, sources, flow(inputsOf(e), ranks))
	})
}

func TestValueFlowsThroughAnyDepth(t *testing.T) {
	t.Parallel()
	const depth = 200_000
	covered := &estate.Home{Source: &estate.Source{Covered: true}}
	e := &estate.Estate{Settings: estate.DefaultSettings(), Datasets: make([]estate.Dataset, depth)}
	for i := range int32(depth) {
		e.Datasets[i].Home, e.Edges = covered, append(e.Edges, estate.Link{From: i, To: (i + 1) % depth})
	}
	e.Datasets[depth-1] = estate.Dataset{Home: &estate.Home{Source: &estate.Source{}}}
	e.Datasets[depth-1].Note().Importance = estate.Critical
	first := Appraise(e).Value(0)
	require.Equal(t, 90, first.Score)
	require.Equal(t, Kept, first.Use)
}
