package client

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

// Paged returns the connection that the caller's own query selects, with each node decoded into a T. The path leads to
// it by the names in the answer, as in "dataset.neighbors".
//
// The query takes $first and $after and passes them to the connection, of which it selects nodes and
// pageInfo { hasNextPage endCursor }. [List.Page] and [List.Count] need totalCount too. A "first" among the variables
// caps the size of a request, for a query that would cost too much otherwise. A null on the path is [ErrNotFound].
func Paged[T any](c *Client, query string, variables map[string]any, path string) List[T] {
	variables = maps.Clone(variables)
	return List[T]{func(ctx context.Context, w window) (batch[T], error) {
		sent := map[string]any{}
		maps.Copy(sent, variables)
		if most, capped := sent["first"]; capped {
			size, ok := most.(int)
			if !ok || size < 1 {
				return batch[T]{}, invalid(`the variable "first" must be an int of at least 1, not %#v`, most)
			}
			w.first = min(w.first, size)
		}
		if sent["first"] = w.first; w.after != "" {
			sent["after"] = w.after
		}
		var data json.RawMessage
		if err := c.Do(ctx, query, sent, &data); err != nil {
			return batch[T]{}, err
		}
		data, err := descend(data, path)
		if err != nil {
			return batch[T]{}, err
		}
		return decodeConnection[T](data, path, w.count)
	}}
}

func descend(data json.RawMessage, path string) (json.RawMessage, error) {
	for name := range strings.SplitSeq(path, ".") {
		var fields map[string]json.RawMessage
		if json.Unmarshal(data, &fields) != nil || fields[name] == nil {
			return nil, invalid("the answer has no field %q on the path %q", name, path)
		}
		if data = fields[name]; string(data) == "null" {
			return nil, notFound("the query found no %s", name)
		}
	}
	return data, nil
}

// decodeConnection insists on each field, as a missing one would pass for the end of the list.
func decodeConnection[T any](data json.RawMessage, path string, count bool) (batch[T], error) {
	var connection struct {
		Nodes      []T
		TotalCount *int
		PageInfo   struct {
			HasNextPage *bool
			EndCursor   string
		}
	}
	switch err := json.Unmarshal(data, &connection); {
	case err != nil:
		return batch[T]{}, fmt.Errorf("decode %s: %w", path, err)
	case connection.Nodes == nil || connection.PageInfo.HasNextPage == nil:
		return batch[T]{}, invalid("the query must select nodes and pageInfo { hasNextPage endCursor } of %s", path)
	case count && connection.TotalCount == nil:
		return batch[T]{}, invalid("the query must select totalCount of %s", path)
	}
	got := batch[T]{items: connection.Nodes, info: pageInfo{*connection.PageInfo.HasNextPage, connection.PageInfo.EndCursor}}
	if count {
		got.total = *connection.TotalCount
	}
	return got, nil
}
