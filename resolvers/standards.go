package resolvers

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) Layers(ctx context.Context) ([]*loaders.Layer, error) { return q.load(ctx).Layers(ctx) }

func (q query) StandardFields(ctx context.Context) ([]*loaders.StandardField, error) {
	return q.load(ctx).StandardFields(ctx)
}

func (q query) StandardsFile(ctx context.Context) (string, error) {
	return q.services.Standards.Export(ctx, tenant(ctx))
}

func (q query) StandardsCheck(ctx context.Context, fresh bool) (*standards.Check, error) {
	if fresh {
		if err := q.services.Standards.Freshen(ctx, tenant(ctx)); err != nil {
			return nil, err
		}
	}
	last, err := q.services.Reads.Standards.LastCheck(ctx, tenant(ctx))
	return &last, err
}

func (q query) Violations(ctx context.Context, given *model.ViolationFilter, first int, after *string) (*loaders.ViolationConnection, error) {
	filter, err := violationFilterOf(ctx, given)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).ViolationPage(ctx, filter, first, after)
}

func (q query) ViolationGroups(ctx context.Context, by standards.Grouping, given *model.ViolationFilter, first int) ([]*loaders.ViolationGroup, error) {
	filter, err := violationFilterOf(ctx, given)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).ViolationGroups(ctx, by, filter, first)
}

func (q query) ViolationHistory(ctx context.Context, days int) ([]*standards.Day, error) {
	return q.load(ctx).ViolationHistory(ctx, days)
}

func violationFilterOf(ctx context.Context, given *model.ViolationFilter) (standards.Filter, error) {
	if given == nil {
		return standards.Filter{Waived: new(false)}, nil
	}
	owner, badOwner := idOrZero[catalog.OwnerID](given.Owner)
	dataset, badDataset := idOrZero[catalog.DatasetID](given.Dataset)
	filter := standards.Filter{
		Owner: owner, Unowned: given.Unowned, Source: lo.FromPtr(given.Source), Layer: lo.FromPtr(given.Layer), Dataset: dataset,
		Kinds: given.Kinds, Severity: lo.FromPtr(given.Severity), Waived: given.Waived,
	}
	if caller := auth.PrincipalOf(ctx); given.Mine {
		if filter.ActingFor = caller.User.Owners; len(filter.ActingFor) == 0 {
			return filter, catalog.Invalid("%s acts for no owner, so no violation is theirs: name an owner, or have an admin tie one to the user", caller.Name)
		}
	}
	return filter, cmp.Or(badOwner, badDataset)
}

func (m mutation) ApplyStandards(ctx context.Context, input model.ApplyStandardsInput) (*standards.Applied, error) {
	applied, err := m.services.Standards.Apply(ctx, tenant(ctx), input.Yaml, input.DryRun)
	return &applied, err
}

func (m mutation) SetLayer(ctx context.Context, input model.LayerInput) (*model.LayerPayload, error) {
	if err := m.services.Standards.SetLayer(ctx, tenant(ctx), standards.Layer{
		Name: input.Name, Description: lo.FromPtr(input.Description), Datasets: lo.FromSlicePtr(input.Datasets),
		TableNames: lo.FromPtr(input.TableNames), ColumnNames: lo.FromPtr(input.ColumnNames),
		Reads: input.Reads, Requires: input.Requires, Warnings: input.Warnings,
	}, input.Position); err != nil {
		return nil, err
	}
	layer, err := writtenStandard(ctx, input.Name, m.load(ctx).Layers, func(l *loaders.Layer) string { return l.Name })
	return &model.LayerPayload{Layer: layer}, err
}

func (m mutation) RemoveLayer(ctx context.Context, input model.RemoveStandardInput) (*model.RemovedPayload, error) {
	return &model.RemovedPayload{ID: input.Name}, m.services.Standards.RemoveLayer(ctx, tenant(ctx), input.Name)
}

func (m mutation) SetStandardField(ctx context.Context, input model.StandardFieldInput) (*model.StandardFieldPayload, error) {
	term, err := idOrZero[catalog.TermID](input.Term)
	if err != nil {
		return nil, err
	}
	if err := m.services.Standards.SetField(ctx, tenant(ctx), standards.Field{
		Name: input.Name, Description: lo.FromPtr(input.Description), Types: input.Types, Values: input.Values, Aliases: input.Aliases,
		TermID: term, Layers: input.Layers, Warnings: input.Warnings,
	}); err != nil {
		return nil, err
	}
	field, err := writtenStandard(ctx, input.Name, m.load(ctx).StandardFields, func(f *loaders.StandardField) string { return f.Name })
	return &model.StandardFieldPayload{Field: field}, err
}

// writtenStandard loads the layer or the field that a mutation wrote.
func writtenStandard[T any](ctx context.Context, name string, load func(context.Context) ([]*T, error), nameOf func(*T) string) (*T, error) {
	all, err := load(ctx)
	standard, found := lo.Find(all, func(s *T) bool { return standards.Key(nameOf(s)) == standards.Key(name) })
	if !found && err == nil {
		err = catalog.Conflict("the change was stored, but another has since removed %.80q", name)
	}
	return standard, err
}

func (m mutation) RemoveStandardField(ctx context.Context, input model.RemoveStandardInput) (*model.RemovedPayload, error) {
	return &model.RemovedPayload{ID: input.Name}, m.services.Standards.RemoveField(ctx, tenant(ctx), input.Name)
}

func (m mutation) LinkStandardField(ctx context.Context, input model.LinkStandardFieldInput) (*model.DatasetPayload, error) {
	return m.editDataset(ctx, input.Dataset, func(id catalog.DatasetID) error {
		return m.services.Standards.LinkField(ctx, tenant(ctx), id, input.Column, input.Field)
	})
}

func (m mutation) WaiveViolations(ctx context.Context, input model.WaiveViolationsInput) (*model.ViolationsPayload, error) {
	return m.editViolations(ctx, input.Violations, func(ids []catalog.ViolationID) error {
		return m.services.Standards.Waive(ctx, tenant(ctx), ids, standards.Waiver{Reason: input.Reason, Author: auth.PrincipalOf(ctx).Name, Until: input.Until})
	})
}

func (m mutation) ReopenViolations(ctx context.Context, input model.ReopenViolationsInput) (*model.ViolationsPayload, error) {
	return m.editViolations(ctx, input.Violations, func(ids []catalog.ViolationID) error { return m.services.Standards.Reopen(ctx, tenant(ctx), ids) })
}

func (m mutation) editViolations(ctx context.Context, texts []string, edit func([]catalog.ViolationID) error) (*model.ViolationsPayload, error) {
	ids, err := parseIDs[catalog.ViolationID](texts)
	if err == nil {
		err = edit(ids)
	}
	if err != nil {
		return nil, err
	}
	violations, err := m.load(ctx).Violations(ctx, ids)
	return &model.ViolationsPayload{Violations: violations}, err
}
