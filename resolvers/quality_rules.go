package resolvers

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/quality/rules/rulefile"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/schedule"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) QualityRuns(ctx context.Context, texts []string) ([]*loaders.QualityRun, error) {
	if len(texts) > catalog.MaxPageSize {
		return nil, catalog.LimitExceeded("%d ids are more than the limit of %d", len(texts), catalog.MaxPageSize)
	}
	ids, err := parseIDs[catalog.QualityRunID](texts)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).QualityRuns(ctx, ids)
}

func (q query) QualityRulesFile(ctx context.Context, given *model.QualityScope) (string, error) {
	scope, err := q.qualityScope(ctx, given)
	if err != nil {
		return "", err
	}
	sections, err := q.services.QualityRules.Export(ctx, scope)
	if err != nil {
		return "", err
	}
	return rulefile.Write(sections)
}

func (q query) FailingRows(ctx context.Context, rule string, rows int) (*model.Preview, error) {
	id, err := parseID[catalog.QualityRuleID](rule)
	if err != nil {
		return nil, err
	}
	preview, err := q.services.QualityRules.FailingRows(ctx, id, rows)
	if err != nil {
		return nil, err
	}
	return &model.Preview{Columns: loaders.MaskedColumns(preview.Columns), Rows: preview.Rows, Truncated: preview.Truncated}, nil
}

func (q query) DatasetProfile(ctx context.Context, dataset string) (*rules.Profile, error) {
	id, err := parseID[catalog.DatasetID](dataset)
	if err != nil {
		return nil, err
	}
	return q.services.QualityRules.Profile(ctx, id)
}

func (q query) QualityRuleSuggestions(ctx context.Context, dataset string) ([]*rules.Suggestion, error) {
	id, err := parseID[catalog.DatasetID](dataset)
	if err != nil {
		return nil, err
	}
	suggestions, err := q.services.QualityRules.Suggest(ctx, id)
	return lo.ToSlicePtr(suggestions), err
}

func (m mutation) SetQualityRules(ctx context.Context, input model.SetQualityRulesInput) (*model.QualityRulesPayload, error) {
	definitions, err := lo.MapErr(input.Rules, definitionOf)
	if err != nil {
		return nil, err
	}
	return m.defineRules(ctx, input.Dataset, func(id catalog.DatasetID) ([]catalog.QualityRuleID, error) {
		return m.services.QualityRules.Define(ctx, id, definitions, input.Replace)
	})
}

func (m mutation) AdoptQualityRules(ctx context.Context, input model.AdoptQualityRulesInput) (*model.QualityRulesPayload, error) {
	return m.defineRules(ctx, input.Dataset, func(id catalog.DatasetID) ([]catalog.QualityRuleID, error) {
		return m.services.QualityRules.Adopt(ctx, id, input.Names)
	})
}

func (m mutation) defineRules(ctx context.Context, dataset string, define func(catalog.DatasetID) ([]catalog.QualityRuleID, error)) (*model.QualityRulesPayload, error) {
	id, err := parseID[catalog.DatasetID](dataset)
	if err != nil {
		return nil, err
	}
	ids, err := define(id)
	if err != nil {
		return nil, err
	}
	defined, err := m.load(ctx).QualityRules(ctx, ids)
	return &model.QualityRulesPayload{Rules: defined}, err
}

func definitionOf(input *model.QualityRuleInput, _ int) (d rules.Definition, err error) {
	s := lo.FromPtr(input.Settings)
	d = rules.Definition{
		Name: lo.FromPtr(input.Name), Kind: input.Kind, Columns: input.Columns, Dimension: lo.FromPtr(input.Dimension), Severity: input.Severity, Disabled: !input.Enabled,
		Settings: rules.Settings{Description: lo.FromPtr(s.Description), Spec: scan.Spec{
			Values: s.Values, Min: lo.FromPtr(s.Min), Max: lo.FromPtr(s.Max), Pattern: lo.FromPtr(s.Pattern), SQL: lo.FromPtr(s.SQL),
			MaxChangePercent: lo.FromPtr(s.MaxChangePercent), MaxAge: lo.FromPtr(s.MaxAge), TimeZone: lo.FromPtr(s.TimeZone),
			NewestPartition: lo.FromPtr(s.NewestPartition), ToleratedRows: lo.FromPtr(s.ToleratedRows), ToleratedPercent: lo.FromPtr(s.ToleratedPercent),
			Where: lo.Map(s.Where, func(c *model.QualityConditionInput, _ int) scan.Condition {
				return scan.Condition{Column: c.Column, Values: c.Values, Min: lo.FromPtr(c.Min), Max: lo.FromPtr(c.Max), IsNull: c.IsNull}
			}),
		}},
	}
	if s.References != nil {
		d.Reference = &scan.Reference{Columns: s.References.Columns}
		d.Reference.Dataset, err = parseID[catalog.DatasetID](s.References.Dataset)
	}
	return d, err
}

func (m mutation) RemoveQualityRule(ctx context.Context, input model.RemoveQualityRuleInput) (*model.RemovedPayload, error) {
	id, err := parseID[catalog.QualityRuleID](input.Rule)
	if err != nil {
		return nil, err
	}
	return &model.RemovedPayload{ID: id.String()}, m.services.QualityRules.Remove(ctx, id)
}

func (m mutation) SetQualityTriggers(ctx context.Context, input model.SetQualityTriggersInput) (*model.DatasetPayload, error) {
	id, err := parseID[catalog.DatasetID](input.Dataset)
	if err == nil {
		calendar := schedule.Calendar{Cron: lo.FromPtr(input.Cron), TimeZone: input.TimeZone}
		err = m.services.QualityRules.SetTriggers(ctx, id, rules.Triggers{Calendar: calendar, AfterWrites: input.AfterWrites})
	}
	if err != nil {
		return nil, err
	}
	dataset, err := written(ctx, m, id, m.load(ctx).Datasets)
	return &model.DatasetPayload{Dataset: dataset}, err
}

func (m mutation) ApplyQualityRules(ctx context.Context, input model.ApplyQualityRulesInput) (*model.ApplyQualityRulesPayload, error) {
	sections, err := rulefile.Parse(input.Yaml)
	if err != nil {
		return nil, err
	}
	changes, err := m.services.QualityRules.Apply(ctx, sections, rules.ApplyOptions{Prune: input.Prune, DryRun: input.DryRun})
	if err != nil {
		return nil, err
	}
	datasets, err := m.load(ctx).Datasets(ctx, lo.Map(changes, func(c rules.Change, _ int) catalog.DatasetID { return c.Rule.Dataset }))
	return &model.ApplyQualityRulesPayload{Changes: lo.Map(datasets, func(dataset *loaders.Dataset, i int) *model.QualityRuleChange {
		c := changes[i]
		return &model.QualityRuleChange{Kind: c.Kind, Dataset: dataset, Rule: lo.EmptyableToPtr(c.Rule.Name), Summary: c.Rule.Summary}
	})}, err
}

func (m mutation) RunQualityRules(ctx context.Context, input model.RunQualityRulesInput) (*model.RunQualityRulesPayload, error) {
	datasets, err := parseIDs[catalog.DatasetID](input.Datasets)
	if err != nil {
		return nil, err
	}
	ids, err := m.services.QualityRules.Run(ctx, datasets)
	if err != nil {
		return nil, err
	}
	runs, err := m.load(ctx).QualityRuns(ctx, ids)
	return &model.RunQualityRulesPayload{Runs: runs}, err
}

func (m mutation) ProfileDataset(ctx context.Context, input model.ProfileDatasetInput) (*model.ProfileDatasetPayload, error) {
	dataset, err := parseID[catalog.DatasetID](input.Dataset)
	if err != nil {
		return nil, err
	}
	id, err := m.services.QualityRules.RunProfile(ctx, dataset)
	if err != nil {
		return nil, err
	}
	run, err := loaders.One(ctx, id, m.load(ctx).QualityRuns)
	return &model.ProfileDatasetPayload{Run: run}, err
}
