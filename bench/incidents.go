package main

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/bench/warehouse"
)

const (
	checkedEvery = 10 // One table in so many has a rule.
	failingEvery = 100
	reportedDays = 30
)

// measureIncidents times the reads that follow incidents through lineage, before and after a hundredth of the tables fail.
func measureIncidents(ctx context.Context, s *server, w warehouse.Warehouse) error {
	tables := lo.Times(w.Size/checkedEvery, func(i int) warehouse.Table { return w.Table(i * checkedEvery) })
	requests := func(daysAgo int, fails func(int) bool) [][]byte {
		results := lo.Map(tables, func(t warehouse.Table, i int) object {
			return object{
				"dataset": t.Name, "rule": "not null", "kind": "NOT_NULL", "columns": t.Columns[0].Name,
				"at": time.Now().AddDate(0, 0, -daysAgo), "verdict": lo.Ternary(fails(i*checkedEvery), "FAIL", "PASS"),
			}
		})
		return lo.Map(lo.Chunk(results, 1000), func(part []object, _ int) []byte {
			return operation(`mutation ($input: ReportQualityResultsInput!) { reportQualityResults(input: $input) { stored } }`,
				object{"input": object{"source": warehouse.Source, "results": part}})
		})
	}
	var history [][]byte
	for daysAgo := reportedDays - 1; daysAgo > 0; daysAgo-- {
		history = append(history, requests(daysAgo, func(int) bool { return false })...)
	}
	loaded, err := s.mutate(ctx, history)
	if err != nil {
		return err
	}
	printLoad("Quality results", len(tables)*(reportedDays-1), loaded)

	reads := incidentReads(w)
	calm, err := lo.MapErr(reads, func(r timedRead, _ int) (latencies, error) { return r.time(ctx, s) })
	if err != nil {
		return err
	}
	if _, err := s.mutate(ctx, requests(0, func(table int) bool { return table%failingEvery == 0 })); err != nil {
		return err
	}
	var open struct{ Incidents struct{ TotalCount int } }
	if _, err := s.graphql(ctx, operation(`{ incidents(open: true) { totalCount } }`, nil), &open); err != nil {
		return err
	}
	if open.Incidents.TotalCount != w.Size/failingEvery {
		return fmt.Errorf("%d incidents are open, not %d", open.Incidents.TotalCount, w.Size/failingEvery)
	}
	for i, read := range reads {
		times, err := read.time(ctx, s)
		if err != nil {
			return err
		}
		printRow(read.name, "p50 %.1f ms, p95 %.1f with %d incidents open; p50 %.1f with none",
			milliseconds(times.percentile(50)), milliseconds(times.percentile(95)), open.Incidents.TotalCount, milliseconds(calm[i].percentile(50)))
	}
	return nil
}

type timedRead struct {
	name    string
	rounds  int
	request func(round int) []byte
}

func (r timedRead) time(ctx context.Context, s *server) (latencies, error) {
	return lo.MapErr(lo.Range(r.rounds), func(round, _ int) (time.Duration, error) { return s.graphql(ctx, r.request(round), &struct{}{}) })
}

func incidentReads(w warehouse.Warehouse) []timedRead {
	warnings := func(size int) func(int) []byte {
		return func(round int) []byte {
			return operation(`query ($tables: [TableInput!]!) { lookUpTables(tables: $tables) { warnings { kind message } } }`,
				object{"tables": lo.Times(size, func(i int) object {
					return object{"connection": warehouse.Source, "name": w.Name(w.FirstFilled() + spread(round*size+i, w.Size-w.FirstFilled()))}
				})})
		}
	}
	fixed := func(query string) func(int) []byte { return func(int) []byte { return operation(query, nil) } }
	return []timedRead{
		{"Warnings of 1 table", 200, warnings(1)},
		{"Warnings of 500", 20, warnings(500)},
		{"50 incidents' causes", 20, fixed(`{ incidents(open: true, first: 50) { nodes { likelyCause { dataset { name } } } } }`)},
		{"Quality report", 5, fixed(`{ qualityReport { overall { trend } teams { name trend } fixes { kind dataset { name } } } }`)},
	}
}
