package mcpserver

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
)

var searchTool = tool{
	name: "search", title: "Find datasets",
	description: "Finds tables, views, streams, files and dashboards by words in their names, columns, descriptions and tags, best first. " +
		"Without a query it lists all that pass the filters. Removed datasets are left out.",
	rules: map[string]rule{"kind": oneOf(client.AllDatasetKind...), "limit": upTo(maxLimit, 10)},
}

type searchArguments struct {
	Query          string             `json:"query,omitempty" jsonschema:"A few words, or part of a name."`
	Source         string             `json:"source,omitempty" jsonschema:"Only in this source."`
	Database       string             `json:"database,omitempty" jsonschema:"Only in this database: a dataset's name less its last part."`
	Kind           client.DatasetKind `json:"kind,omitempty"`
	Owner          string             `json:"owner,omitempty" jsonschema:"Only with the owner of this name."`
	Tag            string             `json:"tag,omitempty"`
	Classification string             `json:"classification,omitempty" jsonschema:"Only with this label, such as email, on it or on a column."`
	paging
}

type searchAnswer struct {
	Total    int   `json:"total"`
	Datasets []hit `json:"datasets"`
	page
}

type hit struct {
	place
	Kind        string `json:"kind"`
	Stage       string `json:"stage,omitempty" jsonschema:"Left out for ACTIVE."`
	Description string `json:"description,omitempty"`
	Matched     string `json:"matched,omitempty" jsonschema:"Where the words were found, unless in the name."`
}

type match struct {
	Field        client.MatchField
	Text, Column string
}

const searchQuery = `query ($query: String!, $filter: SearchFilter, $first: Int!, $after: String) {
  search(query: $query, filter: $filter, first: $first, after: $after) {
    totalCount
    pageInfo { hasNextPage }
    edges { cursor matches { field text column } node { name source { name } kind description lifecycle { stage } } }
  }
}`

func (t tools) search(ctx context.Context, in searchArguments) (*searchAnswer, error) {
	filter := client.SearchFilter{
		Sources: only(in.Source), Databases: only(in.Database), Kinds: only(in.Kind), Owners: only(in.Owner),
		Tags: only(in.Tag), Classifications: only(in.Classification),
	}
	var data struct {
		Search connection[client.DatasetDetails]
	}
	if err := t.catalog.Do(ctx, searchQuery, map[string]any{"query": in.Query, "filter": filter, "first": in.Limit, "after": in.after()}, &data); err != nil {
		return nil, err
	}
	answer := &searchAnswer{Total: data.Search.TotalCount}
	if answer.Total == 0 {
		answer.note("Nothing matches. Try fewer words, or no filter.")
	}
	answer.Datasets, answer.Next = fromConnection(answer, data.Search, func(e edge[client.DatasetDetails]) hit {
		found := hit{
			place: placeOf(e.Node.Dataset), Kind: string(e.Node.Kind), Stage: unless(e.Node.Lifecycle.Stage, client.LifecycleStageActive),
			Description: clip(e.Node.Description, lineBytes),
		}
		if best, ok := lo.First(e.Matches); ok && best.Field != client.MatchFieldName {
			found.Matched = clip(strings.ToLower(string(best.Field))+": "+cmp.Or(best.Column, best.Text), lineBytes)
		}
		return found
	})
	return answer, nil
}

// only returns a filter's values, which are nil for any.
func only[T ~string](value T) []T { return lo.Ternary(value == "", nil, []T{value}) }
