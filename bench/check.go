package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/bench/warehouse"
	"github.com/headwater-catalog/headwater/client"
)

// maxCheckRatio is the aim for a check, against the impact queries of its changes.
const maxCheckRatio = 2

// checkedChange is a statement of a migration, and the impact query that stands for it.
type checkedChange struct {
	sql, table string
	columns    []string
}

// measureCheck times what `headwater check` asks of the server, beside what `headwater impact` asks for the same changes.
func measureCheck(ctx context.Context, s *server, w warehouse.Warehouse, requests int) error {
	api, err := client.New(s.url, client.Options{Token: s.token})
	if err != nil {
		return err
	}
	const place = 6 // A job takes this column from one of its inputs, so dropping it from another is safe.
	ordinary := func(number int) warehouse.Table {
		return w.Table(warehouse.Hubs + spread(number, w.Size-warehouse.Hubs))
	}
	ofColumn := func(format string, t warehouse.Table) checkedChange {
		return checkedChange{fmt.Sprintf(format, t.Name, t.Columns[place].Name), t.Name, []string{t.Columns[place].Name}}
	}
	ofTable := func(format string, t warehouse.Table) checkedChange {
		return checkedChange{sql: fmt.Sprintf(format, t.Name), table: t.Name}
	}
	const drop = "ALTER TABLE %s DROP %s"
	for _, kind := range []struct {
		name            string
		checks, changes int
		change          func(int) checkedChange
	}{
		{"Drop a column", requests, 1, func(n int) checkedChange { return ofColumn(drop, ordinary(n)) }},
		{"Change a type", requests, 1, func(n int) checkedChange { return ofColumn("ALTER TABLE %s MODIFY %s time", ordinary(n)) }},
		{"Add a column", requests, 1, func(n int) checkedChange { return ofTable("ALTER TABLE %s ADD extra int", ordinary(n)) }},
		{"Drop a table", requests, 1, func(n int) checkedChange { return ofTable("DROP TABLE %s", ordinary(n)) }},
		{"Drop 20 columns", 1 + requests/20, 20, func(n int) checkedChange { return ofColumn(drop, ordinary(n)) }},
		{"Drop a hub's column", warehouse.Hubs, 1, func(n int) checkedChange { return ofColumn(drop, w.Table(n)) }},
	} {
		checks, impacts, breaking := make(latencies, kind.checks), make(latencies, kind.checks), make([]bool, kind.checks)
		// The first pass warms caches and plans, and the second writes over its times.
		for i := range 2 * kind.checks {
			n := i % kind.checks
			changes := lo.Times(kind.changes, func(j int) checkedChange { return kind.change(n*kind.changes + j) })
			forms := []func() error{
				func() (err error) { checks[n], breaking[n], err = timeCheck(ctx, api, changes); return err },
				func() (err error) { impacts[n], err = timeImpacts(ctx, api, changes); return err },
			}
			for _, form := range rand.Perm(len(forms)) {
				if err := forms[form](); err != nil {
					return fmt.Errorf("%s: %w", kind.name, err)
				}
			}
		}
		ratio := lo.Sum(checks).Seconds() / lo.Sum(impacts).Seconds()
		printRow(kind.name, "check p50 %.1f ms, p95 %.1f; impact %.1f, %.1f; in all %.2fx; aim %dx %s; %d of %d breaking",
			milliseconds(checks.percentile(50)), milliseconds(checks.percentile(95)), milliseconds(impacts.percentile(50)),
			milliseconds(impacts.percentile(95)), ratio, maxCheckRatio, verdict(ratio <= maxCheckRatio), lo.Count(breaking, true), kind.checks)
	}
	return nil
}

func timeCheck(ctx context.Context, api *client.Client, changes []checkedChange) (took time.Duration, breaking bool, err error) {
	sql := lo.Reduce(changes, func(sql string, change checkedChange, _ int) string { return sql + change.sql + ";\n" }, "")
	started := time.Now()
	preview, err := api.PreviewChange(ctx, client.PreviewChangeInput{
		Source: warehouse.Source, Dialect: "MYSQL", Files: []client.ProposedFileInput{{Path: "migration.sql", SQL: &sql}},
	})
	took = time.Since(started)
	if err == nil && lo.CountBy(preview.Changes, func(c client.ProposedChange) bool { return c.Table != nil }) != len(changes) {
		err = fmt.Errorf("the check of %s found %+v", sql, preview.Changes)
	}
	return took, preview.Verdict == client.ChangeVerdictBreaking, err
}

// timeImpacts leaves out looking the tables up by name, which a check has to do.
func timeImpacts(ctx context.Context, api *client.Client, changes []checkedChange) (took time.Duration, err error) {
	for _, change := range changes {
		dataset, err := api.Dataset(ctx, warehouse.Source, change.table)
		if err != nil {
			return 0, err
		}
		started := time.Now()
		if _, err := api.Impact(ctx, dataset, client.Change{Columns: change.columns}); err != nil {
			return 0, err
		}
		took += time.Since(started)
	}
	return took, nil
}
