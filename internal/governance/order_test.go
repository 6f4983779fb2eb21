package governance_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

// TestLabelsDoNotDependOnOrder plays random histories in several orders, with the labeller at random distances behind,
// and compares each with a search from scratch that knows only what the history meant.
func TestLabelsDoNotDependOnOrder(t *testing.T) {
	db, inherited := pgtest.Open(t), 0
	for seed := range uint64(12) {
		s := newScenario(rand.New(rand.NewPCG(seed, 0)))
		expected := s.expected()
		inherited += lo.CountBy(expected, func(line string) bool { return !strings.Contains(line, " 0") })
		for order := range uint64(3) {
			w := newWorld(t, db, fmt.Sprintf("seed %d, order %d", seed, order))
			s.play(w, rand.New(rand.NewPCG(seed, 1+order)))
			require.Equal(t, expected, w.held(), "%s of\n%s", w.tenant, strings.Join(s.scripts, "\n"))
		}
	}
	require.Greater(t, inherited, 100, "the histories are too plain to prove anything")
}

var (
	tables  = []string{"t0", "t1", "t2", "t3", "t4"}
	columns = []string{"a", "b", "c"}
)

// scenario is chains of steps. Each chain keeps its order, and the chains interleave freely.
type scenario struct {
	random  *rand.Rand
	chains  [][]func(*world)
	scripts []string

	fills                  []fill
	set, stopped, rejected map[[2]string]bool // By place and classification.
}

// fill is one definition writing one column. from is empty if no values arrive.
type fill struct {
	from, to    string
	opens, ends int // Days. It ends on 0 if it is current.
}

func (s *scenario) add(steps ...func(*world)) { s.chains = append(s.chains, steps) }

func (s *scenario) pick(from []string) string { return from[s.random.IntN(len(from))] }

func (s *scenario) place() string { return s.pick(tables) + "." + s.pick(columns) }

func newScenario(random *rand.Rand) *scenario {
	s := &scenario{random: random, set: map[[2]string]bool{}, stopped: map[[2]string]bool{}, rejected: map[[2]string]bool{}}
	for _, table := range tables {
		s.add(func(w *world) {
			w.table(table, lo.Ternary(table == "t4", []string{"a", "b", "c", "email"}, columns)...)
		})
	}
	// Scripts also know t0 as "copy". For a while, t2 is taken for another name of t1.
	alias := func(edit func(*world) func(catalog.DatasetID, catalog.DatasetRef) error, table, name string) func(*world) {
		return func(w *world) { w.must(edit(w)(w.id(table), catalog.DatasetRef{Source: "db", Name: "d." + name})) }
	}
	s.add(alias(addAlias, "t0", "copy"))
	s.add(func(w *world) {
		alias(addAlias, "t1", "t2")(w)
		w.work(3)
		alias(removeAlias, "t1", "t2")(w)
	})
	s.add(func(w *world) { w.define(governance.ClassificationChange{Name: "x", Detector: new(detect.Email)}) })
	s.add(func(w *world) { w.define(governance.ClassificationChange{Name: "y", NamePattern: new("^b$")}) },
		func(w *world) { w.define(governance.ClassificationChange{Name: "y", NamePattern: new("")}) })
	for task := range 9 {
		s.addTask(fmt.Sprint("task", task))
	}
	s.addRulings()
	return s
}

func addAlias(w *world) func(catalog.DatasetID, catalog.DatasetRef) error {
	return func(id catalog.DatasetID, ref catalog.DatasetRef) error {
		return lo.T2(w.ingest.AddDatasetAlias(w.t.Context(), w.tenant, id, ref)).B
	}
}

func removeAlias(w *world) func(catalog.DatasetID, catalog.DatasetRef) error {
	return func(id catalog.DatasetID, ref catalog.DatasetRef) error {
		return lo.T2(w.ingest.RemoveDatasetAlias(w.t.Context(), w.tenant, id, ref)).B
	}
}

func (s *scenario) addTask(task string) {
	first, second := 1+s.random.IntN(5), 6+s.random.IntN(5)
	switch s.random.IntN(4) {
	case 0: // Its columns are known only once the schemas are.
		pair := s.random.Perm(4)
		from, to := tables[pair[0]], tables[pair[1]]
		for _, column := range columns {
			s.fills = append(s.fills, fill{from + "." + column, to + "." + column, first, 0})
		}
		s.add(s.script(task, first, fmt.Sprintf("INSERT INTO %s SELECT * FROM %s", to, from)))
	case 1:
		s.add(s.definition(task, first, second), func(w *world) { w.retire(task, second) })
	case 2:
		s.add(s.definition(task, first, second))
		s.add(s.definition(task, second, 0))
	default:
		s.add(s.definition(task, first, 0))
	}
}

func (s *scenario) script(task string, at int, sql string) func(*world) {
	s.scripts = append(s.scripts, fmt.Sprintf("%s on day %d: %s", task, at, sql))
	return func(w *world) { w.submit(task, at, sql) }
}

func (s *scenario) definition(task string, opens, ends int) func(*world) {
	pair := s.random.Perm(len(tables))
	from, to := tables[pair[0]], tables[pair[1]]
	var targets, values []string
	for _, i := range s.random.Perm(len(columns))[:2] {
		column := lo.Ternary(from == "t4" && len(values) == 0, "email", s.pick(columns))
		form := s.pick([]string{"%s", "%s", "LOWER(%s)", "MAX(%s)", "COUNT(%s)"})
		targets, values = append(targets, columns[i]), append(values, fmt.Sprintf(form, column))
		s.fills = append(s.fills, fill{lo.Ternary(form == "COUNT(%s)", "", from+"."+column), to + "." + columns[i], opens, ends})
	}
	spelled := lo.Ternary(from == "t0" && s.random.IntN(2) == 0, "copy", from)
	return s.script(task, opens, fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM %s AS day%d WHERE %s > 0",
		to, strings.Join(targets, ", "), strings.Join(values, ", "), spelled, opens, s.pick(columns)))
}

// addRulings has stewards label and stop columns, and take some of it back.
func (s *scenario) addRulings() {
	used := map[[2]string]bool{}
	for i := range 12 {
		place, class := s.place(), s.pick([]string{"x", "y"})
		key := [2]string{place, class}
		if used[key] {
			continue
		}
		used[key] = true
		do := func(w *world) { w.must(w.Classify(w.t.Context(), w.tenant, w.act(place, class))) }
		undo := func(w *world) { w.must(w.Unclassify(w.t.Context(), w.tenant, w.act(place, class))) }
		standing := s.set
		if i%3 == 2 {
			do = func(w *world) { w.must(w.StopLabel(w.t.Context(), w.tenant, w.act(place, class), "hashed")) }
			undo = func(w *world) { w.must(w.ResumeLabel(w.t.Context(), w.tenant, w.act(place, class))) }
			standing = s.stopped
		}
		if standing[key] = s.random.IntN(2) == 0; standing[key] {
			s.add(do)
		} else {
			s.add(do, undo)
		}
	}
	if s.random.IntN(4) == 0 {
		s.rejected[[2]string{"t4.email", "x"}] = true
		s.add(func(w *world) { w.must(w.RejectDetection(w.t.Context(), w.tenant, w.act("t4.email", "x"), "")) })
	}
}

func (s *scenario) play(w *world, random *rand.Rand) {
	for _, table := range tables {
		w.table(table)
	}
	w.define(governance.ClassificationChange{Name: "x"})
	w.define(governance.ClassificationChange{Name: "y"})
	for chains := slices.Clone(s.chains); len(chains) > 0; {
		i := random.IntN(len(chains))
		chains[i][0](w)
		if chains[i] = chains[i][1:]; len(chains[i]) == 0 {
			chains = slices.Delete(chains, i, i+1)
		}
		if random.IntN(2) == 0 {
			w.work(1 + random.IntN(6))
		}
	}
}

// expected searches breadth-first from the labels that were set, and then from the detection.
func (s *scenario) expected() (lines []string) {
	standing := lo.Reject(s.fills, func(f fill, _ int) bool {
		return f.ends != 0 && lo.SomeBy(s.fills, func(later fill) bool { return later.to == f.to && later.opens >= f.ends })
	})
	seen := map[[2]string]bool{}
	spread := func(frontier [][2]string, doubt string) {
		for depth := 0; len(frontier) > 0; depth++ {
			var next [][2]string
			for _, at := range frontier {
				if seen[at] {
					continue
				}
				seen[at], lines = true, append(lines, fmt.Sprintf("%s %s %d%s", at[0], at[1], depth, doubt))
				for _, f := range standing {
					if to := [2]string{f.to, at[1]}; f.from == at[0] && !s.stopped[to] {
						next = append(next, to)
					}
				}
			}
			frontier = next
		}
	}
	spread(lo.Keys(lo.PickByValues(s.set, []bool{true})), "")
	spread(lo.Without([][2]string{{"t4.email", "x"}}, lo.Keys(s.rejected)...), "?")
	slices.Sort(lines)
	return lines
}
