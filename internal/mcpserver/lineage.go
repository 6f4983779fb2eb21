package mcpserver

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
)

var lineageTool = tool{
	name: "lineage", title: "Trace lineage",
	description: "Lists where a dataset, or one column, comes from and where it goes: edges with the task behind each, nearest first. " +
		"It stops at depth. To learn what a change breaks, use impact.",
	rules: map[string]rule{
		"name": notEmpty, "direction": oneOf(client.AllDirection...), "depth": upTo(20, 3), "limit": upTo(maxLimit, 30),
	},
}

// How far a walk goes. Each page walks again, so these bound the work of a call.
const (
	walkDatasets    = 500
	walkColumnEdges = 2000
)

type lineageArguments struct {
	subject
	Column    string           `json:"column,omitempty" jsonschema:"Follow this column alone."`
	Direction client.Direction `json:"direction,omitempty" jsonschema:"UPSTREAM leads to where the data comes from. By default BOTH."`
	Depth     int              `json:"depth,omitempty" jsonschema:"How many statements away to go. With 1, all of a dataset's edges can be paged, however many."`
	paging
}

type lineageAnswer struct {
	place
	Total     int     `json:"total" jsonschema:"The edges of all pages."`
	Truncated bool    `json:"truncated" jsonschema:"True if there are more edges within depth than all pages hold."`
	Edges     []arrow `json:"edges"`
	page
}

type arrow struct {
	From           string `json:"from"`
	FromSource     string `json:"fromSource,omitempty" jsonschema:"Left out for the source of the start, as toSource is."`
	FromColumn     string `json:"fromColumn,omitempty"`
	To             string `json:"to"`
	ToSource       string `json:"toSource,omitempty"`
	ToColumn       string `json:"toColumn,omitempty" jsonschema:"Left out where fromColumn decides which rows arrive."`
	Kind           string `json:"kind,omitempty"`
	Task           string `json:"task,omitempty"`
	ColumnsUnknown bool   `json:"columnsUnknown,omitempty" jsonschema:"True if the edge's column lineage is incomplete."`
}

func arrowOf(start, from, to client.Dataset, statement *client.Statement) arrow {
	return arrow{
		From: name(from.Name), FromSource: unless(from.Source.Name, start.Source.Name),
		To: name(to.Name), ToSource: unless(to.Source.Name, start.Source.Name), Task: taskOf(statement),
	}
}

func taskOf(statement *client.Statement) string {
	return name(lo.FromPtr(lo.FromPtr(statement).Task).Name)
}

func (t tools) lineage(ctx context.Context, in lineageArguments) (*lineageAnswer, error) {
	start, err := t.find(ctx, in.subject)
	if err != nil {
		return nil, err
	}
	in.Direction = cmp.Or(in.Direction, client.DirectionBoth)
	answer := &lineageAnswer{place: placeOf(start)}
	answer.notePresence(start)
	switch {
	case in.Column != "":
		return answer, t.walkColumn(ctx, start, in, answer)
	case in.Depth == 1:
		return answer, t.listEdges(ctx, start, in, answer)
	default:
		return answer, t.walkDataset(ctx, start, in, answer)
	}
}

const edgesQuery = `query ($id: ID!, $direction: Direction!, $first: Int!, $after: String) {
  dataset(id: $id) {
    lineageEdges(direction: $direction, first: $first, after: $after) {
      totalCount
      pageInfo { hasNextPage }
      edges { cursor node { from { name source { name } } to { name source { name } } columnsComplete statement { task { name } } } }
    }
  }
}`

func (t tools) listEdges(ctx context.Context, start client.Dataset, in lineageArguments, answer *lineageAnswer) error {
	type node struct {
		From, To        client.Dataset
		ColumnsComplete bool
		Statement       *client.Statement
	}
	var data struct {
		Dataset struct{ LineageEdges connection[node] }
	}
	if err := t.catalog.Do(ctx, edgesQuery, map[string]any{"id": start.ID, "direction": in.Direction, "first": in.Limit, "after": in.after()}, &data); err != nil {
		return err
	}
	answer.Total = data.Dataset.LineageEdges.TotalCount
	answer.Edges, answer.Next = fromConnection(answer, data.Dataset.LineageEdges, func(e edge[node]) arrow {
		a := arrowOf(start, e.Node.From, e.Node.To, e.Node.Statement)
		a.ColumnsUnknown = !e.Node.ColumnsComplete
		return a
	})
	return nil
}

func (t tools) walkDataset(ctx context.Context, start client.Dataset, in lineageArguments, answer *lineageAnswer) error {
	graph, err := t.catalog.Lineage(ctx, start, client.Walk{Direction: in.Direction, Depth: in.Depth, Limit: walkDatasets})
	if err != nil {
		return err
	}
	answer.Total, answer.Truncated = len(graph.Edges), graph.Truncated
	if open := lo.Filter(graph.Nodes, func(n client.LineageNode, _ int) bool { return n.HasMore }); graph.Truncated {
		answer.note("The walk stopped at %d datasets. Go one way only, or page through all edges with depth 1, or use impact for all that is downstream.", walkDatasets)
	} else if len(open) > 0 {
		answer.note("Lineage goes on beyond depth %d, from %q.", in.Depth, few(lo.Map(open, func(n client.LineageNode, _ int) string { return n.Dataset.Name })))
	}
	nodes := lo.KeyBy(graph.Nodes, func(n client.LineageNode) string { return n.Dataset.ID })
	distance := func(e client.Edge) int {
		from, to := nodes[e.From.ID].Depth, nodes[e.To.ID].Depth
		return max(from, -from) + max(to, -to)
	}
	slices.SortStableFunc(graph.Edges, func(a, b client.Edge) int { return distance(a) - distance(b) })
	answer.Edges, answer.Next, err = fromWhole(answer, lo.Map(graph.Edges, func(e client.Edge, _ int) arrow {
		a := arrowOf(start, nodes[e.From.ID].Dataset, nodes[e.To.ID].Dataset, e.Statement)
		a.ColumnsUnknown = !e.ColumnsComplete
		return a
	}), in.paging)
	return err
}

func (t tools) walkColumn(ctx context.Context, start client.Dataset, in lineageArguments, answer *lineageAnswer) error {
	graph, err := t.catalog.ColumnLineage(ctx, start, in.Column, client.Walk{Direction: in.Direction, Depth: in.Depth, Limit: walkColumnEdges})
	if err != nil {
		return explainColumn(err)
	}
	answer.Total, answer.Truncated = len(graph.Edges), graph.Truncated
	answer.note("These are the known column edges within depth %d. There may be others: only impact says whether a change is safe.", in.Depth)
	if graph.Truncated {
		answer.note("The walk stopped at %d edges. Go one way only, or less deep.", walkColumnEdges)
	}
	answer.Edges, answer.Next, err = fromWhole(answer, lo.Map(graph.Edges, func(e client.ColumnEdge, _ int) arrow {
		a := arrowOf(start, e.From.Dataset, e.Edge.To, e.Edge.Statement)
		a.FromColumn, a.ToColumn, a.Kind = name(e.From.Name), name(lo.FromPtr(e.To).Name), string(e.Kind)
		return a
	}), in.paging)
	return err
}
