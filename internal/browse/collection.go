package browse

import (
	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Details is what a collector said of a dataset beside its schema and its documentation.
type Details struct {
	// Name is what it was said under, and what the partitions hang on. Source is that name's, as reported.
	Name     catalog.NameID
	Source   string
	Keys     []collectors.Key
	Location string
	URL      string
	collectors.Volume
}

// Collector is one who reports a source's datasets.
type Collector struct {
	ID           catalog.Digest
	Name, Cursor string
}

// Fingerprint is what a collector last sent of the dataset with this name.
type Fingerprint struct {
	Name string
	collectors.Fingerprint
}
