package rules

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

// perform returns an error only if the record fails. Whatever else goes wrong is in the report.
func (s *Service) perform(ctx context.Context, lease Lease) (Report, *Profile, error) {
	dataset, err := catalog.Find(ctx, lease.Tenant, lease.Dataset, s.with.Catalog.Datasets)
	if err != nil {
		return Report{}, nil, err
	}
	scanner, hindrance := s.scanner(ctx, lease.Tenant, dataset)
	if lease.Attempt > maxAttempts {
		hindrance = catalog.Conflict("the run was begun %d times, and each time its server stopped before the end", maxAttempts)
	}
	if lease.Work == Checking {
		report, err := s.check(ctx, lease, dataset, scanner, hindrance)
		return report, nil, err
	}
	var profile *Profile
	if hindrance == nil {
		profile, hindrance = s.profile(ctx, lease, scanner)
	}
	if hindrance != nil {
		s.logFailure(ctx, lease, hindrance)
		return Report{Failure: scan.Errored(hindrance).Message}, nil, nil
	}
	return Report{Passed: true}, profile, nil
}

// check gives every rule a result. With a hindrance, each is that error.
func (s *Service) check(ctx context.Context, lease Lease, dataset catalog.Dataset, scanner scan.Scanner, hindrance error) (Report, error) {
	started := catalog.Instant(time.Now())
	rules, err := s.defined(ctx, lease.Tenant, dataset.ID)
	if rules = lo.Filter(rules, func(r quality.Rule, _ int) bool { return r.Enabled }); err != nil || len(rules) == 0 {
		return Report{Failure: "the dataset has no rule to run any more"}, err
	}
	drifting := lo.FilterMap(rules, func(r quality.Rule, _ int) (catalog.QualityRuleID, bool) {
		return r.ID, r.Kind == quality.RowCountDrift
	})
	earlier, err := s.with.Store.RowCounts(ctx, lease.Tenant, drifting, scan.DriftWindow)
	if err != nil {
		return Report{}, err
	}
	outcomes, checks, ready := make([]scan.Outcome, len(rules)), []scan.Check{}, []int{}
	for i, rule := range rules {
		c, err := s.checkOf(ctx, lease.Tenant, dataset, rule)
		if err = lo.CoalesceOrEmpty(hindrance, err); err != nil {
			outcomes[i] = scan.Errored(err)
			continue
		}
		c.Earlier = earlier[rule.ID]
		checks, ready = append(checks, c), append(ready, i)
	}
	for n, outcome := range scanner.Run(ctx, checks) {
		outcomes[ready[n]] = outcome
	}
	for _, o := range lo.UniqBy(outcomes, func(o scan.Outcome) string { return o.Message }) {
		s.logFailure(ctx, lease, o.Err)
	}
	return reportOf(rules, outcomes, started), nil
}

func reportOf(rules []quality.Rule, outcomes []scan.Outcome, at time.Time) Report {
	report := Report{Passed: true}
	for i, o := range outcomes {
		report.Passed = report.Passed && (o.Verdict == quality.Pass || o.Verdict == quality.Fail && rules[i].Severity == quality.Warning)
		report.Results = append(report.Results, quality.Result{
			Rule: rules[i].ID, At: at, Verdict: o.Verdict, Checked: o.Rows, Failing: o.FailingRows, Partition: o.Partition, Message: o.Message,
		})
	}
	return report
}

func (s *Service) checkOf(ctx context.Context, tenant catalog.Tenant, dataset catalog.Dataset, rule quality.Rule) (scan.Check, error) {
	d, err := DefinitionOf(rule)
	c := d.check()
	if err != nil || d.Reference == nil {
		return c, err
	}
	referenced, err := catalog.Find(ctx, tenant, d.Reference.Dataset, s.with.Catalog.Datasets)
	if err != nil {
		return c, err
	}
	c.Referenced, _ = connection.TableOf(referenced)
	return c, cmp.Or(checkBeside(dataset, referenced), s.with.Masking.CheckInPlace(ctx, tenant, referenced.ID))
}
