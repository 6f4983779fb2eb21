package logfile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/querylog"
	"github.com/headwater-catalog/headwater/internal/usage"
)

const (
	// quietAfter is how long after its last change a file's last record counts as whole, and its last statements as
	// having succeeded. For a file that ends inside a line, that takes abandonedAfter.
	quietAfter     = 2 * time.Second
	abandonedAfter = time.Hour
	// An execution waits for its outcome until so many later ones, or so many bytes of them, are waiting behind it.
	maxWaiting      = 10_000
	maxWaitingBytes = 32 << 20
)

// coveredKey is the position that says how far the feed's coverage has come.
const coveredKey = "covered"

var errCutShort = errors.New("the file is cut short: it ends inside a line, which is not counted, or inside its compression")

// position is how far a file has been read. Its JSON form is stored.
type position struct {
	mark
	Carry string `json:"carry,omitempty"`
	// From and Last span the records since logging last started.
	From time.Time `json:"from,omitzero"`
	Last time.Time `json:"last,omitzero"`
	// Complete is whether those have proved to hold every read, and Restarted whether others come before them in the file.
	Complete  bool `json:"complete,omitempty"`
	Restarted bool `json:"restarted,omitempty"`
	// Fruitful is whether the file has given a statement.
	Fruitful bool `json:"fruitful,omitempty"`
	// EndSize is the size that the file had when it was last read to its end.
	EndSize int64 `json:"endSize,omitempty"`
}

// waiting is a record that has been parsed, and that the position has not passed.
type waiting struct {
	Entry
	record record // Without its text.
	carry  string // After it.
	fault  error
	bytes  int
}

// pass is one reading of one file. Records leave its queue in order, so one position says exactly what was counted.
type pass struct {
	position
	reader Reader
	feed   *querylog.Feed
	file   knownFile
	parser Parser

	queue   []*waiting
	bytes   int
	pending map[string]*waiting // By turn.
	failure error               // Of the catalog, which ends the run.
}

func newPass(reader Reader, feed *querylog.Feed, file knownFile) (*pass, error) {
	p := &pass{reader: reader, feed: feed, file: file, pending: map[string]*waiting{}}
	if stored := feed.Position(file.key); stored != "" {
		if err := json.Unmarshal([]byte(stored), &p.position); err != nil {
			return nil, fmt.Errorf("decode the stored position in %s: %w", file.Path, err)
		}
	}
	p.parser = reader.Format(file.Path, lo.Ternary(p.Last.IsZero(), file.start, p.Last))
	if carrier, ok := p.parser.(Carrier); ok {
		carrier.Resume(p.Carry)
	}
	return p, nil
}

func (p *pass) read(ctx context.Context, in io.ReadSeeker) error {
	// The name may have gone to another file since that was identified.
	if id, err := p.reader.identify(in, p.file.File); err != nil || id.key != p.file.key {
		return err
	}
	text, err := openContent(in, p.file.Size, p.Offset-p.LineBytes)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil // It is an earlier copy of what has been read.
	} else if err != nil {
		return err
	}
	defer text.close()
	s := &scanner{in: text, parser: p.parser, at: mark{Offset: p.Offset - p.LineBytes, Line: max(0, p.Line-1)}}
	if p.Offset > 0 && !s.readLine() {
		return s.err
	}
	if s.at != p.mark {
		return errors.New("it starts as a file that was read before, but then differs from it")
	}

	start := p.Offset
	err = p.scan(ctx, s)
	if p.Offset > start {
		p.feed.Summary.Files++
	}
	if p.failure == nil {
		p.save(ctx)
	}
	return err
}

func (p *pass) scan(ctx context.Context, s *scanner) error {
	for rec := range s.records {
		if err := p.take(rec); err != nil {
			return err
		}
		if p.release(ctx, false); p.failure != nil || ctx.Err() != nil {
			return nil // Neither is the file's problem, and the reader sees both.
		}
	}
	if s.err != nil {
		return s.err
	}
	if p.file.Age < lo.Ternary(s.torn, abandonedAfter, quietAfter) {
		p.feed.Summary.Unfinished++
		return nil
	}
	if last, whole := s.last(); whole {
		if err := p.take(last); err != nil {
			return err
		}
	}
	p.release(ctx, true)
	p.EndSize = p.file.Size
	return lo.Ternary(s.torn, errCutShort, nil)
}

// take parses a record and queues it.
func (p *pass) take(rec record) error {
	entry, err := rec.parse(p.parser)
	if _, isSetting := errors.AsType[SettingError](err); isSetting && !p.Fruitful {
		return fmt.Errorf("line %d: %w", rec.line, err)
	}
	rec.text = nil
	w := &waiting{Entry: entry, record: rec, fault: err}
	if carrier, ok := p.parser.(Carrier); ok {
		w.carry = carrier.Carry()
	}
	if earlier := p.pending[entry.Turn]; earlier != nil {
		earlier.Pending, earlier.Failed = false, entry.Fails && entry.Subject == earlier.Subject
		delete(p.pending, entry.Turn)
	}
	if entry.Pending {
		p.pending[entry.Turn] = w
	}
	if entry.Execution != nil {
		w.bytes = querylog.Size(*entry.Execution)
		p.Fruitful = p.Fruitful || w.bytes > 0
	}
	p.queue, p.bytes = append(p.queue, w), p.bytes+w.bytes
	return nil
}

// release hands the feed the records whose outcome is known or no longer waited for, or all of them.
func (p *pass) release(ctx context.Context, all bool) {
	for len(p.queue) > 0 && p.failure == nil {
		w := p.queue[0]
		if w.Pending {
			if !all && len(p.queue) <= maxWaiting && p.bytes <= maxWaitingBytes {
				return
			}
			delete(p.pending, w.Turn)
		}
		p.queue[0], p.queue, p.bytes = nil, p.queue[1:], p.bytes-w.bytes

		switch place := (querylog.Place{File: p.file.Path, Line: w.record.line}); {
		case w.fault != nil:
			p.feed.Problem(place, w.fault)
		case w.Failed:
			p.feed.Summary.Failed++
		case w.Execution != nil:
			w.Execution.At = w.At
			p.feed.Add(*w.Execution, place)
		}
		p.advance(w)
		if p.feed.Full() {
			p.save(ctx)
		}
	}
}

func (p *pass) advance(w *waiting) {
	p.mark, p.Carry = w.record.end, w.carry
	if w.Restart {
		p.cover()
		p.From, p.Complete, p.Restarted = time.Time{}, false, true
	}
	// A wild time costs its own execution, and must not make the whole batch's period invalid.
	if w.At.Unix() <= 0 || time.Until(w.At) > usage.MaxAhead {
		return
	}
	if p.Last = w.At; p.From.IsZero() {
		p.From = w.At
	}
	if w.Complete && !p.Complete {
		// Logging may only just have been switched on, unless it still was at the end of the file before.
		continues := !p.Restarted && p.From.Sub(p.reached()).Abs() <= p.reader.MaxGap
		if p.Complete = true; p.reader.Complete == nil && !continues {
			p.From = w.At
		}
	}
}

// save moves the file's position, and stores the batch if that is full.
func (p *pass) save(ctx context.Context) {
	p.cover()
	p.feed.Move(p.file.key, string(lo.Must(json.Marshal(p.position))))
	if p.feed.Full() {
		p.failure = p.feed.Flush(ctx)
	}
}

// reached returns how far the feed's coverage has come, which is the zero time for a new feed.
func (p *pass) reached() time.Time {
	at, _ := time.Parse(time.RFC3339Nano, p.feed.Position(coveredKey))
	return at
}

func (p *pass) cover() {
	if p.From.IsZero() || !lo.FromPtrOr(p.reader.Complete, p.Complete) {
		return
	}
	period, reached := usage.Period{From: p.From, To: p.Last}, p.reached()
	if gap := period.From.Sub(reached); gap > 0 && gap <= p.reader.MaxGap {
		period.From = reached
	}
	p.feed.Cover(period)
	if period.To.After(reached) {
		p.feed.Move(coveredKey, period.To.UTC().Format(time.RFC3339Nano))
	}
}
