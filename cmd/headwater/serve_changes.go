package main

import (
	"context"
	"log/slog"
	"time"

	"github.com/spf13/pflag"

	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/changefeed/webhook"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/postgres/pgchangefeed"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
	"github.com/headwater-catalog/headwater/resolvers"
)

// changeSettings are the flags of serve that concern the change feed and its webhooks.
type changeSettings struct {
	retentionDays int
	allowed       []string

	origins webhook.Origins // Set by check.
}

func (s *changeSettings) declare(flags *pflag.FlagSet) {
	flags.IntVar(&s.retentionDays, "change-retention-days", 30, "keep the change feed's events for this many `days`, and longer for a webhook that has not had them")
	flags.StringSliceVar(&s.allowed, "allow-webhook", nil, "let webhooks go to these `origins`, such as https://hooks.example.com")
}

// check allows the demo no origin, as it asks for no token.
func (s *changeSettings) check(demo bool) error {
	if s.retentionDays < 1 || s.retentionDays > maxRetentionDays {
		return usageErrorf("--change-retention-days must be between 1 and %d", maxRetentionDays)
	}
	if demo {
		return nil
	}
	s.origins = webhook.Origins{}
	for _, entry := range tidy(s.allowed) {
		if err := s.origins.Allow(address.Addressee(entry)); err != nil {
			return usageErrorf("--allow-webhook: %w", err)
		}
	}
	return nil
}

// changeChores keep the feed. A demo may share its record with real catalogs, whose retention it does not know.
func changeChores(settings *serveSettings, feed *changefeed.Service) []chore.Chore {
	if settings.demo {
		return feed.Chores()
	}
	return append(feed.Chores(), chore.Chore{Name: "drop old changes", Every: time.Hour, Do: func(ctx context.Context) error {
		return feed.Prune(ctx, time.Now())
	}})
}

// rewrapWebhooks finishes a change of the master key.
func rewrapWebhooks(ctx context.Context, service *webhook.Service, log *slog.Logger) error {
	moved, err := service.Rewrap(ctx)
	if moved > 0 {
		log.InfoContext(ctx, "wrapped the secrets of webhooks with the new master key", "webhooks", moved)
	}
	return err
}

// wireChanges adds the feed and its webhooks to the services.
func (s *stores) wireChanges(services *resolvers.Services, settings *serveSettings, log *slog.Logger) {
	store := pgchangefeed.New(s.db)
	services.Reads.Changes = changefeed.New(store, settings.changes.retentionDays)
	services.Reads.Webhooks = webhook.New(webhook.Config{
		Store: store, Feed: services.Reads.Changes, Origins: settings.changes.origins, Masters: settings.masterKey.keys, Logger: log, Version: version,
	})
}
