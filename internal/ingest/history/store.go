package history

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/usage"
	"github.com/headwater-catalog/headwater/internal/usage/session"
)

// Store is one tenant's part of the record, within one transaction. A read leaves out what does not exist.
type Store interface {
	// LockFeed creates a feed if need be and locks it, and with it its positions, connections, statements and counts.
	LockFeed(ctx context.Context, id catalog.Digest, source catalog.SourceID, name string) (usage.Feed, error)
	// ClaimBatches notes the ids of batches, and returns those that are new. It forgets those from before expiry.
	ClaimBatches(ctx context.Context, feed catalog.Digest, ids []string, expiry time.Time) ([]string, error)
	FeedPositions(ctx context.Context, feed catalog.Digest, keys []string) (map[string]string, error)
	FeedConnections(ctx context.Context, feed catalog.Digest, names []string) (map[string]*Connection, error)
	LoggedStatements(ctx context.Context, ids []catalog.Digest) ([]*Statement, error)
	// LiveSightings returns the sightings that have a claim of one of these tasks in force.
	LiveSightings(ctx context.Context, tasks []catalog.TaskID) ([]Sighting, error)
	// ViewInputs returns the current edges into those of these datasets that are views, and not materialized.
	ViewInputs(ctx context.Context, datasets []catalog.DatasetID) ([]ViewInput, error)
	SaveUsage(ctx context.Context, changes Changes) error
	// LapseStatements returns the tasks of the feed's statements that were last seen by cutoff. It returns each
	// statement's only once, unless that is seen again.
	LapseStatements(ctx context.Context, feed catalog.Digest, cutoff time.Time) ([]catalog.TaskID, error)
}

// Connection is an open connection of a feed.
type Connection struct {
	session.State
	SeenAt time.Time
}

// Statement is all the executions of one Text in one feed.
type Statement struct {
	ID      catalog.Digest
	Text    Text
	Reading Reading
	// Task holds its lineage, and is zero if it has never had any.
	Task                    catalog.TaskID
	Executions              int64
	FirstSeenAt, LastSeenAt time.Time
	LastUser                string
}

// Sighting is the first execution of a statement on one day. It is to a log what a run is to a job.
type Sighting struct {
	Statement catalog.Digest
	At        time.Time
}

// Mention is a dataset that a statement reads or writes, with the keys of the columns that it names.
type Mention struct {
	Statement               catalog.Digest
	Name                    catalog.NameID
	Read, Written, Complete bool
	Columns                 []string
}

// ViewInput is an edge into a view. Its columns are keys, and are all that the view takes if it is Complete.
type ViewInput struct {
	View, From catalog.DatasetID
	Columns    []catalog.ColumnEdge
	Complete   bool
}

// Subject is what usage is counted by.
type Subject struct {
	Name catalog.NameID
	Day  time.Time
	User string
}

// Counts are what a batch adds to a subject. See usage.Sum.
type Counts struct {
	Reads, Writes, Uncertain, Unbounded int64
	Piped                               int64            // Reads whose rows go into tables and to nobody.
	Columns                             map[string]int64 // Reads, by a column's key.
	Ages                                map[int]int64    // Reads, by the age in days of their oldest partition.
}

// Changes is what the batches of one feed have to save.
type Changes struct {
	Feed  usage.Feed
	Moves []usage.Move
	// Connections has nil for one to forget. So are those that were last seen before IdleSince.
	Connections map[string]*Connection
	IdleSince   time.Time
	// Resolved are stored whole, and Mentions replace theirs. Of Seen, only the task and the figures are.
	Resolved, Seen []*Statement
	Mentions       []Mention
	Counts         map[Subject]*Counts
	Reads          []audit.Event // For the audit log.
}
