package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/asset/reorg"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgownership"
)

const (
	reorgSource = "reorganised"
	reorgRounds = 3
)

// measureReorganisation splits a small team and a large one in two, and undoes that. It runs the server's own service on
// the server's record, in this process, which lets it count the statements.
func measureReorganisation(ctx context.Context, s *server) error {
	traced := &tally{}
	db, err := postgres.Open(ctx, s.profile.postgresURL, postgres.WithTracer(traced))
	if err != nil {
		return err
	}
	defer db.Close()
	for _, assets := range []int{500, 50_000} {
		team := reorgTeam{s, db, traced, fmt.Sprint("team", assets), assets}
		if _, err := s.mutate(ctx, team.furnish()); err != nil {
			return err
		}
		if err := team.measure(ctx); err != nil {
			return err
		}
	}
	return nil
}

// reorgTeam is a team that is assigned each table of the database with its name.
type reorgTeam struct {
	server *server
	db     *postgres.DB
	traced *tally
	name   string
	assets int
}

func (t reorgTeam) furnish() [][]byte {
	operations := [][]byte{operation(`mutation ($name: String!) { upsertOwner(input: {name: $name, kind: TEAM}) { __typename } }`, object{"name": t.name})}
	names := lo.Times(t.assets, func(i int) string { return fmt.Sprintf("%s.t%d_%d", t.name, i%2, i) })
	for _, names := range lo.Chunk(names, datasetsPerRequest) {
		operations = append(operations, operation(`mutation ($datasets: [DatasetInput!]!, $owner: ID!, $targets: [ID!]!) {
			upsertDatasets(input: $datasets) { __typename }
			assignOwner(input: {owner: $owner, targets: $targets}) { __typename }
		}`, object{
			"datasets": lo.Map(names, func(name string, _ int) object {
				return object{"source": reorgSource, "platform": "mysql", "name": name}
			}),
			"targets": lo.Map(names, func(name string, _ int) string { return catalog.NewDatasetID(tenant, reorgSource, name).String() }),
			"owner":   catalog.NewOwnerID(tenant, t.name).String(),
		}))
	}
	return operations
}

func (t reorgTeam) measure(ctx context.Context) error {
	service, owner := reorg.New(pgownership.New(t.db).ForReorganisations()), catalog.NewOwnerID(tenant, t.name)
	half := t.name + "-half"
	split := reorg.Request{
		Kind: reorg.Split, Subjects: []catalog.OwnerID{owner}, Rest: t.name + "-rest",
		Parts: []reorg.Part{{Team: half, Datasets: ownership.Selector{Pattern: "t0_*"}}},
	}
	var id catalog.ReorganisationID
	steps := []struct {
		name   string
		run    func() error
		halved int // How many tables search must then find under the new team.
		times  latencies
		tally  tally
	}{
		{name: "bare UPDATE", run: func() error { return t.updateBare(ctx, owner) }},
		{name: "preview", run: func() (err error) { id, err = service.Plan(ctx, tenant, split, "bench"); return err }},
		{name: "apply", run: func() error { return service.Apply(ctx, tenant, id, "bench") }, halved: t.assets / 2},
		{name: "undo", run: func() error { return service.Undo(ctx, tenant, id, false, "bench") }},
	}
	for range reorgRounds {
		for i := range steps {
			step := &steps[i]
			*t.traced = tally{}
			started := time.Now()
			if err := step.run(); err != nil {
				return fmt.Errorf("%s: %w", step.name, err)
			}
			step.times, step.tally = append(step.times, time.Since(started)), *t.traced
			if err := t.server.settle(ctx); err != nil {
				return err
			}
			if _, err := timeCount(ctx, t.server, step.halved, `{ search(filter: {owners: ["`+half+`"]}) { totalCount } }`); err != nil {
				return err
			}
		}
	}
	bare := steps[0].times.percentile(50)
	printRow(fmt.Sprintf("Split of %d assets", t.assets), "a bare UPDATE of their ownerships takes %.0f ms", milliseconds(bare))
	for _, step := range steps[1:] {
		took := step.times.percentile(50)
		printRow("  "+step.name, "%.0f ms (%.1fx); %d statements in %d transaction",
			milliseconds(took), took.Seconds()/bare.Seconds(), step.tally.statements, step.tally.transactions)
	}
	return nil
}

// updateBare gives all the team's ownerships another owner, with no history, undo or search, and rolls that back.
func (t reorgTeam) updateBare(ctx context.Context, owner catalog.OwnerID) error {
	tx, err := t.db.Pool().Begin(ctx)
	if err != nil {
		return err
	}
	result, err := tx.Exec(ctx, `UPDATE ownerships SET owner_id = $3 WHERE tenant = $1 AND owner_id = $2`, tenant, owner, catalog.NewOwnerID(tenant, "nobody"))
	if err == nil && result.RowsAffected() != int64(t.assets) {
		err = fmt.Errorf("it changed %d rows, and not %d", result.RowsAffected(), t.assets)
	}
	return lo.CoalesceOrEmpty(err, tx.Rollback(ctx))
}

// tally counts what one goroutine sends to PostgreSQL.
type tally struct{ statements, transactions int }

func (t *tally) TraceQueryStart(ctx context.Context, _ *pgx.Conn, query pgx.TraceQueryStartData) context.Context {
	switch {
	case strings.HasPrefix(query.SQL, "begin"):
		t.transactions++
	case query.SQL != "commit":
		t.statements++
	}
	return ctx
}

func (t *tally) TraceCopyFromStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceCopyFromStartData) context.Context {
	t.statements++
	return ctx
}

func (*tally) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData)       {}
func (*tally) TraceCopyFromEnd(context.Context, *pgx.Conn, pgx.TraceCopyFromEndData) {}
