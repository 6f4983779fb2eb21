package server_test

import (
	"encoding/csv"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// troubledPlant has three days of results, from the time that it returns. A person of the team =Finance<b> owns revenue.
func troubledPlant(t *testing.T) (plant, object) {
	p := newPlant(t, shopScript+"; CREATE TABLE letters AS SELECT email FROM mailing; CREATE TABLE sent AS SELECT email FROM letters")
	team := find(t, p.mutate(`upsertOwner(input: {name: "finance", displayName: "=Finance<b>", kind: TEAM}) { owner { id } }`), "id")
	person := find(t, p.mutate(`upsertOwner(input: {name: "analyst", kind: PERSON, parent: %q}) { owner { id } }`, team), "id")
	require.Empty(t, p.mutate(`assignOwner(input: {targets: [%q], owner: %q, role: TECHNICAL}) { __typename }`, p.id("revenue"), person).Errors)

	start := *p.clock
	p.check("raw NOT_NULL amount PASS", "revenue RANGE total PASS", "mailing UNIQUE email FAIL", "clean FRESHNESS - PASS")
	for range 3 {
		p.check("mailing UNIQUE email FAIL") // However often it runs, it is one rule.
	}
	*p.clock = start.AddDate(0, 0, 2)
	p.check("raw NOT_NULL amount FAIL", "revenue RANGE total FAIL", "clean FRESHNESS - ERROR")
	for range 4 {
		p.check("mailing UNIQUE email PASS")
	}
	return p, object{"period": object{"from": start, "to": start.Add(49 * time.Hour)}, "scope": object{}, "team": object{"owners": []string{team}}}
}

func TestTheQualityReport(t *testing.T) {
	p, variables := troubledPlant(t)
	assert.JSONEq(t, `{"qualityReport": {
		"overall": {"score": 0.5, "trend": [0.75, null, 0.25], "dimensionScores": [0.5, 0.5, 0.5, null, 0.5], "rules": 4, "passing": 1, "failing": 2, "erroring": 1},
		"teams": [{"name": "", "team": null, "trend": [0.6666666666666666, null, 0.3333333333333333]}, {"name": "=Finance<b>", "team": {"name": "finance"}, "trend": [1, null, 0]}],
		"sources": [{"source": {"name": "s"}, "rules": 4}],
		"openIncidents": 2, "openedIncidents": 3, "closedIncidents": 1, "secondsToClose": 172860,
		"fixes": [
			{"kind": "MEND_DATA", "dataset": {"name": "raw"}, "rules": 2, "gain": 0.5, "readers": 1},
			{"kind": "MEND_RULES", "dataset": {"name": "clean"}, "rules": 1, "gain": 0.25, "readers": 2},
			{"kind": "STOP_RECURRING", "dataset": {"name": "mailing"}, "rules": 1, "gain": 0.125, "readers": 1},
			{"kind": "ADD_RULES", "dataset": {"name": "letters"}, "rules": 0, "gain": 0, "readers": 1}
		]},
		"ofTeam": {"overall": {"rules": 1}, "openIncidents": 1, "fixes": [{"kind": "MEND_DATA", "dataset": {"name": "raw"}, "gain": 1}]}
	}`, string(p.must(`query ($period: QualityPeriodInput, $team: QualityScope) {
		qualityReport(period: $period) {
			overall { score trend dimensionScores rules passing failing erroring }
			teams { name team { name } trend } sources { source { name } rules }
			openIncidents openedIncidents closedIncidents secondsToClose
			fixes { kind dataset { name } rules gain readers }
		}
		ofTeam: qualityReport(period: $period, scope: $team) { overall { rules } openIncidents fixes { kind dataset { name } gain } }
	}`, variables).Data))

	const byMinute = `query ($from: Time, $to: Time) { qualityReport(period: {from: $from, to: $to, stepSeconds: 120}) { overall { trend } } }`
	assert.JSONEq(t, `{"qualityReport": {"overall": {"trend": [0, 1, 1]}}}`,
		string(p.must(byMinute, object{"from": p.clock.Add(-5 * time.Minute), "to": p.clock}).Data))
	assert.JSONEq(t, `{"qualityReport": {"overall": {"score": null, "rules": 0}, "teams": [], "fixes": []}}`,
		string(p.as(rival).must(`{ qualityReport { overall { score rules } teams { name } fixes { kind } } }`, nil).Data))
}

func TestTheQualityReportsFilesKeepNamesAsText(t *testing.T) {
	p, variables := troubledPlant(t)
	var files struct{ Page, Table struct{ Content string } }
	require.NoError(t, json.Unmarshal(p.must(`query ($period: QualityPeriodInput) {
		page: qualityReportFile(period: $period, format: HTML) { content } table: qualityReportFile(period: $period, format: CSV) { content }
	}`, variables).Data, &files))
	assert.Contains(t, files.Page.Content, "=Finance&lt;b&gt;")
	assert.Contains(t, files.Page.Content, `style="height: 25.0%"`)

	rows, err := csv.NewReader(strings.NewReader(files.Table.Content)).ReadAll()
	require.NoError(t, err)
	assert.Contains(t, rows, []string{"TEAM", "'=Finance<b>", "", "0.5", "1", "0", "1", "0", "", "", "0.5", "", "", "", "", ""})
	assert.Contains(t, rows, []string{"MEND_DATA", "raw", "", "", "2", "", "", "", "", "", "", "", "", "0.5", "1", ""})
}

func TestAQualityReportRefusesWhatItCannotShow(t *testing.T) {
	a := newAPI(t)
	for arguments, refusal := range map[string]struct {
		code  catalog.Code
		cause string
	}{
		`period: {stepSeconds: 7}`:               {catalog.CodeInvalid, "does not divide a day"},
		`period: {stepSeconds: 0}`:               {catalog.CodeInvalid, "does not divide a day"},
		`period: {from: "2999-01-01T00:00:00Z"}`: {catalog.CodeInvalid, "must start before it ends"},
		`period: {from: "0002-01-01T00:00:00Z"}`: {catalog.CodeLimitExceeded, "400 steps"},
		`scope: {sources: "mysql://me:pw@db"}`:   {catalog.CodeNotFound, `no source "mysql://db:3306"`},
	} {
		requireError(t, a.try("{ qualityReport("+arguments+") { to } }", nil), http.StatusOK, refusal.code, refusal.cause)
	}
}
