package examples

import (
	"context"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
)

const (
	testedDays = 30
	testedAt   = 6 * time.Hour // Of each day.
)

// warehouseTest is a test that the warehouse's pipeline runs each morning.
type warehouseTest struct {
	dataset, column, kind, summary string
	// flakiness is the chance in a hundred that it failed on the first day. It falls to nothing by the last.
	flakiness int
	// broken is for how many days it has had the verdict of finding. It stays so.
	broken           int
	verdict, finding string
}

// The three that fail share a cause, which is the first of them.
var warehouseTests = []warehouseTest{
	{dataset: "shop.orders", column: "id", kind: "UNIQUE", summary: "No order is there twice"},
	{dataset: "shop.orders", column: "currency", kind: "ACCEPTED_VALUES", summary: "The currency is one that the shop takes", flakiness: 20},
	{dataset: "shop.customers", column: "email", kind: "PATTERN", summary: "The address has an @ and a domain", flakiness: 70},
	{dataset: "shop.order_items", column: "order_id", kind: "REFERENCE", summary: "Each item belongs to an order", flakiness: 30},
	{dataset: "ods.orders", column: "order_date", kind: "FRESHNESS", summary: "Yesterday's orders have arrived", flakiness: 40},
	{dataset: "ods.orders", column: "store_id", kind: "NOT_NULL", summary: "Each order has a store", flakiness: 50},
	{dataset: "ods.exchange_rates", column: "rate_date", kind: "FRESHNESS", summary: "Yesterday's rates have arrived", flakiness: 80},
	{
		dataset: "ods.order_items", column: "amount", kind: "RANGE", summary: "No discount exceeds the price",
		broken: 2, verdict: "FAIL", finding: "214 rows are below 0",
	},
	{dataset: "dim.customer", column: "customer_id", kind: "UNIQUE", summary: "No customer is there twice", flakiness: 40},
	{dataset: "dim.customer", column: "country", kind: "NOT_NULL", summary: "Each customer has a country", flakiness: 60},
	{dataset: "dim.store", column: "region", kind: "NOT_NULL", summary: "Each store has a region"},
	{dataset: "dw.sales", column: "product_id", kind: "REFERENCE", summary: "Each product is in dim.product", flakiness: 40},
	{dataset: "dw.sales", kind: "ROW_COUNT_DRIFT", summary: "A day has about as many rows as the last", flakiness: 20},
	{
		dataset: "dw.sales", column: "amount_eur", kind: "RANGE", summary: "No sale is negative",
		broken: 2, verdict: "FAIL", finding: "209 rows are below 0",
	},
	{dataset: "mart.daily_revenue", column: "day", kind: "FRESHNESS", summary: "Yesterday is there by breakfast", flakiness: 30},
	{dataset: "mart.daily_revenue", column: "region", kind: "NOT_NULL", summary: "All revenue has a region"},
	{
		dataset: "mart.daily_revenue", column: "revenue", kind: "CUSTOM_SQL", summary: "Revenue agrees with the payments",
		broken: 1, verdict: "FAIL", finding: "2 regions differ by more than 1%",
	},
	{
		dataset: "mart.conversion", kind: "ROW_COUNT", summary: "It has a row for each channel",
		broken: 4, verdict: "ERROR", finding: "The test's account may not read the table",
	},
}

// reportTests sends each morning's results on their own, so that incidents open and close. After the first load, every
// new morning is as the last was.
func reportTests(ctx context.Context, c *client.Client, now time.Time) error {
	var known struct {
		QualityRules struct {
			Nodes []struct{ Latest struct{ At time.Time } }
		}
	}
	cur := &curator{client: c}
	cur.do(ctx, `query ($id: ID!) { qualityRules(scope: {datasets: [$id]}, first: 1) { nodes { latest { at } } } }`,
		fields{"id": cur.dataset(ctx, warehouseTests[0].dataset)}, &known)
	latest := lo.FirstOrEmpty(known.QualityRules.Nodes).Latest.At

	last := now.Add(-testedAt).Truncate(day).Add(testedAt)
	for age := testedDays - 1; age >= 0; age-- {
		if at := last.AddDate(0, 0, -age); at.After(latest) {
			results := lo.Map(warehouseTests, func(t warehouseTest, _ int) fields { return t.result(at, lo.Ternary(latest.IsZero(), age, 0)) })
			cur.change(ctx, "reportQualityResults", "ReportQualityResultsInput", fields{"source": source, "results": results})
		}
	}
	return cur.err
}

func (t warehouseTest) result(at time.Time, age int) fields {
	name := lo.Ternary(t.column == "", "", t.column+"_") + lo.SnakeCase(t.kind)
	result := fields{
		"dataset": t.dataset, "rule": name, "kind": t.kind, "columns": lo.Compact([]string{t.column}), "summary": t.summary,
		"at": at, "verdict": "PASS",
	}
	switch chance := int(crc32.ChecksumIEEE(fmt.Append(nil, t.dataset, name, age)) % 100); {
	case age < t.broken:
		result["verdict"], result["message"] = t.verdict, t.finding
	case chance < t.flakiness*age/testedDays:
		result["verdict"] = "FAIL"
	}
	return result
}
