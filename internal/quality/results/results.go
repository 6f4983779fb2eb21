// Package results takes the results of quality rules, whoever ran them.
//
// A rule fails while the latest of its results that is no error is a failure, by their own times. So order and repeats
// change neither that nor which incidents are open.
package results

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// How long results are kept one by one, and how long their daily counts and closed incidents are.
const (
	ResultDays = 90
	CountDays  = 400
)

// Limits on what one call takes.
const (
	MaxResults      = 100_000
	maxMessageRunes = 1000
	// A result from the future would outrank every later one until its time came.
	maxClockSkew = time.Hour
)

// Reported is the result of a rule that another tool defines. Of the rule, only what identifies and describes it is
// read. Its Dataset may be the id of any name that the dataset has.
type Reported struct {
	Rule   quality.Rule
	Result quality.Result
}

// Outranks reports whether it describes its rule rather than another does. An error is the last resort: dbt is as severe as
// the threshold that a test crossed, and one that did not run crossed none.
func (r Reported) Outranks(other Reported) bool {
	prefer := func(a, b bool) int { return lo.Ternary(a, 1, 0) - lo.Ternary(b, 1, 0) }
	return cmp.Or(
		prefer(r.Result.Verdict != quality.Error, other.Result.Verdict != quality.Error),
		r.Result.At.Compare(other.Result.At),
		prefer(r.Result.Verdict == quality.Fail, other.Result.Verdict == quality.Fail),
		prefer(r.Rule.Severity == quality.Critical, other.Rule.Severity == quality.Critical),
	) > 0
}

// Suite is the names of all the rules that another tool had for a dataset at some time.
type Suite struct {
	Dataset catalog.DatasetID // A current id.
	Origin  quality.Origin
	Rules   []string
	At      time.Time
}

// Store keeps results. Each write also opens and closes the incidents that follow from it.
type Store interface {
	// Record passes over a result whose rule is gone.
	Record(context.Context, catalog.Tenant, []quality.Result) error
	// Report adds the rules that are new, and describes each as its highest-ranking result does.
	Report(context.Context, catalog.Tenant, []Reported) error
	// Trim returns how many rules it removed.
	Trim(context.Context, catalog.Tenant, []Suite) (int, error)
	// FollowDatasets settles, in every tenant, the failing rules whose datasets have been removed or have come back.
	FollowDatasets(context.Context) error
	// Prune spares the results that a rule's state rests on, and all of a dataset under a legal hold.
	Prune(ctx context.Context, resultsBefore, countsBefore time.Time) error
}

// Service is safe for concurrent use.
type Service struct{ store Store }

// New returns a service on store.
func New(store Store) *Service { return &Service{store} }

// Record stores results of rules that exist, all or none.
func (s *Service) Record(ctx context.Context, tenant catalog.Tenant, results []quality.Result) error {
	tidied, err := lo.MapErr(results, func(r quality.Result, _ int) (quality.Result, error) { return tidy(r) })
	if err != nil || len(tidied) == 0 {
		return err
	}
	return s.store.Record(ctx, tenant, tidied)
}

// Report stores other tools' results with their rules, all or none. A dataset that the catalog lacks is NotFound.
func (s *Service) Report(ctx context.Context, tenant catalog.Tenant, reports []Reported) error {
	if len(reports) > MaxResults {
		return catalog.LimitExceeded("%d results are more than the limit of %d at once", len(reports), MaxResults)
	}
	tidied, err := lo.MapErr(reports, func(r Reported, _ int) (Reported, error) { return r.Tidy() })
	if err != nil || len(tidied) == 0 {
		return err
	}
	return s.store.Report(ctx, tenant, tidied)
}

// Trim removes the rules that suites leave out, but for those with later results, and returns how many.
func (s *Service) Trim(ctx context.Context, tenant catalog.Tenant, suites []Suite) (int, error) {
	if len(suites) == 0 {
		return 0, nil
	}
	return s.store.Trim(ctx, tenant, suites)
}

// Tidy fills in the defaults, or says why Report would refuse it.
func (r Reported) Tidy() (_ Reported, err error) {
	rule := &r.Rule
	rule.Origin, rule.Kind = cmp.Or(rule.Origin, quality.Reported), cmp.Or(rule.Kind, quality.Other)
	rule.Dimension, rule.Severity = cmp.Or(rule.Dimension, rule.Kind.Dimension()), cmp.Or(rule.Severity, quality.Critical)
	if rule.Origin == quality.Defined {
		return r, catalog.Invalid("the results of a rule that Headwater defines cannot be reported")
	}
	err = cmp.Or(
		catalog.CheckName("a rule's name", rule.Name),
		catalog.CheckText("a rule's summary", rule.Summary),
		catalog.CheckColumns(lo.Map(rule.Columns, func(name string, _ int) catalog.Column { return catalog.Column{Name: name} })),
	)
	if err != nil {
		return r, err
	}
	rule.Summary = lo.Ellipsis(rule.Summary, maxMessageRunes)
	r.Result, err = tidy(r.Result)
	return r, err
}

func tidy(r quality.Result) (quality.Result, error) {
	switch {
	case !slices.Contains([]quality.Verdict{quality.Pass, quality.Fail, quality.Error}, r.Verdict):
		return r, catalog.Invalid("%.40q is no verdict: use PASS, FAIL or ERROR", r.Verdict)
	case r.At.IsZero():
		return r, catalog.Invalid("a result has no time")
	case time.Until(r.At) > maxClockSkew:
		return r, catalog.Invalid("a result's time, %s, is more than an hour ahead of the server's clock", r.At.UTC().Format(time.RFC3339))
	case lo.FromPtr(r.Checked) < 0 || lo.FromPtr(r.Failing) < 0:
		return r, catalog.Invalid("a result's count of rows is negative")
	}
	err := cmp.Or(catalog.CheckText("a result's message", r.Message), catalog.CheckText("a result's partition", r.Partition))
	r.At, r.Message, r.Partition = catalog.Instant(r.At), lo.Ellipsis(r.Message, maxMessageRunes), lo.Ellipsis(r.Partition, maxMessageRunes)
	return r, err
}

// Chores returns the work that keeps storage bounded, and incidents in line with the catalog.
func (s *Service) Chores() []chore.Chore {
	return []chore.Chore{
		{Name: "close the incidents of removed datasets", Every: time.Minute, Do: s.store.FollowDatasets},
		{Name: "drop old quality results", Every: 6 * time.Hour, Do: func(ctx context.Context) error {
			now := time.Now()
			return s.store.Prune(ctx, now.AddDate(0, 0, -ResultDays), now.AddDate(0, 0, -CountDays))
		}},
	}
}
