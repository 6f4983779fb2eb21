package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
)

// finding is a change in the form in which it is stored.
type finding struct {
	Finding
	columns []catalog.Column
	task    catalog.TaskRef
	script  *script.Script // Nil unless its definition is SQL.
	report  *script.Report // Nil unless its definition is a report's.
}

// accept sorts the batch's changes into findings and failures, before any of them is written.
func (c *collection) accept(ctx context.Context) error {
	faults := lo.Map(c.batch.Changes, func(change collectors.Change, _ int) error { return checkChange(change) })
	// Any one dataset can give the platform of a new source for all the others.
	for _, withPlatform := range []bool{true, false} {
		for i, change := range c.batch.Changes {
			if faults[i] != nil || (change.Dataset.Platform != "") != withPlatform {
				continue
			}
			faults[i] = c.settlePlatform(ctx, change.Dataset)
			if code := catalog.CodeOf(faults[i]); faults[i] != nil && code != catalog.CodeInvalid && code != catalog.CodeConflict {
				return faults[i]
			}
		}
	}
	platform, err := c.registry.Platform(ctx, c.batch.Source)
	if err != nil {
		return err
	}
	refused := map[string]bool{}
	for i, change := range c.batch.Changes {
		name := change.Dataset.Name
		if change.Brief && refused[name] {
			continue
		}
		var f finding
		if faults[i] == nil {
			f, faults[i] = c.newFinding(change, platform)
		}
		if refused[name] = faults[i] != nil; refused[name] {
			c.receipt.Failures = append(c.receipt.Failures, collectors.Failure{Name: name, Reason: faults[i].Error()})
		} else {
			c.findings = append(c.findings, f)
		}
	}
	return nil
}

func checkChange(change collectors.Change) error {
	names, fingerprint := lo.FromPtr(change.PartitionRange), change.Fingerprint
	return cmp.Or(
		change.Dataset.Check(),
		catalog.CheckText("the range of partitions", names.From+names.Before),
		catalog.CheckText("the fingerprint", fingerprint.Description+fingerprint.Partitions+fingerprint.Volume))
}

// settlePlatform takes a secondhand platform as a guess: dbt may know a Hive metastore's tables as Spark's.
func (c *collection) settlePlatform(ctx context.Context, d collectors.Dataset) error {
	platform := catalog.NewPlatform(d.Platform)
	if d.Secondhand && platform != "" {
		return c.registry.SuggestPlatform(ctx, c.batch.Source, platform)
	}
	return c.registry.StatePlatform(ctx, c.batch.Source, platform)
}

func (c *collection) newFinding(change collectors.Change, platform catalog.Platform) (f finding, err error) {
	d := change.Dataset
	if change.Brief {
		d = collectors.Dataset{Name: d.Name, Partitions: d.Partitions, Volume: d.Volume, Secondhand: d.Secondhand}
	}
	d.Location, d.Partitions = catalog.WithoutCredentials(d.Location), slices.Clone(d.Partitions)
	for i, partition := range d.Partitions {
		d.Partitions[i].Location = catalog.WithoutCredentials(partition.Location)
	}
	f.Change, f.NameID = change, c.registry.ID(c.ref(d.Name))
	f.Dataset = d
	if f.columns, err = collectedColumns(d.Columns, platform); err != nil || d.Definition == nil {
		return f, err
	}

	f.task = catalog.TaskRef{Namespace: cmp.Or(d.Definition.Namespace, c.batch.Source), Name: cmp.Or(d.Definition.Task, d.Name)}
	f.Task = catalog.NewTaskID(c.tenant, f.task)
	if d.Definition.IsReport() {
		f.report, err = script.ParseReport(script.ReportText{Output: c.ref(d.Name), Queries: d.Definition.Queries, Shows: d.Definition.Shows})
	}
	if d.Definition.SQL != "" {
		f.script, err = script.Parse(script.Text{
			Source: c.batch.Source, Dialect: cmp.Or(d.Definition.Dialect, string(platform)), Database: d.Definition.Database, SQL: d.Definition.SQL,
			Secondhand: d.Secondhand,
		})
	}
	return f, err
}

func collectedColumns(found []collectors.Column, platform catalog.Platform) ([]catalog.Column, error) {
	listed := make(map[string]bool, len(found))
	columns := make([]catalog.Column, len(found))
	for i, c := range found {
		key := platform.ColumnKey(c.Name)
		if listed[key] {
			return nil, catalog.Invalid("the column %.80q is listed twice", c.Name)
		}
		listed[key] = true
		columns[i] = catalog.Column{
			Name: c.Name, Type: c.Type, Structure: c.Structure, Description: c.Description,
			Invisible: c.Invisible, PartitionKey: c.PartitionKey,
		}
	}
	for i := len(columns) - 1; platform == "hive" && i >= 0 && columns[i].PartitionKey; i-- {
		columns[i].Trailing = true
	}
	return columns, nil
}
