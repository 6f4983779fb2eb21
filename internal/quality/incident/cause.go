package incident

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Explained is an open incident with its likely cause, which is itself if nothing upstream explains it.
type Explained struct{ Incident, Cause Incident }

// Causes explains the open incidents of some datasets. A cause is the furthest upstream of the incidents whose bad data
// can reach what the failing rules look at, itself or through others. Of several as far, and in a cycle, it is the oldest.
func (s *Service) Causes(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID) (map[catalog.IncidentID]Explained, error) {
	found, err := s.survey(ctx, tenant, datasets)
	blame, wanted := newBlame(found), lo.Keyify(datasets)
	explained := map[catalog.IncidentID]Explained{}
	for i, h := range found.harms {
		if lo.HasKey(wanted, h.Dataset) {
			explained[h.ID] = Explained{h.Incident, found.harms[blame.cause(i)].Incident}
		}
	}
	return explained, err
}

// blame is the graph of which incident explains which. It knows each by its index in a survey.
type blame struct {
	survey

	direct [][]int
	closed []map[int]bool // Filled in as needed.
}

func newBlame(s survey) blame {
	b := blame{s, make([][]int, len(s.harms)), make([]map[int]bool, len(s.harms))}
	on := lo.GroupBy(lo.Range(len(s.harms)), func(i int) catalog.DatasetID { return s.harms[i].Dataset })
	for upstream, arrivals := range s.arrivals {
		for dataset, arrival := range arrivals {
			for _, i := range on[dataset] {
				if s.harms[i].isExplainedBy(arrival) {
					b.direct[i] = append(b.direct[i], upstream)
				}
			}
		}
	}
	return b
}

// suspects returns an incident and all that explain it, at any remove.
func (b blame) suspects(i int) map[int]bool {
	if b.closed[i] == nil {
		b.closed[i] = map[int]bool{i: true}
		for queue := []int{i}; len(queue) > 0; queue = queue[1:] {
			for _, next := range b.direct[queue[0]] {
				if !b.closed[i][next] {
					b.closed[i][next], queue = true, append(queue, next)
				}
			}
		}
	}
	return b.closed[i]
}

// isRoot reports whether no other incident explains one, or else it is the oldest of a cycle that no other explains.
func (b blame) isRoot(i int) bool {
	for suspect := range b.suspects(i) {
		if !b.suspects(suspect)[i] || b.compareAges(suspect, i) < 0 {
			return false
		}
	}
	return true
}

func (b blame) compareAges(x, y int) int {
	return cmp.Or(b.harms[x].OpenedAt.Compare(b.harms[y].OpenedAt), b.harms[x].ID.Compare(b.harms[y].ID))
}

func (b blame) cause(i int) int {
	distance := func(root int) int {
		if arrival, arrives := b.arrivals[root][b.harms[i].Dataset]; arrives {
			return arrival.Depth
		}
		return math.MaxInt32 // It arrives only through another incident.
	}
	roots := lo.Filter(lo.Keys(b.suspects(i)), func(suspect, _ int) bool { return b.isRoot(suspect) })
	return slices.MinFunc(roots, func(x, y int) int { return cmp.Or(distance(y)-distance(x), b.compareAges(x, y)) })
}
