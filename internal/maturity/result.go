package maturity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
)

// Result is how a team measures up to a framework at one moment. Its JSON form is stored, with every figure in it, so
// that no later framework or version of this program changes an assessment.
type Result struct {
	Grade

	At            time.Time            `json:"at"`
	Framework     *framework.Framework `json:"framework"`
	MeasuredScore float64              `json:"measuredScore"`
	DatasetCount  int                  `json:"datasetCount"`
	Domains       []DomainResult       `json:"domains"` // One for each of the framework's.
}

// Grade sums up some controls.
type Grade struct {
	Level        int     `json:"level"`
	Score        float64 `json:"score"`
	MetCount     int     `json:"metCount"`
	ControlCount int     `json:"controlCount"`
}

// DomainResult is how a team measures up in one domain.
type DomainResult struct {
	Grade

	Controls []ControlResult `json:"controls"` // One for each of the domain's.
}

// ControlResult is how a team measures up to one control.
type ControlResult struct {
	State      ControlState `json:"state"`
	Progress   float64      `json:"progress"`
	Reading    *Reading     `json:"reading,omitempty"`
	Attestable bool         `json:"attestable,omitempty"`
	Accepted   *Attestation `json:"accepted,omitempty"`
	Pending    *Attestation `json:"pending,omitempty"`
}

// ControlState says whether a control is met, or why not.
type ControlState string

// The states. The schema describes each.
const (
	Met        ControlState = "MET"
	Short      ControlState = "SHORT"
	NoEvidence ControlState = "NO_EVIDENCE"
	InReview   ControlState = "IN_REVIEW"
	Lapsed     ControlState = "EXPIRED"
	Outdated   ControlState = "OUTDATED"
)

// Reading is what a control's measure found.
type Reading struct {
	Total    int `json:"total"`
	Passing  int `json:"passing"`
	Required int `json:"required"`
}

func read(c *framework.Control, tally measure.Tally) *Reading {
	found := tally.Read(c.Measure())
	return &Reading{found.Total, found.Passing, c.Required(found.Total)}
}

func (r *Reading) short() bool { return r.Passing < r.Required }

func (r *Reading) shortfall() string {
	return fmt.Sprintf("falls short of its measure: %d of %d datasets pass, and %d must", r.Passing, r.Total, r.Required)
}

// progress is 0 where there was nothing to measure.
func (r *Reading) progress() float64 { return min(1, float64(r.Passing)/float64(max(r.Required, 1))) }

// Evidence is all that a team is judged by.
type Evidence struct {
	Tally        measure.Tally
	Attestations []Attestation // The open ones, under the framework.
}

// Judge works out a result. The reader's permissions decide only which restricted readings it shows: every state and
// figure is the same for all, and so tells nothing of those.
func Judge(f *framework.Framework, evidence Evidence, at time.Time, reader auth.Permissions) *Result {
	result := &Result{At: at, Framework: f, DatasetCount: evidence.Tally.Size()}
	attestations := lo.GroupBy(evidence.Attestations, func(a Attestation) string { return a.Control })
	var measured []float64
	var all []judged
	for _, domain := range f.Domains {
		start := len(all)
		for i := range domain.Controls {
			control := &domain.Controls[i]
			r := judge(control, evidence.Tally, attestations[control.Key], at, reader)
			all = append(all, judged{r, control.Level})
			if m := control.Measure(); m != nil && !m.Restricted() {
				measured = append(measured, r.Reading.progress())
			}
		}
		result.Domains = append(result.Domains, DomainResult{
			grade(all[start:], len(f.Levels)), lo.Map(all[start:], func(j judged, _ int) ControlResult { return j.ControlResult }),
		})
	}
	result.Grade, result.MeasuredScore = grade(all, len(f.Levels)), score(measured)
	return result
}

func judge(c *framework.Control, tally measure.Tally, attestations []Attestation, at time.Time, reader auth.Permissions) (r ControlResult) {
	for i := range attestations {
		*lo.Ternary(attestations[i].State == Accepted, &r.Accepted, &r.Pending) = &attestations[i]
	}
	m := c.Measure()
	if m != nil && m.OpenTo(reader) {
		r.Reading = read(c, tally)
	}
	if m != nil && !m.Restricted() && r.Reading.Total > 0 {
		r.State, r.Progress = lo.Ternary(r.Reading.short(), Short, Met), r.Reading.progress()
		return r
	}
	holds := func(a *Attestation) bool { return a != nil && a.StateAt(at) != Expired && a.Terms == c.Terms() }
	switch latest := cmp.Or(r.Pending, r.Accepted); {
	case holds(r.Accepted):
		r.State, r.Progress = Met, 1
	case holds(r.Pending):
		r.State = InReview
	case latest == nil:
		r.State = NoEvidence
	case latest.StateAt(at) == Expired:
		r.State = Lapsed
	default:
		r.State = Outdated
	}
	r.Attestable = true
	return r
}

type judged struct {
	ControlResult

	level int
}

func grade(controls []judged, levels int) Grade {
	g := Grade{Level: levels, ControlCount: len(controls), Score: score(lo.Map(controls, func(j judged, _ int) float64 { return j.Progress }))}
	for _, control := range controls {
		if control.State == Met {
			g.MetCount++
		} else {
			g.Level = min(g.Level, control.level-1)
		}
	}
	return g
}

// score is a mean in percent, to two places. It is 100 only if all progress is complete.
func score(progress []float64) float64 {
	rounded := math.Round(lo.Mean(progress)*10_000) / 100
	if slices.ContainsFunc(progress, func(p float64) bool { return p < 1 }) {
		return min(rounded, 99.99)
	}
	return rounded
}
