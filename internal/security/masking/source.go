package masking

import (
	"context"
	"fmt"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// Dial connects to the source at a URL, for work in one database.
type Dial func(ctx context.Context, url, database string) (Session, error)

// Session is one connection to a source. Its errors hold no value: of what the source says, they keep only the code.
type Session interface {
	// Describe returns a table's columns as they are now.
	Describe(context.Context, connection.Table) ([]Field, error)
	// Read calls each for the rows of one snapshot, in a read-only transaction if the source has those. It returns each's error as it is.
	// The session is of no more use after it.
	Read(ctx context.Context, selection Selection, each RowFunc) error

	// The rest touch nothing that lacks the target's mark. Where that is in the way, they return Taken.

	// CreateView makes a view, or replaces it. Its readers keep their rights.
	CreateView(ctx context.Context, target Target, query string) error
	// CreateTable is CreateView for a table, which appears with all that fill gives it or not at all.
	// A field without a Type gets the usual one of its Kind.
	CreateTable(ctx context.Context, target Target, fields []Field, fill func(RowFunc) error) error
	// Drop drops the target if it is there and has its mark, and reports whether the name is free now.
	Drop(context.Context, Target) (bool, error)

	Close()
}

// Field is a column as its source has it. Its JSON form is stored.
type Field struct {
	Name string    `json:"name"`
	Type string    `json:"type,omitempty"`
	Kind mask.Kind `json:"kind"`
}

// RowFunc takes one row, which it must not keep. A cell is nil for null, and otherwise written as its mask.Kind says.
type RowFunc func(cells [][]byte) error

// Selection is what to read. Of a column that is redacted or nullified, no value leaves the source.
type Selection struct {
	Table   connection.Table
	Columns []Column
	Limit   int64 // Zero reads all rows.
	// From, if it is set, follows FROM in the table's place. It is SQL that picks some of the table's rows.
	From string
}

// MaxRowBytes is the most that one row of a source may have.
const MaxRowBytes = 64 << 20

// ErrRowTooLarge is a session's error for a row that has more.
var ErrRowTooLarge = catalog.LimitExceeded("a row has more than the limit of %d MB: leave its largest column out", MaxRowBytes>>20)

// Target is a view or a table for Headwater to make.
type Target struct {
	connection.Table

	// Mark goes into the source with it, and shows later that Headwater made it. It holds nothing that needs escaping.
	Mark string
}

// Draft names the table that is filled before it takes the target's name.
func (t Target) Draft() string {
	digest := catalog.NewDigest(t.Mark)
	return fmt.Sprintf("headwater_draft_%x", digest[:8])
}

// Taken is the error for a target whose name something else has.
func (t Target) Taken() error {
	return catalog.Conflict("the source has a table or view %q that Headwater did not make from this dataset: choose another name", t.Name)
}

// Why a source refuses a statement.
const (
	Denied    = "the connection's account lacks a right"
	Missing   = "a table, a column or a schema is not there; if it was, collect the source again"
	Locked    = "a table is locked"
	Depended  = "something depends on what was made before"
	Unfit     = "a value does not fit its column"
	Mistyped  = "a function is not there, or types do not fit together"
	Malformed = "the SQL is malformed"
	Repeated  = "two columns of a result have the same name"
)

// Refused is a session's error for a statement that the source turned down. The reason may be empty.
func Refused(code, reason string) error {
	if reason == "" {
		return catalog.Conflict("the source refused with the code %s; its own log says why", code)
	}
	return catalog.Conflict("the source refused: %s (%s)", reason, code)
}

// Lost is a session's error for a connection that broke.
func Lost(cause error) error {
	return unavailable(cause, "the connection to the source was lost; try again shortly")
}

// IsExplained reports whether an error is one of ours, which a session passes on as it is.
func IsExplained(err error) bool { return catalog.CodeOf(err) != catalog.CodeInternal }

func unavailable(cause error, format string, args ...any) error {
	return &catalog.Error{Code: catalog.CodeUnavailable, Message: fmt.Sprintf(format, args...), Cause: cause}
}

func (s *Service) open(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, use connection.Use, database string) (Session, error) {
	link, err := s.with.Connections.Open(ctx, tenant, source, use)
	if err != nil {
		return nil, err
	}
	dial := s.with.Engines[link.Engine]
	if dial == nil {
		return nil, catalog.Invalid("the server reads and writes no rows in %s", link.Engine)
	}
	session, err := dial(ctx, link.Reveal(), database)
	if err != nil {
		return nil, link.Unreachable(err)
	}
	return session, nil
}
