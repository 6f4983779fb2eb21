package openlineage

import (
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/report"
)

// Kind is one of the three kinds of event.
type Kind int

// The kinds of event.
const (
	RunEvent     Kind = iota + 1 // What a run has done so far.
	JobEvent                     // The whole definition of a job.
	DatasetEvent                 // News of one dataset.
)

// Event is one checked event. Only [Decode] makes one.
type Event struct {
	Kind Kind
	Time time.Time
	// Task is the job. A DatasetEvent has none, unless it declares its dataset's lineage: it is then the whole
	// definition of a task that is named after the dataset.
	Task  catalog.TaskRef
	RunID string // Empty except in a RunEvent.

	datasets   []report.Dataset
	links      []report.Link
	about      report.About
	assertions []Assertion
	activity   Activity // Of this event alone.
}

// Datasets returns each dataset that the event lists, once, with what this event says of it. A dataset with a symlink
// to a table goes by the table's name. A DROP counts here only in a DatasetEvent; see [Activity.Effects].
func (e Event) Datasets() []report.Dataset { return e.datasets }

// Links returns the other names, usually storage paths, that the event gives for its tables.
func (e Event) Links() []report.Link { return e.links }

// Assertions returns the results of tests that the event reports, each of one of its Datasets.
func (e Event) Assertions() []Assertion { return e.assertions }

// About returns what the event says of its job.
func (e Event) About() report.About { return e.about }
