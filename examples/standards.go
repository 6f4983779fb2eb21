package examples

import (
	"context"
	_ "embed"
	"time"

	"github.com/headwater-catalog/headwater/client"
)

var (
	//go:embed glossary.csv
	glossaryFile string
	//go:embed standards.yaml
	standardsFile string
)

// meanings are the columns that people have linked. Others have their terms through standard fields.
var meanings = []struct{ term, dataset, column string }{
	{"Turnover", "mart.daily_revenue", "revenue"},
	{"Turnover", "dw.sales", "amount_eur"},
	{"Gross profit", "mart.daily_revenue", "margin"},
	{"Market", "mart.daily_revenue", "region"},
	{"Market", "dim.store", "region"},
	{"Loyalty tier", "dim.customer", "tier"},
	{"Lifetime value", "dw.customer_value", "lifetime_value"},
}

// standardise sets the glossary and the standards, and accepts the violations of a table that is on its way out.
func standardise(ctx context.Context, api *client.Client, now time.Time) error {
	c := &curator{client: api}
	c.change(ctx, "importGlossary", "ImportGlossaryInput", fields{"csv": glossaryFile})
	c.change(ctx, "applyStandards", "ApplyStandardsInput", fields{"yaml": standardsFile})
	for _, m := range meanings {
		var data struct{ GlossaryTerm struct{ ID string } }
		c.do(ctx, `query ($name: String) { glossaryTerm(name: $name) { id } }`, fields{"name": m.term}, &data)
		c.change(ctx, "linkGlossaryTerm", "GlossaryLinkInput", fields{"dataset": c.dataset(ctx, m.dataset), "column": m.column, "term": data.GlossaryTerm.ID})
	}
	c.do(ctx, `{ standardsCheck(fresh: true) { stale } }`, nil, nil)

	var open struct {
		Violations struct{ Nodes []struct{ ID string } }
	}
	c.do(ctx, `query ($dataset: ID) { violations(filter: {dataset: $dataset}) { nodes { id } } }`, fields{"dataset": c.dataset(ctx, "mart.revenue_legacy")}, &open)
	for _, v := range open.Violations.Nodes {
		c.change(ctx, "waiveViolations", "WaiveViolationsInput", fields{"violations": v.ID, "reason": "It is deprecated, and goes this quarter", "until": now.Add(90 * day)})
	}
	return c.err
}
