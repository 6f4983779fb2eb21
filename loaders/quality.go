package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
)

// Quality is what loaders read of data quality.
type Quality struct {
	Store     QualityStore
	Incidents *incident.Service
}

// QualityStore reads rules, results and incidents. Package pgquality implements it, and documents each method.
type QualityStore interface {
	Rules(context.Context, catalog.Tenant, []catalog.QualityRuleID) (map[catalog.QualityRuleID]quality.Rule, error)
	DatasetRules(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]quality.Rule, error)
	RulePage(ctx context.Context, tenant catalog.Tenant, filter quality.RuleFilter, after quality.RulePosition, limit int) ([]quality.RulePosition, error)
	RuleCount(context.Context, catalog.Tenant, quality.RuleFilter) (int, error)
	ResultPages(
		ctx context.Context, tenant catalog.Tenant, ids []catalog.QualityRuleID, after *quality.ResultPosition, limit int,
	) (map[catalog.QualityRuleID][]quality.Result, error)
	ResultCounts(context.Context, catalog.Tenant, []catalog.QualityRuleID) (map[catalog.QualityRuleID]int, error)
	Incidents(context.Context, catalog.Tenant, []catalog.IncidentID) (map[catalog.IncidentID]incident.Incident, error)
	IncidentPage(ctx context.Context, tenant catalog.Tenant, filter incident.Filter, after *incident.Position, limit int) ([]incident.Position, error)
	IncidentCount(context.Context, catalog.Tenant, incident.Filter) (int, error)
}

// The connections of rules and results, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	QualityRuleConnection   = Connection[*QualityRule]
	QualityRuleEdge         = Edge[*QualityRule]
	QualityResultConnection = Connection[*QualityResult]
	QualityResultEdge       = Edge[*QualityResult]
)

// QualityRule is an expectation of one dataset.
type QualityRule struct {
	quality.Rule

	in member[catalog.QualityRuleID, QualityRule]
}

type qualityRules = cohort[catalog.QualityRuleID, QualityRule]

// QualityResult is one check of one rule.
type QualityResult struct {
	At                       time.Time
	Verdict                  quality.Verdict
	CheckedRows, FailingRows *int64
	Partition, Message       *string
}

// NewQualityResult returns the entity of a result that is at hand.
func NewQualityResult(r quality.Result) *QualityResult {
	return &QualityResult{r.At, r.Verdict, r.Checked, r.Failing, optional(r.Partition), optional(r.Message)}
}

// NewQualityRules returns the entities of rules that are at hand.
func (l *Loader) NewQualityRules(rules []quality.Rule) []*QualityRule {
	return enrol(l, rules, func(r quality.Rule) catalog.QualityRuleID { return r.ID },
		func(r quality.Rule, in member[catalog.QualityRuleID, QualityRule]) *QualityRule {
			return &QualityRule{r, in}
		})
}

// QualityRules returns rules by id, removed ones too.
func (l *Loader) QualityRules(ctx context.Context, ids []catalog.QualityRuleID) ([]*QualityRule, error) {
	return fetch(ctx, l, ids, l.stores.Quality.Store.Rules, l.NewQualityRules)
}

// QualityRulePage returns a page of the rules that pass a filter.
func (l *Loader) QualityRulePage(ctx context.Context, filter quality.RuleFilter, first int, after *string) (*QualityRuleConnection, error) {
	window, err := page.Open[quality.RulePosition](pageRequest(first, after), "quality rules", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	rows, err := l.stores.Quality.Store.RulePage(ctx, l.tenant, filter, lo.FromPtr(window.After), window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, rows, 0, func(p quality.RulePosition) quality.RulePosition { return p })
	rules, err := l.QualityRules(ctx, convert(cut.Items, func(p quality.RulePosition) catalog.QualityRuleID { return p.ID }))
	return &QualityRuleConnection{
		page:  page.WithItems(cut, rules),
		count: func(ctx context.Context) (int, error) { return l.stores.Quality.Store.RuleCount(ctx, l.tenant, filter) },
	}, err
}

// QualityRules returns the dataset's rules, by name.
func (d *Dataset) QualityRules(ctx context.Context) ([]*QualityRule, error) {
	l := d.loader()
	return listed(ctx, d.in, "quality rules",
		func(c *datasets) (map[catalog.DatasetID][]quality.Rule, error) {
			return l.stores.Quality.Store.DatasetRules(ctx, l.tenant, c.ids)
		},
		func(_ context.Context, rules []quality.Rule) ([]*QualityRule, error) {
			return l.NewQualityRules(rules), nil
		})
}

// NodeID implements Node.
func (r *QualityRule) NodeID() string { return r.ID.String() }

// SetBy returns who last changed it, if a person did.
func (r *QualityRule) SetBy() *string { return optional(r.Rule.SetBy) }

// Dataset returns the one that it checks.
func (r *QualityRule) Dataset(ctx context.Context) (*Dataset, error) {
	return follow(ctx, r.in, "dataset", func(r *QualityRule) catalog.DatasetID { return r.Rule.Dataset }, r.in.cohort.Datasets)
}

// Latest returns its newest result, or nil.
func (r *QualityRule) Latest(ctx context.Context) (*QualityResult, error) {
	newest, err := r.Results(ctx, 1, nil)
	if err != nil {
		return nil, err
	}
	return lo.FirstOrEmpty(newest.Nodes()), nil
}

// Results returns a page of its results, the newest first.
func (r *QualityRule) Results(ctx context.Context, first int, after *string) (*QualityResultConnection, error) {
	store := r.in.cohort.stores.Quality.Store
	return pagedList[catalog.QualityRuleID, QualityRule, quality.ResultPosition, quality.Result, *QualityResult]{
		name: "quality results",
		rows: func(c *qualityRules, window page.Window[quality.ResultPosition]) (map[catalog.QualityRuleID][]quality.Result, error) {
			return store.ResultPages(ctx, c.tenant, c.ids, window.After, window.Limit())
		},
		position: func(r quality.Result) quality.ResultPosition {
			return quality.ResultPosition{At: r.At, Verdict: r.Verdict}
		},
		load: func(_ context.Context, all []quality.Result) ([]*QualityResult, error) {
			return convert(all, NewQualityResult), nil
		},
		count: func(ctx context.Context) (int, error) { return stored(ctx, r.in, "result count", store.ResultCounts) },
	}.open(ctx, r.in, first, after)
}
