package masking

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Pick narrows a read to the rows that break a quality rule.
type Pick struct {
	Rule string // Its name, for the audit log.
	// By are the columns whose values it looks for. A row's presence would show those, so the reader must see them anyway.
	By []string
	// From returns [Selection.From]. It is called only for a reader who has been admitted.
	From func(context.Context, catalog.Dataset) (string, error)
}

func (s *Service) pick(ctx context.Context, plan *Plan, r reader, pick *Pick) (from string, err error) {
	if pick == nil {
		return "", nil
	}
	for _, name := range pick.By {
		if !r.sees(plan.column(Field{Name: name}), plan.key(name)).isClear() {
			return "", s.with.Auth.Deny(ctx, "reading the rule's failing rows", "needs approved access to the column %q, by which it picks them", name)
		}
	}
	return pick.From(ctx, plan.dataset)
}

// Masked returns whether each column of a dataset is masked for a reader without approved access. One that the catalog
// does not know is.
func (s *Service) Masked(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) (func(column string) bool, error) {
	plan, err := s.settledPlan(ctx, tenant, id)
	return plan.IsMasked, err
}

// IsMasked is what [Service.Masked] returns, with the labels that the plan has.
func (p *Plan) IsMasked(column string) bool { return !p.column(Field{Name: column}).isClear() }
