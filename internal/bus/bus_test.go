package bus_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/bus"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgbus"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

func TestEachBatchLeavesOneAuditRecord(t *testing.T) {
	db := pgtest.Open(t)
	const event = `{"eventTime": "2026-03-01T00:00:00Z", "job": {"namespace": "n", "name": "j"}, "outputs": [{"namespace": "db", "name": "t"}]}`
	const reads = `{"kind": "audit", "source": "db", "feed": "f", "accesses": [{"at": "2026-03-01T00:00:00Z", "dataset": "t", "user": "ann", "reads": 3}]}`
	refusals, err := bus.New(catalog.DefaultTenant, ingest.New(pgingest.New(db), ingest.Options{}), pgbus.New(db)).Handle(t.Context(),
		[]bus.Message{{Value: []byte(event)}, {Value: []byte(event)}, {Value: []byte(reads)}})
	require.NoError(t, err)
	require.Equal(t, make([]error, 3), refusals)

	rows, _ := db.Pool().Query(t.Context(), `SELECT concat_ws(' ', event ->> 'action', event #>> '{details,kind}', event #>> '{actor,channel}',
		event #>> '{actor,name}', event ->> 'count') FROM audit_inbox ORDER BY id`)
	events, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	assert.Equal(t, []string{"consumeMessages lineage KAFKA 1", "read SOURCE ann 3", "consumeMessages audit KAFKA 1"}, events)
}
