package analysis

import (
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Tally counts the columns and column edges that reading some SQL holds. A few words with * can stand for any number.
type Tally struct {
	Advice string // What to do about SQL that passes the limit.

	columns int
}

// Add fails once the count has passed MaxColumns.
func (t *Tally) Add(columns int) error {
	if t.columns += columns; t.columns > MaxColumns {
		return catalog.LimitExceeded("the SQL has more than the limit of %d columns and column edges: %s", MaxColumns, t.Advice)
	}
	return nil
}

// CountChanged returns how many columns a statement's changes to tables hold.
func CountChanged(statement sqllineage.Statement) (count int) {
	for _, change := range statement.Changes {
		count += len(change.Columns)
	}
	return count
}

// CountColumns returns what a statement's lineage counts for against MaxColumns.
func CountColumns(statement sqllineage.Statement) (count int) {
	outputs := statement.Outputs
	if statement.Result != nil {
		outputs = append(slices.Clip(outputs), *statement.Result)
	}
	for _, output := range outputs {
		count += len(output.Columns)
		for _, source := range output.Sources {
			count += len(source.Columns)
		}
	}
	for _, reference := range statement.References {
		count += len(reference.Columns)
	}
	return count
}
