package scan

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Limits on a pattern.
const (
	maxPatternBytes = 1000
	maxSpeltBytes   = 32 << 10 // Classes such as \pL are spelt out.
	maxRepeat       = 255      // PostgreSQL's.
	maxProgram      = 5000     // Instructions, once repeats are unrolled.
)

// Pattern is a regular expression. No engine gets it as it was written, since they differ over \d, \w, the dot, $ and
// letter case: it is spelt anew from what it means in RE2's syntax.
type Pattern struct{ root *syntax.Regexp }

// Flavor is how an engine's regular expressions spell what those of others spell differently.
type Flavor struct {
	Start, End string // Match only at the very start and the very end of a text.
	Any        string // Matches one character, a line break included.
	Character  string // The format of a character by its code point.
}

// Perl is the flavor of Java, ICU and PCRE.
var Perl = Flavor{Start: `\A`, End: `\z`, Any: `[\s\S]`, Character: `\x{%X}`}

// ParsePattern refuses what some engine could not match in the same way.
func ParsePattern(text string) (Pattern, error) {
	if len(text) > maxPatternBytes {
		return Pattern{}, catalog.LimitExceeded("the pattern has more than the limit of %d bytes", maxPatternBytes)
	}
	root, err := syntax.Parse(text, syntax.Perl|syntax.DotNL)
	if wrong, ok := errors.AsType[*syntax.Error](err); ok {
		return Pattern{}, catalog.Invalid("the pattern is malformed, or has look-arounds or back-references, which not every engine has: %s at %.80q", wrong.Code, wrong.Expr)
	}
	p := Pattern{root}
	if err := checkPortable(root); err != nil {
		return Pattern{}, err
	}
	if program, err := syntax.Compile(root.Simplify()); err != nil || len(program.Inst) > maxProgram || len(p.Spell(Perl)) > maxSpeltBytes {
		return Pattern{}, catalog.LimitExceeded("the pattern is too large once its repeats and classes are spelt out")
	}
	return p, nil
}

func checkPortable(re *syntax.Regexp) error {
	switch re.Op {
	case syntax.OpWordBoundary, syntax.OpNoWordBoundary, syntax.OpBeginLine, syntax.OpEndLine:
		return catalog.Invalid(`the pattern has \b, \B or (?m), on which engines differ; it always matches the whole value`)
	case syntax.OpRepeat:
		if max(re.Min, re.Max) > maxRepeat {
			return catalog.Invalid("the pattern repeats something more than the limit of %d times", maxRepeat)
		}
	case syntax.OpNoMatch, syntax.OpCharClass:
		if len(re.Rune) == 0 {
			return catalog.Invalid("the pattern has a class without any character")
		}
	}
	for _, sub := range re.Sub {
		if err := checkPortable(sub); err != nil {
			return err
		}
	}
	return nil
}

// Spell returns an expression in ASCII that matches whole texts. It has no quote and no dollar sign but the flavor's own.
func (p Pattern) Spell(f Flavor) string { return f.Start + f.spell(p.root) + f.End }

// spell returns something that can stand in a sequence.
func (f Flavor) spell(re *syntax.Regexp) string {
	parts := lo.Map(re.Sub, func(sub *syntax.Regexp, _ int) string { return f.spell(sub) })
	switch re.Op {
	case syntax.OpLiteral:
		return strings.Join(lo.Map(re.Rune, func(r rune, _ int) string { return f.literal(r, re.Flags&syntax.FoldCase != 0) }), "")
	case syntax.OpCharClass:
		return f.class(re.Rune)
	case syntax.OpAnyChar:
		return f.Any
	case syntax.OpAnyCharNotNL:
		return "[^" + f.character('\n') + "]"
	case syntax.OpBeginText:
		return f.Start
	case syntax.OpEndText:
		return f.End
	case syntax.OpAlternate:
		return "(?:" + strings.Join(parts, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		// Java takes a frame of its stack for each turn of a group, and none for a class.
		if op := re.Sub[0].Op; op == syntax.OpCharClass || op == syntax.OpAnyChar {
			return parts[0] + quantifier(re)
		}
		return "(?:" + parts[0] + ")" + quantifier(re)
	default:
		return strings.Join(parts, "")
	}
}

func quantifier(re *syntax.Regexp) string {
	switch {
	case re.Op != syntax.OpRepeat:
		return map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}[re.Op]
	case re.Max < 0:
		return fmt.Sprintf("{%d,}", re.Min)
	default:
		return fmt.Sprintf("{%d,%d}", re.Min, re.Max)
	}
}

func (f Flavor) literal(r rune, anyCase bool) string {
	if !anyCase || unicode.SimpleFold(r) == r {
		return f.character(r)
	}
	cases := []string{f.character(r)}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, f.character(other))
	}
	return "[" + strings.Join(cases, "") + "]"
}

// class takes the first and the last character of each range.
func (f Flavor) class(ranges []rune) string {
	class := "["
	if last := len(ranges) - 1; ranges[0] == 0 && ranges[last] == unicode.MaxRune {
		if last == 1 {
			return f.Any
		}
		class, ranges = "[^", lo.Map(ranges[1:last], func(r rune, i int) rune { return r + lo.Ternary[rune](i%2 == 0, 1, -1) })
	}
	return class + strings.Join(lo.Map(slices.Collect(slices.Chunk(ranges, 2)), func(pair []rune, _ int) string {
		return strings.Join(lo.Uniq([]string{f.character(pair[0]), f.character(pair[1])}), "-")
	}), "") + "]"
}

func (f Flavor) character(r rune) string {
	if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return string(r)
	}
	return fmt.Sprintf(f.Character, r)
}
