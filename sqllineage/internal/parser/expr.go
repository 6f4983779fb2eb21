package parser

import (
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage/internal/lexer"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// level is how tightly an operator binds. All that compute a value share one,
// as the order in which they do it has no bearing on lineage.
type level uint8

const (
	noOperator level = iota
	disjunction
	conjunction
	negation
	comparison
	arithmetic
)

func (p *parser) expr() tree.Expr { return p.exprAbove(noOperator) }

// value reads an expression that ends before any comparison.
func (p *parser) value() tree.Expr { return p.exprAbove(comparison) }

// exprAbove reads an expression whose operators all bind more tightly than floor.
func (p *parser) exprAbove(floor level) tree.Expr {
	p.descend()
	start := p.at
	left := p.operand()
	for links := 0; ; links++ {
		l := p.infix()
		if l <= floor {
			p.depth--
			return left
		}
		p.link(links)
		if l == comparison {
			if left = p.predicate(left, start); p.word == "::" {
				left = p.suffixes(left)
			}
		} else {
			left = p.chain(left, start, l)
		}
		p.implied = ""
	}
}

// chain reads all the operands at one level as one operation, since generated SQL has thousands.
// The first has been read, from the token numbered start.
func (p *parser) chain(first tree.Expr, start int, l level) tree.Expr {
	mark, operands, plain := p.mark(), 1, l == arithmetic
	for operand := first; ; operand, operands = p.exprAbove(l), operands+1 {
		plain = plain && (operand != nil || p.at == start+1 && p.kindAt(start) == lexer.Number)
		if p.push(operand); p.infix() != l {
			break
		}
		plain = plain && len(p.word) == 1 && strings.ContainsAny(p.word, "+-*/%")
		if p.word == "operator" {
			p.next()
		}
		p.skip()
		p.quantifier()
		start = p.at
	}
	if l == arithmetic {
		result := p.apply(tree.Transform, mark)
		if result != nil {
			result.(*tree.Operation).Arithmetic = plain
		}
		return result
	}
	if l == disjunction && p.mark() == mark+operands {
		if either := anyValueOf(p.scratch.exprs[mark:]); either != nil {
			p.pop(mark)
			return either
		}
	}
	test := p.apply(tree.Test, mark)
	if test != nil {
		test.(*tree.Operation).And = l == conjunction
	}
	return test
}

// infix returns the level of the operator that is here.
func (p *parser) infix() level {
	switch p.word {
	case "", ",", ")", "as", "from":
		return noOperator
	case "+", "-", "*", "/":
		return arithmetic
	case "or", "xor":
		return disjunction
	case "and":
		return conjunction
	case "=", "==", "<>", "!=", "<", ">", "<=", ">=", "<=>", "!<", "!>", "in", "is", "between", "isnull", "notnull",
		"~", "~*", "!~", "!~*", "~~", "~~*", "!~~", "!~~*", "@>", "<@", "&&", "?", "?|", "?&", "@@", "@?", "^@":
		return comparison
	case "like", "ilike", "rlike", "regexp", "glob", "overlaps", "similar":
		if !p.endsAliasAt(p.at + 1) {
			return comparison
		}
	case "not", "!":
		switch p.peek(1) {
		case "in", "between", "like", "ilike", "rlike", "regexp", "glob", "similar":
			return comparison
		}
	case "div", "operator", "mod":
		if !p.endsAliasAt(p.at + 1) {
			return arithmetic
		}
	case "|>", "=>", ":=":
	default:
		if p.kind == lexer.Symbol && strings.IndexByte("+-*/%|&^<>#@~!?=", p.word[0]) >= 0 {
			return arithmetic
		}
	}
	return noOperator
}

// exprs reads expressions with commas between them, onto the newest list.
func (p *parser) exprs() {
	for p.push(p.expr()); p.accept(","); {
		p.push(p.expr())
	}
}
