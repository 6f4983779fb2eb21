package openlineage

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/report"
)

// maxCrossedPairs is the most edges that are drawn between inputs and outputs that no facet relates.
const maxCrossedPairs = 100_000

// Steps returns the activity's lineage as one step, or as none if it names no dataset or has no task.
//
// schemas returns a dataset's columns, and may be nil. The datasets in the step's Mentions do not depend on it.
func (a *Activity) Steps(schemas func(catalog.DatasetRef) ([]catalog.Column, bool)) []report.Step {
	if a.Task == (catalog.TaskRef{}) || a.Kind == DatasetEvent && !a.Datasets[0].declaresLineage() {
		return nil
	}
	if schemas == nil {
		schemas = func(catalog.DatasetRef) ([]catalog.Column, bool) { return nil, false }
	}
	t := &tracer{
		own: newRoster(a.Datasets), schemas: schemas, step: report.Step{SQL: a.Query.Value.SQL},
		outputs: map[catalog.DatasetRef]*output{}, accounted: map[catalog.DatasetRef]bool{},
		dropped: map[catalog.DatasetRef]bool{}, named: map[catalog.DatasetRef][]string{},
	}
	t.list(a.Datasets)
	t.followFacets(a)
	t.followSQL(a.Query.Value, a.Engine.Value)
	t.cross()
	if failed := a.Unextracted.Value; failed > 0 {
		t.giveUp("EXTRACTION_ERROR", fmt.Sprintf("the producer could not extract the lineage of %d of this run's tasks", failed))
	}

	t.step.Flows = t.flows(a.Kind == DatasetEvent)
	t.step.Mentions = t.mentions()
	if len(t.step.Mentions) == 0 {
		return nil
	}
	return []report.Step{t.step}
}

func (u *use) declaresLineage() bool { return u.Lineage.Value.Given || len(u.ColumnLineage.Value) > 0 }

// tracer works out which inputs of an activity feed which of its outputs, from the best evidence to the worst.
type tracer struct {
	own     *roster
	schemas func(catalog.DatasetRef) ([]catalog.Column, bool)
	step    report.Step

	outputs   map[catalog.DatasetRef]*output
	dropped   map[catalog.DatasetRef]bool
	accounted map[catalog.DatasetRef]bool     // Inputs whose part is known.
	named     map[catalog.DatasetRef][]string // Columns that are named outside any edge.
	guessed   int                             // Edges that were drawn for ambiguous names.
}

// evidence is how well an output's inputs are known.
type evidence int

const (
	unknown  evidence = iota
	partial           // SQL names some of them, and leaves room for others.
	columnar          // Known by the columns that they give, which leaves out an input that only filters.
	settled
)

type output struct {
	evidence evidence
	inputs   map[catalog.DatasetRef]*report.Input
}

func (t *tracer) list(uses []use) {
	for _, u := range uses {
		if u.Change.Value.Dropped {
			t.dropped[u.name()], t.accounted[u.name()] = true, u.Written
		}
	}
	for name := range t.own.outputs.names {
		t.output(name)
	}
}

// output returns the output with this name. For one that was dropped, it is a stand-in that leads to no flow.
func (t *tracer) output(name catalog.DatasetRef) *output {
	out, known := t.outputs[name]
	if !known {
		out = &output{inputs: map[catalog.DatasetRef]*report.Input{}}
		if !t.dropped[name] {
			t.outputs[name] = out
		}
	}
	return out
}

func (t *tracer) connect(out *output, from catalog.DatasetRef, columns []catalog.ColumnEdge, complete bool) {
	t.accounted[from] = true
	input := out.inputs[from]
	if input == nil {
		input = &report.Input{Ref: from, Complete: true}
		out.inputs[from] = input
	}
	input.Columns = append(input.Columns, columns...)
	input.Complete = input.Complete && complete
}

func (t *tracer) followFacets(a *Activity) {
	t.declare(a.Lineage.Value)
	for _, u := range a.Datasets {
		old, renamed := t.own.formerName(&u)
		out, written := t.outputs[u.name()]
		switch {
		case !written || a.Lineage.Value.Given && len(out.inputs) > 0:
		case renamed:
			t.rename(out, old, &u)
		case a.Lineage.Value.Given:
			out.evidence = settled
		case u.Lineage.Value.Given:
			t.declare(u.Lineage.Value)
		case len(u.ColumnLineage.Value) > 0:
			t.feed(out, u.ColumnLineage.Value)
			out.evidence = max(out.evidence, columnar)
		}
	}
}

func (t *tracer) declare(declared declaration) {
	for _, target := range declared.Targets {
		if target.Dataset != (catalog.DatasetRef{}) {
			out := t.output(t.own.target(target.Dataset))
			t.feed(out, target.Feeds)
			out.evidence = settled
			continue
		}
		for _, f := range target.Feeds {
			for _, name := range t.candidates(f.From) {
				t.accounted[name] = true
				t.named[name] = append(t.named[name], lo.Map(f.Columns, func(e catalog.ColumnEdge, _ int) string { return e.From })...)
			}
		}
	}
}

func (t *tracer) feed(out *output, feeds []feed) {
	for _, f := range feeds {
		candidates := t.candidates(f.From)
		if len(candidates) == 1 {
			t.connect(out, candidates[0], f.Columns, !f.Partial)
			continue
		}
		for _, name := range candidates {
			t.connect(out, name, nil, false)
		}
	}
}

// candidates returns the datasets that a facet may mean, until ambiguous names have used up their share of edges.
func (t *tracer) candidates(ref catalog.DatasetRef) []catalog.DatasetRef {
	if _, listed := t.own.exact[ref]; !listed && t.guessed > maxCrossedPairs {
		return nil
	}
	found := t.own.source(ref)
	if len(found) > 1 {
		if t.guessed += len(found); t.guessed > maxCrossedPairs {
			t.giveUp("TOO_MANY_PAIRS", fmt.Sprintf("ambiguous names in its facets fit more than %d pairs of datasets", maxCrossedPairs))
		}
	}
	return found
}

func (t *tracer) rename(out *output, old catalog.DatasetRef, u *use) {
	columns := u.Change.Value.Columns
	if len(columns) == 0 {
		t.step.UsesSchemas = true
		schema, known := t.schemas(old)
		if !known {
			schema, _ = t.schemas(u.name())
		}
		columns = columnNames(schema)
	}
	t.connect(out, old, catalog.IdentityEdges(columns), len(columns) > 0)
	out.evidence = settled
}

func (t *tracer) outputsUpTo(limit evidence) []*output {
	return lo.Filter(lo.Values(t.outputs), func(out *output, _ int) bool { return out.evidence <= limit })
}

// cross links what is left over. An output of which nothing is known may come from any input, even one that feeds
// another. The inputs that nothing accounts for go to the least known outputs.
func (t *tracer) cross() {
	all := sortedRefs(t.own.inputs.names)
	loose := lo.Reject(all, func(name catalog.DatasetRef, _ int) bool { return t.accounted[name] })
	outputs := t.outputsUpTo(partial)
	if len(outputs) == 0 {
		outputs = t.outputsUpTo(columnar)
	}
	inputsOf := func(out *output) []catalog.DatasetRef { return lo.Ternary(out.evidence == unknown, all, loose) }
	if lo.SumBy(outputs, func(out *output) int { return len(inputsOf(out)) }) > maxCrossedPairs {
		t.giveUp("TOO_MANY_PAIRS", fmt.Sprintf(
			"no facet says which of %d inputs feed which of %d outputs, and there are more than %d pairs",
			len(all), len(outputs), maxCrossedPairs))
		return
	}
	for _, out := range outputs {
		for _, name := range inputsOf(out) {
			t.connect(out, name, nil, false)
		}
	}
}

// giveUp records that the step may lack whole edges.
func (t *tracer) giveUp(code, message string) {
	t.step.Unread = true
	t.step.Diagnostics = append(t.step.Diagnostics, catalog.Diagnostic{Severity: catalog.SeverityWarning, Code: code, Message: message})
}

func (t *tracer) flows(definitions bool) []report.Flow {
	var flows []report.Flow
	for _, name := range sortedRefs(t.outputs) {
		flow := report.Flow{Output: name, DefinesView: definitions}
		inputs := t.outputs[name].inputs
		for _, from := range sortedRefs(inputs) {
			input := *inputs[from]
			input.Columns = mergeEdges(input.Columns)
			flow.Inputs = append(flow.Inputs, input)
		}
		flows = append(flows, flow)
	}
	return flows
}

// mentions takes a dataset's columns to be completely known only if it has edges, and all of them are complete.
func (t *tracer) mentions() []report.Mention {
	all := map[catalog.DatasetRef]*report.Mention{}
	mention := func(name catalog.DatasetRef) *report.Mention {
		if all[name] == nil {
			all[name] = &report.Mention{Ref: name, Complete: !t.step.Unread}
		}
		return all[name]
	}
	for _, flow := range t.step.Flows {
		to := mention(flow.Output)
		to.Written, to.Complete = true, to.Complete && len(flow.Inputs) > 0
		for _, input := range flow.Inputs {
			from := mention(input.Ref)
			from.Read, from.Complete, to.Complete = true, from.Complete && input.Complete, to.Complete && input.Complete
			for _, edge := range input.Columns {
				from.Columns, to.Columns = append(from.Columns, edge.From), append(to.Columns, edge.To)
			}
		}
	}
	for _, name := range slices.Concat(lo.Keys(t.own.inputs.names), lo.Keys(t.named)) {
		if m := mention(name); !m.Read && (t.own.inputs.names[name] || !t.own.outputs.names[name]) {
			m.Read, m.Complete = true, false
		}
	}
	for name := range t.own.outputs.names {
		mention(name).Written = true
	}

	var mentions []report.Mention
	for _, name := range sortedRefs(all) {
		m := *all[name]
		m.Columns = slices.Compact(slices.Sorted(slices.Values(lo.Compact(append(m.Columns, t.named[name]...)))))
		mentions = append(mentions, m)
	}
	return mentions
}
