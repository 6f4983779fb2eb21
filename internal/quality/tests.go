package quality

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// otherTests has the names that dbt and its usual packages, Great Expectations and OpenLineage give to sorts of test.
// A sort without a dimension has that of its kind.
var otherTests = []struct {
	kind      Kind
	dimension Dimension
	names     string
}{
	{NotNull, "", "not_null not_null_proportion null_check expect_column_values_to_not_be_null"},
	{Unique, "", `unique unique_combination_of_columns unique_check expect_column_values_to_be_unique expect_compound_columns_to_be_unique`},
	{AcceptedValues, "", "accepted_values expect_column_values_to_be_in_set expect_column_distinct_values_to_be_in_set"},
	{Range, "", "range accepted_range expect_column_values_to_be_between"},
	{Pattern, "", `pattern expect_column_values_to_match_regex expect_column_values_to_match_regex_list
		expect_column_values_to_match_like_pattern expect_column_values_to_match_like_pattern_list`},
	{Reference, "", "reference relationships relationships_where"},
	{RowCount, "", "row_count expect_table_row_count_to_be_between expect_table_row_count_to_equal"},
	{RowCountDrift, "", "row_count_drift volume_anomalies"},
	{Freshness, "", `freshness recency freshness_anomalies event_freshness_anomalies
		expect_row_values_to_have_recent_data expect_grouped_row_values_to_have_recent_data`},
	{CustomSQL, "", "custom_sql singular expression_is_true"},
	{Other, Completeness, "at_least_one not_empty_string expect_column_to_exist expect_row_values_to_have_data_for_every_n_datepart"},
	{Other, Uniqueness, "expect_column_proportion_of_unique_values_to_be_between expect_select_column_values_to_be_unique_within_record"},
	{Other, Consistency, `equality equal_rowcount fewer_rows_than cardinality_equality mutually_exclusive_ranges
		expect_table_row_count_to_equal_other_table expect_table_aggregation_to_equal_other_table expect_multicolumn_sum_to_equal
		expect_column_pair_values_to_be_equal expect_column_pair_values_a_to_be_greater_than_b`},
}

var otherTestsByName = sync.OnceValue(func() map[string]int {
	byName := map[string]int{}
	for i, sort := range otherTests {
		for name := range strings.FieldsSeq(sort.names) {
			byName[name] = i
		}
	}
	return byName
})

// KindOfTest returns what another tool's sort of test checks, such as not_null or dbt_utils.recency. One that is not
// known is Other.
func KindOfTest(name string) (Kind, Dimension) {
	i, known := otherTestsByName()[strings.ToLower(name[strings.LastIndex(name, ".")+1:])]
	if !known {
		return Other, Other.Dimension()
	}
	return otherTests[i].kind, cmp.Or(otherTests[i].dimension, otherTests[i].kind.Dimension())
}

// maxNameRunes keeps a name of any script within the limit on bytes.
const maxNameRunes = 200

// ShortName returns a test's name as a rule's. dbt puts all accepted values into a name, so a long one is cut, and ends
// in a digest of the whole.
func ShortName(name string) string {
	if utf8.RuneCountInString(name) <= maxNameRunes {
		return name
	}
	digest := catalog.NewDigest(name)
	return fmt.Sprintf("%.*s…%x", maxNameRunes-9, name, digest[:4])
}
