package csvfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxTitleLines is how far into a file its header may be.
const maxTitleLines = 100

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Layout describes one kind of file. A field of type F is what the cells below one heading hold.
type Layout[F ~string] struct {
	// Spellings has the headings of each field, as Fold leaves them.
	Spellings map[F][]string
	// Required are the fields whose headings tell the header from a title.
	Required [2]F
}

// File is a text whose header has been found.
type File[F ~string] struct {
	Separator rune
	// Ignored are the headings that stand for no field.
	Ignored []string

	layout     Layout[F]
	headings   []string
	places     map[F]int // The index of each field that the file has.
	headerLine int
	body       string
}

// Open finds the first line of a text that has both required headings.
func (l Layout[F]) Open(text string) (*File[F], error) {
	text = lineEnds.Replace(strings.TrimPrefix(text, "\ufeff"))
	for number, rest := 1, text; number <= maxTitleLines && rest != ""; number++ {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		for _, separator := range ",;\t|" {
			headings := splitLeniently(line, separator)
			fields := make([]F, len(headings))
			for i, heading := range headings {
				fields[i] = l.fieldOf(heading)
			}
			if slices.Contains(fields, l.Required[0]) && slices.Contains(fields, l.Required[1]) {
				if !isText(line) { // A heading that cannot be read may be one that counts.
					return nil, fmt.Errorf("line %d: %w", number, ErrNotUTF8)
				}
				file := &File[F]{Separator: separator, layout: l, headings: headings, places: map[F]int{}, headerLine: number, body: rest}
				return file, file.place(fields)
			}
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	switch {
	case first == "":
		return nil, errors.New("it is empty")
	case !isText(text):
		return nil, errors.New("it is not UTF-8 text: save it as CSV, in UTF-8")
	}
	return nil, fmt.Errorf("it has no header with both `%s` and `%s`, separated by commas, semicolons, "+
		"tabs or bars; it starts with %.80q", l.Required[0], l.Required[1], first)
}

// isText is false for bytes that are not UTF-8, and for what a client has put in their place.
func isText(text string) bool { return !strings.ContainsAny(text, "\x00\ufffd") }

func (l Layout[F]) fieldOf(heading string) F {
	folded := Fold(heading)
	for field, known := range l.Spellings {
		if slices.Contains(known, folded) {
			return field
		}
	}
	return ""
}

func (f *File[F]) place(fields []F) error {
	for i, field := range fields {
		switch earlier, twice := f.places[field]; {
		case twice:
			return fmt.Errorf("the headings %q and %q both mean the %s: remove or rename one", f.headings[earlier], f.headings[i], field)
		case field != "":
			f.places[field] = i
		case Fold(f.headings[i]) != "":
			f.Ignored = append(f.Ignored, strings.TrimSpace(f.headings[i]))
		}
	}
	return nil
}

// isHeader reports whether a row is the header again, as joining files leaves it.
func (f *File[F]) isHeader(cells []string) bool {
	for field, i := range f.places {
		if i >= len(cells) || !slices.Contains(f.layout.Spellings[field], Fold(cells[i])) {
			return false
		}
	}
	return true
}

// Fold keeps only letters and digits, in lower case and of the usual width.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}
