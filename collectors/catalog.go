package collectors

import "context"

// Catalog is where a pass writes. The client of a server is one, and the server has its own for each tenant.
type Catalog interface {
	// Collected returns what the catalog holds from one collector of a source. It is empty for a new one.
	Collected(ctx context.Context, source, collector string) (State, error)
	// Collect stores a batch in one transaction, but for the datasets that the receipt names. Repeating it does no harm.
	Collect(ctx context.Context, batch Batch) (Receipt, error)
}

// State is what earlier passes left.
type State struct {
	Cursor string
	// Fingerprints has an entry for each dataset that the collector reported and has not removed, by name.
	Fingerprints map[string]Fingerprint
}

// Batch is some of what a collector found. Its changes apply in order, and then its removals. Its JSON form is stable.
type Batch struct {
	Source    string   `json:"source"`
	Collector string   `json:"collector"`
	Changes   []Change `json:"changes,omitempty"`
	// Removed names the datasets that are gone.
	Removed []string `json:"removed,omitempty"`
	// Address, unless it is empty, becomes an alias of the source the first time that the collector gives it.
	Address string `json:"address,omitempty"`
	// Cursor, unless it is nil, replaces the collector's.
	Cursor *string `json:"cursor,omitempty"`
}

// Change is news of one dataset. [NewChange] makes one that says everything.
type Change struct {
	Dataset     Dataset     `json:"dataset"`
	Fingerprint Fingerprint `json:"fingerprint"`
	// Brief is set if only the dataset's volume and partitions are given. The rest stays, as does its fingerprint.
	Brief bool `json:"brief,omitempty"`
	// PartitionRange is the stored partitions that those of Dataset replace. If it is nil, they replace all.
	PartitionRange *PartitionRange `json:"partitionRange,omitempty"`
}

// NewChange returns the change that makes a dataset as given.
func NewChange(dataset Dataset) Change {
	dataset = dataset.sorted()
	return Change{Dataset: dataset, Fingerprint: dataset.fingerprint()}
}

// KeepingPartitions returns the change without its partitions, so that the stored ones stay as they are.
func (c Change) KeepingPartitions() Change {
	c.Dataset.Partitions, c.PartitionRange = nil, &PartitionRange{From: "=", Before: "="} // No name is in this range.
	return c
}

// PartitionRange is the names from From up to but without Before, in the order of their bytes. An empty end is open.
type PartitionRange struct {
	From   string `json:"from,omitempty"`
	Before string `json:"before,omitempty"`
}

// Receipt is a catalog's answer to a [Batch].
type Receipt struct {
	// Failures are the datasets that were refused. They stay as they were.
	Failures []Failure `json:"failures"`
	Warnings []string  `json:"warnings"`
}

// Failure is something that could not be read or stored.
type Failure struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}
