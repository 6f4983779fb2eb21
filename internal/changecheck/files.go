package changecheck

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// file is a File that has been parsed.
type file struct {
	File

	role Role
	task catalog.TaskID
	// program is its text, and recorded the version of its task that the catalog has, or nil.
	program, recorded *program
	resolved          []step // Of recorded, once they have been asked for.
}

// What migration tools run only to roll back. Read as if it ran, it would undo each change and make it look safe.
var (
	undoSection = regexp.MustCompile(`(?ims)^[ \t]*(--|# ---)[ \t]*(\+goose +down|\+migrate +down|migrate:down|//@undo|!downs)\b.*?(\z|^-- *migrate:up)`)
	undoFile    = regexp.MustCompile(`(?i:(^|\.)(down|undo|rollback)\.sql)$|^U[\d._]+__`)
	undoOfOther = regexp.MustCompile(`(?i)^(.+)([_-])(down|undo|rollback)\.sql$`)
)

// isUndo takes x_down.sql for the undo of x.sql or x_up.sql if that is there, as it may also be scale_down.sql.
func (c *check) isUndo(f File) bool {
	parts := undoOfOther.FindStringSubmatch(f.Path)
	return undoFile.MatchString(path.Base(f.Path)) || parts != nil && lo.SomeBy(c.Files, func(other File) bool {
		return strings.EqualFold(other.Path, parts[1]+".sql") || strings.EqualFold(other.Path, parts[1]+parts[2]+"up.sql")
	})
}

// withoutUndo keeps the lines of what it takes out, so that later ones keep their numbers.
func withoutUndo(sql string) string {
	return undoSection.ReplaceAllStringFunc(sql, func(section string) string { return strings.Repeat("\n", strings.Count(section, "\n")) + "--" })
}

// openFiles parses the files, tells what each is, and loads their tables.
func (c *check) openFiles(ctx context.Context) error {
	if err := checkFiles(c.Files); err != nil {
		return err
	}
	recorded, err := c.matchTasks(ctx)
	if err != nil {
		return err
	}
	statements := 0
	for _, given := range c.Files {
		f, err := c.open(ctx, given, recorded[given.Path])
		if err != nil {
			return fmt.Errorf("%.200s: %w", given.Path, err)
		}
		if statements += f.program.length; statements > analysis.MaxStatements {
			return catalog.LimitExceeded("the files have more than the limit of %d statements: give only those that changed", analysis.MaxStatements)
		}
		c.files = append(c.files, f)
	}
	c.findMigrations()
	if err := c.load(ctx, lo.FlatMap(c.files, func(f *file, _ int) []*program { return []*program{f.program, f.recorded} })); err != nil {
		return err
	}
	return c.checkWidth()
}

// checkWidth refuses files whose lineage is too large to hold, which a few lines of * over a wide table can be.
func (c *check) checkWidth() error {
	columns := analysis.Tally{Advice: "check fewer files at once"}
	for _, f := range c.files {
		for statement := range f.program.Statements(f.program.before()) {
			changed := lo.SumBy(statement.Changes, func(change sqllineage.Change) int {
				return len(change.Columns) * max(1, 2*len(change.Alterations)) // A check holds the table before and after each.
			})
			if err := columns.Add(analysis.CountColumns(statement) + changed); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkFiles(files []File) error {
	if len(files) > MaxFiles {
		return catalog.LimitExceeded("there are %d files, more than the limit of %d", len(files), MaxFiles)
	}
	for _, f := range files {
		if err := cmp.Or(catalog.CheckName("a file's path", f.Path), catalog.CheckStorable("a task's name", lo.FromPtr(f.Task))); err != nil {
			return err
		}
	}
	if twice := lo.FindDuplicatesBy(files, func(f File) string { return f.Path }); len(twice) > 0 {
		return catalog.Invalid("the file %q is given twice", twice[0].Path)
	}
	return nil
}

func (c *check) open(ctx context.Context, given File, recorded *TaskScript) (f *file, err error) {
	f = &file{File: given, role: Script}
	text := script.Text{Source: c.Source, Dialect: string(c.Dialect), Database: c.Database, SQL: given.SQL, Variables: c.Variables}
	switch {
	case recorded != nil:
		f.task = recorded.Task
		text.Database, text.Variables = cmp.Or(text.Database, recorded.Database), lo.Assign(recorded.Variables, text.Variables)
		if f.recorded, err = c.parse(ctx, recorded.Text); err != nil {
			return nil, err
		}
	case given.Deleted || c.isUndo(given):
		f.role = Ignored
	case undoSection.MatchString(text.SQL):
		f.role, text.SQL = Migration, withoutUndo(text.SQL)
	}
	if given.Deleted || f.role == Ignored {
		text.SQL = ""
	}
	limits := analysis.ScriptLimits()
	limits.Statements = analysis.MaxStatements
	f.program, err = c.parseWithin(ctx, text, limits)
	return f, err
}

// findMigrations takes a new file for one if it alters a table, or lies in a folder with a file that does.
func (c *check) findMigrations() {
	isNew := func(f *file, _ int) bool { return f.recorded == nil && f.role != Ignored }
	folders := map[string]bool{}
	for _, f := range lo.Filter(c.files, isNew) {
		folders[path.Dir(f.Path)] = folders[path.Dir(f.Path)] || f.role == Migration || f.program.alters
	}
	for _, f := range lo.Filter(c.files, isNew) {
		if folders[path.Dir(f.Path)] {
			f.role = Migration
		}
	}
}

// matchTasks returns, by a file's path, the task that it is a version of.
func (c *check) matchTasks(ctx context.Context) (map[string]*TaskScript, error) {
	scripts, err := c.Texts.ScriptsNamed(ctx, c.tenant, lo.Uniq(lo.FlatMap(c.Files, func(f File, _ int) []string { return f.taskNames() })))
	if err != nil {
		return nil, err
	}
	byName := map[string][]*TaskScript{}
	for _, s := range scripts {
		source, err := c.tables.source(ctx, s.Source)
		if err != nil {
			return nil, err
		}
		if source.ID == c.source.ID && (c.Namespace == "" || s.Namespace == c.Namespace) {
			byName[s.Name] = append(byName[s.Name], &s)
		}
	}
	claims := lo.GroupBy(c.Files, func(f File) string {
		name, _ := lo.Find(f.taskNames(), func(name string) bool { return byName[name] != nil })
		return name
	})
	matched := map[string]*TaskScript{}
	for name, tasks := range byName {
		if claims[name] == nil {
			continue
		}
		// Of sql/daily.sql and sql/new/daily.sql, the first is the task daily.sql.
		depth := func(f File) int { return strings.Count(f.Path, "/") }
		nearest := lo.MinBy(claims[name], func(a, b File) bool { return depth(a) < depth(b) })
		rival, tied := lo.Find(claims[name], func(f File) bool { return f.Path != nearest.Path && depth(f) == depth(nearest) })
		switch {
		case tied:
			return nil, catalog.Invalid("both %q and %q could be the task %q: say which folder the tasks were recorded from", nearest.Path, rival.Path, name)
		case len(tasks) > 1:
			return nil, catalog.Invalid("the namespaces %q and %q each have a task %q: say which namespace is meant", tasks[0].Namespace, tasks[1].Namespace, name)
		}
		matched[nearest.Path] = tasks[0]
	}
	return matched, nil
}

// taskNames returns those that the file's task may have, the best first.
func (f File) taskNames() (names []string) {
	if f.Task != nil {
		return lo.Compact([]string{*f.Task})
	}
	for rest, more := f.Path, true; more; _, rest, more = strings.Cut(rest, "/") {
		names = append(names, rest)
	}
	return names
}
