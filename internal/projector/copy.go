package projector

import (
	"context"
	"errors"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Name identifies a consumer of marks.
type Name string

// The consumers. All but the resolver and the labeller are copies.
const (
	Resolver       Name = "resolver"        // Follows tasks.
	Labeller       Name = "labeller"        // Follows the datasets whose labels may have changed.
	Neo4j          Name = "neo4j"           // Follows statements.
	OpenSearch     Name = "opensearch"      // Follows datasets.
	PostgresSearch Name = "postgres-search" // Follows datasets. It is always on, as it answers when OpenSearch cannot.
)

// Document is the state of one entity at one version.
type Document[B any] struct {
	ID      catalog.EntityID
	Version int64
	Body    B
}

// Stamp sums up a document as a copy holds it.
type Stamp struct {
	ID      catalog.EntityID
	Version int64
	Content catalog.Digest
}

// ErrTooLarge is how a Reader asks to be given fewer ids.
var ErrTooLarge = errors.New("the documents are too large to hold at once")

// Reader reads documents from the record.
type Reader[B any] interface {
	// Read returns, in any order, one document for each id that has a row in datasets or statements. An entity with
	// nothing to show (a merged dataset, a statement without edges) has a document too: a tombstone. A document's
	// version and body are from one snapshot, and the same version always has the same body.
	//
	// It is given up to 1,000 distinct ids. If there are several and their documents would take more than about 16 MB,
	// it should return ErrTooLarge.
	Read(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) ([]Document[B], error)
}

// Sink stores documents. Its methods may run concurrently, also on other replicas, and return once ctx ends. They do
// not retry for long: an error with catalog.CodeUnavailable says that the store is down or overloaded.
type Sink[B any] interface {
	// Write stores each document unless the sink holds a higher version of it, which is no error. An equal version is
	// overwritten. Once it returns nil, the documents are durable and queries see them. After an error that is not
	// Unavailable it is called again with parts of the batch, so it need not say which document was at fault.
	Write(ctx context.Context, tenant catalog.Tenant, documents []Document[B]) error

	// Scan returns the first limit documents whose ids are above after, tombstones too, in id order. Content is worked
	// out from the data that queries use, never from a stored checksum, so that it shows damage.
	Scan(ctx context.Context, tenant catalog.Tenant, after catalog.EntityID, limit int) ([]Stamp, error)

	// Digest returns the Content that Scan reports for an intact copy of the document.
	Digest(document Document[B]) catalog.Digest

	// Delete forgets documents and their versions, so that a Write at any version takes effect. Only Reindex calls it.
	Delete(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error
}

// RemoteSink is a Sink outside PostgreSQL, which may be down, wiped or shared with other records. Its constructor does
// not connect. It takes the record's identity (32 hexadecimal digits), and scopes all data by it, the seal too.
type RemoteSink[B any] interface {
	Sink[B]

	// Seal returns what SetSeal stored, or "" if the store holds none or lacks what Prepare creates. The seal lives with
	// the documents, so that whatever wipes them wipes it. It is read every second, as the check of the store's health.
	Seal(ctx context.Context) (string, error)

	// Prepare creates whichever indexes and constraints are missing. It is called before SetSeal. A Write to a store
	// that has lost them must not leave it in a state that Prepare cannot mend.
	Prepare(ctx context.Context) error

	// SetSeal stores the seal. Every document is then written again.
	SetSeal(ctx context.Context, seal string) error
}
