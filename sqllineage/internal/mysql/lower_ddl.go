package mysql

import (
	"cmp"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

func (l *lowerer) ddl(statement ast.StmtNode) tree.Action {
	switch s := statement.(type) {
	case *ast.CreateTableStmt:
		return l.createTable(s)
	case *ast.CreateViewStmt:
		return &tree.Create{
			Table: tableName(s.ViewName), View: true, IfNotExists: l.ifNotExists,
			Names: names(s.Cols), Query: l.query(s.Select),
		}
	case *ast.AlterTableStmt:
		return l.alterTable(s)
	case *ast.CreateIndexStmt:
		if s.KeyType == ast.IndexKeyTypeUnique {
			return &tree.Constrain{Table: tableName(s.Table)}
		}
		return nil
	case *ast.TruncateTableStmt:
		return &tree.Truncate{Tables: []tree.TableName{tableName(s.Table)}}
	case *ast.DropTableStmt:
		drop := &tree.Drop{View: s.IsView, Temporary: s.TemporaryKeyword == ast.TemporaryLocal}
		for _, table := range s.Tables {
			drop.Tables = append(drop.Tables, tableName(table))
		}
		return drop
	case *ast.DropDatabaseStmt:
		return &tree.DropDatabase{Databases: []tree.TableName{{s.Name.O}}}
	case *ast.RenameTableStmt:
		rename := &tree.Rename{}
		for _, pair := range s.TableToTables {
			rename.Moves = append(rename.Moves, tree.Move{From: tableName(pair.OldTable), To: tableName(pair.NewTable)})
		}
		return rename
	default:
		return nil
	}
}

func (l *lowerer) createTable(s *ast.CreateTableStmt) *tree.Create {
	create := &tree.Create{
		Table: tableName(s.Table), IfNotExists: s.IfNotExists,
		Temporary: s.TemporaryKeyword == ast.TemporaryLocal, Settings: tree.Settings{Comment: tableComment(s.Options)},
	}
	for _, column := range s.Cols {
		create.Columns = append(create.Columns, l.columnDef(column))
	}
	create.Generated, create.Rules = l.generated(s.Cols), rules(s.Cols, s.Constraints...)
	switch {
	case s.ReferTable != nil:
		create.Like = []tree.Like{{Table: tableName(s.ReferTable)}}
	case s.Select != nil:
		create.Query = l.query(s.Select)
	case len(s.Cols) == 0:
		panic(syntax(l.tokens[0].pos, "the table has no columns"))
	}
	return create
}

func tableComment(options []*ast.TableOption) *string {
	for _, option := range options {
		if option.Tp == ast.TableOptionComment {
			return new(option.StrValue)
		}
	}
	return nil
}

func (l *lowerer) columnDef(column *ast.ColumnDef) tree.ColumnDef {
	def := l.declared[column.Name.Name.L]
	def.Name = column.Name.Name.O
	for _, option := range column.Options {
		if value, ok := option.Expr.(ast.ValueExpr); ok && option.Tp == ast.ColumnOptionComment {
			def.Comment = value.GetString()
		}
	}
	return def
}

func (l *lowerer) generated(columns []*ast.ColumnDef) []tree.Assignment {
	var assignments []tree.Assignment
	for _, column := range columns {
		for _, option := range column.Options {
			if option.Tp == ast.ColumnOptionGenerated {
				target := &tree.ColumnRef{Ident: tree.Ident{Name: column.Name.Name.O}}
				assignments = append(assignments, tree.Assignment{Column: target, Value: l.expr(option.Expr)})
			}
		}
	}
	return assignments
}

func (l *lowerer) alterTable(s *ast.AlterTableStmt) tree.Action {
	alter := &tree.Alter{Table: tableName(s.Table)}
	for _, spec := range s.Specs {
		alter.Generated = append(alter.Generated, l.generated(spec.NewColumns)...)
		alter.Rules = append(alter.Rules, rulesOfSpec(spec)...)
		switch spec.Tp { // The other fifty change no columns.
		case ast.AlterTableTruncatePartition, ast.AlterTableDropPartition:
			return &tree.Truncate{Tables: []tree.TableName{alter.Table}, Partly: true}
		case ast.AlterTableExchangePartition:
			return &tree.Exchange{Table: alter.Table, With: tableName(spec.NewTable)}
		case ast.AlterTableRenameTable:
			alter.NewName = tableName(spec.NewTable)
		case ast.AlterTableOption:
			alter.Comment = cmp.Or(tableComment(spec.Options), alter.Comment)
		case ast.AlterTableAddColumns:
			for _, column := range spec.NewColumns {
				alter.Alterations = append(alter.Alterations, l.placed(tree.AddColumn, "", column, spec))
			}
		case ast.AlterTableModifyColumn, ast.AlterTableChangeColumn:
			old := cmp.Or(spec.OldColumnName, spec.NewColumns[0].Name)
			alter.Alterations = append(alter.Alterations, l.placed(tree.ModifyColumn, old.Name.O, spec.NewColumns[0], spec))
		case ast.AlterTableDropColumn:
			alter.Alterations = append(alter.Alterations, tree.Alteration{Kind: tree.DropColumn, Name: spec.OldColumnName.Name.O})
		case ast.AlterTableRenameColumn:
			alter.Alterations = append(alter.Alterations, tree.Alteration{
				Kind: tree.RenameColumn, Name: spec.OldColumnName.Name.O, Column: tree.ColumnDef{Name: spec.NewColumnName.Name.O},
			})
		}
	}
	alter.Alterations = append(alter.Alterations, l.visibility...)
	return alter
}

func (l *lowerer) placed(kind tree.AlterationKind, old string, column *ast.ColumnDef, spec *ast.AlterTableSpec) tree.Alteration {
	alteration := tree.Alteration{Kind: kind, Name: old, Column: l.columnDef(column), Conditional: spec.IfExists || spec.IfNotExists}
	if position := spec.Position; position != nil {
		alteration.First = position.Tp == ast.ColumnPositionFirst
		if position.RelativeColumn != nil {
			alteration.After = position.RelativeColumn.Name.O
		}
	}
	return alteration
}
