package resolvers

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/quality/qualityreport"
	"github.com/headwater-catalog/headwater/internal/reportfile"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) QualityReport(ctx context.Context, given *model.QualityScope, span *model.QualityPeriodInput) (*loaders.QualityReport, error) {
	scope, err := q.qualityScope(ctx, given)
	if err != nil {
		return nil, err
	}
	wanted := lo.FromPtrOr(span, model.QualityPeriodInput{StepSeconds: qualityreport.DaySeconds})
	period, err := qualityreport.NewPeriod(wanted.From, wanted.To, wanted.StepSeconds, time.Now())
	if err != nil {
		return nil, err
	}
	report, err := q.services.QualityReports.Report(ctx, tenant(ctx), scope, period)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).NewQualityReport(report), nil
}

func (q query) QualityReportFile(ctx context.Context, scope *model.QualityScope, span *model.QualityPeriodInput, format reportfile.Format) (*reportfile.File, error) {
	report, err := q.QualityReport(ctx, scope, span)
	if err != nil {
		return nil, err
	}
	file, err := report.File(format)
	return &file, err
}
