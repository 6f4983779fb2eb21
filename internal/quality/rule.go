// Package quality has what the parts of data quality share: a rule, and the result of checking it once.
package quality

import (
	"encoding/json"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Kind is what a rule checks. The schema describes each.
type Kind string

// The kinds of rule.
const (
	NotNull        Kind = "NOT_NULL"
	Unique         Kind = "UNIQUE"
	AcceptedValues Kind = "ACCEPTED_VALUES"
	Range          Kind = "RANGE"
	Pattern        Kind = "PATTERN"
	Reference      Kind = "REFERENCE"
	RowCount       Kind = "ROW_COUNT"
	RowCountDrift  Kind = "ROW_COUNT_DRIFT"
	Freshness      Kind = "FRESHNESS"
	CustomSQL      Kind = "CUSTOM_SQL"
	Other          Kind = "OTHER" // Another tool's test that is none of these.
)

// Dimension is an aspect of quality, by which reports group rules.
type Dimension string

// The dimensions.
const (
	Completeness Dimension = "COMPLETENESS"
	Uniqueness   Dimension = "UNIQUENESS"
	Validity     Dimension = "VALIDITY"
	Consistency  Dimension = "CONSISTENCY"
	Timeliness   Dimension = "TIMELINESS"
)

// Dimensions returns all, in the order of a report.
func Dimensions() []Dimension {
	return []Dimension{Completeness, Uniqueness, Validity, Consistency, Timeliness}
}

// Dimension returns the one that a rule of this kind has unless it names another.
func (k Kind) Dimension() Dimension {
	switch k {
	case NotNull, RowCount, RowCountDrift:
		return Completeness
	case Unique:
		return Uniqueness
	case Reference, CustomSQL:
		return Consistency
	case Freshness:
		return Timeliness
	default:
		return Validity
	}
}

// IsOfValues reports whether a failure says only that the rule's columns have bad values. Any other may mean that rows
// are missing, doubled or late, which spoils every column.
func (k Kind) IsOfValues() bool {
	return k == NotNull || k == AcceptedValues || k == Range || k == Pattern || k == Reference
}

// Severity is what a rule's failure sets off.
type Severity string

// The severities.
const (
	Critical Severity = "CRITICAL" // It opens an incident, and stops a pipeline.
	Warning  Severity = "WARNING"  // It only counts in reports.
)

// Origin is who defines a rule and runs it.
type Origin string

// The origins.
const (
	Defined     Origin = "DEFINED" // In Headwater.
	Dbt         Origin = "DBT"
	OpenLineage Origin = "OPENLINEAGE"
	Reported    Origin = "REPORTED" // By any other tool.
)

// Rule is an expectation of one dataset. Its dataset, origin and name identify it.
type Rule struct {
	ID        catalog.QualityRuleID
	Dataset   catalog.DatasetID // As it is now.
	Origin    Origin
	Name      string
	Kind      Kind
	Dimension Dimension
	Severity  Severity
	Columns   []string // As they are spelled.
	Summary   string   // What it expects, for people.
	Enabled   bool
	Spec      json.RawMessage // How a Defined rule is run.
	SetBy     string
	SetAt     time.Time
	RemovedAt *time.Time // A removed rule stays, for its results and incidents.
}

// Scope holds the datasets that match every list that is not empty.
type Scope struct {
	Datasets []catalog.DatasetID // Current ids.
	Sources  []catalog.SourceID  // Main ones.
	Owners   []catalog.OwnerID   // Or any below them.
}

// RuleFilter passes the rules that match every list that is not empty. It passes no removed rule.
type RuleFilter struct {
	Scope

	Dimensions []Dimension
	Verdicts   []Verdict // Of the latest result.
}

// RulePosition is a rule's place in a list.
type RulePosition struct {
	Dataset, Name string
	ID            catalog.QualityRuleID
}
