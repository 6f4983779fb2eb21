package changecheck

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
)

// maxLogged is how many logged statements are read for the tables of one round. More make a change CannotTell.
const maxLogged = 20_000

// concerns returns the tables and columns whose users the changes so far bear on, less those that have been looked for.
func (c *check) concerns() (whole []*table, columns map[*table][]string) {
	columns = map[*table][]string{}
	for _, ch := range changesOf(c.tables.all) {
		concern := column{ch.table, ch.key}
		if ch.table.Dataset.IsZero() || ch.kind == CreateTable || c.readers.asked[concern] {
			continue
		}
		if c.readers.asked[concern] = true; ch.key == wholeTable {
			whole = append(whole, ch.table)
		} else {
			columns[ch.table] = append(columns[ch.table], ch.key)
		}
	}
	return whole, columns
}

// findReaders loads what uses the tables and columns that have changed since it was last called, and reports whether
// there were any.
func (c *check) findReaders(ctx context.Context) (bool, error) {
	whole, columns := c.concerns()
	if len(whole)+len(columns) == 0 {
		return false, nil
	}
	found, err := c.findStatements(ctx, whole, columns)
	if err != nil {
		return false, err
	}
	scripts, err := c.loadStatements(ctx, found)
	if err != nil {
		return false, err
	}
	logged, err := c.findLogged(ctx, whole, columns)
	if err != nil {
		return false, err
	}
	return true, c.load(ctx, lo.Map(slices.Concat(scripts, logged), func(r *reader, _ int) *program { return r.program }))
}

// findStatements notes the statements in force that may use the tables and columns, and returns those that are new.
func (c *check) findStatements(ctx context.Context, whole []*table, columns map[*table][]string) (found []catalog.StatementID, err error) {
	partly := lo.Keys(columns)
	var edges []catalog.Edge
	if len(partly) > 0 {
		edges, err = c.Graph.Follow(ctx, lineage.Step{
			Tenant: c.tenant, Direction: lineage.Downstream, At: lineage.Current(), From: datasetsOf(partly), OrIncomplete: true,
			Columns: lo.Map(partly, func(t *table, _ int) []string { return columns[t] }),
		})
		if err != nil {
			return nil, err
		}
	}
	mentions, err := c.Graph.Mentions(ctx, lineage.MentionQuery{
		Tenant: c.tenant, At: lineage.Current(), Datasets: datasetsOf(lo.Union(whole, partly)), WithColumns: true,
	})
	statement := func(id catalog.StatementID) *reported {
		if c.readers.statements[id] == nil {
			c.readers.statements[id] = &reported{mentions: map[*table]lineage.Mention{}, edges: map[catalog.EdgeID]catalog.Edge{}}
			found = append(found, id)
		}
		return c.readers.statements[id]
	}
	for _, edge := range edges {
		statement(edge.StatementID).edges[edge.ID] = edge
	}
	isWhole := lo.Keyify(whole)
	for _, m := range mentions {
		t := c.tables.byID[m.Dataset]
		// A table's own DDL names columns, and has run once and for all. LIKE and a load name none, and take them all.
		uses := len(m.Columns) == 0 || m.Used && (lo.HasKey(isWhole, t) || lo.SomeBy(columns[t], func(key string) bool { return names(m.Columns, key) }))
		if uses || !m.Complete || c.readers.statements[m.Statement] != nil {
			statement(m.Statement).mention(t, m)
		}
	}
	return found, err
}

// mention adds to what the statement says of a table, which it may name in several ways.
func (r *reported) mention(t *table, m lineage.Mention) {
	if other, known := r.mentions[t]; known {
		m.Columns, m.Complete, m.Used = lo.Union(m.Columns, other.Columns), m.Complete && other.Complete, m.Used || other.Used
	}
	r.mentions[t] = m
}

// names reports whether keys has a column, or a field inside it.
func names(keys []string, key string) bool {
	return slices.ContainsFunc(keys, func(named string) bool {
		rest, within := strings.CutPrefix(named, key)
		return within && (rest == "" || rest[0] == '.')
	})
}

func datasetsOf(tables []*table) []catalog.DatasetID {
	return lo.Map(tables, func(t *table, _ int) catalog.DatasetID { return t.Dataset })
}

// loadStatements sorts statements into those of scripts and the others, and returns the scripts that are new.
func (c *check) loadStatements(ctx context.Context, ids []catalog.StatementID) (scripts []*reader, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	statements, err := c.Texts.Statements(ctx, c.tenant, ids)
	if err != nil {
		return nil, err
	}
	tasks := lo.Uniq(lo.FilterMap(statements, func(s Statement, _ int) (catalog.TaskID, bool) {
		return s.Task, s.Origin == catalog.Declared && c.readers.tasks[s.Task] == nil
	}))
	if scripts, err = c.loadScripts(ctx, tasks); err != nil {
		return nil, err
	}
	for _, s := range statements {
		switch r := c.readers.tasks[s.Task]; {
		case r == nil || r.file == nil && s.Origin != catalog.Declared:
			c.readers.statements[s.ID].Statement = s
			c.readers.reported = append(c.readers.reported, c.readers.statements[s.ID])
		default:
			r.foundAgain = true
			for _, view := range lo.Ternary(s.DefinesView, s.Writes, nil) {
				r.views[view] = true
			}
		}
	}
	return scripts, nil
}

func (c *check) loadScripts(ctx context.Context, tasks []catalog.TaskID) (scripts []*reader, err error) {
	if len(tasks) == 0 {
		return nil, nil
	}
	texts, err := c.Texts.Scripts(ctx, c.tenant, tasks)
	if err != nil {
		return nil, err
	}
	for _, text := range texts {
		r := &reader{task: text.Task, collected: text.Kind == catalog.TaskDefinition && !text.Secondhand, views: map[catalog.DatasetID]bool{}}
		if r.program, err = c.parse(ctx, text.Text); err != nil {
			return nil, err
		}
		scripts, c.readers.tasks[r.task] = append(scripts, r), r
	}
	c.readers.recorded = append(c.readers.recorded, scripts...)
	return scripts, nil
}

func (c *check) findLogged(ctx context.Context, whole []*table, columns map[*table][]string) (found []*reader, err error) {
	all, err := c.Texts.Logged(ctx, c.tenant, LoggedQuery{
		Whole: datasetsOf(whole), Partly: datasetsOf(lo.Keys(columns)), Columns: lo.Flatten(lo.Values(columns)), Since: c.since, Limit: maxLogged + 1,
	})
	if err != nil {
		return nil, err
	}
	if len(all) > maxLogged {
		c.readers.crowded = lo.Union(c.readers.crowded, whole, lo.Keys(columns))
	}
	for _, logged := range all {
		if c.readers.loggedIDs[logged.ID] {
			continue
		}
		c.readers.loggedIDs[logged.ID] = true
		r := &reader{task: logged.Task, logged: &logged}
		if logged.SQL == "" {
			c.readers.reported = append(c.readers.reported, c.loggedJob(logged))
			continue
		}
		if r.program, err = c.parse(ctx, logged.Text); err != nil {
			return nil, err
		}
		found = append(found, r)
	}
	c.readers.logged = append(c.readers.logged, found...)
	return found, nil
}

// loggedJob returns a job that a log names with its tables, and without SQL.
func (c *check) loggedJob(logged Logged) *reported {
	job := &reported{Statement: Statement{Task: logged.Task, Reads: logged.Uses}, mentions: map[*table]lineage.Mention{}, logged: &logged.Executions}
	for _, id := range logged.Uses {
		job.mentions[c.tables.byID[id]] = lineage.Mention{Used: true}
	}
	return job
}
