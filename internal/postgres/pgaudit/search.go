package pgaudit

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// RecordPage returns up to limit records that pass a filter and follow a position, the latest first.
func (s *Store) RecordPage(ctx context.Context, tenant catalog.Tenant, filter audit.Filter, after *audit.Position, limit int) ([]audit.Record, error) {
	rows, err := search(ctx, s.db, tenant, filter, pgx.RowToStructByPos[dbsqlc.AuditRecord], func(where string, args pgx.NamedArgs) string {
		if after != nil {
			where += " AND (at, sequence) < (@at, @sequence)"
			args["at"], args["sequence"] = after.At, after.Sequence
		}
		args["limit"] = limit
		return "SELECT * FROM audit_records WHERE " + where + " ORDER BY at DESC, sequence DESC LIMIT @limit"
	})
	return lo.Map(rows, toRecord), err
}

// RecordCount counts all that RecordPage lists.
func (s *Store) RecordCount(ctx context.Context, tenant catalog.Tenant, filter audit.Filter) (int, error) {
	counts, err := search(ctx, s.db, tenant, filter, pgx.RowTo[int], func(where string, _ pgx.NamedArgs) string {
		return "SELECT count(*) FROM audit_records WHERE " + where
	})
	return lo.FirstOrEmpty(counts), err
}

// search runs a query that is built for a filter, and planned for its values, since those decide which index is best.
func search[Row any](
	ctx context.Context, db *postgres.DB, tenant catalog.Tenant, filter audit.Filter, scan pgx.RowToFunc[Row], build func(string, pgx.NamedArgs) string,
) (found []Row, err error) {
	err = pgx.BeginTxFunc(ctx, db.Pool(), pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) (err error) {
		q := dbsqlc.New(tx)
		if err := q.PlansCustom(ctx); err != nil {
			return err
		}
		var ids []catalog.NameID
		if filter.Dataset != nil {
			if ids, err = q.AuditDatasetIDs(ctx, tenant, catalog.NameID(*filter.Dataset)); err != nil {
				return err
			}
			ids = append(ids, catalog.NameID(*filter.Dataset)) // A request may have named one that does not exist.
		}
		where, args := conditions(tenant, filter, ids)
		rows, _ := tx.Query(ctx, build(where, args), args)
		found, err = pgx.CollectRows(rows, scan)
		return err
	})
	return found, postgres.Error(err)
}

func conditions(tenant catalog.Tenant, f audit.Filter, datasets []catalog.NameID) (string, pgx.NamedArgs) {
	all, args := []string{"tenant = @tenant"}, pgx.NamedArgs{"tenant": tenant}
	add := func(wanted bool, condition, name string, value any) {
		if wanted {
			all, args[name] = append(all, condition), value
		}
	}
	add(f.Actor != "", "lower(actor) = lower(@actor)", "actor", f.Actor)
	add(f.Action != "", "lower(action) = lower(@action)", "action", f.Action)
	// Only an equality lets the index give its rows in order.
	add(len(f.Kinds) == 1, "kind = @kind", "kind", string(lo.FirstOrEmpty(f.Kinds)))
	add(len(f.Kinds) > 1, "kind = ANY (@kinds)", "kinds", words(f.Kinds))
	add(len(f.Outcomes) > 0, "outcome = ANY (@outcomes)", "outcomes", words(f.Outcomes))
	add(f.Dataset != nil, "datasets::uuid[] && @datasets::uuid[]", "datasets", catalog.ConvertIDs[[16]byte](datasets))
	add(f.From != nil, "at >= @from", "from", f.From)
	add(f.To != nil, "at < @to", "to", f.To)
	add(f.Text != "", `(strpos(lower(concat_ws(' ', actor, action, token, address, array_to_string(columns, ' '))), lower(@text)) > 0
		OR EXISTS (SELECT FROM jsonb_each_text(details) WHERE strpos(lower(value), lower(@text)) > 0)
		OR datasets::uuid[] && ARRAY(SELECT id::uuid FROM names WHERE tenant = @tenant AND lookup_key = @key))`, "text", f.Text)
	if f.Text != "" {
		args["key"] = catalog.LookupKey(f.Text)
	}
	return strings.Join(all, " AND "), args
}
