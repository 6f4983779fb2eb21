package access_test

import (
	"context"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgownership"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/security/access"
)

// The source here is a Hive, so that nothing is granted without a person.
func TestApprovals(t *testing.T) {
	t.Parallel()
	record := pgtest.Open(t)
	for name, test := range map[string]func(*testing.T, *world){
		"the level decides":             levelDecides,
		"a level rises and falls":       levelMoves,
		"pending labels upstream":       waitsForLabels,
		"an edge that waits for review": countsUnreviewedEdges,
		"nobody approves their own":     refusesSelfApproval,
		"nor for their own account":     refusesHolder,
		"nor with a token of their own": refusesMadeTokens,
		"one person gives one step":     refusesSecondStep,
		"nor after changing the tree":   remembersTwins,
		"owners follow the tree":        followsOwnersTree,
		"a rule can give an owner":      followsOwnershipRules,
		"a steward stands in":           stewardStandsIn,
		"a person applies statements":   waitsForAPerson,
		"an approval lapses":            approvalLapses,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, record, "hive", "dw.Customers")
			w.tie("ann", "ann")
			test(t, w)
		})
	}
}

func (w *world) refuses(as context.Context, id catalog.AccessRequestID, reason string) {
	w.t.Helper()
	for _, decide := range []func(context.Context, catalog.AccessRequestID, string) (access.Request, error){w.Approve, w.Reject} {
		_, err := decide(as, id, "")
		require.ErrorContains(w.t, err, reason)
		assert.Equal(w.t, catalog.CodeForbidden, catalog.CodeOf(err))
	}
	assert.NotContains(w.t, w.inbox(as), id)
}

func (w *world) inbox(as context.Context) []catalog.AccessRequestID {
	return lo.Map(value(w.Inbox(as))(w.t), func(r access.Request, _ int) catalog.AccessRequestID { return r.ID })
}

func approvers(r access.Request) []access.Approver {
	return lo.Map(r.Steps, func(step access.Step, _ int) access.Approver { return step.Approver })
}

func levelDecides(t *testing.T, w *world) {
	level := func(columns ...string) governance.Level {
		return value(w.Terms(w.ann, w.dataset, columns))(t).Policy.Level
	}
	w.label("id", governance.Public)
	w.label("phone", governance.Secret)
	assert.Equal(t, governance.Public, level("ID"))
	assert.Equal(t, governance.Internal, level("id", "name"))
	assert.Equal(t, governance.Secret, level("id", "phone"))
	assert.Equal(t, governance.Secret, level())
	w.label("", governance.Restricted)
	assert.Equal(t, governance.Restricted, level("id"))

	_, err := w.Ask(w.ann, access.Ask{Dataset: w.dataset, Seconds: 7*86400 + 1, Reason: "long"})
	assert.Equal(t, catalog.CodeInvalid, catalog.CodeOf(err))
	id, admin := w.ask(w.ann), w.person("ada", auth.Admin)
	w.refuses(w.sam, id, "needs an owner")
	w.approve(w.olga, id)
	assert.Contains(t, w.inbox(w.sam), id)
	w.approve(w.sam, id)
	w.refuses(w.sue, id, "needs an admin")
	assert.Equal(t, access.Approved, w.approve(admin, id).State)
}

func levelMoves(t *testing.T, w *world) {
	id := w.ask(w.ann, "phone")
	w.must(w.SetPolicy(t.Context(), w.tenant, access.Policy{Level: governance.Restricted, Steps: []access.Approver{"STEWARD", "STEWARD"}, MaxSeconds: 60}))
	w.label("phone", governance.Restricted)
	r := w.approve(w.olga, id)
	assert.Equal(t, []access.Approver{"OWNER", "STEWARD", "STEWARD"}, approvers(r))
	assert.Equal(t, 60, r.Seconds)

	w.label("phone", governance.Public)
	r = w.approve(w.sam, id)
	assert.Equal(t, governance.Restricted, r.Level)
	assert.Equal(t, access.Pending, r.State)

	w.approve(w.sue, id)
	w.label("phone", governance.Secret)
	assert.Equal(t, access.Pending, value(w.Confirm(w.sam, id, access.Approved))(t).State)
	assert.Empty(t, w.inForce())
	assert.Equal(t, access.Revoking, value(w.Reject(w.person("ada", auth.Admin), id, ""))(t).State, "its statements may have been run")
}

func waitsForLabels(t *testing.T, w *world) {
	w.label("id", governance.Public)
	script := ingest.Script{Source: "db", Dialect: "HIVE", Task: "load", SQL: `CREATE TABLE dw.raw (a int, b string, c string);
		CREATE TABLE dw.apart (a int); INSERT INTO dw.customers SELECT * FROM dw.raw`}
	value(w.ingest.SubmitSQL(t.Context(), w.tenant, script))(t)
	pendingWith := func(marks string) bool {
		w.exec("DELETE FROM outbox WHERE tenant = $1")
		w.exec("INSERT INTO outbox (consumer, tenant, entity_id) " + marks + " AND tenant = $1")
		return value(w.store.LabelsPending(t.Context(), w.tenant, w.dataset))(t)
	}
	assert.False(t, pendingWith("SELECT 'labeller', tenant, id::uuid FROM datasets WHERE name = 'dw.apart'"))
	assert.True(t, pendingWith("SELECT 'resolver', tenant, id::uuid FROM tasks WHERE name = 'load'"))
	assert.True(t, pendingWith("SELECT 'labeller', tenant, id::uuid FROM datasets WHERE name = 'dw.raw'"))

	id, approved := w.ask(w.ann, "phone"), make(chan access.Request)
	go func() { approved <- lo.T2(w.Approve(w.olga, id, "")).A }()
	time.Sleep(200 * time.Millisecond)
	w.label("phone", governance.Confidential)
	if r := <-approved; r.State != "" { // On a slow machine, it has given up.
		assert.Equal(t, []access.Approver{"OWNER", "STEWARD"}, approvers(r))
	}
	assert.Equal(t, access.Pending, w.get(id).State)
}

func countsUnreviewedEdges(t *testing.T, w *world) {
	value(w.ingest.SubmitSQL(t.Context(), w.tenant, ingest.Script{Source: "db", Dialect: "HIVE", Task: "load", SQL: "INSERT INTO dw.customers SELECT * FROM dw.raw"}))(t)
	secret := value(w.govern.UpsertClassification(t.Context(), w.tenant, governance.ClassificationChange{Name: "card", Level: governance.Secret}))(t)
	w.must(w.govern.Classify(t.Context(), w.tenant, governance.Act{
		Place: governance.Place{Dataset: catalog.NewDatasetID(w.tenant, "db", "dw.raw"), Column: new("card")}, Classification: secret,
	}))
	assert.Equal(t, governance.Secret, value(w.Terms(w.ann, w.dataset, []string{"id"}))(t).Policy.Level)
}

func refusesSelfApproval(t *testing.T, w *world) {
	squad := value(w.govern.UpsertOwner(t.Context(), w.tenant, governance.OwnerChange{Name: "squad", Kind: governance.Team, Parent: &w.team}))(t)
	human := value(w.govern.UpsertOwner(t.Context(), w.tenant, governance.OwnerChange{Name: "Ada L", Kind: governance.Person}))(t)
	ada, again := w.person("ada", auth.Admin, squad, human), w.person("ada-2", auth.Steward, w.team, human)
	w.tie("ada", "ada")
	id := w.ask(ada)
	w.refuses(ada, id, "one's own request")
	w.refuses(again, id, "one's own request")
	w.refuses(w.admin, id, "needs a person")
	w.refuses(w.ann, id, "needs a part in the request")
	assert.Nil(t, value(w.Request(w.ann, id))(t))
	assert.Equal(t, access.Approved, w.approve(w.person("mate", auth.Viewer, squad), id).State)
	_, err := w.Confirm(ada, id, access.Approved)
	assert.ErrorContains(t, err, "one's own request")
}

func refusesHolder(t *testing.T, w *world) {
	ask := access.Ask{Dataset: w.dataset, Account: "olga", Seconds: 1, Reason: "a favour"}
	_, err := w.Ask(w.ann, ask)
	assert.ErrorContains(t, err, "tied to no user")
	w.tie("olga", "Olga")
	r := value(w.Ask(w.ann, ask))(t)
	assert.Equal(t, "olga", r.Holder)
	w.refuses(w.olga, r.ID, "one's own account")
	_, err = w.SetAccount(w.admin, w.source, "olga", "ann")
	assert.ErrorContains(t, err, "has an open request")
	assert.ErrorContains(t, w.RemoveAccount(t.Context(), w.tenant, w.source, "olga"), "has an open request")
}

func refusesMadeTokens(t *testing.T, w *world) {
	ada := w.person("ada", auth.Admin, w.team)
	w.person("deputy", auth.Admin)
	w.tie("ada", "ada")
	id := w.ask(ada)
	w.refuses(w.token(ada, "olga"), id, "had a hand in making")
	w.refuses(w.token(w.token(ada, "deputy"), "olga"), id, "had a hand in making")
	w.refuses(ada, w.ask(w.token(ada, "ann")), "the token that filed")

	forAda := value(w.Ask(w.ann, access.Ask{Dataset: w.dataset, Account: "ada", Seconds: 1, Reason: "a favour"}))(t)
	w.refuses(w.token(ada, "olga"), forAda.ID, "had a hand in making")
	w.approve(w.olga, id)
}

func refusesSecondStep(_ *testing.T, w *world) {
	w.label("", governance.Confidential)
	ada := w.person("ada", auth.Admin, w.team)
	id := w.approve(ada, w.ask(w.ann)).ID
	w.refuses(ada, id, "needs another person")
	w.refuses(w.token(ada, "sam"), id, "needs another person")
	w.refuses(ada, w.approve(w.token(ada, "olga"), w.ask(w.ann, "id")).ID, "needs another person")
}

func stewardStandsIn(t *testing.T, w *world) {
	w.tie("olga", "olga")
	assert.True(t, w.approve(w.sam, w.ask(w.olga)).Steps[0].StoodIn, "the only owner asks")

	w.label("", governance.Confidential)
	w.must(w.govern.UnassignOwner(t.Context(), w.tenant, governance.Targets{Datasets: []catalog.DatasetID{w.dataset}}, w.team, ""))
	id := w.ask(w.ann)
	w.refuses(w.person("auditor", auth.Auditor), id, "as no owner")
	w.approve(w.sam, id)
	w.refuses(w.sam, id, "needs another person")
	assert.Equal(t, access.Approved, w.approve(w.sue, id).State)
}

func waitsForAPerson(t *testing.T, w *world) {
	id := w.allow("Phone", "id")
	statements := func() []string { return value(w.Statements(t.Context(), w.tenant, w.get(id)))(t)[id] }
	assert.Equal(t, []string{"GRANT SELECT (`id`, `phone`) ON TABLE `dw`.`Customers` TO USER `ann`"}, statements())
	assert.Equal(t, access.Approved, w.get(id).State)
	assert.Empty(t, w.inForce())
	assert.Contains(t, w.inbox(w.olga), id)
	value(w.Confirm(w.olga, id, access.Approved))(t)
	assert.Equal(t, []string{"{id,phone}"}, w.inForce())

	w.exec(`UPDATE access_requests SET body = body || '{"expiresAt": "2020-01-01T00:00:00Z"}' WHERE tenant = $1`)
	w.must(w.Reconcile(t.Context()))
	assert.Empty(t, w.inForce())
	assert.Equal(t, []string{"REVOKE SELECT (`id`, `phone`) ON TABLE `dw`.`Customers` FROM USER `ann`"}, statements())
	_, err := w.Confirm(w.olga, id, access.Approved)
	assert.ErrorContains(t, err, "apply the statements that it has now")
	assert.Equal(t, access.Expired, value(w.Confirm(w.olga, id, access.Revoking))(t).State)
	assert.Equal(t, []string{"approve", "grant", "end", "expire"}, w.audited())
}

func approvalLapses(t *testing.T, w *world) {
	id := w.allow()
	w.exec(`UPDATE access_requests SET body = body || '{"approvedAt": "2020-01-01T00:00:00Z"}' WHERE tenant = $1`)
	w.later()
	assert.Equal(t, access.Expired, w.get(id).Ending.State)
}

func followsOwnersTree(t *testing.T, w *world) {
	upsert := func(change governance.OwnerChange) catalog.OwnerID {
		return value(w.govern.UpsertOwner(t.Context(), w.tenant, change))(t)
	}
	lena := governance.OwnerChange{Name: "Lena", Kind: governance.Person, Parent: &w.team}
	member := w.person("lena", auth.Viewer, upsert(lena))
	w.tie("olga", "olga")
	id := w.ask(w.olga)
	assert.Contains(t, w.inbox(member), id)
	w.refuses(w.sam, id, "needs an owner")

	lena.LeftAt = new(time.Now().Add(-time.Hour))
	upsert(lena)
	w.refuses(member, id, "needs a part in the request")
	assert.True(t, w.approve(w.sam, id).Steps[0].StoodIn, "nobody waits for a person who has left")
}

func followsOwnershipRules(t *testing.T, w *world) {
	w.must(w.govern.UnassignOwner(t.Context(), w.tenant, governance.Targets{Datasets: []catalog.DatasetID{w.dataset}}, w.team, ""))
	id := w.ask(w.ann)
	giveByRule := func(rights bool) {
		value(ownership.New(pgownership.New(w.db)).SetRule(t.Context(), w.tenant, ownership.RuleChange{Rule: ownership.Rule{
			Name: "dw", Selector: ownership.Selector{Source: "db", Database: "dw"}, OwnerID: w.team, Role: "TECHNICAL", GivesRights: rights,
		}}))(t)
	}
	giveByRule(false)
	w.refuses(w.olga, id, "needs a part in the request")
	giveByRule(true)
	w.refuses(w.sam, id, "needs an owner")
	assert.Equal(t, access.Approved, w.approve(w.olga, id).State)
}

func remembersTwins(t *testing.T, w *world) {
	human := governance.OwnerChange{Name: "Ada L", Kind: governance.Person}
	person := value(w.govern.UpsertOwner(t.Context(), w.tenant, human))(t)
	ada, again := w.person("ada", auth.Steward, w.team, person), w.person("ada-2", auth.Steward, w.team, person)
	w.tie("ada", "ada")
	w.label("", governance.Confidential)
	own, forAda := w.ask(ada), value(w.Ask(w.ann, access.Ask{Dataset: w.dataset, Columns: []string{"id"}, Account: "ada", Seconds: 1, Reason: "a favour"}))(t).ID
	begun := w.approve(ada, w.ask(w.ann)).ID

	// Any steward can change the tree.
	human.Kind = governance.Team
	value(w.govern.UpsertOwner(t.Context(), w.tenant, human))(t)
	w.refuses(again, own, "one's own request")
	w.refuses(again, forAda, "one's own account")
	w.refuses(again, begun, "needs another person")
}
