package examples

import (
	"context"
	"fmt"
	"strings"

	"github.com/headwater-catalog/headwater/client"
)

// teams are among those of owners.csv.
var teams = []struct {
	name, role        string
	datasets, scripts string // Separated by spaces.
}{
	{
		name: "storefront", role: "TECHNICAL",
		datasets: `shop.customers shop.addresses shop.categories shop.products shop.stores shop.orders shop.order_items
			shop.payments shop.refunds shop.stock_levels`,
	},
	{
		name: "data-platform", role: "TECHNICAL",
		datasets: `ods.customers ods.orders ods.order_items ods.cash_movements dim.customer dim.product dim.store
			dw.sales dw.sessions dw.store_daily dw.product_daily dw.customer_value`,
		scripts: `10_stage_customers 11_stage_orders 12_stage_cash 20_dim_customer 21_dim_product_and_store 30_sales
			31_daily_summaries 32_customer_value`,
	},
	{
		name: "analytics", role: "TECHNICAL",
		datasets: "mart.daily_revenue mart.conversion mart.门店月报 mart.top_products mart.low_stock",
		scripts:  "40_daily_revenue 42_store_report 43_conversion 50_views",
	},
	{
		name: "finance", role: "BUSINESS",
		datasets: "ods.exchange_rates ods.门店目标 mart.daily_revenue mart.revenue_legacy mart.门店月报",
	},
	{name: "marketing", role: "BUSINESS", datasets: "mart.conversion mart.win_back_audience"},
	{name: "privacy", role: "STEWARD", datasets: "shop.customers dim.customer"},
}

type fields = map[string]any

func input(f fields) fields { return fields{"input": f} }

// curator does what people would. After its first failure it does nothing more.
type curator struct {
	client *client.Client
	err    error
}

func curate(ctx context.Context, c *client.Client) error {
	cur := &curator{client: c}
	_, cur.err = c.ImportOwners(ctx, string(read("owners.csv")), false)
	for _, team := range teams {
		var targets []string
		for name := range strings.FieldsSeq(team.datasets) {
			targets = append(targets, cur.dataset(ctx, name))
		}
		for name := range strings.FieldsSeq(team.scripts) {
			targets = append(targets, cur.script(ctx, "etl/"+name+".sql"))
		}
		cur.change(ctx, "assignOwner", "AssignOwnerInput", fields{"owner": cur.owner(ctx, team.name), "role": team.role, "targets": targets})
	}
	cur.organise(ctx)

	cur.label(ctx)
	cur.mask(ctx)

	for _, name := range []string{"mart.daily_revenue", "dw.sales", "dim.customer"} {
		cur.change(ctx, "addTags", "TagsInput", fields{"dataset": cur.dataset(ctx, name), "tags": []string{"certified"}})
	}
	cur.change(ctx, "setLifecycle", "SetLifecycleInput",
		fields{"dataset": cur.dataset(ctx, "mart.revenue_legacy"), "stage": "DEPRECATED"})
	return cur.err
}

func (c *curator) dataset(ctx context.Context, name string) string {
	return c.id(ctx, `query ($source: String, $name: String) { found: dataset(source: $source, name: $name) { id } }`, name)
}

func (c *curator) script(ctx context.Context, name string) string {
	return c.id(ctx, `query ($source: String, $name: String) { found: task(namespace: $source, name: $name) { id } }`, name)
}

func (c *curator) id(ctx context.Context, query, name string) string {
	var data struct{ Found struct{ ID string } }
	c.do(ctx, query, fields{"source": source, "name": name}, &data)
	if c.err == nil && data.Found.ID == "" {
		c.err = fmt.Errorf("%s is not in the catalog", name)
	}
	return data.Found.ID
}

// create runs a mutation, and returns the id of the thing in this field of its payload.
func (c *curator) create(ctx context.Context, mutation, inputType, field string, f fields) string {
	var data struct {
		Payload struct{ Thing struct{ ID string } }
	}
	c.do(ctx, fmt.Sprintf(`mutation ($input: %s!) { payload: %s(input: $input) { thing: %s { id } } }`, inputType, mutation, field),
		input(f), &data)
	return data.Payload.Thing.ID
}

func (c *curator) change(ctx context.Context, mutation, inputType string, f fields) {
	c.do(ctx, fmt.Sprintf(`mutation ($input: %s!) { %s(input: $input) { __typename } }`, inputType, mutation), input(f), nil)
}

func (c *curator) do(ctx context.Context, operation string, variables fields, result any) {
	if c.err == nil {
		c.err = c.client.Do(ctx, operation, variables, result)
	}
}
