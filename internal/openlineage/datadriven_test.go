package openlineage_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/openlineage"
	"github.com/headwater-catalog/headwater/internal/report"
)

// TestCases runs the cases under testdata. Their commands:
//
//	decode    one event as JSON, exactly as written
//	event     one event: what it says at once
//	activity  a list of events: the run, its effects and its lineage
//	schema    one line for each dataset, with its columns, for the activities that follow
//
// Events are YAML, to be short. By default they belong to one run of one job, and come a second apart.
func TestCases(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		schemas := map[string][]catalog.Column{}
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			var out printer
			switch d.Cmd {
			case "decode":
				out.event(openlineage.Decode([]byte(d.Input)))
			case "event":
				out.event(openlineage.Decode(complete(t, 0, fromYAML[map[string]any](t, d.Input))))
			case "schema":
				for line := range strings.Lines(d.Input) {
					words := strings.Fields(line)
					schemas[words[0]] = lo.Map(words[1:], func(name string, _ int) catalog.Column { return catalog.Column{Name: name} })
				}
			case "activity":
				activity := merge(t, decodeAll(t, d.Input))
				if d.HasArg("run") {
					out.run(activity.Run())
				}
				out.effects(activity.Effects())
				out.steps(activity.Steps(func(ref catalog.DatasetRef) ([]catalog.Column, bool) {
					return schemas[ref.Name], schemas[ref.Name] != nil
				}), d.HasArg("mentions"))
			default:
				d.Fatalf(t, "unknown command %s", d.Cmd)
			}
			return out.String()
		})
	})
}

func fromYAML[T any](t testing.TB, text string) (value T) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

// complete gives an event what a case leaves out. One with run: null is a JobEvent.
func complete(t require.TestingT, index int, event map[string]any) []byte {
	event = lo.Assign(map[string]any{"eventTime": time.Date(2026, 3, 1, 8, 0, index, 0, time.UTC)}, event)
	if event["dataset"] == nil {
		for key, defaults := range map[string]map[string]any{"run": {"runId": "r1"}, "job": {"namespace": "etl", "name": "load"}} {
			if given, has := event[key]; !has || given != nil {
				fields, _ := given.(map[string]any)
				event[key] = lo.Assign(defaults, fields)
			}
		}
	}
	data, err := json.Marshal(event)
	require.NoError(t, err)
	return data
}

func decodeAll(t testing.TB, list string) []openlineage.Event {
	t.Helper()
	return lo.Map(fromYAML[[]map[string]any](t, list), func(fields map[string]any, i int) openlineage.Event {
		event, err := openlineage.Decode(complete(t, i, fields))
		require.NoError(t, err)
		return event
	})
}

// merge stores and loads the activity after each event, as the server does.
func merge(t require.TestingT, events []openlineage.Event) *openlineage.Activity {
	activity := new(openlineage.Activity)
	for _, event := range events {
		activity.Add(event)
		stored, err := json.Marshal(activity)
		require.NoError(t, err)
		activity = new(openlineage.Activity)
		require.NoError(t, json.Unmarshal(stored, activity))
	}
	return activity
}

type printer struct{ strings.Builder }

func (p *printer) line(words ...string) { p.WriteString(strings.Join(lo.Compact(words), " ") + "\n") }

func name(ref catalog.DatasetRef) string { return ref.Source + " " + ref.Name }

func compact(value any) string { return string(lo.Must(json.Marshal(value))) }

func when(condition bool, word string) string { return lo.Ternary(condition, word, "") }

func (p *printer) event(e openlineage.Event, err error) {
	if err != nil {
		p.line(string(catalog.CodeOf(err)), err.Error())
		return
	}
	kind := map[openlineage.Kind]string{openlineage.RunEvent: "run", openlineage.JobEvent: "job", openlineage.DatasetEvent: "static"}[e.Kind]
	p.line(kind, e.Time.Format(time.RFC3339Nano), e.Task.Namespace, e.Task.Name, e.RunID, when(e.About() != report.About{}, compact(e.About())))
	for _, d := range e.Datasets() {
		p.line("dataset", name(d.Ref), string(d.Kind), string(d.Presence), when(d.Columns != nil, compact(d.Columns)),
			when(d.About != report.About{}, compact(d.About)))
	}
	for _, link := range e.Links() {
		p.line("link", name(link.Alias), "=>", name(link.Table))
	}
	for _, a := range e.Assertions() {
		p.line("assertion", name(a.Dataset), a.Rule.Name, string(a.Rule.Kind), string(a.Rule.Dimension), string(a.Rule.Severity),
			when(a.Rule.Columns != nil, compact(a.Rule.Columns)), compact(a.Rule.Summary), string(a.Result.Verdict),
			when(a.Result.Failing != nil, compact(a.Result.Failing)), a.Result.Message)
	}
}

func (p *printer) run(run report.Run) {
	clock := func(t *time.Time) string { return when(t != nil, lo.FromPtr(t).Format(time.TimeOnly)) }
	p.line(string(run.State), "from", cmp.Or(clock(run.StartedAt), "?"), "to", cmp.Or(clock(run.EndedAt), "?"), run.Error,
		when(run.Parent != nil, "under "+compact(run.Parent)))
	for _, d := range run.Inputs {
		p.line("read", name(d.Ref), compact(d.Volume))
	}
	for _, d := range run.Outputs {
		p.line("wrote", name(d.Ref), compact(d.Volume))
	}
}

func (p *printer) effects(datasets []report.Dataset, renames []report.Rename) {
	for _, d := range datasets {
		p.line(string(d.Presence), name(d.Ref), "at", d.At.Format(time.TimeOnly))
	}
	for _, rename := range renames {
		p.line("renamed", name(rename.From), "to", name(rename.To))
	}
}

func (p *printer) steps(steps []report.Step, mentions bool) {
	if len(steps) == 0 {
		p.line("no step")
	}
	for _, step := range steps {
		if step.SQL != "" || step.Unread || step.UsesSchemas {
			p.line("step", when(step.SQL != "", "sql"), step.Dialect, when(step.UsesSchemas, "uses-schemas"), when(step.Unread, "unread"))
		}
		for _, d := range step.Diagnostics {
			p.line(string(d.Severity), d.Code)
		}
		for _, flow := range step.Flows {
			p.flow(flow)
		}
		for _, m := range lo.Ternary(mentions, step.Mentions, nil) {
			p.line("mentions", name(m.Ref), when(m.Read, "read"), when(m.Written, "written"), fmt.Sprint(m.Columns), when(!m.Complete, "incomplete"))
		}
	}
}

func (p *printer) flow(flow report.Flow) {
	p.line(name(flow.Output), when(flow.DefinesView, "(defined)"))
	for _, input := range flow.Inputs {
		p.line("  <-", name(input.Ref), when(!input.Complete, "(incomplete)"))
		for _, edge := range input.Columns {
			p.line("    ", cmp.Or(edge.To, "(rows)"), "<-", edge.From, string(edge.Kind), when(edge.CarriesValues, "values"))
		}
	}
}
