package masking_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgauth"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pgconnection"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmasking"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
	"github.com/headwater-catalog/headwater/internal/security/masking/mysqlrows"
	"github.com/headwater-catalog/headwater/internal/security/masking/pgrows"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// engine is a real source. Its administrator's statements quote names with double quotes, on MySQL too.
type engine struct {
	name     string // Of the source and its platform.
	prefix   string // Of a table's full name.
	variable string // Holds its URL.
	admin    *sql.DB
	// addReader makes an account that can read one table, and returns a connection of it.
	addReader func(t *testing.T, table string) *sql.DB
}

func newPostgres(t *testing.T) engine {
	location := lo.Must(url.Parse(testenv.PostgresURL(t)))
	e := engine{name: "postgres", prefix: location.Path[1:] + ".public.", variable: setVariable(location.String()), admin: open(t, "pgx", location.String())}
	// The server's defaults must not change what a value looks like.
	lo.Must(e.admin.ExecContext(t.Context(), "ALTER DATABASE "+location.Path[1:]+" SET DateStyle = German; ALTER DATABASE "+
		location.Path[1:]+" SET TimeZone = 'Asia/Tokyo'; SET DateStyle = ISO; SET TimeZone = UTC"))
	e.addReader = func(t *testing.T, table string) *sql.DB {
		role := "reader_" + strings.ToLower(rand.Text())
		lo.Must(e.admin.ExecContext(t.Context(), "CREATE ROLE "+role+"; GRANT SELECT ON "+table+" TO "+role))
		t.Cleanup(func() { lo.Must(e.admin.ExecContext(context.Background(), "DROP OWNED BY "+role+"; DROP ROLE "+role)) })
		config := lo.Must(pgx.ParseConfig(location.String()))
		config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec // What it reads gains columns.
		reader := open(t, "pgx", stdlib.RegisterConnConfig(config))
		lo.Must(reader.ExecContext(t.Context(), "SET ROLE "+role))
		return reader
	}
	return e
}

func newMySQL(t *testing.T) engine {
	server := testenv.PrivateMySQL(t)
	server.Database(t, "shop", "DO 0")
	location := server.Account(t, "masker")
	server.Run(t, "GRANT ALL ON shop.* TO masker; SET GLOBAL time_zone = '+09:00'")
	dsn := func(user string) string {
		return user + ":s3cr/t@tcp(" + server.Address + ")/shop?multiStatements=true&sql_mode='ANSI_QUOTES,NO_BACKSLASH_ESCAPES'&time_zone='%2B00:00'"
	}
	e := engine{name: "mysql", prefix: "shop.", variable: setVariable(location), admin: open(t, "mysql", dsn("masker"))}
	e.addReader = func(t *testing.T, table string) *sql.DB {
		user := "reader_" + strings.ToLower(rand.Text()[:10])
		server.Account(t, user)
		server.Run(t, "GRANT SELECT ON shop."+table+" TO "+user)
		return open(t, "mysql", dsn(user))
	}
	return e
}

// open returns one connection, so that its settings last.
func open(t *testing.T, driver, location string) *sql.DB {
	db, err := sql.Open(driver, location)
	require.NoError(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

// setVariable gives each URL a name of its own, as parallel tests cannot use t.Setenv.
func setVariable(location string) string {
	name := "MASKING_TEST_" + rand.Text()
	lo.Must0(os.Setenv(name, location))
	return name
}

// pick returns the engine's own spelling.
func (e engine) pick(postgres, mysql string) string {
	return lo.Ternary(e.name == "postgres", postgres, mysql)
}

// world is one tenant with one source, whose marks wait until the test has them worked on.
type world struct {
	*masking.Service
	engine

	t        *testing.T
	ctx      context.Context // An admin's.
	db       *postgres.DB
	tenant   catalog.Tenant
	config   masking.Config
	governed *governance.Service
	log      *auditLog
}

func newWorld(t *testing.T, db *postgres.DB, e engine) *world {
	w := &world{t: t, db: db, engine: e, tenant: catalog.Tenant("t" + strings.ToLower(rand.Text())), log: &auditLog{}}
	w.ctx = auth.WithPrincipal(t.Context(), auth.BuiltInAdmin(w.tenant))
	labels, quiet := pggovernance.New(db), slog.New(slog.DiscardHandler)
	w.governed = governance.New(labels)
	w.config = masking.Config{
		Store: pgmasking.New(db), Catalog: pgcatalog.New(db), Labels: labels, Ingest: ingest.New(pgingest.New(db), ingest.Options{}),
		Auth: auth.New(pgauth.New(db), nil, quiet), Audit: w.log, Masters: lo.Must(keyring.ParseMasters(keyring.NewMaster())), Logger: quiet,
		Connections: connection.New(pgconnection.New(db), pgcatalog.New(db), address.Policies{w.tenant: {Variables: []string{"MASKING_TEST_*"}}}),
		Engines:     map[connection.Engine]masking.Dial{connection.Postgres: pgrows.Dial, connection.MySQL: mysqlrows.Dial},
	}
	w.Service = masking.New(w.config)
	return w
}

// on returns the same tenant with another source.
func (w *world) on(e engine) *world {
	other := *w
	other.engine = e
	return &other
}

// restarted returns the same tenant on a server with other master keys.
func (w *world) restarted(masters string) *world {
	other := *w
	other.config.Masters = lo.Must(keyring.ParseMasters(masters))
	other.Service = masking.New(other.config)
	return &other
}

// as returns the same tenant as a viewer sees it.
func (w *world) as(name string) *world {
	other := *w
	other.ctx = auth.WithPrincipal(w.ctx, auth.Principal{
		Tenant: w.tenant, Name: name, Permissions: auth.Permissions{auth.Read, auth.ReadData}, User: auth.User{ID: catalog.NewUserID(w.tenant, name)},
	})
	return &other
}

func (w *world) must(err error) {
	w.t.Helper()
	require.NoError(w.t, err)
}

func (w *world) exec(statements string) {
	w.t.Helper()
	w.must(lo.T2(w.admin.ExecContext(w.ctx, statements)).B)
}

func (w *world) id(table string) catalog.DatasetID {
	return catalog.NewDatasetID(w.tenant, w.name, catalog.Platform(w.name).Key(w.prefix+table))
}

// table tells the catalog of a table's columns, and connects its source.
func (w *world) table(name string, columns ...string) {
	w.t.Helper()
	inputs := lo.Map(columns, func(name string, _ int) ingest.ColumnInput { return ingest.ColumnInput{Name: name} })
	w.must(lo.T2(w.config.Ingest.UpsertDatasets(w.ctx, w.tenant, []ingest.DatasetInput{{
		Source: w.name, Platform: w.name, Name: w.prefix + name, Columns: &inputs,
	}})).B)
	for _, use := range lo.Ternary(w.variable == "", nil, []connection.Use{connection.Read, connection.Write}) {
		w.must(w.config.Connections.Set(w.ctx, w.tenant, catalog.NewSourceID(w.tenant, w.name),
			connection.Connection{Use: use, Address: address.Address{Via: address.Variable, Value: w.variable}}))
	}
	w.settle()
}

// settle does the labeller's work.
func (w *world) settle() {
	w.t.Helper()
	rows, _ := w.db.Pool().Query(w.ctx, `WITH done AS (DELETE FROM outbox WHERE tenant = $1 RETURNING *)
		SELECT entity_id::uuid::dataset_id FROM done WHERE consumer = 'labeller'`, w.tenant)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[catalog.DatasetID])
	w.must(err)
	w.must(w.governed.Relabel(w.ctx, w.tenant, lo.Uniq(ids)))
}

func (w *world) classification(name string) catalog.ClassificationID {
	return catalog.NewClassificationID(w.tenant, name)
}

func (w *world) define(name string, level governance.Level, parent string) {
	w.t.Helper()
	change := governance.ClassificationChange{Name: name, Level: level}
	if parent != "" {
		change.Parent = new(w.classification(parent))
	}
	w.must(lo.T2(w.governed.UpsertClassification(w.ctx, w.tenant, change)).B)
}

// label labels a column, or with "" the table.
func (w *world) label(table, column, classification string) {
	w.t.Helper()
	w.must(w.governed.Classify(w.ctx, w.tenant, governance.Act{
		Place: governance.Place{Dataset: w.id(table), Column: lo.EmptyableToPtr(column)}, Classification: w.classification(classification),
	}))
}

func (w *world) policy(classification string, m mask.Mask) {
	w.t.Helper()
	w.must(w.SetPolicy(w.ctx, w.tenant, masking.Policy{Subject: masking.Subject{Classification: w.classification(classification)}, Mask: m}))
}

// hide gives a column a classification of the same name, with a policy.
func (w *world) hide(table, column string, m mask.Mask) {
	w.t.Helper()
	w.define(column, governance.Secret, "")
	w.label(table, column, column)
	w.policy(column, m)
}

// approve puts access in force that ends after an interval. Without columns, it is for the whole table.
func (w *world) approve(user, table, lasting string, columns ...string) {
	w.t.Helper()
	_, err := w.db.Pool().Exec(w.ctx, `INSERT INTO access_requests (tenant, id, dataset_id, columns, source_id, seat_id, account, user_id,
		requester, state, level, created_at, granted_at, expires_at, body)
		VALUES ($1, gen_random_uuid(), $2, $3, gen_random_uuid(), gen_random_uuid(), '', $4, '', 'GRANTED', 'SECRET', now(),
			now() - interval '1 day', now() + $5::text::interval, '{}')`, w.tenant, w.id(table), columns, catalog.NewUserID(w.tenant, user), lasting)
	w.must(err)
}

const null = "<null>"

func (w *world) tryPreview(table string, columns ...string) (*masking.Preview, error) {
	return w.Preview(w.ctx, masking.Request{Dataset: w.id(table), Columns: columns, Limit: 100})
}

func (w *world) preview(table string, columns ...string) [][]string {
	w.t.Helper()
	preview, err := w.tryPreview(table, columns...)
	w.must(err)
	return lo.Map(preview.Rows, func(row []*string, _ int) []string {
		return lo.Map(row, func(cell *string, _ int) string { return lo.FromPtrOr(cell, null) })
	})
}

func (w *world) export(request masking.Request) (string, error) {
	var file bytes.Buffer
	_, err := w.Export(w.ctx, request, func(string) io.Writer { return &file })
	return file.String(), err
}

// query returns the rows of a query in the source.
func (w *world) query(db *sql.DB, query string) (all [][]string) {
	w.t.Helper()
	rows, err := db.QueryContext(w.ctx, query)
	w.must(err)
	defer rows.Close()
	cells := make([]sql.NullString, len(lo.Must(rows.Columns())))
	for rows.Next() {
		w.must(rows.Scan(lo.ToAnySlice(lo.ToSlicePtr(cells))...))
		all = append(all, lo.Map(cells, func(cell sql.NullString, _ int) string { return lo.Ternary(cell.Valid, cell.String, null) }))
	}
	w.must(rows.Err())
	return all
}

func (w *world) tryCreate(kind masking.OutputKind, table, name string) (catalog.MaskedOutputID, error) {
	return w.CreateOutput(w.ctx, masking.Output{Tenant: w.tenant, Kind: kind, Input: w.id(table), Name: name, Author: "steward"})
}

func (w *world) create(kind masking.OutputKind, table, name string) masking.Output {
	w.t.Helper()
	id, err := w.tryCreate(kind, table, name)
	w.must(err)
	return w.finish(id)
}

// finish works the queue, and returns an output as it is then.
func (w *world) finish(id catalog.MaskedOutputID) masking.Output {
	w.t.Helper()
	w.must(w.MakeQueued(w.ctx))
	w.settle()
	output, err := w.Output(w.ctx, w.tenant, id)
	w.must(err)
	return *output
}

func (w *world) plan(table string) *masking.Plan {
	w.t.Helper()
	plans, err := w.Plans(w.ctx, w.tenant, []catalog.DatasetID{w.id(table)})
	w.must(err)
	return plans[w.id(table)]
}

// verdicts writes each column as "name METHOD REASON".
func verdicts(columns []masking.Column) []string {
	return lo.Map(columns, func(c masking.Column, _ int) string {
		return c.Name + " " + string(c.Mask.Method) + " " + string(c.Reason)
	})
}

func requireCode(t *testing.T, err error, code catalog.Code, cause string) {
	t.Helper()
	require.ErrorContains(t, err, cause)
	require.Equal(t, code, catalog.CodeOf(err), err)
}

// auditLog keeps events, or refuses them.
type auditLog struct {
	mu     sync.Mutex
	events []audit.Event
	down   bool
}

func (l *auditLog) Record(_ context.Context, _ catalog.Tenant, events ...audit.Event) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.down {
		return catalog.Unavailable("the audit log", errors.ErrUnsupported)
	}
	l.events = append(l.events, events...)
	return nil
}

var (
	inTheClear = mask.Mask{Method: mask.Clear}
	hashed     = mask.Mask{Method: mask.Hash}
	encrypted  = mask.Mask{Method: mask.Encrypt}
	lastFour   = mask.Mask{Method: mask.Partial, KeepFirst: 3, KeepLast: 4}
)

func coarse(to mask.Generalization) mask.Mask { return mask.Mask{Method: mask.Generalize, To: to} }
