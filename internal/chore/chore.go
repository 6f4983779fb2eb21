// Package chore repeats a server's background work. Every replica does all of it, so a chore keeps its state in rows
// that it claims.
package chore

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Chore is work that is done at the start, and then again and again.
type Chore struct {
	Name  string // What it does, for the log, such as "seal the audit log".
	Every time.Duration
	Do    func(context.Context) error
	// InSources marks work that connects to sources. A replica that has no addresses of them leaves it to others.
	InSources bool
}

// Run does the chores side by side until ctx ends. None overlaps itself.
func Run(ctx context.Context, log *slog.Logger, chores ...Chore) {
	var running sync.WaitGroup
	for _, c := range chores {
		running.Go(func() { c.repeat(ctx, log) })
	}
	running.Wait()
}

// repeat logs a failure once for as long as it lasts, and leaves an outage of the record to /readyz.
func (c Chore) repeat(ctx context.Context, log *slog.Logger) {
	logged := ""
	for ticks := time.Tick(c.Every); ; {
		switch err := c.Do(ctx); {
		case err == nil:
			logged = ""
		case ctx.Err() == nil && catalog.CodeOf(err) != catalog.CodeUnavailable && err.Error() != logged:
			logged = err.Error()
			log.ErrorContext(ctx, "cannot "+c.Name, "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}
