package csvfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// Row is one record of a file.
type Row[F ~string] struct {
	Line int // In the file, from 1.
	// Damage is why its cells cannot be trusted to be whole and below their headings, or nil.
	Damage error
	// Swallows is whether it spans several lines, which a damaged row may have taken from others.
	Swallows bool

	cells  []string
	places map[F]int
}

// Has reports whether the file has a column for a field.
func (r Row[F]) Has(field F) bool {
	_, has := r.places[field]
	return has
}

// Get returns a field's cell without the space around it, or "".
func (r Row[F]) Get(field F) string {
	if i, ok := r.places[field]; ok && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// Rows yields the rows below the header, but for empty ones.
func (f *File[F]) Rows() iter.Seq[Row[F]] {
	return func(yield func(Row[F]) bool) {
		reader := newReader(f.body, f.Separator)
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			raw := f.body[start:reader.InputOffset()]
			r := Row[F]{places: f.places, cells: cells, Swallows: strings.Contains(strings.TrimSpace(raw), "\n")}
			if bad, ok := errors.AsType[*csv.ParseError](err); ok {
				r.Line = f.headerLine + bad.StartLine
				if errors.Is(err, csv.ErrBareQuote) {
					// As in 5" disk, which people and some programs leave unquoted.
					r.cells = splitLeniently(raw, f.Separator)
				} else {
					r.Damage = fmt.Errorf("a quoted cell is not closed, or goes on after its quote, by line %d", f.headerLine+bad.Line)
				}
			} else {
				line, _ := reader.FieldPos(0)
				r.Line = f.headerLine + line
			}
			for i, cell := range r.cells {
				r.cells[i] = strings.TrimSpace(cell)
			}
			if r.Damage == nil {
				if allEmpty(r.cells) || f.isHeader(r.cells) {
					continue
				}
				r.Damage = f.check(r.cells, raw)
			}
			if !yield(r) {
				return
			}
		}
	}
}

func (f *File[F]) check(cells []string, raw string) error {
	switch {
	case !utf8.ValidString(raw):
		return ErrNotUTF8
	case len(cells) > len(f.headings) && !allEmpty(cells[len(f.headings):]):
		return fmt.Errorf("the row has %d cells and the header %d: put a cell that holds %q in double quotes",
			len(cells), len(f.headings), f.Separator)
	case len(cells) < len(f.headings) && !strings.HasSuffix(raw, "\n"):
		// Elsewhere, a short row has only left out its last empty cells.
		return fmt.Errorf("the file ends after %d of the row's %d cells", len(cells), len(f.headings))
	}
	return nil
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	// This lets a quoted cell follow a space, but would take a tab for one.
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// splitLeniently returns the cells of one record, taking misplaced quotes for text.
func splitLeniently(record string, separator rune) []string {
	reader := newReader(record, separator)
	reader.LazyQuotes = true
	cells, _ := reader.Read() // Only an empty record fails, and has no cells.
	return cells
}

func allEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
