package resolvers

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/bi"
	"github.com/headwater-catalog/headwater/internal/bi/link"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) LookUpTables(ctx context.Context, tables []*bi.Table) ([]*loaders.Dataset, error) {
	return q.load(ctx).Tables(ctx, lo.FromSlicePtr(tables))
}

func (m mutation) RegisterReport(ctx context.Context, input model.RegisterReportInput) (*model.RegisterReportPayload, error) {
	queries, err := lo.MapErr(input.Queries, reportQuery)
	if err != nil {
		return nil, err
	}
	registration, err := m.services.Ingest.RegisterReport(ctx, tenant(ctx), ingest.Report{
		Source: input.Source, Platform: lo.FromPtr(input.Platform), Name: input.Name, URL: lo.FromPtr(input.URL),
		Description: lo.FromPtr(input.Description), Tags: input.Tags, Owners: lo.FromSlicePtr(input.Owners), Queries: queries, Shows: input.Shows,
	})
	if err != nil {
		return nil, err
	}
	dataset, err := written(ctx, m, registration.Dataset, m.load(ctx).Datasets)
	return &model.RegisterReportPayload{Dataset: dataset, Diagnostics: loaders.NewDiagnostics(registration.Diagnostics), Warnings: registration.Warnings}, err
}

func reportQuery(input *model.ReportQueryInput, _ int) (collectors.Query, error) {
	l, dialect := link.Parse(input.Connection), string(input.Dialect)
	database := cmp.Or(lo.FromPtr(input.Database), collectors.Name(l.Scope(l.Platform, "", "")...))
	return collectors.Query{Source: l.Source, Dialect: dialect, Database: database, SQL: input.SQL}, catalog.CheckName("a query's connection", l.Source)
}

func (m mutation) RemoveReport(ctx context.Context, input model.RemoveReportInput) (*model.DatasetPayload, error) {
	id, err := m.services.Ingest.RemoveReport(ctx, tenant(ctx), input.Source, input.Name)
	if err != nil {
		return nil, err
	}
	dataset, err := written(ctx, m, id, m.load(ctx).Datasets)
	return &model.DatasetPayload{Dataset: dataset}, err
}

func (m mutation) CreateBadge(ctx context.Context, input model.CreateBadgeInput) (*model.CreateBadgePayload, error) {
	id, err := parseID[catalog.DatasetID](input.Dataset)
	if err != nil {
		return nil, err
	}
	wanted := bi.Badge{Name: input.Name, Label: lo.FromPtr(input.Label), CreatedBy: auth.PrincipalOf(ctx).Name}
	badge, secret, err := m.services.Reads.BI.CreateBadge(ctx, tenant(ctx), id, wanted)
	if err != nil {
		return nil, err
	}
	return &model.CreateBadgePayload{Badge: &badge, Path: bi.BadgePath(secret)}, nil
}

func (m mutation) RevokeBadge(ctx context.Context, input model.RevokeBadgeInput) (*model.DatasetPayload, error) {
	return m.editDataset(ctx, input.Dataset, func(id catalog.DatasetID) error {
		return m.services.Reads.BI.RevokeBadge(ctx, tenant(ctx), id, input.Name)
	})
}
