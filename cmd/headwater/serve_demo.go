package main

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/examples"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/projector"
	"github.com/headwater-catalog/headwater/resolvers"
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

// asDemoUser returns a context in which a user calls the services, as the demo's API knows only its admin.
func asDemoUser(ctx context.Context, services resolvers.Services, name string) (context.Context, error) {
	found, err := services.Reads.Identity.User(ctx, auth.DemoTenant, catalog.NewUserID(auth.DemoTenant, name))
	user := lo.FromPtrOr(found, auth.BuiltInAdmin(auth.DemoTenant).User)
	ctx = audit.WithActor(ctx, audit.Actor{Channel: audit.API, Name: user.Name})
	return auth.WithPrincipal(ctx, auth.Principal{Tenant: user.Tenant, Name: user.Name, Permissions: user.Permissions(), User: user}), err
}
