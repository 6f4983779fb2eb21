package loaders

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

// QualityRunStore reads runs, and what starts them. Package pgquality implements it, and documents each method.
type QualityRunStore interface {
	Triggers(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]rules.Triggers, error)
	Runs(context.Context, catalog.Tenant, []catalog.QualityRunID) (map[catalog.QualityRunID]rules.Run, error)
	LatestRuns(context.Context, catalog.Tenant, []catalog.DatasetID, rules.Work) (map[catalog.DatasetID]catalog.QualityRunID, error)
}

// QualityRuleSettings is what a rule demands.
type QualityRuleSettings struct {
	Description, Min, Max, Pattern, MaxAge, TimeZone, SQL *string
	Values                                                []string
	References                                            *QualityReference
	MaxChangePercent, ToleratedPercent                    *float64
	ToleratedRows                                         *int64
	Where                                                 []QualityCondition
	NewestPartition                                       bool
}

// QualityReference is the key that a rule's columns lead to.
type QualityReference struct {
	Columns []string

	of *QualityRule
}

// QualityCondition picks rows by one column.
type QualityCondition struct {
	Column   string
	Values   []string
	Min, Max *string
	IsNull   *bool
}

// Settings returns what it demands, or nil if another tool runs it.
func (r *QualityRule) Settings() (*QualityRuleSettings, error) {
	if r.Origin != quality.Defined {
		return nil, nil
	}
	d, err := rules.DefinitionOf(r.Rule)
	settings := &QualityRuleSettings{
		Description: optional(d.Description), Values: d.Values, Min: optional(d.Min), Max: optional(d.Max), Pattern: optional(d.Pattern),
		MaxChangePercent: optional(d.MaxChangePercent), MaxAge: optional(d.MaxAge), TimeZone: optional(d.TimeZone), SQL: optional(d.SQL),
		NewestPartition: d.NewestPartition, ToleratedRows: optional(d.ToleratedRows), ToleratedPercent: optional(d.ToleratedPercent),
		Where: convert(d.Where, func(c scan.Condition) QualityCondition {
			return QualityCondition{c.Column, c.Values, optional(c.Min), optional(c.Max), c.IsNull}
		}),
	}
	if d.Reference != nil {
		settings.References = &QualityReference{d.Reference.Columns, r}
	}
	return settings, err
}

// HasFailingRows reports whether its failing rows can be read.
func (r *QualityRule) HasFailingRows() bool { return rules.HasFailingRows(r.Rule) }

// Dataset returns the table that has the key.
func (r *QualityReference) Dataset(ctx context.Context) (*Dataset, error) {
	return follow(ctx, r.of.in, "referenced", func(r *QualityRule) catalog.DatasetID {
		d, _ := rules.DefinitionOf(r.Rule) // A rule that cannot be read has no settings to come here from.
		return lo.FromPtr(d.Reference).Dataset
	}, r.of.in.cohort.Datasets)
}

// QualityTriggers says when a dataset's rules run unasked.
type QualityTriggers struct {
	Cron        *string
	TimeZone    string
	AfterWrites bool
	NextAt      *time.Time
}

// QualityTriggers returns nil for a dataset in which the server can run no rules.
func (d *Dataset) QualityTriggers(ctx context.Context) (*QualityTriggers, error) {
	if _, err := connection.TableOf(d.Dataset); err != nil {
		return nil, nil //nolint:nilerr // That is the answer.
	}
	t, err := stored(ctx, d.in, "quality triggers", d.loader().stores.QualityRuns.Triggers)
	return &QualityTriggers{optional(t.Cron), cmp.Or(t.TimeZone, "UTC"), t.AfterWrites, t.NextAt}, err
}

// LatestQualityRun returns the one that was queued last, or nil.
func (d *Dataset) LatestQualityRun(ctx context.Context, work rules.Work) (*QualityRun, error) {
	return related(d.in, work, func(c *datasets) (map[catalog.DatasetID]*QualityRun, error) {
		ids, err := c.stores.QualityRuns.LatestRuns(ctx, c.tenant, c.ids, work)
		if err != nil {
			return nil, err
		}
		runs, err := c.QualityRuns(ctx, pick(ids, c.ids))
		if err != nil {
			return nil, err
		}
		return zip(c.ids, runs), nil
	})
}

// QualityRun is one dataset's turn in its source.
type QualityRun struct {
	rules.Run

	in member[catalog.QualityRunID, QualityRun]
}

// QualityRunResult is what a run found of one rule.
type QualityRunResult struct {
	Rule   *QualityRule
	Result *QualityResult
}

// QualityRuns returns one for each id, which is nil if there is none.
func (l *Loader) QualityRuns(ctx context.Context, ids []catalog.QualityRunID) ([]*QualityRun, error) {
	return fetch(ctx, l, ids, l.stores.QualityRuns.Runs, func(runs []rules.Run) []*QualityRun {
		return enrol(l, runs, func(r rules.Run) catalog.QualityRunID { return r.ID }, func(r rules.Run, in member[catalog.QualityRunID, QualityRun]) *QualityRun {
			return &QualityRun{r, in}
		})
	})
}

// NodeID returns its id as text.
func (r *QualityRun) NodeID() string { return r.ID.String() }

// RequestedBy returns who asked for it, if anybody did.
func (r *QualityRun) RequestedBy() *string { return optional(r.Run.RequestedBy) }

// Failure returns why it ended with nothing, if it did.
func (r *QualityRun) Failure() *string { return optional(r.Run.Failure) }

// Dataset returns the one that it reads.
func (r *QualityRun) Dataset(ctx context.Context) (*Dataset, error) {
	return follow(ctx, r.in, "dataset", func(r *QualityRun) catalog.DatasetID { return r.Run.Dataset }, r.in.cohort.Datasets)
}

// Results returns what it found of each rule.
func (r *QualityRun) Results(ctx context.Context) ([]QualityRunResult, error) {
	return listed(ctx, r.in, "results",
		func(c *cohort[catalog.QualityRunID, QualityRun]) (map[catalog.QualityRunID][]quality.Result, error) {
			return each(c, func(r *QualityRun) []quality.Result { return r.Run.Results }), nil
		},
		func(ctx context.Context, results []quality.Result) ([]QualityRunResult, error) {
			found, err := r.in.cohort.QualityRules(ctx, convert(results, func(r quality.Result) catalog.QualityRuleID { return r.Rule }))
			return lo.Map(found, func(rule *QualityRule, i int) QualityRunResult {
				return QualityRunResult{rule, NewQualityResult(results[i])}
			}), err
		})
}
