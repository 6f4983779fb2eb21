package server

import (
	"net/http"
	"regexp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// metrics are served without a token, so no label holds a tenant or anything else that a request chose.
type metrics struct {
	registry  *prometheus.Registry
	durations *prometheus.HistogramVec
	errors    *prometheus.CounterVec
}

func newMetrics(others []prometheus.Collector) *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "headwater_request_duration_seconds",
			Help:    "How long API requests took, by route and HTTP status.",
			Buckets: prometheus.ExponentialBuckets(0.001, 2.5, 13),
		}, []string{"route", "code"}),
		errors: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "headwater_request_errors_total",
			Help: "Errors that API requests were answered with, by code.",
		}, []string{"code"}),
	}
	// An alert on a counter's rise needs to have seen it at zero.
	m.errors.WithLabelValues(string(catalog.CodeInternal))
	m.errors.WithLabelValues(string(catalog.CodeUnavailable))
	// Unlike the other figures of memory, the live heap does not swing with the collector, so it is the one to show a leak.
	liveHeap := collectors.WithGoCollectorRuntimeMetrics(collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/heap/live:bytes$`)})
	m.registry.MustRegister(m.durations, m.errors, collectors.NewGoCollector(liveHeap), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.registry.MustRegister(others...)
	return m
}

// loadMetrics say which version runs, and how much it has taken on.
func (s *server) loadMetrics() []prometheus.Collector {
	gauge := func(name, help string, labels prometheus.Labels, read func() float64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, read)
	}
	all := []prometheus.Collector{
		gauge("headwater_build_info", "Always 1.", prometheus.Labels{"version": s.Services.Version}, func() float64 { return 1 }),
		gauge("headwater_streams_open", "Long-lived connections, and the operations within WebSockets.", nil, func() float64 { return float64(s.streams.count()) }),
	}
	for _, l := range []*lane{s.lanes.ordinary, s.lanes.costly, s.lanes.uploads} {
		labels := prometheus.Labels{"lane": l.name}
		all = append(all,
			gauge("headwater_requests_in_flight", "Requests that have their turn.", labels, func() float64 { return float64(l.inFlight.Load()) }),
			gauge("headwater_requests_waiting", "Requests that wait for their turn.", labels, func() float64 { return float64(l.waiting.Load()) }),
			gauge("headwater_lane_used_ratio", "How much of its capacity is taken.", labels, func() float64 { return float64(l.used.Load()) / float64(l.size) }),
			prometheus.NewCounterFunc(prometheus.CounterOpts{
				Name: "headwater_requests_shed_total", Help: "Requests that were refused as the server was overloaded.", ConstLabels: labels,
			}, func() float64 { return float64(l.shed.Load()) }))
	}
	return all
}

func (m *metrics) observe(route string, next http.Handler) http.Handler {
	return promhttp.InstrumentHandlerDuration(m.durations.MustCurryWith(prometheus.Labels{"route": route}), next)
}

// handler serves what it can gather: metrics matter most when a store is down.
func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}
