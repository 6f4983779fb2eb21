package opensearch

import (
	"context"
	"fmt"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/notice"
	"github.com/headwater-catalog/headwater/internal/postgres/pgsearch"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/projector"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// trustingGate never learns of a failure, so each search tries the copy first.
type trustingGate struct{}

func (trustingGate) Name() projector.Name          { return projector.OpenSearch }
func (trustingGate) Failed(context.Context, error) {}

func (trustingGate) Check(context.Context, catalog.Tenant, projector.Freshness) (projector.State, bool) {
	return projector.Ready, false
}

func TestACursorOutlivesAFailover(t *testing.T) {
	ctx, board := notice.Collect(t.Context())
	remote, local := open(t, testenv.OpenSearchURL(t)), pgsearch.New(pgtest.Open(t))
	documents := lo.Times(12, func(i int) projector.Document[discovery.Document] {
		name := fmt.Sprintf("dw.%s_%d", []string{"orders", "ordersheet", "odrers"}[i%3], i)
		return projector.Document[discovery.Document]{
			ID: catalog.EntityID{byte(i + 1)}, Version: 1, Body: discovery.Document{Name: name, Presence: catalog.Present},
		}
	})
	require.NoError(t, remote.Write(ctx, "t", documents))
	require.NoError(t, local.Write(ctx, "t", documents))
	service := discovery.New(nil, projector.Failover[discovery.Store]{Postgres: local, Copy: remote, CopyGate: trustingGate{}})

	whole, err := service.Search(ctx, "t", discovery.Request{Query: "orders", First: 20})
	require.NoError(t, err)
	require.Len(t, whole.Hits, len(documents))
	require.Empty(t, board.Notices())

	require.NoError(t, dropIndex(ctx, remote))
	rest, err := service.Search(ctx, "t", discovery.Request{Query: "orders", First: 20, After: whole.Hits[5].Cursor})
	require.NoError(t, err)
	require.Equal(t, whole.Hits[6:], rest.Hits)
	require.Equal(t, notice.CopyDown, board.Notices()[0].Code)
	require.NoError(t, remote.Prepare(ctx))
}
