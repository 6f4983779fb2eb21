package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

const maxSummaryRunes = 300

// Definition is a rule as a person gives it. What is left empty gets its default.
type Definition struct {
	Name      string
	Kind      quality.Kind
	Columns   []string
	Dimension quality.Dimension
	Severity  quality.Severity
	Disabled  bool
	Settings

	// ReferencedName is the name of the dataset in Reference. A file gives it in place of the id.
	ReferencedName string
	// Line is where a file has the rule, or zero.
	Line int
}

// Settings is the Spec of a [quality.Rule] that is defined here. Its JSON form is stored.
type Settings struct {
	scan.Spec

	Description string `json:"description,omitempty"`
}

// DefinitionOf returns how a rule is defined, without ReferencedName.
func DefinitionOf(r quality.Rule) (Definition, error) {
	d := Definition{Name: r.Name, Kind: r.Kind, Columns: r.Columns, Dimension: r.Dimension, Severity: r.Severity, Disabled: !r.Enabled}
	return d, json.Unmarshal(r.Spec, &d.Settings)
}

func (d Definition) check() scan.Check {
	return scan.Check{Kind: d.Kind, Columns: d.Columns, Spec: d.Spec}
}

// DefaultName returns the name of a rule that is given none, such as email_not_null.
func (d Definition) DefaultName() string {
	return strings.Join(append(slices.Clone(d.Columns), strings.ToLower(string(d.Kind))), "_")
}

// Summary says in a line what the rule expects.
func (d Definition) Summary() string {
	summary := d.demand()
	if len(d.Where) > 0 {
		summary += ", where " + strings.Join(lo.Map(d.Where, func(c scan.Condition, _ int) string { return describeCondition(c) }), " and ")
	}
	if d.NewestPartition {
		summary += ", in the newest partition"
	}
	tolerances := lo.Compact([]string{
		lo.Ternary(d.ToleratedRows > 0, fmt.Sprint(d.ToleratedRows), ""), lo.Ternary(d.ToleratedPercent > 0, fmt.Sprint(d.ToleratedPercent, "%"), ""),
	})
	if len(tolerances) > 0 {
		summary += ", but for " + strings.Join(tolerances, " or ") + " of the rows"
	}
	return lo.Ellipsis(strings.Join(strings.Fields(cmp.Or(d.Description, summary)), " "), maxSummaryRunes)
}

func (d Definition) demand() string {
	columns, several := strings.Join(d.Columns, ", "), len(d.Columns) > 1
	switch d.Kind {
	case quality.NotNull:
		return columns + lo.Ternary(several, " are", " is") + " never null"
	case quality.Unique:
		return columns + lo.Ternary(several, " are unique together", " is unique")
	case quality.AcceptedValues, quality.Range:
		return describeCondition(scan.Condition{Column: columns, Values: d.Values, Min: d.Min, Max: d.Max})
	case quality.Pattern:
		return columns + " matches " + d.Pattern
	case quality.Reference:
		return fmt.Sprintf("%s %s in %s (%s)", columns, lo.Ternary(several, "are", "is"), d.ReferencedName, strings.Join(d.Reference.Columns, ", "))
	case quality.RowCount:
		return describeCondition(scan.Condition{Column: "the row count", Min: d.Min, Max: d.Max})
	case quality.RowCountDrift:
		return fmt.Sprintf("the row count is within %v%% of the usual one", d.MaxChangePercent)
	case quality.Freshness:
		return "the newest " + columns + " is at most " + d.MaxAge + " old"
	default:
		return "no row comes of " + d.SQL
	}
}

func describeCondition(c scan.Condition) string {
	switch {
	case c.IsNull != nil:
		return c.Column + lo.Ternary(*c.IsNull, " is null", " is not null")
	case len(c.Values) > 0:
		return c.Column + lo.Ternary(len(c.Values) > 1, " is one of ", " is ") + strings.Join(c.Values, ", ")
	case c.Max == "":
		return c.Column + " is at least " + c.Min
	case c.Min == "":
		return c.Column + " is at most " + c.Max
	default:
		return c.Column + " is from " + c.Min + " to " + c.Max
	}
}

// pickedBy returns the columns by whose values the rule picks its rows.
func (d Definition) pickedBy() []string {
	return lo.FilterMap(d.Where, func(c scan.Condition, _ int) (string, bool) { return c.Column, c.IsNull == nil })
}

// probed returns the columns of its own table about whose values the rule's verdict can be made to tell something.
// How many values are null or repeat names none of them.
func (d Definition) probed() []string {
	return append(d.pickedBy(), lo.Ternary(d.Kind == quality.NotNull || d.Kind == quality.Unique, nil, d.Columns)...)
}
