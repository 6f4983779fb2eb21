package rules

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

// Work is what a run does.
type Work string

// The kinds of work.
const (
	Checking  Work = "RULES"
	Profiling Work = "PROFILE"
)

// Cause is what queued a run.
type Cause string

// The causes.
const (
	ByRequest  Cause = "REQUEST"
	BySchedule Cause = "SCHEDULE"
	ByWrite    Cause = "WRITE"
)

// State is how far a run has come.
type State string

// The states.
const (
	Queued  State = "QUEUED"
	Running State = "RUNNING"
	Ended   State = "ENDED"
)

// Run is one dataset's turn in its source.
type Run struct {
	ID                 catalog.QualityRunID
	Dataset            catalog.DatasetID
	Work               Work
	Cause              Cause
	RequestedBy        string
	QueuedAt           time.Time
	StartedAt, EndedAt *time.Time
	Report
}

// Report is how a run ended. Its JSON form is stored.
type Report struct {
	// Passed is set if a pipeline may go on: some rule ran, all could, and no critical one failed.
	Passed  bool             `json:"passed,omitempty"`
	Failure string           `json:"failure,omitempty"` // Why it has no result, or no profile.
	Results []quality.Result `json:"results,omitempty"`
}

// State returns how far it has come.
func (r Run) State() State {
	return lo.If(r.EndedAt != nil, Ended).ElseIf(r.StartedAt != nil, Running).Else(Queued)
}

// Lease is a replica's hold on a run.
type Lease struct {
	Tenant  catalog.Tenant
	Run     catalog.QualityRunID
	Dataset catalog.DatasetID
	Work    Work
	Attempt int // From 1.
}

// RunStore keeps runs and profiles. Only a lease's latest holder can renew or end its run; to others both return false.
type RunStore interface {
	// Queue returns a run for each dataset: one that has yet to start, or else a new one.
	Queue(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID, work Work, requestedBy string) ([]catalog.QualityRunID, error)
	// Claim queues what triggers ask for. Then it leases a run that nobody holds, if one's dataset is idle and its source
	// has fewer than perSource.
	Claim(ctx context.Context, perSource int, term time.Duration) (*Lease, error)
	Renew(ctx context.Context, lease Lease, term time.Duration) (bool, error)
	// End stores a report together with its results, and the profile if there is one.
	End(ctx context.Context, lease Lease, report Report, profile *Profile) (bool, error)
	PruneRuns(ctx context.Context, before time.Time) error

	// RowCounts returns up to limit that each rule has measured since it was last changed, the latest first.
	RowCounts(ctx context.Context, tenant catalog.Tenant, rules []catalog.QualityRuleID, limit int) (map[catalog.QualityRuleID][]int64, error)
	Profiles(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]Profile, error)
	// ReviseProfiles calls revise for each profile of each tenant, and stores those that it reports to have changed.
	ReviseProfiles(ctx context.Context, revise func(catalog.Tenant, catalog.DatasetID, *scan.Profile) (bool, error)) error
}

// Run queues the rules of datasets, and returns a run for each. A dataset without any is a Conflict, or else a pipeline
// could take it for checked.
func (s *Service) Run(ctx context.Context, asked []catalog.DatasetID) ([]catalog.QualityRunID, error) {
	caller := auth.PrincipalOf(ctx)
	switch {
	case len(asked) == 0:
		return nil, catalog.Invalid("datasets is empty, so there is nothing to run")
	case len(asked) > catalog.MaxPageSize:
		return nil, catalog.LimitExceeded("%d datasets are more than the limit of %d at once", len(asked), catalog.MaxPageSize)
	case !caller.Permissions.Has(auth.Ingest): // A pipeline's token has that.
		if err := s.authorize(ctx, "running rules", asked...); err != nil {
			return nil, err
		}
	}
	datasets, err := s.with.Catalog.Datasets(ctx, caller.Tenant, asked)
	if err != nil {
		return nil, err
	}
	ids := lo.Map(asked, func(id catalog.DatasetID, _ int) catalog.DatasetID { return datasets[id].ID })
	rules, err := s.with.Store.DatasetRules(ctx, caller.Tenant, ids)
	if err != nil {
		return nil, err
	}
	for _, id := range asked {
		switch dataset, found := datasets[id]; {
		case !found:
			return nil, catalog.NotFound("%s does not exist", id)
		case !lo.SomeBy(rules[dataset.ID], isRun):
			return nil, catalog.Conflict("%q has no rule to run", dataset.Name)
		}
	}
	return s.queue(ctx, ids, Checking)
}

func isRun(r quality.Rule) bool { return r.Origin == quality.Defined && r.Enabled }

// RunProfile queues a new profile of a dataset.
func (s *Service) RunProfile(ctx context.Context, id catalog.DatasetID) (catalog.QualityRunID, error) {
	on, err := s.subject(ctx, id)
	if err != nil {
		return catalog.QualityRunID{}, err
	}
	runs, err := s.queue(ctx, []catalog.DatasetID{on.ID}, Profiling)
	return lo.FirstOrEmpty(runs), err
}

func (s *Service) queue(ctx context.Context, datasets []catalog.DatasetID, work Work) ([]catalog.QualityRunID, error) {
	defer s.wake()
	return s.with.Store.Queue(ctx, tenantOf(ctx), datasets, work, auth.PrincipalOf(ctx).Name)
}
