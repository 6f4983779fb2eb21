package file

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/csvfile"
)

// tableFields describe the table and not a column. Any one of its rows may give them.
var tableFields = []field{fieldTableDescription, fieldKind, fieldPlatform, fieldOwners, fieldTags, fieldLocation}

// kinds has each DatasetKind under its folded spellings.
var kinds = map[string]string{
	"table": "TABLE", "basetable": "TABLE", "externaltable": "TABLE", "view": "VIEW", "materializedview": "MATERIALIZED_VIEW",
	"stream": "STREAM", "file": "FILE", "dashboard": "DASHBOARD", "other": "OTHER",
}

// table is what the rows of a CSV file say of one dataset.
type table struct {
	name    string
	facts   map[field]string
	columns []column
	// lines has the line of each column.
	lines map[string]int

	// faulty is whether a row of it is bad, and besideStray the line of a bad row beside it that has no certain table.
	faulty      bool
	besideStray int
}

type column struct {
	collectors.Column
	position int
	primary  bool
}

func newTable(name string) *table {
	return &table{name: name, facts: map[field]string{}, lines: map[string]int{}}
}

func (t *table) add(r row) error {
	if name := r.dataset(); name != t.name {
		return fmt.Errorf("the table is spelled %+.80q here and %+.80q earlier: spell them alike, or use JSON Lines if they are two", name, t.name)
	}
	c, err := readColumn(r)
	if err != nil {
		return err
	}
	if first, repeated := t.lines[c.Name]; repeated {
		return fmt.Errorf("line %d already has the column %.80q", first, c.Name)
	}
	if kind := r.Get(fieldKind); kind != "" && kinds[csvfile.Fold(kind)] == "" {
		return fmt.Errorf("the kind %.40q is not table, view, materialized view, stream, file, dashboard or other", kind)
	}
	for _, f := range tableFields {
		value, earlier := r.Get(f), t.facts[f]
		if value != "" && earlier != "" && !strings.EqualFold(value, earlier) {
			return fmt.Errorf("the table has one %q, but this row gives %.40q and an earlier one %.40q", f, value, earlier)
		}
		t.facts[f] = cmp.Or(earlier, value)
	}
	t.lines[c.Name], t.columns = r.Line, append(t.columns, c)
	return nil
}

func readColumn(r row) (c column, err error) {
	c.Name, c.Type, c.Description = r.Get(fieldColumn), r.Get(fieldType), r.Get(fieldDescription)
	if r.Has(fieldPosition) {
		if c.position, err = readPosition(r.Get(fieldPosition)); err != nil {
			return c, err
		}
	}
	if c.primary, err = readFlag(r, fieldPrimaryKey); err != nil {
		return c, err
	}
	c.PartitionKey, err = readFlag(r, fieldPartitionKey)
	return c, err
}

// readPosition takes 2 as a spreadsheet may show it: 2.0, 2,00 or 2E+00. But 2.000 may be two thousand.
func readPosition(cell string) (int, error) {
	text := strings.Replace(cell, ",", ".", 1)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 || strings.HasSuffix(text, ".000") {
		return 0, fmt.Errorf("the position %.40q is not a plain whole number", cell)
	}
	return int(number), nil
}

func readFlag(r row, f field) (bool, error) {
	flag, ok := csvfile.Flag(r.Get(f))
	if !ok {
		return false, fmt.Errorf("the %s must be yes, no or empty, not %.40q", f, r.Get(f))
	}
	return flag, nil
}

func (t *table) dataset() collectors.Dataset {
	dataset := collectors.Dataset{
		Name: t.name, Platform: strings.ToLower(t.facts[fieldPlatform]), Kind: kinds[csvfile.Fold(t.facts[fieldKind])],
		Description: t.facts[fieldTableDescription], Tags: splitList(t.facts[fieldTags]), Location: t.facts[fieldLocation],
	}
	for _, name := range splitList(t.facts[fieldOwners]) {
		dataset.Owners = append(dataset.Owners, collectors.Owner{Name: name})
	}
	slices.SortStableFunc(t.columns, func(a, b column) int { return cmp.Compare(a.position, b.position) })
	var primary []string
	for _, c := range t.columns {
		dataset.Columns = append(dataset.Columns, c.Column)
		if c.primary {
			primary = append(primary, c.Name)
		}
	}
	if primary != nil {
		dataset.Keys = []collectors.Key{{Kind: collectors.PrimaryKey, Columns: primary}}
	}
	return dataset
}

func splitList(cell string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;\n", r) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
