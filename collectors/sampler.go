package collectors

import (
	"context"
	"time"
)

// SampleLimits bound what a Sampler asks of its server.
type SampleLimits struct {
	Rows       int           // Of one table.
	Characters int           // Of one value.
	Time       time.Duration // For one query. The server enforces it.
}

// Sampler is a read-only connection that reads the first rows of tables. No error of it holds a value.
type Sampler interface {
	// Reaches reports whether a table, by the parts of its name, is in the database that the URL names.
	Reaches(table []string) bool
	// Sample gives value each cell that is not null, as text, with the index of its column.
	// An error that is no [*TableError] leaves the connection unfit for more.
	Sample(ctx context.Context, table, columns []string, value func(column int, text string)) error
	Close(ctx context.Context) error
}

// TableError is the server's refusal to read one table. It leaves out the server's own message, which may quote a value.
type TableError struct {
	Code   string // The server's.
	Reason string // Empty unless the code is a common one.
}

// The reasons of a TableError.
const (
	SampleDenied   = "the account may not read it"
	SampleOutdated = "it is gone or has other columns; collect the source again"
	SampleTooSlow  = "it was locked or too slow for the time limit"
)

func (e *TableError) Error() string {
	if e.Reason == "" {
		return "the server refused to read it, with the code " + e.Code
	}
	return e.Reason + " (" + e.Code + ")"
}
