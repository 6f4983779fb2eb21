package pggovernance

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// AllClassifications returns the classifications, by name.
func (r reader) AllClassifications(ctx context.Context, tenant catalog.Tenant) ([]governance.Classification, error) {
	rows, err := r.queries.ClassificationsShow(ctx, tenant, true, nil)
	return lo.Map(rows, func(row dbsqlc.Classification, _ int) governance.Classification { return toClassification(row) }), postgres.Error(err)
}

// Classifications returns classifications.
func (r reader) Classifications(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.ClassificationID,
) (map[catalog.ClassificationID]governance.Classification, error) {
	rows, err := r.queries.ClassificationsShow(ctx, tenant, false, ids)
	return lo.SliceToMap(rows, func(row dbsqlc.Classification) (catalog.ClassificationID, governance.Classification) {
		return row.ID, toClassification(row)
	}), postgres.Error(err)
}

func toClassification(row dbsqlc.Classification) governance.Classification {
	return governance.Classification{
		ID: row.ID, Name: row.Name, Description: row.Description, Level: governance.Level(row.Level), ParentID: lo.FromPtr(row.ParentID),
		Rule: detect.Rule{Detector: detect.Detector(row.Detector), NamePattern: row.NamePattern, ValuePattern: row.ValuePattern},
	}
}

// LevelNames returns the names that the tenant has given to levels.
func (r reader) LevelNames(ctx context.Context, tenant catalog.Tenant) (map[governance.Level]string, error) {
	rows, err := r.queries.LevelNamesShow(ctx, tenant)
	return lo.SliceToMap(rows, func(row dbsqlc.LevelNamesShowRow) (governance.Level, string) {
		return governance.Level(row.Level), row.Name
	}), postgres.Error(err)
}

func (t tx) SaveLevelName(ctx context.Context, tenant catalog.Tenant, level governance.Level, name string) error {
	if name == "" {
		return t.queries.LevelNameDelete(ctx, tenant, string(level))
	}
	return t.queries.LevelNameSave(ctx, tenant, string(level), name)
}

func (t tx) Classified(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) ([]catalog.DatasetID, error) {
	return t.queries.ClassificationDatasets(ctx, tenant, id, true)
}

func (t tx) TouchLabelled(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) error {
	labelled, err := t.queries.ClassificationDatasets(ctx, tenant, id, false)
	if err != nil {
		return err
	}
	return t.queries.LabellerTouch(ctx, tenant, labelled)
}

func (t tx) SaveClassification(ctx context.Context, tenant catalog.Tenant, c governance.Classification) error {
	return t.queries.ClassificationSave(ctx, dbsqlc.ClassificationSaveParams{
		Tenant: tenant, ID: c.ID, Name: c.Name, Description: c.Description, Level: string(c.Level), ParentID: lo.EmptyableToPtr(c.ParentID),
		Detector: string(c.Rule.Detector), NamePattern: c.Rule.NamePattern, ValuePattern: c.Rule.ValuePattern,
	})
}

func (t tx) DeleteClassification(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) error {
	if err := t.queries.ClassificationUnhold(ctx, tenant, id); err != nil {
		return err
	}
	return t.queries.ClassificationDelete(ctx, tenant, id)
}

func (t tx) ForgetFindings(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) error {
	return t.queries.FindingsForget(ctx, tenant, id)
}

func (t tx) RelabelAll(ctx context.Context, tenant catalog.Tenant) error {
	return t.queries.LabellerMarkAll(ctx, tenant)
}
