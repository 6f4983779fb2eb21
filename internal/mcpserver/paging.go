package mcpserver

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// paging is the arguments that every tool has.
type paging struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"The most items in this answer. It has fewer if they are long."`
	Cursor string `json:"cursor,omitempty" jsonschema:"The next of the answer before."`
}

const maxLimit = 200

func (p paging) after() *string { return lo.EmptyableToPtr(p.Cursor) }

// connection is a page from the server. With a cursor for each item, an answer can end after any of them.
type connection[Node any] struct {
	TotalCount int
	PageInfo   struct{ HasNextPage bool }
	Edges      []edge[Node]
}

type edge[Node any] struct {
	Cursor  string
	Node    Node
	Matches []match // Only in a search.
}

// fromConnection returns as much of a page as fits into answer, and the cursor of what follows.
func fromConnection[Node, Item any](answer any, c connection[Node], convert func(edge[Node]) Item) (items []Item, next string) {
	longestCursor := lo.Max(lo.Map(c.Edges, func(e edge[Node], _ int) int { return len(e.Cursor) })) // One can hold a name.
	items = fill(answer, lo.Map(c.Edges, func(e edge[Node], _ int) Item { return convert(e) }), longestCursor)
	if len(items) > 0 && (len(items) < len(c.Edges) || c.PageInfo.HasNextPage) {
		next = c.Edges[len(items)-1].Cursor
	}
	return items, next
}

var errStaleCursor = errors.New("the cursor is for other arguments, or the list has changed since: call again without a cursor")

// fromWhole pages a list that the server gives only whole. The cursor is an offset, so it also holds a digest of the
// list: in one that has changed, it would skip or repeat items unnoticed.
func fromWhole[Item any](answer any, all []Item, p paging) (items []Item, next string, err error) {
	digest := fmt.Sprintf("%.6x", sha256.Sum256(lo.Must(json.Marshal(all))))
	cursor := func(offset int) string { return fmt.Sprintf("%d-%s", offset, digest) }
	start := 0
	if p.Cursor != "" {
		offset, ok := strings.CutSuffix(p.Cursor, "-"+digest)
		if start, err = strconv.Atoi(offset); !ok || err != nil || start < 0 || start > len(all) {
			return nil, "", errStaleCursor
		}
	}
	items = fill(answer, all[start:min(start+p.Limit, len(all))], len(cursor(len(all))))
	if end := start + len(items); end < len(all) {
		next = cursor(end)
	}
	return items, next, nil
}
