// Package connection says how the server acts in a source. An admin sets one address for each use, so each can have an
// account with no more rights than it needs. A use without one is off.
package connection

import (
	"errors"
	"fmt"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
)

// Use is something that the server does in a source.
type Use string

// The uses.
const (
	Read    Use = "READ"     // Previews, exports and quality rules.
	Write   Use = "WRITE"    // Masked views and copies.
	Grant   Use = "GRANT"    // Grants, and listing them.
	CleanUp Use = "CLEAN_UP" // Quarantine, restoring and purging.
)

// Connection is the address for one use of one source.
type Connection struct {
	Use     Use
	Address address.Address
	SetBy   string
	SetAt   time.Time
}

// Link is a connection that is ready to be used.
type Link struct {
	Use    Use
	Engine Engine
	address.Target
}

// Unreachable reports a failure to connect. It leaves the reason to the log, as addresses are for auditors.
func (l Link) Unreachable(reason error) error {
	message := fmt.Sprintf("the source's connection for %s does not work; the server's log says why", l.Use)
	return &catalog.Error{Code: catalog.CodeUnavailable, Message: message, Cause: errors.New(l.Redact(reason.Error()))}
}

// Table is a dataset's name as its source knows it, without quotes.
type Table struct {
	Database string
	Schema   string // Only in PostgreSQL.
	Name     string
}

// TableOf splits a dataset's name. One that leaves its database to a default is Invalid, as it may be any of several.
func TableOf(dataset catalog.Dataset) (Table, error) {
	engine, err := EngineOf(dataset.Platform)
	if err != nil {
		return Table{}, err
	}
	switch parts := catalog.SplitName(dataset.Name); {
	case engine == Postgres && len(parts) == 3:
		return Table{Database: parts[0], Schema: parts[1], Name: parts[2]}, nil
	case engine != Postgres && len(parts) == 2:
		return Table{Database: parts[0], Name: parts[1]}, nil
	default:
		return Table{}, catalog.Invalid("%q is not the full name of a table in %s", dataset.Name, dataset.Platform)
	}
}
