package pgsearch

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/discovery"
)

// sharesLast is how long the shares of terms are used before they are read again.
const sharesLast = time.Minute

// shares are the parts of all entries that have each of the commonest terms, by PostgreSQL's statistics. Like the index,
// they span tenants. They only choose the quicker of two ways to the same hits, so they may be stale or missing.
type shares struct {
	byTerm map[string]float64
	readAt time.Time
}

func (s *Store) shares(ctx context.Context) (*shares, error) {
	if known := s.lastShares.Load(); known != nil && time.Since(known.readAt) < sharesLast {
		return known, nil
	}
	read := &shares{byTerm: map[string]float64{}, readAt: time.Now()}
	rows, _ := s.db.ReadPool(ctx).Query(ctx, `
		SELECT term, share FROM pg_stats, unnest(most_common_elems::text::text[], most_common_elem_freqs) AS common (term, share)
		WHERE schemaname = current_schema() AND tablename = 'search_entries' AND attname = 'terms' AND term IS NOT NULL`)
	var term string
	var share float64
	if _, err := pgx.ForEachRow(rows, []any{&term, &share}, func() error { read.byTerm[term] = share; return nil }); err != nil {
		return nil, err
	}
	s.lastShares.Store(read)
	return read, nil
}

// of estimates the part of all entries that e matches, and errs on the low side.
func (s *shares) of(e discovery.Expr) float64 {
	args := lo.Map(e.Args, func(arg discovery.Expr, _ int) float64 { return s.of(arg) })
	switch e.Op {
	case discovery.All:
		return lo.Product(args)
	case discovery.Best:
		return lo.Max(args)
	default:
		return s.byTerm[e.Term]
	}
}

// split parts the clauses that the index is to look up from those that at least a share of all entries match. To use one
// of these, the index would unpack more entries than it rules out. The rarest clause is always looked up.
func (s *shares) split(clauses []discovery.Expr, share float64) (rare, common []discovery.Expr) {
	rarest := lo.Min(lo.Map(clauses, func(clause discovery.Expr, _ int) float64 { return s.of(clause) }))
	return lo.FilterReject(clauses, func(clause discovery.Expr, _ int) bool { return s.of(clause) < share || s.of(clause) == rarest })
}
