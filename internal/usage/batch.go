// Package usage holds what feeds say about the use of datasets, and the sums that are read back. A feed is one stream of
// query history for one source, such as a server's log. Package ingest records its batches.
package usage

import (
	"errors"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Limits on one batch.
const (
	MaxItems = 10_000 // Of each of its lists.
	MaxCount = 1_000_000_000_000
	// MaxAhead is how far a time may lie in the future. One wild time would otherwise make a feed's edges lapse.
	MaxAhead = 24 * time.Hour
)

// IDLifetime is how long a batch's ID is remembered.
const IDLifetime = 30 * Day

// Batch is a stretch of one feed. It is recorded whole or not at all, and its ID or Moves make it count once.
type Batch struct {
	Source string
	Feed   string
	// Dialect is needed if an execution has SQL.
	Dialect string
	// Platform is that of a source which is new, where neither its name nor Dialect tells.
	Platform string
	// Database is that of a connection for which no execution has given one.
	Database string
	// SearchPath is that of a PostgreSQL connection until it sets its own. "$user" stands for its user.
	SearchPath []string

	Executions []Execution // In the order in which they ran.
	Accesses   []Access
	// Covers are periods in which the feed saw every read.
	Covers []Period

	ID    string
	Moves []Move
}

// Move advances one of a feed's positions, which mean something only to its reader. An absent position is empty.
// A batch whose positions are all at To is a repeat. Otherwise they must all be at From.
type Move struct {
	Key, From, To string
}

// Execution is SQL that ran without an error or, where there is no text, a job with Inputs and Outputs.
type Execution struct {
	At time.Time
	// User and Database are those of the connection, if they are empty.
	User, Database string
	// Connection tells apart the sessions that are open at one time.
	Connection string
	// Opens and Closes say that the connection starts before, or ends after, whatever else the execution holds.
	Opens, Closes bool

	SQL string
	// Parameters are the values of $1, $2 and so on. An empty one is unknown.
	Parameters []string

	Inputs, Outputs []Operand
	// Count is how often it ran. Zero is once.
	Count int64
}

// Operand is a dataset that a job read or wrote.
type Operand struct {
	Source string `json:"source,omitempty"` // By default, the batch's.
	Name   string `json:"name"`
	// Columns are all that were read, or nil if they are unknown.
	Columns []string `json:"columns"`
	// Least has the lowest value that was read of each partition key that has one.
	Least map[string]string `json:"-"`
}

// Access is counted reads and writes of a dataset. It gives no lineage.
type Access struct {
	At      time.Time
	User    string
	Dataset string
	// Columns are all that were read, or nil if they are unknown.
	Columns       []string
	Reads, Writes int64
}

// Receipt is what came of a batch.
type Receipt struct {
	// Repeated is true if the batch had been recorded before, and nothing was done.
	Repeated bool
	// Statements counts the distinct ones in the batch. Resolved counts those that were analysed, as they were new
	// or their schemas had changed, and Unread those that the analysis could not read.
	Statements, Resolved, Unread int
	Rejections                   []Rejection
}

// Rejection is an item that was left out of its batch. Its reason quotes no SQL.
type Rejection struct {
	Access bool // Whether Index is in Accesses, and not in Executions.
	Index  int
	Reason string
}

// Check refuses a batch that cannot be recorded at all. Its items are checked one by one, as they are recorded.
func (b Batch) Check(now time.Time) error {
	if longest := max(len(b.Executions), len(b.Accesses), len(b.Covers), len(b.Moves), len(b.SearchPath)); longest > MaxItems {
		return catalog.LimitExceeded("a list of %d items is longer than the limit of %d in one batch", longest, MaxItems)
	}
	problems := []error{
		catalog.CheckName("the source", catalog.NormalizeSource(b.Source)), catalog.CheckName("the feed", b.Feed),
		catalog.CheckOptionalName("the platform", b.Platform), catalog.CheckOptionalName("the database", b.Database), catalog.CheckOptionalName("the batch's id", b.ID),
	}
	if b.Dialect != "" {
		if _, err := sqllineage.ParseDialect(b.Dialect); err != nil {
			return catalog.Invalid("%v", err)
		}
	}
	for _, e := range b.Executions {
		if e.SQL != "" && b.Dialect == "" {
			return catalog.Invalid("a batch with SQL needs a dialect")
		}
	}
	for _, schema := range b.SearchPath {
		problems = append(problems, catalog.CheckName("a schema of the search path", schema))
	}
	for _, period := range b.Covers {
		if period.To.Before(period.From) {
			return catalog.Invalid("a period ends at %s, before it starts", period.To.Format(time.RFC3339))
		}
		problems = append(problems, checkTime(period.From, now), checkTime(period.To, now))
	}
	keys := map[string]bool{}
	for _, move := range b.Moves {
		if keys[move.Key] {
			return catalog.Invalid("the position %.80q is moved twice", move.Key)
		}
		keys[move.Key] = true
		problems = append(problems, catalog.CheckName("a position's key", move.Key), catalog.CheckText("a position", move.To))
	}
	return first(problems...)
}

// Check refuses an execution that cannot be recorded.
func (e Execution) Check(now time.Time) error {
	if e.SQL != "" && len(e.Inputs)+len(e.Outputs) > 0 {
		return errors.New("it has SQL as well as inputs or outputs")
	}
	err := first(checkTime(e.At, now), checkCount(e.Count),
		catalog.CheckOptionalName("the user", e.User), catalog.CheckOptionalName("the database", e.Database), catalog.CheckOptionalName("the connection", e.Connection))
	for _, operands := range [][]Operand{e.Inputs, e.Outputs} {
		if len(operands) > MaxItems {
			return catalog.LimitExceeded("%d datasets are more than the limit of %d", len(operands), MaxItems)
		}
		for _, o := range operands {
			err = first(err, catalog.CheckOptionalName("a dataset's source", o.Source), catalog.CheckName("a dataset's name", o.Name), checkColumns(o.Columns))
		}
	}
	return err
}

// Check refuses an access that cannot be recorded.
func (a Access) Check(now time.Time) error {
	return first(checkTime(a.At, now), checkCount(a.Reads), checkCount(a.Writes),
		catalog.CheckOptionalName("the user", a.User), catalog.CheckName("the dataset's name", a.Dataset), checkColumns(a.Columns))
}

func checkTime(at, now time.Time) error {
	switch {
	case at.Unix() <= 0:
		return catalog.Invalid("a time is missing, or not after 1970")
	case at.After(now.Add(MaxAhead)):
		return catalog.Invalid("the time %s is more than a day in the future", at.Format(time.RFC3339))
	}
	return nil
}

func checkCount(count int64) error {
	if count < 0 || count > MaxCount {
		return catalog.Invalid("the count %d is not between 0 and %d", count, MaxCount)
	}
	return nil
}

func checkColumns(columns []string) (err error) {
	if len(columns) > catalog.MaxColumns {
		return catalog.LimitExceeded("%d columns are more than the limit of %d", len(columns), catalog.MaxColumns)
	}
	for _, column := range columns {
		err = first(err, catalog.CheckName("a column's name", column))
	}
	return err
}

func first(problems ...error) error {
	for _, err := range problems {
		if err != nil {
			return err
		}
	}
	return nil
}
