// Package rulefile reads and writes quality rules as YAML.
package rulefile

import (
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/mistakes"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/schedule"
	"github.com/headwater-catalog/headwater/internal/yamlfile"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 1 << 20

var (
	kinds = []quality.Kind{
		quality.NotNull, quality.Unique, quality.AcceptedValues, quality.Range, quality.Pattern, quality.Reference,
		quality.RowCount, quality.RowCountDrift, quality.Freshness, quality.CustomSQL,
	}
	severities = []quality.Severity{quality.Critical, quality.Warning}
	ruleKeys   = strings.Fields(`kind name description columns column values min max pattern references maxChangePercent maxAge timeZone sql
		where newestPartition toleratedRows toleratedPercent severity dimension enabled`)
)

// Parse reads a file. Its error has the line of each mistake that shows without the catalog.
func Parse(text string) ([]rules.Section, error) {
	var p parser
	root, err := yamlfile.Open(text, MaxBytes, &p.mistakes)
	if err != nil {
		return nil, err
	}
	datasets := root.Mapping("datasets")["datasets"].Items()
	if len(datasets) == 0 && len(p.mistakes) == 0 {
		root.Fail("the file names no dataset")
	}
	var sections []rules.Section
	for _, n := range datasets {
		if sections = append(sections, p.section(n)); len(sections) > rules.MaxFileDatasets || p.rules > rules.MaxFileRules {
			return nil, catalog.LimitExceeded("line %d: the file has more than the limit of %d datasets or %d rules: split it", n.Line, rules.MaxFileDatasets, rules.MaxFileRules)
		}
	}
	return sections, p.mistakes.Err("applied")
}

type parser struct {
	mistakes mistakes.List
	rules    int
}

func (p *parser) section(n yamlfile.Node) rules.Section {
	v := n.Mapping("name", "source", "schedule", "timeZone", "afterWrites", "rules")
	s := rules.Section{Line: n.Line, Source: v["source"].Text(), Name: v["name"].Text()}
	if s.Name == "" {
		n.Fail("the dataset has no name")
	}
	if v["schedule"].IsSet() || v["timeZone"].IsSet() || v["afterWrites"].IsSet() {
		s.Triggers = &rules.Triggers{
			Calendar: schedule.Calendar{Cron: v["schedule"].Text(), TimeZone: v["timeZone"].Text()}, AfterWrites: lo.FromPtr(truth(v["afterWrites"])),
		}
		s.TriggersLine = lo.Ternary(v["schedule"].IsSet(), v["schedule"], v["timeZone"]).Line
	}
	if listed := v["rules"].Items(); len(listed) > rules.MaxRules {
		v["rules"].Fail("the dataset has more rules than the limit of %d", rules.MaxRules)
	} else {
		s.Rules, p.rules = lo.Map(listed, p.rule), p.rules+len(listed)
	}
	return s
}

func (p *parser) rule(n yamlfile.Node, _ int) rules.Definition {
	before := len(p.mistakes)
	v := n.Mapping(ruleKeys...)
	d := rules.Definition{
		Line: n.Line, Name: v["name"].Text(), Kind: choice(v["kind"], kinds), Columns: append(v["columns"].Texts(), v["column"].Texts()...),
		Severity: choice(v["severity"], severities), Dimension: choice(v["dimension"], quality.Dimensions()), Disabled: !lo.FromPtrOr(truth(v["enabled"]), true),
		Settings: rules.Settings{Description: v["description"].Text(), Spec: scan.Spec{
			Values: v["values"].Texts(), Min: v["min"].Text(), Max: v["max"].Text(), Pattern: v["pattern"].Text(), SQL: v["sql"].Text(),
			MaxChangePercent: percent(v["maxChangePercent"]), MaxAge: v["maxAge"].Text(), TimeZone: v["timeZone"].Text(),
			Where: lo.Map(v["where"].Items(), parseCondition), NewestPartition: lo.FromPtr(truth(v["newestPartition"])),
			ToleratedRows: whole(v["toleratedRows"]), ToleratedPercent: percent(v["toleratedPercent"]),
		}},
	}
	if v["references"].IsSet() {
		to := v["references"].Mapping("dataset", "columns", "column")
		d.ReferencedName, d.Reference = to["dataset"].Text(), &scan.Reference{Columns: append(to["columns"].Texts(), to["column"].Texts()...)}
	}
	switch err := (scan.Check{Kind: d.Kind, Columns: d.Columns, Spec: d.Spec}).Validate(); {
	case len(p.mistakes) > before: // What else is wrong may only follow from that.
	case d.Kind == "":
		n.Fail("the rule has no kind")
	case err != nil:
		n.Fail("%v", err)
	}
	return d
}

func parseCondition(n yamlfile.Node, _ int) scan.Condition {
	v := n.Mapping("column", "values", "min", "max", "isNull")
	return scan.Condition{Column: v["column"].Text(), Values: v["values"].Texts(), Min: v["min"].Text(), Max: v["max"].Text(), IsNull: truth(v["isNull"])}
}

// parsed returns nil for a value that is left out or wrong.
func parsed[T any](n yamlfile.Node, expected string, parse func(string) (T, bool)) *T {
	if !n.IsSet() {
		return nil
	}
	text := n.Text()
	value, ok := parse(strings.ToLower(text))
	if !ok {
		n.Fail("%.80q is not %s", text, expected)
		return nil
	}
	return &value
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func truth(n yamlfile.Node) *bool {
	return parsed(n, "true or false", func(text string) (bool, bool) { return truths[text], lo.HasKey(truths, text) })
}

func whole(n yamlfile.Node) int64 {
	return lo.FromPtr(parsed(n, "a whole number", func(text string) (int64, bool) {
		number, err := strconv.ParseInt(text, 10, 64)
		return number, err == nil
	}))
}

func percent(n yamlfile.Node) float64 {
	return lo.FromPtr(parsed(n, "a number", func(text string) (float64, bool) {
		number, err := strconv.ParseFloat(strings.TrimRight(text, "% "), 64)
		return number, err == nil
	}))
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func choice[T ~string](n yamlfile.Node, options []T) T {
	expected := "one of " + strings.Join(lo.Map(options, func(option T, _ int) string { return word(option) }), ", ")
	return lo.FromPtr(parsed(n, expected, func(text string) (T, bool) {
		return lo.Find(options, func(option T) bool { return separators.Replace(word(option)) == separators.Replace(text) })
	}))
}

func word[T ~string](value T) string { return strings.ToLower(string(value)) }
