// Package file lists the datasets that a JSON Lines or CSV file describes, for systems that have no collector.
package file

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/internal/local"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/csvfile"
)

// maxBytes is the size of the largest file.
const maxBytes = 512 << 20

// source is one file.
type source struct {
	path string
}

// Open takes a path or a file:// URL. Each listing reads the file anew.
func Open(_ context.Context, url string) (collectors.Source, error) {
	path, err := local.Path(url)
	if err != nil {
		return nil, err
	}
	return &source{path}, nil
}

// List implements [collectors.Source].
func (s *source) List(ctx context.Context, request collectors.Request, out collectors.Listing) (collectors.Outcome, error) {
	file, err := local.Open(s.path, maxBytes)
	if err != nil {
		return collectors.Outcome{}, err
	}
	defer file.Close()

	l := &listing{ctx: ctx, extension: strings.ToLower(filepath.Ext(s.path)), wants: request.Wants, out: out}
	err = l.read(file)
	if err == nil && l.datasets == 0 && l.faults == 0 {
		err = errors.New("it describes no dataset")
	}
	if err != nil {
		return collectors.Outcome{}, fmt.Errorf("%s: %w", s.path, err)
	}
	return collectors.Outcome{}, nil
}

// listing passes on what either format finds.
type listing struct {
	ctx       context.Context
	extension string
	wants     func(scope string) bool
	out       collectors.Listing

	datasets, faults int
}

func (l *listing) read(file io.Reader) error {
	text := bufio.NewReader(csvfile.Decode(file))
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch content := bytes.TrimLeftFunc(start, unicode.IsSpace); {
	case bytes.HasPrefix(content, []byte("{")), l.extension == ".jsonl", l.extension == ".ndjson", l.extension == ".json":
		return l.readJSONLines(text)
	default:
		return l.readCSV(text)
	}
}

func (l *listing) found(dataset collectors.Dataset) error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	l.datasets++
	if dataset.Scope == "" {
		dataset.Scope = catalog.NewPlatform(dataset.Platform).Database(dataset.Name)
	}
	if !l.wants(dataset.Scope) {
		return nil
	}
	return l.out.Found(dataset)
}

// badLine reports a line under its dataset's name or, if that is not known, under its own. That has no dot, so
// a pass cannot take it for a dataset's, and removes nothing.
func (l *listing) badLine(line int, dataset string, cause error) {
	l.faults++
	place := fmt.Sprintf("line %d", line)
	if catalog.CheckName("", dataset) != nil {
		l.out.Unreadable(place, cause)
	} else {
		l.out.Unreadable(dataset, fmt.Errorf("%s: %w", place, cause))
	}
}
