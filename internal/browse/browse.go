// Package browse holds the filters, positions and partial views with which the API reads the catalog.
package browse

import (
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// maxFilterValues bounds each list in a filter.
const maxFilterValues = 1000

// TaskFilter selects tasks. Values within a field are alternatives, and every field that is set must match.
type TaskFilter struct {
	Namespaces []string
	Name       string   // Part of the name, in any letter case.
	Owners     []string // Names, in any letter case.
	HasErrors  *bool
	Retired    bool
}

// Check refuses a filter that is too long, or has text that no task can have.
func (f TaskFilter) Check() error {
	for _, values := range [][]string{f.Namespaces, f.Owners, {f.Name}} {
		if len(values) > maxFilterValues {
			return catalog.LimitExceeded("a filter has %d values in one field, more than the limit of %d", len(values), maxFilterValues)
		}
		for _, value := range values {
			if err := catalog.CheckText("a filter's value", value); err != nil {
				return err
			}
		}
	}
	return nil
}

// Step is a statement's place in its task's script.
type Step struct {
	Position  int                 `json:"position"`
	Statement catalog.StatementID `json:"statement"`
}

// Compare orders steps as the script has them.
func (s Step) Compare(other Step) int {
	if s.Position != other.Position {
		return s.Position - other.Position
	}
	return s.Statement.Compare(other.Statement)
}

// Mention is a dataset that a statement names.
type Mention struct {
	Dataset       catalog.DatasetID
	Read, Written bool
	Columns       []string // As the statement spells them.
}

// Run is a run with what orders it among its task's others.
type Run struct {
	catalog.Run

	FirstAt time.Time // Of its earliest event.
}

// RunPosition orders runs: the latest first.
type RunPosition struct {
	FirstAt time.Time     `json:"at"`
	ID      catalog.RunID `json:"id"`
}

// Position returns the run's place in its task's list.
func (r Run) Position() RunPosition { return RunPosition{FirstAt: r.FirstAt, ID: r.ID} }

// DatasetPosition orders datasets by name.
type DatasetPosition struct {
	Name string            `json:"name"`
	ID   catalog.DatasetID `json:"id"`
}

// Database is the datasets of a source that share all but the last part of their names. Its name is empty for those
// whose names have one part.
type Database struct {
	Name         string
	DatasetCount int
}
