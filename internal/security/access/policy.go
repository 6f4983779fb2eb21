package access

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

const (
	day      = int(24 * time.Hour / time.Second)
	maxDays  = 366
	maxSteps = 5
)

// Approver says who gives a step.
type Approver string

// The approvers.
const (
	Owner   Approver = "OWNER"
	Steward Approver = "STEWARD"
	Admin   Approver = "ADMIN"
)

// Policy is what one level demands.
type Policy struct {
	Level      governance.Level
	Steps      []Approver // In order.
	MaxSeconds int
}

var defaultPolicies = []Policy{
	{governance.Public, []Approver{Owner}, 365 * day},
	{governance.Internal, []Approver{Owner}, 180 * day},
	{governance.Confidential, []Approver{Owner, Steward}, 90 * day},
	{governance.Restricted, []Approver{Owner, Steward}, 30 * day},
	{governance.Secret, []Approver{Owner, Steward, Admin}, 7 * day},
}

// Policies returns one for each level, from the lowest.
func (s *Service) Policies(ctx context.Context, tenant catalog.Tenant) ([]Policy, error) {
	return policies(ctx, s.store, tenant)
}

func policies(ctx context.Context, read Reader, tenant catalog.Tenant) ([]Policy, error) {
	set, err := read.Policies(ctx, tenant)
	return lo.Map(defaultPolicies, func(usual Policy, _ int) Policy { return lo.ValueOr(set, usual.Level, usual) }), err
}

// SetPolicy applies to every request that has not been granted yet, but takes no step from one.
func (s *Service) SetPolicy(ctx context.Context, tenant catalog.Tenant, policy Policy) error {
	switch {
	case len(policy.Steps) < 1 || len(policy.Steps) > maxSteps:
		return catalog.Invalid("a policy has from 1 to %d steps, and not %d", maxSteps, len(policy.Steps))
	case policy.MaxSeconds < 1 || policy.MaxSeconds > maxDays*day:
		return catalog.Invalid("the longest duration must be between 1 second and %d days", maxDays)
	}
	return s.store.Write(ctx, tenant, func(tx Tx) error { return tx.SavePolicy(ctx, tenant, policy) })
}

// submitTo holds a request to a policy as well as to those that it has met so far, so lowering a label or a policy
// after asking gains nothing.
func (r *Request) submitTo(policy Policy) {
	r.Level, r.Seconds = r.Level.Max(policy.Level), min(r.Seconds, policy.MaxSeconds)
	r.Steps = slices.Clone(r.Steps)
	have := lo.CountValuesBy(r.Steps, func(step Step) Approver { return step.Approver })
	for _, approver := range policy.Steps {
		if have[approver]--; have[approver] < 0 {
			r.Steps = append(r.Steps, Step{Approver: approver})
		}
	}
}
