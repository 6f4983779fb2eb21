package lineage

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Store holds edges for walks. Package storetest checks an implementation against this contract.
type Store interface {
	// Follow returns the edges that step selects. They are in the order of step.Direction.Compare.
	// A cancelled ctx stops the query.
	Follow(ctx context.Context, step Step) ([]catalog.Edge, error)
}

// Step is one level of a breadth-first walk: the edges that are valid at one time and lead on from some datasets.
type Step struct {
	Tenant    catalog.Tenant
	Direction Direction // Upstream or Downstream.
	At        time.Time
	From      []catalog.DatasetID // Not empty, and without repeats.

	// Limit, unless it is 0, keeps only the first edges of each dataset. The others are not read.
	Limit int
	// To, unless it is empty, keeps only the edges that lead to these datasets. It excludes the other options.
	To []catalog.DatasetID
	// Columns, unless it is empty, has keys for each of From, and keeps only the edges that name one of them at that
	// end. Only such a step fills in Edge.Columns.
	Columns [][]string
	// OrIncomplete, with Columns, also keeps the edges whose columns are incomplete.
	OrIncomplete bool
}

// AnyColumn keeps all of a dataset's edges if it is among its keys in Step.Columns. No column has this key.
const AnyColumn = ""

// Record is the system of record. It can walk, and it knows what a copy of the graph does not.
type Record interface {
	Store

	// EdgePages returns for each query its first edges after the cursor, in the order of their Position.
	EdgePages(ctx context.Context, tenant catalog.Tenant, queries []EdgeQuery) ([][]catalog.Edge, error)
	// EdgeCounts returns for each query how many edges all its pages have.
	EdgeCounts(ctx context.Context, tenant catalog.Tenant, queries []EdgeQuery) ([]int, error)
	// Neighbors returns for each dataset up to limit neighbors whose ids follow after, in order. The limit is not 0.
	Neighbors(
		ctx context.Context, tenant catalog.Tenant, query NeighborQuery, after catalog.DatasetID, limit int,
	) (map[catalog.DatasetID][]catalog.DatasetID, error)
	// NeighborCounts returns how many neighbors each dataset has.
	NeighborCounts(ctx context.Context, tenant catalog.Tenant, query NeighborQuery) (map[catalog.DatasetID]int, error)
	// EdgesAmong returns up to limit edges whose ends are both among datasets, by To, From and id.
	EdgesAmong(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID, at time.Time, limit int) ([]catalog.Edge, error)
	// Mentions returns what the statements in force at a time say of datasets.
	Mentions(ctx context.Context, query MentionQuery) ([]Mention, error)
	// Statements describes statements as of a time. It leaves out the stand-ins of manual edges.
	Statements(ctx context.Context, tenant catalog.Tenant, ids []catalog.StatementID, at time.Time) ([]Statement, error)
	// PendingTasks returns the tasks that wait to be resolved again.
	PendingTasks(ctx context.Context, tenant catalog.Tenant) ([]catalog.TaskID, error)
}

// MentionQuery asks which statements name some datasets, under any of their names.
type MentionQuery struct {
	Tenant      catalog.Tenant
	At          time.Time
	Datasets    []catalog.DatasetID
	WithColumns bool
}

// Mention is a statement naming a dataset.
type Mention struct {
	Dataset   catalog.DatasetID
	Statement catalog.StatementID
	Columns   []string // Keys; nil unless they were asked for.
	Complete  bool     // False if the statement may name other columns too.
	Used      bool     // It reads or writes the dataset's rows, which plain DDL does not.
}

// Statement is what an impact needs to know of a statement.
type Statement struct {
	ID       catalog.StatementID
	Task     catalog.TaskID // Zero if no task is named.
	Position int            // In its task's script.
	Unread   bool           // It could not be analysed in full, so it may have edges that are not known.
}
