package scan

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// DriftWindow is how many earlier counts make the usual one. Their median is not moved by one bad load, or by running
// again after it, and follows a lasting change after three runs.
const DriftWindow = 5

// Outcome is what a check found.
type Outcome struct {
	Verdict quality.Verdict
	// Message holds counts and names, and no value of any row.
	Message     string
	Rows        *int64 // How many were judged.
	FailingRows *int64
	Partition   string // The only one that was read, if any.
	// Err is why the check could not run.
	Err error
}

// Errored returns the outcome of a check that could not run.
func Errored(err error) Outcome {
	o := Outcome{Verdict: quality.Error, Message: err.Error(), Err: err}
	if catalog.CodeOf(err) == catalog.CodeInternal {
		o.Message = "the rule could not be run; the server's log says why"
	}
	return o
}

func verdict(passes bool) quality.Verdict { return lo.Ternary(passes, quality.Pass, quality.Fail) }

func (m *measure) outcome() Outcome {
	if m.err != nil {
		return Errored(m.err)
	}
	n, err := counts(lo.Ternary(m.Kind == quality.Freshness, m.values[:1], m.values)...)
	if err != nil {
		return Errored(err)
	}
	var o Outcome
	switch m.Kind {
	case quality.CustomSQL:
		return Outcome{Verdict: verdict(n[0] <= m.ToleratedRows), FailingRows: &n[0], Message: "the query returned " + plural(n[0], "row")}
	case quality.RowCount:
		o = m.judgeCount(n[0])
	case quality.RowCountDrift:
		o = m.judgeDrift(n[0])
	case quality.Freshness:
		if o, err = m.judgeAge(m.values[1]); err != nil {
			return Errored(err)
		}
	case quality.Unique:
		o = m.judgeRows(n[0], n[1]-n[2])
	default:
		o = m.judgeRows(n[0], n[1])
	}
	o.Rows, o.Partition = &n[0], m.table.rows.Name
	return o
}

var faults = map[quality.Kind]string{
	quality.NotNull: "a null", quality.Unique: "a repeated key", quality.AcceptedValues: "a value that is not accepted",
	quality.Range: "a value out of range", quality.Pattern: "a value that does not fit the pattern", quality.Reference: "a key that leads nowhere",
}

func (m *measure) judgeRows(rows, failing int64) Outcome {
	// Dividing rounds as the tolerance itself was rounded, so that exactly 0.7% is within 0.7.
	passes := failing <= m.ToleratedRows || float64(100*failing)/float64(rows) <= m.ToleratedPercent
	o := Outcome{Verdict: verdict(passes), FailingRows: &failing}
	o.Message = fmt.Sprintf("%s of %s %s %s", humanize.Comma(failing), plural(rows, "row"), lo.Ternary(failing == 1, "has", "have"), faults[m.Kind])
	if passes && failing > 0 {
		o.Message += ", which is tolerated"
	}
	return o
}

func (m *measure) judgeCount(rows int64) Outcome {
	o := Outcome{Verdict: quality.Fail, Message: plural(rows, "row")}
	if low, err := strconv.ParseInt(m.Min, 10, 64); err == nil && rows < low {
		o.Message += ", fewer than " + humanize.Comma(low)
	} else if high, err := strconv.ParseInt(m.Max, 10, 64); err == nil && rows > high {
		o.Message += ", more than " + humanize.Comma(high)
	} else {
		o.Verdict = quality.Pass
	}
	return o
}

func (m *measure) judgeDrift(rows int64) Outcome {
	if len(m.Earlier) == 0 {
		return Outcome{Verdict: quality.Pass, Message: plural(rows, "row") + ", and no earlier count to compare with"}
	}
	earlier := slices.Sorted(slices.Values(lo.Slice(m.Earlier, 0, DriftWindow)))
	usual := earlier[len(earlier)/2]
	if len(earlier)%2 == 0 {
		// Of the two in the middle, the older: the other may be the bad load that this run repeats.
		usual, _, _ = lo.FindLastIndexOf(lo.Slice(m.Earlier, 0, DriftWindow), func(n int64) bool { return n == usual || n == earlier[len(earlier)/2-1] })
	}
	change := math.Abs(float64(100*(rows-usual)) / float64(usual))
	o := Outcome{Verdict: verdict(rows == usual || change <= m.MaxChangePercent), Message: plural(rows, "row")}
	switch {
	case rows == usual:
		o.Message += ", as usual"
	case usual == 0:
		o.Message += ", where there usually are none"
	default:
		o.Message += fmt.Sprintf(", %.1f%% %s than the usual %s", change, lo.Ternary(rows > usual, "more", "fewer"), humanize.Comma(usual))
	}
	return o
}

// judgeAge does not tell the age, which would give a value away.
func (m *measure) judgeAge(newest *string) (Outcome, error) {
	if newest == nil {
		return Outcome{Verdict: quality.Fail, Message: "no row has a time"}, nil
	}
	c, zone := m.columns[0], lo.Must(m.zone())
	if m.table.HasZone(c) {
		zone = time.UTC
	}
	text := strings.TrimSpace(*newest)
	at, read := parseTime(text, zone)
	if compact, err := time.ParseInLocation("20060102", text, zone); err == nil { // As Hive's partitions often have it.
		at, read = compact, true
	}
	age := m.table.now.Sub(at)
	if !read || age < -2*day {
		return Outcome{}, catalog.Conflict("the greatest value of the column %q is no time, or lies in the future", c.Name)
	}
	fresh := age <= lo.Must(parseAge(m.MaxAge))
	return Outcome{Verdict: verdict(fresh), Message: "the newest row is " + lo.Ternary(fresh, "no ", "") + "older than " + m.MaxAge}, nil
}
