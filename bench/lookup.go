package main

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/bench/warehouse"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/bi"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgauth"
	"github.com/headwater-catalog/headwater/internal/postgres/pgbi"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pggraph"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
	"github.com/headwater-catalog/headwater/loaders"
	"github.com/headwater-catalog/headwater/resolvers"
	api "github.com/headwater-catalog/headwater/server"
)

const lookUpQuery = `query ($tables: [TableInput!]!) { lookUpTables(tables: $tables) {
	name description url securityLevel lifecycle { stage } owners { owner { displayName } } warnings { kind message } columns { name description } } }`

// measureLookUp times a BI tool's look-up of few tables and of many, and counts its store queries.
func measureLookUp(ctx context.Context, s *server, w warehouse.Warehouse) error {
	const rounds = 20
	counter := &queryCounter{}
	db, err := postgres.Open(ctx, s.profile.postgresURL, postgres.WithTracer(counter))
	if err != nil {
		return err
	}
	defer db.Close()
	handler := countedAPI(db)

	var counts []int64
	for _, size := range []int{5, 500} {
		request := func(round int) []byte {
			return operation(lookUpQuery, object{"tables": lo.Times(size, func(i int) object {
				return object{"connection": "jdbc:" + warehouse.Source, "name": w.Name((round + i*(w.Size/size)) % w.Size)}
			})})
		}
		times := make(latencies, rounds)
		for round := range times {
			var got struct{ LookUpTables []*struct{} }
			if times[round], err = s.graphql(ctx, request(round), &got); err != nil {
				return err
			}
			if found := len(lo.Compact(got.LookUpTables)); found != size {
				return fmt.Errorf("%d of %d tables were found", found, size)
			}
		}
		counter.Store(0)
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/graphql", bytes.NewReader(request(0))))
		if !strings.HasPrefix(answer.Body.String(), `{"data":{"lookUpTables":[{`) {
			return fmt.Errorf("the counted look-up answered %.500s", answer.Body)
		}
		counts = append(counts, counter.Load())
		printRow(fmt.Sprintf("Look-up of %d tables", size), "p50 %.1f ms; %d store queries", milliseconds(times.percentile(50)), counter.Load())
	}
	printRow("Look-up, queries", "aim: as many for 500 as for 5, %s", verdict(counts[0] == counts[1]))
	return nil
}

// countedAPI serves the same record in this process, as the queries of another cannot be told from its background work.
func countedAPI(db *postgres.DB) http.Handler {
	collected, curation := pgcatalog.New(db), pggovernance.New(db)
	incidents := incident.New(pgquality.New(db), collected, lineage.New(pggraph.New(db)))
	return api.New(api.Config{DemoTenant: catalog.DefaultTenant, Services: resolvers.Services{
		Auth:  auth.New(pgauth.New(db), nil, slog.Default()),
		Reads: loaders.Stores{Catalog: collected, Governance: curation, BI: bi.New(pgbi.New(db), collected, curation, incidents)},
	}}).Handler
}

// queryCounter leaves out the queries with which each new connection loads its types.
type queryCounter struct{ atomic.Int64 }

func (c *queryCounter) TraceQueryStart(ctx context.Context, _ *pgx.Conn, query pgx.TraceQueryStartData) context.Context {
	if !strings.Contains(query.SQL, "FROM pg_type") {
		c.Add(1)
	}
	return ctx
}

func (*queryCounter) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}
