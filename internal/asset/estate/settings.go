package estate

import (
	"regexp"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Settings is how a tenant judges value and retention. Its JSON form is stored.
type Settings struct {
	ImportanceWeight int `json:"importanceWeight"`
	ReadsWeight      int `json:"readsWeight"`
	ReadersWeight    int `json:"readersWeight"`
	RecencyWeight    int `json:"recencyWeight"`
	// UpstreamPercent is how much of a dataset's own score all that feeds it gets.
	UpstreamPercent int `json:"upstreamPercent"`

	WindowDays         int `json:"windowDays"`
	MinCoveragePercent int `json:"minCoveragePercent"`
	// PipelineAccounts only ever read a dataset to make others of it.
	PipelineAccounts []string `json:"pipelineAccounts"`

	// The margin of advice is the greater of these two.
	MarginDays    int `json:"marginDays"`
	MarginPercent int `json:"marginPercent"`

	Currency string `json:"currency"`
}

// DefaultSettings are those of a tenant that has set none.
func DefaultSettings() Settings {
	return Settings{
		ImportanceWeight: 40, ReadsWeight: 30, ReadersWeight: 15, RecencyWeight: 15, UpstreamPercent: 90,
		WindowDays: 90, MinCoveragePercent: 95, MarginDays: 7, MarginPercent: 20, Currency: "USD",
	}
}

// MaxListed bounds each list that people keep: accounts, domains, and a domain's places.
const MaxListed = 1000

var currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

// Check refuses settings that are out of range.
func (s Settings) Check() error {
	for _, f := range []struct {
		name               string
		value, least, most int
	}{
		{"importanceWeight", s.ImportanceWeight, 0, 100},
		{"readsWeight", s.ReadsWeight, 0, 100},
		{"readersWeight", s.ReadersWeight, 0, 100},
		{"recencyWeight", s.RecencyWeight, 0, 100},
		{"upstreamPercent", s.UpstreamPercent, 0, 100},
		{"windowDays", s.WindowDays, 7, usage.MaxDays},
		{"minCoveragePercent", s.MinCoveragePercent, 50, 100},
		{"marginDays", s.MarginDays, 1, usage.MaxDays},
		{"marginPercent", s.MarginPercent, 0, 1000},
	} {
		if f.value < f.least || f.value > f.most {
			return catalog.Invalid("%s is %d, and must be from %d to %d", f.name, f.value, f.least, f.most)
		}
	}
	switch {
	case s.ImportanceWeight+s.ReadsWeight+s.ReadersWeight+s.RecencyWeight == 0:
		return catalog.Invalid("all four weights are 0: give at least one a weight")
	case !currencyCode.MatchString(s.Currency):
		return catalog.Invalid("the currency is %.20q, and must be a code of three letters, such as USD", s.Currency)
	case len(s.PipelineAccounts) > MaxListed:
		return catalog.LimitExceeded("%d pipeline accounts are more than the limit of %d", len(s.PipelineAccounts), MaxListed)
	}
	for _, account := range s.PipelineAccounts {
		if err := catalog.CheckName("a pipeline account", account); err != nil {
			return err
		}
	}
	return nil
}

// Window returns the days whose use counts.
func (s Settings) Window(now time.Time) usage.Period { return lo.Must(usage.Window(s.WindowDays, now)) }

// maxSilence is how long ago a source's coverage may have ended. A reader that came since would be missed.
const maxSilence = 3 * usage.Day

// Judge says how well some coverage, which is that of all the source's feeds, shows its reads.
func (s *Source) Judge(coverage usage.Coverage, settings Settings, now time.Time) {
	s.CoveredUntil = lo.Earliest(lo.LastOrEmpty(coverage).To, now)
	if now.Sub(s.CoveredUntil) > maxSilence {
		s.Coverage = coverage.Share(settings.Window(now), now)
		return
	}
	// Logs always lag a little, which must not count against a tenant that asks for all of the window.
	s.Coverage = coverage.Share(settings.Window(now), s.CoveredUntil)
	s.Covered = s.Coverage*100 >= float64(settings.MinCoveragePercent)
}
