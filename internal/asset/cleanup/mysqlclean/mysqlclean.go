// Package mysqlclean cleans up in MySQL.
//
// A table is renamed into a database of its own. Grants hang on names, so they stay behind, cover nothing meanwhile,
// and hold again when it is back. DDL commits at once, so each statement leaves a state from which to go on or back.
package mysqlclean

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
)

// Executor implements [cleanup.Executor].
type Executor struct {
	url  string
	pool *sql.DB
	conn *sql.Conn // Settings and locks belong to a connection.
}

// New returns an executor for the server at a URL. It connects when it has to.
func New(url string) *Executor { return &Executor{url: url} }

// Close implements [cleanup.Executor].
func (e *Executor) Close(context.Context) {
	if e.conn != nil {
		_ = e.conn.Close()
	}
	if e.pool != nil {
		_ = e.pool.Close()
	}
	e.pool, e.conn = nil, nil
}

// Inspect implements [cleanup.Executor].
func (e *Executor) Inspect(ctx context.Context, target cleanup.Target) (survey cleanup.Survey, err error) {
	err = e.do(ctx, cleanup.Job{Target: target}, func(s step) error {
		home, err := s.checkMovable(ctx)
		if err != nil {
			return err
		}
		survey = cleanup.Survey{Identity: home.identity, Bytes: &home.bytes}
		if target.Partition != "" {
			survey.Note = "The partition stays, without rows."
		}
		return cleanup.Outlast(ctx, time.Duration(home.age)*time.Second)
	})
	return survey, err
}

// Quarantine implements [cleanup.Executor].
func (e *Executor) Quarantine(ctx context.Context, job cleanup.Job) error {
	return e.do(ctx, job, func(s step) error {
		if job.Partition != "" {
			return s.exchangeOut(ctx)
		}
		if _, err := s.table(ctx, s.place); errors.Is(err, cleanup.ErrMissing) {
			if err := s.makePlace(ctx); err != nil {
				return err
			}
			if err := s.run(ctx, "RENAME TABLE %s TO %s", s.home, s.aside); err != nil {
				return err
			}
		} else if err != nil {
			return err
		}
		// Another table could take its name between the check and the move.
		return s.checkMoved(ctx)
	})
}

// Restore implements [cleanup.Executor].
func (e *Executor) Restore(ctx context.Context, job cleanup.Job) error {
	return e.do(ctx, job, func(s step) error {
		if job.Partition != "" {
			return s.exchangeBack(ctx)
		}
		aside, err := s.has(ctx, s.place)
		if err != nil {
			return err
		}
		home, err := s.table(ctx, job.Database)
		if err != nil && !errors.Is(err, cleanup.ErrMissing) {
			return err
		}
		if aside && err == nil {
			return cleanup.ErrNameTaken
		}
		if aside {
			if err := s.run(ctx, "RENAME TABLE %s TO %s", s.aside, s.home); err != nil {
				return err
			}
		}
		if err := s.removePlace(ctx); err != nil || aside || home.identity == job.Identity {
			return err
		}
		return cleanup.ErrGone
	})
}

// CheckPurge implements [cleanup.Executor].
func (e *Executor) CheckPurge(ctx context.Context, job cleanup.Job) error {
	return e.do(ctx, job, func(s step) error { return s.checkPurge(ctx) })
}

// Purge implements [cleanup.Executor].
func (e *Executor) Purge(ctx context.Context, job cleanup.Job) error {
	return e.do(ctx, job, func(s step) error {
		if err := s.checkPurge(ctx); err == nil {
			// What still points at it is in the same plan, and may do so in a circle.
			for _, statement := range []string{"SET foreign_key_checks = 0", "DROP TABLE " + s.aside, "SET foreign_key_checks = 1"} {
				if err := s.run(ctx, "%s", statement); err != nil {
					return err
				}
			}
		} else if !errors.Is(err, cleanup.ErrNotAside) {
			return err
		}
		return s.removePlace(ctx)
	})
}

// step is one operation on one job.
type step struct {
	*sql.Conn

	job         cleanup.Job
	place       string // The name of the job's database in the quarantine.
	home, aside string // The table's two names, as SQL.
}

func (e *Executor) do(ctx context.Context, job cleanup.Job, fn func(step) error) (err error) {
	defer func() {
		if err != nil {
			e.Close(ctx) // That ends its lock and its settings, whatever state they are in.
		}
	}()
	if err := e.connect(ctx); err != nil {
		return err
	}
	place := job.Place.String()
	s := step{e.conn, job, place, mysqlsource.Quote(job.Database, job.Name), mysqlsource.Quote(place, job.Name)}
	if job.Place == (cleanup.Place{}) {
		return explain(fn(s))
	}
	// A statement outlives a client that was killed in it, and so does this lock.
	var locked sql.NullBool
	if err := s.QueryRowContext(ctx, "SELECT GET_LOCK(?, ?)", place, cleanup.LockTimeout.Seconds()).Scan(&locked); err != nil {
		return err
	} else if !locked.Bool {
		return errors.New("an earlier attempt is still running in the source")
	}
	if err := fn(s); err != nil {
		return explain(err)
	}
	_, err = s.ExecContext(ctx, "DO RELEASE_LOCK(?)", place)
	return err
}

func (e *Executor) connect(ctx context.Context) (err error) {
	if e.conn != nil {
		return nil
	}
	if e.pool, err = mysqlsource.Open(ctx, e.url); err != nil {
		return err
	}
	if e.conn, err = e.pool.Conn(ctx); err != nil {
		return err
	}
	s := step{Conn: e.conn}
	err = s.run(ctx, "SET NAMES utf8mb4, SESSION time_zone = '+00:00', sql_select_limit = 18446744073709551615, autocommit = 1, "+
		"foreign_key_checks = 1, lock_wait_timeout = %.0f", cleanup.LockTimeout.Seconds())
	if err != nil {
		return err
	}
	return s.checkSight(ctx)
}

func (s step) run(ctx context.Context, format string, args ...any) error {
	_, err := s.ExecContext(ctx, fmt.Sprintf(format, args...))
	return err
}

// makePlace first checks the target as it is now.
func (s step) makePlace(ctx context.Context) error {
	home, err := s.checkMovable(ctx)
	if err != nil {
		return err
	} else if home.identity != s.job.Identity {
		return cleanup.ErrReplaced
	}
	return s.run(ctx, "CREATE DATABASE IF NOT EXISTS %s", mysqlsource.Quote(s.place))
}

// removePlace leaves a database that has tables, as DROP DATABASE would take them along.
func (s step) removePlace(ctx context.Context) error {
	tables, err := s.texts(ctx, tablesQuery, s.place)
	if err != nil {
		return err
	} else if len(tables) > 0 {
		return cleanup.Refuse("%s also holds %s, which clean-up did not put there; move that away", s.place, tables[0][0])
	}
	return s.run(ctx, "DROP DATABASE IF EXISTS %s", mysqlsource.Quote(s.place))
}

func (s step) checkMoved(ctx context.Context) error {
	moved, err := s.table(ctx, s.place)
	if err == nil && moved.identity != s.job.Identity {
		return cleanup.ErrReplaced
	}
	return err
}

func (s step) checkPurge(ctx context.Context) error {
	if aside, err := s.has(ctx, s.place); err != nil {
		return err
	} else if !aside {
		return cleanup.ErrNotAside
	}
	if s.job.Partition == "" {
		if err := s.checkMoved(ctx); err != nil {
			return err
		}
	}
	return s.checkDependents(ctx, s.place, nil)
}

// The server's error numbers.
const (
	errTooManyConnections = 1040
	errShutdown           = 1053
	errLockWait           = 1205
	errDeadlock           = 1213
	errReadOnly           = 1290
	errInterrupted        = 1317
)

// explain tells the errors that will come again from those of the moment.
func explain(err error) error {
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	switch {
	case !ok || slices.Contains([]uint16{errTooManyConnections, errShutdown, errDeadlock, errReadOnly, errInterrupted}, failure.Number):
		return err
	case failure.Number == errLockWait:
		return fmt.Errorf("another session kept it locked for over %s", cleanup.LockTimeout)
	default:
		return cleanup.Refuse("MySQL refuses: %s", failure.Message)
	}
}
