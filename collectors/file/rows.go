package file

import (
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/text/unicode/norm"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/csvfile"
)

// row is one record of a CSV file.
type row struct{ csvfile.Row[field] }

// newRow adds the damage that only the meaning of the cells shows.
func newRow(record csvfile.Row[field], separator rune) row {
	r := row{record}
	switch {
	case r.Damage != nil:
	case strings.Count(r.Get(fieldType), "(") > strings.Count(r.Get(fieldType), ")"):
		// An unquoted decimal(10,2) moves the later cells along, which no count shows if the last is empty.
		r.Damage = fmt.Errorf("the type %.40q is cut short: put a cell that holds %q in double quotes", r.Get(fieldType), separator)
	case strings.Contains(r.dataset()+r.Get(fieldColumn), "\n"):
		r.Damage = errors.New("a name runs over several lines: look for a stray double quote")
	}
	return r
}

// dataset returns the name of the row's dataset, or "". With no database or schema, the table's cell is the whole name.
func (r row) dataset() string {
	table := r.Get(fieldTable)
	scope := lo.Compact([]string{r.Get(fieldDatabase), r.Get(fieldSchema)})
	if table == "" || len(scope) == 0 {
		return table
	}
	return collectors.Name(append(scope, table)...)
}

// key is the same for names that may be one name typed in two ways.
func (r row) key() string {
	var parts []string
	for _, f := range []field{fieldDatabase, fieldSchema, fieldTable} {
		if part := r.Get(f); part != "" {
			parts = append(parts, strings.ToLower(strings.TrimRight(norm.NFKC.String(part), ".")))
		}
	}
	return strings.Join(parts, "\x00")
}
