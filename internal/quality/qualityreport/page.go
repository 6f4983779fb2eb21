package qualityreport

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/reportfile"
)

//go:embed page.html
var pageText string

var pageTemplate = template.Must(reportfile.Page().Funcs(template.FuncMap{"percent": Percent, "points": Points}).Parse(pageText))

// page is a report with what its charts need.
type page struct{ *Report }

func writePage(w io.Writer, r *Report) error { return pageTemplate.Execute(w, page{r}) }

// floor rounds down to whole parts of one, so that only a perfect score shows as one.
func floor(score, parts float64) float64 {
	const roundingError = 1e-9
	return math.Floor(score*parts+roundingError) / parts
}

// Percent spells a score, or a dash for none.
func Percent(score *float64) string {
	if score == nil {
		return "–"
	}
	return fmt.Sprintf("%.1f%%", 100*floor(*score, 1000))
}

type bar struct {
	At    time.Time
	Score *float64
}

func (p page) Bars(g *Group) []bar {
	steps := p.Steps()
	return lo.Map(g.Trend(), func(score *float64, i int) bar { return bar{steps[i], score} })
}

type breakdown struct {
	Title  string
	Groups []*Group
}

func (p page) Breakdowns() []breakdown { return []breakdown{{"team", p.Teams}, {"source", p.Sources}} }

// Points spells a gain in points of a percentage, and nothing for none.
func Points(gain float64) string { return lo.Ternary(gain == 0, "", fmt.Sprintf("+%.1f", 100*gain)) }

// Advice says in English what to do.
func (k FixKind) Advice() string {
	return map[FixKind]string{
		MendData: "Mend the data", MendRules: "Mend the rules that cannot run", StopRecurring: "Find why it keeps failing", AddRules: "Add rules",
	}[k]
}
