// Package inherit carries labels along column lineage.
//
// A column holds, for each classification, the best of its own label and those that its inputs offer. An offer is one
// step further from the origin than the label behind it, so a cycle cannot keep a label alive, and the columns agree
// with their inputs in exactly one state. That state follows from the facts alone, in whatever order they came.
package inherit

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
)

// Column is a column of a dataset, by its key.
type Column struct {
	Dataset catalog.DatasetID
	Key     string
}

// Slot is where a dataset can hold one label.
type Slot struct {
	Column         string
	Classification catalog.ClassificationID
}

// Label is what a slot holds. The column's own has a Depth of 0, and nothing in the fields below that.
type Label struct {
	Confirmed bool            // A person stands behind the origin's label.
	Author    string          // That person.
	Evidence  detect.Evidence // Of a detection, on its own column.

	Depth        int
	Origin, From Column
	Edge         catalog.EdgeID
	Kind         catalog.ColumnEdgeKind
}

// compare puts the better of two labels first: a confirmed one, and then the nearer. The rest only breaks ties.
func (l Label) compare(other Label) int {
	if l.Confirmed != other.Confirmed {
		return lo.Ternary(l.Confirmed, -1, 1)
	}
	return cmp.Or(
		cmp.Compare(l.Depth, other.Depth), l.From.Dataset.Compare(other.From.Dataset), cmp.Compare(l.From.Key, other.From.Key),
		l.Edge.Compare(other.Edge), cmp.Compare(l.Kind, other.Kind),
	)
}

// Labels are those of one dataset's columns.
type Labels map[Slot]Label

// Store reads one tenant's facts, and the labels that the last update left. It leaves out datasets that have none.
type Store interface {
	Held(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID]Labels, error)
	// Own returns the labels that were set or detected on the columns themselves.
	Own(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID]Labels, error)
	// Stops returns the slots that inherit nothing.
	Stops(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]Slot, error)
	// EdgesInto returns current and closed edges.
	EdgesInto(ctx context.Context, ids []catalog.DatasetID) ([]Edge, error)
	// EdgesFrom returns current and closed edges. It need not set Task, Written and ValidFrom.
	EdgesFrom(ctx context.Context, ids []catalog.DatasetID) ([]Edge, error)
}

// Change is a slot whose label differs. Before is nil for a new label, and After for one that has left.
type Change struct {
	Dataset catalog.DatasetID
	Slot
	Before, After *Label
}

// Update returns what follows from a change to the own labels, the stops or the incoming edges of these datasets.
// It reads only as far as labels move. A tenant's updates must take turns, and each be saved before the next.
func Update(ctx context.Context, store Store, changed []catalog.DatasetID) ([]Change, error) {
	u := &update{store: store, nodes: map[catalog.DatasetID]*node{}}
	start, err := u.load(ctx, changed)
	if err != nil {
		return nil, err
	}
	for _, n := range start {
		n.isStart = true
	}
	if err := u.loadInputs(ctx, start); err != nil {
		return nil, err
	}
	emptied, err := u.withdraw(ctx, start)
	if err != nil {
		return nil, err
	}
	if err := u.refill(ctx, lo.Union(start, emptied)); err != nil {
		return nil, err
	}
	return u.changes(), nil
}
