package quality

import (
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Verdict is how a check ended.
type Verdict string

// The verdicts.
const (
	Pass  Verdict = "PASS"
	Fail  Verdict = "FAIL"
	Error Verdict = "ERROR" // The rule could not run, which says nothing of the data.
)

// Result is one check of one rule. Whoever may read the catalog sees it, so it holds no value of a row.
type Result struct {
	Rule      catalog.QualityRuleID
	At        time.Time
	Verdict   Verdict
	Checked   *int64 // Rows, where they were counted.
	Failing   *int64
	Partition string // The only one that was checked, if any.
	Message   string
}

// ResultPosition is a result's place among those of its rule, which are listed newest first.
type ResultPosition struct {
	At      time.Time
	Verdict Verdict
}
