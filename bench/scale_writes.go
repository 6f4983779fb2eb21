package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/bench/warehouse"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// writeRequests is how often each kind of write is timed.
const writeRequests = 50

// write is a kind of request that changes the catalog. None changes the lineage of the warehouse's own tables.
type write struct {
	name string
	send func(at site, number int) error
}

// measureWrites times each write on an idle server: until it is acknowledged, and until every copy has it.
func measureWrites(ctx context.Context, _ settings, all sites) error {
	for _, w := range writes(ctx, strings.ToLower(rand.Text()[:8])) {
		acknowledged, settled, err := all.alternate(writeRequests, func(at site, number int) (time.Duration, time.Duration, error) {
			times, err := at.server.load(ctx, [][]byte{nil}, func([]byte) error { return w.send(at, number) })
			return times.acknowledged, times.settled, err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		printRow(w.name, "%s", describeSizes(acknowledged, false))
		printRow("    in every copy", "%s", describeSizes(settled, false))
	}
	all.printPeaks()
	return nil
}

// writes all bear a mark of their run, so that none repeats what an earlier run has stored.
func writes(ctx context.Context, mark string) []write {
	upsert := func(count int, table func(at site, number int) warehouse.Table) func(site, int) error {
		return func(at site, number int) error {
			return at.run(ctx, `mutation ($input: [DatasetInput!]!) { upsertDatasets(input: $input) { datasets { id } } }`,
				object{"input": lo.Times(count, func(i int) warehouse.Table { return table(at, number*count+i) })})
		}
	}
	added := func(at site, number int) warehouse.Table {
		table := at.Table(number)
		table.Name = "sandbox_" + table.Name + "_" + mark
		return table
	}
	described := func(at site, number int) warehouse.Table {
		table := at.Table(filled(at, number))
		table.Columns[0].Description = mark
		return table
	}
	return []write{
		{"A new dataset", upsert(1, added)},
		{"A changed schema", upsert(1, described)},
		{"100 changed schemas", upsert(100, func(at site, number int) warehouse.Table { return described(at, 1000+number) })},
		{"submitSql", func(at site, number int) error {
			return at.run(ctx, `mutation ($input: SubmitSqlInput!) { submitSql(input: $input) { changed } }`, object{"input": object{
				"source": warehouse.Source, "dialect": "MYSQL", "task": fmt.Sprint(mark, number),
				"sql": fmt.Sprintf("CREATE TABLE %s_copy AS SELECT * FROM %[1]s", added(at, number).Name),
			}})
		}},
		{"An OpenLineage event", func(at site, number int) error {
			return lo.T2(at.server.send(ctx, http.MethodPost, "/api/v1/lineage", encode(at.Job(filled(at, number)).EventNow()))).B
		}},
		{"An owner, on and off", func(at site, number int) error {
			input := object{"input": object{"owner": catalog.NewOwnerID(tenant, "team-0").String(), "targets": at.id(filled(at, number) | 1)}}
			return errors.Join(at.run(ctx, `mutation ($input: AssignOwnerInput!) { assignOwner(input: $input) { __typename } }`, input),
				at.run(ctx, `mutation ($input: UnassignOwnerInput!) { unassignOwner(input: $input) { __typename } }`, input))
		}},
	}
}
