package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage/internal/text"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// dataset is the name of a permanent table, which outlasts the tables that DDL gives it.
type dataset struct {
	name string
	// number counts the datasets that the script named before it.
	number int
	// table is the one that has the name now, or nil until it has been looked up.
	table *table
	// usage is valid only in the statement that has its number.
	usage
}

// usage is what one statement does with a dataset.
type usage struct {
	statement         int
	referenced, input bool
	// columns are those that it names. There may be more if partial.
	columns  []string
	partial  bool
	operands []string
	scans    []*scan
	// source gathers the edges into the output that has the number.
	source Source
	output int
}

func (s *session) dataset(name string) *dataset {
	d := s.datasets[name]
	if d == nil {
		d = s.datasetSlab.New()
		d.name, d.number = name, len(s.datasets)
		s.datasets[name] = d
	}
	return d
}

// usageOf returns what the statement has done with a dataset so far.
func (b *binder) usageOf(d *dataset) *usage {
	if d.statement != b.number {
		d.usage = usage{statement: b.number}
		b.used = append(b.used, d)
	}
	return &d.usage
}

func byName(x, y *dataset) int { return strings.Compare(x.name, y.name) }

// reference notes that the statement names a permanent table.
func (b *binder) reference(d *dataset) *usage {
	u := b.usageOf(d)
	if !u.referenced && text.HasPlaceholder(d.name) {
		b.result.Complete = false
		b.report(tree.Diagnostic{
			Code: tree.UnknownVariable, Pos: b.statement.Start,
			Message: fmt.Sprintf("the table name %s has a variable with no value", d.name),
			Hint:    "give the variable a value",
		})
	}
	u.referenced = true
	return u
}

func (b *binder) isReferenced(d *dataset) bool {
	return d != nil && d.statement == b.number && d.referenced
}

// mention notes that the statement names c, if that is a permanent table's column.
func (b *binder) mention(c column) {
	if c.value == nil || c.value.leaf == nil {
		return
	}
	if leaf := c.value.leaf; leaf.mentioned != b.number && b.isReferenced(leaf.of) {
		leaf.mentioned = b.number
		b.mentionName(leaf.of, leaf.column)
	}
}

func (b *binder) mentionName(d *dataset, name string) {
	d.columns = append(b.scratch.names.Grow(d.columns, 1), name)
}

// mentionPart notes that the statement may name more columns of a table than can be told.
func (b *binder) mentionPart(t *table) {
	if b.isReferenced(t.dataset) {
		t.dataset.partial = true
	}
}

func (b *binder) mentionUnknown(run column) {
	if run.unknown.table != nil {
		b.mentionPart(run.unknown.table)
	}
}

// forgetInputs takes back the tables that the statement has read so far.
func (b *binder) forgetInputs() {
	for _, d := range b.used {
		d.input = false
	}
}

func (b *binder) finish() *Result {
	r := &b.result
	slices.SortFunc(b.used, byName)
	for _, d := range b.used {
		if d.input {
			r.Inputs = append(r.Inputs, d.name)
		}
		if !d.referenced && d.operands == nil {
			continue
		}
		var read []Partitions
		for _, scan := range d.scans {
			read = append(read, scan.bounds)
		}
		slices.Sort(d.columns)
		slices.Sort(d.operands)
		r.References = append(r.References, Reference{
			Table: d.name, Columns: slices.Compact(d.columns), Operands: slices.Compact(d.operands),
			Partitions: anyOf(read), Complete: !d.partial,
		})
	}
	slices.SortFunc(r.Outputs, func(x, y Output) int { return cmp.Compare(x.Table, y.Table) })
	slices.SortStableFunc(r.Diagnostics, func(x, y tree.Diagnostic) int { return cmp.Compare(x.Pos, y.Pos) })
	return r
}
