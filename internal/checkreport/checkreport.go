// Package checkreport writes the preview of a change for a terminal, a pull request or a code scanner. Whatever names
// and SQL it is given stay text in each.
package checkreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func verdictWords(verdict client.ChangeVerdict) string {
	return strings.ToLower(strings.ReplaceAll(string(verdict), "_", " "))
}

// tally counts the changes of each verdict, the warnings and the violations.
func tally(preview client.ChangePreview) string {
	if len(preview.Changes)+len(preview.Exposures)+len(preview.Violations) == 0 {
		return "The files change no table, and break nothing."
	}
	counts := lo.CountValuesBy(preview.Changes, func(c client.ProposedChange) client.ChangeVerdict { return c.Verdict })
	text := fmt.Sprintf("%s: %d breaking, %d cannot tell, %d safe", render.Count(len(preview.Changes), "change"),
		counts[client.ChangeVerdictBreaking], counts[client.ChangeVerdictCannotTell], counts[client.ChangeVerdictSafe])
	if len(preview.Exposures) > 0 {
		text += "; " + render.Count(len(preview.Exposures), "warning")
	}
	if all, errors := len(preview.Violations), lo.CountBy(preview.Violations, isError); all > 0 {
		text += fmt.Sprintf("; standards: %s, %s", render.Count(errors, "error"), render.Count(all-errors, "warning"))
	}
	return text + "."
}

func isError(v client.ProposedViolation) bool { return v.Severity == client.ViolationSeverityError }

func severityWord(v client.ProposedViolation) string { return strings.ToLower(string(v.Severity)) }

func violationText(v client.ProposedViolation) string { return v.Table.Name + ": " + v.Message }

// notes says how the files were taken, where that bears on how far to trust the verdict.
func notes(preview client.ChangePreview) (all []string) {
	for _, file := range preview.Files {
		switch {
		case file.Task != nil:
			all = append(all, fmt.Sprintf("%s is taken for the task %s of %s.", file.Path, file.Task.Name, file.Task.Namespace))
		case file.Role == client.ProposedFileRoleIgnored:
			all = append(all, file.Path+" is left out: it only rolls back, or it is deleted and was no task.")
		}
	}
	if !preview.HasQueryHistory && len(preview.Changes) > 0 {
		all = append(all, "No query log of this source has reported lately, so only recorded tasks, views and reports were checked.")
	}
	return all
}

func place(name string, line int) string {
	if line == 0 {
		return name
	}
	return fmt.Sprintf("%s:%d", name, line)
}

func exposurePlace(e client.ProposedExposure) string {
	return place(cmp.Or(e.File, lo.FromPtr(e.Task).Name), e.Line)
}

// subject says whose statement a finding is about. It is empty for one that is about none.
func subject(f client.ProposedChangeFinding) string {
	switch {
	case f.Logged != nil:
		by := lo.Ternary(f.Logged.LastUser == "", "", " by "+f.Logged.LastUser)
		return fmt.Sprintf("a logged query (%s, last on %s%s)", render.Count(int(f.Logged.Count), "run"), f.Logged.LastSeenAt.Format(time.DateOnly), by)
	case f.File != "":
		return place(f.File, f.Line)
	case f.Task != nil:
		return place(f.Task.Name, f.Line)
	case len(f.Writes) > 0:
		return "a manual edge"
	default:
		return ""
	}
}

func headline(f client.ProposedChangeFinding) string {
	return strings.Join(lo.Compact([]string{subject(f), f.Message}), ": ")
}

// details returns a finding's path and owners, each after its label, as far as it has any.
func details(f client.ProposedChangeFinding) (all [][2]string) {
	path := lo.Map(f.Path, func(t client.NamedTable, _ int) string { return t.Name })
	written := lo.Without(lo.Map(f.Writes, func(t client.WrittenTable, _ int) string { return t.Name }), lo.LastOrEmpty(path))
	if steps := lo.Compact(append(path, strings.Join(written, ", "))); len(steps) > 1 {
		all = append(all, [2]string{"path", strings.Join(steps, " -> ")})
	}
	owners := slices.Concat(lo.FromPtr(f.Task).Owners, lo.FlatMap(f.Writes, func(t client.WrittenTable, _ int) []client.Ownership {
		return lo.FromPtr(t.Dataset).Owners
	}))
	if len(owners) > 0 && len(f.Path) > 0 {
		all = append(all, [2]string{"owner", ownerNames(owners)})
	}
	return all
}

func ownerNames(owners []client.Ownership) string {
	return strings.Join(lo.Uniq(lo.Map(owners, func(o client.Ownership, _ int) string {
		return o.Owner.DisplayName + lo.Ternary(o.Owner.Email == "" || o.Owner.Email == o.Owner.DisplayName, "", " <"+o.Owner.Email+">")
	})), ", ")
}

// affected returns a line for each dataset that a change reaches, and one for those that are not listed.
func affected(change client.ProposedChange) []string {
	lines := lo.Map(change.Affected, func(d client.OwnedDataset, _ int) string {
		kind := strings.ToLower(strings.ReplaceAll(string(d.Kind), "_", " "))
		return fmt.Sprintf("%s %s%s", kind, d.Name, lo.Ternary(len(d.Owners) == 0, "", ", owned by "+ownerNames(d.Owners)))
	})
	if change.AffectedTruncated {
		lines = append(lines, "and more; raise --limit to list them")
	}
	return lines
}

func unlisted(change client.ProposedChange) string {
	if more := change.FindingCount - len(change.Findings); more > 0 {
		return fmt.Sprintf("and %d more; raise --limit to list them", more)
	}
	return ""
}

// excerpt returns the start of a statement on one line.
func excerpt(sql string) string {
	return lo.Ellipsis(strings.Join(strings.Fields(lo.Substring(sql, 0, 1000)), " "), 120)
}
