package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/headwater-catalog/headwater/internal/embedded"
	"github.com/headwater-catalog/headwater/internal/neo4j"
	"github.com/headwater-catalog/headwater/internal/opensearch"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgoutbox"
	"github.com/headwater-catalog/headwater/internal/postgres/pgschedule"
	"github.com/headwater-catalog/headwater/internal/postgres/watchdog"
)

// stores are what a server connects to. Only the record has to be up at the start.
type stores struct {
	db         *postgres.DB
	outbox     *pgoutbox.Outbox
	schedules  *pgschedule.Store
	standby    *postgres.Standby // Nil unless configured.
	neo4j      *neo4j.Store      // Nil unless configured.
	openSearch *opensearch.Store // Nil unless configured.

	embeddedExit <-chan struct{} // Closed when the embedded PostgreSQL exits. Nil if there is none.
	closers      []func() error
}

// open connects in order. Call close afterwards, even if it fails.
func (s *stores) open(ctx context.Context, settings *serveSettings, log *slog.Logger) (err error) {
	url := settings.postgresURL
	if url == "" {
		server, err := embedded.Start(ctx, embedded.Options{Dir: settings.postgresDir(), Logger: log})
		if err != nil {
			return fmt.Errorf("start PostgreSQL in %s: %w", settings.postgresDir(), err)
		}
		s.closers = append(s.closers, server.Stop)
		url, s.embeddedExit = server.URL(), server.Done()
	}
	if settings.hasDemoSource() {
		if err := createDemoSource(ctx, url); err != nil {
			return fmt.Errorf("make the demo's source: %w", err)
		}
	}
	if err := s.openRecord(ctx, url, log); err != nil {
		return err
	}
	if s.outbox, err = pgoutbox.Open(ctx, s.db); err != nil {
		return err
	}
	s.onClose(s.outbox.Close)
	s.schedules = pgschedule.New(s.db)

	if settings.postgresReadURL != "" {
		if s.standby, err = s.db.OpenStandby(ctx, settings.postgresReadURL, log); err != nil {
			return usageError{err}
		}
		s.onClose(s.standby.Close)
		s.onClose(inBackground(ctx, s.standby.Run))
	}
	if settings.neo4jURL != "" {
		if s.neo4j, err = neo4j.Open(settings.neo4jURL, s.outbox.RecordID()); err != nil {
			return usageError{err}
		}
		s.closers = append(s.closers, func() error {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
			defer cancel()
			return s.neo4j.Close(ctx)
		})
	}
	if settings.openSearchURL != "" {
		if s.openSearch, err = opensearch.New(settings.openSearchURL, s.outbox.RecordID()); err != nil {
			return usageError{err}
		}
		s.onClose(s.openSearch.Close)
	}
	return nil
}

// openRecord gives the embedded PostgreSQL no watchdog, as no network lies before it and no other replica shares it.
func (s *stores) openRecord(ctx context.Context, url string, log *slog.Logger) (err error) {
	var options []postgres.Option
	dog, remote := watchdog.New(watchdog.Silence, log), s.embeddedExit == nil
	if remote {
		options = append(options, dog.Watch)
	}
	if s.db, err = postgres.Open(ctx, url, options...); err != nil {
		return err
	}
	if remote {
		s.onClose(inBackground(ctx, dog.Run))
	}
	s.onClose(s.db.Close)
	return nil
}

func (s *stores) onClose(fn func()) {
	s.closers = append(s.closers, func() error { fn(); return nil })
}

func (s *stores) close() (err error) {
	for _, fn := range slices.Backward(s.closers) {
		err = errors.Join(err, fn())
	}
	return err
}

// watch returns an error if the embedded PostgreSQL exits before ctx ends, as nothing would start it again.
func (s *stores) watch(ctx context.Context) error {
	select {
	case <-s.embeddedExit:
		return errors.New("the embedded PostgreSQL has stopped")
	case <-ctx.Done():
		return nil
	}
}
