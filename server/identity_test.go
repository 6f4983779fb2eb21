package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/server"
)

// holding returns the server as the holder of a token sees it.
func (a api) holding(token string) api { return a.as(catalog.Tenant(token)) }

func (a api) mutate(format string, args ...any) reply {
	a.t.Helper()
	return a.try("mutation { "+fmt.Sprintf(format, args...)+" }", nil)
}

// find returns the text under a key in an answer that has no errors.
func find(t testing.TB, r reply, key string) string {
	t.Helper()
	require.Empty(t, r.Errors)
	match := regexp.MustCompile(`"` + key + `":"([^"]+)"`).FindSubmatch(r.Data)
	require.NotNil(t, match, "%s", r.Data)
	return string(match[1])
}

// user adds a user to acme, and returns its id and a token.
func (a api) user(name, userFields, tokenFields string) (string, api) {
	a.t.Helper()
	id := find(a.t, a.mutate(`createUser(input: {name: %q, %s}) { user { id } }`, name, userFields), "id")
	return id, a.holding(find(a.t, a.mutate(`createToken(input: {user: %q, name: "test", %s}) { secret }`, id, tokenFields), "secret"))
}

func (a api) permissions() string {
	a.t.Helper()
	var data struct {
		Viewer struct{ Permissions []string }
	}
	require.NoError(a.t, json.Unmarshal(a.must(`{ viewer { permissions } }`, nil).Data, &data))
	return strings.Join(data.Viewer.Permissions, " ")
}

func requireDenied(t testing.TB, r reply, cause string) {
	t.Helper()
	requireError(t, r, http.StatusOK, catalog.CodeForbidden, cause)
}

func (a api) requireRefused() {
	a.t.Helper()
	requireError(a.t, a.post("/graphql", ping), http.StatusUnauthorized, catalog.CodeForbidden, "the token is not valid")
}

func TestATokenEnds(t *testing.T) {
	a := newAPI(t)
	id, holder := a.user("analyst", "roles: EDITOR", "")
	assert.Equal(t, "IDENTIFY READ READ_DATA OWN REQUEST_ACCESS EDIT", holder.permissions())
	listed := a.must(fmt.Sprintf(`{ tokens(user: %q) { nodes { id lastUsedAt } } }`, id), nil)
	find(t, listed, "lastUsedAt")
	var stored string
	require.NoError(t, a.db.Pool().QueryRow(t.Context(), `SELECT string_agg(t::text || encode(hash, 'escape'), '') FROM tokens t`).Scan(&stored))
	assert.NotContains(t, stored, string(holder.tenant))

	update := func(fields string) {
		require.Empty(t, a.mutate(`updateUser(input: {user: %q, %s}) { __typename }`, id, fields).Errors)
	}
	update("roles: VIEWER")
	assert.Equal(t, "IDENTIFY READ READ_DATA OWN REQUEST_ACCESS", holder.permissions(), "no more than its holder has now")
	update("roles: ADMIN")
	assert.Equal(t, "IDENTIFY READ READ_DATA OWN REQUEST_ACCESS EDIT", holder.permissions(), "no more than its scopes")
	update("disabled: true")
	holder.requireRefused()
	update("disabled: false")
	holder.permissions()
	require.Empty(t, a.mutate(`revokeToken(input: {token: %q}) { __typename }`, find(t, listed, "id")).Errors)
	holder.requireRefused()

	_, expired := a.user("former", "roles: VIEWER", "")
	_, err := a.db.Pool().Exec(t.Context(), `UPDATE tokens SET expires_at = now() - interval '1 second' WHERE kind = 'API'`)
	require.NoError(t, err)
	expired.requireRefused()

	require.NoError(t, a.tokens.InstallAdmin(t.Context(), auth.DemoTenant, "of-the-demo"))
	a.holding("of-the-demo").requireRefused()
}

func TestNobodyRaisesTheirOwnRights(t *testing.T) {
	a := newAPI(t)
	end := time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	self, narrow := a.user("deputy", "roles: ADMIN", fmt.Sprintf("scopes: [ADMINISTER, MANAGE_TOKENS, OWN], expiresAt: %q", end))
	other, viewer := a.user("analyst", "roles: VIEWER", "scopes: MANAGE_TOKENS")
	builtIn := catalog.NewUserID(acme, "admin")

	requireDenied(t, viewer.mutate(`createMyToken(input: {name: "more", scopes: EDIT}) { secret }`), "not [EDIT]")
	requireDenied(t, viewer.mutate(`createMyToken(input: {name: "more", scopes: OWN}) { secret }`), "not [OWN]")
	requireDenied(t, a.mutate(`createToken(input: {user: %q, name: "more", scopes: EDIT}) { secret }`, other), "not [EDIT]")
	requireDenied(t, a.mutate(`createMyToken(input: {name: "more", scopes: OPERATE}) { secret }`), "not [OPERATE]")
	requireDenied(t, narrow.mutate(`createToken(input: {user: %q, name: "more", scopes: GOVERN}) { secret }`, builtIn), "not [GOVERN]")
	requireDenied(t, narrow.mutate(`createUser(input: {name: "puppet", roles: STEWARD}) { __typename }`), "EDIT GOVERN]")
	requireDenied(t, narrow.mutate(`updateUser(input: {user: %q, roles: AUDITOR}) { __typename }`, other), "AUDIT]")
	requireDenied(t, narrow.mutate(`updateUser(input: {user: %q, disabled: true}) { __typename }`, self), "its caller")
	assert.Equal(t, end, find(t, narrow.mutate(`createMyToken(input: {name: "heir"}) { token { expiresAt } }`), "expiresAt"))

	deputys := find(t, narrow.must(`{ myTokens { nodes { id } } }`, nil), "id")
	requireError(t, viewer.mutate(`revokeMyToken(input: {token: %q}) { __typename }`, deputys), http.StatusOK, catalog.CodeNotFound, "does not exist")

	requireDenied(t, narrow.mutate(`updateUser(input: {user: %q, disabled: true}) { __typename }`, builtIn), "locked out")
	requireError(t, narrow.mutate(`revokeToken(input: {token: %q}) { __typename }`, find(t, a.must(`{ myTokens { nodes { id } } }`, nil), "id")),
		http.StatusOK, catalog.CodeConflict, "locked out")
	assert.Equal(t, 9, strings.Count(a.log.String(), "msg=denied"))
}

func TestAnOwnersRights(t *testing.T) {
	a := newAPI(t)
	owner := func(name, fields string) string {
		return find(t, a.mutate(`upsertOwner(input: {name: %q, kind: TEAM, %s}) { owner { id } }`, name, fields), "id")
	}
	top := owner("data", "")
	team := owner("finance", fmt.Sprintf("parent: %q", top))
	below := owner("payroll", fmt.Sprintf("parent: %q", team))
	dataset := func(name, owner string) string {
		id := find(t, a.mutate(`upsertDatasets(input: {source: "dw", platform: "mysql", name: %q}) { datasets { id } }`, name), "id")
		require.Empty(t, a.mutate(`assignOwner(input: {targets: %q, owner: %q}) { __typename }`, id, owner).Errors)
		return id
	}
	ours, ofAbove, ofBelow := dataset("ours", team), dataset("above", top), dataset("below", below)
	require.Empty(t, a.mutate(`collect(input: {source: "dw", collector: "c", changes: {dataset: {name: "claimed", owners: {name: "finance"}},
		fingerprint: {description: "1", partitions: "", volume: ""}}}) { __typename }`).Errors)
	collected := a.must(`{ dataset(name: "claimed") { id owners { origin } } }`, nil)
	require.Equal(t, "COLLECTED", find(t, collected, "origin"))

	inTeam := fmt.Sprintf("owners: %q, ", team)
	_, member := a.user("member", inTeam+"roles: VIEWER", "")
	_, namesake := a.user("finance", "roles: VIEWER", "")
	_, readOnly := a.user("read-only", inTeam+"roles: VIEWER", "scopes: READ")
	_, ingester := a.user("ingester", inTeam+"roles: [VIEWER, INGESTER]", "")
	for _, test := range []struct {
		why     string
		caller  api
		dataset string
		owns    bool
	}{
		{"its team's", member, ours, true},
		{"of the team above", member, ofAbove, true},
		{"of a team below", member, ofBelow, false},
		{"only by its source's word", member, find(t, collected, "id"), false},
		{"no id", member, "ours", false},
		{"by name alone", namesake, ours, false},
		{"outside the token's scopes", readOnly, ours, false},
		{"able to fold datasets", ingester, ours, false},
	} {
		assert.JSONEq(t, fmt.Sprintf(`{"viewer": {"owns": %t}}`, test.owns),
			string(test.caller.must(fmt.Sprintf(`{ viewer { owns(target: %q) } }`, test.dataset), nil).Data), test.why)
		r := test.caller.try(`mutation ($input: TagsInput!) { ...Hidden } fragment Hidden on Mutation { other: addTags(input: $input) { __typename } }`,
			object{"input": object{"dataset": test.dataset, "tags": test.why}})
		if test.owns {
			assert.Empty(t, r.Errors, test.why)
		} else {
			requireDenied(t, r, "an owner's rights")
		}
	}
	assert.JSONEq(t, `{"dataset": {"tags": ["its team's"]}}`, string(a.must(`{ dataset(name: "ours") { tags } }`, nil).Data))
	requireDenied(t, member.mutate(`assignOwner(input: {targets: %q, owner: %q}) { __typename }`, ofBelow, team), "GOVERN")
}

func TestTheOperatorLetsATenantBackIn(t *testing.T) {
	a := newAPI(t)
	require.NoError(t, a.tokens.InstallAdmin(t.Context(), catalog.DefaultTenant, "default"))
	operator := a.as(catalog.DefaultTenant)
	a.permissions()
	renewed := a.holding(find(t, operator.mutate(`replaceAdminToken(input: {name: "acme"}) { adminToken }`), "adminToken"))
	a.requireRefused()
	assert.Equal(t, "acme", find(t, renewed.must(`{ viewer { tenant } }`, nil), "tenant"))
	for operation, code := range map[string]catalog.Code{
		`createTenant(input: {name: "acme"})`:         catalog.CodeConflict,
		`createTenant(input: {name: "demo"})`:         catalog.CodeInvalid,
		`createTenant(input: {name: "A b"})`:          catalog.CodeInvalid,
		`replaceAdminToken(input: {name: "default"})`: catalog.CodeConflict,
		`replaceAdminToken(input: {name: "nobody"})`:  catalog.CodeNotFound,
	} {
		requireError(t, operator.mutate("%s { adminToken }", operation), http.StatusOK, code, "")
	}
	assert.JSONEq(t, `{"tenants": {"nodes": [{"name": "acme"}, {"name": "default"}, {"name": "rival"}]}}`, string(operator.must(`{ tenants { nodes { name } } }`, nil).Data))
}

func TestIntrospectionShowsTheRules(t *testing.T) {
	described := newAPI(t).must(`{ __schema { mutationType { fields { description } } } }`, nil).Data
	assert.Contains(t, string(described), "Needs EDIT, or an owner's rights over `input.dataset`.")
}

func TestALargeRequestOverTheRateLimitIsReadBeforeItIsRefused(t *testing.T) {
	a := newAPI(t).with(func(c *server.Config) { c.RateLimit = 1 })
	handler := server.New(a.config).Handler
	for _, accept := range []string{"application/json", "text/event-stream"} {
		var body *strings.Reader
		require.Eventually(t, func() bool {
			body = strings.NewReader(ping + strings.Repeat(" ", 1<<19))
			request, recorder := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/graphql", body), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer acme")
			request.Header.Set("Accept", accept)
			handler.ServeHTTP(recorder, request)
			return recorder.Code == http.StatusTooManyRequests
		}, time.Minute, time.Millisecond)
		assert.Zero(t, body.Len(), "or else its connection is cut, and the client cannot tell that nothing ran")
	}
}

func TestEachTokenHasItsOwnRateLimit(t *testing.T) {
	a := newAPI(t).with(func(c *server.Config) { c.RateLimit = 1 })
	for target, status := range map[string]int{"/graphql": http.StatusTooManyRequests, "/api/v1/lineage/batch": http.StatusServiceUnavailable} {
		r := a.post(target, "[]")
		for sent := 1; r.Code != status && sent < 1000; sent++ {
			r = a.post(target, "[]")
		}
		requireError(t, r, status, catalog.CodeLimitExceeded, "1 a second")
		assert.Equal(t, "1", r.Header().Get("Retry-After"))
	}
	assert.Equal(t, http.StatusOK, a.as(rival).post("/graphql", ping).Code)
}
