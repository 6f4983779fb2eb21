package discovery

import "github.com/samber/lo"

// Above leaves out the alternatives that no entry needs to score more than bar, and reports whether any entry can. Those
// that do keep their scores.
func (e Expr) Above(bar int) (narrowed Expr, possible bool) {
	if e.MaxScore() <= bar {
		return Expr{}, false
	}
	if e.Args == nil {
		return e, true
	}
	bars := e.barsOfArgs(bar)
	return Expr{Op: e.Op, Args: lo.FilterMap(e.Args, func(arg Expr, i int) (Expr, bool) { return arg.Above(bars[i]) })}, true
}

// barsOfArgs returns what each argument must beat for e to beat bar. In a sum, it must make up what the others cannot give.
func (e Expr) barsOfArgs(bar int) []int {
	highest := e.MaxScore()
	return lo.Map(e.Args, func(arg Expr, _ int) int { return bar - lo.Ternary(e.Op == All, highest-arg.MaxScore(), 0) })
}

// Candidates is narrower than Above, and still matches every entry that scores more than bar. It changes scores, as it adds
// a condition for an index: in a sum, one argument must beat the average.
func (e Expr) Candidates(bar int) (narrowed Expr, possible bool) {
	narrowed, possible = e.Above(bar)
	return narrowed.withAverage(bar), possible
}

func (e Expr) withAverage(bar int) Expr {
	if len(e.Args) == 0 {
		return e
	}
	bars := e.barsOfArgs(bar)
	narrowed := Expr{Op: e.Op, Args: lo.Map(e.Args, func(arg Expr, i int) Expr { return arg.withAverage(bars[i]) })}
	// That is worth saying only if each could otherwise fall short of it.
	if average := bar / len(e.Args); e.Op == All && lo.EveryBy(e.Args, func(arg Expr) bool { return arg.minScore() <= average }) {
		anyOne, _ := Expr{Op: Best, Args: e.Args}.Candidates(average)
		narrowed.Args = append(narrowed.Args, anyOne)
	}
	return narrowed
}

// MaxScore is the most that an entry can score.
func (e Expr) MaxScore() int { return e.bound(lo.Max) }

// minScore is the least that a matching entry can score.
func (e Expr) minScore() int { return e.bound(lo.Min) }

func (e Expr) bound(choose func([]int) int) int {
	bounds := lo.Map(e.Args, func(arg Expr, _ int) int { return arg.bound(choose) })
	return e.Points + lo.Ternary(e.Op == All, lo.Sum(bounds), choose(bounds))
}
