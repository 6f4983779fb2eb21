package main

import (
	"context"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgstandards"
	"github.com/headwater-catalog/headwater/internal/standards"
)

//go:embed standards_estate.sql
var standardsEstateSQL string

const (
	standardsGrowth = 10
	// maxStandardsGrowth allows for caches, which hold a smaller share of the larger estate.
	maxStandardsGrowth = 12.5
	standardsRounds    = 3
	violationKinds     = 7 // All that the estate has.
)

// standardsTimes are the medians at one size.
type standardsTimes struct{ scan, first, again time.Duration }

// measureStandards checks estates of two sizes with the server's own code, each in a record of its own.
func measureStandards(ctx context.Context, size int) error {
	server := os.Getenv("HEADWATER_TEST_POSTGRES_URL")
	if server == "" {
		return errors.New("its PostgreSQL is not named: run `make bench`, which starts one")
	}
	small, err := measureChecks(ctx, server, size/standardsGrowth)
	if err != nil {
		return err
	}
	large, err := measureChecks(ctx, server, size)
	if err != nil {
		return err
	}
	fmt.Printf("\nStandards, %d times the datasets\n", standardsGrowth)
	printRow("Bare scan", "%.1fx the time", large.scan.Seconds()/small.scan.Seconds())
	printGrowth := func(name string, small, large time.Duration) {
		growth := large.Seconds() / small.Seconds()
		printRow(name, "%.1fx the time; aim %.1fx %s", growth, maxStandardsGrowth, verdict(growth <= maxStandardsGrowth))
	}
	printGrowth("First check", small.first, large.first)
	printGrowth("A later check", small.again, large.again)
	return nil
}

func measureChecks(ctx context.Context, server string, size int) (standardsTimes, error) {
	address, drop, err := createDatabase(ctx, server)
	if err != nil {
		return standardsTimes{}, err
	}
	defer drop()
	db, err := postgres.Open(ctx, address)
	if err != nil {
		return standardsTimes{}, err
	}
	defer db.Close()

	b, store := &estateBench{db: db}, pgstandards.New(db)
	source := catalog.NewSourceID(tenant, "lake")
	for table := range strings.FieldsSeq("datasets edges ownerships labels") {
		b.execute(ctx, "ALTER TABLE "+table+" DISABLE TRIGGER USER") // The change feed is not measured here.
	}
	b.execute(ctx, strings.NewReplacer(":size", strconv.Itoa(size), ":source", "'"+hex.EncodeToString(source[:])+"'").Replace(standardsEstateSQL))
	b.execute(ctx, `VACUUM ANALYZE`)
	b.time(func() error {
		_, err := standards.New(store, nil).Apply(ctx, tenant, benchStandards(), false)
		return err
	})

	var scans, firsts, repeats latencies
	heap := watchHeap()
	for range standardsRounds {
		b.execute(ctx, `TRUNCATE dataset_standings, field_columns, violations`)
		scans = append(scans, b.time(func() error { return bareScan(ctx, db, "datasets", "schemas", "edges", "ownerships", "labels") }))
		firsts = append(firsts, b.time(func() error { return store.Check(ctx, tenant) }))
		b.execute(ctx, `VACUUM ANALYZE dataset_standings, field_columns, violations`)
		repeats = append(repeats, b.time(func() error { return store.Check(ctx, tenant) }))
	}
	live, found, kinds := heap(), 0, 0
	listing := b.time(func() error {
		_, err := store.ViolationPage(ctx, tenant, standards.Filter{Unowned: true, Waived: new(false)}, standards.Position{}, 50)
		return err
	})
	b.time(func() error {
		return db.Pool().QueryRow(ctx, `SELECT count(*), count(DISTINCT kind) FROM violations`).Scan(&found, &kinds)
	})
	if b.err == nil && kinds != violationKinds {
		b.err = fmt.Errorf("the check found %d kinds of violation, and not %d", kinds, violationKinds)
	}
	if b.err != nil {
		return standardsTimes{}, b.err
	}

	times := standardsTimes{scans.percentile(50), firsts.percentile(50), repeats.percentile(50)}
	fmt.Printf("\nStandards for %d datasets: %d violations\n", size, found)
	printRow("Bare scan", "%.2f s", times.scan.Seconds())
	printRow("First check", "%.2f s (%.1fx)", times.first.Seconds(), times.first.Seconds()/times.scan.Seconds())
	printRow("A later check", "%.2f s (%.1fx)", times.again.Seconds(), times.again.Seconds()/times.scan.Seconds())
	printRow("Most live heap", "%d MiB", live>>20)
	printRow("A page of unowned ones", "%d ms", listing.Milliseconds())
	return times, nil
}

// benchStandards has ten layers, each with every rule, and a hundred fields.
func benchStandards() string {
	var text strings.Builder
	text.WriteString("layers:\n")
	for i := range 10 {
		fmt.Fprintf(&text, "- {name: l%d, datasets: {source: lake, database: db%[1]d}, table_names: 't_[0-9]+', column_names: '[a-z][a-z0-9_]*', "+
			"reads: [l%d], requires: [owner, description, column_descriptions, classification]}\n", i, max(i-1, 0))
	}
	text.WriteString("fields:\n")
	for i := range 100 {
		fmt.Fprintf(&text, "- {name: field_%d, type: bigint}\n", i)
	}
	return text.String()
}

// watchHeap returns what ends the watch, and gives the most bytes that a collection found alive during it.
func watchHeap() func() uint64 {
	stop, most := make(chan struct{}), make(chan uint64)
	go func() {
		sample, seen := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
		for ticks := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-ticks:
				metrics.Read(sample)
				seen = max(seen, sample[0].Value.Uint64())
			case <-stop:
				most <- seen
				return
			}
		}
	}()
	return func() uint64 {
		close(stop)
		return <-most
	}
}
