package webhook_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/changefeed/webhook"
)

var everything changefeed.Filter

func TestAFailedEventIsRetriedBeforeTheNext(t *testing.T) {
	var refusals atomic.Int32
	s := newSite(t, func(w http.ResponseWriter, r request) {
		if r.name() == "b" && refusals.Add(1) <= 2 {
			http.Error(w, "something private", http.StatusServiceUnavailable)
		}
	})
	s.create("hook", everything)
	s.add("a", "b", "c")
	s.run(s.Service)
	s.untilCaughtUp("hook")

	assert.Equal(t, []string{"a", "b", "b", "b", "c"}, s.names("hook"))
	history := s.history("hook")
	const refused = "503 the receiver answered 503 Service Unavailable"
	assert.Equal(t, []string{"1#1 200 ", "2#1 " + refused, "2#2 " + refused, "2#3 200 ", "3#1 200 "}, lo.Map(history, func(d webhook.Delivery, _ int) string {
		return fmt.Sprintf("%d#%d %d %s", d.Sequence, d.Attempt, d.Status, d.Failure)
	}))
	ids := lo.Map(s.got("hook"), func(r request, _ int) string { return r.header.Get("Webhook-Id") })
	assert.Equal(t, []string{ids[0], ids[1], ids[4]}, lo.Uniq(ids), "the attempts at an event share an id")
	assert.Equal(t, ids, lo.Map(history, func(d webhook.Delivery, _ int) string { return d.MessageID }))
	assert.GreaterOrEqual(t, history[3].At.Sub(history[2].At), 2*time.Second, "the wait doubles")
	assert.Equal(t, webhook.Active, s.stored("hook").State())
}

func TestAReceiverThatHangsHoldsUpNoOther(t *testing.T) {
	var back atomic.Bool
	s := newSite(t, func(_ http.ResponseWriter, r request) {
		if r.path == "/hung" && !back.Load() {
			<-t.Context().Done()
		}
	})
	s.create("hung", everything)
	s.create("well", everything)
	stop := s.run(s.Service)
	s.add("a")
	s.until(func() bool { return len(s.got("hung")) > 0 })
	s.add("b")
	s.untilCaughtUp("well")
	assert.Equal(t, []string{"a", "b"}, s.names("well"))

	stop()
	claimed, err := s.config.Store.Claim(t.Context(), []catalog.Tenant{tenant}, catalog.NewDigest("test"), 0)
	require.NoError(t, err)
	assert.True(t, len(claimed) == 1 || s.stored("hung").Failures > 0, "a replica that stops hands its webhooks on at once")
	back.Store(true)
	s.run(s.Service)
	s.untilCaughtUp("hung")
	assert.Equal(t, []string{"a", "b"}, lo.Uniq(s.names("hung")))
}

func TestReplicasSendEachEventOnceAndOneAtATime(t *testing.T) {
	var inside atomic.Int32
	s := newSite(t, func(http.ResponseWriter, request) {
		assert.EqualValues(t, 1, inside.Add(1))
		time.Sleep(time.Millisecond)
		inside.Add(-1)
	})
	s.create("hook", changefeed.Filter{NamePrefix: "t"})
	for range 3 {
		s.run(s.replica(func(*webhook.Config) {}))
	}
	names := lo.Times(webhook.KeptDeliveries+50, func(i int) string { return fmt.Sprintf("t%04d", i) })
	for i, some := range lo.Chunk(names, 150) {
		s.add(some...)
		s.add(fmt.Sprint("unwanted", i))
	}
	s.untilCaughtUp("hook")
	assert.Equal(t, names, s.names("hook"))
	history := s.history("hook")
	require.Len(t, history, webhook.KeptDeliveries)
	assert.Equal(t, "t0050 was added", history[0].Summary)
}

func TestAReplicaThatLostItsLeaseSendsAndStoresNoMore(t *testing.T) {
	release := make(chan struct{})
	s := newSite(t, func(http.ResponseWriter, request) { <-release })
	s.create("hook", everything)
	s.add("a", "b")
	s.run(s.Service)
	s.until(func() bool { return len(s.got("hook")) == 1 })
	_, err := s.db.Pool().Exec(t.Context(), `UPDATE webhooks SET lease = gen_random_uuid(), leased_until = now() + '3s' WHERE name = 'hook'`)
	require.NoError(t, err)
	close(release)

	// The other holder never comes back, as if it had been killed.
	s.untilCaughtUp("hook")
	assert.Equal(t, []string{"a", "a", "b"}, s.names("hook"))
	assert.Len(t, s.history("hook"), 2)
}

func TestWhatAnAdminDoesDuringARequestStands(t *testing.T) {
	proceed := make(chan struct{})
	s := newSite(t, func(http.ResponseWriter, request) {
		select {
		case <-proceed:
		case <-t.Context().Done():
		}
	})
	s.create("hook", everything)
	s.add("a", "b", "c", "d")
	s.run(s.Service)
	during := func(requests int, do func() error) {
		s.until(func() bool { return len(s.got("hook")) == requests })
		require.NoError(t, do())
		proceed <- struct{}{}
		s.until(func() bool { return s.stored("hook").Attempts == int64(requests) })
	}

	during(1, func() error { return s.SetPaused(t.Context(), tenant, id("hook"), true) })
	assert.Equal(t, webhook.Paused, s.stored("hook").State())
	assert.EqualValues(t, 1, s.stored("hook").Position, "what was accepted is not sent again")
	require.NoError(t, s.SetPaused(t.Context(), tenant, id("hook"), false))
	during(2, func() error { return s.Move(t.Context(), tenant, id("hook"), s.bounds().Cursor(3)) })
	close(proceed)
	s.untilCaughtUp("hook")
	assert.Equal(t, []string{"a", "b", "d"}, s.names("hook"))
}

func TestAnswersThatAskForSomething(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r request) {
		w.Header().Set("Location", "/elsewhere")
		w.Header().Set("Retry-After", lo.Ternary(r.path == "/away", "999999999", "1800"))
		w.WriteHeader(lo.ValueOr(map[string]int{"/moved": http.StatusTemporaryRedirect, "/gone": http.StatusGone}, r.path, http.StatusTooManyRequests))
	})
	hooks := []string{"moved", "gone", "busy", "away"}
	for _, name := range hooks {
		s.create(name, everything)
	}
	s.add("a")
	s.run(s.Service)
	s.until(func() bool { return lo.EveryBy(hooks, func(name string) bool { return s.stored(name).Failures == 1 }) })

	assert.Empty(t, s.got("elsewhere"))
	assert.Contains(t, s.history("moved")[0].Failure, "redirects are not followed")
	assert.Equal(t, webhook.Paused, s.stored("gone").State())
	assert.Equal(t, webhook.Retrying, s.stored("busy").State())
	assert.WithinDuration(t, time.Now().Add(30*time.Minute), *s.stored("busy").RetryAt, 5*time.Minute)
	assert.WithinDuration(t, time.Now().Add(time.Hour), *s.stored("away").RetryAt, 5*time.Minute)

	require.NoError(t, s.SetPaused(t.Context(), tenant, id("busy"), false))
	s.until(func() bool { return s.stored("busy").Failures == 2 })
}

func TestNothingGoesToAnOriginThatIsNoLongerAllowed(t *testing.T) {
	s := newSite(t, nil)
	s.create("hook", everything)
	s.add("a")
	strict := s.replica(func(c *webhook.Config) {
		c.Origins = webhook.Origins{tenant: {"https://hooks.invalid"}, "rival": c.Origins[tenant]}
	})
	s.run(strict)
	s.until(func() bool { return s.stored("hook").Failures > 0 })
	test, err := strict.Test(t.Context(), tenant, id("hook"))
	require.NoError(t, err)

	assert.Contains(t, test.Failure, "--allow-webhook")
	assert.False(t, strict.Allowed(s.stored("hook")))
	assert.Empty(t, s.got("hook"))
}

func TestEventsAreKeptForAWebhookThatHasNotHadThem(t *testing.T) {
	s := newSite(t, nil)
	s.add("a")
	s.create("hook", everything)
	s.add("b", "c")
	prune := func() int64 {
		require.NoError(t, s.config.Feed.Prune(t.Context(), time.Now().AddDate(1, 0, 0)))
		return s.bounds().Pruned
	}
	assert.EqualValues(t, 1, prune())
	require.ErrorContains(t, s.Move(t.Context(), tenant, id("hook"), s.bounds().Cursor(0)), "the cursor has expired")

	s.run(s.Service)
	s.untilCaughtUp("hook")
	assert.Equal(t, []string{"b", "c"}, s.names("hook"))
	assert.EqualValues(t, 3, prune())
}

func TestATenantHasALimitOfWebhooks(t *testing.T) {
	s := newSite(t, nil)
	for i := range webhook.MaxWebhooks {
		s.create(fmt.Sprint(i), everything)
	}
	_, err := s.Create(t.Context(), &webhook.Webhook{Tenant: tenant, Name: "more", URL: s.receiver.URL}, nil)
	assert.Equal(t, catalog.CodeLimitExceeded, catalog.CodeOf(err))
}

func TestAHostThatOnlyLowersToAnAllowedOneIsRefused(t *testing.T) {
	s := newSite(t, nil)
	service := s.replica(func(c *webhook.Config) { c.Origins = webhook.Origins{tenant: {"https://hooks.invalid"}} })
	// In lower case, İ is i. But a request goes to the host's Punycode, which is another domain.
	for i, url := range []string{"https://hooks.İnvalid/", "https://hooks.%C4%B0nvalid/"} {
		_, err := service.Create(t.Context(), &webhook.Webhook{Tenant: tenant, Name: fmt.Sprint(i), URL: url}, nil)
		assert.ErrorContains(t, err, "ASCII", url)
	}
	assert.ErrorContains(t, webhook.Origins{}.Allow(tenant, "https://hooks.İnvalid"), "ASCII")
}

func TestNothingOfAMalformedAnswerIsKept(t *testing.T) {
	answers := map[string]string{
		"/line":     "POST /private HTTP/1.1\r\n\r\n",
		"/header":   "HTTP/1.1 200 OK\r\nprivate\r\n\r\n",
		"/location": "HTTP/1.1 307 Temporary Redirect\r\nLocation: /private%\r\nContent-Length: 0\r\n\r\n",
	}
	s := newSite(t, func(w http.ResponseWriter, r request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if assert.NoError(t, err) {
			fmt.Fprint(conn, answers[r.path])
			assert.NoError(t, conn.Close())
		}
	})
	for path := range answers {
		s.create(path[1:], everything)
		test, err := s.Test(t.Context(), tenant, id(path[1:]))
		require.NoError(t, err)
		assert.Equal(t, "the receiver's answer is not valid HTTP", test.Failure, path)
	}
}

func TestAWebhookStopsRetryingAnEventThatItsFilterNoLongerKeeps(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, _ request) { w.WriteHeader(http.StatusServiceUnavailable) })
	s.create("hook", everything)
	s.add("a")
	s.run(s.Service)
	s.until(func() bool { return s.stored("hook").State() == webhook.Retrying })
	// What a filter keeps can change with no edit of the webhook, as when an owner leaves a team.
	_, err := s.db.Pool().Exec(t.Context(), `UPDATE webhooks SET filter = '{"namePrefix": "b"}'`)
	require.NoError(t, err)
	s.untilCaughtUp("hook")
	assert.Equal(t, webhook.Active, s.stored("hook").State())
}
