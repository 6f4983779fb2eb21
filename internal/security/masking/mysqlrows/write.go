package mysqlrows

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/mysqlsource"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// The most that one INSERT holds, but for its last row.
const (
	batchBytes = 1 << 20
	batchCells = 30_000
)

var usualTypes = map[mask.Kind]string{
	mask.Text: "longtext", mask.Integer: "bigint", mask.Decimal: "decimal(65, 30)", mask.Float: "double",
	mask.Boolean: "boolean", mask.Date: "date", mask.Timestamp: "datetime(6)", mask.Binary: "longblob",
}

// occupant is what has a target's name.
type occupant struct {
	exists, ours bool
	kind         string // TABLE or VIEW.
}

// look also makes whoever else works on the target wait until the session ends. A view has no comment, so its mark is
// in its definition.
func (s session) look(ctx context.Context, target masking.Target) (o occupant, err error) {
	var locked sql.NullBool
	if err := s.conn.QueryRowContext(ctx, "SELECT GET_LOCK(?, 10)", target.Mark).Scan(&locked); err != nil {
		return o, clean(err)
	}
	if !locked.Bool {
		return o, masking.Refused("GET_LOCK", masking.Locked)
	}
	var text string
	err = s.conn.QueryRowContext(ctx, `
		SELECT IF(t.TABLE_TYPE = 'VIEW', 'VIEW', 'TABLE'), COALESCE(IF(t.TABLE_TYPE = 'VIEW',
			(SELECT v.VIEW_DEFINITION FROM information_schema.VIEWS v WHERE v.TABLE_SCHEMA = ? AND v.TABLE_NAME = ?), t.TABLE_COMMENT), '')
		FROM information_schema.TABLES t WHERE t.TABLE_SCHEMA = ? AND t.TABLE_NAME = ?`,
		target.Database, target.Name, target.Database, target.Name).Scan(&o.kind, &text)
	if errors.Is(err, sql.ErrNoRows) {
		return o, nil
	}
	o.exists, o.ours = true, strings.Contains(text, target.Mark)
	return o, clean(err)
}

// claim is look for a target that is about to be made. It reports whether there is one to replace.
func (s session) claim(ctx context.Context, target masking.Target) (bool, error) {
	o, err := s.look(ctx, target)
	if err == nil && o.exists && !o.ours {
		err = target.Taken()
	}
	return o.exists, err
}

func (s session) CreateView(ctx context.Context, target masking.Target, query string) error {
	exists, err := s.claim(ctx, target)
	if err != nil {
		return err
	}
	create := lo.Ternary(exists, "CREATE OR REPLACE", "CREATE")
	return s.exec(ctx, create+" SQL SECURITY DEFINER VIEW "+quote(target.Table)+" AS "+query+" WHERE '"+target.Mark+"' <> ''")
}

// CreateTable fills a draft and then swaps it in, as MySQL cannot roll back a CREATE. The next attempt, or Drop, removes
// a draft that a crash has left.
func (s session) CreateTable(ctx context.Context, target masking.Target, fields []masking.Field, fill func(masking.RowFunc) error) error {
	if _, err := s.claim(ctx, target); err != nil {
		return err
	}
	name, draft, former := quote(target.Table), mysqlsource.Quote(target.Database, target.Draft()), formerOf(target)
	if err := s.exec(ctx, dropDrafts(target)); err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Second)
		defer cancel()
		_ = s.exec(ctx, dropDrafts(target))
	}()
	columns := lo.Map(fields, func(f masking.Field, _ int) string {
		return mysqlsource.Quote(f.Name) + " " + cmp.Or(f.Type, usualTypes[f.Kind]) + " NULL"
	})
	if err := s.exec(ctx, "CREATE TABLE "+draft+" ("+strings.Join(columns, ", ")+") CHARACTER SET utf8mb4 COMMENT '"+target.Mark+"'"); err != nil {
		return err
	}
	if err := s.insert(ctx, draft, fields, fill); err != nil {
		return err
	}
	exists, err := s.claim(ctx, target) // Much may have happened meanwhile.
	if err != nil {
		return err
	}
	return s.exec(ctx, "RENAME TABLE "+lo.Ternary(exists, name+" TO "+former+", ", "")+draft+" TO "+name)
}

func formerOf(target masking.Target) string {
	return mysqlsource.Quote(target.Database, target.Draft()+"_former")
}

func dropDrafts(target masking.Target) string {
	return "DROP TABLE IF EXISTS " + mysqlsource.Quote(target.Database, target.Draft()) + ", " + formerOf(target)
}

func (s session) insert(ctx context.Context, table string, fields []masking.Field, fill func(masking.RowFunc) error) error {
	row := ", (?" + strings.Repeat(", ?", len(fields)-1) + ")"
	var args []any
	size := 0
	flush := func() error {
		if len(args) == 0 {
			return nil
		}
		err := s.exec(ctx, "INSERT INTO "+table+" VALUES"+strings.Repeat(row, len(args)/len(fields))[1:], args...)
		args, size = args[:0], 0
		return err
	}
	err := fill(func(cells [][]byte) error {
		for i, cell := range cells {
			args, size = append(args, argument(fields[i].Kind, cell)), size+len(cell)
		}
		if size < batchBytes && len(args) < batchCells {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

func argument(kind mask.Kind, cell []byte) any {
	switch {
	case cell == nil:
		return nil
	case kind == mask.Boolean:
		return string(cell) == "t"
	case kind == mask.Timestamp:
		return string(bytes.TrimSuffix(cell, []byte("+00")))
	case kind == mask.Binary:
		decoded, _ := hex.AppendDecode([]byte{}, bytes.TrimPrefix(cell, []byte(`\x`))) // Its reader encoded it.
		return decoded
	default:
		return string(cell)
	}
}

func (s session) Drop(ctx context.Context, target masking.Target) (bool, error) {
	found, err := s.look(ctx, target)
	if err == nil && found.ours {
		err = s.exec(ctx, "DROP "+found.kind+" "+quote(target.Table))
	}
	if err == nil {
		_ = s.exec(ctx, dropDrafts(target)) // An account that could make none may drop none.
	}
	return !found.exists || found.ours, err
}
