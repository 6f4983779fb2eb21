package qualityreport

import (
	"io"
	"strconv"
	"strings"

	"github.com/headwater-catalog/headwater/internal/reportfile"
	"github.com/headwater-catalog/headwater/internal/sheet"
)

// Excel needs the mark to take the table for UTF-8.
const header = "\uFEFFsection,name,time,score,rules,passing,failing,erroring,completeness,uniqueness,validity,consistency,timeliness,gain,readers,owners\n"

// writeTable writes one table, whose first column tells its parts apart.
func writeTable(w io.Writer, r *Report) error {
	table, width := []byte(header), strings.Count(header, ",")+1
	add := func(cells ...string) {
		for i := range width {
			if i < len(cells) && cells[i] != "" {
				table = sheet.AppendText(table, []byte(cells[i])) // No number is negative.
			}
			table = append(table, ',')
		}
		table[len(table)-1] = '\n'
	}
	sections := []struct {
		name   string
		groups []*Group
	}{{"OVERALL", []*Group{r.Overall}}, {"DIMENSION", r.Dimensions}, {"TEAM", r.Teams}, {"SOURCE", r.Sources}}

	add("FROM", strings.Join(r.Scope, ", "), reportfile.Stamp(r.From))
	add("UNTIL", "", reportfile.Stamp(r.To))
	for _, section := range sections {
		for _, g := range section.groups {
			cells := []string{section.name, g.Name, "", share(g.Score())}
			for _, count := range []int{g.Rules, g.Passing, g.Failing, g.Erroring} {
				cells = append(cells, strconv.Itoa(count))
			}
			for _, score := range g.DimensionScores() {
				cells = append(cells, share(score))
			}
			add(cells...)
		}
	}
	for _, f := range r.Fixes {
		add([]string{0: string(f.Kind), f.Dataset.Name, 4: strconv.Itoa(f.Rules), 13: share(&f.Gain), strconv.Itoa(f.Readers), strings.Join(f.Owners, ", ")}...)
	}
	steps := r.Steps()
	for _, section := range sections {
		for _, g := range section.groups {
			for i, score := range g.Trend() {
				if score != nil {
					add(section.name+"_TREND", g.Name, reportfile.Stamp(steps[i]), share(score))
				}
			}
		}
	}
	_, err := w.Write(table)
	return err
}

func share(score *float64) string {
	if score == nil {
		return ""
	}
	return strconv.FormatFloat(floor(*score, 10_000), 'f', -1, 64)
}
