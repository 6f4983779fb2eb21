package warehouse

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/samber/lo"
)

// Hubs is how many of the first tables are hubs. The first is read most.
const Hubs = 10

// cycleEvery is the distance between the first tables of two cycles.
const cycleEvery = 100

// firstDay is when every job first runs.
var firstDay = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// Job fills one table.
type Job struct {
	Output Table
	Inputs []Table
	prefix string // Tells it from another job of the same table.
}

// FirstFilled is the number of the first table that a job fills.
func (w Warehouse) FirstFilled() int { return w.Size / 2 }

// Inputs returns the tables that a filled table is made from: some earlier ones and hubs, as its shape has it, and
// maybe its neighbour in a cycle of three. A link of a chain has only the table before it.
func (w Warehouse) Inputs(table int) []int {
	if w.isLink(table) {
		return []int{table - 1}
	}
	random := w.random(jobStream, table)
	inputs := lo.Times(w.Shape.fanIn(random), func(int) int { return table - 1 - random.IntN(w.FirstFilled()) })
	inputs = append(inputs, w.Shape.hubs(random)...)
	if place := table % cycleEvery; place < 3 && table-place+2 < w.Size {
		inputs = append(inputs, table-place+(place+2)%3)
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// Job returns the job of a filled table.
func (w Warehouse) Job(table int) Job {
	return Job{Output: w.Table(table), Inputs: lo.Map(w.Inputs(table), func(input, _ int) Table { return w.Table(input) })}
}

// Name is unique to the job.
func (j Job) Name() string { return j.prefix + "fill_" + j.Output.Name }

// origin returns the input that a column of the output is taken from. It has the same position there.
func (j Job) origin(column int) int { return column % len(j.Inputs) }

// SQL returns the job as a MySQL script.
func (j Job) SQL() string {
	selected := lo.Times(ColumnsPerTable, func(column int) string {
		return fmt.Sprintf("t%d.%s", j.origin(column), j.Inputs[j.origin(column)].Columns[column].Name)
	})
	joins := lo.Map(j.Inputs[1:], func(input Table, i int) string {
		return fmt.Sprintf("\nJOIN %s t%d ON t%[2]d.id = t0.id", input.Name, i+1)
	})
	return fmt.Sprintf("INSERT INTO %s\nSELECT %s\nFROM %s t0%s",
		j.Output.Name, strings.Join(selected, ", "), j.Inputs[0].Name, strings.Join(joins, ""))
}

type object = map[string]any

// Event returns the OpenLineage event of the first run, with the lineage of every column, for encoding as JSON.
func (j Job) Event() any { return j.EventOn(0) }

// EventOn is Event for the run that completes so many days after the first.
func (j Job) EventOn(day int) any { return j.event(firstDay.AddDate(0, 0, day), day) }

// EventNow is Event for a run that has just completed.
func (j Job) EventNow() any { return j.event(time.Now(), uuid.New()) }

func (j Job) event(at time.Time, run any) any {
	const producer = "https://github.com/headwater-catalog/headwater/bench"
	fields := object{}
	for i, column := range j.Output.Columns {
		input := j.Inputs[j.origin(i)]
		fields[column.Name] = object{"inputFields": []object{{
			"namespace": Source, "name": input.Name, "field": input.Columns[i].Name,
			"transformations": []object{{"type": "DIRECT", "subtype": "IDENTITY"}},
		}}}
	}
	return object{
		"eventType": "COMPLETE", "eventTime": at,
		"producer": producer, "schemaURL": "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent",
		"run":    object{"runId": uuid.NewSHA1(uuid.NameSpaceURL, fmt.Append(nil, j.Name(), "/", run))},
		"job":    object{"namespace": "scheduler", "name": j.Name()},
		"inputs": lo.Map(j.Inputs, func(input Table, _ int) object { return object{"namespace": Source, "name": input.Name} }),
		"outputs": []object{{"namespace": Source, "name": j.Output.Name, "facets": object{"columnLineage": object{
			"_producer": producer, "_schemaURL": "https://openlineage.io/spec/facets/1-2-0/ColumnLineageDatasetFacet.json",
			"fields": fields,
		}}}},
	}
}
