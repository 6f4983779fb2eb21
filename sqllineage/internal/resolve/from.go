package resolve

import (
	"cmp"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// from adds an item of FROM to the scope.
func (b *binder) from(s *scope, item tree.From) {
	switch item := item.(type) {
	case *tree.Table:
		if elements := b.elementsAt(s, item); elements != nil {
			b.from(s, elements)
		} else {
			b.addSource(s, b.namedSource(s, item))
		}
	case *tree.Derived:
		c := s.context
		if item.Lateral {
			c = s.inner()
		}
		b.addSource(s, source{name: b.aliasName(item.Alias.Name), relation: b.aliased(b.query(item.Query, c), item.Alias), aliased: true})
	case *tree.TableFunction:
		name := cmp.Or(item.Alias.Name, item.Generators[0].Name)
		b.addSource(s, source{name: b.aliasName(name), relation: b.tableFunction(s, item), aliased: true})
	case *tree.Join:
		b.join(s, item)
	case *tree.Reshape:
		b.reshape(s, item)
	}
}

// elementsAt returns what an item means if its name is the path to an array of an item before it, or else nil.
func (b *binder) elementsAt(s *scope, item *tree.Table) *tree.TableFunction {
	if !b.dialect.PathsUnnest || len(item.Name) < 2 {
		return nil
	}
	src := s.source(item.Name[:1])
	if src == nil || !src.aliased && b.place(src.relation, item.Name[1]) < 0 {
		return nil
	}
	return item.Elements()
}

func (b *binder) namedSource(s *scope, item *tree.Table) source {
	src := source{name: item.Name}
	if !item.Written {
		src.relation = b.cte(s.ctes, item.Name)
	}
	if src.relation == nil {
		src.name = b.nameOf(item.Name)
		src.table = b.tableCalled(src.name)
		src.relation = b.contents(src.table)
		if b.notePath(src.table, false); src.table.partitioned {
			src.scan = &scan{}
			src.table.dataset.scans = append(src.table.dataset.scans, src.scan)
		}
	}
	if item.Alias.Name != "" {
		src.name, src.aliased = b.aliasName(item.Alias.Name), true
	}
	if len(item.Alias.Columns) > 0 {
		src.relation, src.scan = b.aliased(b.everyColumn(src.relation, item.Pos, "a list of aliases"), item.Alias), nil
	}
	return src
}

func (b *binder) aliasName(alias string) tree.TableName {
	name := b.scratch.names.Make(1)
	name[0] = alias
	return name
}
