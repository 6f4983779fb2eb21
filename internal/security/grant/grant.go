// Package grant knows the right to read a table as databases do: whom it is given to, the statements that give and take
// it, and how to bring an account in line with what it should have. It knows nothing of who approved what.
package grant

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"
)

// Privilege is SELECT on a table or on one of its columns or, without a Table, USAGE on a schema of PostgreSQL.
// Elsewhere, Schema is the database. Its JSON form is stored.
type Privilege struct {
	Schema string `json:"schema"`
	Table  string `json:"table,omitempty"`
	Column string `json:"column,omitempty"` // By key.
}

// whole returns the privilege on all of the same table.
func (p Privilege) whole() Privilege { return Privilege{Schema: p.Schema, Table: p.Table} }

// Holding is a privilege that an account has. Its JSON form is stored.
type Holding struct {
	Privilege

	// Object identifies what it is on through a rename, where privileges follow one.
	Object string `json:"object,omitempty"`
	// Grantor is empty for the object's owner, and where the engine keeps no privileges apart by who gave them.
	Grantor string `json:"grantor,omitempty"`
	// Foreign is set on what no Session gives: a privilege that may be passed on, or that comes through a role.
	Foreign bool `json:"-"`
}

// ErrGone is in the chain of an error from a grant on something that does not exist.
var ErrGone = errors.New("it does not exist")

// Driver acts in one kind of source. Its errors may quote the URL.
type Driver interface {
	Open(ctx context.Context, url, database string, account Account) (Session, error)
	// List returns who can read in these databases. If table is not empty, it may leave out what is only on others.
	List(ctx context.Context, url string, databases []string, table string) (Listing, error)
}

// Session changes the privileges of one account in one database. A change that returns no error may still have done
// nothing, so only Held tells. Each change concerns one table, or its schema.
type Session interface {
	// Check refuses an account that does not exist, or through which others would get the same.
	Check(ctx context.Context) error
	// Held returns what was granted to the account itself, and USAGE however it comes. A missing account has nothing.
	Held(ctx context.Context) ([]Holding, error)
	Grant(ctx context.Context, privileges []Privilege) error
	// Revoke may take with it what else the account has on the same table.
	Revoke(ctx context.Context, privileges []Privilege) error
	Close(ctx context.Context) error
}

// Listing is the rights to read that a source has given.
type Listing struct {
	Grants    []Grant
	Unreached []string // The databases that the URL does not lead to.
}

// Kind says why somebody can read.
type Kind string

// The kinds.
const (
	Granted   Kind = "GRANT"
	Ownership Kind = "OWNERSHIP"
	Superuser Kind = "SUPERUSER"
)

// Scope says how much a grant covers.
type Scope string

// The scopes.
const (
	OnColumns  Scope = "COLUMNS"
	OnTable    Scope = "TABLE"
	OnDatabase Scope = "DATABASE"
	OnServer   Scope = "SERVER"
)

// Grant is one right to read. Its JSON form is stored.
type Grant struct {
	Grantee Account `json:"grantee"`
	// Everyone is set for PUBLIC, and for a role that every account has.
	Everyone bool `json:"everyone,omitempty"`
	// Members have it through the grantee, at any remove.
	Members []Account `json:"members,omitempty"`
	Kind    Kind      `json:"kind"`
	Scope   Scope     `json:"scope"`

	// Database is a pattern, if the scope is OnDatabase.
	Database string   `json:"database,omitempty"`
	Schema   string   `json:"schema,omitempty"` // Only in PostgreSQL.
	Table    string   `json:"table,omitempty"`
	Columns  []string `json:"columns,omitempty"` // By key, sorted.
	// Databases are those, among the ones listed, of which it covers every table.
	Databases []string `json:"databases,omitempty"`
}

// Names returns those of the accounts that have it, as query logs give them. It is nil if all have.
func (g Grant) Names() []string {
	if g.Everyone {
		return nil
	}
	return lo.Uniq(lo.Map(append([]Account{g.Grantee}, g.Members...), func(a Account, _ int) string { return a.Name }))
}

// Opens reports whether it lets an account read any part of a target.
func (g Grant) Opens(account Account, target Target) bool {
	if !g.Everyone && !slices.Contains(g.Names(), account.Name) {
		return false
	}
	onTable := g.Database == target.Database && g.Schema == target.Schema && g.Table == target.Table
	return slices.Contains(g.Databases, target.Database) ||
		onTable && (g.Columns == nil || target.Columns == nil || lo.Some(g.Columns, target.Columns))
}
