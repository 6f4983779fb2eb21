package server_test

import (
	"log/slog"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmasking"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
	"github.com/headwater-catalog/headwater/internal/security/masking/pgrows"
	"github.com/headwater-catalog/headwater/resolvers"
)

// addMasking gives a server masking that reaches no source.
func addMasking(t testing.TB, services *resolvers.Services, db *postgres.DB) {
	t.Helper()
	masters, err := keyring.ParseMasters("the-master-key-of-every-test-server")
	require.NoError(t, err)
	services.Masking = masking.New(masking.Config{
		Store: pgmasking.New(db), Catalog: services.Reads.Catalog, Labels: services.Reads.Governance, Ingest: services.Ingest,
		Auth: services.Auth, Audit: services.Trail, Connections: services.Connections, Masters: masters, Logger: slog.Default(),
		Engines: map[connection.Engine]masking.Dial{connection.Postgres: pgrows.Dial},
	})
	services.Reads.Masking = services.Masking
}

func TestAnExportThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	a := newAPI(t)
	a.must(`mutation { upsertDatasets(input: {source: "db", platform: "mysql", name: "shop.users"}) { __typename } }`, nil)
	route := "/api/v1/datasets/" + catalog.NewDatasetID(acme, "db", "shop.users").String() + "/export"
	requireError(t, a.send(http.MethodGet, route, nil), http.StatusConflict, catalog.CodeConflict, "no connection for READ")
	requireError(t, a.as(rival).send(http.MethodGet, route, nil), http.StatusNotFound, catalog.CodeNotFound, "does not exist")
	for target, cause := range map[string]string{
		"/api/v1/datasets/users/export": "not a valid dataset id", route + "?columns=a": `and no "columns"`,
		route + "?limit=0": "limit must be a whole number from 1", route + "?hashKeyVersion=x": "hashKeyVersion must be",
	} {
		requireError(t, a.send(http.MethodGet, target, nil), http.StatusBadRequest, catalog.CodeInvalid, cause)
	}
}
