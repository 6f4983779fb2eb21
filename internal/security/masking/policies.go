package masking

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// Subject is what a policy is for: a classification or a level.
type Subject struct {
	Classification catalog.ClassificationID
	Level          governance.Level
}

// Policy is the mask of one subject.
type Policy struct {
	Subject

	Mask   mask.Mask
	Author string
	SetAt  time.Time
}

// Audience is who may read a dataset's masked rows. The schema describes each.
type Audience string

// The audiences.
const (
	Entitled Audience = "ENTITLED"
	Everyone Audience = "EVERYONE"
)

// PolicyStore keeps policies and audiences, and reads what else decides a column's mask.
type PolicyStore interface {
	// Policies returns those of levels from the lowest, and then those of classifications by name.
	Policies(context.Context, catalog.Tenant) ([]Policy, error)
	// SavePolicy sets the time. It leaves a policy that has this mask as it is.
	SavePolicy(context.Context, catalog.Tenant, Policy) error
	DeletePolicy(context.Context, catalog.Tenant, Subject) error
	SetAudience(context.Context, catalog.Tenant, catalog.DatasetID, Audience) error
	Standings(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]Standing, error)
	// Approved returns what is in force now. It follows no alias, since an ingester can report one.
	Approved(context.Context, catalog.Tenant, catalog.UserID, catalog.DatasetID) (Approval, error)
}

// Policies returns all of a tenant's.
func (s *Service) Policies(ctx context.Context, tenant catalog.Tenant) ([]Policy, error) {
	return s.with.Store.Policies(ctx, tenant)
}

// SetPolicy creates or replaces the policy of a subject.
func (s *Service) SetPolicy(ctx context.Context, tenant catalog.Tenant, policy Policy) (err error) {
	if policy.Mask, err = policy.Mask.Checked(); err != nil {
		return err
	}
	if err := s.checkSubject(ctx, tenant, policy.Subject); err != nil {
		return err
	}
	return s.with.Store.SavePolicy(ctx, tenant, policy)
}

// RemovePolicy removes the policy of a subject, if it has one.
func (s *Service) RemovePolicy(ctx context.Context, tenant catalog.Tenant, subject Subject) error {
	if err := s.checkSubject(ctx, tenant, subject); err != nil {
		return err
	}
	return s.with.Store.DeletePolicy(ctx, tenant, subject)
}

func (s *Service) checkSubject(ctx context.Context, tenant catalog.Tenant, subject Subject) error {
	switch {
	case subject.Classification.IsZero() == (subject.Level == ""):
		return catalog.Invalid("a policy is for either a classification or a level: give one of the two")
	case subject.Level != "":
		return nil
	}
	all, err := s.with.Labels.AllClassifications(ctx, tenant)
	if err == nil && !slices.ContainsFunc(all, func(c governance.Classification) bool { return c.ID == subject.Classification }) {
		err = catalog.NotFound("%s does not exist", subject.Classification)
	}
	return err
}

// SetAudience says who may read a dataset's masked rows.
func (s *Service) SetAudience(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, audience Audience) error {
	dataset, err := s.dataset(ctx, tenant, id)
	if err != nil {
		return err
	}
	return s.with.Store.SetAudience(ctx, tenant, dataset.ID, audience)
}

// rules are a tenant's policies, with the tree that they pass down.
type rules struct {
	masks map[Subject]mask.Mask
	tree  map[catalog.ClassificationID]governance.Classification
}

func newRules(policies []Policy, classifications []governance.Classification) rules {
	return rules{
		masks: lo.SliceToMap(policies, func(p Policy) (Subject, mask.Mask) { return p.Subject, p.Mask }),
		tree:  lo.KeyBy(classifications, func(c governance.Classification) catalog.ClassificationID { return c.ID }),
	}
}

// of returns the nearest policy from a classification upwards, or else that of its level.
func (r rules) of(c governance.Classification) (mask.Mask, Reason) {
	for above := c; !above.ID.IsZero(); above = r.tree[above.ParentID] {
		// Whoever clears "financial" does not mean the card numbers below it.
		m, found := r.masks[Subject{Classification: above.ID}]
		if found && (m.Method != mask.Clear || above.Level.Max(c.Level) == above.Level) {
			return m, ByPolicy
		}
	}
	switch m, found := r.masks[Subject{Level: c.Level}]; {
	case found:
		return m, ByPolicy
	case c.Level == governance.Public:
		return inTheClear, NotSensitive
	default:
		return redacted, NoPolicy
	}
}
