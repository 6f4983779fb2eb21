package pggovernance

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/governance/inherit"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// LabelSteps returns the last step of each inherited label of these datasets, and every step before those.
func (r reader) LabelSteps(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]governance.Step, error) {
	rows, err := r.queries.HeldLabelsAncestry(ctx, tenant, ids)
	return lo.Map(rows, func(row dbsqlc.HeldLabelsAncestryRow, _ int) governance.Step {
		return governance.Step{
			Classification: row.ClassificationID, Depth: int(row.Depth), Edge: row.EdgeID, Kind: catalog.ColumnEdgeKind(row.EdgeKind),
			From: inherit.Column{Dataset: row.FromID, Key: row.FromColumn}, To: inherit.Column{Dataset: row.DatasetID, Key: row.ColumnKey},
		}
	}), postgres.Error(err)
}

func (t tx) LockLabels(ctx context.Context, tenant catalog.Tenant) error {
	return t.queries.LabellerLock(ctx, tenant)
}

func (t tx) SetLabels(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]governance.SetLabel, error) {
	rows, err := t.queries.LabellerSetLabels(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.LabellerSetLabelsRow) (catalog.DatasetID, governance.SetLabel) {
		return row.DatasetID, governance.SetLabel{Column: row.ColumnKey, Classification: row.ClassificationID, Author: row.Author}
	}), err
}

func (t tx) Held(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]inherit.Labels, error) {
	rows, err := t.queries.HeldLabelsShow(ctx, ids, tenant)
	held := map[catalog.DatasetID]inherit.Labels{}
	for i := range rows {
		row := &rows[i].HeldLabel
		if held[row.DatasetID] == nil {
			held[row.DatasetID] = inherit.Labels{}
		}
		held[row.DatasetID][inherit.Slot{Column: row.ColumnKey, Classification: row.ClassificationID}] = inherit.Label{
			Confirmed: row.Confirmed, Author: row.Author, Evidence: toEvidence(row.Basis, row.Matched, row.Sampled), Depth: int(row.Depth),
			Origin: inherit.Column{Dataset: row.OriginID, Key: row.OriginColumn}, From: inherit.Column{Dataset: row.FromID, Key: row.FromColumn},
			Edge: row.EdgeID, Kind: catalog.ColumnEdgeKind(row.EdgeKind),
		}
	}
	return held, err
}

func (t tx) EdgesInto(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]inherit.Edge, error) {
	rows, err := t.queries.LabellerEdgesInto(ctx, tenant, ids)
	return lo.Map(rows, func(row dbsqlc.LabellerEdgesIntoRow, _ int) inherit.Edge {
		return inherit.Edge{
			Edge: catalog.Edge{
				ID: row.ID, StatementID: row.StatementID, From: row.FromID, To: row.ToID, Origin: row.Origin,
				Columns: row.Columns, ColumnsComplete: row.ColumnsComplete, ValidFrom: row.ValidFrom, ValidTo: row.ValidTo,
			},
			Task:    row.TaskID,
			Written: lo.Map(row.Written, func(name string, _ int) string { return catalog.Platform(row.Platform).ColumnKey(name) }),
		}
	}), err
}

func (t tx) EdgesFrom(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]inherit.Edge, error) {
	rows, err := t.queries.LabellerEdgesFrom(ctx, ids, tenant)
	return lo.Map(rows, func(row dbsqlc.LabellerEdgesFromRow, _ int) inherit.Edge {
		return inherit.Edge{Edge: catalog.Edge{ID: row.ID, From: row.FromID, To: row.ToID, Columns: row.Columns, ValidTo: row.ValidTo}}
	}), err
}

func (t tx) SaveHeld(ctx context.Context, tenant catalog.Tenant, changes []inherit.Change) error {
	var added []dbsqlc.HeldLabelsInsertParams
	var changed []dbsqlc.HeldLabelsUpdateParams
	var touched, goneFrom []catalog.DatasetID
	var goneColumns []string
	var gone []catalog.ClassificationID
	for _, c := range changes {
		switch {
		case c.Before == nil:
			added, touched = append(added, heldRow(tenant, c)), append(touched, c.Dataset)
		case c.After == nil:
			goneFrom, goneColumns, gone = append(goneFrom, c.Dataset), append(goneColumns, c.Column), append(gone, c.Classification)
			touched = append(touched, c.Dataset)
		default:
			changed = append(changed, dbsqlc.HeldLabelsUpdateParams(heldRow(tenant, c)))
			// Its own confirmed label is not shown from here, so search may have been without the classification since.
			if c.Before.Depth == 0 && c.Before.Confirmed {
				touched = append(touched, c.Dataset)
			}
		}
	}
	if len(touched) > 0 {
		if err := t.queries.LabellerTouch(ctx, tenant, touched); err != nil {
			return err
		}
	}
	if len(gone) > 0 {
		if err := t.queries.HeldLabelsDelete(ctx, goneFrom, goneColumns, gone, tenant); err != nil {
			return err
		}
	}
	if len(added) > 0 {
		if _, err := t.queries.HeldLabelsInsert(ctx, added); err != nil {
			return err
		}
	}
	return postgres.ExecEach(ctx, t.queries.HeldLabelsUpdate, changed)
}

func heldRow(tenant catalog.Tenant, c inherit.Change) dbsqlc.HeldLabelsInsertParams {
	l := c.After
	return dbsqlc.HeldLabelsInsertParams{
		Tenant: tenant, DatasetID: c.Dataset, ColumnKey: c.Column, ClassificationID: c.Classification, Confirmed: l.Confirmed, Author: l.Author,
		Basis: string(l.Evidence.Basis), Matched: int32(l.Evidence.Matched), Sampled: int32(l.Evidence.Sampled), Depth: int32(l.Depth),
		OriginID: l.Origin.Dataset, OriginColumn: l.Origin.Key, FromID: l.From.Dataset, FromColumn: l.From.Key, EdgeID: l.Edge, EdgeKind: string(l.Kind),
	}
}
