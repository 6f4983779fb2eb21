package postgres

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/samber/lo"
)

// scrapeWithin is less than Prometheus's own default limit.
const scrapeWithin = 5 * time.Second

// Metrics returns what the pool and the record report to Prometheus.
func (db *DB) Metrics() []prometheus.Collector {
	return append(poolMetrics("primary", db.pool), recordMetrics{
		db:        db,
		up:        prometheus.NewDesc("headwater_postgres_up", "Whether the record answers this replica.", nil, nil),
		schedules: prometheus.NewDesc("headwater_schedules_failing", "Schedules that are not paused, and whose last pass failed or needs confirmation.", nil, nil),
		webhooks:  prometheus.NewDesc("headwater_webhooks_failing", "Webhooks that are not paused, and whose last delivery failed.", nil, nil),
	})
}

// Metrics returns what the standby reports to Prometheus.
func (s *Standby) Metrics() []prometheus.Collector {
	all := append(poolMetrics("standby", s.pool),
		gauge("standby_up", "Whether the standby passed its last check.", nil, func() int64 { return lo.Ternary[int64](s.link.Load() != nil, 1, 0) }),
		gauge("standby_lag_bytes", "How much of the primary's log the standby had yet to replay, when it last answered.", nil, s.lag.Load))
	for outcome, count := range map[string]*atomic.Int64{"answered": &s.answered, "behind": &s.behind, "down": &s.down, "failed": &s.failed} {
		all = append(all, prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "headwater_postgres_standby_queries_total", ConstLabels: prometheus.Labels{"outcome": outcome},
			Help: "GraphQL queries that the standby answered, or why the primary did.",
		}, func() float64 { return float64(count.Load()) }))
	}
	return all
}

func poolMetrics(name string, pool *pgxpool.Pool) []prometheus.Collector {
	labels := prometheus.Labels{"pool": name}
	return []prometheus.Collector{
		gauge("connections_in_use", "Connections of the pool that are at work.", labels, func() int64 { return int64(pool.Stat().AcquiredConns()) }),
		gauge("connections_max", "The most connections that the pool opens.", labels, func() int64 { return int64(pool.Stat().MaxConns()) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "headwater_postgres_connection_wait_seconds_total", Help: "Time that queries have waited for a connection.", ConstLabels: labels,
		}, func() float64 { return pool.Stat().EmptyAcquireWaitTime().Seconds() }),
	}
}

func gauge(name, help string, labels prometheus.Labels, read func() int64) prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "headwater_postgres_" + name, Help: help, ConstLabels: labels},
		func() float64 { return float64(read()) })
}

// recordMetrics are read from the record at each scrape, so all replicas report the same.
type recordMetrics struct {
	db                      *DB
	up, schedules, webhooks *prometheus.Desc
}

func (m recordMetrics) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{m.up, m.schedules, m.webhooks} {
		out <- desc
	}
}

func (m recordMetrics) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeWithin)
	defer cancel()
	var schedules, webhooks float64
	err := m.db.Unqueued().QueryRow(ctx, `
		SELECT (SELECT count(*) FROM schedules s WHERE NOT paused AND (
				SELECT state FROM schedule_runs r
				WHERE (r.tenant, r.schedule_id) = (s.tenant, s.id) AND state IN ('SUCCEEDED', 'FAILED', 'NEEDS_CONFIRMATION')
				ORDER BY number DESC LIMIT 1) <> 'SUCCEEDED'),
			(SELECT count(*) FROM webhooks WHERE NOT paused AND failures > 0)`).Scan(&schedules, &webhooks)
	out <- prometheus.MustNewConstMetric(m.up, prometheus.GaugeValue, lo.Ternary(err == nil, 1.0, 0))
	if err == nil {
		out <- prometheus.MustNewConstMetric(m.schedules, prometheus.GaugeValue, schedules)
		out <- prometheus.MustNewConstMetric(m.webhooks, prometheus.GaugeValue, webhooks)
	}
}
