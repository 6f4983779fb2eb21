package pgsearch

import (
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/discovery"
)

// above narrows e to an expression that still matches every entry which scores more than bar, if any can.
func above(e discovery.Expr, bar int) (narrowed discovery.Expr, possible bool) {
	highest := maxScore(e)
	switch {
	case highest <= bar:
		return discovery.Expr{}, false
	case e.Op == discovery.Best:
		return anyAbove(e.Args, bar), true
	case e.Op == discovery.All:
		// Each argument must make up what the others cannot give. And one must beat the average, which is worth saying
		// only if each could otherwise fall short of it.
		narrowed.Op = discovery.All
		for _, arg := range e.Args {
			needed, _ := above(arg, bar-(highest-maxScore(arg)))
			narrowed.Args = append(narrowed.Args, needed)
		}
		if average := bar / len(e.Args); lo.EveryBy(narrowed.Args, func(arg discovery.Expr) bool { return minScore(arg) <= average }) {
			narrowed.Args = append(narrowed.Args, anyAbove(e.Args, average))
		}
		return narrowed, true
	default:
		return e, true
	}
}

func anyAbove(args []discovery.Expr, bar int) discovery.Expr {
	return discovery.Expr{Op: discovery.Best, Args: lo.FilterMap(args, func(arg discovery.Expr, _ int) (discovery.Expr, bool) {
		return above(arg, bar)
	})}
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

func maxScore(e discovery.Expr) int { return bound(e, lo.Max) }
func minScore(e discovery.Expr) int { return bound(e, lo.Min) }

func bound(e discovery.Expr, choose func([]int) int) int {
	bounds := lo.Map(e.Args, func(arg discovery.Expr, _ int) int { return bound(arg, choose) })
	return e.Points + lo.Ternary(e.Op == discovery.All, lo.Sum(bounds), choose(bounds))
}
