package inherit

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// update first withdraws each label that has lost its ground, with all that came from it, and then fills the gaps from
// what is left. Correcting labels in place would chase a lost one round a cycle for ever.
type update struct {
	store Store
	nodes map[catalog.DatasetID]*node
}

// node is a dataset that the update has reached.
type node struct {
	id          catalog.DatasetID
	stored, now Labels
	stops       []Slot
	// byColumn has every slot that now has had, by the outermost part of its key.
	byColumn map[string][]Slot

	isStart bool
	own     Labels
	// Most columns have no label, so their flows are kept only into a start, where any may bring one.
	in, out  []flow
	standing map[flow]bool // The closed flows into it that still count.

	hasOwn, hasIn bool
	hasOut        bool // For every column of byColumn.
}

// take puts a label into a slot unless that holds a better one, and reports whether this changes anything.
func (n *node) take(slot Slot, label Label) bool {
	held, found := n.now[slot]
	if found && (held == label || held.compare(label) < 0) {
		return false
	}
	if n.now == nil {
		n.now, n.byColumn = Labels{}, map[string][]Slot{}
	}
	if column := outermost(slot.Column); !found && !slices.Contains(n.byColumn[column], slot) {
		n.hasOut = n.hasOut && lo.HasKey(n.byColumn, column)
		n.byColumn[column] = append(n.byColumn[column], slot)
	}
	n.now[slot] = label
	return true
}

// concerns reports whether a column, or another part of the same struct, has or had a label.
func (n *node) concerns(key string) bool { return lo.HasKey(n.byColumn, outermost(key)) }

// offer gives to take each label that a flow brings.
func (u *update) offer(f flow, take func(Slot, Label)) {
	from, to := u.nodes[f.from.Dataset], u.nodes[f.to.Dataset]
	for _, slot := range from.byColumn[outermost(f.from.Key)] {
		source, found := from.now[slot]
		target := Slot{f.to.Key, slot.Classification}
		if !found || !overlap(slot.Column, f.from.Key) || slices.Contains(to.stops, target) {
			continue
		}
		column := Column{from.id, slot.Column}
		take(target, Label{
			Confirmed: source.Confirmed, Author: source.Author, Depth: source.Depth + 1,
			Origin: lo.Ternary(source.Depth == 0, column, source.Origin), From: column, Edge: f.edge, Kind: f.kind,
		})
	}
}

// derive returns what a dataset should hold, given what its inputs hold now.
func (u *update) derive(n *node) Labels {
	best := lo.Assign(n.own)
	for _, f := range n.in {
		u.offer(f, func(slot Slot, label Label) {
			if held, found := best[slot]; !found || label.compare(held) < 0 {
				best[slot] = label
			}
		})
	}
	return best
}

// withdraw empties the slots of start that hold the wrong label, and all that inherited through them. It returns the
// datasets that lost a label.
func (u *update) withdraw(ctx context.Context, start []*node) (emptied []*node, err error) {
	lost := map[*node]bool{}
	due := lo.Map(start, func(n *node, _ int) Labels { return u.derive(n) })
	for i, n := range start {
		for slot, label := range n.now {
			if right, found := due[i][slot]; !found || right != label {
				delete(n.now, slot)
				lost[n] = true
			}
		}
	}
	for len(lost) > 0 {
		frontier := lo.Keys(lost)
		emptied = append(emptied, frontier...)
		clear(lost)
		flows, err := u.flowsFrom(ctx, frontier)
		if err != nil {
			return nil, err
		}
		for _, f := range flows {
			from, to := u.nodes[f.from.Dataset], u.nodes[f.to.Dataset]
			for _, slot := range to.byColumn[outermost(f.to.Key)] {
				label := to.now[slot]
				if label.From.Dataset == from.id && !lo.HasKey(from.now, Slot{label.From.Key, slot.Classification}) {
					delete(to.now, slot)
					lost[to] = true
				}
			}
		}
	}
	return emptied, nil
}

// refill gives these datasets what they are due, and passes each gain on until there is none.
func (u *update) refill(ctx context.Context, nodes []*node) error {
	if err := u.loadInputs(ctx, nodes); err != nil {
		return err
	}
	gained := map[*node]bool{}
	for _, n := range nodes {
		for slot, label := range u.derive(n) {
			if n.take(slot, label) {
				gained[n] = true
			}
		}
	}
	for len(gained) > 0 {
		flows, err := u.flowsFrom(ctx, lo.Keys(gained))
		if err != nil {
			return err
		}
		behindClosed := lo.FilterMap(flows, func(f flow, _ int) (*node, bool) { return u.nodes[f.to.Dataset], f.closed })
		if err := u.loadIn(ctx, behindClosed); err != nil {
			return err
		}
		clear(gained)
		for _, f := range flows {
			if to := u.nodes[f.to.Dataset]; !f.closed || to.standing[f] {
				u.offer(f, func(slot Slot, label Label) {
					if to.take(slot, label) {
						gained[to] = true
					}
				})
			}
		}
	}
	return nil
}

func (u *update) changes() (changes []Change) {
	for _, id := range slices.SortedFunc(maps.Keys(u.nodes), catalog.DatasetID.Compare) {
		n := u.nodes[id]
		for slot, after := range n.now {
			if before, found := n.stored[slot]; !found {
				changes = append(changes, Change{id, slot, nil, &after})
			} else if before != after {
				changes = append(changes, Change{id, slot, &before, &after})
			}
		}
		for slot, before := range n.stored {
			if !lo.HasKey(n.now, slot) {
				changes = append(changes, Change{id, slot, &before, nil})
			}
		}
	}
	return changes
}
