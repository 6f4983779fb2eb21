package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
)

func TestTheGoClient(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	t.Run("reads", func(t *testing.T) { clientReads(t, s) })
	t.Run("pages", func(t *testing.T) { clientPages(t, s) })
	t.Run("retries", func(t *testing.T) { clientRetries(t, s) })
	t.Run("errors", func(t *testing.T) { clientErrors(t, s) })
}

func collected[T any](t *testing.T, list client.List[T]) []T {
	t.Helper()
	all, err := list.Collect(t.Context())
	require.NoError(t, err)
	count, err := list.Count(t.Context())
	require.NoError(t, err)
	require.Len(t, all, count)
	return all
}

func clientReads(t *testing.T, s *server) {
	ctx, c := t.Context(), s.api()
	stored, err := c.UpsertDatasets(ctx, client.DatasetInput{
		Source: "dw", Platform: "mysql", Name: "shop.orders", Description: "One row for each order",
		Columns: []client.ColumnInput{{Name: "id", Type: "int"}, {Name: "amount", Type: "decimal"}},
	})
	require.NoError(t, err)
	orders := stored[0]
	_, err = c.UpsertDatasets(ctx, client.DatasetInput{Source: "dw", Name: "shop.orders", Tags: []string{"core"}})
	require.NoError(t, err)
	s.submitSQL("totals.sql", "CREATE TABLE shop.totals AS SELECT sum(amount) AS total FROM shop.orders")

	details, err := c.Describe(ctx, orders)
	require.NoError(t, err)
	assert.Equal(t, orders, details.Dataset)
	assert.Equal(t, "One row for each order", details.Description, "what an upsert leaves empty is kept")
	assert.Equal(t, []string{"core"}, details.Tags)
	assert.Equal(t, "decimal", details.Columns[1].Type)
	sources, err := c.Sources(ctx)
	require.NoError(t, err)
	assert.Equal(t, "mysql", sources[0].Platform)
	assert.Len(t, collected(t, c.SchemaHistory(orders))[0].Changes, 2)
	assert.Empty(t, collected(t, c.Partitions(orders)))
	assert.Equal(t, "shop.totals", collected(t, c.Neighbors(orders, client.DirectionDownstream))[0].Name)
	assert.Empty(t, collected(t, c.Neighbors(orders, client.DirectionUpstream)))
	assert.Equal(t, "totals.sql", collected(t, c.Edges(orders, client.DirectionDownstream))[0].Statement.Task.Name)

	task, err := c.Task(ctx, "", "totals.sql")
	require.NoError(t, err)
	assert.Equal(t, []client.TaskDetails{task}, collected(t, c.Tasks(client.TaskFilter{})))
	assert.Empty(t, collected(t, c.Tasks(client.TaskFilter{HasErrors: new(true)})))
	assert.Equal(t, []client.Dataset{orders}, collected(t, c.Statements(task.Task))[0].Inputs)

	_, err = c.SendEvents(ctx, []json.RawMessage{runEvent("nightly")})
	require.NoError(t, err)
	job, err := c.Task(ctx, "jobs", "nightly")
	require.NoError(t, err)
	assert.Equal(t, client.RunStateCompleted, collected(t, c.Runs(job.Task))[0].State)

	require.NoError(t, c.RemoveDatasets(ctx, orders))
	orders, err = c.Dataset(ctx, "dw", "shop.orders")
	require.NoError(t, err)
	assert.Equal(t, client.PresenceRemoved, orders.Presence)
}

func runEvent(job string) json.RawMessage {
	return fmt.Appendf(nil, `{"eventType": "COMPLETE", "eventTime": "2026-03-01T00:00:00Z",
		"run": {"runId": "0195a7c0-0000-7000-8000-%012d"}, "job": {"namespace": "jobs", "name": %q}}`, len(job), job)
}

func clientPages(t *testing.T, s *server) {
	const tables = 1100
	ctx := t.Context()
	names := lo.Times(tables, func(i int) string { return fmt.Sprintf("many.t%04d", i) })
	_, err := s.api().UpsertDatasets(ctx, lo.Map(names, func(name string, _ int) client.DatasetInput {
		return client.DatasetInput{Source: "paged", Platform: "hive", Name: name}
	})...)
	require.NoError(t, err)
	s.settle()
	filter := client.SearchFilter{Sources: []string{"paged"}}
	namesOf := func(hits []client.SearchHit) []string {
		return lo.Map(hits, func(hit client.SearchHit, _ int) string { return hit.Dataset.Name })
	}

	g := s.gateway(t)
	for range g.Search("", filter).All(ctx) {
		break
	}
	assert.Equal(t, 1, g.requests(), "a loop that ends early fetches no more")

	list := s.gateway(t, noMishap, loseAnswer).Search("", filter)
	assert.ElementsMatch(t, names, namesOf(collected(t, list)), "a page that is lost is fetched again")
	head, err := list.Page(ctx, 700, "")
	require.NoError(t, err)
	tail, err := list.Page(ctx, 700, head.Next)
	require.NoError(t, err)
	assert.Len(t, head.Items, 700)
	assert.Equal(t, tables, head.TotalCount)
	assert.Empty(t, tail.Next)
	assert.ElementsMatch(t, names, namesOf(append(head.Items, tail.Items...)))
	_, err = list.Page(ctx, 0, "")
	assert.ErrorIs(t, err, client.ErrInvalid)

	var failures []error
	for _, err := range s.gateway(t, noMishap, turnAway(http.StatusForbidden, "")).Search("", filter).All(ctx) {
		failures = append(failures, err)
	}
	require.Len(t, failures, 501, "a failure ends the loop")
	assert.Error(t, failures[500])

	type node struct{ Name string }
	query := func(fields string) string {
		return `query ($first: Int!, $after: String) { search(filter: {sources: ["paged"]}, first: $first, after: $after) { ` + fields + ` } }`
	}
	const whole = "nodes { name } totalCount pageInfo { hasNextPage endCursor }"
	g = s.gateway(t)
	nodes := collected(t, client.Paged[node](g.Client, query(whole), object{"first": 100}, "search"))
	assert.ElementsMatch(t, names, lo.Map(nodes, func(n node, _ int) string { return n.Name }))
	assert.Equal(t, 11+1, g.requests())

	for _, mistake := range []struct{ query, path, message string }{
		{query("nodes { name }"), "search", "must select nodes and pageInfo"},
		{query("nodes { name } pageInfo { hasNextPage }"), "search", "do not advance"},
		{`query ($first: Int!) { search(first: $first) { ` + whole + ` } }`, "search", "do not advance"},
		{query(whole), "dataset.neighbors", `no field "dataset"`},
		{`{ dataset(name: "nothing") { neighbors(direction: BOTH) { ` + whole + ` } } }`, "dataset.neighbors", "found no dataset"},
	} {
		_, err := client.Paged[node](g.Client, mistake.query, nil, mistake.path).Collect(ctx)
		assert.ErrorContains(t, err, mistake.message)
	}
}

func clientRetries(t *testing.T, s *server) {
	ctx := t.Context()
	for name, failure := range map[string]mishap{
		"lost": loseAnswer, "cut": cutAnswer, "502": replaceAnswer(502), "503": replaceAnswer(503), "504": replaceAnswer(504),
	} {
		g := s.gateway(t, failure, failure)
		_, err := g.Status(ctx)
		require.NoError(t, err, name)
		assert.Equal(t, 3, g.requests(), name)

		g = s.gateway(t, failure)
		_, err = g.CreateUser(ctx, "user-"+name, client.UserKindPerson)
		assert.ErrorIs(t, err, client.ErrOutcomeUnknown, name)
		assert.Equal(t, 1, g.requests(), name)
		_, err = g.CreateUser(ctx, "user-"+name, client.UserKindPerson)
		assert.ErrorIs(t, err, client.ErrConflict, "%s: the first one was stored", name)
	}

	g := s.gateway(t, loseAnswer)
	err := g.Do(ctx, "# query\nfragment f on CreateTenantPayload { adminToken } mutation { createTenant(input: {name: \"t\"}) { ...f } }", nil, nil)
	assert.ErrorIs(t, err, client.ErrOutcomeUnknown, "a mutation is known by its grammar")

	_, err = s.gateway(t, turnAway(http.StatusTooManyRequests, "")).CreateUser(ctx, "patient", client.UserKindPerson)
	assert.NoError(t, err, "a mutation that cannot have run is sent again")
	_, err = s.gateway(t, loseAnswer).SendEvents(ctx, []json.RawMessage{runEvent("sent twice")})
	assert.NoError(t, err)

	g = s.gateway(t, lo.Times(9, func(int) mishap { return loseAnswer })...)
	_, err = g.Status(ctx)
	assert.ErrorIs(t, err, client.ErrNoAnswer)
	assert.NotErrorIs(t, err, client.ErrOutcomeUnknown)
	assert.Equal(t, 5, g.requests())

	g = s.gateway(t, turnAway(http.StatusTooManyRequests, "3600"))
	_, err = g.Status(ctx)
	var failure *client.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, time.Hour, failure.RetryAfter)
	assert.Equal(t, 1, g.requests(), "it never comes back sooner than it was told to")
}

func clientErrors(t *testing.T, s *server) {
	ctx, c := t.Context(), s.api()
	_, err := c.UpsertDatasets(ctx,
		client.DatasetInput{Source: "east", Platform: "hive", Name: "a.twin"}, client.DatasetInput{Source: "west", Platform: "hive", Name: "a.twin"})
	require.NoError(t, err)

	_, err = c.Dataset(ctx, "", "nothing")
	assert.ErrorIs(t, err, client.ErrNotFound)
	assert.NotErrorIs(t, err, client.ErrAmbiguous)
	_, err = c.Neighbors(client.Dataset{ID: "nothing"}, "").Collect(ctx)
	assert.ErrorIs(t, err, client.ErrNotFound)
	assert.ErrorIs(t, c.Do(ctx, "{ nothing }", nil, nil), client.ErrInvalid)
	assert.ErrorIs(t, c.Do(ctx, "{ tasks(first: 5000) { totalCount } }", nil, nil), client.ErrLimitExceeded)

	var partly struct{ Status struct{ GraphStore string } }
	err = c.Do(ctx, `{ status { graphStore } a: dataset(name: "a.twin") { id } b: dataset(name: "a.twin") { id } }`, nil, &partly)
	assert.ErrorIs(t, err, client.ErrAmbiguous)
	var failure *client.Error
	require.ErrorAs(t, err, &failure)
	require.Len(t, failure.Others, 1)
	assert.ElementsMatch(t, []string{"a", "b"}, []string{failure.Path, failure.Others[0].Path})
	assert.Equal(t, "postgres", partly.Status.GraphStore)

	stranger, err := client.New(s.url, client.Options{Token: "wrong"})
	require.NoError(t, err)
	_, err = stranger.Status(ctx)
	assert.ErrorIs(t, err, client.ErrUnauthenticated)
}
