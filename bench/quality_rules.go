package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// The checked table takes the place of the exported one, in the same database.
const (
	qualitySource   = "orders"
	qualityTable    = exportDatabase + ".public.orders"
	qualityRounds   = 5
	maxQualityRatio = 1.5
)

const createOrders = `CREATE UNLOGGED TABLE orders AS SELECT
	n::bigint - (n %% 100000 = 0)::int AS id, nullif(n %% 50000, 0) AS customer,
	(ARRAY['open', 'paid', 'shipped', 'returned'])[n %% 4 + 1] || CASE WHEN n %% 9973 = 0 THEN '?' ELSE '' END AS status,
	(ARRAY['EUR', 'USD', 'CNY'])[n %% 3 + 1] AS currency, (ARRAY['web', 'app', 'store'])[n %% 3 + 1] AS channel,
	(n %% 90000 - 5 + 0.5)::numeric(10, 2) AS amount, n %% 20 + 1 AS quantity, (n %% 1000 / 999.0)::float8 AS discount,
	'customer' || n || CASE WHEN n %% 7919 > 0 THEN '@example.com' ELSE '' END AS email, 'SKU-' || lpad((n %% 99999)::text, 5, '0') AS sku,
	now() - (%[1]d - n) * interval '1 second' AS placed_at
FROM generate_series(1, %[1]d) n`

// benchRule is a rule, and the aggregate that a person would write for it. Unless the rule is about the table as a whole,
// that counts its failing rows.
type benchRule struct{ rule, byHand string }

func failing(condition string) string { return "count(*) FILTER (WHERE " + condition + ")" }

var commonRules = []benchRule{
	{"kind: not_null, columns: id", failing("id IS NULL")},
	{"kind: not_null, columns: customer", failing("customer IS NULL")},
	{"kind: not_null, columns: status", failing("status IS NULL")},
	{"kind: not_null, columns: amount", failing("amount IS NULL")},
	{"kind: not_null, columns: email", failing("email IS NULL")},
	{"kind: not_null, columns: placed_at", failing("placed_at IS NULL")},
	{"kind: accepted_values, columns: status, values: [open, paid, shipped, returned]", failing("status NOT IN ('open', 'paid', 'shipped', 'returned')")},
	{"kind: accepted_values, columns: currency, values: [EUR, USD, CNY]", failing("currency NOT IN ('EUR', 'USD', 'CNY')")},
	{"kind: accepted_values, columns: channel, values: [web, app]", failing("channel NOT IN ('web', 'app')")},
	{"kind: range, columns: amount, min: 0", failing("amount < 0")},
	{"kind: range, columns: quantity, min: 1, max: 19", failing("quantity NOT BETWEEN 1 AND 19")},
	{"kind: range, columns: discount, min: 0, max: 0.9", failing("discount NOT BETWEEN 0 AND 0.9")},
	{"kind: range, columns: placed_at, min: 2020-01-01", failing("placed_at < '2020-01-01'")},
	{"kind: range, columns: amount, max: 50000, where: {column: channel, values: store}", failing("channel = 'store' AND amount > 50000")},
	{`kind: pattern, columns: email, pattern: '[^@]+@[^@]+\.[a-z]+'`, failing(`email !~ '^[^@]+@[^@]+\.[a-z]+$'`)},
	{`kind: pattern, columns: sku, pattern: 'SKU-\d{5}'`, failing(`sku !~ '^SKU-[0-9]{5}$'`)},
	{"kind: row_count, min: 1", "count(*)"},
	{"kind: row_count_drift, maxChangePercent: 10", "count(*)"},
	{"kind: freshness, columns: placed_at, maxAge: 1d", "max(placed_at)"},
}

// measureQuality compares 20 rules with one query, twice: a count of distinct values keeps PostgreSQL to one core, and
// its sort could hide what the other rules cost.
func measureQuality(ctx context.Context, s *server, rows int) error {
	drop, err := createSourceDatabase(ctx, s)
	if err != nil {
		return err
	}
	defer drop()
	for _, statement := range []string{fmt.Sprintf(createOrders, rows), "VACUUM (FREEZE, ANALYZE) orders"} {
		if err := execute(ctx, s.profile.exportURL(), statement); err != nil {
			return err
		}
	}
	if _, err := s.mutate(ctx, [][]byte{operation(fmt.Sprintf(`mutation {
		upsertDatasets(input: {source: %[1]q, platform: "postgres", name: %[2]q}) { __typename }
		setConnection(input: {source: %[1]q, use: READ, address: {via: VARIABLE, value: %[3]q}}) { __typename } }`, qualitySource, qualityTable, exportVariable), nil)}); err != nil {
		return err
	}
	err = compareRules(ctx, s, "Rules, one unique", rows, benchRule{"kind: unique, columns: id", "count(id) - count(DISTINCT id)"})
	if err != nil {
		return err
	}
	return compareRules(ctx, s, "Rules, none unique", rows, benchRule{"kind: not_null, columns: sku", failing("sku IS NULL")})
}

// compareRules takes turns between the two, makes sure that they count the same, and reports the medians.
func compareRules(ctx context.Context, s *server, name string, rows int, last benchRule) error {
	api, err := client.New(s.url, client.Options{Token: s.token})
	if err != nil {
		return err
	}
	rules, file := append(slices.Clone(commonRules), last), fmt.Sprintf("datasets:\n- name: %s\n  rules:\n", qualityTable)
	for i, r := range rules {
		file += fmt.Sprintf("  - {name: rule%02d, %s}\n", i, r.rule)
	}
	if _, err := api.ApplyQualityRules(ctx, client.ApplyQualityRulesInput{Yaml: file, Prune: true}); err != nil {
		return err
	}
	query := "SELECT " + strings.Join(lo.Map(rules, func(r benchRule, _ int) string { return r.byHand }), ", ") + " FROM orders"
	var queries, runs latencies
	for range qualityRounds {
		started := time.Now()
		counts, err := queryOneRow(ctx, s.profile.exportURL(), query)
		if err != nil {
			return err
		}
		queries, started = append(queries, time.Since(started)), time.Now()
		ran, err := api.RunQualityRules(ctx, catalog.NewDatasetID(tenant, qualitySource, qualityTable).String())
		if err != nil {
			return err
		}
		if runs = append(runs, time.Since(started)); len(ran[0].Results) != len(rules) {
			return fmt.Errorf("%d of %d rules ran: %s", len(ran[0].Results), len(rules), ran[0].Error)
		}
		for i, r := range ran[0].Results {
			if lo.FromPtr(r.Result.CheckedRows) == 0 || r.Result.FailingRows != nil && counts[i] != *r.Result.FailingRows {
				return fmt.Errorf("the rule {%s} says %q, and the query %v", rules[i].rule, r.Result.Message, counts[i])
			}
		}
	}
	took, bare := runs.percentile(50), queries.percentile(50)
	ratio := took.Seconds() / bare.Seconds()
	printRow(name, "%d rules on %d rows in %.0f ms, one query %.0f (%.2fx); aim %.1fx %s",
		len(rules), rows, milliseconds(took), milliseconds(bare), ratio, maxQualityRatio, verdict(ratio <= maxQualityRatio))
	return nil
}

// queryOneRow includes connecting, as a run does.
func queryOneRow(ctx context.Context, address, query string) ([]any, error) {
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, query)
	return pgx.CollectExactlyOneRow(rows, pgx.CollectableRow.Values)
}
