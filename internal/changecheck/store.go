package changecheck

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Stores are what a check reads. All must be the record, as a copy that lags could hide a reader.
type Stores struct {
	Catalog analysis.Store
	Graph   lineage.Record
	Texts   TextStore
	Labels  interface {
		Labels(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]governance.Label, error)
	}
	Usage interface {
		Feeds(context.Context, catalog.Tenant) ([]usage.Feed, error)
	}
	Standards StandardsStore
}

// StandardsStore reads the standards, and what it takes to hold a table to them.
type StandardsStore interface {
	standards.Reader

	Reads(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]standards.Read, error)
	OwnershipRules(context.Context, catalog.Tenant) ([]ownership.Rule, error)
}

// TextStore reads the SQL that uses datasets. It leaves out what it does not find.
type TextStore interface {
	// ScriptsNamed returns the submitted scripts that have one of the names and are not retired.
	ScriptsNamed(ctx context.Context, tenant catalog.Tenant, names []string) ([]TaskScript, error)
	// Scripts returns the latest definitions of those tasks that are defined by SQL.
	Scripts(context.Context, catalog.Tenant, []catalog.TaskID) ([]TaskScript, error)
	Statements(context.Context, catalog.Tenant, []catalog.StatementID) ([]Statement, error)
	// Logged returns the statements that a query selects, the latest first.
	Logged(context.Context, catalog.Tenant, LoggedQuery) ([]Logged, error)
}

// TaskScript is the latest definition of a task.
type TaskScript struct {
	catalog.TaskRef
	script.Text

	Task catalog.TaskID
	Kind catalog.TaskKind
}

// Statement is one that is in force.
type Statement struct {
	ID            catalog.StatementID
	Task          catalog.TaskID // Zero for a manual edge.
	Origin        catalog.EdgeOrigin
	SQL           string
	Unread        bool
	DefinesView   bool
	Reads, Writes []catalog.DatasetID
}

// LoggedQuery selects the statements that ran since a time, and use one of Whole, or may name or load one of Columns in one of Partly.
type LoggedQuery struct {
	Whole, Partly []catalog.DatasetID
	Columns       []string
	Since         time.Time
	Limit         int
}

// Logged is a distinct statement of a query log.
type Logged struct {
	Executions
	// Text ends with the statement, after those that set up its connection. A job has no SQL.
	script.Text

	ID      catalog.Digest
	Task    catalog.TaskID // Zero unless it has had lineage.
	Display string
	Uses    []catalog.DatasetID // Those of the query's datasets for which it was selected.
}
