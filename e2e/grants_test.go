package e2e

import (
	"context"
	"fmt"
	"net/url"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// addLogin creates a role without rights until the test ends. It returns the role's name, and a way to run SQL as it.
func (d shopDatabase) addLogin(user string) (string, func(sql string) error) {
	role, ctx := d.name+"_"+user, context.WithoutCancel(d.t.Context())
	d.execute("CREATE ROLE " + role + " LOGIN PASSWORD 'secret'")
	d.t.Cleanup(func() { require.NoError(d.t, lo.T2(d.conn.Exec(ctx, "DROP OWNED BY "+role+"; DROP ROLE "+role)).B) })
	location := lo.Must(url.Parse(d.url))
	location.User = url.UserPassword(role, "secret")
	return role, func(sql string) error {
		conn, err := pgx.Connect(ctx, location.String())
		require.NoError(d.t, err)
		defer conn.Close(ctx)
		return lo.T2(conn.Exec(ctx, sql)).B
	}
}

// tieAccount says that an account in the source "shop" is a user's.
func (s *server) tieAccount(account, holder string) {
	s.t.Helper()
	s.query(fmt.Sprintf(`mutation { setAccessAccount(input: {source: "shop", account: %q, holder: %q}) { __typename } }`, account, holder), nil, nil)
}

// requestAccess returns the id of a request for some columns, or for the whole table.
func (s *server) requestAccess(dataset string, seconds int, columns ...string) string {
	s.t.Helper()
	var data struct {
		RequestAccess struct{ Request struct{ ID string } }
	}
	s.query(`mutation ($input: RequestAccessInput!) { requestAccess(input: $input) { request { id } } }`,
		object{"input": object{"dataset": dataset, "columns": columns, "seconds": seconds, "reason": "To answer a complaint"}}, &data)
	return data.RequestAccess.Request.ID
}

// decideAccess runs approveAccess, rejectAccess or revokeAccess.
func (s *server) decideAccess(mutation, request string) {
	s.t.Helper()
	s.query(fmt.Sprintf(`mutation { %s(input: {request: %q}) { __typename } }`, mutation, request), nil, nil)
}

func (s *server) awaitAccess(request, state string) {
	s.t.Helper()
	s.until("the request is "+state, func() bool {
		return s.text(fmt.Sprintf(`{ accessRequest(id: %q) { state } }`, request), "accessRequest.state") == state
	})
}

func TestAccessIsGrantedAndTakenAway(t *testing.T) {
	t.Parallel()
	shop := newShopDatabase(t, `CREATE TABLE people (id int, phone text, city text); CREATE TABLE calls (phone text); CREATE TABLE report (n bigint)`)
	account, asAnn := shop.addLogin("ann")
	record := []string{"HEADWATER_POSTGRES_URL=" + testenv.PostgresURL(t), "SOURCE_SHOP=" + shop.url, "HEADWATER_ALLOW_ENV=SOURCE_*"}
	s := startServer(t, sharing(record...))
	require.Equal(t, "SUCCEEDED", s.runSchedule(s.setSchedule("shop", nil), nil).State)
	s.query(`mutation { installStarterClassifications { __typename }
		setConnection(input: {source: "shop", use: GRANT, address: {via: VARIABLE, value: "SOURCE_SHOP"}}) { __typename } }`, nil, nil)
	s.settle()
	people := s.text(fmt.Sprintf(`{ dataset(name: "%s.public.people") { id } }`, shop.name), "dataset.id")
	ann, sam, sue := s.addUser("ann", "roles: STEWARD").token, s.addUser("sam", "roles: STEWARD").token, s.addUser("sue", "roles: STEWARD").token
	s.tieAccount(account, "ann")

	require.ErrorContains(t, asAnn("SELECT phone FROM people"), "permission denied")
	long := s.as(ann).requestAccess(people, 3600, "phone")
	assert.Equal(t, []string{"FORBIDDEN"}, s.as(ann).graphql(fmt.Sprintf(`mutation { approveAccess(input: {request: %q}) { __typename } }`, long), nil).codes())
	s.as(sam).decideAccess("approveAccess", long)
	s.awaitAccess(long, "PENDING")
	s.as(sue).decideAccess("approveAccess", long)
	s.awaitAccess(long, "GRANTED")
	require.NoError(t, asAnn("SELECT phone FROM people"))
	require.ErrorContains(t, asAnn("SELECT city FROM people"), "permission denied")

	shop.execute("GRANT SELECT ON report TO PUBLIC")
	s.query(`mutation { collectAccessGrants(input: {source: "shop"}) { __typename } }`, nil, nil)
	listed := func() bool {
		return string(s.query(`{ accessListings { pending } }`, nil, nil).Data) == `{"accessListings":[{"pending":false}]}`
	}
	s.until("the grants are listed", listed)
	assert.Contains(t, string(s.query(`{ accessGrants(approved: false, first: 1000) { nodes { grantee everyone object } } }`, nil, nil).Data),
		fmt.Sprintf(`{"grantee":"PUBLIC","everyone":true,"object":"%s.public.report"}`, shop.name))
	approved := s.text(fmt.Sprintf(`{ accessGrants(dataset: %q, approved: true) { nodes { id } } }`, people), "accessGrants.nodes.id")
	assertImpactOfLosingPhone(s, shop.name, account, long, approved, people)

	// What one server granted, another takes away, even if the first is killed.
	short := s.as(ann).requestAccess(people, 2, "city")
	s.as(sam).decideAccess("approveAccess", short)
	s.until("it has been granted", func() bool {
		return string(s.query(fmt.Sprintf(`{ accessRequest(id: %q) { grantedAt } }`, short), nil, nil).Data) != `{"accessRequest":{"grantedAt":null}}`
	})
	s.signal(syscall.SIGKILL)
	s.start()
	s.awaitAccess(short, "EXPIRED")
	require.ErrorContains(t, asAnn("SELECT city FROM people"), "permission denied")
	require.NoError(t, asAnn("SELECT phone FROM people"))

	s.as(sam).decideAccess("revokeAccess", long)
	s.awaitAccess(long, "REVOKED")
	require.ErrorContains(t, asAnn("SELECT phone FROM people"), "permission denied")
}

func assertImpactOfLosingPhone(s *server, database, account, request, grant, people string) {
	at := time.Now().Add(-time.Hour)
	s.query(`mutation ($database: String, $account: String, $at: Time!, $now: Time!) {
		a: submitSql(input: {source: "shop", dialect: POSTGRES, database: $database, task: "count", sql: "INSERT INTO report SELECT count(phone) FROM calls"}) { changed }
		b: submitSql(input: {source: "shop", dialect: POSTGRES, database: $database, task: "export", sql: "SELECT phone FROM people"}) { changed }
		c: submitSql(input: {source: "shop", dialect: POSTGRES, database: $database, task: "cities", sql: "SELECT city FROM people"}) { changed }
		recordUsage(input: {source: "shop", feed: "log", id: "1", dialect: POSTGRES, covers: {from: $at, to: $now}, executions: [
			{at: $at, database: $database, user: $account, count: 3, sql: "INSERT INTO calls SELECT phone FROM people"},
			{at: $at, database: $database, user: $account, sql: "SELECT id FROM people"},
			{at: $at, database: $database, user: "other", sql: "SELECT phone FROM people"},
			{at: $at, database: $database, user: "boss", sql: "SELECT n FROM report"}]}) { unread } }`,
		object{"database": database + ".public", "account": account, "at": at, "now": time.Now()}, nil)
	s.settle()
	const fields = `{ columns complete uncovered { source { name } } tasks { nodes { reach task { name } } } users { nodes { reach name reads dataset { name } } } }`
	want := fmt.Sprintf(`{"columns": ["phone"], "complete": false, "uncovered": [{"source": {"name": "shop"}}],
		"tasks": {"nodes": [{"reach": "DIRECT", "task": {"name": "log/log/%[1]s.public.calls"}},
			{"reach": "DOWNSTREAM", "task": {"name": "count"}}, {"reach": "POSSIBLE", "task": {"name": "export"}}]},
		"users": {"nodes": [{"reach": "DIRECT", "name": %[2]q, "reads": 3, "dataset": {"name": "%[1]s.public.people"}},
			{"reach": "DOWNSTREAM", "name": "boss", "reads": 1, "dataset": {"name": "%[1]s.public.report"}}]}}`, database, account)
	assert.JSONEq(s.t, fmt.Sprintf(`{"accessRequest": {"impact": %s}, "accessGrantImpact": %[1]s}`, want), string(s.query(fmt.Sprintf(
		`{ accessRequest(id: %q) { impact %s } accessGrantImpact(grant: %q, dataset: %q) %[2]s }`, request, fields, grant, people), nil, nil).Data))
}
