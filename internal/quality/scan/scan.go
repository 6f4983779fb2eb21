// Package scan turns quality rules into SQL, and a source's answers into verdicts. It holds all that the engines have
// in common, so that a rule gives the same verdict on each; a [Dialect] holds the rest.
package scan

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/deadline"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// Check is a rule that is ready to run.
type Check struct {
	Kind    quality.Kind
	Columns []string
	Spec

	// Referenced is the table that Spec.Reference names.
	Referenced connection.Table
	// Earlier has the row counts that a rule on drift measured last, the latest first.
	Earlier []int64
}

// Scanner runs checks on one table. Each scan has a session and a time limit of its own.
type Scanner struct {
	Table     connection.Table
	Open      func(context.Context) (Session, error)
	TimeLimit time.Duration
	Now       time.Time
}

// Run returns an outcome for each check, in order. Checks that read only this table share one scan, or two if only some
// ask for the newest partition. What keeps one from running is its own error, and spoils no other.
func (s Scanner) Run(ctx context.Context, checks []Check) []Outcome {
	s.Open = untilItFails(s.Open)
	outcomes := make([]Outcome, len(checks))
	scans := lo.PartitionBy(lo.Range(len(checks)), func(i int) int {
		switch c := checks[i]; {
		case c.Kind == quality.Reference || c.Kind == quality.CustomSQL:
			return i
		case c.NewestPartition:
			return -1
		default:
			return -2
		}
	})
	for _, members := range scans {
		found := s.scan(ctx, lo.Map(members, func(i, _ int) Check { return checks[i] }))
		for n, i := range members {
			outcomes[i] = found[n]
		}
	}
	return outcomes
}

// untilItFails tries no more after an error. Or each scan would wait for a source that is gone, and a wrong password
// would be tried often enough to lock its account.
func untilItFails(open func(context.Context) (Session, error)) func(context.Context) (Session, error) {
	var failure error
	return func(ctx context.Context) (Session, error) {
		if failure != nil {
			return nil, failure
		}
		session, err := open(ctx)
		failure = deadline.Cause(ctx, err)
		return session, failure
	}
}

func (s Scanner) scan(ctx context.Context, checks []Check) []Outcome {
	var measures []*measure
	err := s.within(ctx, checks[0].NewestPartition, func(ctx context.Context, t *table) error {
		measures = lo.Map(checks, func(c Check, _ int) *measure { return t.measure(ctx, c) })
		t.take(ctx, lo.Filter(measures, func(m *measure, _ int) bool { return m.err == nil }))
		return nil
	})
	return lo.Map(checks, func(_ Check, i int) Outcome {
		if err != nil {
			return Errored(err)
		}
		return measures[i].outcome()
	})
}

// FailingRows returns what follows FROM in a query for the rows that break a check. The table's columns can be named
// there without a qualifier.
func (s Scanner) FailingRows(ctx context.Context, c Check) (from string, err error) {
	if !HasFailingRows(c.Kind) {
		return "", catalog.Invalid("a rule of the kind %s has no failing rows to show", c.Kind)
	}
	err = s.within(ctx, c.NewestPartition, func(ctx context.Context, t *table) error {
		m := t.measure(ctx, c)
		from = m.failing
		return m.err
	})
	return from, err
}

// HasFailingRows reports whether a kind of rule is broken by rows of its table. What custom SQL returns is no such row,
// and nothing says how to mask it.
func HasFailingRows(kind quality.Kind) bool { return judgesRows(kind) && kind != quality.CustomSQL }

// within runs use on the table as it is now, in a new session and under the time limit.
func (s Scanner) within(ctx context.Context, newest bool, use func(context.Context, *table) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.TimeLimit, catalog.LimitExceeded("the source gave no answer within the limit of %s", s.TimeLimit))
	defer cancel()
	session, err := s.Open(ctx)
	if err != nil {
		return deadline.Cause(ctx, err)
	}
	defer session.Close()
	t, err := describe(ctx, session, s.Table)
	if err == nil && newest {
		err = t.narrowToNewest(ctx)
	}
	if err == nil {
		t.now = s.Now
		err = use(ctx, t)
	}
	return deadline.Cause(ctx, err)
}

// take fills in measures with one query. If the source refuses that, it halves them until the cause stands alone.
func (t *table) take(ctx context.Context, measures []*measure) {
	if len(measures) == 0 {
		return
	}
	aggregates := lo.Uniq(lo.FlatMap(measures, func(m *measure, _ int) []string { return m.aggregates }))
	values, err := t.aggregate(ctx, aggregates, measures[0].from)
	if len(measures) > 1 && catalog.CodeOf(err) == catalog.CodeConflict {
		if _, unreadable := t.hasRows(ctx, t.rows); unreadable == nil {
			t.take(ctx, measures[:len(measures)/2])
			t.take(ctx, measures[len(measures)/2:])
			return
		}
	}
	for _, m := range measures {
		m.err, m.values = err, lo.Map(m.aggregates, func(a string, _ int) *string { return values[a] })
	}
}
