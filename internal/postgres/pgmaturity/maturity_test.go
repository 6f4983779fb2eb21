package pgmaturity_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/maturity"
)

func TestAttestations(t *testing.T) {
	inWorlds(t, map[string]func(*world){
		"expiry-and-renewal": func(w *world) {
			w.stands(1, maturity.NoEvidence, maturity.NoEvidence, maturity.NoEvidence)
			first := w.attest(w.member, "plan")
			w.stands(1, maturity.InReview)
			w.must(w.accept(w.steward, first))
			w.pass(20)
			second := w.attest(w.member, "plan")
			w.stands(2, maturity.Met)
			w.pass(10)
			w.stands(1, maturity.InReview)
			assert.Equal(w.t, 1, lo.Must(w.store.AttestationCount(w.member, w.tenant, maturity.AttestationFilter{State: maturity.Expired}, w.now)))
			w.must(w.accept(w.steward, second))
			w.stands(2, maturity.Met)
			w.pass(20)
			w.stands(1, maturity.Lapsed)
			w.refused(w.accept(w.steward, second), catalog.CodeConflict, "already expired")
		},
		"rejection-and-withdrawal": func(w *world) {
			replaced, id := w.attest(w.member, "plan"), w.attest(w.member, "plan")
			w.refused(w.accept(w.steward, replaced), catalog.CodeConflict, "already replaced")
			w.must(w.accept(w.steward, id))
			w.refused(errOf(w.Review(w.steward, id, false, " ")), catalog.CodeInvalid, "needs a note")
			w.must(errOf(w.Review(w.steward, id, false, "The page is gone")))
			w.stands(1, maturity.NoEvidence)
			w.refused(w.accept(w.steward, id), catalog.CodeConflict, "already rejected")

			id = w.attest(w.member, "plan")
			w.must(w.accept(w.steward, id))
			w.refused(errOf(w.WithdrawAttestation(w.user("stranger", auth.Editor), id)), catalog.CodeForbidden, "acts for the team")
			w.must(errOf(w.WithdrawAttestation(w.member, id)))
			w.stands(1, maturity.NoEvidence)
		},
		"reviewers-are-apart": func(w *world) {
			outsider := w.owner("outsider", governance.Person, catalog.OwnerID{})
			id := w.attest(madeBy(w.user("attester", auth.Steward, outsider), "maker"), "plan")
			deny := func(err error, cause string) { w.t.Helper(); w.refused(err, catalog.CodeForbidden, cause) }
			deny(w.accept(w.user("attester", auth.Steward), id), "not for the attester")
			deny(w.accept(w.user("twin", auth.Steward, outsider), id), "not for the attester") // Though the attester is no longer tied to it.
			deny(w.accept(w.user("colleague", auth.Steward, w.owner("clerk", governance.Person, w.sales)), id), "acts for the team")
			deny(w.accept(madeBy(w.steward, "attester"), id), "had a hand in making")
			deny(w.accept(madeBy(w.steward, "member"), id), "had a hand in making")
			deny(w.accept(w.user("maker", auth.Steward), id), "making the attester's token")
			deny(w.accept(w.user("editor", auth.Editor), id), "needs a steward or an auditor")
			w.must(w.accept(w.user("auditor", auth.Auditor), id))
		},
		"a-reading-beats-a-word": func(w *world) {
			w.must(w.accept(w.steward, w.attest(w.member, "docs")))
			w.stands(1, maturity.NoEvidence, maturity.NoEvidence, maturity.Met) // Levels are cumulative.
			assert.Zero(w.t, w.result(w.member).MeasuredScore)
			w.give("shop.orders")
			w.stands(1, maturity.NoEvidence, maturity.NoEvidence, maturity.Short)
			w.refused(errOf(w.Attest(w.member, w.claim("docs"))), catalog.CodeConflict, "0 of 1 datasets pass")
		},
		"a-restricted-measure-tells-nothing": func(w *world) {
			w.give("shop.orders")
			auditor, id := w.user("auditor", auth.Auditor), w.attest(w.member, "feed")
			w.refused(w.accept(w.steward, id), catalog.CodeForbidden, "needs the permission AUDIT")
			w.refused(w.accept(auditor, id), catalog.CodeConflict, "0 of 1 datasets pass")
			before := w.result(w.member)

			w.must(errOf(w.db.Pool().Exec(w.t.Context(), `
				WITH schedule AS (
					INSERT INTO schedules VALUES ($1, gen_random_uuid(), $2, 'db', '', '{"kind": "mysql"}', false, now(), NULL, 1) RETURNING *)
				INSERT INTO schedule_runs (tenant, id, schedule_id, number, trigger, request, state, attempts, cancel_requested, queued_at, ended_at)
				SELECT tenant, gen_random_uuid(), id, 1, '', '{}', 'SUCCEEDED', 1, false, now(), now() FROM schedule`,
				w.tenant, catalog.NewSourceID(w.tenant, "db"))))
			assert.Equal(w.t, before, w.result(w.member))
			assert.Equal(w.t, &maturity.Reading{Total: 1, Passing: 1, Required: 1}, w.result(auditor).Domains[0].Controls[1].Reading)
			w.must(w.accept(auditor, id))
			w.stands(1, maturity.NoEvidence, maturity.Met)

			assessed := lo.Must(w.Assess(w.user("boss", auth.Admin), w.apply(1), ""))
			frozen := lo.Must(w.store.Results(w.member, w.tenant, []catalog.AssessmentID{assessed.ID}))[assessed.ID]
			assert.Nil(w.t, frozen.Domains[0].Controls[1].Reading)

			// The schedule stops. Whoever can see that confirms no level that rests on it.
			w.must(w.accept(w.steward, w.attest(w.member, "plan")))
			w.must(errOf(w.db.Pool().Exec(w.t.Context(), `UPDATE schedules SET paused = true WHERE tenant = $1`, w.tenant)))
			application := w.apply(3)
			w.refused(errOf(w.Assess(w.user("boss", auth.Admin), application, "")), catalog.CodeConflict, "FEED is attested, but falls short")
			w.must(errOf(w.Review(auditor, id, false, "The schedule is paused")))
			assert.Equal(w.t, maturity.Failed, lo.Must(w.Assess(w.user("boss", auth.Admin), application, "")).State)
		},
		"new-terms": func(w *world) {
			w.must(w.accept(w.steward, w.attest(w.member, "plan")))
			waiting := w.attest(w.member, "plan")
			w.must(errOf(w.Load(w.steward, strings.Replace(house, "Plan.", "Plan more.", 1), false)))
			w.stands(1, maturity.Outdated)
			w.refused(w.accept(w.steward, waiting), catalog.CodeConflict, "has changed")
			w.must(errOf(w.Load(w.steward, house, false)))
			w.stands(2, maturity.Met)
		},
		"bad-evidence": func(w *world) {
			try := func(change func(*maturity.Claim)) error {
				claim := w.claim("plan")
				change(&claim)
				return errOf(w.Attest(w.member, claim))
			}
			for _, link := range []string{
				"javascript:alert(1)", "data:text/html,x", "//wiki.example", "wiki.example/plan", "https:///plan", "https://me:secret@wiki.example",
				`https://wiki.example/\other`, "https://wiki.example/a b", "https://wiki.example/\u202e", "https://wiki.example/" + strings.Repeat("a", 1024),
			} {
				w.refused(try(func(c *maturity.Claim) { c.Links = []string{link} }), catalog.CodeInvalid, "link 1 must be")
			}
			w.refused(try(func(c *maturity.Claim) { c.Evidence = "\u200b\n" }), catalog.CodeInvalid, "evidence is empty")
			w.refused(try(func(c *maturity.Claim) { c.Evidence = strings.Repeat("证", 4001) }), catalog.CodeLimitExceeded, "4001 characters")
			w.refused(try(func(c *maturity.Claim) { c.ExpiresAt = &w.now }), catalog.CodeInvalid, "has passed")
			w.refused(try(func(c *maturity.Claim) { c.ExpiresAt = new(w.now.AddDate(0, 0, 31)) }), catalog.CodeInvalid, "at most")
			w.stands(1, maturity.NoEvidence)
			w.must(try(func(c *maturity.Claim) { c.Links = []string{"HTTPS://wiki.example/计划?a=b#c", ""} }))
		},
	})
}

func TestAssessments(t *testing.T) {
	inWorlds(t, map[string]func(*world){
		"one-assessor-wins": func(w *world) {
			id := w.apply(1)
			var assessed atomic.Int32
			var assessors sync.WaitGroup
			for range 4 {
				assessors.Go(func() {
					if _, err := w.Assess(w.steward, id, ""); err == nil {
						assessed.Add(1)
					} else {
						assert.Equal(w.t, catalog.CodeConflict, catalog.CodeOf(err))
					}
				})
			}
			assessors.Wait()
			assert.EqualValues(w.t, 1, assessed.Load())
		},
		"they-outlive-their-team": func(w *world) {
			w.must(w.accept(w.steward, w.attest(w.member, "plan")))
			passed := lo.Must(w.Assess(w.steward, w.apply(2), ""))
			open := w.apply(3)
			w.must(w.Record(w.t.Context(), w.tenant))
			w.must(w.governance.RemoveOwner(w.t.Context(), w.tenant, w.sales))

			w.owner("sales", governance.Team, catalog.OwnerID{})
			w.stands(1, maturity.NoEvidence)
			kept := lo.Must(w.store.Assessments(w.member, w.tenant, []catalog.AssessmentID{passed.ID}))[passed.ID]
			assert.Equal(w.t, []any{catalog.OwnerID{}, "sales", maturity.Passed, passed.Grade}, []any{kept.Team, kept.TeamName, kept.State, kept.Grade})
			w.refused(errOf(w.Assess(w.steward, open, "")), catalog.CodeConflict, "has been removed")
			w.must(errOf(w.WithdrawApplication(w.steward, open)))
		},
		"storage-is-bounded": func(w *world) {
			w.must(errOf(w.Assess(w.steward, w.apply(4), "")))
			w.must(w.accept(w.steward, w.attest(w.member, "plan")))
			for range maturity.KeptAssessments + 2 {
				w.pass(0)
				w.must(errOf(w.WithdrawApplication(w.member, w.apply(2))))
				w.attest(w.member, "plan")
			}
			w.stands(2, maturity.Met)
			count := func(state maturity.AssessmentState) int {
				return lo.Must(w.store.AssessmentCount(w.member, w.tenant, maturity.AssessmentFilter{State: state}))
			}
			assert.Equal(w.t, []int{1, maturity.KeptAssessments}, []int{count(maturity.Failed), count(maturity.Retracted)})

			var seen []maturity.Attestation
			for after := (maturity.Position{}); ; {
				page := lo.Must(w.store.AttestationPage(w.member, w.tenant, maturity.AttestationFilter{Team: w.sales}, w.now, after, 5))
				if seen = append(seen, page...); len(page) < 5 {
					break
				}
				after = maturity.Position{At: page[4].By.At, ID: catalog.EntityID(page[4].ID)}
			}
			assert.Len(w.t, seen, maturity.KeptAttestations+2)

			for i := range maturity.MaxFrameworks - 1 {
				w.must(errOf(w.Load(w.steward, strings.Replace(house, "house", fmt.Sprint("house", i), 1), false)))
			}
			w.refused(errOf(w.Load(w.steward, strings.Replace(house, "house", "more", 1), false)), catalog.CodeLimitExceeded, "20 frameworks")
			w.must(errOf(w.Load(w.steward, house, false)))
		},
	})
}

func TestHistory(t *testing.T) {
	inWorlds(t, map[string]func(*world){"days": func(w *world) {
		idle := w.owner("idle", governance.Team, catalog.OwnerID{})
		levels := func() []int {
			days := lo.Must(w.store.Days(w.member, w.tenant, "house", []catalog.OwnerID{w.sales, idle}, time.Time{}))
			require.NotContains(w.t, days, idle)
			return lo.Map(days[w.sales], func(d maturity.Day, _ int) int { return d.Level })
		}
		round := func() { w.must(w.Chores()[0].Do(w.t.Context())) }
		w.give("shop.orders")
		round()
		assert.Empty(w.t, levels(), "the server has just started")
		w.now = w.now.Add(time.Hour)
		round()
		w.must(w.accept(w.steward, w.attest(w.member, "plan")))
		round()
		assert.Equal(w.t, []int{1}, levels(), "no round is due")
		w.must(errOf(w.db.Pool().Exec(w.t.Context(), `UPDATE maturity_rounds SET started_at = now() - interval '7 hours'`)))
		round()
		assert.Equal(w.t, []int{2}, levels(), "a day keeps its last round")

		w.pass(31)
		w.must(w.Record(w.t.Context(), w.tenant))
		assert.Equal(w.t, []int{2, 1}, levels())
		w.pass(maturity.KeptDays - 15)
		w.must(w.Record(w.t.Context(), w.tenant))
		assert.Equal(w.t, []int{1, 1}, levels())
	}})
}
