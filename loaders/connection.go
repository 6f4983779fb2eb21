package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/page"
)

// Connection is one page of a list, in Relay's form.
type Connection[T any] struct {
	page  page.Page[T]
	count func(context.Context) (int, error) // Set where counting costs a read of its own.
}

// Edge is an item of a page, with its cursor.
type Edge[T any] struct {
	Cursor string
	Node   T
}

// PageInfo says where a page lies in its list.
type PageInfo struct {
	HasNextPage, HasPreviousPage bool
	StartCursor, EndCursor       *string
}

// The connections of the schema, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	DatasetConnection       = Connection[*Dataset]
	DatasetEdge             = Edge[*Dataset]
	EdgeReviewConnection    = Connection[*EdgeReview]
	EdgeReviewEdge          = Edge[*EdgeReview]
	LabelConnection         = Connection[*Label]
	LabelEdge               = Edge[*Label]
	ImpactConnection        = Connection[*ImpactedDataset]
	ImpactEdge              = Edge[*ImpactedDataset]
	ImpactedTaskConnection  = Connection[*ImpactedTask]
	ImpactedTaskEdge        = Edge[*ImpactedTask]
	LineageEdgeConnection   = Connection[*LineageEdge]
	LineageEdgeEdge         = Edge[*LineageEdge]
	OwnerConnection         = Connection[*Owner]
	OwnerEdge               = Edge[*Owner]
	RunConnection           = Connection[*Run]
	RunEdge                 = Edge[*Run]
	ScheduleConnection      = Connection[*Schedule]
	ScheduleEdge            = Edge[*Schedule]
	ScheduleRunConnection   = Connection[*ScheduleRun]
	ScheduleRunEdge         = Edge[*ScheduleRun]
	SchemaVersionConnection = Connection[*SchemaVersion]
	SchemaVersionEdge       = Edge[*SchemaVersion]
	StatementConnection     = Connection[*Statement]
	StatementEdge           = Edge[*Statement]
	TaskConnection          = Connection[*Task]
	TaskEdge                = Edge[*Task]
)

// Nodes returns the page's items.
func (c *Connection[T]) Nodes() []T { return c.page.Items }

// Edges returns the page's items with their cursors.
func (c *Connection[T]) Edges() []Edge[T] {
	return lo.Map(c.page.Items, func(item T, i int) Edge[T] { return Edge[T]{Cursor: c.page.Cursors[i], Node: item} })
}

// TotalCount returns the length of the whole list.
func (c *Connection[T]) TotalCount(ctx context.Context) (int, error) {
	if c.count != nil {
		return c.count(ctx)
	}
	return c.page.Total, nil
}

// PageInfo says where the page lies.
func (c *Connection[T]) PageInfo() PageInfo {
	return PageInfo{
		HasNextPage: c.page.HasNext, HasPreviousPage: c.page.HasPrevious,
		StartCursor: optional(lo.FirstOrEmpty(c.page.Cursors)), EndCursor: optional(lo.LastOrEmpty(c.page.Cursors)),
	}
}

// pagedList describes a relationship that is read a page at a time. Its rows of type R have positions of type P, and
// are loaded as items of type U.
type pagedList[K comparable, T, P, R, U any] struct {
	name string
	args any // What else decides the list. It is comparable and encodes as JSON.

	// rows returns for each member the rows that follow the window's position: up to its limit, or all of them.
	rows     func(*cohort[K, T], page.Window[P]) (map[K][]R, error)
	position func(R) P
	load     func(context.Context, []R) ([]U, error)
	count    func(context.Context) (int, error)
}

type pageKey struct {
	name    string
	args    any
	request page.Request
}

type loadedPage[R, U any] struct {
	rows  []R // One more than items, if another page follows.
	items []U
}

// open returns m's page of the list. The same page is read for its whole cohort.
func (l pagedList[K, T, P, R, U]) open(ctx context.Context, m member[K, T], first int, after *string) (*Connection[U], error) {
	request := pageRequest(first, after)
	window, err := page.Open[P](request, l.name, m.id, l.args)
	if err != nil {
		return nil, err
	}
	loaded, err := related(m, pageKey{l.name, l.args, request}, func(c *cohort[K, T]) (map[K]loadedPage[R, U], error) {
		rows, err := l.rows(c, window)
		if err != nil {
			return nil, err
		}
		shown := lo.MapValues(rows, func(rows []R, _ K) []R { return rows[:min(len(rows), first)] })
		items, err := loadLists(ctx, c.ids, shown, l.load)
		return lo.MapValues(rows, func(rows []R, id K) loadedPage[R, U] { return loadedPage[R, U]{rows, items[id]} }), err
	})
	if err != nil {
		return nil, err
	}
	return &Connection[U]{page: page.WithItems(page.Cut(window, loaded.rows, 0, l.position), loaded.items), count: l.count}, nil
}

func pageRequest(first int, after *string) page.Request {
	return page.Request{First: first, After: lo.FromPtr(after)}
}

// moment makes a time that may be absent fit for a key.
func moment(asOf *time.Time) any {
	if asOf == nil {
		return nil
	}
	return asOf.UnixMicro()
}

// optional turns the zero value, with which the domain says "none", into null.
func optional[T comparable](value T) *T {
	if lo.IsEmpty(value) {
		return nil
	}
	return &value
}
