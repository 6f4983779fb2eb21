package access_test

import (
	"context"
	"crypto/rand"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/mysqlsource/mysqlgrant"
	"github.com/headwater-catalog/headwater/internal/pgsource/pggrant"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgaccess"
	"github.com/headwater-catalog/headwater/internal/postgres/pgauth"
	"github.com/headwater-catalog/headwater/internal/postgres/pgconnection"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
	"github.com/headwater-catalog/headwater/internal/security/access"
)

// world is one tenant on a real record, whose workers run only when the test says so. Its source "db" has one table, with
// the columns id, name and phone, which the team "sales" owns. Ann asks, Olga owns, and Sam and Sue are stewards.
type world struct {
	*access.Service

	t       *testing.T
	db      *postgres.DB
	tenant  catalog.Tenant
	store   *pgaccess.Store
	auth    *auth.Service
	govern  *governance.Service
	ingest  *ingest.Service
	links   *connection.Service
	drivers access.Drivers
	secrets string

	source  catalog.SourceID
	dataset catalog.DatasetID
	team    catalog.OwnerID

	admin, ann, olga, sam, sue context.Context
}

func randomName() string { return "t" + strings.ToLower(rand.Text()[:10]) }

func newWorld(t *testing.T, db *postgres.DB, platform, table string) *world {
	w := &world{t: t, db: db, tenant: catalog.Tenant(randomName()), store: pgaccess.New(db), secrets: t.TempDir()}
	w.auth, w.govern = auth.New(pgauth.New(db), nil, slog.New(slog.DiscardHandler)), governance.New(pggovernance.New(db))
	w.ingest = ingest.New(pgingest.New(db), ingest.Options{})
	w.links = connection.New(pgconnection.New(db), w.store, address.Policies{w.tenant: {SecretFolders: []string{w.secrets}}})
	w.drivers = access.Drivers{connection.Postgres: pggrant.Driver{}, connection.MySQL: mysqlgrant.Driver{}}
	w.Service = access.New(w.store, w.auth, w.links, w.drivers)
	// Workers take the work of every tenant, so a test leaves none for the next.
	t.Cleanup(func() {
		for _, table := range []string{"access_seats", "cleanup_plans", "connections"} {
			_, err := db.Pool().Exec(context.WithoutCancel(t.Context()), "DELETE FROM "+table+" WHERE tenant = $1", w.tenant)
			w.must(err)
		}
	})

	columns := []ingest.ColumnInput{{Name: "id"}, {Name: "name"}, {Name: "phone"}}
	w.must(lo.T2(w.ingest.UpsertDatasets(t.Context(), w.tenant, []ingest.DatasetInput{{Source: "db", Platform: platform, Name: table, Columns: &columns}})).B)
	w.source = catalog.NewSourceID(w.tenant, "db")
	w.dataset = value(w.store.PresentDatasets(t.Context(), w.tenant, w.source))(t)[0].ID
	w.team = value(w.govern.UpsertOwner(t.Context(), w.tenant, governance.OwnerChange{Name: "sales", Kind: governance.Team}))(t)
	w.must(w.govern.AssignOwner(t.Context(), w.tenant, governance.Targets{Datasets: []catalog.DatasetID{w.dataset}}, w.team, "TECHNICAL"))

	secret := auth.NewSecret()
	w.must(w.auth.InstallAdmin(t.Context(), w.tenant, secret))
	w.admin = w.holding(secret)
	w.ann, w.olga = w.person("ann", auth.Viewer), w.person("olga", auth.Viewer, w.team)
	w.sam, w.sue = w.person("sam", auth.Steward), w.person("sue", auth.Steward)
	return w
}

func value[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		require.NoError(t, err)
		return result
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	require.NoError(w.t, err)
}

func (w *world) holding(secret string) context.Context {
	return auth.WithPrincipal(w.t.Context(), value(w.auth.Authenticate(w.t.Context(), secret))(w.t))
}

func (w *world) person(name string, role auth.Role, owners ...catalog.OwnerID) context.Context {
	value(w.auth.CreateUser(w.admin, name, auth.Person, auth.UserChange{Roles: []auth.Role{role}, Owners: owners}))(w.t)
	return w.token(w.admin, name)
}

// token returns the caller that maker makes for a user.
func (w *world) token(maker context.Context, user string) context.Context {
	_, secret, err := w.auth.CreateToken(maker, catalog.NewUserID(w.tenant, user), auth.TokenRequest{Name: "test"})
	w.must(err)
	return w.holding(secret)
}

// connect points the source's connection at a URL.
func (w *world) connect(url string) { w.connectFor(connection.Grant, url) }

func (w *world) connectFor(use connection.Use, url string) {
	file := filepath.Join(w.secrets, string(use))
	w.must(os.WriteFile(file, []byte(url), 0o600))
	w.must(w.links.Set(w.t.Context(), w.tenant, w.source, connection.Connection{Use: use, Address: address.Address{Via: address.SecretFile, Value: file}}))
}

func (w *world) tie(account, holder string) {
	value(w.SetAccount(w.admin, w.source, account, holder))(w.t)
}

// label grades a column or, for "", the table, and leaves no work pending.
func (w *world) label(column string, level governance.Level) {
	id := value(w.govern.UpsertClassification(w.t.Context(), w.tenant, governance.ClassificationChange{Name: "of " + column, Level: level}))(w.t)
	w.must(w.govern.Classify(w.t.Context(), w.tenant, governance.Act{Place: governance.Place{Dataset: w.dataset, Column: lo.EmptyableToPtr(column)}, Classification: id}))
	w.exec("DELETE FROM outbox WHERE tenant = $1")
}

func (w *world) exec(sql string) { value(w.db.Pool().Exec(w.t.Context(), sql, w.tenant))(w.t) }

func (w *world) texts(sql string) []string {
	rows, _ := w.db.Pool().Query(w.t.Context(), sql, w.tenant)
	return value(pgx.CollectRows(rows, pgx.RowTo[string]))(w.t)
}

func (w *world) ask(as context.Context, columns ...string) catalog.AccessRequestID {
	w.t.Helper()
	return value(w.Ask(as, access.Ask{Dataset: w.dataset, Columns: columns, Seconds: 3600, Reason: "to look"}))(w.t).ID
}

func (w *world) approve(as context.Context, id catalog.AccessRequestID) access.Request {
	w.t.Helper()
	return value(w.Approve(as, id, ""))(w.t)
}

// allow has Ann ask and Olga approve, and then tries the source.
func (w *world) allow(columns ...string) catalog.AccessRequestID {
	w.t.Helper()
	id := w.approve(w.olga, w.ask(w.ann, columns...)).ID
	w.must(w.Reconcile(w.t.Context()))
	return id
}

// revoke has Olga revoke, and then tries the source.
func (w *world) revoke(id catalog.AccessRequestID) access.Request {
	w.t.Helper()
	value(w.Revoke(w.olga, id, ""))(w.t)
	w.must(w.Reconcile(w.t.Context()))
	return w.get(id)
}

// later does the retries and checks that are planned, without waiting for their time.
func (w *world) later() {
	w.t.Helper()
	w.exec("UPDATE access_seats SET due_at = '-infinity' WHERE tenant = $1 AND due_at IS NOT NULL")
	w.must(w.Reconcile(w.t.Context()))
}

func (w *world) get(id catalog.AccessRequestID) access.Request {
	return *value(w.store.Request(w.t.Context(), w.tenant, id))(w.t)
}

func (w *world) inForce() []string {
	return w.texts("SELECT coalesce(columns::text, 'all') FROM approved_access WHERE tenant = $1 AND valid_until > clock_timestamp() ORDER BY 1")
}

func (w *world) audited() []string {
	return w.texts(`SELECT concat_ws(' ', event->>'action', nullif(event->>'outcome', 'SUCCEEDED')) FROM audit_inbox
		WHERE tenant = $1 AND event->>'kind' IN ('APPROVAL', 'GRANT') ORDER BY id`)
}
