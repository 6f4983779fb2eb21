package rules

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// Limits on a file.
const (
	MaxFileDatasets = 1000
	MaxFileRules    = 10_000
)

// Section is what a file says of one dataset.
type Section struct {
	Source, Name string
	Triggers     *Triggers // Nil if it says nothing of them.
	Rules        []Definition

	Line, TriggersLine int
}

// ApplyOptions say what Apply does beside adding and changing.
type ApplyOptions struct {
	// Prune takes from the datasets that the file names what it does not give them. No other dataset is touched.
	Prune  bool
	DryRun bool
}

// Apply brings datasets in line with a file, all or none. An error names the line that causes it.
func (s *Service) Apply(ctx context.Context, sections []Section, options ApplyOptions) (all []Change, err error) {
	lines := map[catalog.DatasetID]int{}
	for _, section := range sections {
		dataset, err := s.named(ctx, section.Source, section.Name)
		if earlier, twice := lines[dataset.ID]; twice {
			err = catalog.Invalid("%q is already on line %d: give each dataset once", dataset.Name, earlier)
		}
		if lines[dataset.ID] = section.Line; err != nil {
			return nil, at(section.Line, err)
		}
		changes, err := s.compareSection(ctx, dataset.ID, section, options.Prune)
		if err != nil {
			return nil, err
		}
		all = append(all, changes...)
	}
	if options.DryRun {
		return all, nil
	}
	return all, s.save(ctx, all)
}

func (s *Service) compareSection(ctx context.Context, id catalog.DatasetID, section Section, prune bool) ([]Change, error) {
	on, err := s.subject(ctx, id)
	if err == nil {
		err = s.authorize(ctx, "setting the rules of "+on.Name, id)
	}
	if err != nil {
		return nil, at(section.Line, err)
	}
	var triggers []Change
	if section.Triggers != nil || prune {
		if triggers, err = s.compareTriggers(ctx, on, lo.FromPtr(section.Triggers)); err != nil {
			return nil, at(section.TriggersLine, err)
		}
	}
	changes, err := s.compare(ctx, on, section.Rules, prune)
	return append(triggers, changes...), err
}

// Export returns what a file must say to define the rules in a scope, by source and name.
func (s *Service) Export(ctx context.Context, scope quality.Scope) ([]Section, error) {
	tenant := tenantOf(ctx)
	byDataset, err := s.definedWithin(ctx, tenant, scope)
	if err != nil {
		return nil, err
	}
	ids := lo.Keys(byDataset)
	referenced := lo.FilterMap(lo.Flatten(lo.Values(byDataset)), func(d Definition, _ int) (catalog.DatasetID, bool) {
		return lo.FromPtr(d.Reference).Dataset, d.Reference != nil
	})
	datasets, err := s.with.Catalog.Datasets(ctx, tenant, lo.Union(ids, referenced))
	if err != nil {
		return nil, err
	}
	sources, err := s.with.Catalog.Sources(ctx, tenant, lo.Uniq(lo.Map(ids, func(id catalog.DatasetID, _ int) catalog.SourceID { return datasets[id].SourceID })))
	if err != nil {
		return nil, err
	}
	triggers, err := s.with.Store.Triggers(ctx, tenant, ids)
	sections := lo.MapToSlice(byDataset, func(id catalog.DatasetID, definitions []Definition) Section {
		for i, d := range definitions {
			definitions[i].ReferencedName = datasets[lo.FromPtr(d.Reference).Dataset].Name
		}
		return Section{Source: sources[datasets[id].SourceID].Name, Name: datasets[id].Name, Triggers: new(triggers[id]), Rules: definitions}
	})
	slices.SortFunc(sections, func(a, b Section) int { return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Name, b.Name)) })
	return sections, err
}

func (s *Service) definedWithin(ctx context.Context, tenant catalog.Tenant, scope quality.Scope) (map[catalog.DatasetID][]Definition, error) {
	byDataset, count := map[catalog.DatasetID][]Definition{}, 0
	for after := (quality.RulePosition{}); ; {
		page, err := s.with.Store.RulePage(ctx, tenant, quality.RuleFilter{Scope: scope}, after, catalog.MaxPageSize)
		if err != nil || len(page) == 0 {
			return byDataset, err
		}
		rules, err := s.with.Store.Rules(ctx, tenant, lo.Map(page, func(p quality.RulePosition, _ int) catalog.QualityRuleID { return p.ID }))
		if err != nil {
			return nil, err
		}
		for _, after = range page {
			if rule := rules[after.ID]; rule.Origin == quality.Defined {
				d, err := DefinitionOf(rule)
				if err != nil {
					return nil, err
				}
				byDataset[rule.Dataset], count = append(byDataset[rule.Dataset], d), count+1
			}
		}
		if count > MaxFileRules || len(byDataset) > MaxFileDatasets {
			return nil, catalog.LimitExceeded("a file holds at most %d rules of %d datasets: export one source or one owner at a time", MaxFileRules, MaxFileDatasets)
		}
	}
}
