package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/memory"
	"github.com/headwater-catalog/headwater/server"
)

// The collector runs seldom while the heap is small, and works harder rather than let large requests double it.
const (
	gcPercent       = 400
	softMemoryLimit = 76 << 20
)

func newServeCommand() *cobra.Command {
	var settings serveSettings
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long: `Run the server. With no settings it keeps the catalog in an embedded PostgreSQL.

Every flag but --demo can also be set as a variable: --postgres-url is HEADWATER_POSTGRES_URL.
Pass secrets that way, as other users of the machine can see flags.`,
		Example: `  headwater serve --demo
  headwater serve --data-dir /var/lib/headwater
  HEADWATER_POSTGRES_URL=postgres://db/headwater HEADWATER_NEO4J_URL=bolt://graph:7687 \
    HEADWATER_OPENSEARCH_URL=http://search:9200 headwater serve --listen :8080`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := readEnvironment(cmd.Flags(), hasVariable); err != nil {
				return err
			}
			if err := settings.check(); err != nil {
				return err
			}
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(gcPercent)
			}
			if os.Getenv("GOMEMLIMIT") == "" {
				memory.FollowLiveHeap(softMemoryLimit)
			}
			return serve(cmd.Context(), &settings, cmd.OutOrStdout(), settings.operation.logger(cmd.ErrOrStderr()))
		},
	}
	settings.declare(cmd.Flags())
	return cmd
}

// serve runs until ctx ends. It then turns unready, lets requests finish, stops the projector, closes the stores and
// sends the last traces, in that order.
func serve(ctx context.Context, settings *serveSettings, stdout io.Writer, log *slog.Logger) (err error) {
	cluster, err := settings.kafkaCluster()
	if err != nil {
		return err
	}
	certificates, err := settings.security.openCertificate(log)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	port, err := settings.metastore.openPort(ctx, log)
	if err != nil {
		return err
	} else if port != nil {
		defer port.Close()
	}

	traces, flushTraces, err := startTraces(ctx, log)
	if err != nil {
		return err
	}
	defer flushTraces()
	var stores stores
	defer func() { err = errors.Join(err, stores.close()) }()
	if err := stores.open(ctx, settings, log); err != nil {
		return err
	}
	if err := settings.openMasterKeys(); err != nil {
		return err
	}
	var loadingDemo atomic.Bool
	loadingDemo.Store(settings.demo)
	config := stores.wire(settings, log)
	config.Traces = traces
	config.Ready = func(probe context.Context) error {
		switch {
		case ctx.Err() != nil:
			return errors.New("the server is shutting down")
		case loadingDemo.Load():
			return errors.New("the demo is loading")
		default:
			return stores.db.Ping(probe)
		}
	}
	if settings.demo {
		config.DemoTenant = auth.DemoTenant
		err = config.Services.Auth.InstallAdmin(ctx, auth.DemoTenant, auth.NewSecret()) // It needs the user, and no token.
	} else {
		err = installAdminToken(ctx, settings, config.Services.Auth, log)
	}
	if err == nil {
		err = rewrapKeys(ctx, config.Services.Masking, log)
	}
	if err == nil {
		err = rewrapWebhooks(ctx, config.Services.Reads.Webhooks, log)
	}
	if err != nil {
		return err
	}
	metastore, err := stores.startMetastore(ctx, &settings.metastore, &config)
	if err != nil {
		return err
	}

	defer flushDenials(ctx, config.Services.Trail, log)
	defer inBackground(ctx, func(ctx context.Context) { stores.db.KeepPlansFresh(ctx, log) })()
	projector := config.Services.Projector
	defer inBackground(ctx, projector.Run)()
	projector.AwaitStart(ctx)
	chores, failing := chore.Observe(stores.chores(settings, config.Services))
	config.Collectors = append(config.Collectors, failing)
	defer inBackground(ctx, func(ctx context.Context) { chore.Run(ctx, log, chores...) })()
	defer inBackground(ctx, config.Services.Reads.Webhooks.Run)()
	if cluster != nil {
		defer inBackground(ctx, stores.consumer(cluster, settings.kafka.subscription, &config, log).Run)()
	}

	address, self := "http://"+listener.Addr().String(), http.DefaultClient
	if certificates != nil {
		config.TLS = certificates.ServerConfig()
		address, self = "https://"+listener.Addr().String(), &http.Client{Transport: &http.Transport{TLSClientConfig: certificates.SelfConfig()}}
	}
	fmt.Fprintln(stdout, "Listening on", address)
	serving, stop := outlast(ctx, settings.operation.shutdownDelay)
	defer stop()
	group, running := errgroup.WithContext(serving)
	if port != nil {
		fmt.Fprintf(stdout, "The metastore is at thrift://%s\n", port.Addr())
		thrift := port.server(metastore, &config)
		group.Go(func() error { return thrift.Serve(running, port) })
	}
	group.Go(func() error { return serveHTTP(running, server.New(config), listener, log) })
	group.Go(func() error { return stores.watch(running) })
	group.Go(func() error { return runSchedules(running, settings, config.Services.Schedules, stores.schedules, log) })
	group.Go(func() error {
		if settings.demo {
			if err := loadDemo(running, settings, address, self, projector, log); err != nil {
				return unlessStopped(ctx, err)
			}
			if err := loadDemoAccess(running, config.Services, settings.hasDemoSource()); err != nil {
				return unlessStopped(ctx, err)
			}
			if err := loadDemoReviews(running, config.Services); err != nil {
				return unlessStopped(ctx, err)
			}
			loadingDemo.Store(false)
		}
		fmt.Fprintf(stdout, "Open the portal at %s\nTry queries at %[1]s/playground\n", cmp.Or(strings.TrimSuffix(settings.security.publicURL, "/"), address))
		return nil
	})
	return group.Wait()
}

// inBackground starts run, which goes on after ctx has ended. The function that it returns ends it and waits.
func inBackground(ctx context.Context, run func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { run(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}

// unlessStopped drops an error that comes of the user's own interrupt.
func unlessStopped(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}
