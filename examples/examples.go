// Package examples holds the demo: a web shop's warehouse, and queries to try on it.
//
// The scripts under warehouse/ are MySQL and those under lake/ are Hive. The files under events/ are OpenLineage events
// for the part that runs from Kafka through the lake to dashboards. All can also be loaded with `headwater ingest`. Each
// folder of earlier/ has scripts of the warehouse as they were from that day. Sizes, usage and the results of its
// tests are made up from the date.
// The scripts under crm/ make a small PostgreSQL database, in which the demo really previews, grants and cleans up.
package examples

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
)

//go:embed crm earlier warehouse lake events queries owners.csv quality.yaml
var files embed.FS

const (
	source     = "warehouse"
	lakeSource = "hive://metastore:9083"
	day        = 24 * time.Hour
)

// Load stores the demo through the public API, as it is at now. Loading it again changes nothing, but that a later now
// adds the usage, the partitions and the results of the time in between.
func Load(ctx context.Context, c *client.Client, now time.Time) error {
	now = now.UTC().Truncate(time.Second)
	for _, step := range []func() error{
		func() error { return submitScripts(ctx, c) },
		func() error { return sendEvents(ctx, c) },
		func() error { return collect(ctx, c, now) },
		func() error { return curate(ctx, c) },
		func() error { return standardise(ctx, c, now) },
		func() error { return expectReaders(ctx, c) },
		func() error { return recordUsage(ctx, c, now) }, // After the labels, by which its reads are judged.
		func() error { return overstep(ctx, c) },
		func() error { return addAccounts(ctx, c) },
		func() error { return runQualityRules(ctx, c) },
		func() error { return reportTests(ctx, c, now) },
		func() error { return appraise(ctx, c) },
		func() error { return attest(ctx, c) },
		func() error { return cleanUp(ctx, c, now) },
	} {
		if err := step(); err != nil {
			return fmt.Errorf("loading the demo: %w", err)
		}
	}
	return nil
}

// LiveSource names the demo's one real source, and its database. Load works without it.
const LiveSource = "crm"

// LiveScript returns the SQL that fills that database.
func LiveScript() string {
	return strings.Join(lo.Map(glob("crm/*.sql"), func(name string, _ int) string { return string(read(name)) }), "\n")
}

// Query is an operation that works on the demo.
type Query struct {
	Title string
	Text  string
}

// Queries returns the example queries. The first shows a column's upstream lineage.
func Queries() []Query {
	return lo.Map(glob("queries/*.graphql"), func(name string, _ int) Query {
		_, title, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".graphql"), "_")
		return Query{Title: strings.ReplaceAll(title, "_", " "), Text: string(read(name))}
	})
}

func submitScripts(ctx context.Context, c *client.Client) error {
	warehouse := client.SubmitSQLInput{Source: source, Dialect: client.SQLDialectMysql}
	for _, folder := range glob("earlier/*") {
		warehouse.At = new(lo.Must(time.Parse(time.DateOnly, path.Base(folder))))
		if err := submit(ctx, c, warehouse, folder, "schema/*.sql"); err != nil {
			return err
		}
	}
	warehouse.At = new(time.Date(2026, time.February, 1, 0, 0, 0, 0, time.UTC)) // Before the first of the events.
	if err := submit(ctx, c, warehouse, "warehouse", "schema/*.sql", "etl/*.sql"); err != nil {
		return err
	}
	lake := client.SubmitSQLInput{Source: lakeSource, Dialect: client.SQLDialectHive, Database: "lake", Namespace: "lake", At: warehouse.At}
	if err := submit(ctx, c, lake, "lake", "*.hql"); err != nil {
		return err
	}
	// The events know the warehouse by its address.
	return c.Do(ctx, `mutation ($input: SourceAliasInput!) { addSourceAlias(input: $input) { source { id } } }`,
		input(fields{"source": source, "alias": "mysql://warehouse:3306"}), nil)
}

// submit makes a task of each file in a folder that matches a pattern, named by its path there.
func submit(ctx context.Context, c *client.Client, script client.SubmitSQLInput, folder string, patterns ...string) error {
	script.Variables = []client.VariableInput{{Name: "day", Value: "2026-03-01"}}
	for _, name := range lo.FlatMap(patterns, func(pattern string, _ int) []string { return glob(folder + "/" + pattern) }) {
		script.Task = strings.TrimPrefix(name, folder+"/")
		script.SQL = string(read(name))
		submission, err := c.SubmitSQL(ctx, script)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for _, d := range submission.Diagnostics {
			if d.Severity == client.SeverityError {
				return fmt.Errorf("%s:%d: %s", name, d.Line, d.Message)
			}
		}
	}
	return nil
}

func sendEvents(ctx context.Context, c *client.Client) error {
	var events []json.RawMessage
	for _, name := range glob("events/*.jsonl") {
		for line := range bytes.Lines(read(name)) {
			events = append(events, line)
		}
	}
	failures, err := c.SendEvents(ctx, events)
	if len(failures) > 0 {
		return fmt.Errorf("event %d: %s", failures[0].Index, failures[0].Reason)
	}
	return err
}

// glob and read cannot fail on embedded files.
func glob(pattern string) []string { return lo.Must(fs.Glob(files, pattern)) }

func read(name string) []byte { return lo.Must(files.ReadFile(name)) }
