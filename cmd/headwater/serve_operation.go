package main

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/headwater-catalog/headwater/internal/telemetry"
	"github.com/headwater-catalog/headwater/server"
)

const maxCapacity = 100_000

// operationSettings are the flags of serve that concern its log, its load and its end.
type operationSettings struct {
	logFormat, logLevel string
	capacity            server.Capacity
	shutdownDelay       time.Duration

	level slog.Level // Set by check.
}

func (s *operationSettings) declare(flags *pflag.FlagSet) {
	usual := server.DefaultCapacity()
	flags.StringVar(&s.logFormat, "log-format", "text", "the log's `format`: text or json")
	flags.StringVar(&s.logLevel, "log-level", "info", "the lowest `level` to log: debug, which has a line for each request, info, warn or error")
	flags.IntVar(&s.capacity.Requests, "max-requests", usual.Requests, "run this `number` of ordinary requests at once")
	flags.IntVar(&s.capacity.Costly, "max-costly-requests", usual.Costly, "run this `number` of costly GraphQL operations at once")
	flags.IntVar(&s.capacity.UploadMB, "max-upload-mb", usual.UploadMB, "hold this many `megabytes` of large request bodies at once")
	flags.DurationVar(&s.capacity.Patience, "queue-timeout", usual.Patience, "answer 503 to a request that has waited this `long` for its turn")
	flags.DurationVar(&s.shutdownDelay, "shutdown-delay", 0, "after a signal, go on serving for this `long` while /readyz answers 503")
}

func (s *operationSettings) check() error {
	s.logFormat = strings.ToLower(s.logFormat)
	switch c := s.capacity; {
	case s.logFormat != "text" && s.logFormat != "json":
		return usageErrorf("--log-format must be text or json, not %q", s.logFormat)
	case s.level.UnmarshalText([]byte(s.logLevel)) != nil:
		return usageErrorf("--log-level must be debug, info, warn or error, not %q", s.logLevel)
	case min(c.Requests, c.Costly) < 1 || max(c.Requests, c.Costly) > maxCapacity:
		return usageErrorf("--max-requests and --max-costly-requests must be between 1 and %d", maxCapacity)
	case c.UploadMB < server.MaxRequestBytes>>20 || c.UploadMB > maxCapacity:
		return usageErrorf("--max-upload-mb must be between %d, the size of the largest request, and %d", server.MaxRequestBytes>>20, maxCapacity)
	case c.Patience <= 0 || c.Patience > time.Minute:
		return usageErrorf("--queue-timeout must be more than 0, and at most 1m")
	case s.shutdownDelay < 0:
		return usageErrorf("--shutdown-delay must not be negative")
	}
	return nil
}

func (s *operationSettings) logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: s.level}
	if s.logFormat == "json" {
		return telemetry.NewLogger(slog.NewJSONHandler(out, options))
	}
	return telemetry.NewLogger(slog.NewTextHandler(out, options))
}

// outlast returns a context that ends some time after ctx.
func outlast(ctx context.Context, delay time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(delay, cancel) })
	return later, cancel
}
