// Package server is Headwater's HTTP side: routes, authentication, limits, errors, health and metrics.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/resolvers"
	"github.com/headwater-catalog/headwater/server/portal"
)

// DefaultTimeout is how long an API request may take, unless Config says otherwise.
const DefaultTimeout = 2 * time.Minute

// Config says what a server serves, and to whom.
type Config struct {
	Services resolvers.Services

	SignIn    *SignIn     // Nil if the portal takes only tokens.
	RateLimit int         // Requests a second for each token. Zero is no limit.
	TLS       *tls.Config // Only handed on: with it, call ServeTLS.
	// DemoTenant, if set, is served without a token, but only under a loopback Host and to pages of the same origin.
	// The caller must listen on loopback alone.
	DemoTenant catalog.Tenant

	Capacity Capacity
	Ration   func(context.Context) context.Context // Keeps a costly operation to a part of the record's connections. It may be nil.
	Standby  Standby                               // Nil if there is none.

	// Ready returns nil once requests can be served. It is called for each request to /readyz. Nil is always ready.
	Ready      func(context.Context) error
	Collectors []prometheus.Collector // Served at /metrics, beside those of the process and of requests.
	Logger     *slog.Logger           // By default, slog.Default().
	Traces     trace.TracerProvider   // Nil for no traces.
	Timeout    time.Duration          // By default, DefaultTimeout.
}

type server struct {
	Config

	metrics *metrics
	limits  *rateLimits
	lanes   lanes
	streams *streams
}

// New returns a server with its handler and time-outs set, ready to serve a listener.
func New(config Config) *http.Server {
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	s := &server{Config: config, limits: &rateLimits{perSecond: config.RateLimit}, lanes: newLanes(config.Capacity), streams: newStreams()}
	s.metrics = newMetrics(slices.Concat(config.Collectors, s.loadMetrics()))
	httpServer := &http.Server{
		Handler:           identified(s.traced(s.logged(s.routes()))),
		TLSConfig:         config.TLS,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       config.Timeout,
		WriteTimeout:      config.Timeout + time.Minute, // Leaves time to say that the request timed out.
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
	}
	httpServer.RegisterOnShutdown(s.streams.close)
	return httpServer
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	api := func(pattern string, tooFast int, handle apiHandler) {
		mux.Handle(pattern, s.metrics.observe(pattern, s.serveAPI(tooFast, s.Timeout, handle)))
	}
	graphQL := s.newGraphQL()
	for _, pattern := range []string{"POST /graphql", "GET /graphql"} {
		mux.Handle(pattern, graphQL.orStream(s.metrics.observe(pattern, s.serveAPI(http.StatusTooManyRequests, s.Timeout, graphQL.serve))))
	}
	// OpenLineage's clients drop an event on 429, and send it again on 503.
	api("POST /api/v1/lineage", http.StatusServiceUnavailable, s.requiring(auth.Ingest, s.ingesting(s.postEvent)))
	api("POST /api/v1/lineage/batch", http.StatusServiceUnavailable, s.requiring(auth.Ingest, s.ingesting(s.postEvents)))
	mux.Handle(exportRoute, s.metrics.observe(exportRoute, s.serveAPI(http.StatusTooManyRequests, exportTimeout, s.requiring(auth.ReadData, s.getExport))))
	mux.Handle(badgeRoute, s.metrics.observe(badgeRoute, http.HandlerFunc(s.getBadge)))
	s.routeSignIn(mux)

	mux.Handle("GET /", portal.Handler(portal.Built()))

	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, health{"ok"}) })
	mux.HandleFunc("GET /readyz", s.getReadiness)
	mux.Handle("GET /metrics", s.metrics.handler())

	if s.DemoTenant != "" {
		return s.localOnly(mux)
	}
	return mux
}

// apiHandler serves an authenticated request. If it returns an error, it has written nothing.
type apiHandler func(http.ResponseWriter, *http.Request) error

// serveAPI answers with the status tooFast when a token is over its rate limit.
func (s *server) serveAPI(tooFast int, timeout time.Duration, handle apiHandler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeoutCause(r.Context(), timeout, tookTooLong(timeout))
		defer cancel()
		defer func() {
			if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // Package http compares it so.
				panic(cause)
			} else if cause != nil {
				s.refuse(ctx, w, panicError(cause, debug.Stack()))
			}
		}()

		caller, err := s.authenticateInTurn(ctx, r)
		if err == nil {
			err = s.limits.admit(caller, tooFast)
		}
		if err == nil {
			err = handle(w, r.WithContext(audit.WithActor(auth.WithPrincipal(ctx, caller), actorOf(r, caller))))
		}
		if err != nil {
			drain(r, err)
			s.recordRefusal(r, caller, err)
			s.refuse(ctx, w, cmp.Or(context.Cause(ctx), err))
		}
	})
}

func tookTooLong(timeout time.Duration) error {
	return &catalog.Error{Code: catalog.CodeUnavailable, Message: "the request took longer than the limit of " + timeout.String()}
}

type health struct {
	Status string `json:"status"`
}

// getReadiness needs no token, so the reason why the server is not ready goes to the log alone.
func (s *server) getReadiness(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	if s.Ready != nil {
		if err := s.Ready(ctx); err != nil {
			s.Logger.DebugContext(ctx, "not ready", "error", catalog.Detail(err))
			writeJSON(w, http.StatusServiceUnavailable, health{"not ready"})
			return
		}
	}
	writeJSON(w, http.StatusOK, health{"ready"})
}
