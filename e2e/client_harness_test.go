package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
)

// api returns a Go client of the server.
func (s *server) api() *client.Client {
	s.t.Helper()
	c, err := client.New(s.url, client.Options{Token: s.token})
	require.NoError(s.t, err)
	return c
}

// A mishap is what a gateway does with one request, in place of just passing it on.
type mishap func(w http.ResponseWriter, r *http.Request, passOn http.Handler)

// turnAway answers without asking the server.
func turnAway(status int, retryAfter string) mishap {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

// loseAnswer lets the server do its work, and then hangs up.
func loseAnswer(_ http.ResponseWriter, r *http.Request, passOn http.Handler) {
	passOn.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

// cutAnswer hangs up in the middle of the server's answer.
func cutAnswer(w http.ResponseWriter, r *http.Request, passOn http.Handler) {
	answer := httptest.NewRecorder()
	passOn.ServeHTTP(answer, r)
	w.Header().Set("Content-Length", fmt.Sprint(answer.Body.Len()))
	_, _ = w.Write(answer.Body.Bytes()[:answer.Body.Len()/2])
}

// replaceAnswer lets the server do its work, and then reports a failure.
func replaceAnswer(status int) mishap {
	return func(w http.ResponseWriter, r *http.Request, passOn http.Handler) {
		passOn.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(status)
	}
}

func noMishap(w http.ResponseWriter, r *http.Request, passOn http.Handler) { passOn.ServeHTTP(w, r) }

// gateway is a proxy in front of a server, and a client that goes through it.
type gateway struct {
	*client.Client

	url string

	mu   sync.Mutex
	seen int
}

// gateway returns one whose first requests meet these mishaps, one each.
func (s *server) gateway(t *testing.T, mishaps ...mishap) *gateway {
	t.Helper()
	target, err := url.Parse(s.url)
	require.NoError(t, err)
	g, passOn := &gateway{}, httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		next := noMishap
		if g.seen < len(mishaps) {
			next = mishaps[g.seen]
		}
		g.seen++
		g.mu.Unlock()
		next(w, r, passOn)
	}))
	t.Cleanup(front.Close)
	g.url = front.URL
	g.Client, err = client.New(front.URL, client.Options{Token: s.token, Retry: client.Retry{Wait: time.Millisecond, Within: patience}})
	require.NoError(t, err)
	return g
}

func (g *gateway) requests() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.seen
}

// loadHub stores big.hub, whose column x is copied into so many tables, each by a task of its own. It returns their names.
func (s *server) loadHub(readers int) []string {
	s.t.Helper()
	names := lo.Times(readers, func(i int) string { return fmt.Sprintf("big.reader%04d", i) })
	failures, err := s.api().SendEvents(s.t.Context(), lo.Map(names, func(name string, _ int) json.RawMessage {
		return fmt.Appendf(nil, `{"eventTime": "2026-03-01T00:00:00Z", "job": {"namespace": "jobs", "name": "fill %s"},
			"inputs": [{"namespace": "lake", "name": "big.hub", "facets": {"schema": {"fields": [{"name": "x"}]}}}],
			"outputs": [{"namespace": "lake", "name": %[1]q, "facets": {"columnLineage": {"fields":
				{"y": {"inputFields": [{"namespace": "lake", "name": "big.hub", "field": "x"}]}}}}}]}`, name)
	}))
	require.NoError(s.t, err)
	require.Empty(s.t, failures)
	s.settle()
	return names
}
