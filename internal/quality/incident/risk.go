package incident

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
)

// Risk is an open incident that reaches a dataset. Its Depth is zero if it is the dataset's own.
type Risk struct {
	lineage.Arrival

	Incident Incident
	Name     string // Of the incident's dataset.
}

// survey is the open incidents on and upstream of some datasets, and how each reaches those and the other incidents.
type survey struct {
	harms    []harm
	arrivals []map[catalog.DatasetID]lineage.Arrival
}

// survey makes one query while the tenant has no open incident.
func (s *Service) survey(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID) (found survey, err error) {
	if len(datasets) == 0 {
		return found, nil
	}
	if open, err := s.store.AnyOpen(ctx, tenant); !open {
		return found, err
	}
	ancestry, err := s.lineage.Ancestry(ctx, tenant, datasets)
	if err != nil {
		return found, err
	}
	incidents, err := s.store.OpenOn(ctx, tenant, ancestry.Datasets())
	if err != nil {
		return found, err
	}
	harms, err := s.harms(ctx, tenant, incidents)
	if err != nil {
		return found, err
	}
	wanted := slices.Concat(datasets, lo.Map(harms, func(h harm, _ int) catalog.DatasetID { return h.Dataset }))
	arrivals, err := ancestry.Arrivals(ctx, lo.Map(harms, func(h harm, _ int) lineage.ImpactQuery { return h.change() }), wanted)
	if err != nil {
		return found, err
	}
	return survey{harms, arrivals}, nil
}

// Risks returns the open incidents that reach each dataset, the nearest first.
func (s *Service) Risks(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID) (map[catalog.DatasetID][]Risk, error) {
	found, err := s.survey(ctx, tenant, datasets)
	risks, wanted := map[catalog.DatasetID][]Risk{}, lo.Keyify(datasets)
	for i, h := range found.harms {
		for id, arrival := range found.arrivals[i] {
			if lo.HasKey(wanted, id) {
				risks[id] = append(risks[id], Risk{arrival, h.Incident, h.name})
			}
		}
	}
	for _, all := range risks {
		slices.SortFunc(all, func(a, b Risk) int {
			return cmp.Or(a.Depth-b.Depth, cmp.Compare(a.Name, b.Name), a.Incident.ID.Compare(b.Incident.ID))
		})
	}
	return risks, err
}

// Changes returns for each open incident the change whose impact is what it puts at risk.
func (s *Service) Changes(ctx context.Context, tenant catalog.Tenant, incidents []Incident) (map[catalog.IncidentID]lineage.ImpactQuery, error) {
	harms, err := s.harms(ctx, tenant, lo.Filter(incidents, func(i Incident, _ int) bool { return i.ClosedAt == nil }))
	return lo.Associate(harms, func(h harm) (catalog.IncidentID, lineage.ImpactQuery) { return h.ID, h.change() }), err
}
