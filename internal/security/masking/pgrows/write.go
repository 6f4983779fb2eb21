package pgrows

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

var usualTypes = map[mask.Kind]string{
	mask.Text: "text", mask.Integer: "bigint", mask.Decimal: "numeric", mask.Float: "double precision",
	mask.Boolean: "boolean", mask.Date: "date", mask.Timestamp: "timestamp", mask.Binary: "bytea",
}

// occupant is what has a target's name.
type occupant struct {
	exists, ours bool
	kind         string // TABLE or VIEW.
	// readers are those that its owner let in, as the end of a GRANT. What another granted would become the owner's
	// grant if it were made again, and that other could then never revoke it.
	readers []string
}

// look also makes whoever else works on the target wait until the transaction ends.
func look(ctx context.Context, tx pgx.Tx, target masking.Target) (o occupant, err error) {
	if _, err := tx.Exec(ctx, "SELECT pg_catalog.pg_advisory_xact_lock(pg_catalog.hashtextextended($1, 0))", target.Mark); err != nil {
		return o, err
	}
	err = tx.QueryRow(ctx, `
		SELECT true, coalesce(pg_catalog.obj_description(c.oid, 'pg_class') = $2, false), CASE c.relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END,
			ARRAY(SELECT CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END || CASE WHEN a.is_grantable THEN ' WITH GRANT OPTION' ELSE '' END
				FROM pg_catalog.aclexplode(c.relacl) a WHERE a.privilege_type = 'SELECT' AND a.grantor = c.relowner)
		FROM pg_catalog.pg_class c WHERE c.oid = pg_catalog.to_regclass($1)`, quote(target.Table), target.Mark,
	).Scan(&o.exists, &o.ours, &o.kind, &o.readers)
	if errors.Is(err, pgx.ErrNoRows) {
		return occupant{}, nil
	}
	return o, err
}

// claim is look for a target that is about to be made.
func claim(ctx context.Context, tx pgx.Tx, target masking.Target) (occupant, error) {
	o, err := look(ctx, tx, target)
	if err == nil && o.exists && !o.ours {
		err = target.Taken()
	}
	return o, err
}

// replace drops what was made before, runs the statement that makes it anew, and marks it and lets its readers back in.
func (o occupant) replace(ctx context.Context, tx pgx.Tx, kind string, target masking.Target, create string) error {
	name := quote(target.Table)
	statements := []string{create, "COMMENT ON " + kind + " " + name + " IS '" + target.Mark + "'"}
	if o.exists {
		statements = append([]string{"DROP " + kind + " " + name}, statements...)
	}
	for _, reader := range o.readers {
		statements = append(statements, "GRANT SELECT ON "+name+" TO "+reader)
	}
	_, err := tx.Exec(ctx, strings.Join(statements, ";\n"))
	return err
}

func (s session) CreateView(ctx context.Context, target masking.Target, query string) error {
	return s.transact(ctx, "", func(tx pgx.Tx) error {
		before, err := claim(ctx, tx, target)
		if err != nil {
			return err
		}
		// Replacing it in place keeps what depends on it, but works only while its columns keep their types.
		definition := "VIEW " + quote(target.Table) + " AS " + query
		if before.exists && pgx.BeginFunc(ctx, tx, func(tx pgx.Tx) error { return lo.T2(tx.Exec(ctx, "CREATE OR REPLACE "+definition)).B }) == nil {
			return nil
		}
		return before.replace(ctx, tx, "VIEW", target, "CREATE "+definition)
	})
}

// CreateTable fills a draft, so that the table before it can be read until the last moment.
func (s session) CreateTable(ctx context.Context, target masking.Target, fields []masking.Field, fill func(masking.RowFunc) error) error {
	draft := quote(connection.Table{Schema: target.Schema, Name: target.Draft()})
	columns := lo.Map(fields, func(f masking.Field, _ int) string {
		return pgx.Identifier{f.Name}.Sanitize() + " " + cmp.Or(f.Type, usualTypes[f.Kind])
	})
	return s.transact(ctx, "", func(tx pgx.Tx) error {
		if _, err := claim(ctx, tx, target); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "CREATE TABLE "+draft+" ("+strings.Join(columns, ", ")+")"); err != nil {
			return err
		}
		if err := s.copyIn(ctx, draft, fill); err != nil {
			return err
		}
		before, err := claim(ctx, tx, target) // Much may have happened meanwhile.
		if err != nil {
			return err
		}
		return before.replace(ctx, tx, "TABLE", target, "ALTER TABLE "+draft+" RENAME TO "+pgx.Identifier{target.Name}.Sanitize())
	})
}

func (s session) copyIn(ctx context.Context, table string, fill func(masking.RowFunc) error) error {
	from, to := io.Pipe()
	filled := make(chan error, 1)
	go func() {
		out := bufio.NewWriterSize(to, 64<<10)
		err := fill(func(cells [][]byte) error { return lo.T2(out.Write(appendRow(out.AvailableBuffer(), cells))).B })
		if err == nil {
			err = out.Flush()
		}
		to.CloseWithError(err)
		filled <- err
	}()
	_, err := s.conn.PgConn().CopyFrom(ctx, from, "COPY "+table+" FROM STDIN")
	from.Close()
	if fillErr := <-filled; fillErr != nil && !errors.Is(fillErr, io.ErrClosedPipe) {
		return fillErr
	}
	return err
}

var escapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

// appendRow writes COPY's text format.
func appendRow(dst []byte, cells [][]byte) []byte {
	for _, cell := range cells {
		if cell == nil {
			dst = append(dst, `\N`...)
		}
		for _, c := range cell {
			if escapes[c] != 0 {
				dst, c = append(dst, '\\'), escapes[c]
			}
			dst = append(dst, c)
		}
		dst = append(dst, '\t')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

func (s session) Drop(ctx context.Context, target masking.Target) (free bool, err error) {
	err = s.transact(ctx, "", func(tx pgx.Tx) error {
		found, err := look(ctx, tx, target)
		if free = !found.exists || found.ours; found.ours {
			_, err = tx.Exec(ctx, "DROP "+found.kind+" "+quote(target.Table))
		}
		return err
	})
	return free, err
}
