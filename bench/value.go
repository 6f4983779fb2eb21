package main

import (
	"context"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/asset/value"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgvalue"
)

//go:embed value_estate.sql
var estateSQL string

const (
	maxValueRatio = 5
	valueGrowth   = 10
	// maxValueGrowth allows for caches, which hold a smaller share of the larger estate.
	maxValueGrowth = 12.5
)

// valueTimes are the medians at one size.
type valueTimes struct{ scan, first, daily, reweighed time.Duration }

// measureValue values estates of two sizes with the server's own code, each in a record of its own.
func measureValue(ctx context.Context, size int) error {
	server := os.Getenv("HEADWATER_TEST_POSTGRES_URL")
	if server == "" {
		return errors.New("its PostgreSQL is not named: run `make bench`, which starts one")
	}
	small, err := measureEstate(ctx, server, size, 5)
	if err != nil {
		return err
	}
	large, err := measureEstate(ctx, server, valueGrowth*size, 1)
	if err != nil {
		return err
	}
	fmt.Printf("\nValue and advice, %d times the datasets\n", valueGrowth)
	printRow("Bare scan", "%.1fx the time", large.scan.Seconds()/small.scan.Seconds())
	for _, row := range []struct {
		name         string
		small, large time.Duration
	}{{"First valuation", small.first, large.first}, {"After a day's reads", small.daily, large.daily}, {"After new weights", small.reweighed, large.reweighed}} {
		growth := row.large.Seconds() / row.small.Seconds()
		printRow(row.name, "%.1fx the time; aim %.1fx %s", growth, maxValueGrowth, verdict(growth <= maxValueGrowth))
	}
	return nil
}

func measureEstate(ctx context.Context, server string, size, rounds int) (valueTimes, error) {
	address, drop, err := createDatabase(ctx, server)
	if err != nil {
		return valueTimes{}, err
	}
	defer drop()
	db, err := postgres.Open(ctx, address)
	if err != nil {
		return valueTimes{}, err
	}
	defer db.Close()

	b := &estateBench{db: db, store: pgvalue.New(db)}
	loading := b.time(func() error { return loadEstate(ctx, db, size) })
	var scans, firsts, dailies, reweighings latencies
	var marking time.Duration
	for round := range rounds {
		// Each round starts without today's reads: a day's first reads change five times as many values as its later ones.
		b.execute(ctx, `TRUNCATE dataset_values; DELETE FROM usage_days WHERE day = date_trunc('day', now(), 'UTC')`)
		scans = append(scans, b.time(func() error { return bareScan(ctx, db, "edges", "usage_days") }))
		firsts = append(firsts, b.time(func() error { return b.store.Revalue(ctx, tenant) }))
		b.execute(ctx, `VACUUM ANALYZE dataset_values`)
		if took := b.time(func() error { return b.store.PublishBands(ctx, tenant) }); round == 0 {
			marking = took
			b.execute(ctx, `VACUUM ANALYZE value_bands, datasets`)
		}

		b.execute(ctx, fmt.Sprintf(`
			INSERT INTO usage_days (tenant, name_id, day, feed_id, user_name, reads, writes, uncertain, unbounded, columns, ages)
			SELECT 'default', md5(i::text)::uuid, date_trunc('day', now(), 'UTC'), md5('')::uuid, 'user_1', 1, 0, 0, 0, '{}', '{"7": 1}'
			FROM generate_series(0, %d, 8) i`, size-1))
		dailies = append(dailies, b.time(func() error { return value.New(b.store).Refresh(ctx, tenant) }))

		b.time(func() error {
			return value.New(b.store).ChangeSettings(ctx, tenant, func(s *estate.Settings) { s.ReadsWeight = 60 - s.ReadsWeight + 10 })
		})
		reweighings = append(reweighings, b.time(func() error { return b.store.Revalue(ctx, tenant) }))
	}
	found := b.describe(ctx)
	if b.err != nil {
		return valueTimes{}, b.err
	}

	times := valueTimes{scans.percentile(50), firsts.percentile(50), dailies.percentile(50), reweighings.percentile(50)}
	fmt.Printf("\nValue and advice for %d datasets, loaded in %.0f s: %s\n", size, loading.Seconds(), found)
	printRow("Bare scan", "%.2f s", times.scan.Seconds())
	printValuation("First valuation", times.first, times.scan)
	printValuation("After a day's reads", times.daily, times.scan)
	printValuation("After new weights", times.reweighed, times.scan)
	printRow("First marks for search", "%.2f s", marking.Seconds())
	return times, nil
}

func printValuation(name string, took, bare time.Duration) {
	ratio := took.Seconds() / bare.Seconds()
	printRow(name, "%.2f s (%.1fx); aim %dx %s", took.Seconds(), ratio, maxValueRatio, verdict(ratio <= maxValueRatio))
}

// estateBench does nothing more after its first failure.
type estateBench struct {
	db    *postgres.DB
	store *pgvalue.Store
	err   error
}

func (b *estateBench) time(step func() error) time.Duration {
	runtime.GC()
	start := time.Now()
	if b.err == nil {
		b.err = step()
	}
	return time.Since(start)
}

func (b *estateBench) execute(ctx context.Context, sql string) {
	if b.err == nil {
		_, b.err = b.db.Pool().Exec(ctx, sql)
	}
}

// describe makes sure that the valuation had work of each kind to do.
func (b *estateBench) describe(ctx context.Context) string {
	var edges, rows, feeders, unused, advised int
	if b.err == nil {
		b.err = b.db.Pool().QueryRow(ctx, `
			SELECT (SELECT count(*) FROM edges), (SELECT count(*) FROM usage_days),
				count(*) FILTER (WHERE use = 'FEEDS'), count(*) FILTER (WHERE use = 'UNUSED'), count(*) FILTER (WHERE freeable_bytes > 0)
			FROM dataset_values`).Scan(&edges, &rows, &feeders, &unused, &advised)
	}
	found := fmt.Sprintf("%d edges, %d rows of usage; %d unread feeders, %d unused, %d with advice that frees bytes", edges, rows, feeders, unused, advised)
	if b.err == nil && min(feeders, unused, advised) == 0 {
		b.err = errors.New("the valuation lacks a kind of result: " + found)
	}
	return found
}

// bareScan has PostgreSQL send tables in its cheapest way, and throws them away unread.
func bareScan(ctx context.Context, db *postgres.DB, tables ...string) error {
	conn, err := db.Pool().Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	for _, table := range tables {
		if _, err := conn.Conn().PgConn().CopyTo(ctx, io.Discard, "COPY "+table+" TO STDOUT (FORMAT binary)"); err != nil {
			return err
		}
	}
	return nil
}

// loadEstate fills the tables without their indexes and triggers, and then builds the indexes. Those that a valuation only
// reads are not logged.
func loadEstate(ctx context.Context, db *postgres.DB, size int) error {
	const large = `'{usage_days,edges,partitions,names,datasets,details,ownerships}'::regclass[]`
	rows, _ := db.Pool().Query(ctx, `
		SELECT coalesce('ALTER TABLE ' || i.indrelid::regclass || ' DROP CONSTRAINT ' || c.conname || ' CASCADE', 'DROP INDEX ' || i.indexrelid::regclass),
			pg_get_indexdef(i.indexrelid)
		FROM pg_index i LEFT JOIN pg_constraint c ON c.conindid = i.indexrelid AND c.contype = 'p'
		WHERE i.indrelid = ANY (`+large+`) ORDER BY array_position(`+large+`, i.indrelid::regclass)`)
	indexes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Drop, Create string }])
	if err != nil {
		return err
	}
	var drops, creates []string
	for _, index := range indexes {
		drops, creates = append(drops, index.Drop), append(creates, index.Create)
	}
	for table := range strings.FieldsSeq("usage_days edges partitions names details ownerships") {
		drops = append(drops, "ALTER TABLE "+table+" SET UNLOGGED, DISABLE TRIGGER USER")
	}
	source := catalog.NewSourceID(tenant, "lake")
	inserts := strings.NewReplacer(":size", strconv.Itoa(size), ":source", "'"+hex.EncodeToString(source[:])+"'", ":feed", "md5('')::uuid").Replace(estateSQL)

	for _, statements := range [][]string{{strings.Join(drops, ";")}, strings.Split(inserts, ";\n"), creates} {
		var group errgroup.Group
		group.SetLimit(runtime.NumCPU())
		for _, statement := range statements {
			group.Go(func() error {
				_, err := db.Pool().Exec(ctx, "SET LOCAL maintenance_work_mem = '512MB'; SET LOCAL work_mem = '64MB';"+statement)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	_, err = db.Pool().Exec(ctx, "VACUUM ANALYZE")
	return err
}
