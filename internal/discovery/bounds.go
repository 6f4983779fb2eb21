package discovery

import "github.com/samber/lo"

// Above leaves out the alternatives that no entry needs to score more than bar, and reports whether any entry can. Those
// that do keep their scores.
func (e Expr) Above(bar int) (narrowed Expr, possible bool) {
	highest := e.MaxScore()
	if highest <= bar {
		return Expr{}, false
	}
	if e.Args == nil {
		return e, true
	}
	return Expr{Op: e.Op, Args: lo.FilterMap(e.Args, func(arg Expr, _ int) (Expr, bool) {
		// In a sum, each argument must make up what the others cannot give.
		return arg.Above(bar - lo.Ternary(e.Op == All, highest-arg.MaxScore(), 0))
	})}, true
}

// MaxScore is the most that an entry can score.
func (e Expr) MaxScore() int { return e.bound(lo.Max) }

// MinScore is the least that a matching entry can score.
func (e Expr) MinScore() int { return e.bound(lo.Min) }

func (e Expr) bound(choose func([]int) int) int {
	bounds := lo.Map(e.Args, func(arg Expr, _ int) int { return arg.bound(choose) })
	return e.Points + lo.Ternary(e.Op == All, lo.Sum(bounds), choose(bounds))
}
