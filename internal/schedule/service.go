package schedule

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
)

// withPassword matches a URL that catalog.NormalizeSource could not read, and so could not strip.
var withPassword = regexp.MustCompile(`://[^/]*:.*@`)

// Kind is one kind of collector.
type Kind struct {
	Name string
	address.Reach
	// ReadsLogs is whether it takes Settings.Logs, and no Filter.
	ReadsLogs bool
	// Check refuses a job that the kind cannot work with.
	Check func(Job) error
	// Collect makes one pass over the source at location, which is a URL or a path. It returns soon after ctx ends.
	Collect func(ctx context.Context, job Job, location string) (Summary, error)
}

// Job is what one attempt is to do. Full is also set when a full pass is due.
type Job struct {
	Tenant catalog.Tenant
	Source string
	Settings
	Request
}

// Service changes schedules and runs them.
type Service struct {
	store    Store
	kinds    []Kind
	policies address.Policies
	log      *slog.Logger
}

// New returns a service whose schedules reach only what their tenant's policy allows.
func New(store Store, kinds []Kind, policies address.Policies, log *slog.Logger) *Service {
	return &Service{store: store, kinds: kinds, policies: policies, log: log}
}

// Kinds returns those that can be scheduled.
func (s *Service) Kinds() []Kind { return s.kinds }

// Policy returns what the operator allows a tenant.
func (s *Service) Policy(tenant catalog.Tenant) address.Policy { return s.policies.Of(tenant) }

func (s *Service) kind(name string) (Kind, error) {
	kind, ok := lo.Find(s.kinds, func(k Kind) bool { return k.Name == name })
	if !ok {
		names := lo.Map(s.kinds, func(k Kind, _ int) string { return k.Name })
		return kind, catalog.Invalid("the kind of collector must be one of %s", strings.Join(names, ", "))
	}
	return kind, nil
}

// SetOptions are what Set takes beside the settings.
type SetOptions struct {
	Paused  *bool // Nil leaves it as it is.
	OnlyNew bool  // A schedule that exists is a conflict.
}

// Set creates a schedule, or replaces the settings of the source's schedule of that name. The name is by default the kind.
func (s *Service) Set(
	ctx context.Context, tenant catalog.Tenant, source, name string, settings Settings, options SetOptions,
) (catalog.ScheduleID, error) {
	source, name = catalog.NormalizeSource(source), cmp.Or(name, settings.Kind)
	id := catalog.NewScheduleID(tenant, source, name)
	if err := s.check(tenant, source, name, settings); err != nil {
		return id, err
	}
	return id, s.store.Write(ctx, tenant, func(tx Tx) error {
		schedule, err := tx.Schedule(ctx, id)
		if err != nil {
			return err
		}
		if schedule != nil && options.OnlyNew {
			return catalog.Conflict("the source %q already has a schedule named %q: edit that one, or choose another name", source, name)
		}
		if schedule == nil {
			schedule = &Schedule{ID: id, SourceID: catalog.NewSourceID(tenant, source), Source: source, Name: name}
		}
		before := *schedule
		schedule.Settings, schedule.Paused = settings, lo.FromPtrOr(options.Paused, before.Paused)
		if !settings.collectsSameAs(before.Settings) {
			schedule.LastFullAt = nil
		}
		// Applying the same settings again must not put a run off.
		if schedule.Calendar != before.Calendar || schedule.Paused != before.Paused {
			if err := schedule.plan(tx.Now()); err != nil {
				return err
			}
		}
		return tx.SaveSchedule(ctx, schedule)
	})
}

func (s *Service) check(tenant catalog.Tenant, source, name string, settings Settings) error {
	if withPassword.MatchString(source) || withPassword.MatchString(name) {
		return catalog.Invalid("the name of a source or a schedule cannot be a URL with a password")
	}
	kind, err := s.kind(settings.Kind)
	switch {
	case err != nil:
		return err
	case kind.ReadsLogs && len(settings.Include)+len(settings.Exclude)+len(settings.Fold) > 0:
		return catalog.Invalid("query history takes no include, exclude or fold")
	case !kind.ReadsLogs && settings.Logs != nil:
		return catalog.Invalid("only a kind that reads query history takes logs")
	}
	return cmp.Or(
		catalog.CheckName("the source's name", source), catalog.CheckName("the schedule's name", name),
		s.Policy(tenant).Admit(settings.Address, kind.Reach), settings.check(), kind.Check(Job{Source: source, Settings: settings}),
	)
}

// SetPaused stops the clock of a schedule, or starts it again from now. It leaves an active run alone.
func (s *Service) SetPaused(ctx context.Context, tenant catalog.Tenant, id catalog.ScheduleID, paused bool) error {
	return s.edit(ctx, tenant, id, func(tx Tx, schedule *Schedule, _ *Run) error {
		if schedule.Paused == paused {
			return nil
		}
		schedule.Paused = paused
		if err := schedule.plan(tx.Now()); err != nil {
			return err
		}
		return tx.SaveSchedule(ctx, schedule)
	})
}

// Remove deletes a schedule and its history. What it has collected stays.
func (s *Service) Remove(ctx context.Context, tenant catalog.Tenant, id catalog.ScheduleID) error {
	return s.edit(ctx, tenant, id, func(tx Tx, _ *Schedule, active *Run) error {
		// Its row is what keeps other runs off the source until it has stopped.
		if active != nil && active.State == Running {
			return catalog.Conflict("run %d is running: cancel it, or wait for its end", active.Number)
		}
		return tx.DeleteSchedule(ctx, id)
	})
}

// Start queues a run, also of a schedule that is paused.
func (s *Service) Start(ctx context.Context, tenant catalog.Tenant, id catalog.ScheduleID, request Request) (run catalog.ScheduleRunID, err error) {
	if request.ConfirmedRemovals < 0 {
		return run, catalog.Invalid("confirmRemovals cannot be negative")
	}
	err = s.edit(ctx, tenant, id, func(tx Tx, schedule *Schedule, active *Run) (err error) {
		if active != nil {
			return catalog.Conflict("run %d is %s: cancel it, or wait for its end", active.Number, strings.ToLower(string(active.State)))
		}
		kind, err := s.kind(schedule.Kind)
		if err != nil {
			return err
		}
		if err := kind.Check(*schedule.job(tenant, request)); err != nil {
			return err
		}
		run, err = start(ctx, tx, tenant, schedule, ByRequest, request)
		return err
	})
	return run, err
}

// Cancel ends a queued run at once, and asks a running one to stop. What that one has stored stays.
func (s *Service) Cancel(ctx context.Context, tenant catalog.Tenant, id catalog.ScheduleRunID) error {
	return s.store.Write(ctx, tenant, func(tx Tx) error {
		run, err := tx.Run(ctx, id)
		switch {
		case err != nil:
			return err
		case run == nil:
			return catalog.NotFound("there is no run with the id %s", id)
		case run.State == Cancelled:
			return nil
		case run.State != Queued && run.State != Running:
			return catalog.Conflict("run %d has already ended", run.Number)
		}
		if run.CancelRequested = true; run.State == Queued {
			return end(ctx, tx, run, Cancelled)
		}
		return tx.SaveRun(ctx, run)
	})
}

// edit gives fn a schedule that must exist, and its active run if it has one.
func (s *Service) edit(ctx context.Context, tenant catalog.Tenant, id catalog.ScheduleID, fn func(Tx, *Schedule, *Run) error) error {
	return s.store.Write(ctx, tenant, func(tx Tx) error {
		schedule, err := tx.Schedule(ctx, id)
		if err != nil {
			return err
		}
		if schedule == nil {
			return catalog.NotFound("there is no schedule with the id %s", id)
		}
		active, err := tx.ActiveRun(ctx, id)
		if err != nil {
			return err
		}
		return fn(tx, schedule, active)
	})
}

func start(ctx context.Context, tx Tx, tenant catalog.Tenant, schedule *Schedule, trigger Trigger, request Request) (catalog.ScheduleRunID, error) {
	schedule.LastNumber++
	// Numbers start again if a schedule is removed and set anew, and an old ticket must not fit a new run.
	run := &Run{
		ID: catalog.ScheduleRunID(catalog.NewDigest(rand.Text())), ScheduleID: schedule.ID, Number: schedule.LastNumber,
		Trigger: trigger, Request: request, QueuedAt: tx.Now(),
	}
	if err := tx.SaveSchedule(ctx, schedule); err != nil {
		return run.ID, err
	}
	if err := tx.ForgetRuns(ctx, schedule.ID, run.Number-KeptRuns); err != nil {
		return run.ID, err
	}
	return run.ID, enqueue(ctx, tx, tenant, run, tx.Now())
}
