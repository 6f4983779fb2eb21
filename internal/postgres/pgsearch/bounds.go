package pgsearch

import (
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/discovery"
)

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
