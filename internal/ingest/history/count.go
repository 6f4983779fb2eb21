package history

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// count adds a group's executions to its statement and to the datasets that it uses.
func (r *recording) count(g *group, views views) {
	for _, e := range g.executions {
		if g.Executions += e.count; g.FirstSeenAt.IsZero() || e.at.Before(g.FirstSeenAt) {
			g.FirstSeenAt = e.at
		}
		if !e.at.Before(g.LastSeenAt) {
			g.LastSeenAt, g.LastUser = e.at, e.user
		}
	}
	countsOf := r.countsOf
	if isOwn(g.Reading.SQL) {
		countsOf = uncounted
	}
	piped := g.pipes()
	for _, t := range r.touches(g.Reading.Uses, views) {
		reads := map[*Counts]burst{}
		for _, e := range g.executions {
			counts := countsOf(t.name, e.at, e.user)
			if t.Written {
				counts.Writes += e.count
			}
			if !t.Read {
				continue
			}
			reads[counts] = reads[counts].plus(burst{e.user, e.count, e.at, e.at})
			if oldest, bounded := g.Text.oldest(t.Use, e); bounded && !t.throughView {
				counts.Ages[usage.Age(oldest, e.at)] += e.count
			} else {
				counts.Unbounded += e.count
			}
		}
		for counts, b := range reads {
			counts.read(b.times, t.Columns, t.Complete)
			r.noteReads(t, b)
			if piped {
				counts.Piped += b.times
			}
		}
	}
}

var returning = regexp.MustCompile(`(?i)\b(returning|output)\b`)

// pipes reports whether all that a statement reads goes into what it writes, so that its caller sees none of it.
func (s *Statement) pipes() bool {
	step := lo.FromPtr(s.Reading.Step)
	feeds := func(ref catalog.DatasetRef) bool {
		return lo.SomeBy(step.Flows, func(flow report.Flow) bool {
			return lo.SomeBy(flow.Inputs, func(input report.Input) bool { return input.Ref == ref })
		})
	}
	return !s.Reading.Unread && lo.EveryBy(s.Reading.Uses, func(use Use) bool { return !use.Read || use.Written || feeds(use.Ref) }) &&
		!returning.MatchString(s.Text.Script)
}

// oldest returns the first day whose partition an execution can have read, or false if it may have read them all.
func (t Text) oldest(use Use, e execution) (time.Time, bool) {
	var days []time.Time
	for _, scan := range use.Scans {
		day, bounded := use.Calendar.Oldest(func(key string) (values []string) {
			for _, literal := range scan[key] {
				known := e.values.Of(literal)
				if known == nil {
					return nil
				}
				values = append(values, known...)
			}
			return values
		})
		if days = append(days, day); !bounded {
			return time.Time{}, false
		}
	}
	for _, input := range e.inputs {
		if t.operandRef(input) != use.Ref {
			continue
		}
		day, bounded := cmp.Or(use.Calendar, calendarOf(input.Least)).Oldest(func(key string) []string {
			return lo.Values(lo.PickBy(input.Least, func(given, _ string) bool { return strings.EqualFold(given, key) }))
		})
		if days = append(days, day); !bounded {
			return time.Time{}, false
		}
	}
	return lo.Earliest(days...), len(days) > 0
}

// access is one that has passed its check.
type access struct {
	usage.Access
	use Use
}

// admitAccesses rejects the bad accesses, and registers the datasets of the others.
func (r *recording) admitAccesses(ctx context.Context) error {
	for _, p := range r.parts {
		for i, a := range p.Accesses {
			if err := a.Check(r.Now); err != nil {
				p.receipt.Rejections = append(p.receipt.Rejections, usage.Rejection{Access: true, Index: i, Reason: err.Error()})
			} else if a.Reads+a.Writes > 0 {
				r.accesses = append(r.accesses, access{a, Use{
					Ref:  catalog.DatasetRef{Source: r.source, Name: a.Dataset},
					Read: a.Reads > 0, Written: a.Writes > 0, Columns: a.Columns, Complete: a.Columns != nil,
				}})
			}
		}
	}
	_, err := r.Registry.Register(ctx, lo.Uniq(lo.Map(r.accesses, func(a access, _ int) catalog.DatasetRef { return a.use.Ref }))...)
	return err
}

func (r *recording) countAccesses(views views) {
	for _, a := range r.accesses {
		r.saw(catalog.Instant(a.At), a.Reads+a.Writes)
		for _, t := range r.touches([]Use{a.use}, views) {
			counts := r.countsOf(t.name, a.At, a.User)
			if t.Written {
				counts.Writes += a.Writes
			}
			if t.Read {
				counts.Unbounded += a.Reads
				counts.read(a.Reads, t.Columns, t.Complete)
				r.noteReads(t, burst{a.User, a.Reads, a.At, a.At})
			}
		}
	}
}

func (r *recording) countsOf(name catalog.NameID, at time.Time, user string) *Counts {
	subject := Subject{Name: name, Day: usage.DayOf(at), User: user}
	counts := r.changes.Counts[subject]
	if counts == nil {
		counts = &Counts{Columns: map[string]int64{}, Ages: map[int]int64{}}
		r.changes.Counts[subject] = counts
	}
	return counts
}

func (c *Counts) read(times int64, columns []string, complete bool) {
	if c.Reads += times; !complete {
		c.Uncertain += times
	}
	for _, column := range columns {
		c.Columns[column] += times
	}
}

func (r *recording) columnKeys(use Use) []string {
	_, platform := r.Registry.Dataset(r.Registry.ID(use.Ref))
	return lo.Uniq(lo.Map(use.Columns, func(column string, _ int) string { return platform.ColumnKey(column) }))
}
