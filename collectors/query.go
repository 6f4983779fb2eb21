package collectors

import (
	"net/url"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Limits on the [Definition] of a report, and on [Dataset.URL].
const (
	MaxQueries  = 1000
	MaxURLBytes = 8192
)

// Query is SQL whose result a [Dataset] shows, as a report does. Its JSON form is stable.
type Query struct {
	// Source is the one in which it runs. By default it is the dataset's own.
	Source  string `json:"source,omitempty"`
	Dialect string `json:"dialect"`
	// Database qualifies its bare names.
	Database string `json:"database,omitempty"`
	// SQL may write only temporary objects.
	SQL      string    `json:"sql"`
	Bindings []Binding `json:"bindings,omitempty"`
	// Passes are the columns that it only hands on under their own names. If one goes, only its readers break.
	// A * among them stands for those that only a * of the query reaches.
	Passes []string `json:"passes,omitempty"`
	// Doubt, unless it is empty, says why it may read more than its text shows. Its lineage is then incomplete.
	Doubt string `json:"doubt,omitempty"`
}

// Binding says that a table of a [Query] stands for a dataset of the collector's own source.
type Binding struct {
	// Table is as the query names it: one part, in lower case.
	Table   string `json:"table"`
	Dataset string `json:"dataset"`
}

// IsReport reports whether the definition consists of queries and of datasets that are shown.
func (d Definition) IsReport() bool { return len(d.Queries)+len(d.Shows) > 0 }

func (c *checker) report(d Definition) {
	switch {
	case d.IsReport() && (d.SQL != "" || len(d.Upstream) > 0):
		c.keep(catalog.Invalid("a definition with queries or shown datasets cannot also have sql or upstream"))
	case len(d.Queries) > MaxQueries:
		c.keep(catalog.LimitExceeded("%d queries are more than the limit of %d", len(d.Queries), MaxQueries))
	case len(d.Shows) > catalog.MaxColumns:
		c.keep(catalog.LimitExceeded("%d shown datasets are more than the limit of %d", len(d.Shows), catalog.MaxColumns))
	}
	c.names("a shown dataset's name", d.Shows)
	for _, q := range d.Queries {
		c.optionalName("a query's source", catalog.NormalizeSource(q.Source))
		c.name("a query's dialect", q.Dialect)
		c.text("a query's database", q.Database)
		c.text("a query's doubt", q.Doubt)
		c.names("a column that a query passes", q.Passes)
		c.keep(catalog.CheckStorable("a query's SQL", q.SQL))
		for _, b := range q.Bindings {
			c.name("a binding's table", b.Table)
			c.name("a binding's dataset", b.Dataset)
		}
	}
}

// page refuses a link that a browser would do anything with but open. No error quotes it, as it may hold a password.
func (c *checker) page(link string) {
	if link == "" {
		return
	}
	switch parsed, err := url.Parse(link); {
	case len(link) > MaxURLBytes:
		c.keep(catalog.LimitExceeded("the url has %d bytes, more than the limit of %d", len(link), MaxURLBytes))
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || catalog.CheckStorable("", link) != nil:
		c.keep(catalog.Invalid("the url must be a whole address that starts with http:// or https://"))
	case parsed.User != nil:
		c.keep(catalog.Invalid("the url has a user or a password, which everyone who reads the catalog would see"))
	}
}
