// Package mistakes gathers what is wrong with the lines of a file that is taken whole or not at all.
package mistakes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const maxShown = 20

// List is the mistakes of one file. Its zero value has none.
type List []mistake

type mistake struct {
	line int
	text string
}

// Add notes one.
func (l *List) Add(line int, format string, args ...any) {
	*l = append(*l, mistake{line, fmt.Sprintf(format, args...)})
}

// Err returns nil if there are none, or else an Invalid error with a line for each of the first. It says that nothing
// was done, which is a word such as "imported".
func (l List) Err(done string) error {
	if len(l) == 0 {
		return nil
	}
	slices.SortStableFunc(l, func(a, b mistake) int { return cmp.Compare(a.line, b.line) })
	var text strings.Builder
	for _, m := range l[:min(len(l), maxShown)] {
		fmt.Fprintf(&text, "\nline %d: %s", m.line, m.text)
	}
	if len(l) > maxShown {
		fmt.Fprintf(&text, "\nand %d more", len(l)-maxShown)
	}
	if len(l) == 1 {
		return catalog.Invalid("nothing was %s, as the file has 1 problem:%s", done, &text)
	}
	return catalog.Invalid("nothing was %s, as the file has %d problems:%s", done, len(l), &text)
}
