package ingest

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/witness"
	"github.com/headwater-catalog/headwater/internal/report"
)

// DatasetInput is a dataset as its source describes it. A nil or empty field keeps what the source said before, and a
// pointer to an empty value takes that back.
type DatasetInput struct {
	Source      string
	Platform    string // Needed if the source is new and its name does not tell.
	Name        string
	Kind        catalog.DatasetKind
	Description *string
	Tags        *[]string
	Columns     *[]ColumnInput
}

// ColumnInput is one column of a DatasetInput. A nil field keeps what the column of that name had.
type ColumnInput struct {
	Name         string
	Type         *string
	Description  *string
	PartitionKey *bool
}

// UpsertDatasets creates or updates datasets on the word of their source, and returns their ids in order.
// One bad entry rejects them all. An entry that changes nothing writes nothing.
func (s *Service) UpsertDatasets(ctx context.Context, tenant catalog.Tenant, inputs []DatasetInput) ([]catalog.DatasetID, error) {
	if len(inputs) > maxBatchDatasets {
		return nil, catalog.LimitExceeded("%d datasets are more than the limit of %d at once", len(inputs), maxBatchDatasets)
	}
	refs := make([]catalog.DatasetRef, len(inputs))
	for i, input := range inputs {
		var err error
		if refs[i], err = input.check(); err != nil {
			return nil, entryError(i, input, err)
		}
	}
	ids := make([]catalog.DatasetID, len(inputs))
	err := s.transact(ctx, tenant, func(w *write) error {
		if err := w.statePlatforms(ctx, inputs, refs); err != nil {
			return err
		}
		names, err := w.registry.Register(ctx, refs...)
		if err != nil {
			return err
		}
		if err := w.registry.LoadSchemas(ctx, names...); err != nil {
			return err
		}
		for i, input := range inputs {
			if ids[i], err = w.upsert(names[i], input); err != nil {
				return entryError(i, input, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return ids, nil
}

// RemoveDatasets records that datasets are gone from their source, and returns their current ids in order.
// Their history, owners, labels and edges stay; only a view's own definition ends.
func (s *Service) RemoveDatasets(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]catalog.DatasetID, error) {
	current := make([]catalog.DatasetID, len(ids))
	err := s.transact(ctx, tenant, func(w *write) error {
		err := w.registry.Load(ctx, catalog.ConvertIDs[catalog.NameID](ids)...)
		if err != nil {
			return err
		}
		for i, id := range ids {
			if current[i], err = w.registry.Find(ctx, id); err != nil {
				return err
			}
			gone := witness.Fact{Witness: catalog.WitnessSource, Presence: catalog.Removed, EndsView: true}
			w.overrule(catalog.NameID(current[i]), gone)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return current, nil
}

func (input DatasetInput) check() (catalog.DatasetRef, error) {
	ref, err := catalog.NewDatasetRef(input.Source, input.Name)
	if err == nil && input.Platform != "" {
		err = catalog.CheckName("the platform", input.Platform)
	}
	if err == nil {
		err = catalog.CheckText("the description", lo.FromPtr(input.Description))
	}
	if err == nil {
		err = catalog.CheckTags(lo.FromPtr(input.Tags))
	}
	return ref, err
}

func entryError(index int, input DatasetInput, err error) error {
	return &catalog.Error{Code: catalog.CodeOf(err), Message: fmt.Sprintf("entry %d (%.80q): %v", index+1, input.Name, err)}
}

// statePlatforms lets any one entry give the platform of a new source for all the others.
func (w *write) statePlatforms(ctx context.Context, inputs []DatasetInput, refs []catalog.DatasetRef) error {
	type statement struct {
		source   string
		platform catalog.Platform
	}
	statements := lo.Uniq(lo.Map(inputs, func(input DatasetInput, i int) statement {
		return statement{refs[i].Source, catalog.NewPlatform(input.Platform)}
	}))
	with, without := lo.FilterReject(statements, func(s statement, _ int) bool { return s.platform != "" })
	for _, s := range slices.Concat(with, without) {
		if err := w.registry.StatePlatform(ctx, s.source, s.platform); err != nil {
			return err
		}
	}
	return nil
}

func (w *write) upsert(name catalog.NameID, input DatasetInput) (catalog.DatasetID, error) {
	id, platform := w.registry.Dataset(name)
	fact := witness.Fact{
		Witness: catalog.WitnessSource, Kind: input.Kind, Presence: catalog.Present,
		About: report.About{Description: input.Description},
	}
	if input.Tags != nil {
		fact.Tags = new(lo.Uniq(*input.Tags))
	}
	if input.Columns != nil {
		before := w.registry.Columns(w.registry.Facts(name).From(catalog.WitnessSource).Verdict().Schema)
		columns, err := fillColumns(*input.Columns, before, platform)
		if err != nil {
			return id, err
		}
		fact.Schema = w.registry.Schema(name, columns)
	}
	w.overrule(name, fact)
	return id, nil
}

// overrule adds a fact on the source's word. If it is news, the dataset is no longer as any collector left it.
func (w *write) overrule(name catalog.NameID, fact witness.Fact) {
	spokenOf := w.hasSourcesWord(name)
	if w.registry.TestifyNow(name, fact, w.now) && spokenOf {
		w.overruled = append(w.overruled, w.datasetOf(name))
	}
}

func (w *write) hasSourcesWord(name catalog.NameID) bool {
	return len(w.registry.Facts(name).From(catalog.WitnessSource)) > 0
}

func (w *write) datasetOf(name catalog.NameID) catalog.DatasetID {
	id, _ := w.registry.Dataset(name)
	return id
}

// fillColumns takes what the inputs leave out from the columns that the dataset had before.
func fillColumns(inputs []ColumnInput, before []catalog.Column, platform catalog.Platform) ([]catalog.Column, error) {
	had := lo.KeyBy(before, func(column catalog.Column) string { return platform.ColumnKey(column.Name) })
	listed := make(map[string]bool, len(inputs))
	columns := make([]catalog.Column, len(inputs))
	for i, input := range inputs {
		key := platform.ColumnKey(input.Name)
		if listed[key] {
			return nil, catalog.Invalid("the column %.80q is listed twice", input.Name)
		}
		listed[key] = true
		columns[i] = catalog.Column{
			Name:         input.Name,
			Type:         lo.FromPtrOr(input.Type, had[key].Type),
			Description:  lo.FromPtrOr(input.Description, had[key].Description),
			PartitionKey: lo.FromPtrOr(input.PartitionKey, had[key].PartitionKey),
		}
	}
	if err := catalog.CheckColumns(columns); err != nil {
		return nil, err
	}
	catalog.MarkNested(columns)
	return columns, nil
}
