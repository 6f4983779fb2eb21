package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
)

// serveHTTP serves until ctx ends, and then gives what is under way shutdownGrace to finish.
func serveHTTP(ctx context.Context, httpServer *http.Server, listener net.Listener, log *slog.Logger) error {
	// Shutdown does not wait for WebSockets, which have yet to tell their clients why they end.
	var handling sync.WaitGroup
	handler := httpServer.Handler
	httpServer.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handling.Add(1)
		defer handling.Done()
		handler.ServeHTTP(w, r)
	})

	failed := make(chan error, 1)
	go func() {
		if httpServer.TLSConfig != nil {
			failed <- httpServer.ServeTLS(listener, "", "")
		} else {
			failed <- httpServer.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	log.InfoContext(ctx, "shutting down")
	grace, finish := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer finish()
	if err := httpServer.Shutdown(grace); err != nil {
		log.WarnContext(ctx, "cutting off the requests that have not finished", "error", err)
	} else {
		go func() {
			handling.Wait()
			finish()
		}()
		<-grace.Done()
	}
	return httpServer.Close()
}
