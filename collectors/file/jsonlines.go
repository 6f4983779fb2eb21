package file

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/csvfile"
)

func (l *listing) readJSONLines(text *bufio.Reader) error {
	lines := map[string]int{}
	for number := 1; ; number++ {
		line, readErr := text.ReadBytes('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		// Joining files leaves their byte order marks at the start of lines.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if l.datasets+l.faults == 0 && (string(line) == "{" || bytes.HasPrefix(line, []byte("["))) {
			return errors.New("it is JSON, but not with one object on each line: convert it with jq -c, or an array with jq -c '.[]'")
		}
		if len(line) > 0 {
			if err := l.readJSONLine(line, number, lines); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		}
	}
}

// readJSONLine notes in lines where each dataset is described.
func (l *listing) readJSONLine(line []byte, number int, lines map[string]int) error {
	dataset, err := decode(line)
	key := catalog.NewPlatform(dataset.Platform).Key(dataset.Name)
	if first, repeated := lines[key]; err == nil && repeated {
		err = fmt.Errorf("line %d already describes it", first)
	}
	if err != nil {
		l.badLine(number, dataset.Name, err)
		return nil
	}
	lines[key] = number
	return l.found(dataset)
}

// decode returns as much of a bad dataset as it could read, for the sake of its name.
func decode(line []byte) (dataset collectors.Dataset, err error) {
	if !utf8.Valid(line) {
		return dataset, csvfile.ErrNotUTF8
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	// A misspelt field would otherwise look like the loss of what it holds.
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&dataset)
	mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case decoder.InputOffset() > 0 && decoder.InputOffset() < int64(len(line)):
		// What follows may be another dataset, so the line is not put down to this one.
		return collectors.Dataset{}, errors.New("the line goes on after its object: end each with LF or CRLF")
	case mistyped && mismatch.Field == "":
		return dataset, fmt.Errorf("the line is a JSON %s, not an object", mismatch.Value)
	case mistyped:
		return dataset, fmt.Errorf("%q cannot be a JSON %s", strings.Replace(mismatch.Field, "Volume.", "", 1), mismatch.Value)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return dataset, errors.New("the line is cut short")
	case err != nil:
		return dataset, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return dataset, catalog.CheckName(`"name"`, dataset.Name)
}
