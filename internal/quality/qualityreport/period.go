package qualityreport

import (
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality/results"
	"github.com/headwater-catalog/headwater/internal/reportfile"
)

// DaySeconds is the longest step.
const DaySeconds = 86_400

const (
	defaultSteps = 30
	maxSteps     = results.CountDays
)

// Period is a whole number of steps, which start at multiples of their length in UTC.
type Period struct {
	From, To time.Time
	Step     time.Duration
}

// NewPeriod widens a period to whole steps. By default it ends with the step that now lies in, and has 30.
func NewPeriod(from, to *time.Time, stepSeconds int, now time.Time) (Period, error) {
	if stepSeconds < 1 || DaySeconds%stepSeconds != 0 {
		return Period{}, catalog.Invalid("a step of %d seconds does not divide a day, as 60, 3600 and 86400 do", stepSeconds)
	}
	step := time.Duration(stepSeconds) * time.Second
	end := lo.FromPtrOr(to, now.Add(time.Nanosecond)).UTC()
	p := Period{To: end.Add(step - time.Nanosecond).Truncate(step), Step: step}
	p.From = lo.FromPtrOr(from, p.To.Add(-defaultSteps*step)).UTC().Truncate(step)
	switch {
	case from != nil && !from.Before(end):
		return p, catalog.Invalid("the period must start before it ends, and is from %s to %s", reportfile.Stamp(*from), reportfile.Stamp(end))
	case p.To.Sub(p.From) > maxSteps*step:
		return p, catalog.LimitExceeded("the period has more than the limit of %d steps: shorten it, or take longer steps", maxSteps)
	}
	return p, nil
}

// Steps returns the start of each.
func (p Period) Steps() []time.Time {
	return lo.Times(p.length(), func(i int) time.Time { return p.From.Add(time.Duration(i) * p.Step) })
}

func (p Period) length() int { return int(p.To.Sub(p.From) / p.Step) }
