package mysql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// rules returns those that columns and constraints bring. A plain index brings none.
func rules(columns []*ast.ColumnDef, constraints ...*ast.Constraint) (all []tree.Rule) {
	for _, column := range columns {
		all = append(all, traitsOf(column).Rules(column.Name.Name.O)...)
	}
	for _, constraint := range constraints {
		switch constraint.Tp {
		case ast.ConstraintPrimaryKey, ast.ConstraintUniq, ast.ConstraintUniqKey, ast.ConstraintUniqIndex, ast.ConstraintForeignKey, ast.ConstraintCheck:
			all = append(all, tree.Rule{Kind: tree.Constraint})
		}
	}
	return all
}

func traitsOf(column *ast.ColumnDef) (traits tree.ColumnTraits) {
	for _, option := range column.Options {
		switch option.Tp {
		case ast.ColumnOptionNotNull:
			traits.NotNull = true
		case ast.ColumnOptionPrimaryKey:
			traits.NotNull, traits.Keyed = true, true
		case ast.ColumnOptionUniqKey:
			traits.Keyed = true
		case ast.ColumnOptionCheck:
			traits.Checked = true
		case ast.ColumnOptionDefaultValue:
			value, isLiteral := option.Expr.(ast.ValueExpr)
			traits.Filled = traits.Filled || !isLiteral || value.GetValue() != nil
		case ast.ColumnOptionAutoIncrement, ast.ColumnOptionGenerated, ast.ColumnOptionAutoRandom:
			traits.Filled = true
		}
	}
	return traits
}

func rulesOfSpec(spec *ast.AlterTableSpec) []tree.Rule {
	switch spec.Tp {
	case ast.AlterTableAddColumns:
		return rules(spec.NewColumns, spec.NewConstraints...)
	case ast.AlterTableModifyColumn, ast.AlterTableChangeColumn:
		return append(rules(spec.NewColumns), rulesOfRedefining(spec.NewColumns[0])...)
	case ast.AlterTableOption:
		if slices.ContainsFunc(spec.Options, func(o *ast.TableOption) bool {
			return o.Tp == ast.TableOptionCharset && o.UintValue == ast.TableOptionCharsetWithConvertTo
		}) {
			return []tree.Rule{{Kind: tree.OtherRule}}
		}
		return nil
	case ast.AlterTableAddConstraint:
		return rules(nil, spec.Constraint)
	case ast.AlterTableAlterColumn:
		if column := spec.NewColumns[0]; len(column.Options) == 0 {
			return []tree.Rule{{Kind: tree.DefaultDropped, Column: column.Name.Name.O}}
		}
		return nil
	case ast.AlterTableDropColumn, ast.AlterTableRenameColumn, ast.AlterTableRenameTable, ast.AlterTableLock,
		ast.AlterTableAlgorithm, ast.AlterTableForce, ast.AlterTableAddPartitions, ast.AlterTableEnableKeys, ast.AlterTableDisableKeys,
		ast.AlterTableDropForeignKey, ast.AlterTableDropCheck:
		return nil
	default:
		return []tree.Rule{{Kind: tree.OtherRule}}
	}
}

// rulesOfRedefining returns what a column's new definition takes from the old: it keeps nothing that it does not repeat.
func rulesOfRedefining(column *ast.ColumnDef) []tree.Rule {
	switch traits := traitsOf(column); {
	case slices.ContainsFunc(column.Options, func(o *ast.ColumnOption) bool { return o.Tp == ast.ColumnOptionGenerated }):
		return []tree.Rule{{Kind: tree.Constraint, Column: column.Name.Name.O}}
	case !traits.Filled && !traits.NotNull:
		return []tree.Rule{{Kind: tree.DefaultDropped, Column: column.Name.Name.O}}
	default:
		return nil
	}
}
