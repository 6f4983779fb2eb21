package pgmaturity_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgauth"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmaturity"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

const house = `name: house
title: House rules
levels: [Start, Planned, Collected, Described]
domains:
  - key: all
    title: All
    controls:
      - {key: plan, level: 2, title: Planned, guidance: Plan., validDays: 30}
      - {key: feed, level: 3, title: Collected, guidance: Collect., measure: collected, atLeast: 100%}
      - {key: docs, level: 4, title: Described, guidance: Describe., measure: described, atLeast: 100%}
`

// world is one tenant on a real PostgreSQL, with the framework "house" and the team "sales", which owns nothing.
type world struct {
	*maturity.Service

	t               *testing.T
	db              *postgres.DB
	store           *pgmaturity.Store
	governance      *governance.Service
	tenant          catalog.Tenant
	now             time.Time
	sales           catalog.OwnerID
	member, steward context.Context //nolint:containedctx // Each stands for a caller.
}

// inWorlds runs each case in a tenant of its own, side by side in one record.
func inWorlds(t *testing.T, cases map[string]func(*world)) {
	t.Parallel()
	db := pgtest.Open(t)
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := &world{t: t, db: db, store: pgmaturity.New(db), governance: governance.New(pggovernance.New(db)), tenant: catalog.Tenant(name), now: time.Now()}
			identities := auth.New(pgauth.New(db), nil, slog.New(slog.DiscardHandler))
			w.must(identities.InstallAdmin(t.Context(), w.tenant, name))
			w.Service = maturity.New(w.store, identities, func() time.Time { return w.now })
			w.sales = w.owner("sales", governance.Team, catalog.OwnerID{})
			w.member, w.steward = w.user("member", auth.Viewer, w.sales), w.user("steward", auth.Steward)
			w.must(errOf(w.Load(w.steward, house, false)))
			run(w)
		})
	}
}

func errOf[T any](_ T, err error) error { return err }

func (w *world) must(err error) {
	w.t.Helper()
	require.NoError(w.t, err)
}

func (w *world) refused(err error, code catalog.Code, cause string) {
	w.t.Helper()
	require.ErrorContains(w.t, err, cause)
	require.Equal(w.t, code, catalog.CodeOf(err))
}

func (w *world) owner(name string, kind governance.OwnerKind, parent catalog.OwnerID) catalog.OwnerID {
	return lo.Must(w.governance.UpsertOwner(w.t.Context(), w.tenant, governance.OwnerChange{Name: name, Kind: kind, Parent: &parent}))
}

// user stores a person's user, or ties it anew, and returns a context in which it calls.
func (w *world) user(name string, role auth.Role, owners ...catalog.OwnerID) context.Context {
	user := auth.User{Tenant: w.tenant, ID: catalog.NewUserID(w.tenant, name), Name: name, Kind: auth.Person, Roles: []auth.Role{role}, Owners: owners}
	w.must(pgauth.New(w.db).Write(w.t.Context(), w.tenant, func(tx auth.Tx) error { return tx.SaveUser(w.t.Context(), user) }))
	return auth.WithPrincipal(w.t.Context(), auth.Principal{
		Tenant: w.tenant, Name: name, Permissions: user.Permissions(), User: user, Token: auth.Token{ID: catalog.TokenID{1}},
	})
}

// madeBy returns a caller with a token that another user has made.
func madeBy(ctx context.Context, maker string) context.Context {
	caller := auth.PrincipalOf(ctx)
	caller.Token.Makers = []string{maker}
	return auth.WithPrincipal(ctx, caller)
}

// give has the team own a new table.
func (w *world) give(table string) {
	w.must(errOf(ingest.New(pgingest.New(w.db), ingest.Options{}).UpsertDatasets(w.t.Context(), w.tenant,
		[]ingest.DatasetInput{{Source: "db", Platform: "mysql", Name: table}})))
	targets := governance.Targets{Datasets: []catalog.DatasetID{catalog.NewDatasetID(w.tenant, "db", table)}}
	w.must(w.governance.AssignOwner(w.t.Context(), w.tenant, targets, w.sales, governance.Technical))
}

func (w *world) claim(control string) maturity.Claim {
	return maturity.Claim{Team: w.sales, Framework: "house", Control: control, Evidence: "See the wiki"}
}

func (w *world) attest(caller context.Context, control string) catalog.AttestationID {
	w.t.Helper()
	a, err := w.Attest(caller, w.claim(control))
	w.must(err)
	return a.ID
}

func (w *world) accept(caller context.Context, id catalog.AttestationID) error {
	return errOf(w.Review(caller, id, true, ""))
}

func (w *world) apply(level int) catalog.AssessmentID {
	return lo.Must(w.Apply(w.member, maturity.Application{Team: w.sales, Framework: "house", TargetLevel: level})).ID
}

func (w *world) result(caller context.Context) *maturity.Result {
	return lo.Must(w.Results(caller, lo.Must(w.Framework(caller, "house")).Framework, []catalog.OwnerID{w.sales}))[w.sales]
}

// stands checks the team's level, and the states of its first controls.
func (w *world) stands(level int, states ...maturity.ControlState) {
	w.t.Helper()
	result := w.result(w.member)
	require.Equal(w.t, states, lo.Times(len(states), func(i int) maturity.ControlState { return result.Domains[0].Controls[i].State }))
	require.Equal(w.t, level, result.Level)
}

func (w *world) pass(days int) { w.now = w.now.Add(time.Duration(days)*24*time.Hour + time.Second) }
