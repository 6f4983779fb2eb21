package rules_test

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgauth"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pgconnection"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmasking"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/schedule"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

const tenant catalog.Tenant = "acme"

// lapsed is the term of a lease whose replica is as good as dead.
const lapsed = -time.Second

// world is a record whose sources have no connections. Each claim stands for some replica's.
type world struct {
	*rules.Service

	t      *testing.T
	ctx    context.Context
	db     *postgres.DB
	store  *pgquality.Store
	config rules.Config
}

func newWorld(t *testing.T) world {
	t.Parallel()
	db, quiet := pgtest.Open(t), slog.New(slog.DiscardHandler)
	w := world{t: t, ctx: auth.WithPrincipal(t.Context(), auth.BuiltInAdmin(tenant)), db: db, store: pgquality.New(db)}
	w.config = rules.Config{
		Limits: rules.DefaultLimits(), Store: w.store, Catalog: pgcatalog.New(db), Auth: auth.New(pgauth.New(db), nil, quiet),
		Connections: connection.New(pgconnection.New(db), pgcatalog.New(db), address.Policies{tenant: {Hosts: []string{"127.0.0.1:1"}}}), Logger: quiet,
		Masking: masking.New(masking.Config{Store: pgmasking.New(db), Catalog: pgcatalog.New(db), Labels: pggovernance.New(db)}),
	}
	w.Service = rules.New(w.config)
	return w
}

var idIsSet = []rules.Definition{{Kind: quality.NotNull, Columns: []string{"id"}}}

func (w world) table(source, name string) catalog.DatasetID {
	input := ingest.DatasetInput{Source: source, Platform: "mysql", Name: name, Columns: &[]ingest.ColumnInput{{Name: "id"}, {Name: "faith"}}}
	lo.Must(ingest.New(pgingest.New(w.db), ingest.Options{}).UpsertDatasets(w.ctx, tenant, []ingest.DatasetInput{input}))
	id := catalog.NewDatasetID(tenant, source, name)
	lo.Must(w.Define(w.ctx, id, idIsSet, false))
	return id
}

func (w world) ask(dataset catalog.DatasetID) catalog.QualityRunID {
	return lo.Must(w.Run(w.ctx, []catalog.DatasetID{dataset}))[0]
}

func (w world) claim(term time.Duration) *rules.Lease { return lo.Must(w.store.Claim(w.ctx, 2, term)) }

func (w world) run(id catalog.QualityRunID) rules.Run {
	return lo.Must(w.store.Runs(w.ctx, tenant, []catalog.QualityRunID{id}))[id]
}

// await does a replica's work until a run has ended.
func (w world) await(id catalog.QualityRunID) rules.Run {
	ctx, stop := context.WithCancel(w.t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	working.Go(func() { chore.Run(ctx, slog.Default(), w.Chores()...) })
	require.Eventually(w.t, func() bool { return w.run(id).State() == rules.Ended }, time.Minute, 10*time.Millisecond)
	return w.run(id)
}

func TestReplicasTogetherKeepToASourcesLimit(t *testing.T) {
	w := newWorld(t)
	for i := range 5 {
		w.ask(w.table("busy", fmt.Sprint("shop.t", i)))
	}
	other := w.ask(w.table("quiet", "shop.t"))
	leases := make([]*rules.Lease, 8)
	var racing sync.WaitGroup
	for i := range leases {
		racing.Go(func() { leases[i] = w.claim(time.Hour) })
	}
	racing.Wait()
	busy, quiet := lo.FilterReject(lo.Compact(leases), func(l *rules.Lease, _ int) bool { return l.Run != other })
	require.Len(t, busy, 2)
	assert.Len(t, quiet, 1, "a source that is full holds up no other")

	lo.Must(w.store.End(w.ctx, *busy[0], rules.Report{}, nil))
	assert.NotNil(t, w.claim(time.Hour))
	assert.Nil(t, w.claim(time.Hour))
}

func TestARemovedDatasetsRulesDoNotRunUnasked(t *testing.T) {
	w := newWorld(t)
	gone, kept := w.table("shop", "shop.gone"), w.table("shop", "shop.kept")
	for _, id := range []catalog.DatasetID{gone, kept} {
		lo.Must0(w.SetTriggers(w.ctx, id, rules.Triggers{Calendar: schedule.Calendar{Cron: "0 0 1 1 *"}}))
	}
	lo.Must(ingest.New(pgingest.New(w.db), ingest.Options{}).RemoveDatasets(w.ctx, tenant, []catalog.DatasetID{gone}))
	lo.Must(w.db.Pool().Exec(w.ctx, "UPDATE quality_triggers SET next_at = now()"))
	assert.Equal(t, kept, w.claim(time.Hour).Dataset)
	assert.Nil(t, w.claim(time.Hour))
}

func TestARequestNeverGetsARunThatBeganBeforeIt(t *testing.T) {
	w := newWorld(t)
	orders := w.table("shop", "shop.orders")
	first := w.ask(orders)
	assert.Equal(t, first, w.ask(orders))
	lease := w.claim(time.Hour)
	second := w.ask(orders)
	assert.NotEqual(t, first, second)
	assert.Nil(t, w.claim(time.Hour), "a dataset has one run at a time")
	lo.Must(w.store.End(w.ctx, *lease, rules.Report{}, nil))
	assert.Equal(t, second, w.claim(time.Hour).Run)
}

func TestADeadReplicasRunIsTakenOverAndAtLastAnError(t *testing.T) {
	w := newWorld(t)
	id := w.ask(w.table("shop", "shop.orders"))
	dead := w.claim(lapsed)
	assert.Equal(t, 2, w.claim(lapsed).Attempt)
	assert.False(t, lo.Must(w.store.Renew(w.ctx, *dead, time.Hour)))
	assert.False(t, lo.Must(w.store.End(w.ctx, *dead, rules.Report{Passed: true}, nil)))
	assert.Equal(t, 3, w.claim(lapsed).Attempt)

	run := w.await(id)
	assert.False(t, run.Passed)
	require.Len(t, run.Results, 1)
	assert.Equal(t, quality.Error, run.Results[0].Verdict)
	assert.Contains(t, run.Results[0].Message, "begun 3 times")
}

func TestARuleThatComesBackStartsAnew(t *testing.T) {
	w := newWorld(t)
	orders := w.table("shop", "shop.orders")
	rule := lo.Must(w.Define(w.ctx, orders, idIsSet, true))[0]
	open := func() (count int) {
		lo.Must0(w.db.Pool().QueryRow(w.ctx, "SELECT count(*) FROM incidents WHERE closed_at IS NULL").Scan(&count))
		return count
	}
	lo.Must0(w.store.Record(w.ctx, tenant, []quality.Result{{Rule: rule, At: time.Now(), Verdict: quality.Fail}}))
	assert.Equal(t, 1, open())
	lo.Must0(w.Remove(w.ctx, rule))
	assert.Zero(t, open())
	assert.Equal(t, rule, lo.Must(w.Define(w.ctx, orders, idIsSet, false))[0])
	lo.Must0(w.store.Record(w.ctx, tenant, []quality.Result{{Rule: rule, At: time.Now(), Verdict: quality.Error}}))
	assert.Zero(t, open())
}

func TestOnlyAWriteThatATriggerAsksForQueuesARun(t *testing.T) {
	w := newWorld(t)
	orders, buyers := w.table("shop", "shop.orders"), w.table("shop", "shop.buyers")
	write := func() {
		w.exec(`INSERT INTO runs (tenant, id, task_id, parent_id, external_id, state, first_at, error, inputs, outputs, activity)
			VALUES ($1, gen_random_uuid(), gen_random_uuid(), gen_random_uuid(), '', 'COMPLETED', now(), '', '[]', $2, '{}')`,
			tenant, fmt.Sprintf(`[{"name": %q}, {"name": %q}]`, orders, buyers))
	}
	write()
	assert.Nil(t, w.claim(time.Hour))
	lo.Must0(w.SetTriggers(w.ctx, orders, rules.Triggers{AfterWrites: true}))
	write()
	assert.Equal(t, orders, w.claim(time.Hour).Dataset)
	assert.Nil(t, w.claim(time.Hour))
}
