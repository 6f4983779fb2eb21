// Package csvfile reads tables as people and spreadsheets save them: with any of the usual separators and line ends, a
// byte order mark, a title above the header, other spellings of the headings, and empty rows.
package csvfile

import (
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 is the damage of a line in another encoding.
var ErrNotUTF8 = errors.New("the line is not UTF-8: save the file as UTF-8")

// Decode returns a file's text, which is UTF-8 unless a byte order mark says otherwise.
func Decode(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}
