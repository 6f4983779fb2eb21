package openlineage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// maxAssertions is the most that one event may have.
const maxAssertions = 20_000

// Assertion is the result of a test of a dataset. Its rule has no Dataset yet.
type Assertion struct {
	Dataset catalog.DatasetRef
	Rule    quality.Rule
	Result  quality.Result
}

// assertionFacets belong among an input's facets, but producers also put them among a dataset's own and an output's.
type assertionFacets struct {
	Assertions   *assertionsFacet `json:"dataQualityAssertions"`
	Expectations *assertionsFacet `json:"greatExpectations_assertions"`
}

type assertionsFacet struct {
	deletable
	Assertions []wireAssertion `json:"assertions"`
}

type wireAssertion struct {
	Sort        text  `json:"assertion"`
	Expectation text  `json:"expectationType"` // As Great Expectations calls it.
	Name        text  `json:"name"`
	Column      text  `json:"column"`
	Description text  `json:"description"`
	Severity    text  `json:"severity"`
	Success     text  `json:"success"`
	Status      text  `json:"status"`
	Actual      count `json:"actual"`
	Expected    text  `json:"expected"`
}

// assert passes over the start of a run of dbt, which sends its results both there and at the end.
func (d *decoder) assert(dataset catalog.DatasetRef, wire *wireDataset) error {
	places := [...]assertionFacets{wire.InputFacets.assertionFacets, wire.OutputFacets.assertionFacets, wire.Facets.assertionFacets}
	var standard, expectations *assertionsFacet
	for _, place := range places {
		standard, expectations = cmp.Or(standard, place.Assertions), cmp.Or(expectations, place.Expectations)
	}
	facet := cmp.Or(standard, expectations)
	if facet == nil || facet.Deleted || d.fromDbt && d.Kind == RunEvent && d.stamp.Phase == phaseStart {
		return nil
	}
	if len(d.assertions)+len(facet.Assertions) > maxAssertions {
		return catalog.LimitExceeded("the event has more assertions than the limit of %d", maxAssertions)
	}
	for _, given := range facet.Assertions {
		a := Assertion{Dataset: dataset, Rule: given.rule(), Result: given.result()}
		if err := cmp.Or(catalog.CheckName("an assertion's name", a.Rule.Name), checkOptionalName("an assertion's column", given.Column)); err != nil {
			return err
		}
		if d.fromDbt {
			a.Result = given.resultOfDbt()
		}
		a.Result.At = d.Time
		d.assertions = append(d.assertions, a)
	}
	return nil
}

func checkOptionalName(what string, name text) error {
	if name == "" {
		return nil
	}
	return catalog.CheckName(what, string(name))
}

func (a wireAssertion) rule() quality.Rule {
	sort := string(cmp.Or(a.Sort, a.Expectation))
	rule := quality.Rule{Origin: quality.OpenLineage, Severity: quality.Critical}
	if a.Column != "" {
		rule.Columns = []string{string(a.Column)}
	}
	call := sort + lo.Ternary(a.Column == "" || sort == "", "", "("+string(a.Column)+")")
	rule.Name = quality.ShortName(cmp.Or(string(a.Name), call))
	rule.Summary, _ = clip(cmp.Or(string(a.Description), call))
	rule.Kind, rule.Dimension = quality.KindOfTest(sort)
	if slices.Contains([]string{"warn", "warning", "info"}, strings.ToLower(string(a.Severity))) {
		rule.Severity = quality.Warning
	}
	return rule
}

// result is a pass only if the assertion says so.
func (a wireAssertion) result() quality.Result {
	switch strings.ToLower(string(cmp.Or(a.Status, a.Success))) {
	case "pass", "true":
		return quality.Result{Verdict: quality.Pass}
	case "fail", "warn", "false":
		return quality.Result{Verdict: quality.Fail}
	case "skip", "skipped":
		return quality.Result{Verdict: quality.Error, Message: "the test was skipped"}
	case "error":
		return quality.Result{Verdict: quality.Error, Message: "the test could not run"}
	default:
		return quality.Result{Verdict: quality.Error, Message: "the event does not say how the test ended"}
	}
}

// resultOfDbt counts on actual being the number of failing rows. Of any other producer it may be a row's value.
func (a wireAssertion) resultOfDbt() quality.Result {
	result := a.result()
	// dbt-ol calls a test that did not run a failure. But each version that names tests also counts what a failure found.
	foundNothing := a.Actual.value == nil || *a.Actual.value == 0 && a.Expected == "0"
	if result.Verdict == quality.Fail && a.Status == "" && a.Name != "" && foundNothing {
		return quality.Result{Verdict: quality.Error, Message: "the test was skipped, or could not run"}
	}
	if result.Verdict != quality.Error {
		result.Failing = a.Actual.value
	}
	return result
}
