// Package detect tells from a column's name, comment or values what it may hold. It does no I/O and keeps no value.
package detect

import (
	"regexp"
	"regexp/syntax"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Limits on a tenant's patterns. Matching takes time in proportion to a pattern's steps and the text's length.
const (
	MaxPatternBytes = 500
	MaxPatternSteps = 1000
	// MaxTextLength is how many characters of a comment or a value are looked at.
	MaxTextLength = 1000
)

// Detector is a built-in way to recognise one kind of data.
type Detector string

// The detectors. The last three go by names and comments alone.
const (
	Email         Detector = "EMAIL"
	Phone         Detector = "PHONE"
	ResidentID    Detector = "CN_RESIDENT_ID"
	BankCard      Detector = "BANK_CARD"
	IBAN          Detector = "IBAN"
	IPAddress     Detector = "IP_ADDRESS"
	Secret        Detector = "SECRET"
	PersonName    Detector = "PERSON_NAME"
	PostalAddress Detector = "POSTAL_ADDRESS"
	BirthDate     Detector = "BIRTH_DATE"
)

// Rule says how to detect one classification. Any part is enough, and the zero rule detects nothing.
type Rule struct {
	Detector Detector
	// NamePattern is looked for in a column's name and in its comment, in any letter case.
	NamePattern string
	// ValuePattern must match the whole of a value.
	ValuePattern string
}

// Basis is what a detection rests on.
type Basis string

// The bases.
const (
	ByName    Basis = "NAME"
	ByComment Basis = "COMMENT"
	ByValues  Basis = "VALUES"
)

// Evidence is why a column was detected. The counts are of values that are not blank, and are set only ByValues.
type Evidence struct {
	Basis            Basis
	Matched, Sampled int
}

// Findings are the classifications that were detected in one column.
type Findings map[catalog.ClassificationID]Evidence

type compiled struct {
	id          catalog.ClassificationID
	detector    Detector
	name, value *regexp.Regexp
}

// Check refuses a rule with a pattern that is malformed, too large, or true of everything.
func (r Rule) Check() error {
	_, err := r.compile()
	return err
}

func (r Rule) compile() (c compiled, err error) {
	c.detector = r.Detector
	if c.name, err = compilePattern("namePattern", r.NamePattern, syntax.FoldCase); err != nil {
		return c, err
	}
	if c.name != nil && c.name.MatchString("") {
		return c, catalog.Invalid("namePattern matches an empty name, so it says nothing of a column")
	}
	if c.value, err = compilePattern("valuePattern", r.ValuePattern, 0); c.value != nil {
		c.value.Longest() // So that a match of the whole value is found if there is one.
	}
	return c, err
}

func compilePattern(what, pattern string, flags syntax.Flags) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, nil
	}
	if len(pattern) > MaxPatternBytes {
		return nil, catalog.LimitExceeded("%s has %d bytes, more than the limit of %d", what, len(pattern), MaxPatternBytes)
	}
	if err := catalog.CheckStorable(what, pattern); err != nil {
		return nil, err
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl|flags)
	if err != nil {
		return nil, catalog.Invalid("%s is not a regular expression in RE2's syntax: %v", what, err)
	}
	if program, err := syntax.Compile(parsed.Simplify()); err != nil || len(program.Inst) > MaxPatternSteps {
		return nil, catalog.LimitExceeded("%s takes more than the limit of %d steps: lower its counts of repetitions", what, MaxPatternSteps)
	}
	return regexp.Compile(lo.Ternary(flags == syntax.FoldCase, "(?i)", "") + pattern)
}

// Rules are a tenant's rules, ready to be applied.
type Rules []compiled

// Compile prepares the rules of classifications, and leaves out those that detect nothing.
func Compile(rules map[catalog.ClassificationID]Rule) (all Rules, err error) {
	for id, rule := range rules {
		if rule == (Rule{}) {
			continue
		}
		c, err := rule.compile()
		if err != nil {
			return nil, err
		}
		c.id = id
		all = append(all, c)
	}
	return all, nil
}

// Column returns what a column's name and comment give away.
func (r Rules) Column(column catalog.Column) Findings {
	comment := shorten(column.Description)
	byName, byComment := recognise(column.Name, comment, column.Type)
	var found Findings
	for _, rule := range r {
		var basis Basis
		switch {
		case byName != "" && rule.detector == byName, rule.name != nil && rule.name.MatchString(column.Name):
			basis = ByName
		case byComment != "" && rule.detector == byComment, rule.name != nil && rule.name.MatchString(comment):
			basis = ByComment
		default:
			continue
		}
		found = lo.Assign(found, Findings{rule.id: {Basis: basis}})
	}
	return found
}

func shorten(text string) string {
	if len(text) <= MaxTextLength {
		return text
	}
	return lo.Substring(text, 0, MaxTextLength)
}
