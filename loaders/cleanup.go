package loaders

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// CleanUpStore reads plans. Package pgcleanup implements it, and documents each method.
type CleanUpStore interface {
	Plans(context.Context, catalog.Tenant, []catalog.CleanUpPlanID) (map[catalog.CleanUpPlanID]cleanup.Plan, error)
	Items(context.Context, catalog.Tenant, []catalog.CleanUpPlanID) (map[catalog.CleanUpPlanID][]cleanup.Item, error)
	PlanPage(ctx context.Context, tenant catalog.Tenant, filter cleanup.Filter, before *cleanup.Position, limit int) ([]cleanup.Plan, error)
	PlanCount(context.Context, catalog.Tenant, cleanup.Filter) (int, error)
}

// The connections of clean-up, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	CleanUpCandidateConnection = Connection[*CleanUpCandidate]
	CleanUpCandidateEdge       = Edge[*CleanUpCandidate]
	CleanUpItemConnection      = Connection[*CleanUpItem]
	CleanUpItemEdge            = Edge[*CleanUpItem]
	CleanUpPlanConnection      = Connection[*CleanUpPlan]
	CleanUpPlanEdge            = Edge[*CleanUpPlan]
)

// CleanUpCandidate is what one plan could remove.
type CleanUpCandidate struct {
	cleanup.Candidate

	in member[catalog.DatasetID, CleanUpCandidate]
}

// CleanUpPlan is a plan, with its relationships.
type CleanUpPlan struct {
	cleanup.Plan

	in member[catalog.CleanUpPlanID, CleanUpPlan]
}

// CleanUpItem is one table, view or partition of a plan.
type CleanUpItem struct {
	cleanup.Item

	in member[cleanup.Place, CleanUpItem]
}

// CleanUpCandidatePage returns a page of what find returns: of one kind or, if that is nil, of all.
func (l *Loader) CleanUpCandidatePage(
	find func() ([]cleanup.Candidate, error), kind *cleanup.CandidateKind, first int, after *string,
) (*CleanUpCandidateConnection, error) {
	window, err := page.Open[cleanup.Rank](pageRequest(first, after), "clean-up candidates", l.tenant, kind)
	if err != nil {
		return nil, err
	}
	all, err := find()
	if err != nil {
		return nil, err
	}
	all = lo.Filter(all, func(c cleanup.Candidate, _ int) bool { return kind == nil || c.Kind == *kind })
	cut := page.Slice(window, all, cleanup.Candidate.Rank, cleanup.Rank.Compare)
	return &CleanUpCandidateConnection{page: page.WithItems(cut, enrol(l, cut.Items,
		func(c cleanup.Candidate) catalog.DatasetID { return c.DatasetIDs[0] },
		func(c cleanup.Candidate, in member[catalog.DatasetID, CleanUpCandidate]) *CleanUpCandidate {
			return &CleanUpCandidate{c, in}
		}))}, nil
}

// Datasets returns the candidate's, by name.
func (c *CleanUpCandidate) Datasets(ctx context.Context) ([]*Dataset, error) {
	return listed(ctx, c.in, "datasets", func(all *cohort[catalog.DatasetID, CleanUpCandidate]) (map[catalog.DatasetID][]catalog.DatasetID, error) {
		return each(all, func(c *CleanUpCandidate) []catalog.DatasetID { return c.DatasetIDs }), nil
	}, c.in.cohort.Datasets)
}

func (l *Loader) newCleanUpPlans(values []cleanup.Plan) []*CleanUpPlan {
	return enrol(l, values, func(p cleanup.Plan) catalog.CleanUpPlanID { return p.ID },
		func(p cleanup.Plan, in member[catalog.CleanUpPlanID, CleanUpPlan]) *CleanUpPlan {
			return &CleanUpPlan{p, in}
		})
}

// CleanUpPlans returns the plan with each id, or nil.
func (l *Loader) CleanUpPlans(ctx context.Context, ids []catalog.CleanUpPlanID) ([]*CleanUpPlan, error) {
	return fetch(ctx, l, ids, l.stores.CleanUp.Plans, l.newCleanUpPlans)
}

// CleanUpPlanPage returns a page of the plans, the latest first.
func (l *Loader) CleanUpPlanPage(ctx context.Context, filter cleanup.Filter, first int, after *string) (*CleanUpPlanConnection, error) {
	window, err := page.Open[cleanup.Position](pageRequest(first, after), "clean-up plans", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	plans, err := l.stores.CleanUp.PlanPage(ctx, l.tenant, filter, window.After, window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, plans, 0, cleanup.Plan.Position)
	return &CleanUpPlanConnection{
		page:  page.WithItems(cut, l.newCleanUpPlans(cut.Items)),
		count: func(ctx context.Context) (int, error) { return l.stores.CleanUp.PlanCount(ctx, l.tenant, filter) },
	}, nil
}

// NodeID implements Node.
func (p *CleanUpPlan) NodeID() string { return p.ID.String() }

// GraceSeconds returns how long the plan stays in quarantine.
func (p *CleanUpPlan) GraceSeconds() int { return int(p.Grace.Seconds()) }

// Tasks returns those that fail without the plan's datasets.
func (p *CleanUpPlan) Tasks(ctx context.Context) ([]*Task, error) {
	tasks, err := listed(ctx, p.in, "tasks", func(c *cohort[catalog.CleanUpPlanID, CleanUpPlan]) (map[catalog.CleanUpPlanID][]catalog.TaskID, error) {
		return each(c, func(p *CleanUpPlan) []catalog.TaskID { return p.TaskIDs }), nil
	}, p.in.cohort.Tasks)
	return lo.Compact(tasks), err
}

func (p *CleanUpPlan) items(ctx context.Context) ([]*CleanUpItem, error) {
	l := p.in.cohort.Loader
	return listed(ctx, p.in, "items", func(c *cohort[catalog.CleanUpPlanID, CleanUpPlan]) (map[catalog.CleanUpPlanID][]cleanup.Item, error) {
		return l.stores.CleanUp.Items(ctx, l.tenant, c.ids)
	}, func(_ context.Context, items []cleanup.Item) ([]*CleanUpItem, error) {
		return enrol(l, items, cleanup.Item.Place,
			func(i cleanup.Item, in member[cleanup.Place, CleanUpItem]) *CleanUpItem { return &CleanUpItem{i, in} }), nil
	})
}

// Items returns a page of what the plan removes.
func (p *CleanUpPlan) Items(ctx context.Context, first int, after *string) (*CleanUpItemConnection, error) {
	window, err := page.Open[int](pageRequest(first, after), "clean-up items", p.ID)
	if err != nil {
		return nil, err
	}
	items, err := p.items(ctx)
	return &CleanUpItemConnection{page: page.Slice(window, items, func(i *CleanUpItem) int { return i.Number }, cmp.Compare[int])}, err
}

// Bytes returns what a purge frees, as far as that is known.
func (p *CleanUpPlan) Bytes(ctx context.Context) (int64, error) {
	items, err := p.items(ctx)
	return lo.SumBy(items, func(i *CleanUpItem) int64 { return lo.FromPtr(i.Bytes) }), err
}

// Unapproved returns how many items wait for an approval.
func (p *CleanUpPlan) Unapproved(ctx context.Context) (int, error) {
	items, err := p.items(ctx)
	return lo.CountBy(items, func(i *CleanUpItem) bool { return p.EndedAt == nil && i.Item.ApprovedBy == "" }), err
}

// Dataset returns the table or view.
func (i *CleanUpItem) Dataset(ctx context.Context) (*Dataset, error) {
	return follow(ctx, i.in, "dataset", func(i *CleanUpItem) catalog.DatasetID { return i.DatasetID }, i.in.cohort.Datasets)
}

// Partition returns the partition's name, if it is one.
func (i *CleanUpItem) Partition() *string { return optional(i.Item.Partition) }

// Note returns what else to know, if anything.
func (i *CleanUpItem) Note() *string { return optional(i.Item.Note) }

// ApprovedBy returns who has approved it, if anybody.
func (i *CleanUpItem) ApprovedBy() *string { return optional(i.Item.ApprovedBy) }

// Place returns its name in the quarantine.
func (i *CleanUpItem) Place() string { return i.Item.Place().String() }
