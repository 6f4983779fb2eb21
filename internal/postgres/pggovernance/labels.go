package pggovernance

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
	"github.com/headwater-catalog/headwater/internal/governance/inherit"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Labels returns the labels of datasets and their columns, by the classification's name, and then the best first.
func (r reader) Labels(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]governance.Label, error) {
	rows, err := r.queries.LabelsShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.LabelsShowRow) (catalog.DatasetID, governance.Label) {
		label := governance.Label{
			Column: row.ColumnKey, Classification: toClassification(row.Classification), Origin: governance.Origin(row.Origin),
			Confirmed: row.Confirmed, Author: row.Author, SetAt: row.SetAt, Evidence: toEvidence(row.Basis, row.Matched, row.Sampled),
		}
		if label.Origin == governance.Inherited {
			label.Start = inherit.Column{Dataset: row.OriginID, Key: row.OriginColumn}
		}
		return row.DatasetID, label
	}), postgres.Error(err)
}

func toEvidence(basis string, matched, sampled int32) detect.Evidence {
	return detect.Evidence{Basis: detect.Basis(basis), Matched: int(matched), Sampled: int(sampled)}
}

// Rulings returns the rejections and stops on datasets' columns, the latest first.
func (r reader) Rulings(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]governance.Ruling, error) {
	rows, err := r.queries.RulingsShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.RulingsShowRow) (catalog.DatasetID, governance.Ruling) {
		return row.DatasetID, governance.Ruling{
			Column: row.ColumnKey, Key: catalog.Platform(row.Platform).ColumnKey(row.ColumnKey), Classification: row.ClassificationID,
			Kind: governance.RulingKind(row.Kind), Reason: row.Reason, Author: row.Author, SetAt: row.SetAt,
		}
	}), postgres.Error(err)
}

func (t tx) AddLabel(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, l governance.Label) error {
	return t.queries.LabelAdd(ctx, dbsqlc.LabelAddParams{
		Tenant: tenant, NameID: catalog.NameID(dataset), ColumnKey: l.Column, ClassificationID: l.Classification.ID, Origin: string(l.Origin),
		Author: l.Author, Basis: string(l.Evidence.Basis), Matched: int32(l.Evidence.Matched), Sampled: int32(l.Evidence.Sampled),
	})
}

func (t tx) RemoveLabels(
	ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, columns []string, id catalog.ClassificationID, origins ...governance.Origin,
) error {
	names, err := t.queries.DatasetSubjectsShow(ctx, tenant, []catalog.DatasetID{dataset})
	if err != nil {
		return err
	}
	changed, err := t.queries.LabelsRemove(ctx, dbsqlc.LabelsRemoveParams{
		Tenant: tenant, Names: names, ClassificationID: id, ColumnKeys: columns,
		Origins: lo.Map(origins, func(origin governance.Origin, _ int) string { return string(origin) }),
	})
	if err != nil {
		return err
	}
	return t.queries.DatasetsTouch(ctx, tenant, changed)
}

func (t tx) SaveRuling(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, r governance.Ruling) error {
	return t.queries.RulingSave(ctx, dbsqlc.RulingSaveParams{
		Tenant: tenant, NameID: catalog.NameID(dataset), ColumnKey: r.Column, ClassificationID: r.Classification,
		Kind: string(r.Kind), Reason: r.Reason, Author: r.Author,
	})
}

func (t tx) RemoveRulings(
	ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, columns []string, id catalog.ClassificationID, kind governance.RulingKind,
) error {
	names, err := t.queries.DatasetSubjectsShow(ctx, tenant, []catalog.DatasetID{dataset})
	if err != nil {
		return err
	}
	return t.queries.RulingsRemove(ctx, dbsqlc.RulingsRemoveParams{
		Tenant: tenant, Names: names, ClassificationID: id, ColumnKeys: columns, Kind: string(kind),
	})
}

func (t tx) Sharers(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) ([]catalog.DatasetID, error) {
	return t.queries.LabelSharers(ctx, tenant, id)
}

func (t tx) Tables(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID) ([]catalog.DatasetID, error) {
	return t.queries.SampleTables(ctx, tenant, source)
}

func (t tx) Findings(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]governance.Finding, error) {
	rows, err := t.queries.FindingsShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.FindingsShowRow) (catalog.DatasetID, governance.Finding) {
		return row.DatasetID, governance.Finding{
			Column: row.ColumnKey, Classification: row.ClassificationID, Evidence: toEvidence(string(detect.ByValues), row.Matched, row.Sampled),
		}
	}), err
}

func (t tx) SaveFindings(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, findings []governance.Finding) error {
	return postgres.ExecEach(ctx, t.queries.FindingsSave, lo.Map(findings, func(f governance.Finding, _ int) dbsqlc.FindingsSaveParams {
		return dbsqlc.FindingsSaveParams{
			Tenant: tenant, NameID: catalog.NameID(dataset), ColumnKey: f.Column, ClassificationID: f.Classification,
			Matched: int32(f.Evidence.Matched), Sampled: int32(f.Evidence.Sampled),
		}
	}))
}
