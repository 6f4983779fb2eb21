// Package changecheck tells what migrations and edited scripts would break. It stores nothing.
//
// A check runs the files' DDL on a copy of the catalog's schemas, and follows what that does to the tables which other
// scripts make. It then reads each statement that uses a changed table twice, with the old schemas and with the new,
// and judges the difference. A statement whose SQL cannot be read again is judged by the columns that it names.
package changecheck

import (
	"context"
	"slices"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/usage"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// MaxFiles is how many files one check takes. Together they may have analysis.MaxStatements statements.
const MaxFiles = 5000

// Request is a set of files that would take effect together.
type Request struct {
	Source string
	// Namespace, unless it is empty, is the only one whose tasks the files can be new versions of.
	Namespace string
	sqllineage.Options
	Files []File
	// UsageDays is how far back a logged statement counts.
	UsageDays int
	// Limit is how many findings, and how many affected datasets, each change lists.
	Limit int
}

// File is a migration or a task's script.
type File struct {
	Path string
	SQL  string
	// Task is the name of the task that it may be a version of. Nil is whichever has the longest end of Path as its name.
	Task    *string
	Deleted bool
}

// Service checks changes. It is safe for concurrent use.
type Service struct{ stores Stores }

// New returns a service that reads stores.
func New(stores Stores) *Service { return &Service{stores} }

// check is the state of one request.
type check struct {
	Stores
	Request

	tenant catalog.Tenant
	since  time.Time // Of logged statements.
	source catalog.Source
	tables *tables

	files   []*file
	readers readers
	// remarks are the changes that follow from the files' statements, and not from how the tables end up.
	remarks []*change
	// cascaded is whether a migration has dropped something with CASCADE.
	cascaded bool
	newViews []step // Of migrations.
	copies   []columnCopy
}

// Check returns the changes that the files make, each with its verdict.
func (s *Service) Check(ctx context.Context, tenant catalog.Tenant, request Request) (Result, error) {
	window, err := usage.Window(request.UsageDays, time.Now())
	if err != nil {
		return Result{}, err
	}
	if request.Limit < 0 || request.Limit > catalog.MaxPageSize {
		return Result{}, catalog.Invalid("limit is %d, and must be between 0 and %d", request.Limit, catalog.MaxPageSize)
	}
	c := &check{Stores: s.stores, Request: request, tenant: tenant, since: window.From, tables: newTables(s.stores.Catalog, tenant)}
	if c.source, err = c.tables.source(ctx, request.Source); err != nil {
		return Result{}, err
	}
	for _, step := range []func(context.Context) error{c.openFiles, c.migrate, c.settle, c.judge} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	return c.result(ctx)
}

func (c *check) result(ctx context.Context) (result Result, err error) {
	result.Verdict = Safe
	for _, f := range c.files {
		result.Files = append(result.Files, CheckedFile{Path: f.Path, Role: f.role, Task: f.task})
	}
	for _, ch := range c.ownChanges() {
		result.Changes = append(result.Changes, ch.export())
		result.Verdict = result.Verdict.worse(result.Changes[len(result.Changes)-1].Verdict)
	}
	if err := c.findAffected(ctx, result.Changes); err != nil {
		return Result{}, err
	}
	for i := range result.Changes {
		ch := &result.Changes[i]
		ch.Findings = ch.Findings[:min(len(ch.Findings), c.Limit)]
	}
	if result.Exposures, err = c.exposures(ctx); err != nil {
		return Result{}, err
	}
	if result.Violations, err = c.violations(ctx); err != nil {
		return Result{}, err
	}
	feeds, err := c.Usage.Feeds(ctx, c.tenant)
	result.HasQueryHistory = slices.ContainsFunc(feeds, func(feed usage.Feed) bool {
		return feed.Source == c.source.ID && feed.LatestAt != nil && !feed.LatestAt.Before(c.since)
	})
	return result, err
}
