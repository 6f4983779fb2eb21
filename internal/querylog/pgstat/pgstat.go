// Package pgstat reads PostgreSQL's pg_stat_statements. Its counters have no times, so the calls since the last reading
// count as of this one, and the first reading only notes where the counters stand.
package pgstat

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/pgsource"
	"github.com/headwater-catalog/headwater/internal/querylog"
	"github.com/headwater-catalog/headwater/internal/querylog/pglog"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Reader reads the counters of all a server's databases, through one that has the extension.
type Reader struct {
	config *pgx.ConnConfig
}

// New makes no connection. Its errors hold no credentials.
func New(url string) (Reader, error) {
	config, err := pgsource.Parse(url)
	return Reader{config}, err
}

// readingKey is the position of the last reading that was stored in full.
const readingKey = "reading"

// renewAfter is how long a counter's position may stand still. A sweep deletes one that has done so for 90 days or more, and
// without it all the counter's calls would pass for new.
const renewAfter = 30 * usage.Day

// reading is the state of the extension at one time. Its JSON form is stored.
type reading struct {
	At        time.Time `json:"at"`
	ResetAt   time.Time `json:"resetAt"`
	Evictions int64     `json:"evictions"`
	Tracks    bool      `json:"tracks"`
}

// counter is one statement of one user in one database. Its JSON form is stored.
type counter struct {
	Key      string `json:"-"`
	User     string `json:"-"`
	Database string `json:"-"`
	SQL      string `json:"-"`
	// Since tells apart the lives of a counter. From PostgreSQL 17 on, it also shows that one was evicted and came back.
	Since string `json:"since"`
	Calls int64  `json:"calls"`
	// At is the reading that last found it changed, or renewed its position.
	At time.Time `json:"at" db:"-"`
}

const (
	readingQuery = `SELECT now(), stats_reset, dealloc, current_setting('pg_stat_statements.track') <> 'none',
		pg_has_role('pg_read_all_stats', 'USAGE') FROM pg_stat_statements_info`
	countersQuery = `SELECT concat_ws('/', s.dbid, s.userid, s.queryid, s.toplevel), coalesce(r.rolname::text, ''), d.datname::text, coalesce(s.query, ''),
		extract(epoch FROM coalesce((to_jsonb(s) ->> 'stats_since')::timestamptz, i.stats_reset))::text, s.calls
		FROM pg_stat_statements_info i, pg_stat_statements s JOIN pg_database d ON d.oid = s.dbid LEFT JOIN pg_roles r ON r.oid = s.userid`
)

// Read implements querylog.Reader.
func (r Reader) Read(ctx context.Context, feed *querylog.Feed) error {
	if err := feed.Load(ctx, readingKey); err != nil {
		return err
	}
	now, counters, err := r.fetch(ctx)
	if err != nil {
		return fmt.Errorf("read pg_stat_statements: %w", err)
	}
	if err := feed.Load(ctx, lo.Map(counters, func(c counter, _ int) string { return c.Key })...); err != nil {
		return err
	}
	var before reading
	resumes := json.Unmarshal([]byte(feed.Position(readingKey)), &before) == nil
	for _, c := range counters {
		var old counter
		calls := c.Calls
		if json.Unmarshal([]byte(feed.Position(c.Key)), &old) == nil && old.Since == c.Since && old.Calls <= c.Calls {
			calls -= old.Calls
		}
		// The higher count of a later reading that got ahead of this one must not pass for a reset.
		if calls == 0 && now.At.Sub(old.At) < renewAfter || old.At.After(now.At) {
			continue
		}
		if c.At = now.At; resumes && calls > 0 && c.SQL != "" {
			execution := usage.Execution{At: now.At, User: c.User, Database: c.Database, SQL: pglog.WithoutPrepare(c.SQL), Count: calls}
			feed.Add(execution, querylog.Place{File: "pg_stat_statements/" + c.Key})
		}
		if feed.Move(c.Key, encode(c)); feed.Full() {
			if err := feed.Flush(ctx); err != nil {
				return err
			}
		}
	}
	// A reset or an eviction loses the calls before it.
	if resumes && before.Tracks && now.Tracks && before.Evictions == now.Evictions && before.ResetAt.Equal(now.ResetAt) {
		feed.Cover(usage.Period{From: before.At, To: now.At})
	}
	feed.Move(readingKey, encode(now))
	return nil
}

func (r Reader) fetch(ctx context.Context) (now reading, counters []counter, err error) {
	conn, err := pgsource.Connect(ctx, r.config)
	if err != nil {
		return now, nil, err
	}
	defer func() { _ = conn.Close(ctx) }()
	var seesAll bool
	if err := conn.QueryRow(ctx, readingQuery).Scan(&now.At, &now.ResetAt, &now.Evictions, &now.Tracks, &seesAll); err != nil {
		return now, nil, fmt.Errorf("%w; it needs PostgreSQL 14 or later, with the extension loaded and created in this database", err)
	}
	if !seesAll {
		return now, nil, errors.New("other users' statements are hidden from this one: grant it pg_read_all_stats")
	}
	rows, _ := conn.Query(ctx, countersQuery)
	counters, err = pgx.CollectRows(rows, pgx.RowToStructByPos[counter])
	return now, counters, err
}

func encode(position any) string { return string(lo.Must(json.Marshal(position))) }
