package pgingest

import (
	"context"
	"encoding/hex"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

func (t *tx) SaveLineage(ctx context.Context, c ledger.Changes) error {
	removed := convert(c.RemovedEdges, func(e ledger.Edge) catalog.EdgeID { return e.ID })
	touched := lo.Uniq(lo.Map(slices.Concat(c.Edges, c.RemovedEdges), func(e ledger.Edge, _ int) catalog.StatementID { return e.StatementID }))
	fed := lo.Uniq(lo.Map(slices.Concat(c.Edges, c.RemovedEdges), func(e ledger.Edge, _ int) catalog.DatasetID { return e.To }))
	t.changed = append(t.changed, fed...)
	return saveAll(ctx,
		each(t.later.TasksInsert, c.NewTasks, func(task ledger.Task) dbsqlc.TasksInsertParams {
			return dbsqlc.TasksInsertParams{
				Tenant: t.tenant, ID: task.ID, Namespace: task.Namespace, Name: task.Name, Hidden: task.Hidden, Description: task.Description,
				Tags: orEmpty(task.Tags), Facts: encode(orEmpty(task.Facts)), ReportedAt: &task.ReportedAt, RetiredAt: task.RetiredAt, Kind: task.Kind,
			}
		}),
		each(t.later.TasksUpdate, c.ChangedTasks, func(task ledger.Task) dbsqlc.TasksUpdateParams {
			return dbsqlc.TasksUpdateParams{
				Tenant: t.tenant, ID: task.ID, Description: task.Description,
				Tags: orEmpty(task.Tags), Facts: encode(orEmpty(task.Facts)), ReportedAt: &task.ReportedAt, RetiredAt: task.RetiredAt, Kind: task.Kind,
			}
		}),
		t.saveOwners(c.Owners),
		each(t.later.DefinitionsInsert, c.Definitions, func(d ledger.Definition) dbsqlc.DefinitionsInsertParams {
			return dbsqlc.DefinitionsInsertParams{
				Tenant: t.tenant, TaskID: d.Task, At: d.At, ID: d.ID, Content: d.Content, Whole: d.Whole, Body: d.Body,
			}
		}),
		each(t.later.RetirementsInsert, c.Retirements, func(r ledger.Retirement) dbsqlc.RetirementsInsertParams {
			return dbsqlc.RetirementsInsertParams{Tenant: t.tenant, TaskID: r.Task, At: r.At}
		}),
		byContent(t.later.FlowsInsert, t.tenant, c.Flows),
		each(t.later.StatementsUpsert, c.Statements, t.statementRow),
		each(t.later.ClaimsDelete, c.RemovedClaims, func(claim ledger.Claim) dbsqlc.ClaimsDeleteParams {
			return dbsqlc.ClaimsDeleteParams{
				Tenant: t.tenant, TaskID: claim.Task, ReportID: claim.Report, StatementID: claim.Statement, OutputID: claim.Output, OpenedAt: claim.OpenedAt,
			}
		}),
		each(t.later.ClaimsUpsert, c.Claims, t.claimRow),
		unless(removed, func(ctx context.Context) error { return t.later.EdgesDelete(ctx, t.tenant, removed) }),
		each(t.later.EdgesUpsert, c.Edges, t.edgeRow),
		unless(touched, func(ctx context.Context) error { return t.later.StatementsTouch(ctx, t.tenant, touched) }),
		unless(touched, func(ctx context.Context) error {
			return t.later.MarksInsert(ctx, t.tenant, catalog.ConvertIDs[catalog.EntityID](touched), "statement")
		}),
		unless(fed, func(ctx context.Context) error { return t.later.LabellerMark(ctx, t.tenant, fed, nil) }),
	)
}

// mentionRow is a row of the mentions table, as JSON.
type mentionRow struct {
	NameID    string   `json:"name_id"`
	IsRead    bool     `json:"is_read"`
	IsWritten bool     `json:"is_written"`
	Columns   []string `json:"columns"`
	Complete  bool     `json:"complete"`
}

func (t *tx) statementRow(s *ledger.Statement) dbsqlc.StatementsUpsertParams {
	mentions := convert(s.Mentions, func(m ledger.Mention) mentionRow {
		return mentionRow{NameID: hex.EncodeToString(m.Name[:]), IsRead: m.Read, IsWritten: m.Written, Columns: orEmpty(m.Columns), Complete: m.Complete}
	})
	return dbsqlc.StatementsUpsertParams{
		Tenant: t.tenant, ID: s.ID, TaskID: s.TaskID, Origin: s.Origin, Sql: s.SQL, Dialect: s.Dialect,
		Diagnostics: orEmpty(s.Diagnostics), Unread: s.Unread, UsesSchemas: s.UsesSchemas,
		HasErrors:  lo.SomeBy(s.Diagnostics, func(d catalog.Diagnostic) bool { return d.Severity == catalog.SeverityError }),
		ReportedAt: s.Stamp.At, ReportID: s.Stamp.Report, Mentions: encode(mentions),
	}
}

func (t *tx) claimRow(c ledger.Claim) dbsqlc.ClaimsUpsertParams {
	return dbsqlc.ClaimsUpsertParams{
		Tenant: t.tenant, TaskID: c.Task, ReportID: c.Report, StatementID: c.Statement, OutputID: c.Output, OpenedAt: c.OpenedAt,
		GroupID: c.Group, Origin: c.Origin, Position: small(c.Position), FlowID: c.Flow, ReportedAt: c.ReportedAt,
		Replaces: c.Replaces, DefinesView: c.DefinesView, WithdrawnAt: c.WithdrawnAt, Until: c.Until, Displaced: c.Displaced, Folded: c.Folded,
	}
}

func (t *tx) edgeRow(e ledger.Edge) dbsqlc.EdgesUpsertParams {
	return dbsqlc.EdgesUpsertParams{
		Tenant: t.tenant, ID: e.ID, TaskID: e.Task, StatementID: e.StatementID, FromID: e.From, ToID: e.To, Origin: e.Origin,
		Columns: orEmpty(e.Columns), ColumnsComplete: e.ColumnsComplete, ValidFrom: e.ValidFrom, ValidTo: e.ValidTo,
	}
}
