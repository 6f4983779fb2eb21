package sqllineage

import (
	"cmp"
	"fmt"

	"github.com/headwater-catalog/headwater/sqllineage/internal/mysql"
	"github.com/headwater-catalog/headwater/sqllineage/internal/parser"
	"github.com/headwater-catalog/headwater/sqllineage/internal/text"
)

// Limits bound a script, for a caller that reads those of others. [Parse] refuses a larger one without reading the rest of it.
// A field that is zero sets no bound.
type Limits struct {
	// Bytes is the size with the variables filled in. It cannot raise [MaxScriptBytes].
	Bytes      int
	Statements int
	// Words counts words and symbols, and StatementWords those of one statement. The rows of a COPY do not count, nor in
	// MySQL do long IN lists, or rows that differ only in their literals.
	Words, StatementWords int
}

func (l Limits) bytes() int { return min(cmp.Or(l.Bytes, MaxScriptBytes), MaxScriptBytes) }

// check measures a script with the lexer alone. It has no grammar if it is MySQL.
func (l Limits) check(sql string, grammar *parser.Dialect) error {
	if least := min(orNone(l.Statements), orNone(l.Words), orNone(l.StatementWords)); len(sql) <= least {
		return nil
	}
	sizes := mysql.Sizes(sql)
	if grammar != nil {
		sizes = parser.Sizes(sql, grammar, orNone(l.StatementWords)+1)
	}
	var statements, total int
	for start, words := range sizes {
		statements, total = statements+1, total+words
		switch {
		case words > orNone(l.StatementWords):
			return fmt.Errorf("%w: the statement %s has more than the limit of %d words and symbols", ErrTooLarge, text.Excerpt(sql[start:]), l.StatementWords)
		case statements > orNone(l.Statements):
			return fmt.Errorf("%w: it has more than the limit of %d statements", ErrTooLarge, l.Statements)
		case total > orNone(l.Words):
			return fmt.Errorf("%w: it has more than the limit of %d words and symbols", ErrTooLarge, l.Words)
		}
	}
	return nil
}

// orNone turns no bound into one that no script reaches.
func orNone(limit int) int { return cmp.Or(limit, MaxScriptBytes) }
