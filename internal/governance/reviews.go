package governance

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Detection names a detected label that waits for a steward.
type Detection struct {
	Dataset        catalog.DatasetID
	Column         string
	Classification catalog.ClassificationID
}

// EdgeReview is an edge out of a labelled dataset whose columns are incomplete, so that labels may have gone along it
// unseen.
type EdgeReview struct {
	Edge            catalog.EdgeID
	Statement       catalog.StatementID
	From, To        catalog.DatasetID
	Classifications []catalog.ClassificationID // All that From has.
	// Settlement is nil until a steward has looked, and again once From has a classification that it lacked then.
	Settlement *Settlement
}

// Settlement is a steward's word that the output of an edge has the labels that it needs.
type Settlement struct {
	Note, Author string
	SetAt        time.Time
}

// ReviewTx reads and writes the reviews of edges.
type ReviewTx interface {
	// EdgeReview returns nil for an edge that needs none.
	EdgeReview(ctx context.Context, tenant catalog.Tenant, id catalog.EdgeID) (*EdgeReview, error)
	// SaveSettlement stores the review's settlement, or deletes it if that is nil.
	SaveSettlement(ctx context.Context, tenant catalog.Tenant, review EdgeReview) error
}

// SettleEdgeReview takes an edge out of the queue. One that needs no review is a NotFound error.
func (s *Service) SettleEdgeReview(ctx context.Context, tenant catalog.Tenant, edge catalog.EdgeID, note, author string) error {
	if err := catalog.CheckText("the note", note); err != nil {
		return err
	}
	return s.settle(ctx, tenant, edge, &Settlement{Note: note, Author: author})
}

// ReopenEdgeReview takes SettleEdgeReview back.
func (s *Service) ReopenEdgeReview(ctx context.Context, tenant catalog.Tenant, edge catalog.EdgeID) error {
	return s.settle(ctx, tenant, edge, nil)
}

func (s *Service) settle(ctx context.Context, tenant catalog.Tenant, edge catalog.EdgeID, settlement *Settlement) error {
	return withLabels(ctx, s.store, tenant, func(tx Tx) error {
		review, err := tx.EdgeReview(ctx, tenant, edge)
		if err != nil {
			return err
		}
		if review == nil {
			return catalog.NotFound("%s does not exist, or needs no review", edge)
		}
		review.Settlement = settlement
		return tx.SaveSettlement(ctx, tenant, *review)
	})
}
