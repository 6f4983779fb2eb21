package resolvers

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changecheck"
	"github.com/headwater-catalog/headwater/loaders"
	"github.com/headwater-catalog/headwater/sqllineage"
)

func (q query) PreviewChange(ctx context.Context, input model.PreviewChangeInput) (*model.ChangePreview, error) {
	variables, err := variablesOf(input.Variables)
	if err != nil {
		return nil, err
	}
	result, err := q.services.Checks.Check(ctx, tenant(ctx), changecheck.Request{
		Source: input.Source, Namespace: lo.FromPtr(input.Namespace), UsageDays: input.UsageDays, Limit: input.Limit,
		Options: sqllineage.Options{Dialect: sqllineage.Dialect(input.Dialect), Database: lo.FromPtr(input.Database), Variables: variables},
		Files: each(input.Files, func(f *model.ProposedFileInput) changecheck.File {
			return changecheck.File{Path: f.Path, SQL: lo.FromPtr(f.SQL), Task: f.Task, Deleted: f.SQL == nil}
		}),
	})
	if err != nil {
		return nil, err
	}
	p, err := loadPreviewed(ctx, q.load(ctx), result)
	if err != nil {
		return nil, err
	}
	return &model.ChangePreview{
		Verdict: result.Verdict, HasQueryHistory: result.HasQueryHistory,
		Files: each(result.Files, p.file), Changes: each(result.Changes, p.change), Exposures: each(result.Exposures, p.exposure),
		Violations: each(result.Violations, p.violation),
	}, nil
}

// previewed converts a preview, which names these entities.
type previewed struct {
	datasets        map[catalog.DatasetID]*loaders.Dataset
	tasks           map[catalog.TaskID]*loaders.Task
	classifications map[catalog.ClassificationID]*loaders.Classification
}

func loadPreviewed(ctx context.Context, load *loaders.Loader, result changecheck.Result) (p previewed, err error) {
	var tables []changecheck.Table
	var affected []catalog.DatasetID
	tasks := each(result.Files, func(f changecheck.CheckedFile) catalog.TaskID { return f.Task })
	for _, change := range result.Changes {
		tables, affected = append(tables, lo.FromPtr(change.Table)), append(affected, change.Affected...)
		for _, f := range change.Findings {
			tables, tasks = append(append(tables, f.Path...), f.Writes...), append(tasks, f.Task)
		}
	}
	for _, e := range result.Exposures {
		tables, tasks = append(tables, e.From, lo.FromPtr(e.To)), append(tasks, e.Task)
	}
	tables = append(tables, each(result.Violations, func(v changecheck.Violation) changecheck.Table { return v.Table })...)
	datasets := slices.Concat(affected, each(tables, func(t changecheck.Table) catalog.DatasetID { return t.Dataset }))
	if p.datasets, err = loadByID(ctx, datasets, load.Datasets); err != nil {
		return p, err
	}
	if p.tasks, err = loadByID(ctx, tasks, load.Tasks); err != nil {
		return p, err
	}
	classifications := each(result.Exposures, func(e changecheck.Exposure) catalog.ClassificationID { return e.Classification })
	p.classifications, err = loadByID(ctx, classifications, load.Classifications)
	return p, err
}

func loadByID[K comparable, T any](ctx context.Context, ids []K, load func(context.Context, []K) ([]T, error)) (map[K]T, error) {
	ids = lo.Uniq(ids)
	found, err := load(ctx, ids)
	return lo.AssociateI(found, func(entity T, i int) (K, T) { return ids[i], entity }), err
}

func (p previewed) file(f changecheck.CheckedFile) *model.ProposedFile {
	return &model.ProposedFile{Path: f.Path, Role: f.Role, Task: p.tasks[f.Task]}
}

func (p previewed) table(t changecheck.Table) *model.AnalyzedTable {
	table := &model.AnalyzedTable{Name: t.Name, Dataset: p.datasets[t.Dataset]}
	if table.Dataset != nil {
		table.Name = cmp.Or(t.Name, table.Dataset.Name)
	}
	return table
}

func (p previewed) optionalTable(t *changecheck.Table) *model.AnalyzedTable {
	if t == nil {
		return nil
	}
	return p.table(*t)
}

func (p previewed) change(c changecheck.Change) *model.ProposedChange {
	return &model.ProposedChange{
		Kind: c.Kind, Verdict: c.Verdict, Summary: c.Summary, File: c.File, Line: c.Line,
		Table: p.optionalTable(c.Table), Column: lo.EmptyableToPtr(c.Column),
		Findings: each(c.Findings, p.finding), FindingCount: c.FindingCount, AffectedTruncated: c.AffectedTruncated,
		Affected: lo.Compact(each(c.Affected, func(id catalog.DatasetID) *loaders.Dataset { return p.datasets[id] })),
	}
}

func (p previewed) finding(f changecheck.Finding) *model.ProposedChangeFinding {
	finding := &model.ProposedChangeFinding{
		Verdict: f.Verdict, Code: string(f.Code), Message: f.Message, Task: p.tasks[f.Task],
		File: lo.EmptyableToPtr(f.File), Line: lo.EmptyableToPtr(f.Line), SQL: lo.EmptyableToPtr(f.SQL),
		Path: each(f.Path, p.table), Writes: each(f.Writes, p.table),
	}
	if logged := f.Logged; logged != nil {
		finding.Logged = &model.LoggedExecutions{Count: logged.Count, LastSeenAt: logged.LastSeenAt, LastUser: lo.EmptyableToPtr(logged.LastUser)}
	}
	return finding
}

func (p previewed) exposure(e changecheck.Exposure) *model.ProposedExposure {
	return &model.ProposedExposure{
		Message: e.Message, Classification: p.classifications[e.Classification], Task: p.tasks[e.Task],
		File: lo.EmptyableToPtr(e.File), Line: e.Line,
		From: p.table(e.From), FromColumn: lo.EmptyableToPtr(e.FromColumn), To: p.optionalTable(e.To), ToColumn: lo.EmptyableToPtr(e.ToColumn),
	}
}

func (p previewed) violation(v changecheck.Violation) *model.ProposedViolation {
	return &model.ProposedViolation{
		Kind: v.Kind, Severity: v.Severity, Message: v.Message, File: v.File, Line: v.Line, Table: p.table(v.Table), Column: lo.EmptyableToPtr(v.Column),
	}
}
