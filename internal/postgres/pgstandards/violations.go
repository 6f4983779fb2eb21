package pgstandards

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/usage"
)

func toViolation(row dbsqlc.DatasetViolation, _ int) standards.Violation {
	v := standards.Violation{
		ID: row.ID, DatasetID: row.DatasetID, DatasetName: row.DatasetName, Layer: row.Layer, Since: row.Since,
		Finding: standards.Finding{
			Breach:   standards.Breach{Kind: standards.Kind(row.Kind), Column: row.ColumnKey, Input: row.InputID},
			Severity: standards.Severity(row.Severity), Message: row.Message, Field: row.Field, Tasks: row.TaskIds,
		},
	}
	if row.WaivedUntil != nil {
		v.Waiver = &standards.Waiver{Reason: *row.WaivedFor, Author: *row.WaivedBy, At: *row.WaivedAt, Until: *row.WaivedUntil}
	}
	return v
}

// Violations returns those with these ids.
func (r reader) Violations(ctx context.Context, tenant catalog.Tenant, ids []catalog.ViolationID) (map[catalog.ViolationID]standards.Violation, error) {
	rows, err := r.queries.ViolationsShow(ctx, tenant, ids)
	return lo.KeyBy(lo.Map(rows, toViolation), func(v standards.Violation) catalog.ViolationID { return v.ID }), postgres.Error(err)
}

func (t tx) SetWaiver(ctx context.Context, tenant catalog.Tenant, ids []catalog.ViolationID, w *standards.Waiver) error {
	if err := t.queries.WaiversRemove(ctx, tenant, ids); err != nil || w == nil {
		return err
	}
	return t.queries.WaiversAdd(ctx, dbsqlc.WaiversAddParams{Tenant: tenant, Ids: ids, Reason: w.Reason, Author: w.Author, Until: w.Until})
}

// ViolationPage returns up to limit of the violations that pass a filter and follow a position.
func (s *Store) ViolationPage(
	ctx context.Context, tenant catalog.Tenant, filter standards.Filter, after standards.Position, limit int,
) ([]standards.Violation, error) {
	rows, err := list(ctx, s, tenant, filter, pgx.RowToStructByPos[dbsqlc.DatasetViolation], `
		SELECT v.* FROM dataset_violations v
		WHERE {filter} AND (v.dataset_name, v.dataset_id, v.kind, v.column_key, v.input_id) > (@name::text, @id::uuid, @kind::text, @column::text, @input::uuid)
		ORDER BY v.dataset_name, v.dataset_id, v.kind, v.column_key, v.input_id LIMIT @limit`,
		pgx.NamedArgs{"name": after.Name, "id": after.Dataset, "kind": string(after.Kind), "column": after.Column, "input": after.Input, "limit": limit})
	return lo.Map(rows, toViolation), err
}

// ViolationCount counts those that pass a filter.
func (s *Store) ViolationCount(ctx context.Context, tenant catalog.Tenant, filter standards.Filter) (int, error) {
	counts, err := list(ctx, s, tenant, filter, pgx.RowTo[int], `SELECT count(*) FROM dataset_violations v WHERE {filter}`, nil)
	return lo.FirstOrEmpty(counts), err
}

// groupings has what names a violation's group, and the join that this takes.
var groupings = map[standards.Grouping][2]string{
	standards.ByKind:   {"v.kind", ""},
	standards.ByLayer:  {"v.layer", ""},
	standards.BySource: {"s.name", "JOIN sources s ON s.tenant = v.tenant AND s.id = v.source_id"},
	standards.ByOwner: {"coalesce(w.name, '')", `
		LEFT JOIN (SELECT DISTINCT dataset_id, owner_id FROM dataset_present_owners WHERE tenant = @tenant) o ON o.dataset_id = v.dataset_id
		LEFT JOIN owners w ON w.tenant = v.tenant AND w.id = o.owner_id`},
}

// ViolationGroups returns up to limit groups of the violations that pass a filter, the largest first.
func (s *Store) ViolationGroups(
	ctx context.Context, tenant catalog.Tenant, by standards.Grouping, filter standards.Filter, limit int,
) ([]standards.Group, error) {
	name, join := groupings[by][0], groupings[by][1]
	return list(ctx, s, tenant, filter, pgx.RowToStructByPos[standards.Group], `
		SELECT `+name+`, count(*) FILTER (WHERE v.severity = 'ERROR'), count(*) FILTER (WHERE v.severity = 'WARNING')
		FROM dataset_violations v `+join+` WHERE {filter} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT @limit`, pgx.NamedArgs{"limit": limit})
}

// list runs a query whose {filter} stands for the conditions on the violations v. It is built here, as PostgreSQL makes
// no join of a condition on owners that an argument can switch off, and would then test each violation against all of them.
func list[T any](
	ctx context.Context, s *Store, tenant catalog.Tenant, filter standards.Filter, to pgx.RowToFunc[T], sql string, args pgx.NamedArgs,
) (found []T, err error) {
	err = pgx.BeginTxFunc(ctx, s.db.Pool(), pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(t pgx.Tx) error {
		q := dbsqlc.New(t)
		if err := q.StandardCheckPlans(ctx, "on"); err != nil {
			return err
		}
		where, err := conditionsOf(ctx, q, tenant, filter)
		if err != nil {
			return err
		}
		rows, _ := t.Query(ctx, strings.Replace(sql, "{filter}", strings.Join(where.sql, " AND "), 1), lo.Assign(where.args, args))
		found, err = pgx.CollectRows(rows, to)
		return err
	})
	return found, postgres.Error(err)
}

type conditions struct {
	sql  []string
	args pgx.NamedArgs
}

// add takes a condition whose one argument is @name, if it is wanted.
func (c *conditions) add(wanted bool, sql, name string, value any) {
	if wanted {
		c.sql, c.args[name] = append(c.sql, sql), value
	}
}

func conditionsOf(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, f standards.Filter) (conditions, error) {
	const owners = `SELECT FROM dataset_present_owners p WHERE p.tenant = @tenant AND p.dataset_id = v.dataset_id`
	c := conditions{args: pgx.NamedArgs{}}
	if err := f.CheckNames(ctx, readerOf(q), tenant); err != nil {
		return c, err
	}
	c.add(true, `v.tenant = @tenant`, "tenant", tenant)
	c.add(f.Unowned, `NOT EXISTS (`+owners+`)`, "tenant", tenant)
	c.add(f.Source != "", `v.source_id = (SELECT main_id FROM sources WHERE tenant = @tenant AND id = @source)`,
		"source", catalog.NewSourceID(tenant, catalog.NormalizeSource(f.Source)))
	c.add(!f.Dataset.IsZero(), `v.dataset_id = (SELECT dataset_id FROM names WHERE tenant = @tenant AND id = @dataset)`, "dataset", f.Dataset)
	c.add(f.Layer != "", `lower(v.layer) = lower(@layer)`, "layer", strings.TrimSpace(f.Layer))
	c.add(len(f.Kinds) > 0, `v.kind = ANY (@kinds)`, "kinds", f.Kinds)
	c.add(f.Severity != "", `v.severity = @severity`, "severity", string(f.Severity))
	c.add(f.Waived != nil, `(v.waived_until IS NOT NULL) = @waived`, "waived", f.Waived)
	if !f.Owner.IsZero() {
		below, err := q.ChangeOwnersBelow(ctx, tenant, []catalog.OwnerID{f.Owner})
		if err != nil {
			return c, err
		}
		c.add(true, `EXISTS (`+owners+` AND p.owner_id = ANY (@below::owner_id[]))`, "below", below)
	}
	if len(f.ActingFor) == 0 {
		return c, nil
	}
	below, err := q.ChangeOwnersBelow(ctx, tenant, f.ActingFor)
	if err != nil {
		return c, err
	}
	above, err := q.ChangeOwnersAbove(ctx, tenant, f.ActingFor)
	c.add(true, `EXISTS (`+owners+` AND p.owner_id = ANY (@mine::owner_id[]))`, "mine", append(below, above...))
	return c, err
}

// ViolationHistory returns the days from since on that had a check. Today's counts are made now, for the waivers since its last.
func (r reader) ViolationHistory(ctx context.Context, tenant catalog.Tenant, since time.Time) ([]standards.Day, error) {
	rows, err := r.queries.ViolationDaysShow(ctx, tenant, since)
	if last := len(rows) - 1; last >= 0 && rows[last].Day.Equal(usage.DayOf(time.Now())) {
		var now dbsqlc.ViolationsCountRow
		now, err = r.queries.ViolationsCount(ctx, tenant)
		rows[last].Errors, rows[last].Warnings, rows[last].Waived = now.Errors, now.Warnings, now.Waived
	}
	return lo.Map(rows, func(row dbsqlc.ViolationDaysShowRow, _ int) standards.Day {
		return standards.Day{Day: row.Day, Errors: int(row.Errors), Warnings: int(row.Warnings), Waived: int(row.Waived)}
	}), postgres.Error(err)
}
