package examples

import (
	"context"
	"maps"
	"strings"
)

// rulings are what the shop's steward has said. The starter set detects the rest, and lineage carries all of it on.
var rulings = []struct {
	mutation, inputType, classification string
	target                              string // A dataset, or dataset:column.
	more                                fields
}{
	{"confirmDetection", "ColumnLabelInput", "email", "shop.customers:email", nil},
	{"confirmDetection", "ColumnLabelInput", "person_name", "shop.customers:full_name", nil},
	{"classify", "ClassifyInput", "bank_card", "shop.payments:card_last4", nil},
	{"classify", "ClassifyInput", "financial", "mart.daily_revenue", nil},
	{"classify", "ClassifyInput", "postal_address", "shop.addresses:country", nil},
	{"stopLabel", "StopLabelInput", "postal_address", "dim.customer:country", fields{"reason": "A country alone locates nobody"}},
	{"rejectDetection", "RejectDetectionInput", "pricing", "shop.order_items:price_cents", fields{"reason": "Prices are on the web site"}},
}

func (c *curator) label(ctx context.Context) {
	c.do(ctx, `mutation { installStarterClassifications { __typename } }`, nil, nil)
	c.change(ctx, "nameSecurityLevel", "NameSecurityLevelInput", fields{"level": "RESTRICTED", "name": "Need to know"})

	var data struct{ Classifications []struct{ ID, Name string } }
	c.do(ctx, `{ classifications { id name } }`, nil, &data)
	ids := map[string]string{}
	for _, classification := range data.Classifications {
		ids[classification.Name] = classification.ID
	}
	ids["pricing"] = c.create(ctx, "upsertClassification", "ClassificationInput", "classification", fields{
		"name": "pricing", "level": "INTERNAL", "parent": ids["financial"],
		"description": "What the shop pays and what it earns on a product", "namePattern": "^(cost|price|margin)_cents$",
	})

	for _, ruling := range rulings {
		name, column, isColumn := strings.Cut(ruling.target, ":")
		label := fields{"classification": ids[ruling.classification], "dataset": c.dataset(ctx, name)}
		if isColumn {
			label["column"] = column
		}
		maps.Copy(label, ruling.more)
		c.change(ctx, ruling.mutation, ruling.inputType, label)
	}
}
