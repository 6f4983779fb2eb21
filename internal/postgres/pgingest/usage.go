package pgingest

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/history"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/usage"
	"github.com/headwater-catalog/headwater/internal/usage/session"
)

func (t *tx) LockFeed(ctx context.Context, id catalog.Digest, source catalog.SourceID, name string) (usage.Feed, error) {
	row, err := t.q.FeedLock(ctx, t.tenant, id, source, name)
	if err != nil {
		return usage.Feed{}, err
	}
	coverage, err := decode[usage.Coverage]("coverage", row.Coverage)
	return usage.Feed{ID: id, Name: name, Coverage: coverage, Executions: row.Executions, LatestAt: row.LatestAt}, err
}

func (t *tx) ClaimBatches(ctx context.Context, feed catalog.Digest, ids []string, expiry time.Time) ([]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	if err := t.q.FeedBatchesExpire(ctx, t.tenant, feed, expiry); err != nil {
		return nil, err
	}
	return t.q.FeedBatchesClaim(ctx, t.tenant, feed, ids)
}

func (t *tx) FeedPositions(ctx context.Context, feed catalog.Digest, keys []string) (map[string]string, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	rows, err := t.q.FeedPositionsList(ctx, t.tenant, feed, keys)
	return lo.Associate(rows, func(row dbsqlc.FeedPositionsListRow) (string, string) { return row.Key, row.Value }), err
}

func (t *tx) FeedConnections(ctx context.Context, feed catalog.Digest, names []string) (map[string]*history.Connection, error) {
	connections := map[string]*history.Connection{}
	if len(names) == 0 {
		return connections, nil
	}
	rows, err := t.q.FeedConnectionsList(ctx, t.tenant, feed, names)
	for _, row := range rows {
		state, err := decode[session.State]("connection", row.State)
		if err != nil {
			return nil, err
		}
		connections[row.Name] = &history.Connection{State: state, SeenAt: row.SeenAt}
	}
	return connections, err
}

func (t *tx) LoggedStatements(ctx context.Context, ids []catalog.Digest) ([]*history.Statement, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := t.q.LoggedStatementsList(ctx, ids, t.tenant)
	if err != nil {
		return nil, err
	}
	return lo.MapErr(rows, func(row dbsqlc.LoggedStatementsListRow, _ int) (*history.Statement, error) {
		text, err := decode[history.Text]("statement", row.Body)
		if err != nil {
			return nil, err
		}
		reading, err := decode[history.Reading]("reading", row.Reading)
		return &history.Statement{
			ID: row.ID, Text: text, Reading: reading, Task: row.TaskID,
			Executions: row.Executions, FirstSeenAt: row.FirstSeenAt, LastSeenAt: row.LastSeenAt, LastUser: row.LastUser,
		}, err
	})
}

func (t *tx) LiveSightings(ctx context.Context, tasks []catalog.TaskID) ([]history.Sighting, error) {
	rows, err := t.q.LoggedSightingsLive(ctx, t.tenant, tasks)
	return convert(rows, func(row dbsqlc.LoggedSightingsLiveRow) history.Sighting {
		return history.Sighting{Statement: row.GroupID, At: row.ReportedAt}
	}), err
}

func (t *tx) LapseStatements(ctx context.Context, feed catalog.Digest, cutoff time.Time) ([]catalog.TaskID, error) {
	return t.q.LoggedStatementsLapse(ctx, t.tenant, feed, cutoff)
}

func (t *tx) ViewInputs(ctx context.Context, datasets []catalog.DatasetID) ([]history.ViewInput, error) {
	rows, err := t.q.ViewInputsList(ctx, datasets, t.tenant)
	return convert(rows, func(row dbsqlc.ViewInputsListRow) history.ViewInput {
		return history.ViewInput{View: row.ToID, From: row.FromID, Columns: row.Columns, Complete: row.ColumnsComplete}
	}), err
}

func (t *tx) SaveUsage(ctx context.Context, c history.Changes) error {
	feed := c.Feed.ID
	closed, open := lo.FilterReject(lo.Keys(c.Connections), func(name string, _ int) bool { return c.Connections[name] == nil })
	return saveAll(ctx,
		func(ctx context.Context) error {
			return t.q.FeedUpdate(ctx, dbsqlc.FeedUpdateParams{
				Tenant: t.tenant, ID: feed, Coverage: encode(c.Feed.Coverage), Executions: c.Feed.Executions, LatestAt: c.Feed.LatestAt,
			})
		},
		each(t.q.FeedPositionsUpsert, c.Moves, func(move usage.Move) dbsqlc.FeedPositionsUpsertParams {
			return dbsqlc.FeedPositionsUpsertParams{Tenant: t.tenant, FeedID: feed, Key: move.Key, Value: move.To}
		}),
		// Before the upsert, so that the connections of an old log last from one of its batches to the next.
		unless(lo.Keys(c.Connections), func(ctx context.Context) error {
			return t.q.FeedConnectionsDelete(ctx, t.tenant, feed, closed, c.IdleSince)
		}),
		each(t.q.FeedConnectionsUpsert, open, func(name string) dbsqlc.FeedConnectionsUpsertParams {
			connection := c.Connections[name]
			return dbsqlc.FeedConnectionsUpsertParams{Tenant: t.tenant, FeedID: feed, Name: name, State: encode(connection.State), SeenAt: connection.SeenAt}
		}),
		each(t.q.LoggedStatementsUpsert, c.Resolved, func(s *history.Statement) dbsqlc.LoggedStatementsUpsertParams { return t.loggedRow(feed, s) }),
		each(t.q.LoggedStatementsCount, c.Seen, func(s *history.Statement) dbsqlc.LoggedStatementsCountParams {
			return dbsqlc.LoggedStatementsCountParams{
				Tenant: t.tenant, ID: s.ID, TaskID: s.Task, MayLapse: !s.Task.IsZero(),
				Executions: s.Executions, FirstSeenAt: s.FirstSeenAt, LastSeenAt: s.LastSeenAt, LastUser: s.LastUser,
			}
		}),
		unless(c.Resolved, func(ctx context.Context) error {
			return t.q.LoggedMentionsDelete(ctx, t.tenant, convert(c.Resolved, func(s *history.Statement) catalog.Digest { return s.ID }))
		}),
		copyIn(t.q.LoggedMentionsInsert, c.Mentions, func(m history.Mention) dbsqlc.LoggedMentionsInsertParams {
			return dbsqlc.LoggedMentionsInsertParams{
				Tenant: t.tenant, NameID: m.Name, StatementID: m.Statement,
				IsRead: m.Read, IsWritten: m.Written, Columns: orEmpty(m.Columns), Complete: m.Complete,
			}
		}),
		unless(lo.Keys(c.Counts), func(ctx context.Context) error { return t.q.UsageDaysAdd(ctx, t.usageRows(feed, c.Counts)) }),
		func(ctx context.Context) error { return postgres.Audit(ctx, t.q, t.tenant, c.Reads...) },
	)
}

func (t *tx) usageRows(feed catalog.Digest, all map[history.Subject]*history.Counts) dbsqlc.UsageDaysAddParams {
	p := dbsqlc.UsageDaysAddParams{Tenant: t.tenant, FeedID: feed}
	for subject, counts := range all {
		p.Names, p.Days, p.Users = append(p.Names, subject.Name), append(p.Days, subject.Day), append(p.Users, subject.User)
		p.Reads, p.Writes = append(p.Reads, counts.Reads), append(p.Writes, counts.Writes)
		p.Uncertain, p.Unbounded = append(p.Uncertain, counts.Uncertain), append(p.Unbounded, counts.Unbounded)
		p.Piped = append(p.Piped, counts.Piped)
		p.Columns, p.Ages = append(p.Columns, encode(counts.Columns)), append(p.Ages, encode(counts.Ages))
	}
	return p
}

// loggedRow keeps no text of a statement that uses no dataset: a secret need not be in quotes there.
func (t *tx) loggedRow(feed catalog.Digest, s *history.Statement) dbsqlc.LoggedStatementsUpsertParams {
	row := dbsqlc.LoggedStatementsUpsertParams{
		Tenant: t.tenant, ID: s.ID, FeedID: feed, TaskID: s.Task, MayLapse: !s.Task.IsZero(), Body: []byte("{}"), Reading: encode(s.Reading),
		Executions: s.Executions, FirstSeenAt: s.FirstSeenAt, LastSeenAt: s.LastSeenAt, LastUser: s.LastUser,
	}
	if len(s.Reading.Uses) > 0 || !s.Task.IsZero() {
		row.Sql, row.Body = s.Reading.SQL, encode(s.Text)
	}
	return row
}
