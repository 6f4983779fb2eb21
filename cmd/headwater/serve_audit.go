package main

import (
	"context"
	"log/slog"
	"time"

	"github.com/spf13/pflag"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/audit/alert"
	"github.com/headwater-catalog/headwater/internal/audit/chain"
	"github.com/headwater-catalog/headwater/internal/audit/securityreport"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/postgres/pgaudit"
	"github.com/headwater-catalog/headwater/resolvers"
)

const maxRetentionDays = 36500

// auditSettings are the flags of serve that concern the audit log.
type auditSettings struct {
	secrets       []string
	retentionDays int

	keys chain.Keys // Set by check.
}

func (s *auditSettings) declare(flags *pflag.FlagSet) {
	flags.StringSliceVar(&s.secrets, "audit-keys", nil, "hash the audit log with the first of these `secrets`, and accept all; none stands for the time before the first")
	flags.IntVar(&s.retentionDays, "audit-retention-days", 0, "drop each month of the audit log this many `days` after its end (default: keep all)")
}

func (s *auditSettings) check() (err error) {
	if s.retentionDays < 0 || s.retentionDays > maxRetentionDays {
		return usageErrorf("--audit-retention-days must be between 0 and %d", maxRetentionDays)
	}
	if s.keys, err = chain.ParseKeys(tidy(s.secrets)); err != nil {
		return usageErrorf("--audit-keys: %w", err)
	}
	return nil
}

// auditChores keep the log. A demo may share its record with real catalogs, whose keys it may lack, so it keeps only its own.
func auditChores(settings *serveSettings, services resolvers.Services) []chore.Chore {
	seal := services.Chain.SealAll
	if settings.demo {
		seal = func(ctx context.Context) error {
			_, err := services.Chain.Seal(ctx, auth.DemoTenant)
			return err
		}
	}
	all := []chore.Chore{
		{Name: "chain the audit log", Every: time.Second, Do: seal},
		{Name: "raise alerts", Every: time.Second, Do: services.Alerts.JudgeAll},
		{Name: "record repeated denials", Every: audit.FlushEvery, Do: services.Trail.Flush},
	}
	if days := settings.audit.retentionDays; days > 0 && !settings.demo {
		all = append(all, chore.Chore{Name: "drop old audit records", Every: time.Hour, Do: func(ctx context.Context) error {
			return services.Chain.Expire(ctx, time.Duration(days)*day)
		}})
	}
	return all
}

// flushDenials stores what was only counted, when the server stops.
func flushDenials(ctx context.Context, trail *audit.Trail, log *slog.Logger) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := trail.Flush(ctx); err != nil {
		log.WarnContext(ctx, "some repeated denials are missing from the audit log", "error", err)
	}
}

// wireAudit adds the log, its alerts and its report to the services.
func (s *stores) wireAudit(services *resolvers.Services, settings *serveSettings, log *slog.Logger) {
	records := pgaudit.New(s.db)
	services.Trail, services.Chain = audit.NewTrail(s.db, log), chain.New(records, settings.audit.keys, time.Now)
	services.Alerts, services.SecurityReports = alert.New(records), securityreport.New(records, s.db)
	services.Reads.Audit = records
}
