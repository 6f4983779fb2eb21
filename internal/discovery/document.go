package discovery

import (
	"slices"
	"strconv"
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Document is all that a search knows of one dataset, with what people set laid over what was collected.
// The zero Document is a tombstone, which no search finds.
type Document struct {
	Name            string
	Platform        catalog.Platform
	Aliases         []Alias
	Columns         []catalog.Column
	Description     string
	Tags            []string
	Meanings        []Meaning
	Source          string
	Kind            catalog.DatasetKind
	Presence        catalog.Presence
	Owners          []string
	Classifications []string // Of the dataset and of its columns.
	SecurityLevel   string   // Empty without a classification.
	Stage           string
	ValueBand       string
}

// Alias is another name of a dataset.
type Alias struct {
	Name     string
	Platform catalog.Platform
}

// Meaning is the name or a synonym of a glossary's term that is linked to a column. It counts as a column's name does.
type Meaning struct{ Column, Text string }

// Entry is a Document as a Store holds it. An empty string is no value, and no facet counts it.
type Entry struct {
	SortKey         string
	Terms           []string // Sorted and distinct, as are the other lists.
	Source          string
	Database        string
	Kind            string
	Presence        string
	Owners          []string
	Tags            []string
	Classifications []string
	SecurityLevel   string
	Stage           string
	ValueBand       string
}

// Entry analyses the document.
func (d Document) Entry() Entry {
	if d.Name == "" {
		return Entry{}
	}
	w := termWriter{buf: make([]byte, 0, 2048), ends: make([]int, 0, 192)}
	w.addName(d.Platform, d.Name)
	for _, alias := range d.Aliases {
		w.addAlias(alias)
	}
	for _, column := range d.Columns {
		w.addColumn(column.Name)
	}
	for _, meaning := range d.Meanings {
		w.addColumn(meaning.Text)
	}
	for _, tag := range d.Tags {
		w.addTag(tag)
	}
	w.addProse(d.Description)
	for _, column := range d.Columns {
		w.addProse(column.Description)
	}
	return Entry{
		SortKey:         strings.ToLower(d.Name),
		Terms:           w.terms(),
		Source:          d.Source,
		Database:        d.Platform.Database(d.Platform.Key(d.Name)),
		Kind:            string(d.Kind),
		Presence:        string(d.Presence),
		Owners:          sortedSet(d.Owners),
		Tags:            sortedSet(d.Tags),
		Classifications: sortedSet(d.Classifications),
		SecurityLevel:   d.SecurityLevel,
		Stage:           d.Stage,
		ValueBand:       d.ValueBand,
	}
}

// Digest is equal for two entries only if no search can tell them apart.
func (e Entry) Digest() catalog.Digest {
	parts := []string{e.SortKey, e.Source, e.Database, e.Kind, e.Presence, e.SecurityLevel, e.Stage, e.ValueBand}
	for _, list := range [][]string{e.Terms, e.Owners, e.Tags, e.Classifications} {
		parts = append(append(parts, strconv.Itoa(len(list))), list...)
	}
	return catalog.NewDigest(parts...)
}

func sortedSet(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
