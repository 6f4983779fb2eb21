package grant

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
)

// Target is a table, or some of its columns. Its JSON form is stored.
type Target struct {
	Engine   connection.Engine `json:"engine"`
	Database string            `json:"database"`
	Schema   string            `json:"schema,omitempty"` // Only in PostgreSQL.
	Table    string            `json:"table"`
	Columns  []string          `json:"columns,omitempty"` // By key, sorted. Nil for the whole table.
}

// Check refuses a target whose names cannot go into a statement.
func (t Target) Check() error {
	for _, name := range append([]string{t.Database, cmp.Or(t.Schema, t.Database), t.Table}, t.Columns...) {
		if err := checkIdentifier(t.Engine, "a name", name); err != nil {
			return err
		}
	}
	return nil
}

// SameTable reports whether two targets of one source are in one table.
func (t Target) SameTable(other Target) bool {
	return t.Database == other.Database && t.Schema == other.Schema && t.Table == other.Table
}

// Privileges returns all that it takes to read the target.
func (t Target) Privileges() []Privilege {
	if t.Engine == connection.Postgres {
		return append([]Privilege{{Schema: t.Schema}}, t.selects()...)
	}
	return t.selects()
}

func (t Target) selects() []Privilege {
	return lo.Map(lo.CoalesceSliceOrEmpty(t.Columns, []string{""}), func(column string, _ int) Privilege {
		return Privilege{Schema: cmp.Or(t.Schema, t.Database), Table: t.Table, Column: column}
	})
}

// Withdrawal returns the statements that take a target from an account, and leave it the others of the same table.
// They leave USAGE on the schema, which the account may have had before.
func (t Target) Withdrawal(account Account, others []Target) []string {
	kept := lo.Uniq(lo.FlatMap(others, func(other Target, _ int) []Privilege { return other.selects() }))
	lost := lo.Without(t.selects(), kept...)
	if len(lost) == 0 {
		return nil
	}
	return slices.Concat(SQLToRevoke(t.Engine, account, lost), SQLToGrant(t.Engine, account, kept))
}

// SQLToGrant returns the statements that give privileges on one table and its schema.
func SQLToGrant(engine connection.Engine, account Account, privileges []Privilege) []string {
	return statements(engine, "GRANT ", " TO ", account, privileges)
}

// SQLToRevoke returns the statements that take privileges on one table and its schema.
func SQLToRevoke(engine connection.Engine, account Account, privileges []Privilege) []string {
	// Revoking a table takes its columns too, and MySQL refuses to revoke what is gone.
	all := lo.Keyify(privileges)
	privileges = lo.Reject(privileges, func(p Privilege, _ int) bool { return p.Column != "" && lo.HasKey(all, p.whole()) })
	return statements(engine, "REVOKE ", " FROM ", account, privileges)
}

// statements needs no escape for MySQL's _ and %, which are wildcards only in a grant on a whole database.
func statements(engine connection.Engine, verb, preposition string, account Account, privileges []Privilege) (all []string) {
	mark := lo.Ternary(engine == connection.Postgres, `"`, "`")
	quote := func(name string) string { return mark + strings.ReplaceAll(name, mark, mark+mark) + mark }
	grantee := quote(account.Name)
	switch engine {
	case connection.MySQL:
		grantee += "@" + quote(account.Host)
	case connection.Hive:
		grantee = "USER " + grantee
	}
	add := func(what string) { all = append(all, verb+what+preposition+grantee) }

	var table string
	var columns []string
	for _, p := range privileges {
		if p.Table == "" {
			add("USAGE ON SCHEMA " + quote(p.Schema))
			continue
		}
		if table = " ON TABLE " + quote(p.Schema) + "." + quote(p.Table); p.Column == "" {
			add("SELECT" + table)
		} else {
			columns = append(columns, quote(p.Column))
		}
	}
	if columns != nil {
		add("SELECT (" + strings.Join(columns, ", ") + ")" + table)
	}
	return all
}
