package changecheck

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// columnCopy is a way that values would take and have not so far. Between two tables as wholes, the keys are empty.
type columnCopy struct {
	from, to column
	location string // Where to is, if it is in no table.
	at       Place
	task     catalog.TaskID
}

// copies returns the ways that values take through a statement.
func (s step) copies() (all [][2]column) {
	if s.Kind == sqllineage.KindRename || slices.ContainsFunc(s.Changes, func(c sqllineage.Change) bool { return c.NewName != "" }) {
		return nil
	}
	for _, f := range s.flows() {
		if f.carriesValues && f.to.key != wholeTable && (f.to.table != nil || s.exportsTo() != "") {
			all = append(all, [2]column{f.from, f.to}, [2]column{{table: f.from.table}, {table: f.to.table}})
		}
	}
	return lo.Uniq(all)
}

func (s step) exportsTo() string {
	path, _ := lo.Find(s.Paths, func(p sqllineage.Path) bool { return p.Written })
	return path.Location
}

// noteCopied adds the statement's copies to those that are no news.
func (s step) noteCopied(known map[[2]column]bool) {
	for _, pair := range s.copies() {
		known[pair] = true
	}
}

func (c *check) noteCopies(s step, known map[[2]column]bool) {
	for _, pair := range s.copies() {
		if from, to := pair[0].stored(), pair[1].stored(); !known[[2]column{from, to}] && !known[pair] {
			c.copies = append(c.copies, columnCopy{from: from, to: to, location: s.exportsTo(), at: s.at, task: s.task})
		}
	}
}

// stored returns a column as the catalog knows it, if migrations have renamed it or its table.
func (c column) stored() column {
	if c.table == nil || c.key != wholeTable && c.table.formerKey(c.key) == "" {
		return c
	}
	return column{c.table.origin, c.table.formerKey(c.key)}
}

// exposures returns the copies that take a label of a sensitive level to where it is not yet.
func (c *check) exposures(ctx context.Context) (all []Exposure, err error) {
	held, err := c.sensitiveLabels(ctx)
	for found := len(held) > 0; found; {
		found = false
		for _, cp := range c.copies {
			for _, class := range held[cp.from] {
				if !slices.ContainsFunc(held[cp.to], func(other governance.Classification) bool { return other.ID == class.ID }) {
					held[cp.to], all, found = append(held[cp.to], class), append(all, cp.exposing(class)), true
				}
			}
		}
	}
	return all, err
}

func (c *check) sensitiveLabels(ctx context.Context) (map[column][]governance.Classification, error) {
	tables := lo.Compact(lo.Uniq(lo.FlatMap(c.copies, func(cp columnCopy, _ int) []*table { return []*table{cp.from.table, cp.to.table} })))
	if len(tables) == 0 {
		return nil, nil
	}
	labels, err := c.Labels.Labels(ctx, c.tenant, lo.Compact(datasetsOf(tables)))
	held := map[column][]governance.Classification{}
	for _, t := range tables {
		for _, label := range labels[t.Dataset] {
			if class := label.Classification; class.Level.IsSensitive() {
				at := column{t, t.key(label.Column)}
				held[at] = append(held[at], class)
			}
		}
	}
	return held, err
}

func (cp columnCopy) exposing(class governance.Classification) Exposure {
	e := Exposure{Place: cp.at, Task: cp.task, Classification: class.ID, From: cp.from.table.Table, FromColumn: cp.from.key, ToColumn: cp.to.key}
	where := cp.location
	if cp.to.table != nil {
		e.To, where = &cp.to.table.Table, cp.to.String()
	}
	e.Message = fmt.Sprintf("copies %s (%s, %s) to %s", cp.from, class.Name, strings.ToLower(string(class.Level)), where)
	return e
}
