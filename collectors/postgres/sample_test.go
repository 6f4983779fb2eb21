package postgres_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/postgres"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestSampler(t *testing.T) {
	ctx, url := t.Context(), testenv.PostgresURL(t)
	owner, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer owner.Close(ctx)
	require.NoError(t, lo.T2(owner.Exec(ctx, `CREATE TABLE t (v text); INSERT INTO t VALUES ('abcdef'), (NULL), ('ghi'), ('unread');
		CREATE VIEW quoting AS SELECT v::int AS v FROM t;
		CREATE SEQUENCE s; CREATE VIEW writing AS SELECT nextval('s') AS v;
		CREATE VIEW slow AS SELECT pg_sleep(600)::text AS v`)).B)

	sampler, err := postgres.OpenSampler(ctx, url, collectors.SampleLimits{Rows: 3, Characters: 4, Time: 2 * time.Second})
	require.NoError(t, err)
	defer sampler.Close(ctx)
	assert.False(t, sampler.Reaches([]string{"another", "public", "t"}))
	var values []string
	sample := func(table string) error {
		return sampler.Sample(ctx, []string{owner.Config().Database, "public", table}, []string{"v"},
			func(_ int, text string) { values = append(values, text) })
	}
	assert.Equal(t, &collectors.TableError{Code: "22P02"}, sample("quoting"), "the server's message has the value")
	assert.Equal(t, &collectors.TableError{Code: "25006"}, sample("writing"))
	assert.Equal(t, &collectors.TableError{Code: "57014", Reason: collectors.SampleTooSlow}, sample("slow"))
	require.NoError(t, sample("t"))
	assert.Equal(t, []string{"abcd", "ghi"}, values)
}
