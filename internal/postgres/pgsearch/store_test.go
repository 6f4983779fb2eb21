package pgsearch_test

import (
	"context"
	"testing"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/discovery/storetest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgsearch"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/projector"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, pgsearch.New(pgtest.Open(t)))
}

func TestConformanceWithStatistics(t *testing.T) {
	db := pgtest.Open(t)
	storetest.Run(t, &analysed{pgsearch.New(db), db})
}

// analysed always searches with fresh statistics, which send common terms another way.
type analysed struct {
	*pgsearch.Store
	db *postgres.DB
}

func (a *analysed) Write(ctx context.Context, tenant catalog.Tenant, documents []projector.Document[discovery.Document]) error {
	if err := a.Store.Write(ctx, tenant, documents); err != nil {
		return err
	}
	_, err := a.db.Pool().Exec(ctx, "ANALYZE search_entries (terms)")
	return err
}

func (a *analysed) Search(ctx context.Context, tenant catalog.Tenant, query discovery.Query) (discovery.Answer, error) {
	return pgsearch.New(a.db).Search(ctx, tenant, query)
}
