package pggovernance

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// DetectionPage returns the unconfirmed detections that follow one, by dataset id and column.
func (r reader) DetectionPage(ctx context.Context, tenant catalog.Tenant, after governance.Detection, limit int) ([]governance.Detection, error) {
	rows, err := r.queries.DetectionsPage(ctx, dbsqlc.DetectionsPageParams{
		Tenant: tenant, AfterDataset: after.Dataset, AfterColumn: after.Column, AfterClassification: after.Classification, MaxRows: int64(limit),
	})
	return lo.Map(rows, func(row dbsqlc.DetectionsPageRow, _ int) governance.Detection {
		return governance.Detection{Dataset: row.DatasetID, Column: row.ColumnKey, Classification: row.ClassificationID}
	}), postgres.Error(err)
}

// DetectionCount counts the unconfirmed detections.
func (r reader) DetectionCount(ctx context.Context, tenant catalog.Tenant) (int, error) {
	count, err := r.queries.DetectionsCount(ctx, tenant)
	return int(count), postgres.Error(err)
}

// EdgeReviewPage returns the open or the settled reviews that follow an edge's, by its id.
func (r reader) EdgeReviewPage(ctx context.Context, tenant catalog.Tenant, settled bool, after catalog.EdgeID, limit int) ([]governance.EdgeReview, error) {
	rows, err := r.queries.EdgeReviewsPage(ctx, tenant, settled, after, int64(limit))
	return lo.Map(rows, toEdgeReview), postgres.Error(err)
}

// EdgeReviewCount counts the open or the settled reviews.
func (r reader) EdgeReviewCount(ctx context.Context, tenant catalog.Tenant, settled bool) (int, error) {
	count, err := r.queries.EdgeReviewsCount(ctx, tenant, settled)
	return int(count), postgres.Error(err)
}

// EdgeReview returns the review of an edge, or nil if it needs none.
func (r reader) EdgeReview(ctx context.Context, tenant catalog.Tenant, id catalog.EdgeID) (*governance.EdgeReview, error) {
	rows, err := r.queries.EdgeReviewShow(ctx, tenant, id)
	if len(rows) == 0 {
		return nil, postgres.Error(err)
	}
	return new(toEdgeReview(rows[0], 0)), nil
}

func toEdgeReview(row dbsqlc.EdgeReview, _ int) governance.EdgeReview {
	review := governance.EdgeReview{Edge: row.EdgeID, Statement: row.StatementID, From: row.FromID, To: row.ToID, Classifications: row.Classifications}
	if row.Settled {
		review.Settlement = &governance.Settlement{Note: row.Note, Author: row.Author, SetAt: row.SetAt}
	}
	return review
}

func (t tx) SaveSettlement(ctx context.Context, tenant catalog.Tenant, r governance.EdgeReview) error {
	if err := t.queries.EdgeUnsettle(ctx, tenant, r.Statement, r.From, r.To); err != nil || r.Settlement == nil {
		return err
	}
	return t.queries.EdgeSettle(ctx, dbsqlc.EdgeSettleParams{
		Tenant: tenant, StatementID: r.Statement, FromName: catalog.NameID(r.From), ToName: catalog.NameID(r.To),
		Classifications: r.Classifications, Note: r.Settlement.Note, Author: r.Settlement.Author,
	})
}
