// Package collectors keeps a catalog current from the systems that hold the data.
// A kind of source is one package that implements [Source]; all else is the same for every kind.
package collectors

import "context"

// Source lists what one system holds. It only reads, unless it is an [Annotator].
type Source interface {
	// List gives out every dataset of the scopes that the request wants or, from a cursor, what has changed.
	//
	// Whatever a full listing lacks is taken to be gone. So List fails, with the
	// cause, unless it is sure that nothing was hidden from it. Its errors hold no credentials.
	List(ctx context.Context, request Request, out Listing) (Outcome, error)
}

// Identified is a [Source] that knows where it is.
type Identified interface {
	Identity() Identity
}

// Identity tells a [Source] from others. It holds no credentials.
type Identity struct {
	// Collector is the default of [Options.Collector].
	Collector string
	// Address is a server's, such as postgres://db:5432, or empty. It becomes an alias of the source.
	Address string
}

// Request says what a [Source] is to list.
type Request struct {
	// Wants reports whether any dataset of a scope can pass the filters. Other scopes need not be readable.
	Wants func(scope string) bool
	// Cursor is that of the last pass, or empty for a full one. A source that has no
	// record of its changes, or no longer has it from there, lists everything.
	Cursor string
}

// Listing takes what a [Source] finds, from one goroutine. An error from it ends the listing.
type Listing interface {
	// Found takes a dataset as it is now. It may keep it.
	Found(dataset Dataset) error
	// Unreadable names what exists but could not be read: a dataset, which stays as it was, or a line of a file.
	Unreadable(name string, cause error)
	// Dropped names a dataset that the source's record of changes says is gone or, with no name, a whole scope.
	Dropped(scope, name string) error
}

// Outcome is what a [Source] says of a listing that it finished.
type Outcome struct {
	// Incremental is whether it listed only changes, so that nothing is gone but what it said was dropped.
	Incremental bool
	// Cursor is where the next pass can go on from, or empty.
	Cursor string
}
