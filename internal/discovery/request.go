package discovery

import "github.com/headwater-catalog/headwater/internal/catalog"

// Limits on a search.
const (
	MaxQueryBytes   = catalog.MaxNameBytes // So that any name can be searched for.
	MaxFilterValues = 1000                 // In one field of a filter.
	MaxFacetValues  = 100                  // A facet lists its most frequent values.
	MaxMatches      = 10                   // A hit lists its best matches.
)

// Request asks for one page of datasets.
type Request struct {
	Query  string // Plain text, never syntax. Blank browses by name.
	Filter Filter
	First  int
	After  string // A Hit's cursor, or empty for the first page.

	// Each of these costs work, so the Result has it only on request.
	WithTotal, WithFacets, WithMatches bool
}

// Filter narrows a search. Values within a field are alternatives, and every field that has values must match.
type Filter struct {
	Sources         []string // Names or aliases, in any spelling that catalog.NormalizeSource accepts.
	Databases       []string
	Kinds           []catalog.DatasetKind
	Presences       []catalog.Presence // By default, present and referenced.
	Owners          []string           // In any letter case.
	Tags            []string
	Classifications []string // In any letter case.
	SecurityLevels  []string
	Stages          []string
	ValueBands      []string
}

// Result is one page of datasets, best first.
type Result struct {
	Hits    []Hit
	HasNext bool
	Total   int // Of all pages.
	Facets  []Facet
}

// Hit is a dataset that a search found.
type Hit struct {
	ID      catalog.DatasetID
	Cursor  string
	Matches []Match // Best first. Empty when browsing.
}

// Match is a text of a dataset in which the query was found.
type Match struct {
	Field  MatchField
	Text   string // The name, alias, column name or tag, or an excerpt of the description.
	Column string // The column's name, for MatchColumn and MatchColumnDescription.
}

// MatchField says what part of a dataset matched.
type MatchField string

// The parts of a dataset that are searched.
const (
	MatchName              MatchField = "NAME"
	MatchAlias             MatchField = "ALIAS"
	MatchColumn            MatchField = "COLUMN"
	MatchTerm              MatchField = "TERM"
	MatchTag               MatchField = "TAG"
	MatchDescription       MatchField = "DESCRIPTION"
	MatchColumnDescription MatchField = "COLUMN_DESCRIPTION"
)

// Facet counts the datasets that each value of one filter field would give, with the other fields as they are.
type Facet struct {
	Field  FacetField
	Values []FacetValue // Most frequent first, then by value.
}

// FacetValue is a value to filter by, and how many datasets have it.
type FacetValue struct {
	Value string
	Count int
}

// FacetField names a field of a filter, as the API does.
type FacetField string

// The fields of a filter.
const (
	Sources         FacetField = "sources"
	Databases       FacetField = "databases"
	Kinds           FacetField = "kinds"
	Presences       FacetField = "presences"
	Owners          FacetField = "owners"
	Tags            FacetField = "tags"
	Classifications FacetField = "classifications"
	SecurityLevels  FacetField = "securityLevels"
	Stages          FacetField = "stages"
	ValueBands      FacetField = "valueBands"
)

// FacetFields lists every field of a filter, in the order of a Result's facets.
func FacetFields() []FacetField {
	return []FacetField{Sources, Databases, Kinds, Presences, Owners, Tags, Classifications, SecurityLevels, Stages, ValueBands}
}
