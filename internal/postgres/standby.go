package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/notice"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

const (
	checkStandbyEvery  = time.Second
	checkStandbyWithin = 3 * time.Second
	// While the primary takes writes a standby is always a moment behind, so a query asks a few times.
	replayPolls, replayPause = 5, 2 * time.Millisecond
)

// Places in the write-ahead log, in bytes. An acknowledged commit has been flushed, and a standby is sent no more than that.
const (
	flushedSQL  = `SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint`
	replayedSQL = `SELECT CASE WHEN pg_is_in_recovery() THEN (pg_last_wal_replay_lsn() - '0/0')::bigint ELSE -1 END`
)

// ErrWrongStandby is in the chain of an error that says why a server is no standby of this record.
var ErrWrongStandby = errors.New("it is not a standby of this record")

// Standby is a streaming replica of the record. It answers a query only once it has replayed all that the primary had
// committed when the query arrived, so no answer of its is older than the primary's would have been.
type Standby struct {
	primary     *DB
	pool, spare *pgxpool.Pool
	log         *slog.Logger

	link                           atomic.Pointer[standbyLink] // Nil while it is down.
	lag                            atomic.Int64                // Bytes, at the last check.
	stalled                        atomic.Bool                 // It is a whole check behind, so queries do not wait for it.
	answered, behind, down, failed atomic.Int64
}

// standbyLink lasts for as long as the standby passes its checks. Its end stops the queries that wait on a silent one.
type standbyLink struct {
	context.Context //nolint:containedctx // It is a lifetime, and no request's.

	end context.CancelFunc
}

// OpenStandby does not connect. The standby answers nothing unless Run runs.
func (db *DB) OpenStandby(ctx context.Context, url string, log *slog.Logger) (*Standby, error) {
	config, err := parseConfig(url)
	if err != nil { // The parser's error may quote a password.
		return nil, errors.New("the standby's URL must look like postgres://user:password@host/database, with special characters percent-encoded")
	}
	s := &Standby{primary: db, log: log}
	s.pool, s.spare, err = newPools(ctx, config)
	return s, err
}

// Close waits for the connections in use and closes them all.
func (s *Standby) Close() {
	s.pool.Close()
	s.spare.Close()
}

// Try calls query, with a context under which DB.Reads goes to the standby, if that is fit to answer. It reports whether it
// did, and query returned nil. If not, ask the primary.
func (s *Standby) Try(ctx context.Context, query func(context.Context) error) bool {
	link := s.link.Load()
	if link == nil {
		s.down.Add(1)
		noteStandbyDown(ctx)
		return false
	}
	linked, cancel := context.WithCancel(context.WithValue(ctx, standbyKey{}, s))
	defer cancel()
	defer context.AfterFunc(link, cancel)() //nolint:contextcheck // The query ends with either.

	current, err := s.awaitReplay(linked)
	if current {
		err = query(linked)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.failed.Add(1)
		s.log.DebugContext(ctx, "a query failed on the standby, so the primary is asked", "error", err)
		noteStandbyDown(ctx)
	case !current:
		s.behind.Add(1)
	default:
		s.answered.Add(1)
	}
	return current && err == nil
}

func noteStandbyDown(ctx context.Context) {
	notice.Add(ctx, notice.Notice{Code: notice.CopyDown, Store: "postgres-standby", Message: "PostgreSQL answered because its standby is unavailable, or failed"})
}

// awaitReplay asks anew each time: after a restart, a standby may have replayed less than before.
func (s *Standby) awaitReplay(ctx context.Context) (current bool, err error) {
	var flushed, replayed int64
	if s.stalled.Load() || s.primary.pool.QueryRow(ctx, flushedSQL).Scan(&flushed) != nil {
		return false, nil //nolint:nilerr // It is no failure of the standby, and the query will meet it again.
	}
	for polls := 1; ; polls++ {
		if err := s.pool.QueryRow(ctx, replayedSQL).Scan(&replayed); err != nil || replayed >= flushed || polls == replayPolls {
			return err == nil && replayed >= flushed, err
		}
		time.Sleep(replayPause)
	}
}

// Run checks the standby until ctx ends.
func (s *Standby) Run(ctx context.Context) {
	var flushedBefore int64
	var complaint string
	for ticks := time.Tick(checkStandbyEvery); ; {
		limited, cancel := context.WithTimeout(ctx, checkStandbyWithin)
		at, err := CompareStandby(limited, s.primary.Unqueued(), s.spare)
		cancel()
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			if link := s.link.Swap(nil); link != nil {
				link.end()
			}
			if err.Error() != complaint {
				s.log.WarnContext(ctx, "cannot read from the standby, so the primary answers", "error", err)
			}
			complaint, flushedBefore = err.Error(), 0
		default:
			s.lag.Store(at.Flushed - at.Replayed)
			s.stalled.Store(at.Replayed < flushedBefore)
			// One that was down must first catch up: a connection learns the record's types only once, and a migration may add some.
			if s.link.Load() == nil && at.Replayed >= cmp.Or(flushedBefore, at.Flushed) {
				s.pool.Reset()
				alive, end := context.WithCancel(ctx)
				s.link.Store(&standbyLink{alive, end})
				s.log.InfoContext(ctx, "reading from the standby")
			}
			complaint, flushedBefore = "", at.Flushed
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// Replication says how far a primary has written its log and a standby has replayed it, in bytes.
type Replication struct{ Flushed, Replayed int64 }

// CompareStandby returns an error unless standby follows primary and holds the same record.
func CompareStandby(ctx context.Context, primary, standby dbsqlc.DBTX) (at Replication, err error) {
	var ours, theirs catalog.Digest
	if err := standby.QueryRow(ctx, replayedSQL).Scan(&at.Replayed); err != nil {
		return at, err
	} else if at.Replayed < 0 {
		return at, fmt.Errorf("%w: it takes writes of its own", ErrWrongStandby)
	}
	if theirs, err = dbsqlc.New(standby).RecordIdentity(ctx); err != nil {
		return at, fmt.Errorf("read its record's identity: %w", err)
	}
	if ours, err = dbsqlc.New(primary).RecordIdentity(ctx); err == nil {
		err = primary.QueryRow(ctx, flushedSQL).Scan(&at.Flushed)
	}
	switch {
	case err != nil:
		return at, fmt.Errorf("ask the primary: %w", err)
	case ours != theirs:
		return at, fmt.Errorf("%w: it holds another catalog", ErrWrongStandby)
	case at.Replayed > at.Flushed: // It was asked first.
		return at, fmt.Errorf("%w: it is ahead of the primary, so it follows another", ErrWrongStandby)
	}
	return at, nil
}
