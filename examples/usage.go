package examples

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/client"
)

// habit is a query that one account runs day after day. DAY in its SQL stands for the date so many days back.
type habit struct {
	user  string
	times int64 // On a usual working day. Weekends have a quarter of it, rounded down.
	back  int
	sql   string
}

// feed is the query log of a source.
type feed struct {
	source  string
	dialect client.SQLDialect
	tables  []table
	habits  []habit
	outage  bool // Whether the log lacks three days.
}

// Nobody reads mart.revenue_legacy or lake.loyal_visitors, although both are written every night.
var feeds = []feed{
	{source: source, dialect: client.SQLDialectMysql, tables: warehouseTables, outage: true, habits: []habit{
		{"superset", 140, 30, "SELECT day, region, SUM(revenue) FROM mart.daily_revenue WHERE day >= 'DAY' GROUP BY day, region"},
		{"finance_analyst", 22, 90, "SELECT region, SUM(margin) / SUM(revenue) FROM mart.daily_revenue WHERE day >= 'DAY' GROUP BY region"},
		{"forecast_service", 6, 365, "SELECT day, SUM(orders) FROM mart.daily_revenue WHERE day >= 'DAY' GROUP BY day"},
		{"superset", 85, 1, "SELECT title, revenue FROM mart.top_products WHERE day = 'DAY' AND position <= 10"},
		{"superset", 48, 14, "SELECT channel, SUM(buyers) / SUM(sessions) FROM mart.conversion WHERE day >= 'DAY' GROUP BY channel"},
		{"finance_analyst", 9, 0, "SELECT * FROM mart.`门店月报` WHERE `完成率` < 0.9"},
		{"purchasing_app", 60, 0, "SELECT sku, available FROM mart.low_stock ORDER BY available"},
		{"mailing_service", 4, 0, "SELECT email, full_name, country FROM mart.win_back_audience"},
		{"marketing_analyst", 17, 28, "SELECT c.tier, c.country, SUM(s.amount_eur) FROM dw.sales s " +
			"JOIN dim.customer c ON c.customer_id = s.customer_id WHERE s.order_date >= 'DAY' GROUP BY c.tier, c.country"},
		{"data_scientist", 11, 180, "SELECT s.order_date, p.category_path, s.quantity FROM dw.sales s " +
			"JOIN dim.product p ON p.product_id = s.product_id WHERE s.order_date >= 'DAY'"},
		{"support_desk", 35, 0, "SELECT o.id, o.status FROM shop.orders o " +
			"JOIN shop.customers c ON c.id = o.customer_id WHERE c.email = 'someone@shop.example'"},
	}},
	{source: lakeSource, dialect: client.SQLDialectHive, tables: lakeTables, habits: []habit{
		{"superset", 44, 1, "SELECT channel, visits FROM lake.channel_daily WHERE dt = 'DAY'"},
		{"marketing_analyst", 14, 7, "SELECT dt, channel, visitors FROM lake.channel_daily WHERE dt >= 'DAY'"},
		{"data_scientist", 3, 60, "SELECT channel, AVG(depth) FROM lake.channel_daily WHERE dt >= 'DAY' GROUP BY channel"},
	}},
}

const (
	feedName    = "query-log"
	positionKey = "until"
	usageKept   = 63 * day
)

func recordUsage(ctx context.Context, c *client.Client, now time.Time) error {
	for _, f := range feeds {
		if err := f.record(ctx, c, now); err != nil {
			return err
		}
	}
	return nil
}

// record sends the log from where it has come to until now.
func (f feed) record(ctx context.Context, c *client.Client, now time.Time) error {
	positions, err := c.FeedPositions(ctx, f.source, feedName, []string{positionKey})
	if err != nil {
		return err
	}
	batch := f.batch(positions[0], now)
	if len(batch.Covers) == 0 {
		return nil
	}
	receipt, err := c.RecordUsage(ctx, batch)
	if err != nil {
		return err
	}
	if lost := receipt.Unread + len(receipt.RejectedExecutions) + len(receipt.RejectedAccesses); lost > 0 {
		return fmt.Errorf("%d items of the query log of %s were not understood", lost, f.source)
	}
	return nil
}

// batch returns the log from a position, which is the time up to which it has been sent, until now.
func (f feed) batch(position string, now time.Time) client.RecordUsageInput {
	batch := client.RecordUsageInput{
		Source: f.source, Feed: feedName, Dialect: f.dialect,
		Moves: []client.PositionMoveInput{{Key: positionKey, From: position, To: now.Format(time.RFC3339)}},
	}
	today := now.Truncate(day)
	from := today.Add(-usageKept)
	if sent, err := time.Parse(time.RFC3339, position); err == nil && sent.After(from) {
		from = sent
	} else if f.outage {
		f.cover(&batch, from, today.Add(-18*day))
		from = today.Add(-15 * day)
	}
	if from.Before(now) {
		f.cover(&batch, from, now)
	}
	return batch
}

// cover adds a period to a batch, with all that happened in it.
func (f feed) cover(batch *client.RecordUsageInput, from, to time.Time) {
	batch.Covers = append(batch.Covers, client.PeriodInput{From: from, To: to})
	within := func(at time.Time) bool { return !at.Before(from) && at.Before(to) }
	for date := from.Truncate(day); date.Before(to); date = date.Add(day) {
		if at := date.Add(2 * time.Hour); within(at) {
			for _, t := range f.tables {
				batch.Accesses = append(batch.Accesses, t.nightly(at)...)
			}
		}
		for i, h := range f.habits {
			at, count := date.Add(8*time.Hour+time.Duration(i)*20*time.Minute), vary(h.times, h.sql, date)
			if date.Weekday() == time.Saturday || date.Weekday() == time.Sunday {
				count /= 4
			}
			if h.user == "support_desk" && date.Unix()/int64(day.Seconds())%30 == 0 { // Unusual, for an alert.
				count = 20 * h.times
			}
			if within(at) && count > 0 {
				sql := strings.ReplaceAll(h.sql, "DAY", date.AddDate(0, 0, -h.back).Format(time.DateOnly))
				batch.Executions = append(batch.Executions, client.ExecutionInput{At: at, User: h.user, SQL: sql, Count: count})
			}
		}
	}
}

// nightly returns what the pipeline does to a table. It is counted without SQL, as the scripts give its lineage.
func (t table) nightly(at time.Time) []client.AccessInput {
	write := client.AccessInput{At: at, Dataset: t.name, User: "etl", Writes: 1}
	read := client.AccessInput{At: at, Dataset: t.name, User: "etl", Reads: 1}
	switch layer, _, _ := strings.Cut(t.name, "."); layer {
	case "shop":
		write.User = "replication"
	case "mart", "lake":
		return []client.AccessInput{write}
	}
	return []client.AccessInput{write, read}
}

// vary returns 75% to 125% of usual, and always the same for one subject and date.
func vary(usual int64, subject string, date time.Time) int64 {
	return usual * int64(75+crc32.ChecksumIEEE([]byte(subject+date.Format(time.DateOnly)))%51) / 100
}
