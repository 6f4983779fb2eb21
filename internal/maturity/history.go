package maturity

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
)

// KeptDays is how long a day's figures are kept.
const KeptDays = 731

const (
	// roundInterval is how often a tenant's teams are measured. A day keeps what its last round found.
	roundInterval = 6 * time.Hour
	// warmUp is how long a new replica makes no round. It has work to catch up on, and a reader gets today's figures afresh.
	warmUp = 15 * time.Minute
)

// Day is where a team stood on one day.
type Day struct {
	Day                  time.Time // Its start, in UTC.
	Level                int
	Score, MeasuredScore float64
}

// Day returns the result as a point of its team's history.
func (r *Result) Day() Day {
	return Day{r.At.Truncate(24 * time.Hour), r.Level, r.Score, r.MeasuredScore}
}

// HistoryStore keeps the days.
type HistoryStore interface {
	// ClaimRound returns a tenant whose last round began before a time, or "". No other replica then gets it for that time.
	ClaimRound(ctx context.Context, before time.Time) (catalog.Tenant, error)
	// SaveDays replaces what teams had for one day.
	SaveDays(ctx context.Context, tenant catalog.Tenant, framework string, days map[catalog.OwnerID]Day) error
	PruneDays(ctx context.Context, tenant catalog.Tenant, before time.Time) error
}

// Chores keeps the history.
func (s *Service) Chores() []chore.Chore {
	return []chore.Chore{{Name: "record the teams' maturity", Every: time.Minute, Do: s.recordDue}}
}

// recordDue leaves a round that fails to the next one, of which a day has several.
func (s *Service) recordDue(ctx context.Context) (failure error) {
	if s.now().Sub(s.started) < warmUp {
		return nil
	}
	for before := time.Now().Add(-roundInterval); ; {
		tenant, err := s.store.ClaimRound(ctx, before)
		if err != nil || tenant == "" {
			return cmp.Or(failure, err)
		}
		failure = cmp.Or(failure, s.Record(ctx, tenant))
	}
}

// Record measures all of a tenant's teams under all frameworks in one pass, and stores that as today's. A team with
// neither a dataset nor an attestation is left out.
func (s *Service) Record(ctx context.Context, tenant catalog.Tenant) error {
	frameworks, err := s.Frameworks(ctx, tenant)
	if err != nil {
		return err
	}
	teams, err := s.store.Teams(ctx, tenant)
	if err != nil || len(teams) == 0 {
		return err
	}
	wanted := lo.Reduce(frameworks, func(facts measure.Facts, f Framework, _ int) measure.Facts { return facts | factsFor(f.Framework, nil) }, 0)
	tallies, err := s.tallies(ctx, tenant, wanted)
	if err != nil {
		return err
	}
	ids, now := lo.Map(teams, func(t Team, _ int) catalog.OwnerID { return t.ID }), s.now()
	for _, f := range frameworks {
		attestations, err := attestationsByTeam(ctx, s.store, tenant, f.Framework, ids)
		if err != nil {
			return err
		}
		days := map[catalog.OwnerID]Day{}
		for _, id := range ids {
			if len(tallies[id])+len(attestations[id]) > 0 {
				days[id] = Judge(f.Framework, Evidence{tallies[id], attestations[id]}, now, nil).Day()
			}
		}
		if err := s.store.SaveDays(ctx, tenant, f.Name, days); err != nil {
			return err
		}
	}
	return s.store.PruneDays(ctx, tenant, now.AddDate(0, 0, -KeptDays))
}
