package lineage_test

import (
	"context"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/lineage/storetest"
	"github.com/headwater-catalog/headwater/internal/notice"
	"github.com/headwater-catalog/headwater/internal/postgres/pggraph"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/projector"
)

// The meaning of walks is tested in package storetest, on each store.

const tenant catalog.Tenant = "acme"

func TestBadQueriesAreRefusedBeforeAnyRead(t *testing.T) {
	ctx, service := t.Context(), lineage.New(nil)
	datasets := func(direction lineage.Direction, depth, most int) error {
		return lo.T2(service.Datasets(ctx, tenant, lineage.DatasetQuery{Direction: direction, Depth: depth, MaxDatasets: most})).B
	}
	_, tooManyEdges := service.Columns(ctx, tenant, lineage.ColumnQuery{Direction: lineage.Both, MaxEdges: 50_001})
	_, tooLongPage := service.EdgePages(ctx, tenant, []lineage.EdgeQuery{{Direction: lineage.Both, First: 1001}})
	_, emptyColumn := service.Impact(ctx, tenant, lineage.ImpactQuery{Columns: []string{""}})

	for want, err := range map[string]error{
		`INVALID: "UP" is not a direction: use UPSTREAM, DOWNSTREAM or BOTH`: datasets("UP", 1, 1),
		"INVALID: depth is -1, and must be at least 0":                       datasets(lineage.Both, -1, 1),
		"LIMIT_EXCEEDED: depth is 1001, more than the limit of 1000":         datasets(lineage.Both, 1001, 1),
		"INVALID: maxDatasets is 0, and must be at least 1":                  datasets(lineage.Both, 1, 0),
		"LIMIT_EXCEEDED: maxDatasets is 10001, more than the limit of 10000": datasets(lineage.Both, 1, 10_001),
		"LIMIT_EXCEEDED: maxEdges is 50001, more than the limit of 50000":    tooManyEdges,
		"LIMIT_EXCEEDED: first is 1001, more than the limit of 1000":         tooLongPage,
		"INVALID: a column's name is empty":                                  emptyColumn,
	} {
		require.Error(t, err, want)
		assert.Equal(t, want, string(catalog.CodeOf(err))+": "+err.Error())
	}
}

// laggingGate stands before a copy that is a moment behind.
type laggingGate struct{}

func (laggingGate) Name() projector.Name { return projector.Neo4j }

func (laggingGate) Failed(context.Context, error) {}

func (laggingGate) Check(_ context.Context, _ catalog.Tenant, need projector.Freshness) (projector.State, bool) {
	return lo.Ternary(need == projector.Exact, projector.Behind, projector.Ready), true
}

func TestLagNeverLooksLikeNothingDownstream(t *testing.T) {
	record, stale := pgtest.Open(t), pgtest.Open(t)
	storetest.Write(t.Context(), t, record, tenant, "A.1 a->b")
	service := lineage.New(pggraph.New(record), lineage.WithCopy(pggraph.New(stale), laggingGate{}))
	a := storetest.Dataset("a")

	ctx, board := notice.Collect(t.Context())
	graph, err := service.Datasets(ctx, tenant, lineage.DatasetQuery{Dataset: a, Direction: lineage.Both, Depth: 1, MaxDatasets: 9})
	require.NoError(t, err)
	assert.Empty(t, graph.Edges)
	require.Len(t, board.Notices(), 1)
	assert.Equal(t, notice.ChangesPending, board.Notices()[0].Code)

	impact, err := service.Impact(t.Context(), tenant, lineage.ImpactQuery{Dataset: a})
	require.NoError(t, err)
	assert.Len(t, impact.Datasets, 1)
}
