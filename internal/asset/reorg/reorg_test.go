package reorg_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/asset/reorg"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

type selector = ownership.Selector

func requireConflict(t *testing.T, err error, cause string) {
	t.Helper()
	require.ErrorContains(t, err, cause)
	require.Equal(t, catalog.CodeConflict, catalog.CodeOf(err))
}

func TestReorganisations(t *testing.T) {
	t.Parallel()
	db := pgtest.Open(t, postgres.WithTracer(counter{}))
	for name, test := range map[string]func(*testing.T, *postgres.DB){
		"a split divides rules, for later datasets too": testSplitDividesRules,
		"a renamed table goes by its new name":          testRenamedTable,
		"a preview that is out of date is refused":      testStalePreview,
		"only one of two rivals is applied":             testRivals,
		"an undo names later changes":                   testUndoConflicts,
		"an undo minds a later merge":                   testUndoUnderLaterMerge,
		"an undo makes no cycle":                        testUndoCycle,
		"statements do not grow with assets":            testStatementCount,
		"random sequences are undone exactly":           testRandomSequences,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, db)
		})
	}
}

func testSplitDividesRules(t *testing.T, db *postgres.DB) {
	w := newWorld(t, db, "s.pay", "s.pay_v2", "s.pay_tmp", "s.cart_v2", "t.pay_v2")
	w.rule("scratch", "c", selector{Pattern: "*_tmp"})
	w.rule("versions", "a", selector{Database: "s", Pattern: "*_v?"})
	w.rule("others", "b", selector{Pattern: "*"})
	id := w.do(w.split("a", "", reorg.Part{Team: "pay", Datasets: selector{Pattern: "pay*"}}, reorg.Part{Team: "b", Datasets: selector{Database: "t"}}))
	w.tables("s.pay_v3", "s.user_v3")
	assert.Equal(t, "s.cart_v2:a s.pay:b s.pay_tmp:c s.pay_v2:pay s.pay_v3:pay s.user_v3:a t.pay_v2:b", w.held())

	w.must(w.undo(id, false))
	assert.Equal(t, "s.cart_v2:a s.pay:b s.pay_tmp:c s.pay_v2:a s.pay_v3:a s.user_v3:a t.pay_v2:b", w.held())
	assert.Empty(t, w.lines(`SELECT name FROM owners WHERE tenant = $1 AND name = 'pay'`))
}

func testRenamedTable(t *testing.T, db *postgres.DB) {
	w := newWorld(t, db)
	w.submit("create", "CREATE TABLE s.old (id INT); CREATE TABLE s.tmp (id INT)")
	w.rule("scratch", "c", selector{Pattern: "tmp*"})
	w.rule("payments", "b", selector{Pattern: "pay*"})
	w.assign("a", "s.old")
	w.submit("rename", "RENAME TABLE s.old TO s.pay; RENAME TABLE s.tmp TO s.kept")
	assert.Equal(t, "s.pay:a", w.held(), "an assignment comes along, and what a rule gave does not")
	w.do(w.split("a", "", reorg.Part{Team: "pay", Datasets: selector{Pattern: "pay*"}}))
	assert.Equal(t, "s.pay:pay", w.held())
}

func testStalePreview(t *testing.T, db *postgres.DB) {
	w := newWorld(t, db, "s.one", "s.two", "r.one")
	w.assign("a", "s.one")
	w.rule("r", "a", selector{Database: "r"})
	for _, step := range []struct {
		cause  string
		change func()
	}{
		{"the assets", func() { w.assign("a", "s.two") }},
		{"the assets", func() { w.tables("r.two") }},
		{"the assets", func() { w.assign("b", "s.one") }},
		{"the rules", func() { w.rule("empty", "a", selector{Database: "none"}) }},
		{"their members", func() { w.load("name,kind,parent\ndee,person,a\n") }},
		{`"b" has left`, func() { w.load("name,kind,left\nb,team,2020-01-01\n") }},
	} {
		id := w.plan(w.merge("b", "a"))
		step.change()
		before := w.state()
		requireConflict(t, w.apply(id), step.cause)
		require.Equal(t, before, w.state())
	}
	id := w.plan(w.merge("c", "a"))
	w.assign("cy", "s.two")
	w.tables("s.three")
	w.must(w.apply(id)) // Those changes are not its concern.
}

func testRivals(t *testing.T, db *postgres.DB) {
	w := newWorld(t, db, "s.one")
	w.assign("a", "s.one")
	ids, errs := []catalog.ReorganisationID{w.plan(w.merge("b", "a")), w.plan(w.merge("c", "a"))}, make([]error, 2)
	var rivals sync.WaitGroup
	for i, id := range ids {
		rivals.Go(func() { errs[i] = w.apply(id) })
	}
	rivals.Wait()
	winner := slices.Index(errs, nil)
	require.NotEqual(t, -1, winner)
	requireConflict(t, errs[1-winner], "since the preview")
	assert.Equal(t, "s.one:"+[]string{"b", "c"}[winner], w.held())
}

func testUndoConflicts(t *testing.T, db *postgres.DB) {
	w := newWorld(t, db, "s.one", "s.two", "s.three", "r.one")
	w.assign("a", "s.one", "s.two")
	w.rule("r", "a", selector{Database: "r"})
	id := w.do(w.split("a", "b", reorg.Part{Team: "new", Datasets: selector{Database: "s"}, Members: w.owners("ann")}))
	w.unassign("new", "s.one")
	w.assign("c", "s.one")
	w.assign("new", "s.three")
	w.do(w.move("bob", "c"))
	w.rule("r", "c", selector{Database: "r"})

	before := w.state()
	err := w.undo(id, false)
	leftovers := []string{
		`"bob" has been moved again`, `the rule "r" has been changed`, `the owners of 1 asset have changed again: s.one`,
		`the new team "new" has 1 dataset of its own by now`,
	}
	requireConflict(t, err, strings.Join(leftovers, "\n"))
	require.Equal(t, before, w.state())

	w.must(w.undo(id, true))
	assert.Equal(t, "r.one:c s.one:c s.three:new s.two:a", w.held())
	assert.Equal(t, []string{"ann", "sub"}, w.lines(`SELECT name FROM owners WHERE tenant = $1 AND parent_id = $2 ORDER BY 1`, w.owner("a")))
	stored, err := w.store.Reorganisations(t.Context(), w.tenant, []catalog.ReorganisationID{id})
	w.must(err)
	assert.Equal(t, leftovers, stored[id].Leftovers)
}

// Taking b's role away would also take what it has since got from c.
func testUndoUnderLaterMerge(t *testing.T, db *postgres.DB) {
	w := newWorld(t, db, "s.one")
	w.assign("a", "s.one")
	w.assign("c", "s.one")
	first, second := w.do(w.merge("b", "a")), w.do(w.merge("b", "c"))
	requireConflict(t, w.undo(first, false), "s.one")
	w.must(w.undo(second, false))
	w.must(w.undo(first, false))
	assert.Equal(t, "s.one:a s.one:c", w.held())

	// It is the order of applying that counts, and not that of planning.
	w.assign("b", "s.one")
	second = w.plan(w.merge("b", "c"))
	w.unassign("b", "s.one")
	first = w.do(w.merge("b", "a"))
	w.must(w.apply(second))
	requireConflict(t, w.undo(first, false), "s.one")
}

func testUndoCycle(t *testing.T, db *postgres.DB) {
	w := newWorld(t, db)
	id := w.do(w.move("sub", "ops"))
	w.do(w.move("a", "sub"))
	requireConflict(t, w.undo(id, false), `"sub" cannot go back below "a", which is now below it`)
	w.must(w.undo(id, true))
	assert.Equal(t, []string{"sub"}, w.lines(`SELECT name FROM owners WHERE tenant = $1 AND parent_id = $2 AND name = 'sub'`, w.owner("ops")))
}

func testStatementCount(t *testing.T, db *postgres.DB) {
	count := func(assets int) (statements int64) {
		t.Run(fmt.Sprint(assets), func(t *testing.T) {
			w := newWorld(t, db, slices.Concat(numbered("s.t%d", assets), numbered("r.t%d", assets))...)
			w.assign("a", numbered("s.t%d", assets)...)
			w.rule("r", "a", selector{Database: "r"})
			var counted atomic.Int64
			ctx := context.WithValue(t.Context(), counter{}, &counted)
			id, err := w.reorgs.Plan(ctx, w.tenant, w.split("a", "b", reorg.Part{Team: "new", Datasets: selector{Pattern: "*1"}}), "")
			w.must(err)
			w.must(w.reorgs.Apply(ctx, w.tenant, id, ""))
			require.Equal(t, 2*assets/10, strings.Count(w.held(), ":new"))
			w.must(w.reorgs.Undo(ctx, w.tenant, id, false, ""))
			statements = counted.Load()
		})
		return statements
	}
	few := count(10)
	assert.Positive(t, few)
	assert.Equal(t, few, count(1200))
}

// Each step must mark for search all that it changes, history must have every state, and each undo must restore one.
func testRandomSequences(t *testing.T, db *postgres.DB) {
	_, err := db.Pool().Exec(t.Context(), `INSERT INTO consumers (name, follows) VALUES ('search', 'dataset')`)
	require.NoError(t, err)
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(from ...string) string { return from[random.IntN(len(from))] }
			team := func() string { return pick("a", "b", "c", "sub", "eng") }
			part := func() selector { return selector{Database: pick("", "s", "r"), Pattern: pick("*1", "t?", "*2", "*")} }
			tables := slices.Concat(numbered("s.t%d", 13), numbered("r.t%d", 13))
			w := newWorld(t, db, tables...)
			for i := range 20 {
				role := governance.Role(pick("TECHNICAL", "TECHNICAL", "STEWARD"))
				w.must(w.governs.AssignOwner(t.Context(), w.tenant, w.targets([]string{pick(tables[5:18]...)}), w.owner(pick(team(), team(), "ann")), role))
				if i < 4 {
					w.rule(fmt.Sprint("rule", i), pick(team(), team(), "ann"), part())
				}
			}
			history := map[string][]string{}
			step := func(do func() error) {
				w.lines(`DELETE FROM outbox WHERE tenant = $1 RETURNING ''`)
				before := strings.Fields(w.held())
				w.must(do())
				lost, gained := lo.Difference(before, strings.Fields(w.held()))
				marked := w.lines(`SELECT d.name FROM outbox o JOIN datasets d ON d.id = o.entity_id WHERE o.tenant = $1 AND consumer = 'search'`)
				require.Subset(t, marked, lo.Map(append(lost, gained...), func(held string, _ int) string { return strings.Split(held, ":")[0] }))
				rows, at := w.heldNow()
				history[at] = rows
			}

			var ids []catalog.ReorganisationID
			var states [][]string
			for tries := 0; len(ids) < 4; tries++ {
				require.Less(t, tries, 100)
				id, err := w.reorgs.Plan(t.Context(), w.tenant, []reorg.Request{
					w.move(team(), team()), w.merge(team(), team(), team()),
					w.split(team(), pick("", "rest", team()), reorg.Part{Team: pick("x", team()), Datasets: part()}, reorg.Part{Team: "y", Datasets: part()}),
					{Kind: reorg.HandOver, Subjects: w.owners("ann"), Target: w.owner(pick("bob", team()))},
				}[random.IntN(4)], "")
				if catalog.CodeOf(err) == catalog.CodeInvalid || catalog.CodeOf(err) == catalog.CodeConflict {
					continue
				}
				w.must(err)
				ids, states = append(ids, id), append(states, w.state())
				step(func() error { return w.apply(id) })
				require.NotEqual(t, lo.LastOrEmpty(states), w.state())
				require.Empty(t, w.lines(`SELECT w.name FROM ownerships o JOIN owners w ON w.id = o.owner_id WHERE o.tenant = $1 AND left_at IS NOT NULL`))
			}
			for i, id := range slices.Backward(ids) {
				step(func() error { return w.undo(id, false) })
				require.Equal(t, states[i], w.state())
			}
			for at, rows := range history {
				require.Equal(t, rows, w.heldAt(at))
			}
		})
	}
}

// counter counts statements in a number that their context holds under this same type.
type counter struct{}

func (counter) TraceQueryStart(ctx context.Context, _ *pgx.Conn, query pgx.TraceQueryStartData) context.Context {
	if count, ok := ctx.Value(counter{}).(*atomic.Int64); ok && !strings.Contains(query.SQL, "FROM pg_type") { // A new connection loads its types.
		count.Add(1)
	}
	return ctx
}

func (counter) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}
