package resolvers

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/results"
)

// maxReportedResults also bounds the names that one call looks up.
const maxReportedResults = 1000

func (m mutation) ReportQualityResults(ctx context.Context, input model.ReportQualityResultsInput) (*model.ReportQualityResultsPayload, error) {
	switch {
	case len(input.Results) > maxReportedResults:
		return nil, catalog.LimitExceeded("%d results are more than the limit of %d at once", len(input.Results), maxReportedResults)
	case input.Origin == quality.Defined:
		return nil, catalog.Invalid("the results of a rule that Headwater defines cannot be reported")
	}
	payload, found := &model.ReportQualityResultsPayload{}, map[string]lo.Tuple2[catalog.DatasetID, error]{}
	var reports []results.Reported
	for i, given := range input.Results {
		if !lo.HasKey(found, given.Dataset) {
			found[given.Dataset] = lo.T2(m.testedDataset(ctx, input.Source, given.Dataset))
		}
		dataset, err := found[given.Dataset].Unpack()
		report := reported(given, dataset, input.Origin)
		if err == nil {
			_, err = report.Tidy()
		}
		switch code := catalog.CodeOf(err); {
		case err == nil:
			reports = append(reports, report)
		case code == catalog.CodeInternal || code == catalog.CodeUnavailable:
			return nil, err
		default:
			payload.Rejected = append(payload.Rejected, &model.QualityResultRejection{Index: i, Reason: err.Error()})
		}
	}
	payload.Stored = len(reports)
	return payload, m.services.QualityResults.Report(ctx, tenant(ctx), reports)
}

// testedDataset makes no dataset of an unknown name, where a slip would open incidents that nobody sees.
func (m mutation) testedDataset(ctx context.Context, source *string, name string) (id catalog.DatasetID, err error) {
	dataset, err := m.load(ctx).DatasetNamed(ctx, source, name)
	switch {
	case err != nil:
		return id, err
	case dataset == nil:
		return id, catalog.NotFound("there is no dataset %.200q%s; collect it first", name, lo.Ternary(source == nil, "", " in that source"))
	default:
		return dataset.ID, nil
	}
}

func reported(r *model.QualityResultInput, dataset catalog.DatasetID, origin quality.Origin) results.Reported {
	return results.Reported{
		Rule: quality.Rule{
			Dataset: dataset, Origin: origin, Name: r.Rule, Kind: lo.FromPtr(r.Kind), Dimension: lo.FromPtr(r.Dimension),
			Severity: lo.FromPtr(r.Severity), Columns: r.Columns, Summary: lo.FromPtr(r.Summary),
		},
		Result: quality.Result{
			At: r.At, Verdict: r.Verdict, Checked: r.CheckedRows, Failing: r.FailingRows,
			Partition: lo.FromPtr(r.Partition), Message: lo.FromPtr(r.Message),
		},
	}
}
