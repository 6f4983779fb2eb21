package examples

import (
	"context"

	"github.com/headwater-catalog/headwater/client"
)

// attest has two teams give evidence and apply, the first time. Nobody reviews or assesses their own word, so the
// server's demo has its steward do that.
func attest(ctx context.Context, api *client.Client) error {
	c := &curator{client: api}
	var done struct{ Assessments struct{ TotalCount int } }
	if c.do(ctx, `{ assessments(first: 0) { totalCount } }`, nil, &done); c.err != nil || done.Assessments.TotalCount > 0 {
		return c.err
	}
	for _, a := range []struct{ team, framework, control, evidence, page string }{
		{"data-platform", "metadata", "PRA-1", "The team's page lists what a new table needs: an owner, a comment and a unique key.", "new-tables"},
		{"data-platform", "metadata", "LIN-5", "The warehouse's repository runs headwater check on every merge request, as a required step.", "ci"},
		{"storefront", "security", "GOV-2", "The team lead answers for it, and whoever is on call stands in.", "security"},
		{"storefront", "security", "STO-1", "The shop's database and its nightly backups lie on encrypted volumes.", "encryption"},
		{"storefront", "security", "RES-1", "Reports go to security@shop.example. A trial message was answered within the hour.", "report-a-leak"},
	} {
		c.change(ctx, "attestControl", "AttestControlInput", fields{
			"team": c.owner(ctx, a.team), "framework": a.framework, "control": a.control, "evidence": a.evidence,
			"links": []string{"https://wiki.shop.example/" + a.team + "/" + a.page},
		})
	}
	c.change(ctx, "applyForAssessment", "ApplyForAssessmentInput", fields{
		"team": c.owner(ctx, "data-platform"), "framework": "metadata", "targetLevel": 2, "note": "Rules now give staging and the lake an owner.",
	})
	return c.err
}
