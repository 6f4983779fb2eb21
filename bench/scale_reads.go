package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/samber/lo/mutable"

	"github.com/headwater-catalog/headwater/bench/warehouse"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// read is a kind of request. Each of its numbers has other variables.
type read struct {
	name, query string
	variables   func(at site, number int) object
	hasAim      bool
}

// filled picks among the tables that a job fills.
func filled(at site, number int) int {
	return at.FirstFilled() + spread(number, at.Size-at.FirstFilled())
}

func ofFilled(at site, number int) object { return object{"id": at.id(filled(at, number))} }
func ofHub(at site, _ int) object         { return object{"id": at.id(0)} }

const (
	datasetFields = `name kind description columns { name type description labels { classification { name } } }
		owners { role owner { name } } labels { classification { name level } }`
	searchQuery  = `query ($text: String!) { search(query: $text, first: 20) { nodes { id name kind } pageInfo { hasNextPage endCursor } } }`
	lineageQuery = `query ($id: ID!, $direction: Direction! = BOTH, $depth: Int! = 3) { dataset(id: $id) {
		lineage(direction: $direction, depth: $depth) { nodes { depth dataset { id name } } edges { from { id } to { id } } truncated } } }`
)

// fillCache reads each record's files into the system's cache, where a server with enough memory has them after a while.
func fillCache(_ context.Context, _ settings, all sites) error {
	return all.timeEach("Reading the files", func(at site) error {
		files, err := filepath.Glob(filepath.Join(at.server.profile.dataDir, "postgres/data/base/*/*"))
		for _, path := range files {
			// PostgreSQL may have deleted one since.
			if file, gone := os.Open(path); gone == nil {
				err = errors.Join(err, lo.T2(io.Copy(io.Discard, file)).B, file.Close())
			}
		}
		return err
	})
}

func measureMainReads(ctx context.Context, s settings, all sites) error {
	reads := []read{
		{"Look-up by id", `query ($id: ID!) { dataset(id: $id) {` + datasetFields + `} }`, ofFilled, true},
		{"Look-up by name", `query ($name: String!) { dataset(name: $name) {` + datasetFields + `} }`, func(at site, number int) object {
			return object{"name": at.Name(spread(number, at.Size))}
		}, true},
		{"Search", searchQuery, func(at site, number int) object { return object{"text": at.Search(number)} }, true},
		{"Lineage, depth 3", lineageQuery, ofFilled, true},
	}
	if err := all.compare(ctx, s.requests, reads); err != nil {
		return err
	}

	reads = lo.Map(warehouse.SearchKinds(), func(name string, kind int) read {
		return read{name: "  " + name, query: searchQuery, variables: func(at site, number int) object {
			return object{"text": at.Search(number*len(warehouse.SearchKinds()) + kind)}
		}}
	})
	return all.compare(ctx, max(1, s.requests/len(reads)), append(reads,
		read{name: "Lineage of the hub", query: lineageQuery, variables: ofHub},
		read{name: "A chain of 200", query: lineageQuery, variables: func(at site, number int) object {
			chains := at.Chains()
			return object{"id": at.id(chains[number%len(chains)] + warehouse.ChainLength), "direction": "UPSTREAM", "depth": warehouse.ChainLength}
		}},
		read{name: "A column's lineage", variables: ofFilled, query: `query ($id: ID!) { dataset(id: $id) {
			column(name: "id") { lineage(direction: BOTH, depth: 3) { edges { from { name } to { name } } } } } }`},
	))
}

// pageRequests is how often each of the portal's queries is timed, as some read all datasets.
const pageRequests = 5

// measurePages times what the portal's pages ask for.
func measurePages(ctx context.Context, _ settings, all sites) error {
	const (
		counts = `query ($text: String! = "", $filter: SearchFilter) {
			search(query: $text, filter: $filter, first: 0) { totalCount facets { field values { value count } } } }`
		browse = `query ($filter: SearchFilter) { search(filter: $filter, first: 50) { nodes { id name description } } }`
		events = `query ($filter: ChangeEventFilter) { changes(filter: $filter, order: NEWEST_FIRST, first: 50) { nodes { kind summary } } }`
	)
	inDatabase := func(at site, number int) object {
		database, _, _ := strings.Cut(at.Name(filled(at, number)), ".")
		return object{"filter": object{"sources": warehouse.Source, "databases": database}}
	}
	const team = "team-0"
	return all.compare(ctx, pageRequests, []read{
		{name: "Home: all facets", query: counts},
		{name: "Browse", query: browse},
		{name: "Browse a database", query: browse, variables: inDatabase},
		{name: "A database's facets", query: counts, variables: inDatabase},
		{name: "Browse an owner's", query: browse, variables: func(site, int) object { return object{"filter": object{"owners": team}} }},
		{name: "Facets of two words", query: counts, variables: func(at site, number int) object {
			return object{"text": at.Search(number*len(warehouse.SearchKinds()) + 1)}
		}},
		{name: "Facets of \"id\"", query: counts, variables: func(site, int) object { return object{"text": "id"} }},
		{name: "Sources, databases", query: `{ sources { name datasetCount databases { nodes { name datasetCount } } } }`},
		{name: "The hub's neighbours", variables: ofHub, query: `query ($id: ID!) { dataset(id: $id) {
			neighbors(direction: DOWNSTREAM, first: 20) { totalCount nodes { name } } } }`},
		{name: "Tasks", query: `{ tasks(first: 50) { totalCount nodes { name runs(first: 1) { nodes { state } } } } }`},
		{name: "A year of runs", query: `query ($name: String!) { task(name: $name) { runs(first: 365) { totalCount nodes { state endedAt } } } }`,
			variables: func(at site, number int) object {
				return object{"name": at.Job(at.Daily()[number%len(at.Daily())]).Name()}
			}},
		{name: "Owners", query: `{ owners(first: 50) { nodes { name datasets(first: 0) { totalCount } } } }`},
		{name: "The unowned", query: `{ ownershipQueue(first: 50) { totalCount nodes { gap dataset { name } task { name } } } }`},
		{name: "Changes", query: events},
		{name: "A dataset's changes", query: events, variables: func(at site, number int) object {
			return object{"filter": object{"datasets": at.id(filled(at, number))}}
		}},
		{name: "A watcher's changes", query: events, variables: func(site, int) object {
			return object{"filter": object{"upstreamOf": catalog.NewOwnerID(tenant, team).String()}}
		}},
		{name: "Datasets by value", query: `{ datasetsByValue(first: 50) { totalCount nodes { name value { score } } } }`},
		{name: "Storage by team", query: `{ valuation { totals { datasets } } storage(by: TEAM, first: 15) { nodes { totals { datasets } } } }`},
		{name: "Violations", query: `{ violations(first: 50) { totalCount nodes { kind dataset { name } } } }`},
		{name: "Labels to review", query: `{ detections(first: 50) { totalCount } edgeReviews(settled: false, first: 50) { totalCount } }`},
	})
}

// compare sends each request to all sizes, and prints their times.
func (all sites) compare(ctx context.Context, requests int, reads []read) error {
	for _, r := range reads {
		times, spent, err := all.alternate(requests, func(at site, number int) (took, spent time.Duration, err error) {
			var variables object
			if r.variables != nil {
				variables = r.variables(at, number)
			}
			before := at.server.processorTimes()
			took, err = at.server.graphql(ctx, operation(r.query, variables), nil)
			return took, at.server.processorTimes().since(before), err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		printRow(r.name, "%s", describeSizes(times, r.hasAim))
		if spent[0].percentile(95) > 0 {
			printRow("    in CPU", "%s", describeSizes(spent, r.hasAim))
		}
	}
	all.printPeaks()
	return nil
}

// alternate takes two times of some work at all sizes, in random order, so that what else the machine does slows them alike.
// A first pass, with other numbers, warms plans and the upper levels of indexes but not the rows that are then read.
func (all sites) alternate(requests int, work func(at site, number int) (a, b time.Duration, err error)) (as, bs []latencies, err error) {
	as, bs = make([]latencies, len(all)), make([]latencies, len(all))
	warming := max(1, requests/2)
	for number := range warming + requests {
		order := lo.Range(len(all))
		mutable.Shuffle(order)
		for _, i := range order {
			a, b, err := work(all[i], number)
			if err != nil {
				return nil, nil, fmt.Errorf("number %d at %d: %w", number, all[i].Size, err)
			}
			if number >= warming {
				as[i], bs[i] = append(as[i], a), append(bs[i], b)
			}
		}
	}
	return as, bs, nil
}

func describeSizes(bySize []latencies, hasAim bool) string {
	figures := lo.Map(bySize, func(t latencies, _ int) string {
		return fmt.Sprintf("p50 %.1f ms, p95 %.1f", milliseconds(t.percentile(50)), milliseconds(t.percentile(95)))
	})
	ratio := bySize[len(bySize)-1].percentile(95).Seconds() / bySize[0].percentile(95).Seconds()
	return fmt.Sprintf("%s | %.2fx%s", strings.Join(figures, " | "), ratio,
		lo.Ternary(hasAim, fmt.Sprintf("; aim %dx %s", maxScaleRatio, verdict(ratio <= maxScaleRatio)), ""))
}
