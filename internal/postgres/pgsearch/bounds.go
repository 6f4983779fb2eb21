package pgsearch

import (
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/discovery"
)

// above narrows e to an expression that still matches every entry which scores more than bar, if any can. Unlike
// Expr.Above it changes scores, as it adds a condition for the index: in a sum, one argument must beat the average.
func above(e discovery.Expr, bar int) (narrowed discovery.Expr, possible bool) {
	narrowed, possible = e.Above(bar)
	return withAverage(narrowed, bar), possible
}

func withAverage(e discovery.Expr, bar int) discovery.Expr {
	if e.Args == nil {
		return e
	}
	narrowed := discovery.Expr{Op: e.Op, Args: lo.Map(e.Args, func(arg discovery.Expr, _ int) discovery.Expr {
		return withAverage(arg, bar-lo.Ternary(e.Op == discovery.All, e.MaxScore()-arg.MaxScore(), 0))
	})}
	// That is worth saying only if each could otherwise fall short of it.
	if average := bar / len(e.Args); e.Op == discovery.All && lo.EveryBy(e.Args, func(arg discovery.Expr) bool { return arg.MinScore() <= average }) {
		anyOne, _ := above(discovery.Expr{Op: discovery.Best, Args: e.Args}, average)
		narrowed.Args = append(narrowed.Args, anyOne)
	}
	return narrowed
}

// topScores are the highest few that an entry can have without having the query for its name, from the top down.
func topScores(match discovery.Expr, few int) []int {
	match.Args = lo.Reject(match.Args, func(arg discovery.Expr, _ int) bool { return arg.Args == nil && discovery.IsHash(arg.Term) })
	return highestScores(match, few)
}

func highestScores(e discovery.Expr, few int) []int {
	scores := lo.Ternary(e.Op == discovery.Best, nil, []int{0})
	for _, arg := range e.Args {
		if ofArg := highestScores(arg, few); e.Op == discovery.All {
			scores = lo.CrossJoinBy2(scores, ofArg, func(a, b int) int { return a + b })
		} else {
			scores = append(scores, ofArg...)
		}
		slices.SortFunc(scores, func(a, b int) int { return b - a })
		scores = lo.Slice(slices.Compact(scores), 0, few)
	}
	return lo.Map(scores, func(score, _ int) int { return score + e.Points })
}
