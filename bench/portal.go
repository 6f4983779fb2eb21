package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/bench/warehouse"
)

// measurePortal has portal/bench drive Chromium against a server that holds the warehouse and its giant hub.
func (s settings) measurePortal(ctx context.Context) (err error) {
	if s.warehouse.Size < warehouse.MinExtremeSize {
		return fmt.Errorf("--portal needs --datasets of at least %d", warehouse.MinExtremeSize)
	}
	profile, err := newProfile(ctx, embedded, s.dir)
	if err != nil {
		return err
	}
	defer profile.close()
	server, err := startServer(ctx, s.binary, profile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.stop()) }()

	w := s.warehouse
	loaded := filepath.Join(s.dir, fmt.Sprintf("portal-loaded-%d-%d", w.Size, w.Seed))
	if _, err := os.Stat(loaded); err != nil {
		if err := s.loadPortalData(ctx, server); err != nil {
			return err
		}
		if err := os.WriteFile(loaded, nil, 0o600); err != nil {
			return err
		}
	}

	browser := exec.CommandContext(ctx, "scripts/portal", "bench",
		"--visits", strconv.Itoa(s.visits), "--url", server.url,
		"--hub", w.Name(w.GiantHub()), "--ordinary", w.Name(ordinaryTable(w)), "--large", w.Name(warehouse.Mart))
	browser.Env = append(os.Environ(), "HEADWATER_TOKEN="+server.token)
	browser.Stdout, browser.Stderr = os.Stdout, os.Stderr
	return browser.Run()
}

func (s settings) loadPortalData(ctx context.Context, server *server) error {
	w := s.warehouse
	if _, err := server.mutate(ctx, datasetRequests(w)); err != nil {
		return fmt.Errorf("load datasets: %w", err)
	}
	// Batches are encoded one by one, as nothing is timed and all of them would take gigabytes.
	for _, tables := range lo.Chunk(lo.RangeFrom(w.FirstFilled(), w.Size-w.FirstFilled()), eventsPerBatch) {
		events := lo.FlatMap(tables, func(table, _ int) []any { return []any{w.Job(table).Event(), w.HubJob(table).Event()} })
		if err := sendBatch(ctx, server, encode(events)); err != nil {
			return fmt.Errorf("load lineage: %w", err)
		}
	}
	if err := sendBatch(ctx, server, encode(lo.Map(w.MartJobs(), func(job warehouse.Job, _ int) any { return job.Event() }))); err != nil {
		return fmt.Errorf("load the large graph: %w", err)
	}
	if err := curate(ctx, server, w); err != nil {
		return fmt.Errorf("assign owners and labels: %w", err)
	}
	return server.settle(ctx)
}

// ordinaryTable returns a filled table from the middle of the warehouse, made from two others.
func ordinaryTable(w warehouse.Warehouse) int {
	table := w.Size * 5 / 8
	for len(w.Inputs(table)) != 2 {
		table++
	}
	return table
}
