package server

import (
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/felixge/httpsnoop"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel/propagation"

	"github.com/headwater-catalog/headwater/internal/telemetry"
)

const requestIDHeader = "X-Request-Id"

// saneRequestID admits the ids of common proxies, and nothing that a log or a message would have to quote.
var saneRequestID = regexp.MustCompile(`^[A-Za-z0-9._:-]{1,64}$`)

// identified gives each request an id, unless it brings one.
func identified(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get(requestIDHeader)
		if !saneRequestID.MatchString(id) {
			id = rand.Text()
		}
		w.Header().Set(requestIDHeader, id)
		next.ServeHTTP(w, r.WithContext(telemetry.WithRequestID(r.Context(), id)))
	})
}

// traced covers the API alone: a span has its request's path, and a badge's is a secret. A stream's trace would never end.
func (s *server) traced(next http.Handler) http.Handler {
	if s.Traces == nil {
		return next
	}
	return otelhttp.NewHandler(next, "", otelhttp.WithTracerProvider(s.Traces), otelhttp.WithPropagators(propagation.TraceContext{}),
		otelhttp.WithFilter(func(r *http.Request) bool {
			return r.URL.Path == "/graphql" && !wantsSocket(r) && !wantsEvents(r) || strings.HasPrefix(r.URL.Path, "/api/")
		}))
}

// logged names a request by its route, as a path or a query string can hold a secret.
func (s *server) logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.Logger.Enabled(r.Context(), slog.LevelDebug) {
			next.ServeHTTP(w, r)
			return
		}
		sent, start := httpsnoop.Metrics{Code: http.StatusOK}, time.Now()
		defer func() { // An export that fails ends in a panic.
			s.Logger.DebugContext(r.Context(), "answered a request",
				"route", r.Pattern, "status", sent.Code, "bytes", sent.Written, "seconds", time.Since(start).Seconds(), "client", r.RemoteAddr)
		}()
		sent.CaptureMetrics(w, func(w http.ResponseWriter) { next.ServeHTTP(w, r) })
	})
}
