package ingest

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/ingest/witness"
	"github.com/headwater-catalog/headwater/internal/report"
)

// derivation is a definition without SQL. Its JSON form is stored.
type derivation struct {
	Output catalog.DatasetRef   `json:"output"`
	Inputs []catalog.DatasetRef `json:"inputs,omitempty"`
	// Copied, if it is given, is all the columns of the output, which it has unchanged from each input.
	Copied []string `json:"copied,omitempty"`
}

func (d derivation) step() report.Step {
	step := report.Step{Mentions: []report.Mention{{Ref: d.Output, Written: true}}, Flows: []report.Flow{{Output: d.Output}}}
	copies := catalog.IdentityEdges(d.Copied)
	for _, input := range d.Inputs {
		step.Flows[0].Inputs = append(step.Flows[0].Inputs, report.Input{Ref: input, Columns: copies, Complete: len(copies) > 0})
		if input == d.Output {
			step.Mentions[0].Read = true
		} else {
			step.Mentions = append(step.Mentions, report.Mention{Ref: input, Read: true, Complete: len(copies) > 0})
		}
	}
	return step
}

// tasks returns those that defined the batch's datasets before it, or do in it.
func (c *collection) tasks() []catalog.TaskID {
	before := lo.MapToSlice(c.held, func(_ string, h Holding) catalog.TaskID { return h.Task })
	return lo.Compact(lo.Uniq(slices.Concat(before, lo.Map(c.findings, func(f finding, _ int) catalog.TaskID { return f.Task }))))
}

func (c *collection) openTasks(ctx context.Context) error {
	if err := c.ledger.OpenExisting(ctx, c.tasks()...); err != nil {
		return err
	}
	_, err := c.ledger.Open(ctx, lo.FilterMap(c.findings, func(f finding, _ int) (catalog.TaskRef, bool) { return f.task, !f.Task.IsZero() })...)
	return err
}

// define records the findings' definitions, against the schemas that the batch has just given. A task gets its last one.
func (c *collection) define(ctx context.Context) error {
	defined := lo.Filter(c.findings, func(f finding, _ int) bool { return !f.Task.IsZero() })
	last := lo.AssociateI(defined, func(f finding, i int) (catalog.TaskID, int) { return f.Task, i })
	defined = lo.Filter(defined, func(f finding, i int) bool { return last[f.Task] == i })

	if len(defined) == 0 {
		return nil
	}
	// Only a dataset that is stored has its readers marked when a script gives it columns.
	if c.infers() {
		if err := c.registry.Save(ctx); err != nil {
			return err
		}
	}
	if err := c.suggestPlatforms(ctx, defined); err != nil {
		return err
	}
	// One read for all spares each script its own.
	names, err := c.registry.Reserve(ctx, lo.FlatMap(defined, func(f finding, _ int) []catalog.DatasetRef {
		switch {
		case f.script != nil:
			return f.script.Tables()
		case f.report != nil:
			return f.report.Tables()
		default:
			return nil
		}
	})...)
	if err != nil {
		return err
	}
	if err := c.registry.LoadSchemas(ctx, names...); err != nil {
		return err
	}
	for _, f := range defined {
		define := lo.If(f.script != nil, c.defineBySQL).ElseIf(f.report != nil, c.defineByQueries).Else(c.defineByInputs)
		if err := define(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

func (c *collection) defineBySQL(ctx context.Context, f finding) error {
	b := body{Script: &f.script.Text}
	definition, changed, err := c.redefine(ctx, f.Task, b)
	// A view that comes back as it was needs a new definition too, as its drop ended the last.
	if err == nil && !changed && c.registry.Facts(f.NameID).ViewEnd(witness.Stamp{At: definition.At, Report: definition.ID}) != nil {
		changed = true
		definition, err = newDefinition(f.Task, c.ledger.Now(f.Task, c.now), b)
	}
	if err != nil || !changed {
		return err
	}
	reading, err := c.read(ctx, definition, f.script)
	if err != nil {
		return err
	}
	definition.Whole = readInFull(reading.Steps)
	reading.Testify(definition.At)
	c.record(definition, reading.Steps)
	return nil
}

func (c *collection) defineByInputs(ctx context.Context, f finding) error {
	d := derivation{Output: c.ref(f.Dataset.Name)}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(f.Dataset.Definition.Upstream))) {
		d.Inputs = append(d.Inputs, c.ref(name))
	}
	return c.derive(ctx, f.Task, d)
}

func (c *collection) derive(ctx context.Context, task catalog.TaskID, d derivation) error {
	definition, changed, err := c.redefine(ctx, task, body{Derivation: &d})
	if err != nil || !changed {
		return err
	}
	if _, err := c.registry.Register(ctx, d.Inputs...); err != nil {
		return err
	}
	c.record(definition, []report.Step{d.step()})
	return nil
}

func (c *collection) record(definition ledger.Definition, steps []report.Step) {
	c.ledger.SetKind(definition.Task, catalog.TaskDefinition)
	c.ledger.Define(definition)
	c.ledger.Record(declare(definition, catalog.Declared, steps))
}

// saveInferring saves lineage ahead of datasets if a script of the batch may have given a dataset its columns.
// The batch's other scripts are then marked to be resolved again, whichever came first.
func (c *collection) saveInferring(ctx context.Context) error {
	if !c.infers() {
		return nil
	}
	return c.ledger.Save(ctx)
}

func (c *collection) infers() bool {
	return slices.ContainsFunc(c.findings, func(f finding) bool { return (f.script != nil || f.report != nil) && len(f.columns) == 0 })
}

// retireUnheld ends the tasks that no longer define any dataset. One may have gone on to another, as a renamed model does.
func (c *collection) retireUnheld(ctx context.Context) error {
	tasks := c.tasks()
	if len(tasks) == 0 {
		return nil
	}
	held, err := c.tx.HeldTasks(ctx, tasks)
	if err != nil {
		return err
	}
	for _, id := range lo.Without(tasks, held...) {
		c.ledger.Retire(id, c.ledger.Now(id, c.now))
	}
	return nil
}
