package masking

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/deadline"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
	"github.com/headwater-catalog/headwater/internal/security/masking/viewsql"
)

// lease is how long after a replica's death another starts its output again.
const lease = 30 * time.Second

var dialects = map[connection.Engine]viewsql.Dialect{
	connection.Postgres: viewsql.Postgres, connection.MySQL: viewsql.MySQL, connection.Hive: viewsql.Hive,
}

// Chores returns the background work of masking.
func (s *Service) Chores() []chore.Chore {
	return []chore.Chore{{Name: "make masked copies", Every: time.Second, Do: s.MakeQueued, InSources: true}}
}

// MakeQueued makes outputs, one at a time, until none waits. What fails of one is stored with it.
func (s *Service) MakeQueued(ctx context.Context) error {
	for {
		o, err := s.with.Store.ClaimOutput(ctx, lease)
		if o == nil {
			return err
		}
		if err := s.attempt(ctx, o); err != nil && ctx.Err() == nil {
			s.with.Logger.WarnContext(ctx, "a masked view or copy failed", "tenant", o.Tenant, "name", o.Name, "error", err, "cause", errors.Unwrap(err))
		}
	}
}

// attempt makes an output that the caller holds, and stores how that ended. If ctx ends first, it is left to the next claim.
func (s *Service) attempt(ctx context.Context, o *Output) error {
	err := s.whileHeld(ctx, *o, func(ctx context.Context) error { return s.make(ctx, o) })
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		o.State, o.Failure = Failed, failureOf(err)
	}
	return cmp.Or(err, s.save(ctx, *o))
}

func failureOf(err error) string {
	if coded, ok := errors.AsType[*catalog.Error](err); ok {
		return coded.Message
	}
	return "an internal error occurred; the server's log has the details"
}

// whileHeld renews the output's lease while work runs, and stops work if another attempt has taken over.
func (s *Service) whileHeld(ctx context.Context, o Output, work func(context.Context) error) error {
	var renewing sync.WaitGroup
	defer renewing.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	renewing.Go(func() {
		for ticks := time.Tick(lease / 6); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				if err := s.with.Store.RenewOutput(ctx, o, lease); catalog.CodeOf(err) == catalog.CodeConflict {
					stop(err)
				}
			}
		}
	})
	return deadline.Cause(ctx, work(ctx))
}

// job is one attempt at an output.
type job struct {
	*Output

	plan   *Plan
	source catalog.Source
	target Target
}

func (s *Service) make(ctx context.Context, o *Output) (err error) {
	j := job{Output: o}
	if j.source, j.target, err = s.target(ctx, *o); err != nil {
		return err
	}
	if j.plan, err = s.settledPlan(ctx, o.Tenant, o.Input); err != nil {
		return err
	}
	engine, err := connection.EngineOf(j.source.Platform)
	if err != nil {
		return err
	}
	if engine == connection.Hive {
		return writeView(j)
	}
	session, err := s.open(ctx, o.Tenant, o.Source, connection.Write, j.target.Database)
	if err != nil {
		return err
	}
	defer session.Close()
	var made Made
	if o.Kind == View {
		made, err = s.makeView(ctx, j, session, dialects[engine])
	} else {
		made, err = s.makeCopy(ctx, j, session)
	}
	if err != nil {
		return err
	}
	made.At, o.State = catalog.Instant(time.Now()), Ready
	return s.publish(ctx, j, made)
}

// view returns a view as it would be made, and its query.
func (j job) view(dialect viewsql.Dialect, table connection.Table, fields []Field) (Made, string) {
	columns := j.plan.outputColumns(View, fields)
	query := dialect.Select(quote(dialect, table), lo.Map(columns, func(c Column, _ int) viewsql.Column {
		return viewsql.Column{Name: c.Name, Type: c.Type, Mask: c.Mask}
	}))
	return Made{Columns: columns, SQL: "CREATE VIEW " + quote(dialect, j.target.Table) + " AS\n" + query}, query
}

func quote(dialect viewsql.Dialect, t connection.Table) string {
	return dialect.Quote(cmp.Or(t.Schema, t.Database), t.Name)
}

// writeView leaves a view in Hive to a person. Its statement replaces nothing.
func writeView(j job) error {
	table, err := connection.TableOf(j.plan.dataset)
	if err != nil {
		return err
	}
	fields := j.plan.fields()
	if len(fields) == 0 {
		return catalog.Conflict("the columns of %q are unknown: collect its source first", j.plan.dataset.Name)
	}
	for _, name := range append(lo.Map(fields, func(f Field, _ int) string { return f.Name }), j.Name, j.plan.dataset.Name) {
		// Hive's clients split statements and fill in variables before anything reads the quotes.
		if strings.ContainsAny(name, `;\'`) || strings.Contains(name, "${") || strings.ContainsFunc(name, unicode.IsControl) {
			return catalog.Invalid("the name %.80q cannot be written safely in a statement for Hive", name)
		}
	}
	made, _ := j.view(viewsql.Hive, table, fields)
	made.At = catalog.Instant(time.Now())
	j.State, j.Made = Manual, &made
	return nil
}

func (s *Service) makeView(ctx context.Context, j job, session Session, dialect viewsql.Dialect) (Made, error) {
	table, err := connection.TableOf(j.plan.dataset)
	if err != nil {
		return Made{}, err
	}
	fields, err := session.Describe(ctx, table)
	if err != nil {
		return Made{}, err
	}
	made, query := j.view(dialect, table, fields)
	if err := s.relabelFirst(ctx, j, made.Columns); err != nil {
		return made, err
	}
	return made, session.CreateView(ctx, j.target, query)
}

func (s *Service) makeCopy(ctx context.Context, j job, session Session) (made Made, err error) {
	err = s.stream(ctx, j.Tenant, j.plan, reader{}, Request{HashKey: j.PinnedKey}, func(st *stream) error {
		made.Columns, made.HashKey = st.Columns, st.hashKey
		if err := s.relabelFirst(ctx, j, st.Columns); err != nil {
			return err
		}
		event := st.event(audit.Download, "copy").With("to", j.Name).With("source", j.source.Name)
		event.Actor = audit.Actor{Channel: audit.API, Name: j.Author}
		if err := s.with.Audit.Record(ctx, j.Tenant, event); err != nil {
			return err
		}
		// A type that a user defined in PostgreSQL exists in its own database alone.
		sameTypes := j.source.ID == j.plan.dataset.SourceID && (st.Table.Schema == "" || st.Table.Database == j.target.Database)
		fields := lo.Map(st.Columns, func(c Column, _ int) Field { return c.copied(sameTypes) })
		return session.CreateTable(ctx, j.target, fields, func(add RowFunc) error {
			return st.each(ctx, func(cells [][]byte) error {
				made.Rows++
				return add(cells)
			})
		})
	})
	return made, err
}

// copied returns the column as a copy has it.
func (c Column) copied(sameTypes bool) Field {
	switch {
	case c.isClear() && sameTypes:
		return c.Field
	case c.Mask.Method == mask.Hash:
		return Field{Name: c.Name, Type: "varchar(32)", Kind: mask.Text} // MySQL can index that.
	default:
		return Field{Name: c.Name, Kind: c.Mask.Result(c.Kind)}
	}
}

// relabelFirst gives the columns that are about to lose their masks their labels back, before their values arrive.
func (s *Service) relabelFirst(ctx context.Context, j job, next []Column) error {
	if j.Made == nil {
		return nil
	}
	interim, changed := *j.Made, false
	interim.Columns = slices.Clone(interim.Columns)
	for i, c := range interim.Columns {
		if !c.isClear() && slices.ContainsFunc(next, func(n Column) bool { return n.Name == c.Name && n.isClear() }) {
			interim.Columns[i], changed = c.with(inTheClear, ByPolicy), true
		}
	}
	if !changed {
		return nil
	}
	if err := s.publish(ctx, j, interim); err != nil {
		return err
	}
	return s.save(ctx, *j.Output)
}

// publish puts what was made into the catalog, with an edge along which only its unmasked columns carry labels.
func (s *Service) publish(ctx context.Context, j job, made Made) error {
	columns := lo.Map(made.Columns, func(c Column, _ int) ingest.ColumnInput { return ingest.ColumnInput{Name: c.Name} })
	ids, err := s.with.Ingest.UpsertDatasets(ctx, j.Tenant, []ingest.DatasetInput{{
		Source: j.source.Name, Name: j.Name, Kind: lo.Ternary(j.Kind == View, catalog.KindView, catalog.KindTable), Columns: &columns,
	}})
	if err != nil {
		return err
	}
	made.Dataset, j.Made = ids[0], &made
	edges := lo.FilterMap(made.Columns, func(c Column, _ int) (catalog.ColumnEdge, bool) {
		kind := lo.Ternary(c.isClear(), catalog.Identity, catalog.Transformation)
		return catalog.ColumnEdge{From: c.Name, To: c.Name, Kind: kind, CarriesValues: c.isClear()}, j.plan.known[j.plan.key(c.Name)]
	})
	_, err = s.with.Ingest.AddEdge(ctx, j.Tenant, ingest.ManualEdge{From: j.plan.dataset.ID, To: made.Dataset, Columns: &edges})
	return err
}
