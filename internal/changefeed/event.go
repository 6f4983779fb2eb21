// Package changefeed tells what changed in a tenant's catalog, in an order that a reader can resume.
//
// A write leaves notes in its own transaction, and takes no lock for them. Publishing makes events of the notes that
// have committed, and numbers them under the feed's lock. So an event never appears behind one that was read.
//
// An event holds nothing that the permission READ does not show.
package changefeed

import (
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/schemadiff"
)

// Kind is what happened. The schema describes each.
type Kind string

// The kinds of event.
const (
	TaskAdded          Kind = "TASK_ADDED"
	DatasetAdded       Kind = "DATASET_ADDED"
	DatasetRenamed     Kind = "DATASET_RENAMED"
	DatasetMerged      Kind = "DATASET_MERGED"
	DatasetUpdated     Kind = "DATASET_UPDATED"
	SchemaChanged      Kind = "SCHEMA_CHANGED"
	DatasetDeprecated  Kind = "DATASET_DEPRECATED"
	LifecycleChanged   Kind = "LIFECYCLE_CHANGED"
	TaskUpdated        Kind = "TASK_UPDATED"
	DescriptionChanged Kind = "DESCRIPTION_CHANGED"
	TagsChanged        Kind = "TAGS_CHANGED"
	OwnersChanged      Kind = "OWNERS_CHANGED"
	LabelsChanged      Kind = "LABELS_CHANGED"
	LineageChanged     Kind = "LINEAGE_CHANGED"
	IncidentClosed     Kind = "INCIDENT_CLOSED"
	IncidentOpened     Kind = "INCIDENT_OPENED"
	ViolationsChanged  Kind = "VIOLATIONS_CHANGED"
	DatasetRemoved     Kind = "DATASET_REMOVED"
	TaskRetired        Kind = "TASK_RETIRED"
)

// Kinds lists them in the order that the events of one transaction have.
var Kinds = []Kind{
	TaskAdded, DatasetAdded, DatasetRenamed, DatasetMerged, DatasetUpdated, SchemaChanged, DatasetDeprecated, LifecycleChanged,
	TaskUpdated, DescriptionChanged, TagsChanged, OwnersChanged, LabelsChanged, LineageChanged, IncidentClosed, IncidentOpened,
	ViolationsChanged, DatasetRemoved, TaskRetired,
}

// Event is what one transaction did to one aspect of a dataset or a task.
type Event struct {
	Sequence int64 // From 1, in each tenant.
	At       time.Time
	Kind     Kind
	Dataset  Dataset // Zero for an event of a task.
	Task     Task    // Zero for an event of a dataset, but for the lineage that a task gives it.
	Columns  []schemadiff.Change
	Details  []Detail
	Omitted  int               // How many columns and details did not fit.
	Watchers []catalog.OwnerID // Who owned something downstream, if it is an event that they hear of.
}

// Dataset is a dataset as it was named at the time.
type Dataset struct {
	ID       catalog.DatasetID
	SourceID catalog.SourceID
	catalog.DatasetRef
}

// Task is a task's id and name.
type Task struct {
	ID catalog.TaskID
	catalog.TaskRef
}

// Name returns the name of what the event is about.
func (e *Event) Name() string {
	if e.Dataset.ID.IsZero() {
		return e.Task.Name
	}
	return e.Dataset.Name
}

// Detail is one value that came, went or changed. Empty text stands for none. Its JSON form is stored.
type Detail struct {
	Field   Field  `json:"field"`
	Column  string `json:"column,omitempty"`
	Origin  string `json:"origin,omitempty"`
	Role    string `json:"role,omitempty"`
	Related string `json:"related,omitempty"` // The id of the owner, classification, incident or dataset that it names.
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
}

// Field is what a detail is about. The schema describes each.
type Field string

// The fields.
const (
	FieldName        Field = "NAME"
	FieldKind        Field = "KIND"
	FieldPresence    Field = "PRESENCE"
	FieldSchema      Field = "SCHEMA"
	FieldStage       Field = "STAGE"
	FieldRetention   Field = "RETENTION_DAYS"
	FieldDefinition  Field = "DEFINITION"
	FieldDescription Field = "DESCRIPTION"
	FieldTag         Field = "TAG"
	FieldOwner       Field = "OWNER"
	FieldLabel       Field = "LABEL"
	FieldInput       Field = "INPUT"
	FieldIncident    Field = "INCIDENT"
	FieldViolation   Field = "VIOLATION"
)

// Limits on one event, which keep a page and a webhook's request small.
const (
	maxTextRunes = 1000
	maxBodyBytes = 64 << 10
	entryBytes   = 100 // What a column or a detail counts as, beside its texts.
)

// trim cuts long texts, and then leaves out what does not fit.
func (e *Event) trim() {
	room := maxBodyBytes
	fits := func(column, before, after string) bool {
		if room -= entryBytes + len(column) + len(before) + len(after); room < 0 {
			e.Omitted++
		}
		return room >= 0
	}
	e.Columns = lo.FilterMap(e.Columns, func(c schemadiff.Change, _ int) (schemadiff.Change, bool) {
		c.Before, c.After = cut(c.Before), cut(c.After)
		return c, fits(c.Column, c.Before, c.After)
	})
	e.Details = lo.FilterMap(e.Details, func(d Detail, _ int) (Detail, bool) {
		d.Before, d.After = cut(d.Before), cut(d.After)
		return d, fits(d.Column, d.Before, d.After)
	})
}

func cut(text string) string {
	runes := 0
	for at := range text {
		if runes++; runes > maxTextRunes {
			return text[:at] + "…"
		}
	}
	return text
}
