package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmaturity"
	"github.com/headwater-catalog/headwater/internal/postgres/pgvalue"
)

// measureMaturity times the round that measures all teams under both frameworks, on the value benchmark's estate at two sizes.
func measureMaturity(ctx context.Context, size int) error {
	server := os.Getenv("HEADWATER_TEST_POSTGRES_URL")
	if server == "" {
		return errors.New("its PostgreSQL is not named: run `make bench`, which starts one")
	}
	small, err := measureRound(ctx, server, size/valueGrowth)
	if err != nil {
		return err
	}
	large, err := measureRound(ctx, server, size)
	if err != nil {
		return err
	}
	growth := large.Seconds() / small.Seconds()
	printRow("Growth", "%.1fx the time for %d times the datasets; aim %.1fx %s", growth, valueGrowth, maxValueGrowth, verdict(growth <= maxValueGrowth))
	return nil
}

func measureRound(ctx context.Context, server string, size int) (time.Duration, error) {
	address, drop, err := createDatabase(ctx, server)
	if err != nil {
		return 0, err
	}
	defer drop()
	db, err := postgres.Open(ctx, address)
	if err != nil {
		return 0, err
	}
	defer db.Close()

	b := &estateBench{db: db, store: pgvalue.New(db)}
	b.time(func() error { return loadEstate(ctx, db, size) })
	b.time(func() error { return b.store.Revalue(ctx, tenant) })
	// The estate has no labels of its own.
	b.execute(ctx, `
		INSERT INTO classifications (tenant, id, name, description, level) VALUES ('default', md5('')::uuid, 'phone', '', 'SECRET');
		INSERT INTO labels (tenant, name_id, column_key, classification_id, origin, set_at)
		SELECT tenant, id, 'c1', md5('')::uuid, 'MANUAL', now() FROM names WHERE name LIKE '%0'`)
	b.execute(ctx, `VACUUM ANALYZE dataset_values, classifications, labels`)

	service := maturity.New(pgmaturity.New(db), nil, time.Now)
	var scans, rounds latencies
	for range 5 {
		scans = append(scans, b.time(func() error {
			return bareScan(ctx, db, "datasets", "edges", "ownerships", "usage_days", "dataset_values", "labels")
		}))
		rounds = append(rounds, b.time(func() error { return service.Record(ctx, tenant) }))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	b.time(func() error { return service.Record(ctx, tenant) })
	runtime.ReadMemStats(&after)
	held := mostHeld(func() { b.time(func() error { return service.Record(ctx, tenant) }) })
	if b.err != nil {
		return 0, b.err
	}
	var teams int
	if err := db.Pool().QueryRow(ctx, `SELECT count(DISTINCT team_id) FROM maturity_days WHERE score > 0`).Scan(&teams); err != nil || teams == 0 {
		return 0, errors.Join(errors.New("the round gave no team a score"), err)
	}
	scan, round := scans.percentile(50), rounds.percentile(50)
	fmt.Printf("\nMaturity of %d teams with %d datasets\n", teams, size)
	printRow("Bare scan", "%.2f s", scan.Seconds())
	printRow("Both frameworks", "%.2f s (%.1fx)", round.Seconds(), round.Seconds()/scan.Seconds())
	printRow("Allocated", "%d MiB in all, and at most %.1f MiB at once", (after.TotalAlloc-before.TotalAlloc)>>20, float64(held)/(1<<20))
	return round, nil
}

// mostHeld returns by how many bytes work raised the live heap, as collections in a row saw it.
func mostHeld(work func()) uint64 {
	live := func() uint64 {
		runtime.GC()
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	base := live()
	var done atomic.Bool
	go func() {
		defer done.Store(true)
		work()
	}()
	most := base
	for !done.Load() {
		most = max(most, live())
	}
	return most - base
}
