package pgbackup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/headwater-catalog/headwater/internal/postgres"
)

// ErrNoRecord reports that there is nothing to back up.
var ErrNoRecord = errors.New("the database holds no catalog")

// Write backs up the record at url as it is at one moment. It holds up no read or write, and migrates nothing.
func Write(ctx context.Context, url, version string, out io.Writer) (Summary, error) {
	conn, err := connect(ctx, url)
	if err != nil {
		return Summary{}, err
	}
	defer conn.Close(ctx) // This ends the snapshot.
	manifest, err := takeSnapshot(ctx, conn)
	if err != nil {
		return Summary{}, err
	}
	manifest.Version = version
	return encode(out, manifest, func(w io.Writer, table Table) (int64, error) {
		copied, err := conn.PgConn().CopyTo(ctx, w, fmt.Sprintf("COPY (SELECT %s FROM %s) TO STDOUT", quote(table.Columns...), quote(table.Name)))
		return copied.RowsAffected(), err
	})
}

// takeSnapshot leaves conn in a transaction. The tables are locked before the snapshot is taken, as one that was dropped
// or rewritten afterwards would lack its rows. Migrations are kept out while conn lasts: one that waited for a
// table instead would hold up every query of that table.
func takeSnapshot(ctx context.Context, conn *pgx.Conn) (_ *Manifest, err error) {
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared($1)`, postgres.MigrationLock); err != nil {
		return nil, err
	}
	m := &Manifest{Sequences: map[string]int64{}}
	if m.Format, err = postgres.StoredFormat(ctx, conn); err != nil {
		return nil, err
	} else if m.Format.Tables == 0 || m.Format.Queue == 0 {
		return nil, ErrNoRecord
	} else if err := m.Format.Readable("the record"); err != nil {
		return nil, err
	}
	if m.Tables, err = listTables(ctx, conn); err != nil {
		return nil, err
	}
	if err := checkSequencesReadable(ctx, conn); err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK "+quote(names(m.Tables)...)+" IN ACCESS SHARE MODE"); err != nil {
		return nil, fmt.Errorf("read the record's tables: %w", err)
	}
	// A sequence is outside of any snapshot. Read afterwards, it is at or past every value in the rows.
	err = conn.QueryRow(ctx, `
		SELECT replace(id::text, '-', ''), date_trunc('second', clock_timestamp()),
			ARRAY(SELECT right(c.relname, 7) FROM pg_inherits i JOIN pg_class c ON c.oid = i.inhrelid
				WHERE i.inhparent = to_regclass('audit_records') ORDER BY 1),
			(SELECT coalesce(json_object_agg(c.relname, s.last_value), '{}')
				FROM pg_class c JOIN pg_sequences s ON s.schemaname = current_schema() AND s.sequencename = c.relname
				WHERE s.last_value IS NOT NULL AND `+ownRelation+`)
		FROM record`).Scan(&m.Record, &m.TakenAt, &m.AuditMonths, &m.Sequences)
	m.TakenAt = m.TakenAt.UTC()
	return m, err
}

// checkSequencesReadable is needed as pg_sequences shows one that the account may not read as one that was never used.
// The restored record would then give out its numbers again.
func checkSequencesReadable(ctx context.Context, conn *pgx.Conn) error {
	hidden, err := texts(ctx, conn, `SELECT c.relname::text FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid
		WHERE NOT has_sequence_privilege(s.seqrelid, 'SELECT, USAGE') AND `+ownRelation+` ORDER BY 1`)
	if err == nil && len(hidden) > 0 {
		err = fmt.Errorf("the account may not read the sequences %s: grant it SELECT on them, or the role pg_read_all_data", strings.Join(hidden, ", "))
	}
	return err
}
