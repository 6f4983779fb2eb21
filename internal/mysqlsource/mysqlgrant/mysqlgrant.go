// Package mysqlgrant gives, takes and lists the rights to read in a MySQL that is a source.
//
// It reads the grant tables, and not information_schema, which hides other accounts' privileges without a word.
package mysqlgrant

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

const (
	errBadColumn   = 1054
	errNoSuchTable = 1146
)

// selects has a row for each table, and for each column, that an account was given.
const selects = `SELECT User, Host, Db, Table_name, Column_name FROM (
	SELECT User, Host, Db, Table_name, '' AS Column_name FROM mysql.tables_priv WHERE FIND_IN_SET('Select', Table_priv)
	UNION ALL
	SELECT User, Host, Db, Table_name, Column_name FROM mysql.columns_priv WHERE FIND_IN_SET('Select', Column_priv)) s `

// Driver implements grant.Driver.
type Driver struct{}

// server is one connection. A statement that waits for a lock gives up before its caller does, and so cannot take
// effect after it was taken for failed.
type server struct {
	pool *sql.DB
	conn *sql.Conn
}

func connect(ctx context.Context, url string) (s server, err error) {
	if s.pool, err = mysqlsource.Open(ctx, url); err != nil {
		return s, err
	}
	if s.conn, err = s.pool.Conn(ctx); err != nil {
		return s, errors.Join(err, s.pool.Close())
	}
	if _, err = s.conn.ExecContext(ctx, "SET SESSION lock_wait_timeout = 5"); err != nil {
		return s, errors.Join(err, s.Close(ctx))
	}
	return s, nil
}

func (s server) Close(context.Context) error { return errors.Join(s.conn.Close(), s.pool.Close()) }

// each calls fn after scanning each row of a query.
func (s server) each(ctx context.Context, query string, args, into []any, fn func()) error {
	rows, err := s.conn.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		fn()
	}
	return rows.Err()
}

func refusedWith(err error, numbers ...uint16) bool {
	refusal, ok := errors.AsType[*driver.MySQLError](err)
	return ok && slices.Contains(numbers, refusal.Number)
}

type session struct {
	server

	database string
	account  grant.Account
}

// Open implements grant.Driver.
func (Driver) Open(ctx context.Context, url, database string, account grant.Account) (grant.Session, error) {
	s, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	return session{s, database, account}, nil
}

func (s session) Check(ctx context.Context) error {
	var count int
	if err := s.conn.QueryRowContext(ctx, "SELECT count(User) FROM mysql.user WHERE User = ? AND Host = ?",
		s.account.Name, s.account.Host).Scan(&count); err != nil {
		return err
	}
	if count == 0 {
		return fmt.Errorf("the source has no account %q", s.account)
	}
	roles, err := s.roles(ctx)
	if members, everyone := roles.holders(s.account); len(members) > 0 || everyone {
		return fmt.Errorf("%q is a role with members, who would all get the access", s.account)
	}
	return err
}

func (s session) Held(ctx context.Context) (held []grant.Holding, err error) {
	var p grant.Privilege
	err = s.each(ctx, selects+"WHERE User = ? AND Host = ? AND Db = ?", []any{s.account.Name, s.account.Host, s.database},
		[]any{new(string), new(string), &p.Schema, &p.Table, &p.Column}, func() {
			p.Column = strings.ToLower(p.Column)
			held = append(held, grant.Holding{Privilege: p})
		})
	return held, err
}

func (s session) Grant(ctx context.Context, privileges []grant.Privilege) error {
	err := s.run(ctx, grant.SQLToGrant(connection.MySQL, s.account, privileges))
	if refusedWith(err, errBadColumn, errNoSuchTable) {
		return fmt.Errorf("%w: %w", grant.ErrGone, err)
	}
	return err
}

// Revoke of a table takes its columns with it, and that of a column takes the whole table's privilege.
func (s session) Revoke(ctx context.Context, privileges []grant.Privilege) error {
	return s.run(ctx, grant.SQLToRevoke(connection.MySQL, s.account, privileges))
}

func (s session) run(ctx context.Context, statements []string) error {
	for _, statement := range statements {
		if _, err := s.conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
