package main

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/examples"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/projector"
)

// demoPatience bounds the wait for the copies, as a change that keeps failing stays pending.
const demoPatience = time.Minute

// loadDemo loads the demo through the server at address, and waits for the copies that are up to hold it.
func loadDemo(ctx context.Context, settings *serveSettings, address string, self *http.Client, copies *projector.Projector, log *slog.Logger) error {
	log.InfoContext(ctx, "loading the demo")
	api, err := client.New(address, client.Options{HTTPClient: self})
	if err != nil {
		return err
	}
	if settings.hasDemoSource() {
		if err := connectDemoSource(ctx, api); err != nil {
			return err
		}
	}
	if err := examples.Load(ctx, api, time.Now()); err != nil {
		return err
	}
	for deadline := time.Now().Add(demoPatience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		status, err := copies.Status(ctx, auth.DemoTenant)
		if err != nil || !slices.ContainsFunc(status.Consumers, catchingUp) {
			return err
		}
	}
	log.WarnContext(ctx, "some of the demo has not reached the copies yet")
	return nil
}

func catchingUp(consumer projector.ConsumerStatus) bool {
	return consumer.Pending > 0 && consumer.State != projector.Down
}
