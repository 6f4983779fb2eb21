package webhook_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/changefeed/webhook"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
)

func (r request) signedWith(secret string) bool {
	return lo.Must(standard.NewWebhook(secret)).Verify(r.body, r.header) == nil
}

// test has a service send a test message to the webhook "hook", and returns it as it came.
func (s *site) test(service *webhook.Service) request {
	s.t.Helper()
	delivery, err := service.Test(s.t.Context(), tenant, id("hook"))
	require.NoError(s.t, err)
	require.Empty(s.t, delivery.Failure)
	return lo.LastOrEmpty(s.got("hook"))
}

func TestTheStandardLibraryAcceptsAnEvent(t *testing.T) {
	s := newSite(t, nil)
	secret, other := s.create("hook", everything), s.create("other", everything)
	s.add("dw.订单")
	s.run(s.Service)
	s.untilCaughtUp("hook")

	got := s.got("hook")[0]
	assert.True(t, got.signedWith(secret))
	assert.False(t, got.signedWith(other))
	assert.False(t, request{got.path, got.header, bytes.Replace(got.body, []byte("added"), []byte("removed"), 1)}.signedWith(secret))

	read, err := s.config.Feed.Read(t.Context(), tenant, everything, changefeed.OldestFirst, page.Request{First: 1})
	require.NoError(t, err)
	assert.JSONEq(t, fmt.Sprintf(`{"type": "dataset.added", "timestamp": %q, "data": {
		"tenant": "acme", "webhook": "hook", "summary": "dw.订单 was added", "sequence": 1, "cursor": %q, "kind": "DATASET_ADDED",
		"dataset": {"id": %q, "source": {"name": "lake"}, "name": "dw.订单"}, "name": "dw.订单", "at": %[1]q,
		"columnChanges": [], "details": [], "omitted": 0}}`,
		read.Items[0].At.Format(time.RFC3339Nano), read.Cursors[0], catalog.NewDatasetID(tenant, "lake", "dw.订单")), string(got.body))
}

func TestATestMovesNothing(t *testing.T) {
	s := newSite(t, nil)
	secret := s.create("hook", everything)
	require.NoError(t, s.SetPaused(t.Context(), tenant, id("hook"), true))
	s.add("a")
	got := s.test(s.Service)

	assert.True(t, got.signedWith(secret))
	assert.Contains(t, string(got.body), `"type":"webhook.test"`)
	assert.Len(t, s.history("hook"), 1)
	assert.Zero(t, s.stored("hook").Position)
}

func TestTheFormerSecretSignsForADay(t *testing.T) {
	s := newSite(t, nil)
	secrets := []string{s.create("hook", everything)}
	valid := func() []bool {
		got := s.test(s.Service)
		return lo.Map(secrets, func(secret string, _ int) bool { return got.signedWith(secret) })
	}
	for range 2 {
		secrets = append(secrets, lo.Must(s.RotateSecret(t.Context(), tenant, id("hook"))))
	}
	assert.Equal(t, []bool{false, true, true}, valid())
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), s.stored("hook").Keys[1].Until, time.Hour)

	var row string
	require.NoError(t, s.db.Pool().QueryRow(t.Context(),
		`UPDATE webhooks w SET keys = jsonb_set(keys, '{1,until}', '"2020-01-01T00:00:00Z"') RETURNING w::text`).Scan(&row))
	assert.Equal(t, []bool{false, false, true}, valid())
	assert.NotContains(t, row, strings.TrimPrefix(secrets[2], "whsec_"))
}

func TestSecretsFollowTheMasterKey(t *testing.T) {
	const newKey = "another-master-key-that-is-long-enough"
	s := newSite(t, nil)
	with := func(keys string) *webhook.Service {
		return s.replica(func(c *webhook.Config) { c.Masters = lo.Must(keyring.ParseMasters(keys)) })
	}
	_, err := with("").Create(t.Context(), &webhook.Webhook{Tenant: tenant, Name: "hook", URL: s.receiver.URL}, nil)
	require.ErrorContains(t, err, "needs a master key")

	secret := s.create("hook", everything)
	assert.Equal(t, 1, lo.Must(with(newKey+","+masterKey).Rewrap(t.Context())))
	assert.True(t, s.test(with(newKey)).signedWith(secret))

	// To the first service, the master key is now lost.
	assert.Contains(t, lo.Must(s.Test(t.Context(), tenant, id("hook"))).Failure, "which this server was not given")
	secret = lo.Must(s.RotateSecret(t.Context(), tenant, id("hook")))
	assert.True(t, s.test(s.Service).signedWith(secret))
}

func TestAnOriginIsAllowedInOneSpelling(t *testing.T) {
	t.Parallel()
	origins := webhook.Origins{}
	for _, text := range []string{"https://Hooks.invalid:443/", "HTTPS://hooks.invalid", "http://hooks.invalid:443", "http://[::1]:080"} {
		require.NoError(t, origins.Allow(tenant, text))
	}
	assert.Equal(t, []string{"https://hooks.invalid", "http://hooks.invalid:443", "http://[::1]"}, origins[tenant])
	for _, text := range []string{"", "hooks.invalid:443", "ftp://hooks.invalid", "https://*.invalid", "https://a.invalid/path", "https://me@a.invalid", "https://a.invalid:70000"} {
		assert.Error(t, origins.Allow(tenant, text), text)
	}
}
