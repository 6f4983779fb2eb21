package securityreport

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/reportfile"
)

//go:embed page.html
var pageText string

var pageTemplate = template.Must(reportfile.Page().Parse(pageText))

// Wording is a topic's title, and the headings of the fields that it uses.
type Wording struct {
	Title                                      string
	At, Who, Columns, Level, What, Note, Count string
}

// Wording returns how a topic is shown in English.
func (t Topic) Wording() Wording {
	return map[Topic]Wording{
		Alerts:           {"Alerts", "Last read", "Account", "Columns", "Level", "Kind", "Acknowledged by", "Reads"},
		SensitiveData:    {Title: "Sensitive data", Columns: "Column", Level: "Level", What: "Classification"},
		Copies:           {Title: "Copies", Columns: "Column", Level: "Level", What: "Classification", Note: "Copied from"},
		Requests:         {"Access requests", "Made", "Requester", "Columns", "Level", "State", "Account", ""},
		Approvals:        {Title: "Decisions on requests", At: "Last", Who: "User", What: "Decision", Note: "Account", Count: "Times"},
		Expiries:         {"Access that ended", "Ended", "Requester", "Columns", "Level", "State", "Account", ""},
		UnapprovedGrants: {Title: "Grants that nobody approved", Who: "Grantee", Columns: "Columns", Level: "Level", What: "Kind", Note: "On"},
		Reads:            {Title: "Reads of sensitive data", At: "Last", Who: "Account", What: "How", Count: "Reads"},
		Previews:         {Title: "Previews", At: "Last", Who: "User", What: "Action", Count: "Times"},
		Downloads:        {Title: "Downloads", At: "Last", Who: "User", What: "Action", Count: "Times"},
		Denials:          {Title: "Denials", At: "Last", Who: "User", What: "Action", Note: "Reason", Count: "Times"},
	}[t]
}

// page is a report with what its charts need. Lengths are in percent.
type page struct{ Report }

func writePage(w io.Writer, r Report) error { return pageTemplate.Execute(w, page{r}) }

func (p page) LevelName(level governance.Level) string {
	count, _ := lo.Find(p.Levels, func(l LevelCount) bool { return l.Level == level })
	return cmp.Or(count.Name, reportfile.Word(string(level)))
}

func (p page) LevelWidth(columns int) float64 {
	return percent(int64(columns), int64(lo.Max(lo.Map(p.Levels, func(l LevelCount, _ int) int { return l.Columns + l.Copies }))))
}

type chart struct {
	Title       string
	Total, Most int64
	Bars        []bar
}

type bar struct {
	Day    time.Time
	Count  int64
	Height float64
}

// Charts gives each kind a scale of its own, as reads outnumber the rest by far.
func (p page) Charts() []chart {
	titles := map[audit.Kind]string{
		audit.Read: "All reads", audit.Denial: "Denials", audit.Approval: "Decisions on requests",
		audit.Preview: "Previews", audit.Download: "Downloads", audit.Mutation: "Changes",
	}
	days := p.Days()
	return lo.FilterMap(p.Activity, func(s Series, _ int) (chart, bool) {
		most := slices.Max(s.Counts)
		return chart{titles[s.Kind], lo.Sum(s.Counts), most, lo.Map(s.Counts, func(count int64, i int) bar {
			return bar{days[i], count, percent(count, most)}
		})}, titles[s.Kind] != ""
	})
}

// percent keeps a small part in sight.
func percent(part, whole int64) float64 {
	if part == 0 {
		return 0
	}
	return max(1.5, float64(int(1000*float64(part)/float64(whole)))/10)
}
