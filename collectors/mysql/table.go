package mysql

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
)

// table is what has been read of one table or view.
type table struct {
	database, name string
	// comment is the server's own for a view, and for a table that it could not open.
	comment string
	volume  collectors.Volume
	columns []collectors.Column
	keys    []collectors.Key

	partitions    []collectors.Partition
	partitionedBy string

	view           bool
	query, definer string
	queryHidden    bool
}

func (t *table) quotedName() string { return mysqlsource.Quote(t.database, t.name) }

// key returns the key of that name, which is added if it is new.
func (t *table) key(kind collectors.KeyKind, name string) *collectors.Key {
	i := slices.IndexFunc(t.keys, func(key collectors.Key) bool { return key.Kind == kind && key.Name == name })
	if i < 0 {
		i, t.keys = len(t.keys), append(t.keys, collectors.Key{Kind: kind, Name: name})
	}
	return &t.keys[i]
}

// fault says why the table cannot be described, if it cannot.
func (t *table) fault() error {
	switch {
	case len(t.columns) == 0 && t.view:
		return errors.New("the view is broken: it names a table, column or function that is gone, or its definer lacks rights")
	case len(t.columns) == 0:
		return fmt.Errorf("the server shows no columns: %s", cmp.Or(t.comment, "it is damaged, or was dropped during the pass"))
	case t.view && t.query == "":
		return errors.New("the view was replaced during the pass")
	}
	return nil
}

func (t *table) dataset() collectors.Dataset {
	dataset := collectors.Dataset{
		Scope: collectors.Name(t.database), Name: collectors.Name(t.database, t.name), Platform: platform, Columns: t.columns,
	}
	if t.view {
		dataset.Kind, dataset.Owners, dataset.Definition = "VIEW", owners(t.definer), t.definition()
		return dataset
	}
	dataset.Kind, dataset.Description, dataset.Volume = "TABLE", t.comment, t.volume
	dataset.Keys, dataset.Partitions = t.keysOnColumns(), t.partitions
	for _, name := range columnsOf(t.partitionedBy) {
		if i := t.column(name); i >= 0 {
			dataset.Columns[i].PartitionKey = true
		}
	}
	return dataset
}

func (t *table) column(name string) int {
	return slices.IndexFunc(t.columns, func(column collectors.Column) bool { return strings.EqualFold(column.Name, name) })
}

// definition names the view's columns, which its query does not where they were given as a list.
func (t *table) definition() *collectors.Definition {
	names := make([]string, len(t.columns))
	for i, column := range t.columns {
		names[i] = mysqlsource.Quote(column.Name)
	}
	return &collectors.Definition{
		SQL:     fmt.Sprintf("CREATE VIEW %s (%s) AS %s", t.quotedName(), strings.Join(names, ", "), t.query),
		Dialect: platform, Database: t.database,
	}
}

// keysOnColumns puts the primary key first. It leaves out a key with an expression in it, whose
// columns alone are not unique, and the hidden column that MariaDB adds to the keys of a versioned table.
func (t *table) keysOnColumns() []collectors.Key {
	var keys []collectors.Key
	for _, key := range t.keys {
		if slices.Contains(key.Columns, "") {
			continue
		}
		key.Columns = slices.DeleteFunc(key.Columns, func(name string) bool { return name == "row_end" && t.column(name) < 0 })
		keys = append(keys, key)
	}
	order := []collectors.KeyKind{collectors.PrimaryKey, collectors.UniqueKey, collectors.ForeignKey}
	slices.SortFunc(keys, func(a, b collectors.Key) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return keys
}

// word matches a quoted name, or a bare one with the bracket that would make it a function's.
var word = regexp.MustCompile("`(?:[^`]|``)+`|[\\pL\\pN_$]+\\(?")

// columnsOf returns what may be columns in a partitioning expression, such as year(`placed`).
func columnsOf(expression string) []string {
	names := word.FindAllString(expression, -1)
	for i, name := range names {
		if name[0] == '`' {
			names[i] = strings.ReplaceAll(name[1:len(name)-1], "``", "`")
		}
	}
	return names
}

// owners takes a view's definer, user@host, for its owner. The server's own accounts say nothing of who looks after it.
func owners(definer string) []collectors.Owner {
	name, host := definer, ""
	if at := strings.LastIndexByte(definer, '@'); at >= 0 {
		name, host = definer[:at], definer[at+1:]
	}
	if slices.Contains([]string{"", "root", "mysql", "mysql.sys", "mariadb.sys"}, name) {
		return nil
	}
	// Only a role of MariaDB has no host.
	return []collectors.Owner{{Name: name, Team: host == ""}}
}
