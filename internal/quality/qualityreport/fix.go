package qualityreport

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// FixesOfAKind is how many a report has at most.
const FixesOfAKind = 10

// FixKind is what to do. The schema describes each.
type FixKind string

// The kinds, from the most urgent to the least.
const (
	MendData      FixKind = "MEND_DATA"
	MendRules     FixKind = "MEND_RULES"
	StopRecurring FixKind = "STOP_RECURRING"
	AddRules      FixKind = "ADD_RULES"
)

// Fix is something to do to one dataset.
type Fix struct {
	Kind     FixKind
	Dataset  catalog.Dataset
	Owners   []string
	Incident catalog.IncidentID // Zero unless data is to be mended that has one.
	Rules    int                // That it would help.
	Gain     float64            // In the score.
	Readers  int                // The datasets that read it.
}

// trouble is what is amiss with one dataset's active rules.
type trouble struct {
	failing, erroring int
	recovered         int     // They pass now, and failed in the period.
	lost              float64 // The sum of those rules' shares of failures.
}

type troubles map[catalog.DatasetID]trouble

func (all troubles) add(h History) {
	t := all[h.Dataset]
	switch total := h.total(); {
	case !h.Active:
		return
	case h.Verdict == quality.Fail:
		t.failing++
	case h.Verdict == quality.Error:
		t.erroring++
	case total.Failed > 1: // One failure is no pattern.
		t.recovered, t.lost = t.recovered+1, t.lost+float64(total.Failed)/total.runs()
	default:
		return
	}
	all[h.Dataset] = t
}

func (s *Service) fixes(ctx context.Context, r *Report, troubled troubles, unchecked []catalog.DatasetID) ([]Fix, error) {
	all, err := s.dataFixes(ctx, r, troubled)
	if err != nil {
		return nil, err
	}
	for id, t := range troubled {
		if t.erroring > 0 {
			all = append(all, Fix{Kind: MendRules, Dataset: catalog.Dataset{ID: id}, Rules: t.erroring, Gain: float64(t.erroring) / float64(r.Overall.Rules)})
		}
		if t.recovered > 0 {
			all = append(all, Fix{Kind: StopRecurring, Dataset: catalog.Dataset{ID: id}, Rules: t.recovered, Gain: t.lost / float64(r.Overall.whole.rules)})
		}
	}
	for _, id := range unchecked {
		all = append(all, Fix{Kind: AddRules, Dataset: catalog.Dataset{ID: id}})
	}
	if all, err = s.best(ctx, r.Tenant, all); err != nil {
		return nil, err
	}
	return all, s.describe(ctx, r.Tenant, all)
}

// dataFixes counts each dataset's failing rules towards the likely cause of its incident, which may be outside the scope.
func (s *Service) dataFixes(ctx context.Context, r *Report, troubled troubles) ([]Fix, error) {
	failing := lo.PickBy(troubled, func(_ catalog.DatasetID, t trouble) bool { return t.failing > 0 })
	explained, err := s.Incidents.Causes(ctx, r.Tenant, lo.Keys(failing))
	causes := map[catalog.DatasetID]Fix{}
	for _, e := range explained {
		causes[e.Incident.Dataset] = Fix{Dataset: catalog.Dataset{ID: e.Cause.Dataset}, Incident: e.Cause.ID}
	}
	fixes := map[catalog.DatasetID]Fix{}
	for id, t := range failing {
		fix := lo.ValueOr(causes, id, Fix{Dataset: catalog.Dataset{ID: id}})
		fix.Kind, fix.Rules = MendData, fixes[fix.Dataset.ID].Rules+t.failing
		fix.Gain = float64(fix.Rules) / float64(r.Overall.Rules)
		fixes[fix.Dataset.ID] = fix
	}
	return lo.Values(fixes), err
}

func datasetsOf(fixes []Fix) []catalog.DatasetID {
	return lo.Uniq(lo.Map(fixes, func(f Fix, _ int) catalog.DatasetID { return f.Dataset.ID }))
}

// best keeps of each kind those that gain most, and of equal ones those with the most readers.
func (s *Service) best(ctx context.Context, tenant catalog.Tenant, fixes []Fix) ([]Fix, error) {
	readers, err := s.Lineage.NeighborCounts(ctx, tenant, lineage.NeighborQuery{Datasets: datasetsOf(fixes), Direction: lineage.Downstream})
	for i := range fixes {
		fixes[i].Readers = readers[fixes[i].Dataset.ID]
	}
	slices.SortFunc(fixes, func(a, b Fix) int {
		return cmp.Or(cmp.Compare(b.Gain, a.Gain), b.Readers-a.Readers, a.Dataset.ID.Compare(b.Dataset.ID))
	})
	byKind := lo.GroupBy(fixes, func(f Fix) FixKind { return f.Kind })
	return lo.FlatMap([]FixKind{MendData, MendRules, StopRecurring, AddRules}, func(kind FixKind, _ int) []Fix {
		return lo.Slice(byKind[kind], 0, FixesOfAKind)
	}), err
}

func (s *Service) describe(ctx context.Context, tenant catalog.Tenant, fixes []Fix) error {
	datasets, err := s.Catalog.Datasets(ctx, tenant, datasetsOf(fixes))
	if err != nil {
		return err
	}
	ownerships, err := s.Owners.DatasetOwnerships(ctx, tenant, datasetsOf(fixes))
	for i, fix := range fixes {
		fixes[i].Dataset = lo.ValueOr(datasets, fix.Dataset.ID, fix.Dataset)
		fixes[i].Owners = lo.Uniq(lo.Map(ownerships[fix.Dataset.ID], func(o governance.Ownership, _ int) string { return shownName(o.Owner) }))
	}
	return err
}
