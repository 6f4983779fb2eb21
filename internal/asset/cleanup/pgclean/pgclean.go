// Package pgclean cleans up in PostgreSQL. Each change is one transaction.
//
// A table moves into a schema of its own, which others may not use. Its indexes, sequences, triggers and grants go
// with it untouched, so there is nothing to make again when it comes back.
package pgclean

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/pgsource"
)

// Executor implements [cleanup.Executor].
type Executor struct {
	url      string
	database string // Of conn.
	conn     *pgx.Conn
}

// New returns an executor for the server at a URL. It connects when it has to.
func New(url string) *Executor { return &Executor{url: url} }

// Close implements [cleanup.Executor].
func (e *Executor) Close(ctx context.Context) {
	if e.conn != nil {
		_ = e.conn.Close(ctx) // All that it did has been committed or rolled back.
		e.conn = nil
	}
}

// Inspect implements [cleanup.Executor].
func (e *Executor) Inspect(ctx context.Context, target cleanup.Target) (survey cleanup.Survey, err error) {
	err = e.transact(ctx, cleanup.Job{Target: target}, func(s step) error {
		r, err := s.atHome(ctx)
		if err != nil {
			return err
		}
		if err := s.checkMovable(ctx, r); err != nil {
			return err
		}
		survey.Identity = r.identity().String()
		return s.QueryRow(ctx, bytesQuery, r.OID).Scan(&survey.Bytes)
	})
	return survey, err
}

// Quarantine implements [cleanup.Executor].
func (e *Executor) Quarantine(ctx context.Context, job cleanup.Job) error {
	return e.transact(ctx, job, func(s step) error {
		if _, aside, err := s.aside(ctx); aside || err != nil {
			return err
		}
		r, err := s.atHome(ctx)
		if err != nil {
			return err
		}
		if r.identity() != s.identity {
			return cleanup.ErrReplaced
		}
		if err := s.checkMovable(ctx, r); err != nil {
			return err
		}
		if err := s.makePlace(ctx, r); err != nil {
			return err
		}
		if r.Parent != 0 {
			if err := s.run(ctx, "ALTER TABLE %s DETACH PARTITION %s", r.ParentName, r.quoted()); err != nil {
				return err
			}
		}
		if err := s.move(ctx, r, job.Place.String()); err != nil {
			return err
		}
		// Only now is it locked. Until then, another table could take its name, or something come to depend on it.
		moved, aside, err := s.aside(ctx)
		if err != nil {
			return err
		} else if !aside {
			return cleanup.ErrReplaced
		}
		_, err = s.dependents(ctx, moved, job.With)
		return err
	})
}

// Restore implements [cleanup.Executor].
func (e *Executor) Restore(ctx context.Context, job cleanup.Job) error {
	return e.transact(ctx, job, func(s step) error {
		r, aside, err := s.aside(ctx)
		switch {
		case err != nil:
			return err
		case !aside && r.Schema != s.identity.Schema:
			return cleanup.ErrGone
		case !aside:
			return s.removePlace(ctx)
		}
		if _, err := s.named(ctx, s.identity.Schema, r.Name); err == nil {
			return cleanup.ErrNameTaken
		} else if !errors.Is(err, cleanup.ErrMissing) {
			return err
		}
		if err := s.move(ctx, r, s.identity.Schema); err != nil {
			return err
		}
		if r.Schema = s.identity.Schema; s.identity.Parent != 0 {
			if err := s.attach(ctx, r); err != nil {
				return err
			}
		}
		return s.removePlace(ctx)
	})
}

// CheckPurge implements [cleanup.Executor].
func (e *Executor) CheckPurge(ctx context.Context, job cleanup.Job) error {
	return e.transact(ctx, job, func(s step) error {
		r, aside, err := s.aside(ctx)
		if err != nil {
			return err
		} else if !aside {
			return cleanup.ErrNotAside
		}
		_, err = s.dependents(ctx, r, nil)
		return err
	})
}

// Purge implements [cleanup.Executor].
func (e *Executor) Purge(ctx context.Context, job cleanup.Job) error {
	return e.transact(ctx, job, func(s step) error {
		r, aside, err := s.aside(ctx)
		switch {
		case err != nil:
			return err
		case !aside && r.OID != 0:
			return cleanup.ErrNotAside
		case !aside:
			return s.removePlace(ctx)
		}
		// Foreign keys may run in a circle, so those of the plan's other tables go first.
		dependents, err := s.dependents(ctx, r, nil)
		if err != nil {
			return err
		}
		for _, d := range dependents {
			if d.ForeignKey != "" {
				if err := s.run(ctx, "ALTER TABLE %s DROP CONSTRAINT %s", quote(d.Schema, d.Name), quote(d.ForeignKey)); err != nil {
					return err
				}
			}
		}
		if err := s.run(ctx, "DROP %s %s", droppable[r.Kind], r.quoted()); err != nil {
			return err
		}
		return s.removePlace(ctx)
	})
}

// step is one transaction about one job.
type step struct {
	pgx.Tx

	job      cleanup.Job
	identity identity
}

func (e *Executor) transact(ctx context.Context, job cleanup.Job, fn func(step) error) error {
	known, err := parseIdentity(job.Identity)
	if err != nil {
		return err
	}
	if e.conn == nil || e.conn.IsClosed() || e.database != job.Database {
		e.Close(ctx)
		if e.conn, err = pgsource.Open(ctx, e.url, job.Database); err != nil {
			return err
		}
		e.database = job.Database
	}
	return explain(pgx.BeginTxFunc(ctx, e.conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, settingsQuery, cleanup.LockTimeout.String()); err != nil {
			return err
		}
		// A transaction outlives a client that was killed in it.
		if _, err := tx.Exec(ctx, lockQuery, job.Place.String()); err != nil {
			return err
		}
		return fn(step{tx, job, known})
	}))
}

func (s step) run(ctx context.Context, format string, args ...any) error {
	_, err := s.Exec(ctx, fmt.Sprintf(format, args...))
	return err
}

func (s step) makePlace(ctx context.Context, r relation) error {
	place := quote(s.job.Place.String())
	if err := s.run(ctx, "CREATE SCHEMA %s", place); err != nil {
		return err
	}
	// Default privileges may have opened it.
	grantees, err := all(ctx, s, pgx.RowTo[string], granteesQuery, s.job.Place.String())
	if err != nil {
		return err
	}
	if err := s.run(ctx, "REVOKE ALL ON SCHEMA %s FROM %s", place, strings.Join(append(grantees, "PUBLIC"), ", ")); err != nil {
		return err
	}
	if !r.References {
		return nil
	}
	// A foreign key is checked by name, as its table's owner. Without this, no row that it points at could be deleted.
	return s.run(ctx, "GRANT USAGE ON SCHEMA %s TO %s", place, quote(r.Owner))
}

func (s step) removePlace(ctx context.Context) error {
	return s.run(ctx, "DROP SCHEMA IF EXISTS %s", quote(s.job.Place.String()))
}

// move takes a table's partitions along, as they could be read by their own names.
func (s step) move(ctx context.Context, r relation, schema string) error {
	if err := s.run(ctx, "ALTER TABLE %s SET SCHEMA %s", r.quoted(), quote(schema)); err != nil {
		return err
	}
	partitions, err := s.partitions(ctx, r)
	if err != nil {
		return err
	}
	for _, p := range partitions {
		if err := s.run(ctx, "ALTER TABLE %s SET SCHEMA %s", p.quoted(), quote(schema)); err != nil {
			return err
		}
	}
	return nil
}

func (s step) attach(ctx context.Context, r relation) error {
	parent, err := s.relation(ctx, s.identity.Parent)
	if errors.Is(err, cleanup.ErrMissing) {
		return cleanup.Refuse("the table that it was a partition of has been dropped")
	} else if err != nil {
		return err
	}
	return s.run(ctx, "ALTER TABLE %s ATTACH PARTITION %s %s", parent.quoted(), r.quoted(), s.identity.Bound)
}

// explain tells the errors that will come again from those of the moment.
func explain(err error) error {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	lasting := []func(string) bool{
		pgerrcode.IsSyntaxErrororAccessRuleViolation, pgerrcode.IsIntegrityConstraintViolation, pgerrcode.IsInvalidSchemaName,
		pgerrcode.IsDependentPrivilegeDescriptorsStillExist, pgerrcode.IsFeatureNotSupported, pgerrcode.IsPLpgSQLError,
	}
	switch {
	case failure.Code == pgerrcode.LockNotAvailable:
		return fmt.Errorf("another session kept it locked for over %s", cleanup.LockTimeout)
	case slices.ContainsFunc(lasting, func(is func(string) bool) bool { return is(failure.Code) }):
		return cleanup.Refuse("PostgreSQL refuses: %s", failure.Message)
	default:
		return err
	}
}

func quote(parts ...string) string { return pgx.Identifier(parts).Sanitize() }

func all[T any](ctx context.Context, tx pgx.Tx, scan pgx.RowToFunc[T], query string, args ...any) ([]T, error) {
	rows, _ := tx.Query(ctx, query, args...)
	return pgx.CollectRows(rows, scan)
}
