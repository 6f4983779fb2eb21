package masking_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// The cases take turns, as they share a queue of copies, and one counts allocations.
func TestEngines(t *testing.T) {
	db, engines := pgtest.Open(t), []engine{newPostgres(t), newMySQL(t)}
	for _, e := range engines {
		for name, test := range map[string]func(*world){
			"methods": masksAlikeEverywhere, "types": keepsUnmaskedValues, "names": quotesNames, "csv": writesCSV, "limits": boundsPreviews,
			"errors": quotesNoValue, "memory": allocatesLittle, "views": keepsViewsCurrent, "taken": sparesWhatOthersMade, "copies": copiesWholeOrNot,
			"rows": boundsRows,
		} {
			t.Run(e.name+"/"+name, func(t *testing.T) { test(newWorld(t, db, e)) })
		}
	}
	t.Run("grantors", func(t *testing.T) { keepsGrantsRevocable(newWorld(t, db, engines[0])) })
	t.Run("across", func(t *testing.T) { joinsAcrossEngines(newWorld(t, db, engines[0]), engines[1]) })
}

// A view masks in SQL and the rest in Go, so each case is put to all.
func masksAlikeEverywhere(w *world) {
	cases := []struct {
		mask  mask.Mask
		pairs []string // A value, and what becomes of it.
	}{
		{mask.Mask{Method: mask.Redact}, []string{"secret", "****", "", "****"}},
		{mask.Mask{Method: mask.Nullify}, []string{"secret", null}},
		{lastFour, []string{"13800138000", "138****8000", "1380013800", "****", "", "****", "一二三四五六七八九十😀", "一二三****八九十😀"}},
		{mask.Mask{Method: mask.Partial, KeepFirst: 1}, []string{"张三", "张****", "张", "****"}},
		{mask.Mask{Method: mask.Partial, KeepLast: 2, MinLength: 6}, []string{"abcdef", "****ef", "abcde", "****"}},
		{mask.Mask{Method: mask.Generalize, To: mask.Multiple, Step: 10}, []string{
			"37", "30", "40", "40", "-0.5", "-10", "-20.00", "-20", "9.99999999999999999999", "0", "999999999999999999", "999999999999999990",
			"1e3", null, "12 kg", null, "", null, "1234567890123456789", null,
		}},
		{coarse(mask.Year), []string{"1987-03-14", "1987", "14/03/1987", "****", "1987", "****"}},
		{coarse(mask.Month), []string{"1987-03-14T09:30:00Z", "1987-03", "13800138000", "****"}},
		{coarse(mask.Network), []string{"203.0.113.57", "203.0.113.0/24", "2001:db8::1", "2001:db8::/32", "::1", "****", "1.2.3", "****"}},
		{coarse(mask.MailDomain), []string{"ann@example.com", "****@example.com", "ann at example.com", "****", "a@b@c", "****"}},
		{coarse(mask.Region), []string{
			"浙江省杭州市文一西路969号", "浙江", "人民路菜市场", "****", "1 High St, Leeds, United Kingdom", "United Kingdom",
			"Rose Cottage, Mill Lane", "****", "1 Main St, Salem, OR 97301", "****",
		}},
	}
	columns := lo.Times(len(cases), func(i int) string { return fmt.Sprint("c", i) })
	w.exec("CREATE TABLE methods (n int, " + strings.Join(columns, " text, ") + " text)")
	w.table("methods", append([]string{"n"}, columns...)...)
	var want [][]string
	for i, c := range cases {
		w.hide("methods", columns[i], c.mask)
		for _, pair := range lo.Chunk(c.pairs, 2) {
			row := lo.Times(1+len(cases), func(int) string { return null })
			row[0], row[1+i] = fmt.Sprint(len(want)), pair[1]
			w.exec(fmt.Sprintf("INSERT INTO methods (n, %s) VALUES (%d, '%s')", columns[i], len(want), pair[0]))
			want = append(want, row)
		}
	}
	w.settle()
	assert.Equal(w.t, want, w.preview("methods"))
	for kind, name := range map[masking.OutputKind]string{masking.View: "methods_view", masking.Copy: "methods_copy"} {
		require.Empty(w.t, w.create(kind, "methods", name).Failure)
		assert.Equal(w.t, want, w.query(w.admin, "SELECT * FROM "+name+" ORDER BY n"), kind)
	}
}

func keepsUnmaskedValues(w *world) {
	w.exec(`CREATE TABLE typed (i bigint, d decimal(8, 2), f double precision, c char(12), day date, at ` + w.pick("timestamptz", "timestamp NULL") +
		`, b ` + w.pick("bytea", "blob") + `, s text);
		INSERT INTO typed VALUES (-7, 1234.50, 1000000, '13800138000', '1987-03-31', '2026-03-31 23:30:00', ` + w.pick(`'\x00ff'`, "x'00ff'") + ", 'a\tb\\N\n'), " +
		`(NULL, NULL, NULL, NULL, NULL, NULL, '', '')`)
	w.table("typed", "i", "d", "f", "c", "day", "at", "b", "s")
	assert.Equal(w.t, [][]string{
		{"-7", "1234.50", "1000000", "13800138000", "1987-03-31", "2026-03-31 23:30:00" + w.pick("+00", ""), `\x00ff`, "a\tb\\N\n"},
		{null, null, null, null, null, null, `\x`, ""},
	}, w.preview("typed"))
	require.Empty(w.t, w.create(masking.Copy, "typed", "typed_copy").Failure)
	assert.Equal(w.t, w.query(w.admin, "SELECT * FROM typed"), w.query(w.admin, "SELECT * FROM typed_copy"))

	tens := mask.Mask{Method: mask.Generalize, To: mask.Multiple, Step: 10}
	for column, m := range map[string]mask.Mask{"i": tens, "d": tens, "f": tens, "c": lastFour, "day": coarse(mask.Year), "at": coarse(mask.Month), "b": lastFour} {
		w.hide("typed", column, m)
	}
	w.settle()
	want := []string{"-10", "1230", "1000000", "138****8000", "1987", "2026-03", "****", "a\tb\\N\n"}
	assert.Equal(w.t, want, w.preview("typed")[0])
	w.create(masking.View, "typed", "typed_view")
	assert.Equal(w.t, want, w.query(w.admin, "SELECT * FROM typed_view")[0])
}

func quotesNames(w *world) {
	const table, column = "\"o.d\"\"d`; --?\"", "a\"b`c'); ?%s"
	w.exec(`CREATE TABLE ` + table + ` ("select" int, "` + strings.ReplaceAll(column, `"`, `""`) + `" text); INSERT INTO ` + table + ` VALUES (1, '13800138000')`)
	w.table(table, "select", column)
	w.hide(table, column, lastFour)
	w.settle()
	want := [][]string{{"1", "138****8000"}}
	assert.Equal(w.t, want, w.preview(table))
	for kind, name := range map[masking.OutputKind]string{masking.View: "\"v.`\"\"'; ?\"", masking.Copy: "\"c.`\"\"'; ?\""} {
		w.create(kind, table, name)
		again := w.create(kind, table, name)
		require.Empty(w.t, again.Failure)
		assert.Equal(w.t, want, w.query(w.admin, "SELECT * FROM "+name))
		w.must(w.RemoveOutput(w.ctx, w.tenant, again.ID))
		assert.Error(w.t, lo.T2(w.admin.ExecContext(w.ctx, "SELECT * FROM "+name)).B)
	}
	for name, cause := range map[string]string{strings.Repeat("x", 64): "1 to 63 bytes", "a..b": "1 to 63 bytes", "a.b.c.d": "not the full name", " ": "empty"} {
		requireCode(w.t, lo.T2(w.tryCreate(masking.View, table, name)).B, catalog.CodeInvalid, cause)
	}
}

func writesCSV(w *world) {
	w.exec(`CREATE TABLE cells (n int, "=t" text, phone text); INSERT INTO cells VALUES
		(-1, '=1+1', '+8613800138000'), (NULL, '', NULL), (3, 'say "hi", 你好', 'x'), (4, 'a;=b', 'x'), (5, '-5', 'x'), (6, '@a` + "\n" + `b', 'x')`)
	w.table("cells", "n", "=t", "phone")
	w.hide("cells", "phone", lastFour)
	w.settle()
	file, err := w.export(masking.Request{Dataset: w.id("cells")})
	w.must(err)
	assert.Equal(w.t, `n,'=t,phone
-1,'=1+1,'+86****8000
,"",
3,"say ""hi"", 你好",****
4,"a;=b",****
5,'-5,****
6,"'@a
b",****
`, file)
	file, err = w.export(masking.Request{Dataset: w.id("cells"), Columns: []string{"phone", "n"}, Limit: 1})
	w.must(err)
	assert.Equal(w.t, "phone,n\n'+86****8000,-1\n", file)
	_, err = w.export(masking.Request{Dataset: w.id("cells"), Columns: []string{"nope"}})
	requireCode(w.t, err, catalog.CodeNotFound, `no column "nope"`)
}

// numbers is a subquery of the numbers from 0 to 9,999, as n.
const numbers = `(WITH d (n) AS (SELECT 0 UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6
	UNION SELECT 7 UNION SELECT 8 UNION SELECT 9) SELECT a.n + 10 * b.n + 100 * c.n + 1000 * e.n AS n FROM d a, d b, d c, d e) numbers`

func boundsPreviews(w *world) {
	long := "concat(repeat('字', 400), '-end')"
	w.exec("CREATE TABLE wide AS SELECT " + strings.Join(lo.Map([]string{"a", "b", "c", "d", "e", "f"}, func(name string, _ int) string {
		return long + " AS " + name
	}), ", ") + " FROM " + numbers + " WHERE n < 1000")
	w.table("wide", "a", "b", "c", "d", "e", "f")
	w.hide("wide", "a", lastFour)
	w.settle()
	preview, err := w.Preview(w.ctx, masking.Request{Dataset: w.id("wide"), Limit: 1000})
	w.must(err)
	assert.Equal(w.t, []string{"字字字****-end", strings.Repeat("字", 333) + "…"}, lo.FromSlicePtr(preview.Rows[0][:2]), "a value is cut after it is masked")
	assert.Len(w.t, preview.Rows, 821, "what fits into 4 MB")
	assert.True(w.t, preview.Truncated)

	for limit, truncated := range map[int64]bool{999: true, 1000: false} {
		preview, err = w.Preview(w.ctx, masking.Request{Dataset: w.id("wide"), Columns: []string{"a"}, Limit: limit})
		w.must(err)
		assert.Equal(w.t, []any{int(limit), truncated}, []any{len(preview.Rows), preview.Truncated})
	}
	_, err = w.Preview(w.ctx, masking.Request{Dataset: w.id("wide"), Limit: 1001})
	requireCode(w.t, err, catalog.CodeLimitExceeded, "limit of 1000")
}

func boundsRows(w *world) {
	// A row's few bytes of framing may count too. No value is above MySQL's own limit on a packet.
	half := "repeat('x', 32 * 1024 * 1024 - 50)"
	w.exec("CREATE VIEW large AS SELECT " + half + " AS a, " + half + " AS b, repeat('x', 101) AS c")
	w.table("large", "a", "b", "c")
	w.settle()
	assert.Len(w.t, w.preview("large", "a", "b"), 1)
	requireCode(w.t, lo.T2(w.tryPreview("large")).B, catalog.CodeLimitExceeded, "limit of 64 MB")
}

// failOn is an expression whose error quotes the value of a column.
func (e engine) failOn(column string) string {
	return e.pick(column+"::int", "UUID_TO_BIN("+column+")")
}

func quotesNoValue(w *world) {
	w.exec(`CREATE TABLE notes (s varchar(40)); INSERT INTO notes VALUES ('top secret'); CREATE VIEW broken AS SELECT ` + w.failOn("s") + ` AS n FROM notes`)
	rows, err := w.admin.QueryContext(w.ctx, "SELECT * FROM broken")
	if err == nil {
		defer rows.Close()
		rows.Next()
		err = rows.Err()
	}
	require.ErrorContains(w.t, err, "top secret")
	w.table("broken", "n")
	_, err = w.tryPreview("broken")
	assert.Equal(w.t, &catalog.Error{Code: catalog.CodeConflict, Message: "the source refused with the code " + w.pick("22P02", "1411") + "; its own log says why"}, err)

	w.table("gone", "n")
	requireCode(w.t, lo.T2(w.tryPreview("gone")).B, catalog.CodeConflict, "collect the source again")

	// A view can call a function that writes.
	w.exec(w.pick(`CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM notes; SELECT 1'`,
		`CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM notes; RETURN 1; END`) + `; CREATE VIEW wiping AS SELECT wipe() AS n`)
	w.table("wiping", "n")
	requireCode(w.t, lo.T2(w.tryPreview("wiping")).B, catalog.CodeConflict, w.pick("25006", "1792"))
	assert.Len(w.t, w.query(w.admin, "SELECT * FROM notes"), 1)
}

func allocatesLittle(w *world) {
	w.exec("CREATE TABLE many AS SELECT n, concat('name ', n) AS name, concat('1380013800', n) AS phone FROM " + numbers)
	w.table("many", "n", "name", "phone")
	for column, m := range map[string]mask.Mask{"n": hashed, "name": encrypted, "phone": lastFour} {
		w.hide("many", column, m)
	}
	w.settle()
	allocations := func(limit int64) int {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		rows, err := w.Export(w.ctx, masking.Request{Dataset: w.id("many"), Limit: limit}, func(string) io.Writer { return io.Discard })
		runtime.ReadMemStats(&after)
		w.must(err)
		require.Equal(w.t, limit, rows)
		return int(after.Mallocs - before.Mallocs)
	}
	few := allocations(1)
	// MySQL's driver puts each cell into an interface.
	assert.Less(w.t, float64(allocations(10_000)-few)/10_000, lo.Ternary(w.name == "postgres", 0.1, 3.1), "allocations for each row")
}

func joinsAcrossEngines(pg *world, mysql engine) {
	my := pg.on(mysql)
	pg.exec(`CREATE TABLE buyers (k integer, flag boolean, at timestamptz, code char(8), note text, bits bytea, ok boolean, price numeric);
		INSERT INTO buyers VALUES (42, true, '2026-03-14 09:30:00.5Z', 'ab', '你好', '\x00ff', true, 0.1), (43, false, NULL, 'cd', NULL, NULL, false, NULL)`)
	my.exec(`CREATE TABLE orders (k decimal(10, 2), flag boolean, at datetime(6), code varchar(8), k_text text);
		INSERT INTO orders VALUES (42, true, '2026-03-14 09:30:00.5', 'ab', '42')`)
	pg.table("buyers", "k", "flag", "at", "code", "note", "bits", "ok", "price")
	my.table("orders", "k", "flag", "at", "code", "k_text")
	for _, column := range []string{"k", "flag", "at", "code"} {
		pg.hide("buyers", column, hashed)
		my.hide("orders", column, hashed)
	}
	my.hide("orders", "k_text", hashed)
	pg.settle()
	buyer, order := pg.preview("buyers")[0], my.preview("orders")[0]
	assert.Regexp(pg.t, "^[0-9a-f]{32}$", buyer[0])
	assert.Equal(pg.t, append(buyer[:4:4], buyer[0]), order)

	copyTo := func(from, to *world, table, name string, version int) masking.Output {
		id, err := pg.CreateOutput(pg.ctx, masking.Output{
			Tenant: pg.tenant, Kind: masking.Copy, Input: from.id(table), Source: catalog.NewSourceID(pg.tenant, to.name), Name: to.prefix + name, PinnedKey: version,
		})
		pg.must(err)
		output := pg.finish(id)
		require.Empty(pg.t, output.Failure)
		return output
	}
	copyTo(pg, my, "buyers", "buyers_copy", 0)
	joined := func() [][]string {
		return my.query(my.admin, "SELECT b.note, hex(b.bits), b.ok, b.price = 0.1 FROM buyers_copy b JOIN orders_copy o ON o.k = b.k AND o.at = b.at")
	}
	lo.Must(pg.RotateKey(pg.ctx, pg.tenant, masking.Encryption))
	copyTo(my, my, "orders", "orders_copy", 0)
	assert.Equal(pg.t, [][]string{{"你好", "00FF", "1", "1"}}, joined(), "the key for encryption has no part in it")

	lo.Must(pg.RotateKey(pg.ctx, pg.tenant, masking.Hashing))
	assert.Equal(pg.t, 2, copyTo(my, my, "orders", "orders_copy", 0).Made.HashKey)
	assert.Empty(pg.t, joined())
	assert.Equal(pg.t, 1, copyTo(my, my, "orders", "orders_copy", 1).Made.HashKey)
	assert.Len(pg.t, joined(), 1)
	copyTo(my, pg, "orders", "orders_here", 1)
	assert.Equal(pg.t, [][]string{order}, pg.query(pg.admin, "SELECT * FROM orders_here"))

	rival := newWorld(pg.t, pg.db, pg.engine)
	rival.table("buyers", "k")
	rival.hide("buyers", "k", hashed)
	rival.settle()
	assert.NotEqual(pg.t, buyer[0], rival.preview("buyers", "k")[0][0], "each tenant has its own key")
}
