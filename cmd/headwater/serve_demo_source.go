package main

import (
	"context"
	"fmt"
	"net/url"
	"os"

	"github.com/jackc/pgx/v5"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/postgres"
	"github.com/headwater-catalog/headwater/examples"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/pgsource"
)

// demoSourceVariable holds the URL of the demo's one real source, which is all that the demo may connect to.
const demoSourceVariable = "HEADWATER_DEMO_SOURCE_URL"

// createDemoSource makes that source once, as another database of the demo's embedded PostgreSQL.
func createDemoSource(ctx context.Context, recordURL string) error {
	location, err := url.Parse(recordURL)
	if err != nil {
		return err
	}
	location.Path = "/" + examples.LiveSource
	if err := os.Setenv(demoSourceVariable, location.String()); err != nil {
		return err
	}
	record, err := pgsource.Open(ctx, recordURL, "")
	if err != nil {
		return err
	}
	defer record.Close(ctx)
	var exists bool
	err = record.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", examples.LiveSource).Scan(&exists)
	if err == nil && !exists {
		_, err = record.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{examples.LiveSource}.Sanitize())
	}
	if err != nil {
		return err
	}
	return fillDemoSource(ctx, location.String())
}

// fillDemoSource runs the scripts in one transaction, unless the database has tables.
func fillDemoSource(ctx context.Context, location string) error {
	conn, err := pgsource.Open(ctx, location, "")
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var filled bool
	if err := conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_stat_user_tables)").Scan(&filled); filled || err != nil {
		return err
	}
	_, err = conn.Exec(ctx, examples.LiveScript())
	return err
}

// connectDemoSource collects the source, and switches every use of it on.
func connectDemoSource(ctx context.Context, api *client.Client) error {
	source, err := postgres.Open(ctx, os.Getenv(demoSourceVariable))
	if err != nil {
		return err
	}
	if _, err := collectors.Run(ctx, source, api, collectors.Options{Source: examples.LiveSource, ConfirmRemovals: true}); err != nil {
		return fmt.Errorf("collect the demo's source: %w", err)
	}
	const connect = `mutation ($source: String!, $use: ConnectionUse!, $variable: String!) {
		setConnection(input: {source: $source, use: $use, address: {via: VARIABLE, value: $variable}}) { __typename } }`
	for _, use := range connection.UsesOf(catalog.Platform(connection.Postgres)) {
		if err := api.Do(ctx, connect, map[string]any{"source": examples.LiveSource, "use": use, "variable": demoSourceVariable}, nil); err != nil {
			return err
		}
	}
	return nil
}
