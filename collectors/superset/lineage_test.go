package superset

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/internal/report"
)

const tableColumns = "id day region amount tax note unlisted"

// TestLineage reads what Superset stores, and prints the SQL and the lineage that come of it. Every table has
// tableColumns. The commands, whose input is JSON, are:
//
//	dataset [url=URL] [rule=SQL]   adds a dataset, which by default has all of those but the last
//	chart kind=KIND [on=ID]        adds a chart with these settings, by default on the latest dataset
//	dashboard                      describes one with all charts, from its metadata and its layout
//	again                          describes the latest dataset again, now that it has readers
func TestLineage(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		s := &site{pages: "https://bi", datasets: map[int]*dataset{}, charts: map[int]*chart{}}
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			name := s.follow(t, d)
			found := listing{}
			require.NoError(t, s.list(found))
			return found.describe(t, name)
		})
	})
}

// follow returns the name of what a command is about.
func (s *site) follow(t *testing.T, d *datadriven.TestData) string {
	s.dashboards, s.rules = map[int]*dashboard{}, map[int]*rule{}
	switch d.Cmd {
	case "dataset":
		url, added := "postgresql://db/shop", &dataset{ID: len(s.datasets) + 1, Table: "orders"}
		d.MaybeScanArgs(t, "url", &url)
		require.NoError(t, json.Unmarshal([]byte(d.Input), added))
		if !added.virtual() || len(added.Columns) == 0 {
			plain := lo.Map(strings.Fields(tableColumns)[:6], func(name string, _ int) column { return column{Name: name} })
			added.Columns = append(plain, added.Columns...)
		}
		added.engine, s.datasets[added.ID] = newEngine(url), added
		if arg, given := d.Arg("rule"); given {
			s.rules[1] = &rule{Clause: arg.Vals[0], Tables: []struct{ ID int }{{added.ID}}}
		}
	case "chart":
		added := &chart{ID: len(s.charts) + 1, Title: "c", Params: d.Input, DatasetID: len(s.datasets), DatasetType: "table"}
		d.ScanArgs(t, "kind", &added.Kind)
		d.MaybeScanArgs(t, "on", &added.DatasetID)
		s.charts[added.ID] = added
		return added.name()
	case "dashboard":
		added := &dashboard{ID: 1, Title: "d"}
		added.Metadata, added.Layout, _ = strings.Cut(d.Input, "\nlayout\n")
		for _, c := range s.charts {
			c.Dashboards = []dashboard{{ID: added.ID}}
		}
		s.dashboards[added.ID] = added
		return added.name()
	}
	return s.datasets[len(s.datasets)].name()
}

type listing map[string]collectors.Dataset

func (l listing) Found(d collectors.Dataset) error {
	l[d.Name] = d
	return d.Check()
}

func (l listing) Unreadable(name string, cause error) {
	l[name] = collectors.Dataset{Description: "unreadable: " + cause.Error()}
}

func (listing) Dropped(string, string) error { return nil }

func (l listing) schemaOf(ref catalog.DatasetRef) []catalog.Column {
	names := strings.Fields(tableColumns)
	if ref.Source == "bi" {
		names = lo.Map(l[ref.Name].Columns, func(c collectors.Column, _ int) string { return c.Name })
	}
	return lo.Map(names, func(name string, _ int) catalog.Column { return catalog.Column{Name: name} })
}

func (l listing) describe(t *testing.T, name string) string {
	definition := l[name].Definition
	if definition == nil {
		return "no lineage " + l[name].Description
	}
	parsed, err := script.ParseReport(script.ReportText{Output: catalog.DatasetRef{Source: "bi", Name: name}, Queries: definition.Queries, Shows: definition.Shows})
	require.NoError(t, err)
	steps, _ := parsed.Resolve(l.schemaOf)
	return strings.Join(lo.FlatMap(steps, describeStep), "\n")
}

func describeStep(step report.Step, _ int) []string {
	lines := lo.Compact([]string{oneLine(step.SQL)})
	for _, m := range step.Mentions {
		if !m.Written {
			lines = append(lines, fmt.Sprintf("  needs %s %q%s", m.Ref.Name, m.Columns, lo.Ternary(m.Complete, "", " and maybe more")))
		}
	}
	sources := map[string][]string{}
	for _, flow := range step.Flows {
		for _, edge := range lo.FlatMap(flow.Inputs, func(input report.Input, _ int) []catalog.ColumnEdge { return input.Columns }) {
			key := lo.If(edge.To == "", "(rows)").ElseIf(edge.From == edge.To && edge.Kind == catalog.Identity, "(same)").Else(edge.To)
			sources[key] = append(sources[key], edge.From)
		}
	}
	for _, to := range slices.Sorted(maps.Keys(sources)) {
		lines = append(lines, fmt.Sprintf("  %s <- %s", to, strings.Join(sources[to], ", ")))
	}
	for _, d := range step.Diagnostics {
		lines = append(lines, fmt.Sprintf("  %s: %s", d.Code, d.Message))
	}
	return lines
}
