package checkreport

import (
	"fmt"
	"strings"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

// Text returns a preview for a terminal.
func Text(preview client.ChangePreview) string {
	var text strings.Builder
	line := func(depth int, format string, args ...any) {
		text.WriteString(strings.Repeat("  ", depth) + render.Plain(fmt.Sprintf(format, args...)) + "\n")
	}
	for _, change := range preview.Changes {
		line(0, "%s: %s: %s", place(change.File, change.Line), verdictWords(change.Verdict), change.Summary)
		for _, f := range change.Findings {
			line(1, "%s%s", doubtMark(change, f), headline(f))
			if f.SQL != "" && change.Kind != client.ProposedChangeKindRunStatement {
				line(2, "%s", excerpt(f.SQL))
			}
			for _, detail := range details(f) {
				line(2, "%s: %s", detail[0], detail[1])
			}
		}
		if more := unlisted(change); more != "" {
			line(1, "%s", more)
		}
		for i, dataset := range affected(change) {
			if i == 0 {
				line(1, "affected:")
			}
			line(2, "%s", dataset)
		}
	}
	for _, v := range preview.Violations {
		line(0, "%s: %s: %s", place(v.File, v.Line), severityWord(v), violationText(v))
	}
	for _, exposure := range preview.Exposures {
		line(0, "%s: warning: %s", exposurePlace(exposure), exposure.Message)
	}
	for _, note := range notes(preview) {
		line(0, "note: %s", note)
	}
	line(0, "%s", tally(preview))
	return text.String()
}

// doubtMark sets apart the findings of a breaking change that are not certain.
func doubtMark(change client.ProposedChange, f client.ProposedChangeFinding) string {
	if f.Verdict == change.Verdict {
		return ""
	}
	return "(" + verdictWords(f.Verdict) + ") "
}
