package changefeed

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// rounds yields transactions in order, about batchNotes at a time. Making events takes many times the memory of their
// notes, so a transaction with more, such as a large reorganisation, comes in parts.
func rounds(transactions []Transaction) iter.Seq[[]Transaction] {
	return func(yield func([]Transaction) bool) {
		var round []Transaction
		notes := 0
		for _, t := range transactions {
			for _, part := range t.parts() {
				if round, notes = append(round, part), notes+part.Notes; notes < batchNotes {
					continue
				}
				if !yield(round) {
					return
				}
				round, notes = nil, 0
			}
		}
		if len(round) > 0 {
			yield(round)
		}
	}
}

// parts keeps together the notes that can net out.
func (t Transaction) parts() (parts []Transaction) {
	if t.Notes <= batchNotes {
		return []Transaction{t}
	}
	for ids := range slices.Chunk(slices.SortedFunc(maps.Keys(t.Tasks), catalog.TaskID.Compare), batchNotes) {
		parts = append(parts, Transaction{At: t.At, Notes: len(ids), Tasks: lo.PickByKeys(t.Tasks, ids)})
	}
	byName := slices.SortedFunc(maps.Keys(t.Datasets), func(a, b catalog.DatasetID) int {
		return cmp.Or(cmp.Compare(t.Datasets[a].After.Name, t.Datasets[b].After.Name), a.Compare(b))
	})
	for ids := range slices.Chunk(byName, batchNotes) {
		parts = append(parts, Transaction{At: t.At, Notes: len(ids), Datasets: lo.PickByKeys(t.Datasets, ids)})
	}
	slices.SortFunc(t.Facts, func(a, b Fact) int { return a.holder().Compare(b.holder()) })
	for facts := t.Facts; len(facts) > 0; {
		end := min(batchNotes, len(facts))
		for end < len(facts) && facts[end].holder() == facts[end-1].holder() {
			end++
		}
		parts, facts = append(parts, Transaction{At: t.At, Notes: end, Facts: facts[:end]}), facts[end:]
	}
	return parts
}

// holder of an edge is its task, which stays when an alias moves the edge's ends.
func (f Fact) holder() catalog.EntityID {
	return lo.CoalesceOrEmpty(catalog.EntityID(f.Task), f.Subject)
}
