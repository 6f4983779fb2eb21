package loaders

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/schemadiff"
)

// ChangeEventConnection is a page of the change feed.
type ChangeEventConnection struct {
	Connection[*ChangeEvent]

	ResumeCursor string
}

// ChangeEventEdge is an event on a page.
type ChangeEventEdge = Edge[*ChangeEvent]

// ChangeEvent is an event of the change feed.
type ChangeEvent struct {
	Sequence int64
	At       time.Time
	Kind     changefeed.Kind
	Name     string
	Omitted  int

	event  *changefeed.Event
	bounds changefeed.Bounds
	in     member[int64, ChangeEvent]
}

// ChangeEventDetail is one value that came, went or changed.
type ChangeEventDetail struct {
	Field                                  changefeed.Field
	Role                                   *governance.Role
	Column, Origin, Related, Before, After *string
}

// NewChangeEvents returns the connection of a page that is at hand, and was read with this filter.
func (l *Loader) NewChangeEvents(p changefeed.Page, filter changefeed.Filter) *ChangeEventConnection {
	events := enrol(l, p.Items, func(e *changefeed.Event) int64 { return e.Sequence }, func(e *changefeed.Event, in member[int64, ChangeEvent]) *ChangeEvent {
		return &ChangeEvent{Sequence: e.Sequence, At: e.At, Kind: e.Kind, Name: e.Name(), Omitted: e.Omitted, event: e, bounds: p.Bounds, in: in}
	})
	return &ChangeEventConnection{
		Connection: Connection[*ChangeEvent]{
			page:  page.WithItems(p.Page, events),
			count: func(ctx context.Context) (int, error) { return l.stores.Changes.Count(ctx, l.tenant, filter, 0) },
		},
		ResumeCursor: p.Cursor(p.Resume),
	}
}

// Cursor returns the cursor of what follows it.
func (e *ChangeEvent) Cursor() string { return e.bounds.Cursor(e.Sequence) }

// Summary says what happened, for people.
func (e *ChangeEvent) Summary() string { return e.event.Summary() }

// Dataset returns the one that it is about, or nil.
func (e *ChangeEvent) Dataset(ctx context.Context) (*Dataset, error) {
	return follow(ctx, e.in, "dataset", func(e *ChangeEvent) catalog.DatasetID { return e.event.Dataset.ID }, e.in.cohort.Datasets)
}

// Task returns the one that it is about, or nil.
func (e *ChangeEvent) Task(ctx context.Context) (*Task, error) {
	return follow(ctx, e.in, "task", func(e *ChangeEvent) catalog.TaskID { return e.event.Task.ID }, e.in.cohort.Tasks)
}

// ColumnChanges returns how the columns differ.
func (e *ChangeEvent) ColumnChanges() []ColumnChange {
	return convert(e.event.Columns, func(c schemadiff.Change) ColumnChange {
		return ColumnChange{Kind: c.Kind, Column: c.Column, Before: optional(c.Before), After: optional(c.After)}
	})
}

// Details returns the other differences.
func (e *ChangeEvent) Details() []ChangeEventDetail {
	return convert(e.event.Details, func(d changefeed.Detail) ChangeEventDetail {
		return ChangeEventDetail{
			Field: d.Field, Role: optional(governance.Role(d.Role)), Column: optional(d.Column), Origin: optional(d.Origin),
			Related: optional(d.Related), Before: optional(d.Before), After: optional(d.After),
		}
	})
}

// Watchers returns those who heard of it and still exist, by name.
func (e *ChangeEvent) Watchers(ctx context.Context) ([]*Owner, error) {
	found, err := listed(ctx, e.in, "watchers", func(c *cohort[int64, ChangeEvent]) (map[int64][]catalog.OwnerID, error) {
		return each(c, func(e *ChangeEvent) []catalog.OwnerID { return e.event.Watchers }), nil
	}, e.in.cohort.Owners)
	return slices.SortedFunc(slices.Values(lo.Compact(found)), func(a, b *Owner) int { return strings.Compare(a.Name, b.Name) }), err
}
