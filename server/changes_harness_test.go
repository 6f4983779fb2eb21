package server_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/changefeed/webhook"
	"github.com/headwater-catalog/headwater/internal/postgres/pgchangefeed"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
)

// addChanges starts no chore, so only a read publishes, and nothing is sent to the origin.
func (a *api) addChanges(t testing.TB) {
	t.Helper()
	masters, err := keyring.ParseMasters("the-master-key-of-every-test-server")
	require.NoError(t, err)
	store, reads := pgchangefeed.New(a.db), &a.config.Services.Reads
	reads.Changes = changefeed.New(store, 30)
	reads.Webhooks = webhook.New(webhook.Config{
		Store: store, Feed: reads.Changes, Origins: webhook.Origins{acme: {"https://hooks.invalid"}}, Masters: masters, Logger: a.config.Logger,
	})
}
