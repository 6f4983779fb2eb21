package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/samber/lo"
)

// Walk says how far to follow lineage. The zero value goes three statements in both directions, as of now.
type Walk struct {
	Direction Direction
	Depth     int
	Limit     int // The most datasets, by default 500, or the most column edges, by default 2000.
	AsOf      time.Time
}

// Lineage returns the graph around a dataset.
func (c *Client) Lineage(ctx context.Context, of Dataset, walk Walk) (Lineage, error) {
	response, err := lineage(ctx, c.transport, of.ID,
		cmp.Or(walk.Direction, DirectionBoth), cmp.Or(walk.Depth, 3), cmp.Or(walk.Limit, 500), lo.EmptyableToPtr(walk.AsOf))
	switch {
	case err != nil:
		return Lineage{}, err
	case response.Dataset == nil:
		return Lineage{}, noSuchID(of)
	}
	return response.Dataset.Lineage, nil
}

// Neighbors lists the other datasets one statement away, each once. Unlike [Client.Lineage], it has no limit.
func (c *Client) Neighbors(of Dataset, direction Direction) List[Dataset] {
	return List[Dataset]{func(ctx context.Context, w window) (batch[Dataset], error) {
		response, err := listNeighbors(ctx, c.transport, of.ID, cmp.Or(direction, DirectionBoth), w.first, w.after, w.count)
		if response.Dataset == nil {
			return batch[Dataset]{}, cmp.Or(err, noSuchID(of))
		}
		page := response.Dataset.Neighbors
		return batch[Dataset]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Edges lists the edges that lead into or out of a dataset.
func (c *Client) Edges(of Dataset, direction Direction) List[Edge] {
	return List[Edge]{func(ctx context.Context, w window) (batch[Edge], error) {
		response, err := listEdges(ctx, c.transport, of.ID, cmp.Or(direction, DirectionBoth), w.first, w.after, w.count)
		if response.Dataset == nil {
			return batch[Edge]{}, cmp.Or(err, noSuchID(of))
		}
		page := response.Dataset.LineageEdges
		return batch[Edge]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// ColumnLineage is the graph around one column.
type ColumnLineage struct {
	Column    Column       `json:"column"`
	Edges     []ColumnEdge `json:"edges"`     // Nearest first.
	Truncated bool         `json:"truncated"` // The walk's limit cut it short.
}

// ColumnLineage returns the graph around one column of a dataset.
func (c *Client) ColumnLineage(ctx context.Context, of Dataset, column string, walk Walk) (ColumnLineage, error) {
	response, err := columnLineage(ctx, c.transport, of.ID, column,
		cmp.Or(walk.Direction, DirectionBoth), cmp.Or(walk.Depth, 3), cmp.Or(walk.Limit, 2000), lo.EmptyableToPtr(walk.AsOf))
	switch {
	case err != nil:
		return ColumnLineage{}, err
	case response.Dataset == nil:
		return ColumnLineage{}, noSuchID(of)
	case response.Dataset.Column == nil:
		return ColumnLineage{}, notFound("%s has no column named %q", of.Name, column)
	}
	found := response.Dataset.Column
	return ColumnLineage{Column: found.Column, Edges: found.Lineage.Edges, Truncated: found.Lineage.Truncated}, nil
}

// Change is a change to a dataset or to some of its columns.
type Change struct {
	Columns []string  // None for the whole dataset.
	AsOf    time.Time // Zero for now.
}

// Impact is all that a change can reach.
type Impact struct {
	Datasets []ImpactedDataset `json:"datasets"` // Nearest first.
	Tasks    []Task            `json:"tasks"`    // By namespace and name.
	Owners   []Owner           `json:"owners"`
	// Complete is false if something else may be affected too. Gaps say why.
	Complete bool  `json:"complete"`
	Gaps     []Gap `json:"gaps"`
}

// Impact returns everything downstream of a change, over as many pages as that takes.
func (c *Client) Impact(ctx context.Context, of Dataset, change Change) (Impact, error) {
	all := Impact{Datasets: []ImpactedDataset{}, Tasks: []Task{}}
	datasets, tasks := pageInfo{HasNextPage: true}, pageInfo{HasNextPage: true}
	for first := true; datasets.HasNextPage || tasks.HasNextPage; first = false {
		response, err := impact(ctx, c.transport, of.ID, change.Columns, lo.EmptyableToPtr(change.AsOf), pageSize, first,
			datasets.HasNextPage, datasets.EndCursor, tasks.HasNextPage, tasks.EndCursor)
		switch {
		case err != nil:
			return Impact{}, err
		case response.Dataset == nil:
			return Impact{}, noSuchID(of)
		}
		page := response.Dataset.Impact
		if first {
			all.Owners, all.Complete, all.Gaps = page.Owners, page.Complete, page.Gaps
		}
		all.Datasets = append(all.Datasets, page.Datasets.Nodes...)
		for _, node := range page.Tasks.Nodes {
			all.Tasks = append(all.Tasks, node.Task)
		}
		datasets, tasks = page.Datasets.PageInfo, page.Tasks.PageInfo
	}
	slices.SortFunc(all.Tasks, func(a, b Task) int { return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name)) })
	return all, nil
}

func noSuchID(dataset Dataset) error { return notFound("no dataset has the id %q", dataset.ID) }
