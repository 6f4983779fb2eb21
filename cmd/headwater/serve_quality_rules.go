package main

import (
	"log/slog"
	"time"

	"github.com/spf13/pflag"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/quality/scan/hivescan"
	"github.com/headwater-catalog/headwater/internal/quality/scan/mysqlscan"
	"github.com/headwater-catalog/headwater/internal/quality/scan/pgscan"
	"github.com/headwater-catalog/headwater/resolvers"
)

// qualitySettings bound what quality rules may cost their sources.
type qualitySettings struct{ rules.Limits }

func (q *qualitySettings) declare(flags *pflag.FlagSet) {
	usual := rules.DefaultLimits()
	flags.DurationVar(&q.TimeLimit, "quality-time-limit", usual.TimeLimit, "how long one scan for quality rules may take")
	flags.IntVar(&q.PerSource, "quality-runs-per-source", usual.PerSource, "how many datasets of one source have their rules run at once, on all replicas together")
}

func (q *qualitySettings) check() error {
	switch {
	case q.TimeLimit < time.Second || q.TimeLimit > day:
		return usageErrorf("--quality-time-limit must be from 1s to 24h")
	case q.PerSource < 1 || q.PerSource > 1000:
		return usageErrorf("--quality-runs-per-source must be from 1 to 1000")
	default:
		return nil
	}
}

// wireQualityRules adds the rules that the server runs itself. They stand on masking.
func (s *stores) wireQualityRules(services *resolvers.Services, settings *serveSettings, log *slog.Logger) {
	store := pgquality.New(s.db)
	services.Reads.QualityRuns = store
	services.QualityRules = rules.New(rules.Config{
		Limits: settings.quality.Limits, Store: store, Catalog: services.Reads.Catalog, Auth: services.Auth, Masking: services.Masking,
		Connections: services.Connections, Standards: services.Standards, Logger: log,
		Engines: map[connection.Engine]scan.Dial{connection.Postgres: pgscan.Dial, connection.MySQL: mysqlscan.Dial, connection.Hive: hivescan.Dial},
	})
}
