package rules

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

// Profile is what a dataset's columns held at one time.
type Profile struct {
	scan.Profile

	At time.Time
}

func (s *Service) profile(ctx context.Context, lease Lease, scanner scan.Scanner) (*Profile, error) {
	isMasked, err := s.with.Masking.Masked(ctx, lease.Tenant, lease.Dataset)
	if err != nil {
		return nil, err
	}
	found, err := scanner.Profile(ctx, isMasked)
	return &Profile{Profile: found, At: scanner.Now}, err
}

// Profile returns a dataset's latest, or nil. It has only the counts of a column that is masked now, and for a caller
// who may read no rows of all.
func (s *Service) Profile(ctx context.Context, id catalog.DatasetID) (*Profile, error) {
	caller := auth.PrincipalOf(ctx)
	dataset, err := catalog.Find(ctx, caller.Tenant, id, s.with.Catalog.Datasets)
	if err != nil {
		return nil, err
	}
	all, err := s.with.Store.Profiles(ctx, caller.Tenant, []catalog.DatasetID{dataset.ID})
	profile, found := all[dataset.ID]
	if !found {
		return nil, err
	}
	isMasked, err := s.with.Masking.Masked(ctx, caller.Tenant, dataset.ID)
	if err != nil {
		return nil, err
	}
	profile.Columns = lo.Map(profile.Columns, func(c scan.ColumnProfile, _ int) scan.ColumnProfile {
		return lo.Ternary(isMasked(c.Name) || !caller.Permissions.Has(auth.ReadData), c.Counted(), c)
	})
	return &profile, nil
}

// ForgetMaskedValues takes from the stored profiles the values of columns that have been masked since.
func (s *Service) ForgetMaskedValues(ctx context.Context) error {
	return s.with.Store.ReviseProfiles(ctx, func(tenant catalog.Tenant, id catalog.DatasetID, p *scan.Profile) (changed bool, _ error) {
		plan, err := catalog.Find(ctx, tenant, id, s.with.Masking.Plans)
		if err != nil {
			return false, err
		}
		for i, c := range p.Columns {
			if !c.Sensitive && plan.IsMasked(c.Name) {
				p.Columns[i], changed = c.Counted(), true
			}
		}
		return changed, nil
	})
}
