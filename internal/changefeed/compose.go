package changefeed

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/schemadiff"
)

// collected is the origin of what sources and schedulers report.
const collected = "COLLECTED"

// subject is whom an event is about.
type subject struct {
	dataset Dataset
	task    Task
}

type eventKey struct {
	kind    Kind
	dataset catalog.DatasetID
	task    catalog.TaskID
}

// composer makes the events of one transaction, from its net effect.
type composer struct {
	*lookup

	events map[eventKey]*Event
}

// compose returns them without numbers or watchers, in an order that depends on nothing but their content.
func compose(l *lookup, t Transaction) []*Event {
	c := composer{l, map[eventKey]*Event{}}
	for id, step := range t.Datasets {
		c.datasetStep(id, step)
	}
	for id, step := range t.Tasks {
		c.taskStep(subject{task: l.tasks[id]}, step)
	}
	c.facts(t.Facts)

	events := lo.Values(c.events)
	for _, e := range events {
		slices.SortFunc(e.Details, compareDetails)
		e.trim()
	}
	slices.SortFunc(events, func(a, b *Event) int {
		if a.Kind != b.Kind {
			return slices.Index(Kinds, a.Kind) - slices.Index(Kinds, b.Kind)
		}
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), a.Dataset.ID.Compare(b.Dataset.ID), a.Task.ID.Compare(b.Task.ID))
	})
	return events
}

// compareDetails puts what went before what came.
func compareDetails(a, b Detail) int {
	return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Column, b.Column), cmp.Compare(a.After, b.After), cmp.Compare(a.Before, b.Before),
		cmp.Compare(a.Role, b.Role), cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Related, b.Related))
}

// add returns the transaction's one event of a kind about a subject, with more details.
func (c composer) add(kind Kind, s subject, details ...Detail) *Event {
	key := eventKey{kind, s.dataset.ID, s.task.ID}
	if c.events[key] == nil {
		c.events[key] = &Event{Kind: kind, Dataset: s.dataset, Task: s.task}
	}
	c.events[key].Details = append(c.events[key].Details, details...)
	return c.events[key]
}

// compare adds a detail if a value has changed.
func (c composer) compare(kind Kind, s subject, field Field, before, after string) {
	if before != after {
		c.add(kind, s, Detail{Field: field, Before: before, After: after})
	}
}

func (c composer) datasetStep(id catalog.DatasetID, step Step[DatasetState]) {
	before, after := step.Before, step.After
	s := subject{dataset: c.named(id, lo.Ternary(after.shown() || before == nil, after, before))}
	switch main := c.dataset(catalog.EntityID(id)); {
	case before.shown() && !after.shown() && !main.ID.IsZero() && main.ID != id:
		c.add(DatasetMerged, s, Detail{Field: FieldName, Related: main.ID.String(), Before: before.Name, After: main.Name})
	case before.exists() && after.exists():
		c.compare(DatasetUpdated, s, FieldPresence, string(before.Presence), string(after.Presence))
	case before.exists():
		c.add(DatasetRemoved, s)
	case after.exists():
		c.add(DatasetAdded, s)
	}
	if !before.shown() || !after.shown() {
		return
	}
	c.compare(DatasetUpdated, s, FieldName, before.Name, after.Name)
	c.collected(DatasetUpdated, s, before.Collected, after.Collected)
	if before.Schema.IsZero() != after.Schema.IsZero() {
		c.compare(DatasetUpdated, s, FieldSchema, before.knownVersion(), after.knownVersion())
	}
	if last := c.lastSchema(id, before); last != after.Schema && !last.IsZero() && !after.Schema.IsZero() {
		c.schema(s, c.schemas[last], c.schemas[after.Schema])
	}
}

func (s *DatasetState) knownVersion() string {
	return lo.Ternary(s.Schema.IsZero(), "", strconv.Itoa(s.Version))
}

// schema keeps the columns' descriptions apart, so that a new comment alarms no watcher.
func (c composer) schema(s subject, before, after []catalog.Column) {
	var reshaped []schemadiff.Change
	for _, change := range schemadiff.Changes(c.sources[s.dataset.SourceID].Platform, before, after) {
		if change.Kind == schemadiff.Redescribed {
			c.add(DescriptionChanged, s, Detail{Field: FieldDescription, Column: change.Column, Origin: collected, Before: change.Before, After: change.After})
		} else {
			reshaped = append(reshaped, change)
		}
	}
	if !slices.EqualFunc(before, after, func(a, b catalog.Column) bool {
		a.Description = b.Description
		return a == b
	}) {
		c.add(SchemaChanged, s).Columns = reshaped
	}
}

func (c composer) taskStep(s subject, step Step[TaskState]) {
	before, after := step.Before, step.After
	if before == nil || before.Retired && !after.Retired {
		c.add(TaskAdded, s)
	}
	if after.Retired && (before == nil || !before.Retired) {
		c.add(TaskRetired, s)
	}
	if before != nil {
		c.collected(TaskUpdated, s, before.Collected, after.Collected)
	}
}

func (c composer) collected(updated Kind, s subject, before, after Collected) {
	c.compare(updated, s, FieldKind, before.Kind, after.Kind)
	if before.Description != after.Description {
		c.add(DescriptionChanged, s, Detail{Field: FieldDescription, Origin: collected, Before: before.Description.Start, After: after.Description.Start})
	}
	gone, came := lo.Difference(before.Tags, after.Tags)
	for _, tag := range gone {
		c.add(TagsChanged, s, Detail{Field: FieldTag, Origin: collected, Before: tag})
	}
	for _, tag := range came {
		c.add(TagsChanged, s, Detail{Field: FieldTag, Origin: collected, After: tag})
	}
}
