package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/pflag"

	"github.com/headwater-catalog/headwater/collectors/hive"
	"github.com/headwater-catalog/headwater/collectors/kinds"
	"github.com/headwater-catalog/headwater/collectors/mysql"
	"github.com/headwater-catalog/headwater/collectors/postgres"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgschedule"
	"github.com/headwater-catalog/headwater/internal/postgres/pgusage"
	"github.com/headwater-catalog/headwater/internal/projector"
	"github.com/headwater-catalog/headwater/internal/querylog"
	"github.com/headwater-catalog/headwater/internal/querylog/formats"
	"github.com/headwater-catalog/headwater/internal/schedule"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
)

const maxScheduleWorkers = 16

// scheduleSettings are the flags of serve that concern schedules.
type scheduleSettings struct {
	allowed address.Policy // As the flags have it: an entry may start with a tenant and =.
	workers int

	policies address.Policies // Set by check.
}

func (s *scheduleSettings) declare(flags *pflag.FlagSet) {
	flags.StringSliceVar(&s.allowed.Variables, "allow-env", nil, "let schedules and connections take URLs from these `variables`; SOURCE_* is all that start so, and TENANT= before an entry of any --allow flag gives it to another tenant than default")
	flags.StringSliceVar(&s.allowed.SecretFolders, "allow-secrets", nil, "let schedules and connections take URLs from files below these `folders`")
	flags.StringSliceVar(&s.allowed.Hosts, "allow-host", nil, "let schedules and connections name these `hosts`, each with its port, in URLs without a password")
	flags.StringSliceVar(&s.allowed.DataFolders, "allow-files", nil, "let schedules collect from files below these `folders`")
	flags.IntVar(&s.workers, "schedule-workers", 2, "the `number` of scheduled passes that this replica runs at once; 0 leaves them, and all background work in sources, to others")
}

func (s *scheduleSettings) check() error {
	if s.workers < 0 || s.workers > maxScheduleWorkers {
		return usageErrorf("--schedule-workers must be between 0 and %d", maxScheduleWorkers)
	}
	s.policies = address.Policies{}
	err := errors.Join(
		s.share(s.allowed.Variables, false, func(p *address.Policy) *[]string { return &p.Variables }),
		s.share(s.allowed.Hosts, false, func(p *address.Policy) *[]string { return &p.Hosts }),
		s.share(s.allowed.SecretFolders, true, func(p *address.Policy) *[]string { return &p.SecretFolders }),
		s.share(s.allowed.DataFolders, true, func(p *address.Policy) *[]string { return &p.DataFolders }),
	)
	if err := cmp.Or(err, s.policies.Check()); err != nil {
		return usageError{err}
	}
	return nil
}

// share adds each entry to one list in its tenant's policy.
func (s *scheduleSettings) share(entries []string, folders bool, list func(*address.Policy) *[]string) (err error) {
	for _, entry := range tidy(entries) {
		tenant, value := address.Addressee(entry)
		if folders && value != "" {
			if value, err = filepath.Abs(value); err != nil {
				return err
			}
		}
		policy := s.policies[tenant]
		*list(&policy) = append(*list(&policy), value)
		s.policies[tenant] = policy
	}
	return nil
}

// scheduleKinds returns what can be scheduled.
func (s *stores) scheduleKinds(writes *ingest.Service, labels *governance.Service, copies *projector.Projector) []schedule.Kind {
	history := func(tenant catalog.Tenant) querylog.Catalog {
		return querylog.Local{Tenant: tenant, Writes: writes, Reads: pgusage.New(s.db)}
	}
	logs := lo.Map(formats.Names(), func(format string, _ int) schedule.Kind { return schedule.LogKind(format, history) })
	schemas := lo.Map(kinds.Names(), func(name string, _ int) schedule.Kind {
		schemes := kinds.Schemes(name)
		return schedule.SchemaKind(name, address.Reach{Schemes: schemes, Files: len(schemes) == 0}, kinds.Open, s.catalogs(writes, copies))
	})
	samples := []schedule.Kind{
		schedule.SampleKind("hive", connection.Hive.Reach(connection.Read), hive.OpenSampler, labels),
		schedule.SampleKind("mysql", address.Reach{Schemes: kinds.Schemes("mysql")}, mysql.OpenSampler, labels),
		schedule.SampleKind("postgres", address.Reach{Schemes: kinds.Schemes("postgres")}, postgres.OpenSampler, labels),
	}
	return slices.Concat(schemas, logs, samples)
}

// runSchedules does this replica's share of the scheduled work until ctx ends.
func runSchedules(ctx context.Context, settings *serveSettings, service *schedule.Service, store *pgschedule.Store, log *slog.Logger) error {
	defer inBackground(ctx, service.KeepTime)()
	if settings.schedules.workers == 0 {
		<-ctx.Done()
		return nil
	}
	return unlessStopped(ctx, store.Work(ctx, settings.schedules.workers, service.Attempt, log))
}
