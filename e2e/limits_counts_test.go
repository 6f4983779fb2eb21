package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestEachCountStopsAtItsLimit(t *testing.T) {
	t.Parallel()
	url := testenv.PostgresURL(t)
	s := startServer(t, func(*testing.T) []string { return []string{"HEADWATER_POSTGRES_URL=" + url} })
	record, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer record.Close(t.Context())
	table, team := s.addTable(object{"columns": jsonList(`{"name": "c#"}`, 201)}), s.addTeams(1)[0]
	s.addAccount()
	var data struct {
		CreateUser struct{ User struct{ ID string } }
	}
	s.query(`mutation { createUser(input: {name: "ann", roles: [VIEWER]}) { user { id } } }`, nil, &data)
	for _, count := range []struct {
		most   int
		field  string // Adds one, with its number in place of #.
		copies string // Stores the numbers from 1 to $1 like the first, where each mutation reads all that came before it.
	}{
		{100, fmt.Sprintf(`createBadge(input: {dataset: %q, name: "b#"})`, table), ""},
		{100, fmt.Sprintf(`createToken(input: {user: %q, name: "t#"})`, data.CreateUser.User.ID), ""},
		{200, fmt.Sprintf(`requestAccess(input: {dataset: %q, columns: ["c#"], seconds: 60, reason: "r"})`, table), ""},
		{1000, `upsertClassification(input: {name: "c#", level: INTERNAL})`, `INSERT INTO classifications (tenant, id, name, description, level)
			SELECT tenant, md5(i::text)::uuid, 'c' || i, description, level FROM classifications, generate_series(1, $1::int) i`},
		{1000, fmt.Sprintf(`setOwnershipRule(input: {name: "r#", pattern: "p#", owner: %q})`, team), `INSERT INTO ownership_rules
			SELECT tenant, i + 1, 'r' || i, source, database, 'p' || i, within, owner_id, role, gives_rights FROM ownership_rules, generate_series(1, $1::int) i`},
	} {
		fields := numbered("a#: "+count.field+" { __typename }", count.most+1)
		add := func(fields ...string) string { return s.refusal(ask("mutation { %s }", strings.Join(fields, " "))) }
		if count.copies == "" {
			require.Empty(t, add(fields[:count.most]...), count.field)
		} else {
			require.Empty(t, add(fields[0]), count.field)
			_, err := record.Exec(t.Context(), count.copies, count.most-2)
			require.NoError(t, err)
			require.Empty(t, add(fields[count.most-1]), count.field)
			assert.Empty(t, add(fields[0]), "one that exists can still be changed: %s", count.field)
		}
		assert.Regexp(t, fmt.Sprintf(`\b%d\b.*"LIMIT_EXCEEDED"`, count.most), add(fields[count.most]), count.field)
		s.requireSmall(count.field)
	}
}

func TestATokenSavesUpTenSecondsOfItsRate(t *testing.T) {
	t.Parallel()
	const rate = 3
	s := startServer(t, embedded, "--rate-limit", fmt.Sprint(rate))
	ping := func() int { return s.send(http.MethodGet, "/graphql?query={__typename}", nil, nil).status }
	started, admitted := time.Now(), 0
	for ; ping() == http.StatusOK; admitted++ {
		// However slow the machine is, it earns no more than this meanwhile.
		require.LessOrEqual(t, float64(admitted+1), rate*(10+time.Since(started).Seconds()))
	}
	assert.GreaterOrEqual(t, admitted, 10*rate)
	time.Sleep(time.Second) // As Retry-After says.
	for range rate {
		assert.Equal(t, http.StatusOK, ping())
	}
}
