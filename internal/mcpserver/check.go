package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
)

var checkTool = tool{
	name: "check", title: "Check a change in SQL",
	description: "Says whether a migration, or a new version of a task's script, would break recorded scripts, views, reports or logged queries. " +
		"It runs and stores nothing. The verdict is SAFE, BREAKING or CANNOT_TELL: never call the last safe.",
	rules: map[string]rule{
		"source": notEmpty, "sql": notEmpty, "dialect": oneOf(client.AllSQLDialect...),
		"list": oneOf(listFindings, listChanges, listExposures, listViolations), "limit": upTo(maxLimit, 15),
	},
}

// The lists of a check.
const (
	listFindings   = "findings"
	listChanges    = "changes"
	listExposures  = "exposures"
	listViolations = "violations"
)

// unnamedFile is what answers call SQL that is no task's.
const unnamedFile = "change.sql"

type checkArguments struct {
	Source    string            `json:"source" jsonschema:"The system that the SQL runs on, as search names it."`
	Dialect   client.SQLDialect `json:"dialect"`
	SQL       string            `json:"sql" jsonschema:"The text of the migration or the script."`
	Task      string            `json:"task,omitempty" jsonschema:"The name of the task whose whole script sql replaces. Leave it out for a migration or a new script."`
	Scripts   []script          `json:"scripts,omitempty" jsonschema:"New versions of other tasks that take effect together with sql, such as its mended readers."`
	Database  string            `json:"database,omitempty" jsonschema:"Qualifies bare names: dw in Hive, shop.public in PostgreSQL."`
	Namespace string            `json:"namespace,omitempty" jsonschema:"That of the tasks, where several have their names."`
	List      string            `json:"list,omitempty" jsonschema:"Which list to page through. By default findings, whose first page also has the start of the others."`
	paging
}

type script struct {
	Task string `json:"task" jsonschema:"The task's name, as impact gives it."`
	SQL  string `json:"sql" jsonschema:"Its whole new text."`
}

type checkAnswer struct {
	Verdict       string    `json:"verdict" jsonschema:"The worst among all the changes."`
	TotalChanges  int       `json:"totalChanges"`
	TotalFindings int       `json:"totalFindings"`
	Changes       []change  `json:"changes,omitempty" jsonschema:"The worst first."`
	Findings      []finding `json:"findings,omitempty" jsonschema:"Why changes are not safe, the breaking ones first."`
	Exposures     []string  `json:"exposures,omitempty" jsonschema:"Sensitive data that would be copied somewhere new. They do not bear on the verdict."`
	Violations    []string  `json:"violations,omitempty" jsonschema:"Of the warehouse's standards. They do not bear on the verdict, but an ERROR fails a pull request."`
	page
}

type change struct {
	Verdict  string   `json:"verdict"`
	Summary  string   `json:"summary"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Affected []string `json:"affected,omitempty" jsonschema:"The nearest of the datasets that the broken statements feed."`
}

type finding struct {
	Verdict string   `json:"verdict"`
	Change  string   `json:"change"`
	Code    string   `json:"code"`
	Message string   `json:"message"`
	In      string   `json:"in,omitempty" jsonschema:"The task or the file that has the statement."`
	Line    int      `json:"line,omitempty"`
	SQL     string   `json:"sql,omitempty" jsonschema:"The start of the statement."`
	Owners  []string `json:"owners,omitempty"`
	LastRun string   `json:"lastRun,omitempty" jsonschema:"When and by whom, if the statement is from a query log."`
}

func (t tools) check(ctx context.Context, in checkArguments) (*checkAnswer, error) {
	preview, err := t.preview(ctx, in)
	if err != nil {
		return nil, err
	}
	answer := &checkAnswer{Verdict: string(preview.Verdict), TotalChanges: len(preview.Changes)}
	slices.SortStableFunc(preview.Changes, func(a, b client.ProposedChange) int { return rank(string(a.Verdict)) - rank(string(b.Verdict)) })
	var findings []finding
	for _, c := range preview.Changes {
		answer.TotalFindings += c.FindingCount
		findings = append(findings, lo.Map(c.Findings, func(f client.ProposedChangeFinding, _ int) finding { return findingOf(c, f) })...)
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return rank(a.Verdict) - rank(b.Verdict) })
	if len(findings) < answer.TotalFindings {
		answer.note("All pages hold only %d of the %d findings. Use impact to list every reader.", len(findings), answer.TotalFindings)
	}
	if !preview.HasQueryHistory {
		answer.note("The source has no recent query log, so queries that people or applications send were not checked.")
	}
	changes := lo.Map(preview.Changes, changeOf)
	exposures := lo.Map(preview.Exposures, func(e client.ProposedExposure, _ int) string { return clip(e.Message, paragraphBytes) })
	violations := lo.Map(preview.Violations, func(v client.ProposedViolation, _ int) string {
		return clip(fmt.Sprintf("%s: %s: %s", v.Severity, v.Table.Name, v.Message), paragraphBytes)
	})
	switch in.List {
	case listChanges:
		answer.Changes, answer.Next, err = fromWhole(answer, changes, in.paging)
	case listExposures:
		answer.Exposures, answer.Next, err = fromWhole(answer, exposures, in.paging)
	case listViolations:
		answer.Violations, answer.Next, err = fromWhole(answer, violations, in.paging)
	default:
		if in.Cursor == "" {
			answer.Changes = aside(&answer.page, changes, len(changes), listChanges, `list: "changes" has all`)
			answer.Exposures = aside(&answer.page, exposures, len(exposures), listExposures, `list: "exposures" has all`)
			answer.Violations = aside(&answer.page, violations, len(violations), listViolations, `list: "violations" has all`)
		}
		answer.Findings, answer.Next, err = fromWhole(answer, findings, in.paging)
	}
	return answer, err
}

func (t tools) preview(ctx context.Context, in checkArguments) (client.ChangePreview, error) {
	scripts := append([]script{{in.Task, in.SQL}}, in.Scripts...)
	if slices.ContainsFunc(in.Scripts, func(s script) bool { return s.Task == "" }) {
		return client.ChangePreview{}, errors.New("each of scripts needs the name of its task")
	}
	preview, err := t.catalog.PreviewChange(ctx, client.PreviewChangeInput{
		Source: in.Source, Dialect: in.Dialect, Database: in.Database, Namespace: in.Namespace,
		Files: lo.Map(scripts, func(s script, _ int) client.ProposedFileInput {
			return client.ProposedFileInput{Path: cmp.Or(s.Task, unnamedFile), SQL: &s.SQL, Task: &s.Task}
		}),
	})
	if errors.Is(err, client.ErrNotFound) {
		sources, _ := t.catalog.Sources(ctx) // They only add to the error.
		return preview, fmt.Errorf("%s. The sources are %q", name(err.Error()), few(lo.Map(sources, func(s client.SourceDetails, _ int) string { return s.Name })))
	}
	for i, file := range preview.Files {
		// As a new script it would pass, although the version that it was meant to replace writes what others read.
		if scripts[i].Task != "" && file.Task == nil {
			return preview, fmt.Errorf("source %q has no script named %q. Take a task's name from impact or lineage", in.Source, scripts[i].Task)
		}
	}
	return preview, err
}

// rank orders verdicts, the worst first.
func rank(verdict string) int {
	return slices.Index([]client.ChangeVerdict{client.ChangeVerdictBreaking, client.ChangeVerdictCannotTell, client.ChangeVerdictSafe}, client.ChangeVerdict(verdict))
}

func changeOf(c client.ProposedChange, _ int) change {
	affected := lo.Map(c.Affected, func(d client.OwnedDataset, _ int) string { return d.Name })
	if c.AffectedTruncated { // A count of the rest would be too low.
		affected = append(fit(affected, detailBytes), "… and more")
	} else {
		affected = few(affected)
	}
	return change{string(c.Verdict), clip(c.Summary, detailBytes), name(c.File), c.Line, affected}
}

func findingOf(c client.ProposedChange, f client.ProposedChangeFinding) finding {
	task := lo.FromPtr(f.Task)
	owners := task.Owners
	for _, written := range f.Writes {
		owners = slices.Concat(owners, lo.FromPtr(written.Dataset).Owners)
	}
	var lastRun string
	if f.Logged != nil {
		lastRun = clip(f.Logged.LastSeenAt.Format(time.DateOnly)+" by "+cmp.Or(f.Logged.LastUser, "an unknown user"), lineBytes)
	}
	return finding{
		Verdict: string(f.Verdict), Change: clip(c.Summary, lineBytes), Code: f.Code, Message: clip(f.Message, paragraphBytes),
		In: name(cmp.Or(f.File, task.Name)), Line: f.Line, SQL: clip(f.SQL, lineBytes), LastRun: lastRun,
		Owners: few(lo.Uniq(lo.Map(owners, func(o client.Ownership, _ int) string { return o.Owner.DisplayName }))),
	}
}
