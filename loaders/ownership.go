package loaders

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// OwnershipStore reads rules, gaps, past ownerships and reorganisations. Package pgownership implements it, and documents each method.
type OwnershipStore interface {
	ownership.EvidenceStore
	ReorganisationStore
	Rules(context.Context, catalog.Tenant) ([]ownership.Rule, error)
	RuleCounts(context.Context, catalog.Tenant) (map[string]int, error)
	QueuePage(ctx context.Context, tenant catalog.Tenant, filter ownership.QueueFilter, after ownership.QueueItem, limit int) ([]ownership.QueueItem, error)
	QueueCount(context.Context, catalog.Tenant, ownership.QueueFilter) (int, error)
	AssetPeriods(context.Context, catalog.Tenant, catalog.EntityID) ([]ownership.Period, error)
	OwnerPeriodPage(ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID, at *time.Time, after *ownership.Period, limit int) ([]ownership.Period, error)
	OwnerPeriodCount(ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID, at *time.Time) (int, error)
}

// The connections of ownership, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	OwnershipRuleConnection   = Connection[*OwnershipRule]
	OwnershipRuleEdge         = Edge[*OwnershipRule]
	OwnershipQueueConnection  = Connection[*OwnershipQueueItem]
	OwnershipQueueEdge        = Edge[*OwnershipQueueItem]
	OwnershipPeriodConnection = Connection[*OwnershipPeriod]
	OwnershipPeriodEdge       = Edge[*OwnershipPeriod]
)

// Ownable is a dataset or a task.
type Ownable struct {
	Dataset *Dataset
	Task    *Task
}

// withOwnables makes an item of each row and its dataset or task.
func withOwnables[R, T any](ctx context.Context, l *Loader, rows []R, idOf func(R) catalog.EntityID, build func(R, Ownable) T) ([]T, error) {
	ids := convert(rows, idOf)
	datasets, err := l.Datasets(ctx, catalog.ConvertIDs[catalog.DatasetID](ids))
	if err != nil {
		return nil, err
	}
	tasks, err := l.Tasks(ctx, catalog.ConvertIDs[catalog.TaskID](ids))
	if err != nil {
		return nil, err
	}
	return lo.Map(rows, func(row R, i int) T { return build(row, Ownable{datasets[i], tasks[i]}) }), nil
}

func (l *Loader) ownersByID(ctx context.Context, ids []catalog.OwnerID) (map[catalog.OwnerID]*Owner, error) {
	found, err := l.Owners(ctx, ids)
	if err != nil {
		return nil, err
	}
	return zip(ids, found), nil
}

// OwnershipRule is a rule in its place.
type OwnershipRule struct {
	ownership.Rule

	Position                  int
	Source, Database, Pattern *string
	Owner                     *Owner

	counts func() (map[string]int, error)
}

// DatasetCount returns how many datasets have an owner from the rule.
func (r *OwnershipRule) DatasetCount() (int, error) {
	counts, err := r.counts()
	return counts[r.Name], err
}

// OwnershipRules loads rules that follow each other from a position on. One whose owner has just been removed is nil.
func (l *Loader) OwnershipRules(ctx context.Context, rules []ownership.Rule, position int) ([]*OwnershipRule, error) {
	owners, err := l.ownersByID(ctx, convert(rules, func(r ownership.Rule) catalog.OwnerID { return r.OwnerID }))
	counts := sync.OnceValues(func() (map[string]int, error) { return l.stores.Ownership.RuleCounts(ctx, l.tenant) })
	return lo.Map(rules, func(r ownership.Rule, i int) *OwnershipRule {
		if owners[r.OwnerID] == nil {
			return nil
		}
		return &OwnershipRule{r, position + i, optional(r.Source), optional(r.Database), optional(r.Pattern), owners[r.OwnerID], counts}
	}), err
}

// OwnershipRulePage returns a page of the rules, in their order.
func (l *Loader) OwnershipRulePage(ctx context.Context, first int, after *string) (*OwnershipRuleConnection, error) {
	window, err := page.Open[int](pageRequest(first, after), "ownership rules", l.tenant)
	if err != nil {
		return nil, err
	}
	stored, err := l.stores.Ownership.Rules(ctx, l.tenant)
	if err != nil {
		return nil, err
	}
	rules, err := l.OwnershipRules(ctx, stored, 1)
	return &OwnershipRuleConnection{page: page.Slice(window, lo.Compact(rules), func(r *OwnershipRule) int { return r.Position }, cmp.Compare)}, err
}

// OwnershipQueueItem is a dataset or task that needs an owner.
type OwnershipQueueItem struct {
	Ownable

	Gap ownership.Gap
}

// OwnershipQueue returns a page of the datasets and tasks with a gap, by name.
func (l *Loader) OwnershipQueue(ctx context.Context, filter ownership.QueueFilter, first int, after *string) (*OwnershipQueueConnection, error) {
	if err := filter.Check(); err != nil {
		return nil, err
	}
	window, err := page.Open[ownership.QueueItem](pageRequest(first, after), "ownership queue", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	rows, err := l.stores.Ownership.QueuePage(ctx, l.tenant, filter, lo.FromPtr(window.After), window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, rows, 0, func(item ownership.QueueItem) ownership.QueueItem { return item })
	items, err := withOwnables(ctx, l, cut.Items, func(item ownership.QueueItem) catalog.EntityID { return item.ID },
		func(item ownership.QueueItem, asset Ownable) *OwnershipQueueItem {
			return &OwnershipQueueItem{asset, item.Gap}
		})
	return &OwnershipQueueConnection{
		page:  page.WithItems(cut, items),
		count: func(ctx context.Context) (int, error) { return l.stores.Ownership.QueueCount(ctx, l.tenant, filter) },
	}, err
}

// OwnershipPeriod is a stretch of time in which an owner had a role.
type OwnershipPeriod struct {
	ownership.Period
	Ownable

	Owner *Owner
}

// OwnerName returns the name of the owner, even if it has been removed.
func (p *OwnershipPeriod) OwnerName() string {
	if p.Owner == nil {
		return p.RemovedName
	}
	return p.Owner.Name
}

// Until returns when the period ended, or nil.
func (p *OwnershipPeriod) Until() *time.Time { return optional(p.Period.Until) }

// OwnershipHistory returns a page of the periods of an asset, of an owner, or of both. A zero id takes any.
func (l *Loader) OwnershipHistory(
	ctx context.Context, asset catalog.EntityID, owner catalog.OwnerID, at *time.Time, first int, after *string,
) (*OwnershipPeriodConnection, error) {
	window, err := page.Open[ownership.Period](pageRequest(first, after), "ownership history", l.tenant, asset, owner, moment(at))
	if err != nil {
		return nil, err
	}
	var cut page.Page[ownership.Period]
	connection, position := &OwnershipPeriodConnection{}, func(p ownership.Period) ownership.Period { return p }
	if asset.IsZero() {
		rows, err := l.stores.Ownership.OwnerPeriodPage(ctx, l.tenant, owner, at, window.After, window.Limit())
		if err != nil {
			return nil, err
		}
		cut = page.Cut(window, rows, 0, position)
		connection.count = func(ctx context.Context) (int, error) {
			return l.stores.Ownership.OwnerPeriodCount(ctx, l.tenant, owner, at)
		}
	} else {
		rows, err := l.assetPeriods(ctx, asset, owner, at)
		if err != nil {
			return nil, err
		}
		cut = page.Slice(window, rows, position, ownership.Period.Compare)
	}
	owners, err := l.ownersByID(ctx, convert(cut.Items, func(p ownership.Period) catalog.OwnerID { return p.OwnerID }))
	if err != nil {
		return nil, err
	}
	items, err := withOwnables(ctx, l, cut.Items, func(p ownership.Period) catalog.EntityID { return p.Subject },
		func(p ownership.Period, asset Ownable) *OwnershipPeriod {
			return &OwnershipPeriod{p, asset, owners[p.OwnerID]}
		})
	connection.page = page.WithItems(cut, items)
	return connection, err
}

func (l *Loader) assetPeriods(ctx context.Context, id catalog.EntityID, owner catalog.OwnerID, at *time.Time) ([]ownership.Period, error) {
	dataset, err := One(ctx, catalog.DatasetID(id), l.Datasets)
	if err != nil {
		return nil, err
	}
	if dataset != nil {
		id = catalog.EntityID(dataset.ID) // It may have been given by an old id.
	}
	all, err := l.stores.Ownership.AssetPeriods(ctx, l.tenant, id)
	all = slices.DeleteFunc(all, func(p ownership.Period) bool {
		return !owner.IsZero() && p.OwnerID != owner || at != nil && !p.Covers(*at)
	})
	slices.SortFunc(all, ownership.Period.Compare)
	return all, err
}

// OwnerSuggestion is somebody who may answer for a dataset.
type OwnerSuggestion struct {
	Owner   *Owner
	Score   float64
	Reasons []*OwnerEvidence
}

// OwnerEvidence is a reason for a suggestion.
type OwnerEvidence struct {
	ownership.Reason

	Task    *Task
	Account *string
	Through *Owner
}

// SuggestedOwners returns the dataset's likeliest owners, best first.
func (d *Dataset) SuggestedOwners(ctx context.Context) ([]*OwnerSuggestion, error) {
	suggestions, err := listed(ctx, d.in, "suggested owners", func(c *datasets) (map[catalog.DatasetID][]ownership.Suggestion, error) {
		return ownership.Suggest(ctx, c.stores.Ownership, c.stores.Governance, c.tenant, c.ids)
	}, d.loader().newSuggestions)
	return lo.Filter(suggestions, func(s *OwnerSuggestion, _ int) bool { return s.Owner != nil }), err
}

func (l *Loader) newSuggestions(ctx context.Context, all []ownership.Suggestion) ([]*OwnerSuggestion, error) {
	reasons := lo.FlatMap(all, func(s ownership.Suggestion, _ int) []ownership.Reason { return s.Reasons })
	owners, err := l.ownersByID(ctx, slices.Concat(
		convert(all, func(s ownership.Suggestion) catalog.OwnerID { return s.OwnerID }),
		convert(reasons, func(r ownership.Reason) catalog.OwnerID { return r.ThroughID })))
	if err != nil {
		return nil, err
	}
	taskIDs := convert(reasons, func(r ownership.Reason) catalog.TaskID { return r.TaskID })
	found, err := l.Tasks(ctx, taskIDs)
	if err != nil {
		return nil, err
	}
	tasks := zip(taskIDs, found)
	return convert(all, func(s ownership.Suggestion) *OwnerSuggestion {
		return &OwnerSuggestion{owners[s.OwnerID], s.Score, convert(s.Reasons, func(r ownership.Reason) *OwnerEvidence {
			return &OwnerEvidence{r, tasks[r.TaskID], optional(r.Account), owners[r.ThroughID]}
		})}
	}), nil
}
