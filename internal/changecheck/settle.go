package changecheck

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// maxReruns ends a cycle of scripts that would give each other's tables more columns without end.
const maxReruns = 50

// settle runs the scripts among the files, and then those that read what has changed, until no table changes any more.
func (c *check) settle(ctx context.Context) error {
	// Before any reader is found: a task that is resolved meanwhile may gain edges that are missed.
	pending, err := c.Graph.PendingTasks(ctx, c.tenant)
	if err != nil {
		return err
	}
	c.readers = readers{
		asked: map[column]bool{}, statements: map[catalog.StatementID]*reported{}, tasks: map[catalog.TaskID]*reader{},
		loggedIDs: map[catalog.Digest]bool{}, pending: lo.Keyify(pending),
	}
	for _, f := range c.files {
		if f.role == Script {
			r := &reader{program: f.program, task: f.task, file: f, views: map[catalog.DatasetID]bool{}}
			if c.readers.proposed = append(c.readers.proposed, r); f.recorded != nil {
				c.readers.tasks[f.task] = r
			}
		}
	}
	if err := c.rerunUntilStill(ctx); err != nil {
		return err
	}
	c.remarkOnScripts()
	for {
		c.listChanges()
		found, err := c.findReaders(ctx)
		if err != nil || !found {
			return err
		}
		if err := c.rerunUntilStill(ctx); err != nil {
			return err
		}
	}
}

// rerunUntilStill runs each script that is new, or has a table that has changed since its last run.
func (c *check) rerunUntilStill(ctx context.Context) error {
	var changed []*table
	for first := true; first || len(changed) > 0; first = false {
		passed, err := c.passThrough(ctx)
		if err != nil {
			return err
		}
		news := lo.Keyify(changed)
		changed = passed
		for _, r := range slices.Concat(c.readers.proposed, c.readers.recorded) {
			if !r.defines || r.collected || r.reruns > maxReruns {
				continue
			}
			if r.reruns == 0 || r.foundAgain || lo.SomeBy(r.allTables(), func(t *table) bool { return lo.HasKey(news, t) }) {
				r.reruns, r.foundAgain = r.reruns+1, false
				changed = append(changed, c.rerun(r)...)
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// passThrough follows changed columns through the statements that pass them on without naming them, as the dataset of a
// BI tool does. It returns the tables that change.
func (c *check) passThrough(ctx context.Context) (changed []*table, err error) {
	type passage struct {
		from column
		to   catalog.DatasetID
		key  string
	}
	var passages []passage
	for _, r := range c.readers.reported {
		for _, edge := range r.edges {
			from := c.tables.byID[edge.From]
			for _, e := range edge.Columns {
				if e.Kind == catalog.Identity && !names(r.mentions[from].Columns, e.From) {
					passages = append(passages, passage{column{from, e.From}, edge.To, e.To})
				}
			}
		}
	}
	if err := c.tables.load(ctx, lo.Map(passages, func(p passage, _ int) catalog.DatasetID { return p.to })); err != nil {
		return nil, err
	}
	for _, p := range passages {
		to, from := c.tables.byID[p.to], p.from.table
		if to == nil || !to.has(to.after, p.key) {
			continue
		}
		if from.has(from.before, p.from.key) && from.successor(p.from.key) != p.from.key {
			to.after.columns = lo.Reject(to.after.columns, func(c sqllineage.Column, _ int) bool { return to.key(c.Name) == p.key })
		} else if !to.inherit(p.key, p.from, false, Place{}) {
			continue
		}
		to.upstream, changed = lo.Union(to.upstream, []*table{from}), append(changed, to)
	}
	return changed, nil
}
