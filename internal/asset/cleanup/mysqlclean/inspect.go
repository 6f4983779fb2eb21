package mysqlclean

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/connection"
)

const (
	tablesQuery = `SELECT table_name FROM information_schema.tables WHERE table_schema = ?`

	tableQuery = `
		SELECT table_type, COALESCE(CAST(create_time AS CHAR), ''), COALESCE(TIMESTAMPDIFF(SECOND, create_time, NOW()), 1),
			COALESCE(data_length, 0) + COALESCE(index_length, 0)
		FROM information_schema.tables WHERE table_schema = ? AND table_name = ?`

	partitionQuery = `
		SELECT CONCAT_WS(' ', partition_method, partition_expression, partition_description), subpartition_name IS NOT NULL,
			COALESCE(data_length, 0) + COALESCE(index_length, 0)
		FROM information_schema.partitions WHERE table_schema = ? AND table_name = ? AND partition_name = ?`

	triggersQuery = `SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?`

	referrersQuery = `
		SELECT constraint_schema, table_name, constraint_name FROM information_schema.referential_constraints
		WHERE unique_constraint_schema = ? AND referenced_table_name = ?`

	// The server keeps no dependencies of stored code, and MariaDB none of views.
	codeQuery = `
		SELECT * FROM (
			SELECT 'view' AS kind, table_schema AS db, table_name, view_definition AS body FROM information_schema.views
			UNION ALL SELECT LOWER(routine_type), routine_schema, routine_name, routine_definition FROM information_schema.routines
			UNION ALL SELECT 'trigger', trigger_schema, trigger_name, action_statement FROM information_schema.triggers
			UNION ALL SELECT 'event', event_schema, event_name, event_definition FROM information_schema.events
		) code WHERE db NOT IN ('sys', 'mysql') AND LOCATE(LOWER(?), LOWER(body)) > 0`
)

// sight is the rights without which information_schema silently leaves out what depends on a table.
var sight = []string{"SELECT", "SHOW VIEW", "TRIGGER", "EVENT"}

func (s step) checkSight(ctx context.Context) error {
	grants, err := s.texts(ctx, "SHOW GRANTS")
	if err != nil {
		return err
	}
	var global []string
	for _, grant := range grants {
		if strings.HasPrefix(grant[0], "REVOKE ") {
			global = nil // A partial revoke, which follows the grants, hides a database.
			break
		}
		if rights, _, ok := strings.Cut(strings.TrimPrefix(grant[0], "GRANT "), " ON *.* TO "); ok {
			global = append(global, strings.Split(rights, ", ")...)
		}
	}
	if !slices.Contains(global, "ALL PRIVILEGES") && !lo.Every(global, sight) {
		return cleanup.Refuse("the account for clean-up cannot see what depends on it: GRANT %s ON *.*", strings.Join(sight, ", "))
	}
	return nil
}

type table struct {
	kind     string
	identity string
	age      int // In whole seconds.
	bytes    int64
}

// table returns what has the job's name in a database.
func (s step) table(ctx context.Context, database string) (t table, err error) {
	err = s.QueryRowContext(ctx, tableQuery, database, s.job.Name).Scan(&t.kind, &t.identity, &t.age, &t.bytes)
	if errors.Is(err, sql.ErrNoRows) {
		err = cleanup.ErrMissing
	}
	return t, err
}

func (s step) has(ctx context.Context, database string) (bool, error) {
	_, err := s.table(ctx, database)
	if errors.Is(err, cleanup.ErrMissing) {
		return false, nil
	}
	return err == nil, err
}

// checkMovable returns the target as it is at home.
func (s step) checkMovable(ctx context.Context) (table, error) {
	home, err := s.table(ctx, s.job.Database)
	if err != nil {
		return home, err
	} else if home.kind != "BASE TABLE" {
		return home, cleanup.Refuse("MySQL can move only a table to another database; drop it yourself")
	}
	if s.job.Partition != "" {
		return s.checkPartition(ctx, home)
	}
	if triggers, err := s.texts(ctx, triggersQuery, s.job.Database, s.job.Name); err != nil {
		return home, err
	} else if len(triggers) > 0 {
		return home, cleanup.Refuse("it has the trigger %s, with which MySQL cannot move it to another database", triggers[0][0])
	}
	return home, s.checkDependents(ctx, s.job.Database, s.job.With)
}

func (s step) checkPartition(ctx context.Context, home table) (table, error) {
	var bound string
	var divided bool
	err := s.QueryRowContext(ctx, partitionQuery, s.job.Database, s.job.Name, s.job.Partition).Scan(&bound, &divided, &home.bytes)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return home, cleanup.ErrMissing
	case err != nil:
		return home, err
	case divided:
		return home, cleanup.Refuse("it has subpartitions, which MySQL cannot exchange together")
	}
	home.identity += " " + bound
	return home, s.checkCode(ctx, s.job.Database)
}

// checkDependents allows the foreign keys of the plan's own tables, at home among with or in their places.
func (s step) checkDependents(ctx context.Context, database string, with []connection.Table) error {
	referrers, err := s.texts(ctx, referrersQuery, database, s.job.Name)
	if err != nil {
		return err
	}
	for _, r := range referrers {
		from := connection.Table{Database: r[0], Name: r[1]}
		itself := from == connection.Table{Database: database, Name: s.job.Name}
		if !itself && !slices.Contains(with, from) && !s.job.Place.Neighbors(from.Database) {
			return cleanup.Refuse("the foreign key %s of %s.%s depends on it", r[2], from.Database, from.Name)
		}
	}
	return s.checkCode(ctx, database)
}

// checkCode leaves the views of a partition's table to query history, which counts reads through them.
func (s step) checkCode(ctx context.Context, database string) error {
	code, err := s.texts(ctx, codeQuery, s.job.Name)
	namesTable, namesDatabase := cleanup.Mentions(s.job.Name), cleanup.Mentions(database)
	for _, c := range code {
		kind, in, name, body := c[0], c[1], c[2], c[3]
		if namesTable(body) && (in == database || namesDatabase(body)) && (kind != "view" || database != s.job.Database || s.job.Partition == "") {
			return cleanup.Refuse("the %s %s.%s depends on it", kind, in, name)
		}
	}
	return err
}

// texts returns a query's rows, none of whose values may be null.
func (s step) texts(ctx context.Context, query string, args ...any) (all [][]string, err error) {
	rows, err := s.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		row := make([]string, len(columns))
		if err := rows.Scan(lo.Times(len(row), func(i int) any { return &row[i] })...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
