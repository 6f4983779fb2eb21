package access_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

const all = "id name phone"

func TestSources(t *testing.T) {
	t.Parallel()
	onEachEngine(t, map[string]func(*testing.T, *site){
		"a grant expires":                          expires,
		"overlapping requests":                     overlap,
		"earlier privileges stay":                  sparesEarlierPrivileges,
		"a refused grant is tried again":           retriesGrant,
		"a refused revocation is tried again":      retriesRevocation,
		"an outage":                                survivesOutage,
		"a worker dies":                            survivesDeath,
		"replicas share the work":                  sharesWork,
		"groups and missing accounts are refused":  refusesGroups,
		"a lost grant is made again":               mendsDrift,
		"a level rises before the grant":           regradesBeforeGranting,
		"a disabled holder loses its access":       followsDisabledHolder,
		"a listing tells what nobody approved":     listsGrants,
		"statements work by hand":                  givesWorkingStatements,
		"a grant ends in quarantine":               endsInQuarantine,
		"a purge ends every request":               endsWithPurge,
		"a quarantine waits for a person":          suspendsByHand,
		"postgres: a grant follows its table":      followsRename,
		"postgres: another grantor's grant stays":  sparesOtherGrantors,
		"postgres: half a grant is taken back":     takesBackHalf,
		"mysql: settings change who can read":      followsServerSettings,
		"mysql: a dropped column holds nothing up": survivesDroppedColumn,
	})
}

func expires(t *testing.T, s *site) {
	assert.Empty(t, s.reads())
	id := value(s.Ask(s.ann, access.Ask{Dataset: s.dataset, Columns: []string{"phone", "id"}, Seconds: 1, Reason: "to call"}))(t).ID
	assert.Equal(t, access.Approved, s.approve(s.olga, id).State)
	assert.Empty(t, s.inForce())
	s.must(s.Reconcile(t.Context()))
	granted := s.get(id)
	require.Equal(t, time.Second, granted.ExpiresAt.Sub(*granted.GrantedAt))
	if granted.State == access.Granted { // On a slow machine, the second may be over.
		assert.Equal(t, "id phone", s.reads())
	}

	time.Sleep(time.Until(*granted.ExpiresAt))
	s.must(s.Reconcile(t.Context()))
	assert.Equal(t, access.Expired, s.get(id).State)
	assert.Equal(t, new(false), s.get(id).Ending.Retained)
	assert.Empty(t, s.reads())
	assert.Empty(t, s.inForce())
	assert.Equal(t, []string{"approve", "grant", "end", "expire"}, s.audited())
	assert.Equal(t, []string{"{} idle"}, s.texts("SELECT ledger::text || ' ' || coalesce(due_at::text, 'idle') FROM access_seats WHERE tenant = $1"))
	s.either("GRANT SELECT ON {table} TO {ann}", "")
	assert.Empty(t, s.reads(), "USAGE is gone too")
}

func overlap(t *testing.T, s *site) {
	first, second := s.allow("id", "name"), s.allow("name", "phone")
	whole, third := s.allow(), s.allow("id")
	assert.Equal(t, []string{"all", "{id,name}", "{id}", "{name,phone}"}, slices.Sorted(slices.Values(s.inForce())))
	assert.Equal(t, []string{}, value(s.LostColumns(t.Context(), s.tenant, s.get(second)))(t))

	assert.Equal(t, new(false), s.revoke(second).Ending.Retained, "what other requests give is ours")
	assert.Equal(t, all, s.reads())
	assert.Equal(t, []string{"phone"}, value(s.LostColumns(t.Context(), s.tenant, s.get(whole)))(t))
	for _, step := range []lo.Tuple2[catalog.AccessRequestID, string]{{A: whole, B: "id name"}, {A: first, B: "id"}, {A: third}} {
		assert.Equal(t, access.Revoked, s.revoke(step.A).State)
		assert.Equal(t, step.B, s.reads())
	}
}

func sparesEarlierPrivileges(t *testing.T, s *site) {
	s.either("GRANT USAGE ON SCHEMA {space} TO {ann}", "")
	s.sql("GRANT SELECT (name) ON {table} TO {ann} WITH GRANT OPTION")
	for _, columns := range [][]string{nil, {"id", "name"}, {"name"}} {
		assert.Equal(t, new(true), s.revoke(s.allow(columns...)).Ending.Retained)
		assert.Equal(t, "name", s.reads())
	}
	s.must(s.run(s.urlOf(s.annName, password), s.names.Replace("GRANT SELECT (name) ON {table} TO {x}_clerk")))

	id := s.allow("phone")
	s.sql("GRANT SELECT ON {table} TO {ann}")
	assert.Equal(t, new(true), s.revoke(id).Ending.Retained)
	assert.Equal(t, all, s.reads(), "a privilege that came meanwhile")
}

func retriesGrant(t *testing.T, s *site) {
	// PostgreSQL only warns an account that has the privilege without the option.
	s.sql("GRANT SELECT ON {table} TO {x}_clerk")
	s.connect(s.urlOf("{x}_clerk", password))
	id := s.allow()
	s.later()
	failed := s.get(id)
	assert.Equal(t, access.GrantFailed, failed.State)
	assert.Contains(t, failed.Failure, lo.Ternary(s.mysql, "GRANT command denied", "WITH GRANT OPTION"))
	assert.Nil(t, failed.GrantedAt)
	assert.Empty(t, s.inForce())
	assert.Empty(t, s.reads())

	s.sql("GRANT SELECT ON {table} TO {x}_clerk WITH GRANT OPTION")
	s.later()
	assert.Equal(t, access.Granted, s.get(id).State)
	assert.Empty(t, s.get(id).Failure)
	assert.Equal(t, all, s.reads())
	assert.Equal(t, access.Revoked, s.revoke(id).State)
	assert.Empty(t, s.reads())
	assert.Equal(t, []string{"approve", "grant FAILED", "grant", "end", "revoke"}, s.audited())
}

func retriesRevocation(t *testing.T, s *site) {
	id := s.allow()
	s.sql("GRANT SELECT ON {table} TO {x}_clerk")
	s.connect(s.urlOf("{x}_clerk", password))
	assert.Equal(t, access.RevocationFailed, s.revoke(id).State)
	assert.Equal(t, all, s.reads())
	assert.Empty(t, s.inForce())
	s.connect(s.adminURL)
	s.later()
	assert.Equal(t, access.Revoked, s.get(id).State)
	assert.Empty(t, s.reads())
}

func survivesOutage(t *testing.T, s *site) {
	granted := s.allow("id")
	// The server's refusal names the account, which here is also the password.
	secret := s.names.Replace("{x}_clerk")
	s.connect(s.urlOf(secret, secret))
	failed := s.allow("name")
	assert.Equal(t, access.Granted, s.get(granted).State)
	assert.Equal(t, access.GrantFailed, s.get(failed).State)
	assert.Contains(t, s.get(failed).Failure, "[hidden]")
	assert.NotContains(t, s.get(failed).Failure, secret)
	s.must(s.Survey(t.Context()))
	survey := value(s.store.Surveys(t.Context(), s.tenant))(t)[0]
	assert.Contains(t, survey.Failure, "[hidden]")
	assert.Nil(t, survey.CollectedAt)

	assert.Equal(t, access.RevocationFailed, s.revoke(granted).State)
	s.connect(s.adminURL)
	s.later()
	assert.Equal(t, "name", s.reads())
}

// mortal is a driver whose worker dies right after a change has reached the source.
type mortal struct {
	grant.Driver
	grant.Session

	die  func()
	dead bool
}

var errDead = errors.New("dead")

func (m *mortal) Open(ctx context.Context, url, database string, account grant.Account) (session grant.Session, err error) {
	m.Session, err = m.Driver.Open(ctx, url, database, account)
	return m, err
}

func (m *mortal) Held(ctx context.Context) ([]grant.Holding, error) {
	if m.dead {
		return nil, errDead
	}
	return m.Session.Held(ctx)
}

func (m *mortal) Grant(ctx context.Context, p []grant.Privilege) error {
	return m.after(m.Session.Grant(ctx, p))
}

func (m *mortal) Revoke(ctx context.Context, p []grant.Privilege) error {
	return m.after(m.Session.Revoke(ctx, p))
}

func (m *mortal) after(err error) error {
	m.dead = true
	m.die()
	return err
}

func survivesDeath(t *testing.T, s *site) {
	dyingReplica := func() {
		drivers := access.Drivers{}
		for engine, driver := range s.drivers {
			drivers[engine] = &mortal{Driver: driver, die: func() { s.exec("UPDATE access_seats SET turn = turn + 1 WHERE tenant = $1") }}
		}
		require.ErrorContains(t, access.New(s.store, s.auth, s.links, drivers).Reconcile(t.Context()), "taken over")
	}
	takeOver := func() {
		s.exec("UPDATE access_seats SET leased_until = '-infinity' WHERE tenant = $1")
		s.must(s.Reconcile(t.Context()))
	}
	s.sql("GRANT SELECT (name) ON {table} TO {ann}")
	s.either("GRANT USAGE ON SCHEMA {space} TO {ann}", "")
	id := s.approve(s.olga, s.ask(s.ann)).ID
	dyingReplica()
	s.must(s.Reconcile(t.Context()))
	assert.Equal(t, access.Approved, s.get(id).State, "the lease holds")
	takeOver()
	assert.Equal(t, access.Granted, s.get(id).State)

	value(s.Revoke(s.ann, id, ""))(t)
	dyingReplica()
	takeOver()
	assert.Equal(t, access.Revoked, s.get(id).State)
	assert.Equal(t, "name", s.reads(), "what it gave is gone, and what was there before is back")
}

func sharesWork(t *testing.T, s *site) {
	ids := lo.Map(strings.Fields(all), func(column string, _ int) catalog.AccessRequestID { return s.ask(s.ann, column) })
	var replicas sync.WaitGroup
	for i, id := range ids {
		replicas.Go(func() {
			assert.NoError(t, lo.T2(s.Approve(s.olga, id, "")).B)
			assert.NoError(t, s.Reconcile(t.Context()))
			if i > 0 {
				assert.NoError(t, lo.T2(s.Revoke(s.olga, id, "")).B)
				assert.NoError(t, s.Reconcile(t.Context()))
			}
		})
	}
	replicas.Wait()
	assert.Equal(t, []access.State{access.Granted, access.Revoked, access.Revoked},
		lo.Map(ids, func(id catalog.AccessRequestID, _ int) access.State { return s.get(id).State }))
	assert.Equal(t, "id", s.reads())
}

func refusesGroups(t *testing.T, s *site) {
	s.sql("GRANT {ann} TO {x}_clerk")
	id := s.allow()
	assert.Contains(t, s.get(id).Failure, "members, who would all get the access")
	assert.Empty(t, s.reads())
	s.either("DROP ROLE {ann}", "DROP USER {ann}")
	s.later()
	assert.Contains(t, s.get(id).Failure, "the source has no")
	assert.Equal(t, access.Revoked, s.revoke(id).State)
}

func mendsDrift(t *testing.T, s *site) {
	id := s.allow("id", "phone")
	ends := s.get(id).ExpiresAt
	s.sql("REVOKE SELECT (id) ON {table} FROM {ann}")
	s.later()
	assert.Equal(t, "id phone", s.reads())

	s.sql("REVOKE SELECT (phone) ON {table} FROM {ann}; ALTER TABLE {table} DROP COLUMN phone")
	s.later()
	assert.Equal(t, access.GrantFailed, s.get(id).State)
	assert.Equal(t, ends, s.get(id).ExpiresAt)
	assert.Equal(t, "id", s.reads())
}

func regradesBeforeGranting(t *testing.T, s *site) {
	id := s.approve(s.olga, s.ask(s.ann, "phone")).ID
	s.label("phone", governance.Confidential)
	s.exec("INSERT INTO outbox (consumer, tenant, entity_id) SELECT 'labeller', tenant, id::uuid FROM datasets WHERE tenant = $1")
	s.must(s.Reconcile(t.Context()))
	assert.Equal(t, access.Approved, s.get(id).State, "labels are pending")
	s.exec("DELETE FROM outbox WHERE tenant = $1")
	s.later()
	assert.Equal(t, access.Pending, s.get(id).State)
	assert.Empty(t, s.reads())
	s.approve(s.sam, id)
	s.must(s.Reconcile(t.Context()))
	assert.Equal(t, "phone", s.reads())
	assert.Equal(t, []string{"approve", "reopen", "approve", "grant"}, s.audited())
}

func followsDisabledHolder(t *testing.T, s *site) {
	id := s.allow()
	value(s.auth.UpdateUser(s.admin, catalog.NewUserID(s.tenant, "ann"), auth.UserChange{Disabled: new(true)}))(t)
	s.later()
	assert.Equal(t, access.Revoked, s.get(id).State)
	assert.Empty(t, s.reads())
}

// findings lists the source's grants, and describes those on the table that are for the test's own accounts.
func (s *site) findings(approved *bool) []string {
	s.must(s.Resurvey(s.t.Context(), s.tenant, s.source))
	s.must(s.Survey(s.t.Context()))
	require.Empty(s.t, value(s.store.Surveys(s.t.Context(), s.tenant))(s.t)[0].Failure)
	target := s.get(value(s.store.RequestPage(s.t.Context(), s.tenant, access.Filter{}, nil, 1))(s.t)[0].ID).Target
	filter := access.FindingFilter{Dataset: s.dataset, Database: target.Database, Approved: approved}
	short := strings.NewReplacer(s.annName, "ann", s.names.Replace("{x}_"), "", "@%", "")
	return lo.FilterMap(value(s.store.FindingPage(s.t.Context(), s.tenant, filter, access.FindingPosition{}, 1000))(s.t), func(f access.Finding, _ int) (string, bool) {
		ours := slices.DeleteFunc(f.Members, func(a grant.Account) bool { return !strings.Contains(a.Name, s.names.Replace("{x}")) })
		text := fmt.Sprintf("%s %s %s %s%v %s%v", f.Level, f.Standing, f.Kind, f.Scope, f.Columns, f.Grantee, ours)
		return strings.ReplaceAll(short.Replace(text), "[]", ""), f.Everyone || strings.Contains(text, s.names.Replace("{x}"))
	})
}

func listsGrants(t *testing.T, s *site) {
	s.allow("id", "name")
	s.label("phone", governance.Secret)
	s.label("name", governance.Confidential)
	s.sql("GRANT SELECT (phone) ON {table} TO {ann}; GRANT SELECT ON {table} TO {x}_role; GRANT {x}_role TO {x}_clerk")
	s.either("GRANT SELECT (id) ON {table} TO PUBLIC; GRANT pg_read_all_data TO {x}_role; ALTER TABLE {table} OWNER TO {x}_clerk",
		"GRANT SELECT ON `{x}%`.* TO {x}_clerk; GRANT SELECT ON `{x}\\_d_`.* TO {x}_role; GRANT SELECT ON `{x}\\_d\\_`.* TO {ann}")
	assert.Equal(t, lo.Ternary(s.mysql, []string{
		"SECRET UNAPPROVED GRANT SERVER admin",
		"SECRET UNAPPROVED GRANT DATABASE clerk",
		"SECRET UNAPPROVED GRANT DATABASE role[clerk]",
		"SECRET UNAPPROVED GRANT COLUMNS[phone] ann",
		"SECRET UNAPPROVED GRANT TABLE role[clerk]",
		"CONFIDENTIAL OUTGROWN GRANT COLUMNS[name] ann",
	}, []string{
		"SECRET UNAPPROVED GRANT SERVER pg_read_all_data[clerk]",
		"SECRET UNAPPROVED GRANT COLUMNS[phone] ann",
		"SECRET UNAPPROVED GRANT TABLE role[clerk]",
		"SECRET UNAPPROVED OWNERSHIP TABLE clerk",
		"CONFIDENTIAL OUTGROWN GRANT COLUMNS[name] ann",
		" UNAPPROVED GRANT COLUMNS[id] PUBLIC",
	}), s.findings(new(false)))
	assert.Equal(t, []string{" APPROVED GRANT COLUMNS[id] ann"}, s.findings(new(true)))

	s.sql("REVOKE SELECT ON {table} FROM {x}_role")
	assert.NotContains(t, s.findings(nil), "SECRET UNAPPROVED GRANT TABLE role[clerk]")
}

func (s *site) applyByHand(id catalog.AccessRequestID, waits, becomes access.State) {
	s.t.Helper()
	require.Equal(s.t, waits, s.get(id).State)
	for _, statement := range value(s.Statements(s.t.Context(), s.tenant, s.get(id)))(s.t)[id] {
		s.must(s.run(s.adminURL, statement))
	}
	require.Equal(s.t, becomes, value(s.Confirm(s.sam, id, waits))(s.t).State)
}

func givesWorkingStatements(t *testing.T, s *site) {
	s.must(s.links.Remove(t.Context(), s.tenant, s.source, "GRANT"))
	whole, some, more := s.allow(), s.allow("id"), s.allow("id", "name")
	assert.Empty(t, s.inForce())
	for _, id := range []catalog.AccessRequestID{whole, some, more} {
		s.applyByHand(id, access.Approved, access.Granted)
	}
	for _, step := range []lo.Tuple2[catalog.AccessRequestID, string]{{A: more, B: all}, {A: whole, B: "id"}, {A: some}} {
		s.applyByHand(s.revoke(step.A).ID, access.Revoking, access.Revoked)
		assert.Equal(t, step.B, s.reads())
	}
}

func followsRename(t *testing.T, s *site) {
	id := s.allow()
	s.sql("ALTER TABLE {table} RENAME TO old; CREATE TABLE {table} (LIKE {space}.old)")
	s.later()
	assert.Equal(t, all, s.reads())
	assert.Empty(t, s.readsOf("{space}.old"))

	s.sql("ALTER TABLE {table} RENAME TO older; ALTER TABLE {space}.older OWNER TO {x}_clerk; GRANT USAGE ON SCHEMA {space} TO PUBLIC")
	assert.Equal(t, access.Revoked, s.revoke(id).State)
	assert.Empty(t, s.readsOf("{space}.older"))
}

func sparesOtherGrantors(t *testing.T, s *site) {
	id := s.allow()
	s.sql(`GRANT SELECT ON {table} TO {x}_clerk WITH GRANT OPTION;
		SET ROLE {x}_clerk; GRANT SELECT ON {table} TO {ann}; GRANT USAGE ON SCHEMA {space} TO {ann}`)
	ended := s.revoke(id)
	assert.Equal(t, access.Revoked, ended.State)
	assert.Equal(t, new(true), ended.Ending.Retained)
	assert.Equal(t, all, s.reads())
}

func takesBackHalf(t *testing.T, s *site) {
	s.sql("GRANT SELECT ON {table} TO {x}_clerk; GRANT SELECT (id) ON {table} TO {x}_clerk WITH GRANT OPTION")
	s.connect(s.urlOf("{x}_clerk", password))
	assert.Equal(t, access.GrantFailed, s.get(s.allow("id", "phone")).State)
	assert.Empty(t, s.reads())
}

func survivesDroppedColumn(t *testing.T, s *site) {
	s.sql("GRANT SELECT (name, phone) ON {table} TO {ann}; ALTER TABLE {table} DROP COLUMN phone")
	assert.Equal(t, access.Revoked, s.revoke(s.allow()).State)
	assert.Equal(t, "name", s.reads())
}

func followsServerSettings(t *testing.T, s *site) {
	s.allow("id")
	s.connect(s.urlOf("{x}_clerk", password))
	t.Cleanup(func() {
		s.sql("REVOKE SELECT ON *.* FROM {ann}; SET GLOBAL partial_revokes = OFF, GLOBAL mandatory_roles = ''")
	})
	s.sql(`SET GLOBAL partial_revokes = ON, GLOBAL mandatory_roles = '{x}_role'; GRANT SELECT ON {space}.* TO {x}_role;
		GRANT SELECT ON *.* TO {ann}; REVOKE SELECT ON {space}.* FROM {ann}; GRANT SELECT ON {x}__b.* TO {x}_clerk`)
	assert.Equal(t, []string{" UNAPPROVED GRANT SERVER admin", " UNAPPROVED GRANT DATABASE role"}, s.findings(new(false)))
	ended := s.revoke(s.allow("id"))
	assert.Equal(t, new(true), ended.Ending.Retained, "every account has the role")
}
