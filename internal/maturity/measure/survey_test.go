package measure_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
)

// The one pass for all teams must agree with the definition of a scope, applied to each team and dataset in turn.
func TestScopesAreAsDefined(t *testing.T) {
	described := measure.Named("described")
	for seed := range uint64(300) {
		s := randomSurvey(rand.New(rand.NewPCG(seed, 0)))
		tallies := s.Tallies()
		for team := range s.Owners {
			scope := lo.Filter(s.Datasets, func(d measure.Dataset, _ int) bool { return inScope(s, team, d) })
			short := lo.FilterMap(scope, func(d measure.Dataset, _ int) (catalog.DatasetID, bool) { return d.ID, !d.Facts.Has(measure.Described) })
			require.Equal(t, measure.Reading{Total: len(scope), Passing: len(scope) - len(short)}, tallies[team].Read(described), "seed %d", seed)
			require.ElementsMatch(t, short, s.Shortfall(team, described), "seed %d", seed)
		}
	}
}

func randomSurvey(random *rand.Rand) *measure.Survey {
	s := &measure.Survey{Owners: map[catalog.OwnerID]measure.Owner{}}
	const owners = 8
	for i := range owners { // The id 0 is no parent.
		s.Owners[catalog.OwnerID{byte(i + 1)}] = measure.Owner{
			Parent: catalog.OwnerID{byte(random.IntN(i + 1))}, IsTeam: random.IntN(3) > 0, Gone: random.IntN(5) == 0,
		}
	}
	for i := range 20 {
		s.Datasets = append(s.Datasets, measure.Dataset{
			ID: catalog.DatasetID{byte(i)}, Facts: measure.Described.If(random.IntN(2) == 0), Database: random.IntN(5),
			Holdings: lo.Times(random.IntN(3), func(int) measure.Holding {
				return measure.Holding{Owner: catalog.OwnerID{byte(1 + random.IntN(owners))}, Confirmed: random.IntN(2) == 0}
			}),
		})
	}
	return s
}

func inScope(s *measure.Survey, team catalog.OwnerID, d measure.Dataset) bool {
	holds := func(team catalog.OwnerID, d measure.Dataset, confirmedOnly bool) bool {
		return s.Owners[team].IsTeam && !s.Owners[team].Gone && slices.ContainsFunc(d.Holdings, func(h measure.Holding) bool {
			at := h.Owner
			for !at.IsZero() && at != team {
				at = s.Owners[at].Parent
			}
			return at == team && (h.Confirmed || !confirmedOnly)
		})
	}
	stray := !lo.SomeBy(lo.Keys(s.Owners), func(other catalog.OwnerID) bool { return holds(other, d, true) })
	return holds(team, d, false) ||
		stray && lo.SomeBy(s.Datasets, func(beside measure.Dataset) bool { return beside.Database == d.Database && holds(team, beside, true) })
}

func TestTheManualHasEveryMeasure(t *testing.T) {
	manual := string(lo.Must(os.ReadFile("../../../docs/maturity-frameworks.md")))
	for _, m := range measure.All() {
		row := fmt.Sprintf("| `%s` | %s | %s |", m.Name, m.Among, m.Passes)
		if m.Needs != nil {
			row += fmt.Sprintf(" `%s` |", *m.Needs)
			assert.False(t, m.OpenTo(auth.Permissions{auth.Read}), m.Name)
		}
		assert.Contains(t, manual, row+"\n")
	}
}
