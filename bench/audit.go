package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"time"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/headwater-catalog/headwater/bench/warehouse"
	"github.com/headwater-catalog/headwater/client"
)

const (
	maxGuardShare = 0.10

	auditedTables  = 2000
	writeRounds    = 12
	writesPerRound = 96

	loggedBatches = 100
	loggedInBatch = 10_000
	loggedTables  = 100
	loggedUsers   = 10
)

// rivals are the shipped server and one without authorisation and audit, each on an embedded PostgreSQL of its own.
type rivals struct{ shipped, bare *server }

// measureAudit gives both the same small warehouse, and then the same requests in turns.
func (s settings) measureAudit(ctx context.Context) (err error) {
	fmt.Println("\nAuthorisation and audit, against a build without them")
	dir, err := os.MkdirTemp(s.dir, "audit")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o711); err != nil {
		return err
	}
	unguarded, err := buildUnguarded(ctx, dir)
	if err != nil {
		return err
	}
	w := warehouse.Warehouse{Size: max(auditedTables, warehouse.MinSize), Seed: s.warehouse.Seed}
	var started []*server
	defer func() {
		for _, one := range started {
			err = errors.Join(err, one.stop())
		}
		if err == nil {
			printRow("Peak resident memory", "%.0f MB, bare %.0f", float64(started[0].peakBytes)/1e6, float64(started[1].peakBytes)/1e6)
		}
	}()
	for i, binary := range []string{s.binary, unguarded} {
		p, err := newProfile(ctx, embedded, fmt.Sprint(dir, "/", i))
		if err != nil {
			return err
		}
		one, err := startServer(ctx, binary, p)
		if err != nil {
			return err
		}
		started = append(started, one)
		if _, err := one.mutate(ctx, datasetRequests(w)); err != nil {
			return err
		}
	}
	r := rivals{started[0], started[1]}
	return errors.Join(r.checkSides(ctx), r.measureReads(ctx, w, 5*s.requests), r.measureWriters(ctx, 1), r.measureWriters(ctx, 8), r.measureLog(ctx))
}

// checkSides makes sure that only the shipped server asks for a token.
func (r rivals) checkSides(ctx context.Context) error {
	answers := func(s *server) bool {
		_, err := (&server{url: s.url}).graphql(ctx, operation(`{ viewer { name } }`, nil), nil)
		return err == nil
	}
	if answers(r.shipped) || !answers(r.bare) {
		return errors.New("the baseline does not differ from the server as it should")
	}
	return nil
}

// inTurns times each round on both servers, in random order.
func (r rivals) inTurns(rounds int, run func(s *server, round int) (time.Duration, error)) (shipped, bare latencies, err error) {
	times := map[*server]latencies{}
	for round := range rounds {
		for _, side := range rand.Perm(2) {
			s := []*server{r.shipped, r.bare}[side]
			took, err := run(s, round)
			if err != nil {
				return nil, nil, err
			}
			times[s] = append(times[s], took)
		}
	}
	return times[r.shipped], times[r.bare], nil
}

func (r rivals) measureReads(ctx context.Context, w warehouse.Warehouse, requests int) error {
	for _, read := range []struct{ name, query string }{
		{"The smallest read", `query ($id: ID!) { dataset(id: $id) { name } }`},
		{"A dataset's page", `query ($id: ID!) { dataset(id: $id) { name kind description owners { role } columns { name type description labels { origin } } } }`},
		{"20 of those, by search", `{ search(first: 20) { nodes { name kind description owners { role } columns { name type description labels { origin } } } } }`},
	} {
		const warming = 200
		shipped, bare, err := r.inTurns(warming+requests, func(s *server, round int) (time.Duration, error) {
			return s.graphql(ctx, operation(read.query, object{"id": datasetID(w, spread(round, w.Size)).String()}), nil)
		})
		if err != nil {
			return err
		}
		shipped, bare = shipped[warming:], bare[warming:]
		added := shipped.percentile(50).Seconds()/bare.percentile(50).Seconds() - 1
		printRow(read.name, "p50 %.3f ms, bare %.3f (%+.1f%%); p95 %.2f ms, bare %.2f; aim %.0f%% %s",
			milliseconds(shipped.percentile(50)), milliseconds(bare.percentile(50)), 100*added,
			milliseconds(shipped.percentile(95)), milliseconds(bare.percentile(95)), 100*maxGuardShare, verdict(added < maxGuardShare))
	}
	return nil
}

// measureWriters sends single events that have nothing in common. Writers that took turns would fall behind the
// baseline as their number grows.
func (r rivals) measureWriters(ctx context.Context, writers int) error {
	shipped, bare, err := r.inTurns(writeRounds, func(s *server, round int) (time.Duration, error) {
		var group errgroup.Group
		group.SetLimit(writers)
		started := time.Now()
		for i := range writesPerRound {
			group.Go(func() error {
				name := fmt.Sprint("w", writers, "_", round, "_", i)
				_, err := s.send(ctx, http.MethodPost, "/api/v1/lineage", encode(object{
					"eventTime": "2026-03-01T00:00:00Z", "job": object{"namespace": "writers", "name": name},
					"inputs": []object{{"namespace": "writers", "name": name + "_in"}}, "outputs": []object{{"namespace": "writers", "name": name + "_out"}},
				}))
				return err
			})
		}
		err := group.Wait()
		return time.Since(started), errors.Join(err, s.settle(ctx))
	})
	if err != nil {
		return err
	}
	rate := func(l latencies) float64 { return writesPerRound / l.percentile(50).Seconds() }
	printRow(fmt.Sprint("Writers: ", writers), "%.0f events a second, bare %.0f (%.2fx)", rate(shipped), rate(bare), rate(shipped)/rate(bare))
	return nil
}

// measureLog reports a million statements, in each batch of which every account reads every table, and verifies the log.
func (r rivals) measureLog(ctx context.Context) error {
	start := time.Now().UTC().Add(-time.Hour)
	shipped, bare, err := r.inTurns(loggedBatches, func(s *server, round int) (time.Duration, error) {
		batch := operation(`mutation ($input: RecordUsageInput!) { recordUsage(input: $input) { repeated } }`, object{"input": object{
			"source": "logged", "feed": "log", "dialect": "MYSQL", "id": fmt.Sprint(round),
			"executions": lo.Times(loggedInBatch, func(i int) object {
				return object{
					"at": start.Add(time.Duration(round) * time.Second), "user": fmt.Sprint("user", i/loggedTables%loggedUsers),
					"sql": fmt.Sprintf("SELECT a, b, c FROM db.t%d WHERE id = %d", i%loggedTables, round*loggedInBatch+i),
				}
			}),
		}})
		started := time.Now()
		_, err := s.graphql(ctx, batch, nil)
		if err == nil { // This has the batch's records chained and judged, so that the time includes that.
			_, err = s.graphql(ctx, operation(`{ alerts { totalCount } }`, nil), nil)
		}
		return time.Since(started), err
	})
	if err != nil {
		return err
	}
	printRow("Logged statements", "%d in %.1f s, bare %.1f (%.2fx)",
		loggedBatches*loggedInBatch, lo.Sum(shipped).Seconds(), lo.Sum(bare).Seconds(), lo.Sum(shipped).Seconds()/lo.Sum(bare).Seconds())

	api, err := client.New(r.shipped.url, client.Options{Token: r.shipped.token})
	if err != nil {
		return err
	}
	started := time.Now()
	verified, err := api.VerifyAuditLog(ctx, nil, nil)
	if err != nil || len(verified.Faults) > 0 {
		return fmt.Errorf("verify the log: %v %w", verified.Faults, err)
	}
	printRow("audit verify", "%d records in %.1f s", verified.Records, time.Since(started).Seconds())
	took, err := r.shipped.graphql(ctx, operation(`{ securityReport { sections { total } } }`, nil), nil)
	printRow("Security report", "%.0f ms", milliseconds(took))
	return err
}
