package access

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// overlapping returns what other requests have given the same account in the same table.
func (r *Request) overlapping(open []Request) []grant.Target {
	return lo.FilterMap(open, func(other Request, _ int) (grant.Target, bool) {
		return other.Target, other.ID != r.ID && other.State == Granted && other.Account == r.Account && other.Source == r.Source && other.Target.SameTable(r.Target)
	})
}

// LostColumns returns what the account would stop getting from its requests if this one ended: nil for the whole
// table, and an empty list if others give it all.
func (s *Service) LostColumns(ctx context.Context, tenant catalog.Tenant, r Request) ([]string, error) {
	open, err := s.store.SeatRequests(ctx, tenant, r.Seat())
	others, columns := r.overlapping(open), r.Target.Columns
	switch {
	case err != nil || len(others) == 0:
		return columns, err
	case lo.SomeBy(others, func(other grant.Target) bool { return other.Columns == nil }):
		return []string{}, nil
	case columns == nil:
		subject, err := readSubject(ctx, s.store, tenant, r.Dataset)
		if err != nil {
			return nil, err
		}
		columns = subject.columns
	}
	return lo.Without(columns, lo.FlatMap(others, func(other grant.Target, _ int) []string { return other.Columns })...), nil
}
