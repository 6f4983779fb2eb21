package warehouse

import (
	"slices"

	"github.com/samber/lo"
)

// MinExtremeSize is the fewest tables that have room for the further jobs below: a giant hub, and a large graph.
const MinExtremeSize = 2000

// GiantHub is a raw table from which the jobs of HubJob fill every filled table again.
func (w Warehouse) GiantHub() int { return w.FirstFilled() - 1 }

// HubJob returns the job that fills a table from the giant hub.
func (w Warehouse) HubJob(table int) Job {
	return Job{Output: w.Table(table), Inputs: []Table{w.Table(w.GiantHub())}, prefix: "re"}
}

// Mart is the raw table that the jobs of MartJobs make from the 499 after it.
const Mart = Hubs

// MartJobs returns the jobs of a graph of 500 tables and about 1,000 edges, five statements deep. Each reads four
// tables of its own, and four more that it shares, from any level below its own.
func (w Warehouse) MartJobs() []Job {
	const tables, own, shared = 500, 4, 4
	var jobs []Job
	for output := 0; output*own+1 < tables; output++ {
		random, first := w.random(jobStream, Mart+output), output*own+1
		nextLevel := 1
		for nextLevel <= output {
			nextLevel = nextLevel*own + 1
		}
		inputs := lo.RangeFrom(first, min(own, tables-first))
		inputs = append(inputs, lo.Times(shared, func(int) int { return nextLevel + random.IntN(tables-nextLevel) })...)
		slices.Sort(inputs)
		jobs = append(jobs, Job{
			Output: w.Table(Mart + output),
			Inputs: lo.Map(slices.Compact(inputs), func(input, _ int) Table { return w.Table(Mart + input) }),
		})
	}
	return jobs
}
