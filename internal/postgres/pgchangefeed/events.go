package pgchangefeed

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/schemadiff"
)

// body is the part of an event that no filter looks at. Its JSON form is stored.
type body struct {
	Source  string              `json:"source,omitempty"`
	Task    catalog.TaskRef     `json:"task,omitzero"`
	Columns []column            `json:"columns,omitempty"`
	Details []changefeed.Detail `json:"details,omitempty"`
	Omitted int                 `json:"omitted,omitempty"`
}

type column struct {
	Kind   schemadiff.Kind `json:"kind"`
	Column string          `json:"column"`
	Before string          `json:"before,omitempty"`
	After  string          `json:"after,omitempty"`
}

func eventRow(tenant catalog.Tenant, e *changefeed.Event) dbsqlc.ChangeEventsInsertParams {
	return dbsqlc.ChangeEventsInsertParams{
		Tenant: tenant, Sequence: e.Sequence, At: e.At, Kind: string(e.Kind), Name: e.Name(),
		DatasetID: e.Dataset.ID, SourceID: e.Dataset.SourceID, TaskID: e.Task.ID, Watchers: e.Watchers,
		Body: lo.Must(json.Marshal(body{
			Source: e.Dataset.Source, Task: e.Task.TaskRef, Details: e.Details, Omitted: e.Omitted,
			Columns: lo.Map(e.Columns, func(c schemadiff.Change, _ int) column { return column(c) }),
		})),
	}
}

func scanEvent(row pgx.CollectableRow) (*changefeed.Event, error) {
	var e changefeed.Event
	var name string
	var b body
	err := row.Scan(&e.Sequence, &e.At, &e.Kind, &name, &e.Dataset.ID, &e.Dataset.SourceID, &e.Task.ID, &e.Watchers, &b)
	if !e.Dataset.ID.IsZero() {
		e.Dataset.DatasetRef = catalog.DatasetRef{Source: b.Source, Name: name}
	}
	e.Task.TaskRef, e.Details, e.Omitted = b.Task, b.Details, b.Omitted
	e.Columns = lo.Map(b.Columns, func(c column, _ int) schemadiff.Change { return schemadiff.Change(c) })
	return &e, err
}

// Events implements changefeed.Store.
func (s *Store) Events(
	ctx context.Context, tenant catalog.Tenant, selection changefeed.Selection, order changefeed.Order, after int64, limit int,
) (bounds changefeed.Bounds, events []*changefeed.Event, err error) {
	conditions, args := where(tenant, selection, order, after)
	args = append(args, limit)
	query := fmt.Sprintf(`SELECT sequence, at, kind, name, dataset_id, source_id, task_id, watchers, body FROM change_events
		WHERE %s ORDER BY sequence %s LIMIT $%d`, conditions, lo.Ternary(order == changefeed.NewestFirst, "DESC", ""), len(args))
	err = pgx.BeginTxFunc(ctx, s.db.Pool(), pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) (err error) {
		if bounds, err = readBounds(ctx, dbsqlc.New(tx), tenant); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, query, args...)
		events, err = pgx.CollectRows(rows, scanEvent)
		return err
	})
	return bounds, events, postgres.Error(err)
}

// Count implements changefeed.Store.
func (s *Store) Count(ctx context.Context, tenant catalog.Tenant, selection changefeed.Selection, after int64) (count int, err error) {
	conditions, args := where(tenant, selection, changefeed.OldestFirst, after)
	err = s.db.Pool().QueryRow(ctx, `SELECT count(*) FROM change_events WHERE `+conditions, args...).Scan(&count)
	return count, postgres.Error(err)
}

// where has only the conditions that are given, so that a watcher's plan can use the index of watched events.
func where(tenant catalog.Tenant, s changefeed.Selection, order changefeed.Order, after int64) (string, []any) {
	var conditions []string
	var args []any
	add := func(given bool, condition string, arg any) {
		if given {
			args = append(args, arg)
			conditions = append(conditions, fmt.Sprintf(condition, len(args)))
		}
	}
	add(true, "tenant = $%d", tenant)
	add(order == changefeed.OldestFirst, "sequence > $%d", after)
	add(order == changefeed.NewestFirst, "sequence < $%d", after)
	add(s.Kinds != nil, "kind = ANY ($%d::text[])", s.Kinds)
	add(s.Datasets != nil, "dataset_id = ANY ($%d::dataset_id[])", s.Datasets)
	add(s.Tasks != nil, "task_id = ANY ($%d::task_id[])", s.Tasks)
	add(s.Sources != nil, "source_id = ANY ($%d::source_id[])", s.Sources)
	add(s.Watchers != nil, "watchers IS NOT NULL AND watchers && $%d::owner_id[]", s.Watchers)
	add(s.NamePrefix != "", "starts_with(lower(name), lower($%d))", s.NamePrefix)
	add(!s.Since.IsZero(), "at >= $%d", s.Since)
	return strings.Join(conditions, " AND "), args
}
