package logfile

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/querylog"
)

// Reader reads the files of one format in a folder.
type Reader struct {
	Folder querylog.Folder
	Format Format
	// Complete says whether the files hold every read. If it is nil, each must prove it.
	Complete *bool
	// MaxGap is the longest silence between two files, or around a restart, that still counts as covered.
	MaxGap time.Duration
}

// identity is what a file is known by: a digest of its text up to the first line of its first record with a time.
type identity struct {
	key   string
	start time.Time
}

type knownFile struct {
	querylog.File
	identity
}

// Read implements querylog.Reader. It takes files in the order of their first records, as connections span them.
func (r Reader) Read(ctx context.Context, feed *querylog.Feed) error {
	listed, err := r.Folder.List(ctx)
	if err != nil {
		return err
	}
	var files []knownFile
	for _, file := range listed {
		var id identity
		r.use(ctx, feed, file, func(in io.ReadSeeker) (err error) {
			id, err = r.identify(in, file)
			return err
		})
		if id.key != "" {
			files = append(files, knownFile{file, id})
		}
	}
	slices.SortFunc(files, func(a, b knownFile) int { return cmp.Or(a.start.Compare(b.start), cmp.Compare(a.Path, b.Path)) })
	if err := feed.Load(ctx, append(lo.Map(files, func(f knownFile, _ int) string { return f.key }), coveredKey)...); err != nil {
		return err
	}
	for _, file := range files {
		p, err := newPass(r, feed, file)
		if err != nil {
			return err
		}
		if p.EndSize != file.Size {
			r.use(ctx, feed, file.File, func(in io.ReadSeeker) error { return p.read(ctx, in) })
		}
		if p.failure != nil {
			return p.failure
		}
	}
	return ctx.Err()
}

// use opens a file for fn. What goes wrong is that file's problem.
func (r Reader) use(ctx context.Context, feed *querylog.Feed, file querylog.File, fn func(io.ReadSeeker) error) {
	err := file.Err
	if err == nil && file.Size > 0 && ctx.Err() == nil {
		var in io.ReadSeekCloser
		if in, err = r.Folder.Open(ctx, file.Path); err == nil {
			defer in.Close()
			err = fn(in)
		}
	}
	// A file that was rotated since the listing is read under its new name next time.
	if err != nil && !errors.Is(err, fs.ErrNotExist) && ctx.Err() == nil {
		feed.Problem(querylog.Place{File: file.Path}, err)
	}
}

// maxStrangeRecords is how many unreadable records a file may start with before it is taken to be in another format.
const maxStrangeRecords = 1000

// identify returns the zero identity for a file that has no record with a time yet.
func (r Reader) identify(in io.ReadSeeker, file querylog.File) (id identity, err error) {
	text, err := openContent(in, file.Size, 0)
	if err != nil {
		return id, err
	}
	defer text.close()
	s := &scanner{in: text, parser: r.Format(file.Path, time.Time{})}
	digest, strange := sha256.New(), 0
	var firstFault error
	search := func(rec record) bool {
		entry, err := rec.parse(s.parser)
		if err != nil {
			strange, firstFault = strange+1, cmp.Or(firstFault, err)
		}
		if entry.At.IsZero() {
			digest.Write(rec.text)
			return strange < maxStrangeRecords
		}
		firstLine, _, _ := bytes.Cut(rec.text, []byte("\n"))
		digest.Write(firstLine)
		id = identity{"file/" + hex.EncodeToString(digest.Sum(nil)[:16]), entry.At}
		return false
	}
	s.records(search)
	begun := false // Whether all that is amiss may be a record whose end has not been written yet.
	if last, whole := s.last(); id.key == "" && whole {
		begun = firstFault == nil && (s.at.Line == 1 || s.parser.Starts(last.text, nil))
		search(last)
	}
	switch {
	case id.key != "":
		return id, nil
	case s.torn && file.Age < abandonedAfter && firstFault == nil, file.Age < quietAfter && begun:
		return id, nil
	case s.torn && firstFault == nil:
		return id, errCutShort
	default:
		return id, cmp.Or(s.err, firstFault)
	}
}
