package resolvers

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) GlossaryTerms(ctx context.Context, matching *string, first int, after *string) (*loaders.GlossaryTermConnection, error) {
	return q.load(ctx).TermPage(ctx, lo.FromPtr(matching), first, after)
}

func (q query) GlossaryTerm(ctx context.Context, id, name *string) (*loaders.GlossaryTerm, error) {
	switch {
	case id != nil && name == nil:
		return loaders.ByID(ctx, *id, q.load(ctx).Terms)
	case id == nil && name != nil:
		return q.load(ctx).TermNamed(ctx, *name)
	default:
		return nil, catalog.Invalid("give either an id or a name")
	}
}

func (q query) GlossaryFile(ctx context.Context) (string, error) {
	return q.services.Glossary.Export(ctx, tenant(ctx))
}

func (m mutation) SetGlossaryTerm(ctx context.Context, input model.GlossaryTermInput) (*model.GlossaryTermPayload, error) {
	id, badTerm := idOrZero[catalog.TermID](input.Term)
	parent, badParent := changedID[catalog.TermID](input.Parent)
	steward, badSteward := changedID[catalog.OwnerID](input.Steward)
	if err := cmp.Or(badTerm, badParent, badSteward); err != nil {
		return nil, err
	}
	id, err := m.services.Glossary.Set(ctx, tenant(ctx), glossary.Change{
		ID: id, Name: input.Name, Definition: change(input.Definition), Parent: parent, Steward: steward,
		Synonyms: lo.Ternary(input.Synonyms.IsSet(), new(input.Synonyms.Value()), nil),
	})
	if err != nil {
		return nil, err
	}
	term, err := written(ctx, m, id, m.load(ctx).Terms)
	return &model.GlossaryTermPayload{Term: term}, err
}

// idOrZero parses an id that may be null.
func idOrZero[T any, P textID[T]](text *string) (id T, err error) {
	if text == nil {
		return id, nil
	}
	return parseID[T, P](*text)
}

// changedID is change for an id.
func changedID[T any, P textID[T]](field graphql.Omittable[*string]) (*T, error) {
	id, err := idOrZero[T, P](field.Value())
	return lo.Ternary(field.IsSet(), &id, nil), err
}

func (m mutation) RemoveGlossaryTerm(ctx context.Context, input model.RemoveGlossaryTermInput) (*model.RemovedPayload, error) {
	id, err := parseID[catalog.TermID](input.Term)
	if err != nil {
		return nil, err
	}
	defer m.settle(ctx)
	return &model.RemovedPayload{ID: id.String()}, m.services.Glossary.Remove(ctx, tenant(ctx), id)
}

func (m mutation) ImportGlossary(ctx context.Context, input model.ImportGlossaryInput) (*glossary.Import, error) {
	defer m.settle(ctx)
	result, err := m.services.Glossary.Import(ctx, tenant(ctx), input.CSV, input.DryRun)
	return &result, err
}

func (m mutation) LinkGlossaryTerm(ctx context.Context, input model.GlossaryLinkInput) (*model.DatasetPayload, error) {
	return m.editTermLink(ctx, input, m.services.Glossary.Link)
}

func (m mutation) UnlinkGlossaryTerm(ctx context.Context, input model.GlossaryLinkInput) (*model.DatasetPayload, error) {
	return m.editTermLink(ctx, input, m.services.Glossary.Unlink)
}

func (m mutation) editTermLink(
	ctx context.Context, input model.GlossaryLinkInput, edit func(context.Context, catalog.Tenant, catalog.DatasetID, glossary.Link) error,
) (*model.DatasetPayload, error) {
	term, err := parseID[catalog.TermID](input.Term)
	if err != nil {
		return nil, err
	}
	return m.editDataset(ctx, input.Dataset, func(id catalog.DatasetID) error {
		return edit(ctx, tenant(ctx), id, glossary.Link{Column: input.Column, Term: term})
	})
}
