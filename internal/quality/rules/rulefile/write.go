package rulefile

import (
	"strings"
	"unicode"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

type (
	dataset struct {
		Source      string `yaml:"source"`
		Name        string `yaml:"name"`
		Schedule    string `yaml:"schedule,omitempty"`
		TimeZone    string `yaml:"timeZone,omitempty"`
		AfterWrites bool   `yaml:"afterWrites,omitempty"`
		Rules       []rule `yaml:"rules"`
	}
	rule struct {
		Name             string      `yaml:"name,omitempty"`
		Description      lines       `yaml:"description,omitempty"`
		Kind             string      `yaml:"kind"`
		Columns          []string    `yaml:"columns,omitempty,flow"`
		Values           []string    `yaml:"values,omitempty,flow"`
		Min              bound       `yaml:"min,omitempty"`
		Max              bound       `yaml:"max,omitempty"`
		Pattern          lines       `yaml:"pattern,omitempty"`
		References       *reference  `yaml:"references,omitempty,flow"`
		MaxChangePercent float64     `yaml:"maxChangePercent,omitempty"`
		MaxAge           string      `yaml:"maxAge,omitempty"`
		TimeZone         string      `yaml:"timeZone,omitempty"`
		SQL              lines       `yaml:"sql,omitempty"`
		Where            []condition `yaml:"where,omitempty,flow"`
		NewestPartition  bool        `yaml:"newestPartition,omitempty"`
		ToleratedRows    int64       `yaml:"toleratedRows,omitempty"`
		ToleratedPercent float64     `yaml:"toleratedPercent,omitempty"`
		Severity         string      `yaml:"severity,omitempty"`
		Dimension        string      `yaml:"dimension,omitempty"`
		Enabled          *bool       `yaml:"enabled,omitempty"`
	}
	reference struct {
		Dataset string   `yaml:"dataset"`
		Columns []string `yaml:"columns"`
	}
	condition struct {
		Column string   `yaml:"column"`
		Values []string `yaml:"values,omitempty"`
		Min    bound    `yaml:"min,omitempty"`
		Max    bound    `yaml:"max,omitempty"`
		IsNull *bool    `yaml:"isNull,omitempty"`
	}
	// bound is a number or a time, which needs no quotes.
	bound string
	// lines is a text that may have several.
	lines string
)

func (b bound) MarshalYAML() (any, error) {
	return yaml.Node{Kind: yaml.ScalarNode, Value: string(b)}, nil
}

// MarshalYAML quotes a text that starts with white space, of which the library would make a block that it cannot read.
func (l lines) MarshalYAML() (any, error) {
	if text := string(l); text != strings.TrimLeftFunc(text, unicode.IsSpace) {
		return yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: yaml.DoubleQuotedStyle}, nil
	}
	return string(l), nil
}

// Write returns a file that defines the same, and leaves out what has its default.
func Write(sections []rules.Section) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(map[string][]dataset{"datasets": lo.Map(sections, func(s rules.Section, _ int) dataset {
		t := lo.FromPtr(s.Triggers)
		return dataset{s.Source, s.Name, t.Cron, unless("UTC", t.TimeZone), t.AfterWrites, lo.Map(s.Rules, ruleOf)}
	})})
	if text.Len() > MaxBytes {
		return "", catalog.LimitExceeded("the file would have more than the limit of %d MB: export one source or one owner at a time", MaxBytes>>20)
	}
	return text.String(), err
}

func ruleOf(d rules.Definition, _ int) rule {
	r := rule{
		Name: unless(d.DefaultName(), d.Name), Description: lines(d.Description), Kind: word(d.Kind), Columns: d.Columns,
		Values: d.Values, Min: bound(d.Min), Max: bound(d.Max), Pattern: lines(d.Pattern), MaxChangePercent: d.MaxChangePercent, MaxAge: d.MaxAge,
		TimeZone: d.TimeZone, SQL: lines(d.SQL), NewestPartition: d.NewestPartition, ToleratedRows: d.ToleratedRows, ToleratedPercent: d.ToleratedPercent,
		Severity: word(unless(quality.Critical, d.Severity)), Dimension: word(unless(d.Kind.Dimension(), d.Dimension)),
		Enabled: lo.Ternary(d.Disabled, new(false), nil),
		Where: lo.Map(d.Where, func(c scan.Condition, _ int) condition {
			return condition{c.Column, c.Values, bound(c.Min), bound(c.Max), c.IsNull}
		}),
	}
	if d.Reference != nil {
		r.References = &reference{d.ReferencedName, d.Reference.Columns}
	}
	return r
}

func unless[T ~string](usual, value T) T { return lo.Ternary(value == usual, "", value) }
