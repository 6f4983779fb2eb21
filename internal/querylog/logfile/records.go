package logfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
)

// maxRecordBytes bounds memory. The rest of a longer record is passed over.
const maxRecordBytes = 32 << 20

var errTooLong = fmt.Errorf("the record is longer than the limit of %d MiB", maxRecordBytes>>20)

// content is the text of a file, which may be compressed.
type content struct {
	*bufio.Reader
	close func()
}

// openContent reads the first size bytes of file, from an offset in its text. It returns io.EOF if the text is shorter.
func openContent(file io.ReadSeeker, size, offset int64) (*content, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	raw := bufio.NewReaderSize(io.LimitReader(file, size), 64<<10)
	magic, _ := raw.Peek(8) // A file that cannot be read fails again below.
	c := &content{close: func() {}}
	var text io.Reader
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return nil, err
		}
		text = unzipped
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		decoder, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, err
		}
		text, c.close = decoder, decoder.Close
	case isOtherwiseCompressed(magic):
		return nil, errors.New("it is compressed, but not with gzip or zstd")
	case offset > size:
		return nil, io.EOF
	case offset > 0:
		if _, err := file.Seek(offset, io.SeekStart); err != nil {
			return nil, err
		}
		raw.Reset(io.LimitReader(file, size-offset))
		fallthrough
	default:
		c.Reader = raw
		return c, nil
	}
	if _, err := io.CopyN(io.Discard, text, offset); err != nil {
		c.close()
		return nil, err
	}
	c.Reader = bufio.NewReaderSize(text, 64<<10)
	return c, nil
}

func isOtherwiseCompressed(magic []byte) bool {
	for _, known := range []string{"LZ4Block", "\x04\x22\x4d\x18", "\x82SNAPPY", "BZh", "\xfd7zXZ", "ZV\x01", "PK\x03\x04"} {
		if bytes.HasPrefix(magic, []byte(known)) {
			return true
		}
	}
	return false
}

// mark is a place in a file's text, just after a line. Its JSON form is stored.
type mark struct {
	Offset int64 `json:"offset"`
	Line   int   `json:"line"`
	// LineBytes and LineSum are of that line, by which a file that only starts the same way is told apart.
	LineBytes int64  `json:"lineBytes"`
	LineSum   uint32 `json:"lineSum"`
}

// record is some whole lines.
type record struct {
	text    []byte // Valid until the next is read.
	line    int    // Its first.
	end     mark
	tooLong bool
}

// scanner cuts text into records.
type scanner struct {
	in     *content
	parser Parser
	at     mark   // After line.
	line   []byte // Read, and not yet in a record.
	record record
	// torn is whether the text ends inside a line, or inside its compression. err is why it ends, if not for that.
	torn bool
	err  error
}

// readLine reports whether there is another whole line.
func (s *scanner) readLine() bool {
	next := mark{Offset: s.at.Offset, Line: s.at.Line + 1}
	for s.line = s.line[:0]; ; {
		part, err := s.in.ReadSlice('\n')
		next.LineBytes, next.LineSum = next.LineBytes+int64(len(part)), crc32.Update(next.LineSum, crc32.IEEETable, part)
		if len(s.line) <= maxRecordBytes {
			s.line = append(s.line, part...)
		}
		switch {
		case err == nil:
			next.Offset += next.LineBytes
			s.at = next
			return true
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			s.torn = len(s.line) > 0 || !errors.Is(err, io.EOF)
			return false
		default:
			s.err = err
			return false
		}
	}
}

// records yields each record that another follows. The last one stays in s.record, as it may be unfinished.
func (s *scanner) records(yield func(record) bool) {
	for s.readLine() {
		// A file that is cut to nothing while it is written starts with a hole.
		line := bytes.TrimLeft(s.line, "\x00")
		if r := &s.record; len(r.text) > 0 && s.parser.Starts(line, r.text) {
			if !yield(*r) {
				return
			}
			*r = record{text: r.text[:0]}
		}
		r := &s.record
		if len(r.text) == 0 {
			r.line = s.at.Line
		}
		if r.tooLong = r.tooLong || len(r.text)+len(s.line) > maxRecordBytes; !r.tooLong || len(r.text) == 0 {
			r.text = append(r.text, line...)
		}
		r.end = s.at
	}
}

// last returns the record that the text ends with, unless it is seen to be unfinished.
func (s *scanner) last() (record, bool) {
	whole := s.err == nil && (len(s.line) == 0 || s.parser.Starts(s.line, s.record.text))
	return s.record, whole && len(s.record.text) > 0
}

func (r record) parse(parser Parser) (Entry, error) {
	if r.tooLong {
		return Entry{}, errTooLong
	}
	text := bytes.TrimRight(r.text, "\r\n")
	if len(bytes.TrimSpace(text)) == 0 {
		return Entry{}, nil
	}
	return parser.Parse(string(text))
}
