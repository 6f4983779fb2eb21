package webhook_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/changefeed/webhook"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgchangefeed"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
)

const (
	tenant    catalog.Tenant = "acme"
	masterKey                = "the-master-key-of-every-test-server"
	patience                 = time.Minute
	tick                     = 10 * time.Millisecond
)

// site is a record, a receiver that it may send to, and a service that is not sending yet.
type site struct {
	*webhook.Service

	t        *testing.T
	db       *postgres.DB
	config   webhook.Config
	receiver *httptest.Server

	mu       sync.Mutex
	requests []request
}

type request struct {
	path   string
	header http.Header
	body   []byte
}

func (r request) name() string {
	var message struct {
		Data struct{ Dataset struct{ Name string } }
	}
	lo.Must0(json.Unmarshal(r.body, &message))
	return message.Data.Dataset.Name
}

// newSite has answer reply to each request, after it is noted. Without one, all are accepted.
func newSite(t *testing.T, answer func(http.ResponseWriter, request)) *site {
	t.Helper()
	t.Parallel()
	s := &site{t: t, db: pgtest.Open(t)}
	s.receiver = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		got := request{r.URL.Path, r.Header, body}
		s.mu.Lock()
		s.requests = append(s.requests, got)
		s.mu.Unlock()
		if answer != nil {
			answer(w, got)
		}
	}))
	t.Cleanup(s.receiver.Close)
	store := pgchangefeed.New(s.db)
	s.config = webhook.Config{
		Store: store, Feed: changefeed.New(store, 30), Origins: webhook.Origins{}, Masters: lo.Must(keyring.ParseMasters(masterKey)),
		Logger: slog.New(slog.NewTextHandler(t.Output(), nil)), Version: "test",
	}
	require.NoError(t, s.config.Origins.Allow(tenant, s.receiver.URL))
	s.Service = webhook.New(s.config)
	return s
}

// replica returns a service on the same record, whose settings differ.
func (s *site) replica(change func(*webhook.Config)) *webhook.Service {
	config := s.config
	change(&config)
	return webhook.New(config)
}

// run sends until the test ends, or stop is called.
func (s *site) run(service *webhook.Service) (stop func()) {
	ctx, cancel := context.WithCancel(s.t.Context())
	var running sync.WaitGroup
	running.Go(func() { service.Run(ctx) })
	s.t.Cleanup(running.Wait)
	return func() {
		cancel()
		running.Wait()
	}
}

// create adds a webhook whose path is its name, and returns its secret.
func (s *site) create(name string, filter changefeed.Filter) string {
	s.t.Helper()
	secret, err := s.Create(s.t.Context(), &webhook.Webhook{Tenant: tenant, Name: name, URL: s.receiver.URL + "/" + name, Filter: filter}, nil)
	require.NoError(s.t, err)
	return secret
}

func id(name string) catalog.WebhookID { return catalog.NewWebhookID(tenant, name) }

// add publishes an event for each name, in the order of the names.
func (s *site) add(names ...string) {
	s.t.Helper()
	_, err := ingest.New(pgingest.New(s.db), ingest.Options{}).UpsertDatasets(s.t.Context(), tenant, lo.Map(names, func(name string, _ int) ingest.DatasetInput {
		return ingest.DatasetInput{Source: "lake", Platform: "hive", Name: name}
	}))
	require.NoError(s.t, err)
	require.NoError(s.t, s.config.Feed.Publish(s.t.Context(), tenant))
}

// got returns the requests that came to a webhook.
func (s *site) got(name string) []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return lo.Filter(s.requests, func(r request, _ int) bool { return r.path == "/"+name })
}

func (s *site) names(hook string) []string {
	return lo.Map(s.got(hook), func(r request, _ int) string { return r.name() })
}

func (s *site) stored(name string) *webhook.Webhook {
	all, err := s.Webhooks(s.t.Context(), tenant)
	assert.NoError(s.t, err)
	return new(lo.FindOrElse(all, webhook.Webhook{}, func(w webhook.Webhook) bool { return w.Name == name }))
}

func (s *site) bounds() changefeed.Bounds {
	bounds, err := s.config.Feed.Bounds(s.t.Context(), tenant)
	require.NoError(s.t, err)
	return bounds
}

func (s *site) until(holds func() bool) {
	s.t.Helper()
	require.Eventually(s.t, holds, patience, tick)
}

func (s *site) untilCaughtUp(name string) {
	s.t.Helper()
	head := s.bounds().Head
	s.until(func() bool { return s.stored(name).Position == head })
}

// history returns the deliveries, the earliest first.
func (s *site) history(name string) []webhook.Delivery {
	found, err := s.Deliveries(s.t.Context(), tenant, []catalog.WebhookID{id(name)}, math.MaxInt64, 2*webhook.KeptDeliveries)
	require.NoError(s.t, err)
	slices.Reverse(found[id(name)])
	return found[id(name)]
}
