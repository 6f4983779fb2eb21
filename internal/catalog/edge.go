package catalog

import (
	"strconv"
	"time"
)

// Edge is one statement moving data from one dataset to another, during one span of event time.
type Edge struct {
	ID          EdgeID
	StatementID StatementID // A manual edge has a stand-in, which no answer shows.
	From, To    DatasetID
	Origin      EdgeOrigin
	// Columns names each column by its key (see Platform.ColumnKey).
	Columns         []ColumnEdge
	ColumnsComplete bool
	ValidFrom       time.Time
	ValidTo         *time.Time // Exclusive; nil while the edge is current.
}

// NewEdgeID returns the id of the edge that a statement has between two datasets from validFrom on.
func NewEdgeID(statement StatementID, from, to DatasetID, validFrom time.Time) EdgeID {
	since := strconv.FormatInt(validFrom.UnixMicro(), 10)
	return EdgeID(NewDigest(string(statement[:]), string(from[:]), string(to[:]), since))
}

// EdgeOrigin says how an edge became known.
type EdgeOrigin string

// The origins of an edge.
const (
	Declared EdgeOrigin = "DECLARED"
	Observed EdgeOrigin = "OBSERVED"
	Manual   EdgeOrigin = "MANUAL"
)

// ColumnEdge says that a column of an edge's input shapes its output.
type ColumnEdge struct {
	From          string         `json:"from"`
	To            string         `json:"to,omitempty"` // Empty when From decides which rows arrive.
	Kind          ColumnEdgeKind `json:"kind"`
	CarriesValues bool           `json:"carriesValues,omitempty"`
}

// IdentityEdges returns the edges of columns that are copied under their own names.
func IdentityEdges(columns []string) []ColumnEdge {
	edges := make([]ColumnEdge, len(columns))
	for i, name := range columns {
		edges[i] = ColumnEdge{From: name, To: name, Kind: Identity, CarriesValues: true}
	}
	return edges
}

// ColumnEdgeKind is one of OpenLineage's transformation subtypes.
type ColumnEdgeKind string

// The kinds of column edge.
const (
	Identity       ColumnEdgeKind = "IDENTITY"
	Transformation ColumnEdgeKind = "TRANSFORMATION"
	Aggregation    ColumnEdgeKind = "AGGREGATION"
	Conditional    ColumnEdgeKind = "CONDITIONAL"
	Window         ColumnEdgeKind = "WINDOW"
	Filter         ColumnEdgeKind = "FILTER"
	Join           ColumnEdgeKind = "JOIN"
	GroupBy        ColumnEdgeKind = "GROUP_BY"
	Sort           ColumnEdgeKind = "SORT"
)
