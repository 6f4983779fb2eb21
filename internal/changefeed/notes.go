package changefeed

import (
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Transaction is the notes that one write left.
type Transaction struct {
	At       time.Time
	Notes    int // How many it left, before any were netted.
	Datasets map[catalog.DatasetID]Step[DatasetState]
	Tasks    map[catalog.TaskID]Step[TaskState]
	Facts    []Fact
}

// Step is a row before and after a transaction.
type Step[State any] struct {
	Before *State // Nil for a new row.
	After  *State
}

// Text is the start of a text, and a hash of the whole.
type Text struct {
	Start string
	Hash  int64
}

// Collected is what is reported of datasets and tasks alike.
type Collected struct {
	Kind        string
	Description Text
	Tags        []string
}

// DatasetState is the part of a dataset's row that events tell of.
type DatasetState struct {
	Collected

	Source   catalog.SourceID
	Name     string
	Presence catalog.Presence
	Merged   bool
	Schema   catalog.Digest // Zero while its columns are unknown.
	Version  int            // Of its latest known schema.
}

func (s *DatasetState) shown() bool { return s != nil && !s.Merged }

func (s *DatasetState) exists() bool { return s.shown() && s.Presence != catalog.Removed }

// TaskState is the same of a task.
type TaskState struct {
	Collected

	Retired bool
}

// Fact is a value that began or ceased to hold. A transaction may take one away and put it back, which is no change.
type Fact struct {
	Field   Field
	Gone    bool
	Subject catalog.EntityID // A name of a dataset, or a task.
	Related catalog.EntityID // An owner, a classification, an incident, an input, or a new name.
	Task    catalog.TaskID   // That reads an input.
	Column  string
	Origin  string
	Role    string
	Value   Text // Of an input, only a hash of its column edges.
	// Bequeathed facts also show on the datasets to which their subject was renamed.
	Bequeathed bool
}
