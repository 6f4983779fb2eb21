package ingest

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/openlineage"
	"github.com/headwater-catalog/headwater/internal/quality/results"
)

// QualityResults stores what events assert of their datasets.
type QualityResults interface {
	Report(context.Context, catalog.Tenant, []results.Reported) error
}

// reportAssertions follows the commit of the events, which has made their datasets. A crash between the two leaves
// the events unacknowledged, and both are safe to repeat.
func (s *Service) reportAssertions(ctx context.Context, tenant catalog.Tenant, events []openlineage.Event) error {
	var reports []results.Reported
	for _, event := range events {
		for _, a := range event.Assertions() {
			a.Rule.Dataset = catalog.DatasetID(catalog.NewNameID(tenant, a.Dataset))
			reports = append(reports, results.Reported{Rule: a.Rule, Result: a.Result})
		}
	}
	if len(reports) == 0 || s.results == nil {
		return nil
	}
	return s.results.Report(ctx, tenant, reports)
}
