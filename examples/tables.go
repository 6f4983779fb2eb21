package examples

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/collectors"
)

// table is what only its database knows of a table that the scripts create.
type table struct {
	name        string
	rows, width int64  // The width is that of a row, in bytes.
	primary     string // Columns, separated by spaces.
	foreign     string // Separated by spaces, each column:table. It leads to that table's id.
	location    string
}

var warehouseTables = []table{
	{name: "shop.customers", rows: 412_380, width: 210, primary: "id"},
	{name: "shop.addresses", rows: 530_114, width: 160, primary: "id", foreign: "customer_id:shop.customers"},
	{name: "shop.categories", rows: 214, width: 76, primary: "id", foreign: "parent_id:shop.categories"},
	{name: "shop.products", rows: 18_902, width: 180, primary: "id", foreign: "category_id:shop.categories"},
	{name: "shop.stores", rows: 14, width: 1170, primary: "id"},
	{name: "shop.orders", rows: 3_207_551, width: 96, primary: "id", foreign: "customer_id:shop.customers store_id:shop.stores"},
	{
		name: "shop.order_items", rows: 8_660_388, width: 64, primary: "order_id product_id",
		foreign: "order_id:shop.orders product_id:shop.products",
	},
	{name: "shop.payments", rows: 3_118_020, width: 88, primary: "id", foreign: "order_id:shop.orders"},
	{name: "shop.refunds", rows: 141_773, width: 120, primary: "id", foreign: "order_id:shop.orders"},
	{name: "shop.stock_levels", rows: 18_902, width: 40, primary: "product_id", foreign: "product_id:shop.products"},
	{name: "ods.customers", rows: 412_196, width: 170, primary: "customer_id"},
	{name: "ods.orders", rows: 3_198_840, width: 72, primary: "order_id"},
	{name: "ods.order_items", rows: 8_657_019, width: 52, primary: "order_id product_id"},
	{name: "ods.cash_movements", rows: 3_258_407, width: 48},
	{name: "ods.exchange_rates", rows: 13_140, width: 36, primary: "rate_date currency"},
	{name: "ods.门店目标", rows: 504, width: 65},
	{name: "dim.customer", rows: 412_196, width: 168, primary: "customer_id"},
	{name: "dim.product", rows: 18_902, width: 260, primary: "product_id"},
	{name: "dim.store", rows: 14, width: 1170, primary: "store_id"},
	{name: "dw.sales", rows: 8_301_266, width: 84, primary: "order_id product_id"},
	{name: "dw.sessions", rows: 61_540_907, width: 110, primary: "session_id"},
	{name: "dw.store_daily", rows: 15_330, width: 52, primary: "day store_id"},
	{name: "dw.product_daily", rows: 4_122_675, width: 44, primary: "day product_id"},
	{name: "dw.customer_value", rows: 377_051, width: 46, primary: "customer_id"},
	{name: "mart.daily_revenue", rows: 5_475, width: 60, primary: "day region"},
	{name: "mart.revenue_legacy", rows: 1_095, width: 45, primary: "day"},
	{name: "mart.conversion", rows: 6_570, width: 50, primary: "day channel"},
	{name: "mart.门店月报", rows: 504, width: 97},
}

// lakeTables have a partition for each day. Their rows are those of a usual one.
var lakeTables = []table{
	{name: "lake.channel_daily", rows: 9, width: 410, location: "s3://lake/tables/channel_daily"},
	{name: "lake.loyal_visitors", rows: 7_400, width: 22},
}

const partitionsKept = 120

// collect reports keys, sizes and partitions, as a collector would.
func collect(ctx context.Context, c *client.Client, now time.Time) error {
	whole := lo.Map(warehouseTables, func(t table, _ int) collectors.Dataset {
		return collectors.Dataset{Name: t.name, Keys: t.keys(), Volume: t.volume(t.rows)}
	})
	if err := collectSource(ctx, c, source, whole); err != nil {
		return err
	}
	return collectSource(ctx, c, lakeSource, lo.Map(lakeTables, func(t table, _ int) collectors.Dataset { return t.partitioned(now) }))
}

// collectSource repeats the descriptions that the scripts gave, as a collector's silence would take them back. It does
// so only the first time, when no person has replaced one yet.
func collectSource(ctx context.Context, c *client.Client, sourceName string, datasets []collectors.Dataset) error {
	batch := collectors.Batch{Source: sourceName, Collector: "demo"}
	state, err := c.Collected(ctx, batch.Source, batch.Collector)
	if err != nil {
		return err
	}
	for _, dataset := range datasets {
		_, known := state.Fingerprints[dataset.Name]
		if !known {
			var data struct{ Dataset struct{ Description string } }
			if err := c.Do(ctx, `query ($source: String, $name: String) { dataset(source: $source, name: $name) { description } }`,
				fields{"source": sourceName, "name": dataset.Name}, &data); err != nil {
				return err
			}
			dataset.Description = data.Dataset.Description
		}
		change := collectors.NewChange(dataset)
		change.Brief = known
		batch.Changes = append(batch.Changes, change)
	}
	receipt, err := c.Collect(ctx, batch)
	if len(receipt.Failures) > 0 {
		return fmt.Errorf("%s: %s", receipt.Failures[0].Name, receipt.Failures[0].Reason)
	}
	return err
}

func (t table) volume(rows int64) collectors.Volume {
	return collectors.Volume{Rows: &rows, Bytes: new(rows * t.width)}
}

func (t table) keys() (keys []collectors.Key) {
	if t.primary != "" {
		keys = append(keys, collectors.Key{Kind: collectors.PrimaryKey, Columns: strings.Fields(t.primary)})
	}
	for foreign := range strings.FieldsSeq(t.foreign) {
		column, other, _ := strings.Cut(foreign, ":")
		keys = append(keys, collectors.Key{
			Kind: collectors.ForeignKey, Columns: []string{column}, References: other, ReferencedColumns: []string{"id"},
		})
	}
	return keys
}

func (t table) partitioned(now time.Time) collectors.Dataset {
	dataset := collectors.Dataset{Name: t.name, Location: t.location}
	var total int64
	for age := range partitionsKept {
		at := now.AddDate(0, 0, -1-age)
		date, rows := at.Format(time.DateOnly), vary(t.rows, t.name, at)
		partition := collectors.Partition{Name: "dt=" + date, Values: []string{date}, Volume: t.volume(rows)}
		if t.location != "" {
			partition.Location = t.location + "/" + partition.Name
		}
		dataset.Partitions = append(dataset.Partitions, partition)
		total += rows
	}
	dataset.Volume = t.volume(total)
	return dataset
}
