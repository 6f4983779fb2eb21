package masking_test

import (
	"io"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// These do not depend on the engine.
func TestRules(t *testing.T) {
	t.Parallel()
	db, source := pgtest.Open(t), newPostgres(t)
	newWorld(t, db, source).exec(`CREATE TABLE people (id int, phone text, name text); INSERT INTO people VALUES (7, '13800138000', 'Ann');
		CREATE TABLE copied AS TABLE people`)
	for name, test := range map[string]func(*world){
		"policies": choosesPolicies, "lineage": waitsForLineage, "callers": masksForTheCaller, "audit": recordsFirst, "keys": rotatesKeys,
		"slots": sharesSlots,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, db, source)
			w.table("people", "id", "phone", "name")
			w.hide("people", "phone", lastFour)
			w.hide("people", "name", encrypted)
			w.settle()
			test(w)
		})
	}
}

func choosesPolicies(w *world) {
	w.table("t", "plain", "open", "bare", "graded", "child", "own", "money", "card", "two", "home", "home.street", "homely")
	for _, c := range [][3]string{
		{"open", "PUBLIC"}, {"bare", "INTERNAL"}, {"graded", "SECRET"}, {"top", "SECRET"}, {"middle", "PUBLIC", "top"}, {"child", "SECRET", "middle"},
		{"own", "SECRET", "top"}, {"money", "CONFIDENTIAL"}, {"card", "RESTRICTED", "money"},
	} {
		w.define(c[0], governance.Level(c[1]), c[2])
		if c[0] != "top" && c[0] != "middle" {
			w.label("t", c[0], c[0])
		}
	}
	w.must(w.SetPolicy(w.ctx, w.tenant, masking.Policy{Subject: masking.Subject{Level: governance.Secret}, Mask: encrypted}))
	w.policy("top", hashed)
	w.policy("own", lastFour)
	w.policy("money", inTheClear)
	w.label("t", "two", "own")
	w.label("t", "two", "bare")
	w.label("t", "home.street", "own")
	assert.Equal(w.t, []string{
		"plain CLEAR NOT_SENSITIVE", "open CLEAR NOT_SENSITIVE", "bare REDACT NO_POLICY", "graded ENCRYPT POLICY", "child HASH POLICY",
		"own PARTIAL POLICY", "money CLEAR POLICY", "card REDACT NO_POLICY", "two REDACT NO_POLICY", "home REDACT UNFIT_POLICY", "homely CLEAR NOT_SENSITIVE",
	}, verdicts(w.plan("t").Columns()))

	w.label("people", "", "top")
	assert.Equal(w.t, []string{"id HASH POLICY", "phone HASH POLICY", "name ENCRYPT POLICY"}, verdicts(w.plan("people").Columns()))

	// A classification that is made again does not get its old policy back.
	w.define("passing", governance.Restricted, "")
	w.policy("passing", inTheClear)
	w.must(w.governed.RemoveClassification(w.ctx, w.tenant, w.classification("passing")))
	w.define("passing", governance.Restricted, "")
	w.label("t", "plain", "passing")
	assert.Equal(w.t, "plain REDACT NO_POLICY", verdicts(w.plan("t").Columns())[0])
}

func waitsForLineage(w *world) {
	w.table("staged", "phone")
	w.table("copied", "id", "phone", "name")
	link := func(from, to string, columns *[]catalog.ColumnEdge) catalog.EdgeID {
		return lo.Must(w.config.Ingest.AddEdge(w.ctx, w.tenant, ingest.ManualEdge{From: w.id(from), To: w.id(to), Columns: columns}))
	}
	phone := &[]catalog.ColumnEdge{{From: "phone", To: "phone", CarriesValues: true}}
	link("staged", "copied", phone)
	w.settle()
	assert.Equal(w.t, [][]string{{"7", "13800138000", "Ann"}}, w.preview("copied"))

	link("people", "staged", phone)
	requireCode(w.t, lo.T2(w.tryPreview("copied")).B, catalog.CodeUnavailable, "still being worked out")
	assert.Len(w.t, w.preview("people"), 1, "nothing is pending upstream of that one")
	w.settle()
	assert.Equal(w.t, [][]string{{"7", "138****8000", "Ann"}}, w.preview("copied"))

	unknown := link("people", "staged", nil)
	w.settle()
	assert.Equal(w.t, [][]string{{"****", "****", "****"}}, w.preview("copied"))
	w.must(w.governed.SettleEdgeReview(w.ctx, w.tenant, unknown, "", "steward"))
	assert.Equal(w.t, "7", w.preview("copied")[0][0])
}

func masksForTheCaller(w *world) {
	seenBy := func(user string) []string {
		preview, err := w.as(user).tryPreview("people")
		if err != nil {
			return []string{string(catalog.CodeOf(err))}
		}
		return append(verdicts(preview.Columns), *preview.Rows[0][1])
	}
	masked := []string{"id CLEAR NOT_SENSITIVE", "phone PARTIAL POLICY", "name ENCRYPT POLICY", "138****8000"}
	w.table("copied", "id")
	w.approve("whole", "people", "1 hour")
	w.approve("some", "people", "1 hour", "phone")
	w.approve("late", "people", "-1 second")
	w.approve("elsewhere", "copied", "1 hour")
	assert.Equal(w.t, "138****8000", w.preview("people")[0][1], "an admin has no approved access")
	assert.Equal(w.t, []string{"id CLEAR NOT_SENSITIVE", "phone CLEAR APPROVED", "name CLEAR APPROVED", "13800138000"}, seenBy("whole"))
	assert.Equal(w.t, []string{"id REDACT NOT_APPROVED", "phone CLEAR APPROVED", "name REDACT NOT_APPROVED", "13800138000"}, seenBy("some"))
	for _, user := range []string{"late", "elsewhere", "nobody"} {
		assert.Equal(w.t, []string{"FORBIDDEN"}, seenBy(user), user)
		requireCode(w.t, lo.T2(w.as(user).export(masking.Request{Dataset: w.id("people")})).B, catalog.CodeForbidden, "without approved access")
	}
	assert.Equal(w.t, [][]string{{"7", "****", "****"}}, w.as("elsewhere").preview("copied"), "the catalog knows only its first column")
	_, err := w.as("whole").export(masking.Request{Dataset: w.id("people"), HashKey: 1})
	requireCode(w.t, err, catalog.CodeForbidden, "version of the hashing key")

	w.must(w.SetAudience(w.ctx, w.tenant, w.id("people"), masking.Everyone))
	assert.Equal(w.t, masked, seenBy("late"))
	assert.Equal(w.t, []string{"id CLEAR NOT_SENSITIVE", "phone CLEAR APPROVED", "name ENCRYPT POLICY", "13800138000"}, seenBy("some"))
	w.must(w.SetAudience(w.ctx, w.tenant, w.id("people"), masking.Entitled))
	assert.Equal(w.t, []string{"FORBIDDEN"}, seenBy("late"))

	// An alias can be reported by an ingester, so it must not carry an approval to another table.
	lo.Must(w.config.Ingest.AddDatasetAlias(w.ctx, w.tenant, w.id("people"), catalog.DatasetRef{Source: w.name, Name: w.prefix + "copied"}))
	w.settle()
	assert.Equal(w.t, []string{"FORBIDDEN"}, seenBy("elsewhere"))
}

func (w *world) decrypt(column string, values ...string) ([]string, error) {
	return w.Decrypt(w.ctx, masking.Decryption{Dataset: w.id("people"), Column: column, Values: values, Reason: "a complaint"})
}

func recordsFirst(w *world) {
	w.approve("ann", "people", "1 hour", "id", "phone")
	name := w.preview("people")[0][2]
	lo.Must(w.as("ann").export(masking.Request{Dataset: w.id("people")}))
	lo.Must(w.decrypt("name", name))
	people, all := []catalog.DatasetID{w.id("people")}, []string{"id", "phone", "name"}
	assert.Equal(w.t, []audit.Event{
		{Kind: audit.Preview, Action: "preview", Datasets: people, Columns: all, Details: map[string]string{"masked": "phone, name", "rows": "1"}},
		{Kind: audit.Download, Action: "export", Datasets: people, Columns: all, Details: map[string]string{"masked": "name", "unmasked": "phone"}},
		{Kind: audit.Preview, Action: "decrypt", Datasets: people, Columns: all[2:], Details: map[string]string{"reason": "a complaint", "values": "1"}},
	}, w.log.events)

	w.log.down = true
	preview, previewErr := w.tryPreview("people")
	file, exportErr := w.export(masking.Request{Dataset: w.id("people")})
	values, decryptErr := w.decrypt("name", name)
	for i, err := range []error{previewErr, exportErr, decryptErr} {
		requireCode(w.t, err, catalog.CodeUnavailable, "the audit log")
		assert.Empty(w.t, []any{preview, file, values}[i])
	}
}

func sharesSlots(w *world) {
	w.approve("ann", "people", "1 hour")
	// Each export stays under way while the next is tried.
	var hold func(more int)
	hold = func(more int) {
		if more == 0 {
			requireCode(w.t, lo.T2(w.tryPreview("people")).B, catalog.CodeUnavailable, "you have 8 previews and exports")
			assert.Len(w.t, w.as("ann").preview("people"), 1)
			return
		}
		lo.Must(w.Export(w.ctx, masking.Request{Dataset: w.id("people")}, func(string) io.Writer {
			hold(more - 1)
			return io.Discard
		}))
	}
	hold(8)
	assert.Len(w.t, w.preview("people"), 1)
}

func rotatesKeys(w *world) {
	old, fresh := keyring.NewMaster(), keyring.NewMaster()
	requireCode(w.t, lo.T2(w.restarted("").tryPreview("people")).B, catalog.CodeConflict, "need a master key")
	assert.Len(w.t, w.restarted("").preview("people", "id", "phone"), 1)

	w = w.restarted(old)
	first := w.preview("people")[0][2]
	assert.Equal(w.t, 2, lo.Must(w.RotateKey(w.ctx, w.tenant, masking.Encryption)).Version)
	second := w.preview("people")[0][2]
	assert.Equal(w.t, []string{"enc.1.", "enc.2."}, []string{first[:6], second[:6]})
	assert.Equal(w.t, []string{"Ann", "Ann"}, lo.Must(w.decrypt("name", first, " "+second+"\r")))

	w.approve("ann", "people", "1 hour", "name")
	w.approve("bob", "people", "1 hour", "phone")
	assert.Equal(w.t, []string{"Ann"}, lo.Must(w.as("ann").decrypt("name", first)))
	requireCode(w.t, lo.T2(w.as("bob").decrypt("name", first)).B, catalog.CodeForbidden, "without approved access")
	requireCode(w.t, lo.T2(w.as("bob").decrypt("phone", first)).B, catalog.CodeInvalid, "value 1 does not decrypt")
	requireCode(w.t, lo.T2(w.decrypt("name", first, strings.Replace(first, "enc.1.", "enc.2.", 1))).B, catalog.CodeInvalid, "value 2 does not decrypt")
	requireCode(w.t, lo.T2(w.decrypt("name", strings.Replace(first, "enc.1.", "enc.9.", 1))).B, catalog.CodeNotFound, "no version 9")
	_, err := w.decrypt("name", "top secret")
	requireCode(w.t, err, catalog.CodeInvalid, "value 1 is no encrypted value")
	assert.NotContains(w.t, err.Error(), "top secret")

	requireCode(w.t, lo.T2(w.restarted(fresh).decrypt("name", first)).B, catalog.CodeConflict, "which this server was not given")
	assert.False(w.t, lo.Must(w.restarted(fresh).Keys(w.ctx, w.tenant))[0].Usable)
	require.Equal(w.t, 2, lo.Must(w.restarted(fresh+","+old).Rewrap(w.ctx)))
	assert.Equal(w.t, []string{"Ann", "Ann"}, lo.Must(w.restarted(fresh).decrypt("name", first, second)))

	w.policy("name", mask.Mask{Method: mask.Nullify})
	assert.Equal(w.t, []string{"Ann"}, lo.Must(w.restarted(fresh).decrypt("name", first)), "what was handed out does not depend on today's policy")
}
