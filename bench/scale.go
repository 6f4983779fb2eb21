package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/bench/warehouse"
	"github.com/headwater-catalog/headwater/client"
)

// The aims at scale.
const (
	maxScaleRatio     = 2
	maxScaleMegabytes = 300
)

// scaleStep is one part of `make bench-scale`. Those that copies play no part in run only on the embedded profile.
type scaleStep struct {
	name       string
	usesCopies bool
	run        func(context.Context, settings, sites) error
}

func scaleSteps() []scaleStep {
	return []scaleStep{
		{"bytes", false, measureBytes},
		{"cache", true, fillCache},
		{"reads", true, measureMainReads},
		{"pages", true, measurePages},
		{"impact", true, measureImpacts},
		{"writes", true, measureWrites},
		{"upkeep", false, measureUpkeep},
		{"verify", true, measureVerify},
		{"reindex", true, measureReindex},
	}
}

func scaleStepNames() []string {
	return lo.Map(scaleSteps(), func(step scaleStep, _ int) string { return step.name })
}

// site is a dense warehouse of one size, and the server that has it.
type site struct {
	warehouse.Warehouse

	server *server
	api    *client.Client
}

// sites are those of all sizes. Ratios are of the last to the first.
type sites []site

// measureScale gives each size an embedded PostgreSQL. The full profile adds its copies to the same records.
func (s settings) measureScale(ctx context.Context) error {
	for _, name := range s.profiles {
		printHeading(name)
		if err := s.measureSites(ctx, name); err != nil {
			return fmt.Errorf("%s profile: %w", name, err)
		}
	}
	return nil
}

func (s settings) measureSites(ctx context.Context, profileName string) (err error) {
	var all sites
	for _, size := range s.sizes {
		at, failure := s.openSite(ctx, profileName, size)
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, at.server.stop()) }() // All serve until the last step.
		started := time.Now()
		if err := loadResuming(ctx, at.server, at.Warehouse); err != nil {
			return err
		}
		printRow("Nothing pending", "after %.0f s of this run; %s", time.Since(started).Seconds(), at.peak())
		all = append(all, at)
	}
	for _, step := range scaleSteps() {
		if slices.Contains(s.steps, step.name) && (step.usesCopies || profileName == embedded) {
			fmt.Printf("\n%s, at %v datasets\n", lo.Capitalize(step.name), s.sizes)
			if err := step.run(ctx, s, all); err != nil {
				return fmt.Errorf("%s: %w", step.name, err)
			}
		}
	}
	return nil
}

func (s settings) openSite(ctx context.Context, profileName string, size int) (at site, err error) {
	fmt.Printf("%d datasets\n", size)
	at.Warehouse = warehouse.Warehouse{Size: size, Seed: s.warehouse.Seed, Shape: warehouse.Dense}
	p, err := newProfile(ctx, embedded, filepath.Join(s.dir, strconv.Itoa(size)))
	if err != nil {
		return at, err
	}
	if profileName == full {
		// "unused" is what tells scripts/with-stores to leave a store out.
		store := func(variable string) string { return strings.TrimPrefix(os.Getenv(variable), "unused") }
		p.neo4jURL, p.openSearchURL = store("HEADWATER_TEST_NEO4J_URL"), store("HEADWATER_TEST_OPENSEARCH_URL")
		if p.neo4jURL+p.openSearchURL == "" {
			return at, errors.New("its stores are not named: run `make bench-scale`, which starts them")
		}
	}
	// Under root, PostgreSQL runs as an account of its own, which has to reach the folder.
	if err := os.MkdirAll(p.dataDir, 0o711); err != nil {
		return at, err
	}
	if at.server, err = startServer(ctx, s.binary, p); err != nil {
		return at, err
	}
	if at.api, err = client.New(at.server.url, client.Options{Token: at.server.token}); err != nil {
		return at, errors.Join(err, at.server.stop())
	}
	return at, nil
}

// peak describes the server's most resident memory since the last call.
func (at site) peak() string {
	megabytes := at.server.peak() / 1e6
	// This resets the peak. Where it fails, later figures include the earlier ones.
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", at.server.process.Process.Pid), []byte("5"), 0)
	return fmt.Sprintf("peak %d MB%s", megabytes, lo.Ternary(megabytes < maxScaleMegabytes, "", " MISSED"))
}

func (all sites) printPeaks() {
	printRow("Memory", "%s", strings.Join(lo.Map(all, func(at site, _ int) string { return at.peak() }), " | "))
}

// timeEach does some work once at each size.
func (all sites) timeEach(name string, work func(site) error) error {
	var figures []string
	for _, at := range all {
		started, before := time.Now(), at.server.processorTimes()
		if err := work(at); err != nil {
			return fmt.Errorf("%s at %d: %w", name, at.Size, err)
		}
		figures = append(figures, fmt.Sprintf("%.1f s, %.1f of CPU, %s",
			time.Since(started).Seconds(), at.server.processorTimes().since(before).Seconds(), at.peak()))
	}
	printRow(name, "%s", strings.Join(figures, " | "))
	return nil
}

func (at site) id(table int) string { return datasetID(at.Warehouse, table).String() }

func (at site) run(ctx context.Context, query string, variables object) error {
	_, err := at.server.graphql(ctx, operation(query, variables), nil)
	return err
}
