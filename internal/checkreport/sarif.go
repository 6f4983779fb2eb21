package checkreport

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

type object = map[string]any

// The ids of SARIF's rules.
const (
	breakingRule   = "breaking-change"
	cannotTellRule = "cannot-tell"
	sensitiveRule  = "sensitive-copy"
	standardRule   = "standard-violation"
)

// SARIF returns a preview as a log of SARIF 2.1.0, for encoding as JSON. Safe changes are left out, as scanners show each
// result as an alert.
func SARIF(preview client.ChangePreview, version string) any {
	results := []object{}
	for _, change := range preview.Changes {
		if change.Verdict != client.ChangeVerdictSafe {
			results = append(results, changeResult(change))
		}
	}
	for _, v := range preview.Violations {
		results = append(results, object{
			"ruleId": standardRule, "level": severityWord(v), "message": message(violationText(v)), "locations": []object{location(v.File, v.Line)},
		})
	}
	for _, e := range preview.Exposures {
		// A scanner drops a result that is in none of the files. A recorded script copies more because of the first change.
		at, text := location(e.File, e.Line), e.Message
		if e.File == "" {
			first := lo.FirstOrEmpty(preview.Changes)
			at, text = location(cmp.Or(first.File, lo.FirstOrEmpty(preview.Files).Path), first.Line), exposurePlace(e)+" "+text
		}
		results = append(results, object{"ruleId": sensitiveRule, "level": "warning", "message": message(text), "locations": []object{at}})
	}
	rule := func(id, description string) object { return object{"id": id, "shortDescription": message(description)} }
	driver := object{"name": "Headwater", "version": version, "rules": []object{
		rule(breakingRule, "The change breaks a known statement."),
		rule(cannotTellRule, "What the change breaks cannot be told."),
		rule(sensitiveRule, "Sensitive data would be copied somewhere new."),
		rule(standardRule, "A table would not keep the standards."),
	}}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{"tool": object{"driver": driver}, "results": results}},
	}
}

func changeResult(change client.ProposedChange) object {
	lines, related := []string{verdictWords(change.Verdict) + ": " + change.Summary}, []object{}
	for _, f := range change.Findings {
		about := lo.Map(details(f), func(detail [2]string, _ int) string { return "; " + detail[0] + ": " + detail[1] })
		lines = append(lines, doubtMark(change, f)+headline(f)+strings.Join(about, ""))
		if f.File != "" {
			related = append(related, lo.Assign(location(f.File, f.Line), object{"id": len(related) + 1, "message": message(f.Message)}))
		}
	}
	lines = append(lines, unlisted(change))
	for _, dataset := range affected(change) {
		lines = append(lines, "affected: "+dataset)
	}
	breaking := change.Verdict == client.ChangeVerdictBreaking
	return object{
		"ruleId": lo.Ternary(breaking, breakingRule, cannotTellRule), "level": lo.Ternary(breaking, "error", "warning"),
		"message": message(lo.Compact(lines)...), "locations": []object{location(change.File, change.Line)}, "relatedLocations": related,
	}
}

// messageEscapes are for SARIF's embedded links and placeholders.
var messageEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func message(lines ...string) object {
	return object{"text": strings.Join(lo.Map(lines, func(line string, _ int) string { return messageEscapes.Replace(render.Plain(line)) }), "\n")}
}

func location(file string, line int) object {
	uri := url.URL{Scheme: lo.Ternary(path.IsAbs(file), "file", ""), Path: file}
	return object{"physicalLocation": object{"artifactLocation": object{"uri": uri.String()}, "region": object{"startLine": max(line, 1)}}}
}
