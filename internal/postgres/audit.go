package postgres

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Audit records events in the transaction of q, so a rollback discards them. It takes no lock that another write needs.
func Audit(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, events ...audit.Event) error {
	for chunk := range slices.Chunk(events, PipelineLength) {
		encoded, err := lo.MapErr(chunk, func(event audit.Event, _ int) ([]byte, error) { return json.Marshal(event.Complete(ctx)) })
		if err != nil {
			return err
		}
		if err := q.AuditInboxAdd(ctx, tenant, encoded); err != nil {
			return err
		}
	}
	return nil
}

// Record implements audit.Recorder.
func (db *DB) Record(ctx context.Context, tenant catalog.Tenant, events ...audit.Event) error {
	return Error(Audit(ctx, db.Queries(), tenant, events...))
}

// Names implements audit.Namer.
func (db *DB) Names(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) (map[catalog.EntityID]string, error) {
	rows, err := db.Queries().AuditNames(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.AuditNamesRow) (catalog.EntityID, string) { return row.ID, row.Name }), Error(err)
}
