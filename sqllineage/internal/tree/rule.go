package tree

// Rule is what DDL says of the rows that a table accepts. The public type explains it.
type Rule struct {
	Kind   RuleKind
	Column string
}

// RuleKind says what a [Rule] does.
type RuleKind string

// The kinds of rule.
const (
	Required       RuleKind = "REQUIRED"
	DefaultDropped RuleKind = "DEFAULT_DROPPED"
	Constraint     RuleKind = "CONSTRAINT"
	OtherRule      RuleKind = "OTHER"
)

// Constrain adds a constraint to Table in a statement of its own, as a unique index does.
type Constrain struct{ Table TableName }

// ColumnTraits are what a column's definition says of its values.
type ColumnTraits struct {
	NotNull, Checked bool
	// Keyed is whether it is unique or a foreign key, and Filled whether it gets a value when an insert gives it none.
	Keyed, Filled bool
}

// Rules returns those of a column with these traits. A key holds for a column that stays null.
func (t ColumnTraits) Rules(column string) (rules []Rule) {
	if t.NotNull && !t.Filled {
		rules = append(rules, Rule{Required, column})
	}
	if t.Checked || t.Keyed && (t.Filled || t.NotNull) {
		rules = append(rules, Rule{Constraint, column})
	}
	return rules
}
