package scan

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// Limits on one rule.
const (
	maxColumns    = 16
	maxConditions = 16
	maxValues     = 1000
	maxValueBytes = 1000
)

// Spec is what a rule demands, beside its kind and its columns. Its JSON form is stored.
type Spec struct {
	Values    []string   `json:"values,omitempty"`
	Min       string     `json:"min,omitempty"` // Bounds are inclusive, and empty for none.
	Max       string     `json:"max,omitempty"`
	Pattern   string     `json:"pattern,omitempty"`
	Reference *Reference `json:"reference,omitempty"`
	// MaxChangePercent is how far the row count may lie from the usual one.
	MaxChangePercent float64 `json:"maxChangePercent,omitempty"`
	MaxAge           string  `json:"maxAge,omitempty"`   // Such as 90m, 36h or 2d.
	TimeZone         string  `json:"timeZone,omitempty"` // Of times that have none. By default UTC.
	SQL              string  `json:"sql,omitempty"`

	Where           []Condition `json:"where,omitempty"` // Only rows that meet all are judged.
	NewestPartition bool        `json:"newestPartition,omitempty"`
	// A rule passes while its failing rows are within either of these.
	ToleratedRows    int64   `json:"toleratedRows,omitempty"`
	ToleratedPercent float64 `json:"toleratedPercent,omitempty"`
}

// Reference is the key that a rule's columns lead to.
type Reference struct {
	Dataset catalog.DatasetID `json:"dataset"`
	Columns []string          `json:"columns"`
}

// Condition picks rows by one column: those with one of some values, those within bounds, or those that are null or not.
type Condition struct {
	Column string   `json:"column"`
	Values []string `json:"values,omitempty"`
	Min    string   `json:"min,omitempty"`
	Max    string   `json:"max,omitempty"`
	IsNull *bool    `json:"isNull,omitempty"`
}

// form is what a kind of rule is made of. Settings are named as in the API.
type form struct {
	minColumns, maxColumns int
	needsOneOf, takes      []string
}

var (
	scope     = []string{"where", "newestPartition"}
	tolerance = slices.Concat(scope, []string{"toleratedRows", "toleratedPercent"})
	forms     = map[quality.Kind]form{
		quality.NotNull:        {1, maxColumns, nil, tolerance},
		quality.Unique:         {1, maxColumns, nil, tolerance},
		quality.AcceptedValues: {1, 1, []string{"values"}, tolerance},
		quality.Range:          {1, 1, []string{"min", "max"}, tolerance},
		quality.Pattern:        {1, 1, []string{"pattern"}, tolerance},
		quality.Reference:      {1, maxColumns, []string{"references"}, tolerance},
		quality.RowCount:       {0, 0, []string{"min", "max"}, scope},
		quality.RowCountDrift:  {0, 0, []string{"maxChangePercent"}, scope},
		quality.Freshness:      {1, 1, []string{"maxAge"}, append([]string{"timeZone"}, scope...)},
		quality.CustomSQL:      {0, maxColumns, []string{"sql"}, []string{"toleratedRows"}},
	}
)

// judgesRows reports whether a kind of rule counts the rows that break it.
func judgesRows(kind quality.Kind) bool { return slices.Contains(forms[kind].takes, "toleratedRows") }

// settings returns, sorted, the names of those that are set.
func (s Spec) settings() []string {
	set := lo.Keys(lo.PickByValues(map[string]bool{
		"values": len(s.Values) > 0, "min": s.Min != "", "max": s.Max != "", "pattern": s.Pattern != "", "references": s.Reference != nil,
		"maxChangePercent": s.MaxChangePercent != 0, "maxAge": s.MaxAge != "", "timeZone": s.TimeZone != "", "sql": s.SQL != "",
		"where": len(s.Where) > 0, "newestPartition": s.NewestPartition, "toleratedRows": s.ToleratedRows != 0, "toleratedPercent": s.ToleratedPercent != 0,
	}, []bool{true}))
	slices.Sort(set)
	return set
}

// Validate finds what is wrong with a check on any table. Custom SQL needs [Spec.ReadSQL] as well.
func (c Check) Validate() error {
	f, known := forms[c.Kind]
	set := c.settings()
	switch extra := lo.Without(set, slices.Concat(f.needsOneOf, f.takes)...); {
	case !known:
		return catalog.Invalid("the server runs no rules of the kind %s", c.Kind)
	case len(extra) > 0:
		return catalog.Invalid("a rule of the kind %s takes no %s", c.Kind, extra[0])
	case f.needsOneOf != nil && !lo.Some(set, f.needsOneOf):
		return catalog.Invalid("a rule of the kind %s needs %s", c.Kind, strings.Join(f.needsOneOf, " or "))
	case len(c.Columns) < f.minColumns:
		return catalog.Invalid("a rule of the kind %s needs a column", c.Kind)
	case len(c.Columns) > f.maxColumns:
		return catalog.Invalid("a rule of the kind %s takes %s", c.Kind, lo.Ternary(f.maxColumns == 0, "no column", "at most "+plural(int64(f.maxColumns), "column")))
	case len(lo.Uniq(c.Columns)) < len(c.Columns):
		return catalog.Invalid("the rule names the column %.80q twice", lo.FindDuplicates(c.Columns)[0])
	case c.ToleratedRows < 0:
		return catalog.Invalid("toleratedRows cannot be negative")
	case !(c.ToleratedPercent >= 0 && c.ToleratedPercent < 100):
		return catalog.Invalid("toleratedPercent must be at least 0 and less than 100")
	case len(c.Where) > maxConditions:
		return catalog.LimitExceeded("where has more than the limit of %d conditions", maxConditions)
	}
	for _, condition := range c.Where {
		if err := condition.validate(); err != nil {
			return err
		}
	}
	return c.validateDemand()
}

func (c Check) validateDemand() (err error) {
	switch c.Kind {
	case quality.AcceptedValues:
		err = validateValues(c.Values)
	case quality.Range:
		err = validateBounds(c.Min, c.Max)
	case quality.Pattern:
		_, err = ParsePattern(c.Pattern)
	case quality.Reference:
		if len(c.Reference.Columns) != len(c.Columns) {
			err = catalog.Invalid("the rule has %s, and refers to %d", plural(int64(len(c.Columns)), "column"), len(c.Reference.Columns))
		}
	case quality.RowCount:
		for _, bound := range lo.Compact([]string{c.Min, c.Max}) {
			if _, err := strconv.ParseUint(bound, 10, 63); err != nil {
				return catalog.Invalid("%.80q is no number of rows", bound)
			}
		}
		err = validateBounds(c.Min, c.Max)
	case quality.RowCountDrift:
		if !(c.MaxChangePercent > 0 && c.MaxChangePercent <= 1e6) {
			err = catalog.Invalid("maxChangePercent must be above 0, and at most a million")
		}
	case quality.Freshness:
		if _, err = parseAge(c.MaxAge); err == nil {
			_, err = c.zone()
		}
	}
	return err
}

func (s Spec) zone() (*time.Location, error) {
	zone, err := time.LoadLocation(s.TimeZone)
	if err != nil || zone == time.Local {
		return nil, catalog.Invalid("the time zone %.80q is unknown: give one such as UTC or Europe/Berlin", s.TimeZone)
	}
	return zone, nil
}

func (c Condition) validate() error {
	bounded := c.Min != "" || c.Max != ""
	switch {
	case lo.Count([]bool{len(c.Values) > 0, bounded, c.IsNull != nil}, true) != 1:
		return catalog.Invalid("the condition on %.80q needs exactly one of these: values, min or max, isNull", c.Column)
	case bounded:
		return validateBounds(c.Min, c.Max)
	default:
		return validateValues(c.Values)
	}
}

func validateValues(values []string) error {
	if len(values) > maxValues {
		return catalog.LimitExceeded("there are more values than the limit of %d: put them in a table, and refer to it", maxValues)
	}
	for _, value := range values {
		switch {
		case len(value) > maxValueBytes:
			return catalog.LimitExceeded("the value %.40q… has more than the limit of %d bytes", value, maxValueBytes)
		case !isText(value):
			return catalog.Invalid("the value %.80q has a NUL, or is not UTF-8", value)
		}
	}
	return nil
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

func validateBounds(low, high string) error {
	bounds := lo.Compact([]string{low, high})
	numbers := lo.FilterMap(bounds, func(b string, _ int) (string, bool) { return parseNumber(b) })
	times := lo.FilterMap(bounds, func(b string, _ int) (time.Time, bool) { return parseTime(b, time.UTC) })
	switch {
	case len(numbers) < len(bounds) && len(times) < len(bounds):
		return catalog.Invalid("min and max must be numbers of up to %d digits, or times such as 2026-01-31 or 2026-01-31T12:00:00Z, and not %.80q",
			maxDigits, strings.Join(bounds, " and "))
	case len(numbers) == 2 && rational(numbers[0]).Cmp(rational(numbers[1])) > 0, len(times) == 2 && times[0].After(times[1]):
		return catalog.Invalid("min is %s, which is more than max, %s", low, high)
	default:
		return nil
	}
}
