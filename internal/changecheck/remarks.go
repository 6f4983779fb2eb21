package changecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// remarkOn makes a change of a statement of the files that has a problem of its own.
func (c *check) remarkOn(s step, p *problem) {
	if p == nil {
		return
	}
	summary := "run " + lo.Ellipsis(strings.Join(strings.Fields(lo.Substring(s.SQL, 0, 400)), " "), 80)
	c.remarks = append(c.remarks, &change{at: s.at, kind: RunStatement, summary: summary, findings: []Finding{p.at(s.site(), nil)}})
}

// remarkOnRules makes a change of each rule.
func (c *check) remarkOnRules(s step, rules []sqllineage.Rule) {
	for _, rule := range lo.Uniq(rules) {
		t := s.table(rule.Table)
		if !t.before.exists && !t.origin.before.exists {
			continue
		}
		ch := &change{at: s.at, kind: Constrain, table: t, newKey: t.key(rule.Column), rule: rule.Kind}
		ch.summary = fmt.Sprintf(map[sqllineage.RuleKind]string{
			sqllineage.RuleRequired:       "require a value for %s",
			sqllineage.RuleDefaultDropped: "leave %s without a default",
			sqllineage.RuleConstraint:     "add a constraint on %s",
			sqllineage.RuleOther:          "alter %s beyond its columns",
		}[rule.Kind], ch.column())
		c.remarks = append(c.remarks, ch)
	}
}

// remarkOnScripts makes changes of the rules that the scripts among the files gain, and of what they no longer write.
func (c *check) remarkOnScripts() {
	written := map[column]bool{}
	for _, r := range c.readers.proposed {
		known := lo.CountValues(lo.FlatMap(r.recordedSteps(), func(s step, _ int) []sqllineage.Rule { return s.Rules }))
		for _, s := range r.steps(r.Resolve(r.after())) {
			c.remarkOnRules(s, lo.Filter(s.Rules, func(rule sqllineage.Rule, _ int) bool {
				known[rule]--
				return known[rule] < 0
			}))
			s.noteFeedings()
			for _, w := range s.written() {
				written[w] = true
			}
		}
	}
	for _, r := range c.readers.proposed {
		c.remarkOnStops(r, written)
	}
}

// written returns the columns that a statement fills, and with wholeTable the tables that it adds rows to or defines.
func (s step) written() (all []column) {
	for _, t := range s.targets() {
		if t.table != nil && (len(t.keys)+len(t.doubtful) > 0 || s.Kind != sqllineage.KindTruncate && s.Kind != sqllineage.KindDelete) {
			for _, key := range t.keys {
				all = append(all, column{t.table, key})
			}
			if s.Kind != sqllineage.KindUpdate {
				all = append(all, column{t.table, wholeTable})
			}
		}
	}
	return all
}

func (c *check) remarkOnStops(r *reader, written map[column]bool) {
	stopped := lo.Filter(lo.Uniq(lo.FlatMap(r.recordedSteps(), func(s step, _ int) []column { return s.written() })), func(w column, _ int) bool {
		key := lo.Ternary(w.key == wholeTable, wholeTable, w.table.successor(w.key))
		gone := !w.table.after.exists || key == "" && w.key != wholeTable || w.table.migrated && w.table.after.view
		return !gone && !written[column{w.table, key}]
	})
	for _, w := range stopped {
		if w.key == wholeTable || !slices.Contains(stopped, column{w.table, wholeTable}) {
			c.remarks = append(c.remarks, &change{
				at: Place{File: r.file.Path, Line: 1}, kind: StopWriting, summary: "stop writing " + w.String(),
				table: w.table, key: w.key, newKey: w.table.successor(w.key),
			})
		}
	}
}
