// Package csvfile reads tables as people and spreadsheets save them: with any of the usual separators and line ends, a
// byte order mark, a title above the header, other spellings of the headings, and empty rows.
package csvfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 is the damage of a line in another encoding.
var ErrNotUTF8 = errors.New("the line is not UTF-8: save the file as UTF-8")

// Decode returns a file's text, with its start already buffered. It refuses a file that is empty or plainly not text.
func Decode(file io.Reader) (*bufio.Reader, error) {
	text := bufio.NewReader(transform.NewReader(file, textunicode.BOMOverride(transform.Nop)))
	start, err := text.Peek(text.Size())
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case err != nil && len(bytes.TrimLeftFunc(start, unicode.IsSpace)) == 0:
		return nil, errors.New("it is empty")
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("it is a workbook or an archive: save it as CSV")
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return nil, errors.New("it is gzipped: unpack it")
	case bytes.IndexByte(start[:min(len(start), 4)], 0) >= 0:
		return nil, errors.New("it is not text, or is UTF-16 without a byte order mark: save it as UTF-8")
	}
	return text, nil
}
