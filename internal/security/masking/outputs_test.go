package masking_test

import (
	"database/sql"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

func keepsViewsCurrent(w *world) {
	viewLabels := func() []string {
		id := w.id("users_masked")
		labels := lo.Must(w.config.Labels.Labels(w.ctx, w.tenant, []catalog.DatasetID{id}))
		return lo.Uniq(lo.Map(labels[id], func(l governance.Label, _ int) string { return l.Column + " " + l.Classification.Name }))
	}
	w.exec(`CREATE TABLE users (id int, phone text, email text, late text); INSERT INTO users VALUES (7, '13800138000', 'a@example.com', 'x')`)
	w.table("users", "id", "phone", "email")
	lo.Must(w.governed.InstallStarterSet(w.ctx, w.tenant))
	w.policy("phone", lastFour)
	w.policy("email", hashed)
	w.settle()

	view := w.create(masking.View, "users", "users_masked")
	assert.Equal(w.t, []string{"id CLEAR NOT_SENSITIVE", "phone PARTIAL POLICY", "email REDACT NEEDS_KEY", "late REDACT UNKNOWN_COLUMN"}, verdicts(view.Made.Columns))
	assert.Empty(w.t, lo.Must(w.Keys(w.ctx, w.tenant)), "no key was even made")
	reader := w.addReader(w.t, "users_masked")
	assert.Equal(w.t, [][]string{{"7", "138****8000", "****", "****"}}, w.query(reader, "SELECT * FROM users_masked"))
	assert.Empty(w.t, w.query(reader, "SELECT * FROM users_masked WHERE phone = '13800138000'"))
	assert.Error(w.t, lo.T2(reader.ExecContext(w.ctx, "SELECT * FROM users")).B)
	assert.Empty(w.t, w.plan("users").Outdated(view))

	// A collector reports the view's definition, in which values flow into the masked columns.
	lo.Must(w.config.Ingest.SubmitSQL(w.ctx, w.tenant, ingest.Script{
		Source: w.name, Dialect: strings.ToUpper(w.name), Database: w.prefix[:len(w.prefix)-1], Task: "view", SQL: view.Made.SQL,
	}))
	w.settle()
	assert.Empty(w.t, viewLabels(), "neither inherited nor detected by name")

	w.hide("users", "id", lastFour)
	w.policy("phone", inTheClear)
	w.exec("ALTER TABLE users ADD COLUMN added text")
	w.table("users", "id", "phone", "email", "late", "added")
	assert.Equal(w.t, []string{"id", "phone", "late", "added"}, w.plan("users").Outdated(view))
	assert.Equal(w.t, []string{"id id"}, viewLabels(), "the view still shows that column")

	w.must(w.RefreshOutput(w.ctx, w.tenant, view.ID, "steward"))
	view = w.finish(view.ID)
	assert.Empty(w.t, w.plan("users").Outdated(view))
	assert.Equal(w.t, [][]string{{"****", "13800138000", "****", "x", null}}, w.query(reader, "SELECT * FROM users_masked"))
	assert.Equal(w.t, []string{"phone phone"}, viewLabels())

	// Whatever takes the name next is not trusted.
	w.must(w.RemoveOutput(w.ctx, w.tenant, view.ID))
	w.table("users_masked", "email")
	assert.Contains(w.t, viewLabels(), "email email")
}

func sparesWhatOthersMade(w *world) {
	w.exec(`CREATE TABLE mine (n int); CREATE TABLE other (n int); CREATE TABLE their_table AS SELECT 1 AS n; CREATE VIEW their_view AS SELECT 1 AS n`)
	w.table("mine", "n")
	w.table("other", "n")
	intact := func(name string) { assert.Equal(w.t, [][]string{{"1"}}, w.query(w.admin, "SELECT * FROM "+name), name) }
	for _, name := range []string{"their_table", "their_view"} {
		requireCode(w.t, lo.T2(w.tryCreate(masking.View, "mine", name)).B, catalog.CodeConflict, "that Headwater did not make")
		failed := w.create(masking.Copy, "mine", name)
		assert.Contains(w.t, failed.Failure, "that Headwater did not make")
		w.must(w.RemoveOutput(w.ctx, w.tenant, failed.ID))
		intact(name)
	}
	requireCode(w.t, lo.T2(w.tryCreate(masking.Copy, "mine", "mine")).B, catalog.CodeConflict, "the dataset itself")
	requireCode(w.t, lo.T2(w.tryCreate(masking.Copy, "mine", "headwater_quarantine_1.mine")).B, catalog.CodeInvalid, "kept for clean-up")

	view := w.create(masking.View, "mine", "swapped")
	requireCode(w.t, lo.T2(w.tryCreate(masking.View, "other", "swapped")).B, catalog.CodeConflict, "another masked view or copy")
	w.exec("DROP VIEW swapped; CREATE VIEW swapped AS SELECT 1 AS n")
	requireCode(w.t, w.RefreshOutput(w.ctx, w.tenant, view.ID, "steward"), catalog.CodeConflict, "that Headwater did not make")
	w.must(w.RemoveOutput(w.ctx, w.tenant, view.ID))
	intact("swapped")
	assert.Zero(w.t, lo.Must(w.OutputCount(w.ctx, w.tenant, nil)))
}

func copiesWholeOrNot(w *world) {
	w.exec(`CREATE TABLE feed AS SELECT n, CAST(NULL AS char(40)) AS s FROM ` + numbers + `;
		CREATE VIEW fed AS SELECT n, repeat('x', 200) AS padding, ` + w.failOn("s") + ` AS parsed FROM feed`)
	w.table("fed", "n", "padding", "parsed")
	w.hide("fed", "n", hashed)
	w.settle()

	// A replica claims the copy and dies.
	id := lo.Must(w.tryCreate(masking.Copy, "fed", "fed_copy"))
	dead := lo.Must(w.config.Store.ClaimOutput(w.ctx, time.Hour))
	assert.Equal(w.t, masking.Running, w.finish(id).State)
	requireCode(w.t, w.RemoveOutput(w.ctx, w.tenant, id), catalog.CodeConflict, "being made just now")
	w.must(w.config.Store.RenewOutput(w.ctx, *dead, 0))
	made := w.finish(id)
	require.Equal(w.t, masking.Ready, made.State, made.Failure)
	assert.EqualValues(w.t, 10_000, made.Made.Rows)
	requireCode(w.t, w.config.Store.SaveOutput(w.ctx, *dead, nil), catalog.CodeConflict, "taken over")
	assert.Equal(w.t, []string{"copy", "steward", "n"}, []string{w.log.events[0].Action, w.log.events[0].Actor.Name, w.log.events[0].Details["masked"]})

	reader := w.addReader(w.t, "fed_copy")
	count := func() string { return w.query(reader, "SELECT count(DISTINCT n) FROM fed_copy")[0][0] }
	w.exec("INSERT INTO feed VALUES (10000, 'top secret')")
	failed := w.create(masking.Copy, "fed", "fed_copy")
	assert.Equal(w.t, masking.Failed, failed.State)
	assert.Equal(w.t, "the source refused with the code "+w.pick("22P02", "1411")+"; its own log says why", failed.Failure)
	assert.Equal(w.t, "10000", count(), "the earlier copy stands")
	assert.Empty(w.t, w.query(w.admin, "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'headwater_draft%'"))

	w.exec("UPDATE feed SET s = NULL WHERE n = 10000")
	w.log.down = true
	assert.Contains(w.t, w.create(masking.Copy, "fed", "fed_copy").Failure, "the audit log is unavailable")
	assert.Equal(w.t, "10000", count())
	w.log.down = false
	assert.Equal(w.t, masking.Ready, w.create(masking.Copy, "fed", "fed_copy").State)
	assert.Equal(w.t, "10001", count())
}

// An account for grants that is not the owner can revoke only what it granted itself.
func keepsGrantsRevocable(w *world) {
	w.exec("CREATE TABLE lent (n int)")
	w.table("lent", "n")
	made := w.create(masking.Copy, "lent", "lent_copy")
	clerk, reader := w.addReader(w.t, "lent_copy"), w.addReader(w.t, "lent")
	roleOf := func(db *sql.DB) string { return w.query(db, "SELECT current_user")[0][0] }
	asClerk := func(statement string) { w.must(lo.T2(clerk.ExecContext(w.ctx, statement+roleOf(reader))).B) }
	reads := func() bool { return lo.T2(reader.ExecContext(w.ctx, "SELECT FROM lent_copy")).B == nil }
	w.exec("GRANT SELECT ON lent_copy TO " + roleOf(clerk) + " WITH GRANT OPTION")
	asClerk("GRANT SELECT ON lent_copy TO ")

	w.must(w.RefreshOutput(w.ctx, w.tenant, made.ID, "steward"))
	require.Equal(w.t, masking.Ready, w.finish(made.ID).State)
	asClerk("GRANT SELECT ON lent_copy TO ")
	assert.True(w.t, reads())
	asClerk("REVOKE SELECT ON lent_copy FROM ")
	assert.False(w.t, reads())
}

func TestHiveGetsAStatement(t *testing.T) {
	t.Parallel()
	w := newWorld(t, pgtest.Open(t), engine{name: "hive", prefix: "lake."})
	w.table("users", "id", "pho`ne", "email", "born")
	w.hide("users", "pho`ne", lastFour)
	w.hide("users", "email", hashed)
	w.hide("users", "born", coarse("YEAR"))
	w.settle()
	view := w.create(masking.View, "users", "safe.users")
	assert.Equal(t, masking.Manual, view.State)
	assert.Equal(t, strings.ReplaceAll(`CREATE VIEW "safe"."users" AS
SELECT
  "id",
  CASE WHEN "pho""ne" IS NULL THEN NULL WHEN length(CAST("pho""ne" AS STRING)) >= 11 THEN concat(substr(CAST("pho""ne" AS STRING), 1, 3), '****', substr(CAST("pho""ne" AS STRING), -4)) ELSE '****' END AS "pho""ne",
  CASE WHEN "email" IS NULL THEN NULL ELSE '****' END AS "email",
  CASE WHEN "born" IS NULL THEN NULL WHEN CAST("born" AS STRING) RLIKE '^[0-9]{4}-[0-9]{2}-[0-9]{2}' THEN concat(regexp_extract(CAST("born" AS STRING), '^[0-9]{4}', 0)) ELSE '****' END AS "born"
FROM "lake"."users"`, `"`, "`"), view.Made.SQL)

	w.policy("born", inTheClear)
	assert.Equal(t, []string{"born"}, w.plan("users").Outdated(view))
	w.must(w.RemoveOutput(w.ctx, w.tenant, view.ID))
	requireCode(t, lo.T2(w.tryCreate(masking.View, "users", "v; DROP TABLE users")).B, catalog.CodeInvalid, "cannot be written safely")
	requireCode(t, lo.T2(w.tryPreview("users")).B, catalog.CodeConflict, "has no connection for READ")
}
