package pgownership

import (
	"context"
	"encoding/json"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/reorg"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgrules"
)

// Reorganisations returns reorganisations.
func (r reader) Reorganisations(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.ReorganisationID,
) (map[catalog.ReorganisationID]reorg.Reorganisation, error) {
	all, err := decode(r.queries.ReorganisationsShow(ctx, tenant, ids))
	return lo.KeyBy(all, func(r reorg.Reorganisation) catalog.ReorganisationID { return r.ID }), err
}

// ReorganisationPage returns the latest reorganisations that were planned before another, or of all if its id is zero.
func (r reader) ReorganisationPage(
	ctx context.Context, tenant catalog.Tenant, before time.Time, id catalog.ReorganisationID, limit int,
) ([]reorg.Reorganisation, error) {
	return decode(r.queries.ReorganisationsShowPage(ctx, dbsqlc.ReorganisationsShowPageParams{
		Tenant: tenant, FromStart: id.IsZero(), BelowAt: before, BelowID: id, RowLimit: int64(limit),
	}))
}

// ReorganisationCount returns how many there are.
func (r reader) ReorganisationCount(ctx context.Context, tenant catalog.Tenant) (int, error) {
	count, err := r.queries.ReorganisationsShowCount(ctx, tenant)
	return int(count), postgres.Error(err)
}

func decode(bodies [][]byte, err error) ([]reorg.Reorganisation, error) {
	if err != nil {
		return nil, postgres.Error(err)
	}
	return lo.MapErr(bodies, func(body []byte, _ int) (r reorg.Reorganisation, err error) {
		err = json.Unmarshal(body, &r)
		return r, err
	})
}

// MovePages returns the first moves of each reorganisation whose numbers follow after.
func (r reader) MovePages(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.ReorganisationID, after, limit int,
) (map[catalog.ReorganisationID][]reorg.Move, error) {
	rows, err := r.queries.MovesShowPages(ctx, tenant, ids, int64(after), int64(after+limit))
	return lo.GroupByMap(rows, func(m dbsqlc.ReorganisationMove) (catalog.ReorganisationID, reorg.Move) {
		return m.ReorganisationID, reorg.Move{
			Number: int(m.Number), Subject: m.SubjectID, Asset: m.AssetID, Role: governance.Role(m.Role), Origin: governance.Origin(m.Origin),
			Since: m.Since, FromID: m.FromID, ToID: m.ToID, Absorbed: m.Absorbed, Kept: m.Kept,
		}
	}), postgres.Error(err)
}

func (t tx) SaveReorganisation(ctx context.Context, tenant catalog.Tenant, r reorg.Reorganisation) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return t.queries.ReorganisationSave(ctx, dbsqlc.ReorganisationSaveParams{
		Tenant: tenant, ID: r.ID, State: string(r.State), PlannedAt: r.Planned.At, Body: body,
	})
}

func (t tx) Discard(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID, olderThan time.Time) error {
	return t.queries.ReorganisationsDiscard(ctx, tenant, id, olderThan)
}

func (t tx) Holdings(ctx context.Context, tenant catalog.Tenant, owners []catalog.OwnerID) ([]reorg.Holding, error) {
	if len(owners) == 0 {
		return nil, nil
	}
	rows, err := t.queries.HoldingsShow(ctx, tenant, owners)
	return lo.Map(rows, func(row dbsqlc.HoldingsShowRow, _ int) reorg.Holding {
		return reorg.Holding{
			Subject: row.SubjectID, Asset: row.AssetID, IsTask: row.IsTask, OwnerID: row.OwnerID, Role: governance.Role(row.Role),
			Origin: governance.Origin(row.Origin), Since: row.Since, Name: row.Name, Source: row.Source,
			Platform: catalog.Platform(row.Platform), Others: row.Holders,
		}
	}), err
}

func (t tx) UsersActingFor(ctx context.Context, tenant catalog.Tenant, owners []catalog.OwnerID) (int, error) {
	count, err := t.queries.UsersActingFor(ctx, tenant, owners)
	return int(count), err
}

func (t tx) SaveMoves(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID, moves []reorg.Move) error {
	_, err := t.queries.MovesInsert(ctx, lo.Map(moves, func(m reorg.Move, _ int) dbsqlc.MovesInsertParams {
		return dbsqlc.MovesInsertParams{
			Tenant: tenant, ReorganisationID: id, Number: int32(m.Number), SubjectID: m.Subject, AssetID: m.Asset, Role: string(m.Role),
			Origin: string(m.Origin), Since: m.Since, FromID: m.FromID, ToID: m.ToID, Absorbed: m.Absorbed,
		}
	}))
	return err
}

func (t tx) ApplyMoves(ctx context.Context, tenant catalog.Tenant, r reorg.Reorganisation) ([]catalog.DatasetID, error) {
	if err := t.queries.MovesApply(ctx, tenant, r.ID); err != nil {
		return nil, err
	}
	return t.followMoves(ctx, tenant, r.ID, nil)
}

func (t tx) UndoMoves(ctx context.Context, tenant catalog.Tenant, r reorg.Reorganisation) ([]catalog.DatasetID, error) {
	if err := t.queries.MovesUndo(ctx, tenant, r.ID); err != nil {
		return nil, err
	}
	// The rules that it changed have since reached datasets that it knew nothing of.
	return t.followMoves(ctx, tenant, r.ID, lo.Map(r.Preview.Rules, func(edit reorg.RuleEdit, _ int) catalog.OwnerID { return edit.Rule.OwnerID }))
}

// followMoves applies the rules to what has moved and to what they give to some owners, and touches and returns all that changed.
func (t tx) followMoves(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID, owners []catalog.OwnerID) ([]catalog.DatasetID, error) {
	subjects, err := t.queries.MovesRuledSubjects(ctx, tenant, id, owners)
	if err != nil {
		return nil, err
	}
	rules, err := t.Rules(ctx, tenant)
	if err != nil {
		return nil, err
	}
	changed, err := pgrules.Apply(ctx, t.queries, tenant, rules, catalog.ConvertIDs[catalog.NameID](subjects))
	if err != nil {
		return nil, err
	}
	return t.queries.MovesTouch(ctx, tenant, id, changed)
}

func (t tx) KeepOvertakenMoves(ctx context.Context, tenant catalog.Tenant, r reorg.Reorganisation) ([]string, error) {
	assets, err := t.queries.MovesKeep(ctx, tenant, r.ID, r.Applied.At)
	if err != nil || len(assets) == 0 {
		return nil, err
	}
	return t.queries.AssetNamesShow(ctx, tenant, assets)
}
