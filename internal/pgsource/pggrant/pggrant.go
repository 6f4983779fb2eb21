// Package pggrant gives, takes and lists the rights to read in a PostgreSQL that is a source.
package pggrant

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/pgsource"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// Driver implements grant.Driver.
type Driver struct{}

type session struct {
	conn    *pgx.Conn
	account grant.Account
}

// Open implements grant.Driver.
func (Driver) Open(ctx context.Context, url, database string, account grant.Account) (grant.Session, error) {
	conn, err := pgsource.Open(ctx, url, database)
	if err != nil {
		return nil, err
	}
	return session{conn, account}, nil
}

func (s session) Close(ctx context.Context) error { return s.conn.Close(ctx) }

func (s session) Check(ctx context.Context) error {
	var shared bool
	err := s.conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM (`+memberships+`) m WHERE m.roleid = r.oid)
		FROM pg_catalog.pg_roles r WHERE r.rolname = $1`, s.account.Name).Scan(&shared)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return fmt.Errorf("the source has no role %q", s.account.Name)
	case shared:
		return fmt.Errorf("the role %q has members, who would all get the access", s.account.Name)
	}
	return err
}

const held = `
WITH account AS (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = $1),
entry AS (
    SELECT n.nspname, c.relname, ''::name AS attname, 'table ' || c.oid AS object, c.relowner AS owner, x.*
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace, pg_catalog.aclexplode(c.relacl) x
    UNION ALL
    SELECT n.nspname, c.relname, a.attname, 'column ' || c.oid || ' ' || a.attnum, c.relowner, x.*
    FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
    JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace, pg_catalog.aclexplode(a.attacl) x
    WHERE a.attacl IS NOT NULL AND NOT a.attisdropped
    UNION ALL
    SELECT n.nspname, '', '', 'schema ' || n.oid, n.nspowner, x.* FROM pg_catalog.pg_namespace n, pg_catalog.aclexplode(n.nspacl) x
)
SELECT nspname, relname, attname, object, CASE WHEN grantor = owner THEN '' ELSE pg_catalog.pg_get_userbyid(grantor) END,
    is_grantable OR grantee = owner
FROM entry, account
WHERE grantee = account.oid AND privilege_type = CASE WHEN relname = '' THEN 'USAGE' ELSE 'SELECT' END
UNION ALL
SELECT n.nspname, '', '', '', '', true FROM pg_catalog.pg_namespace n, account WHERE pg_catalog.has_schema_privilege(account.oid, n.oid, 'USAGE')`

func (s session) Held(ctx context.Context) ([]grant.Holding, error) {
	rows, _ := s.conn.Query(ctx, held, s.account.Name)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (h grant.Holding, err error) {
		err = row.Scan(&h.Schema, &h.Table, &h.Column, &h.Object, &h.Grantor, &h.Foreign)
		return h, err
	})
}

func (s session) Grant(ctx context.Context, privileges []grant.Privilege) error {
	return s.change(ctx, func() error { return s.run(ctx, grant.SQLToGrant(connection.Postgres, s.account, privileges), "") })
}

// Revoke puts back the columns that a table's revocation takes with it, so that no reader finds them missing.
func (s session) Revoke(ctx context.Context, privileges []grant.Privilege) error {
	return s.change(ctx, func() error {
		before, err := s.Held(ctx)
		if err != nil {
			return err
		}
		if err := s.run(ctx, grant.SQLToRevoke(connection.Postgres, s.account, privileges), ""); err != nil {
			return err
		}
		after, err := s.Held(ctx)
		if err != nil {
			return err
		}
		revoked := lo.Keyify(privileges)
		for _, h := range lo.Without(before, after...) {
			if h.Column == "" || h.Schema != privileges[0].Schema || h.Table != privileges[0].Table || lo.HasKey(revoked, h.Privilege) {
				continue
			}
			again := grant.SQLToGrant(connection.Postgres, s.account, []grant.Privilege{h.Privilege})
			if err := s.run(ctx, again, lo.Ternary(h.Foreign, " WITH GRANT OPTION", "")); err != nil {
				return err
			}
		}
		return nil
	})
}

// change runs fn in a transaction. It takes no advisory lock, which any account could hold to keep its access: of two
// that change one table's privileges at once, one fails and is tried again.
func (s session) change(ctx context.Context, fn func() error) error {
	return pgx.BeginFunc(ctx, s.conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SET LOCAL lock_timeout = '5s'"); err != nil {
			return err
		}
		return fn()
	})
}

func (s session) run(ctx context.Context, statements []string, suffix string) error {
	for _, statement := range statements {
		if _, err := s.conn.Exec(ctx, statement+suffix); err != nil {
			return err
		}
	}
	return nil
}
