package checkreport

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

// maxMarkdownBytes keeps a report within the 65,536 characters that GitHub takes in a comment.
const maxMarkdownBytes = 60_000

// Markdown returns a preview as a comment for a pull request, with what is worst first.
func Markdown(preview client.ChangePreview) string {
	byVerdict := lo.GroupBy(preview.Changes, func(c client.ProposedChange) client.ChangeVerdict { return c.Verdict })
	against := lo.Ternary(lo.SomeBy(preview.Violations, isError), ", and against the standards", "")
	lines := []string{"## Headwater: " + verdictWords(preview.Verdict) + against, "", tally(preview)}
	section := func(title string, items []string) {
		if len(items) > 0 {
			lines = append(append(lines, "", "### "+title, ""), items...)
		}
	}
	section("Breaking", lo.FlatMap(byVerdict[client.ChangeVerdictBreaking], changeItem))
	section("Cannot tell", lo.FlatMap(byVerdict[client.ChangeVerdictCannotTell], changeItem))
	section("Standards", lo.Map(preview.Violations, func(v client.ProposedViolation, _ int) string {
		return fmt.Sprintf("- %s **%s** %s", code(place(v.File, v.Line)), severityWord(v), prose(violationText(v)))
	}))
	section("Sensitive data", lo.Map(preview.Exposures, func(e client.ProposedExposure, _ int) string {
		return "- " + code(exposurePlace(e)) + " " + prose(e.Message)
	}))
	section("Safe", lo.FlatMap(byVerdict[client.ChangeVerdictSafe], changeItem))
	section("Notes", lo.Map(notes(preview), func(note string, _ int) string { return "- " + prose(note) }))

	var text strings.Builder
	for _, line := range lines {
		if text.Len()+len(line) > maxMarkdownBytes {
			text.WriteString("\nThe rest is too long for a comment. `headwater check` prints it all.\n")
			break
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

func changeItem(change client.ProposedChange, _ int) []string {
	lines := []string{fmt.Sprintf("- %s **%s**", code(place(change.File, change.Line)), prose(change.Summary))}
	for _, f := range change.Findings {
		lines = append(lines, "  - "+prose(doubtMark(change, f)+headline(f)))
		if f.SQL != "" && change.Kind != client.ProposedChangeKindRunStatement {
			lines = append(lines, "    - "+code(excerpt(f.SQL)))
		}
		for _, detail := range details(f) {
			lines = append(lines, "    - "+detail[0]+": "+code(detail[1]))
		}
	}
	if more := unlisted(change); more != "" {
		lines = append(lines, "  - "+prose(more))
	}
	if datasets := affected(change); len(datasets) > 0 {
		lines = append(append(lines, "  - affected:"), lo.Map(datasets, func(d string, _ int) string { return "    - " + prose(d) })...)
	}
	return lines
}

// plainWord matches what means nothing to Markdown, nor to the links, mentions and emoji that GitHub adds to it.
var plainWord = regexp.MustCompile(`^\(?[\pL][\pL\pN']*\)?[,.:;]?$|^\(?\pN+[,;]?$`)

// prose returns a sentence with each run of words that could mean something to Markdown as code.
func prose(sentence string) string {
	var parts, run []string
	flush := func() {
		if len(run) > 0 {
			spanned := strings.Join(run, " ")
			inside := lo.CoalesceOrEmpty(strings.TrimRight(spanned, ",.:;"), spanned)
			parts, run = append(parts, code(inside)+spanned[len(inside):]), nil
		}
	}
	for word := range strings.FieldsSeq(render.Plain(sentence)) {
		if !plainWord.MatchString(word) {
			run = append(run, word)
			continue
		}
		flush()
		parts = append(parts, word)
	}
	flush()
	return strings.Join(parts, " ")
}

// code returns text as a code span, between more backquotes than it has in a row.
func code(text string) string {
	text, fence := render.Plain(text), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
