package history

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/usage"
	"github.com/headwater-catalog/headwater/internal/usage/shape"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// group is the executions of one statement in a recording.
type group struct {
	*Statement
	executions []execution
	receipt    *usage.Receipt // Of the first batch that has it.
}

type execution struct {
	at     time.Time
	user   string
	count  int64
	values shape.Values    // Of SQL.
	inputs []usage.Operand // Of a job.
}

// grouper puts a recording's executions with their like.
type grouper struct {
	*recording
	batch    *part // The one that is being followed.
	splitter *shape.Splitter
	groups   []*group // In order of first appearance.
	byKey    map[groupKey]*group
}

type groupKey struct {
	dialect          sqllineage.Dialect
	database, script string
}

// group follows the connections, and returns their statements without their readings.
func (r *recording) group(ctx context.Context) ([]*group, error) {
	names := lo.Uniq(lo.FlatMap(r.parts, func(p *part, _ int) []string {
		return lo.Map(p.Executions, func(e usage.Execution, _ int) string { return e.Connection })
	}))
	names = lo.Filter(names, func(name string, _ int) bool { return catalog.CheckName("", name) == nil })
	open, err := r.Store.FeedConnections(ctx, r.changes.Feed.ID, names)
	if err != nil {
		return nil, err
	}
	stored := lo.Keyify(lo.Keys(open))
	g := grouper{recording: r, byKey: map[groupKey]*group{}}
	for _, p := range r.parts {
		g.batch, g.splitter = p, shape.NewSplitter(p.dialect)
		for i, e := range p.Executions {
			if err := g.take(open, e); err != nil {
				p.receipt.Rejections = append(p.receipt.Rejections, usage.Rejection{Index: i, Reason: err.Error()})
			}
		}
	}
	r.changes.Connections = lo.OmitBy(open, func(name string, c *Connection) bool { return c == nil && !lo.HasKey(stored, name) })
	return g.groups, nil
}

// take follows an execution on its connection, which is nil in open once it no longer matters.
func (g *grouper) take(open map[string]*Connection, e usage.Execution) error {
	if err := e.Check(g.Now); err != nil {
		return err
	}
	connection := open[e.Connection]
	if connection == nil || e.Opens {
		connection = new(Connection)
	}
	err := g.follow(connection, e)
	if open[e.Connection] = connection; e.Closes || e.Connection == "" || !connection.Matters() {
		open[e.Connection] = nil
	}
	return err
}

func (g *grouper) follow(connection *Connection, e usage.Execution) (err error) {
	connection.Enter(e.User, e.Database)
	connection.Opened, connection.SeenAt = connection.Opened || e.Opens, catalog.Instant(e.At)
	run := execution{at: connection.SeenAt, user: connection.User, count: cmp.Or(e.Count, 1), inputs: e.Inputs}
	if len(e.Inputs)+len(e.Outputs) > 0 {
		text := Text{Source: g.batch.Source, Inputs: e.Inputs, Outputs: e.Outputs}
		g.add(groupKey{script: catalog.DigestOf(text).String()}, text, run)
	} else if e.SQL == "" {
		return nil
	}
	g.saw(run.at, run.count)
	for statement := range g.splitter.Split(e.SQL, e.Parameters) {
		if statement.TooLong {
			return fmt.Errorf("it has more than the limit of %d words and symbols", shape.MaxWords)
		}
		if len(statement.Script) > catalog.MaxTextBytes {
			err = fmt.Errorf("without its literals, the statement still has more than the limit of %d bytes", catalog.MaxTextBytes)
			continue
		}
		script := connection.Run(g.batch.dialect, statement, g.defaultPath(run.user))
		if script == "" {
			continue
		}
		run.values = statement.Values
		key := groupKey{g.batch.dialect, g.qualify(cmp.Or(connection.Database, g.batch.Database)), script}
		g.add(key, Text{Source: g.batch.Source, Dialect: key.dialect, Database: key.database, Script: script}, run)
	}
	return err
}

func (g *grouper) add(key groupKey, text Text, run execution) {
	same := g.byKey[key]
	if same == nil {
		id := catalog.NewDigest(g.changes.Feed.ID.String(), string(text.Dialect), key.database, key.script)
		same = &group{Statement: &Statement{ID: id, Text: text}, receipt: &g.batch.receipt}
		g.byKey[key], g.groups = same, append(g.groups, same)
	}
	same.executions = append(same.executions, run)
}

// qualify gives a PostgreSQL database its default schema.
func (g *grouper) qualify(database string) string {
	if database != "" && g.hasSearchPath() && !strings.Contains(database, ".") {
		return database + ".public"
	}
	return database
}

func (g *grouper) hasSearchPath() bool {
	return g.batch.dialect == sqllineage.Postgres || g.batch.dialect == sqllineage.Redshift
}

func (g *grouper) defaultPath(user string) string {
	if len(g.batch.SearchPath) == 0 || !g.hasSearchPath() {
		return ""
	}
	return "SET search_path = " + strings.Join(lo.Map(g.batch.SearchPath, func(schema string, _ int) string {
		if schema == "$user" {
			schema = cmp.Or(user, schema)
		}
		return quote(schema)
	}), ", ")
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
