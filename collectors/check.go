package collectors

import (
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Check refuses a dataset that no catalog can store.
func (d Dataset) Check() error {
	var c checker
	c.name("the name", d.Name)
	c.optionalName("the scope", d.Scope)
	c.optionalName("the platform", d.Platform)
	c.kind(catalog.DatasetKind(d.Kind))
	c.text("the description", d.Description)
	c.text("the location", d.Location)
	c.page(d.URL)
	c.keep(catalog.CheckTags(d.Tags))
	c.names("an alias", d.Aliases)
	c.volume(d.Volume)
	for _, owner := range d.Owners {
		c.name("an owner's name", owner.Name)
	}
	c.keep(catalog.CheckColumns(lo.Map(d.Columns, func(column Column, _ int) catalog.Column {
		return catalog.Column{Name: column.Name, Type: column.Type, Structure: column.Structure, Description: column.Description}
	})))
	for _, key := range d.Keys {
		c.key(key)
	}
	c.partitions(d.Partitions)
	if d.Definition != nil {
		c.definition(*d.Definition)
	}
	return c.err
}

// checker keeps the first fault that it is shown.
type checker struct{ err error }

func (c *checker) keep(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *checker) name(what, name string) { c.keep(catalog.CheckName(what, name)) }

func (c *checker) text(what, text string) { c.keep(catalog.CheckText(what, text)) }

func (c *checker) optionalName(what, name string) {
	if name != "" {
		c.name(what, name)
	}
}

func (c *checker) names(what string, names []string) {
	for _, name := range names {
		c.name(what, name)
	}
}

func (c *checker) kind(kind catalog.DatasetKind) {
	kinds := []catalog.DatasetKind{
		catalog.KindTable, catalog.KindView, catalog.KindMaterializedView, catalog.KindStream, catalog.KindFile, catalog.KindDashboard, catalog.KindOther,
	}
	if kind != "" && !slices.Contains(kinds, kind) {
		c.keep(catalog.Invalid("the kind %.80q is none of %v", kind, kinds))
	}
}

func (c *checker) volume(v Volume) {
	if lo.FromPtr(v.Rows) < 0 || lo.FromPtr(v.Bytes) < 0 {
		c.keep(catalog.Invalid("a count of rows or bytes is negative; leave out one that is unknown"))
	}
}

func (c *checker) key(key Key) {
	switch {
	case key.Kind != PrimaryKey && key.Kind != UniqueKey && key.Kind != ForeignKey:
		c.keep(catalog.Invalid("a key's kind is %.80q, not PRIMARY, UNIQUE or FOREIGN", key.Kind))
	case len(key.Columns) == 0:
		c.keep(catalog.Invalid("the key %.80q has no columns", key.Name))
	}
	c.optionalName("a key's name", key.Name)
	c.optionalName("the dataset that a key references", key.References)
	c.names("a key's column", key.Columns)
	c.names("a key's referenced column", key.ReferencedColumns)
}

func (c *checker) partitions(partitions []Partition) {
	listed := make(map[string]bool, len(partitions))
	for _, p := range partitions {
		c.name("a partition's name", p.Name)
		c.text("a partition's location", p.Location)
		c.volume(p.Volume)
		for _, value := range p.Values {
			c.text("a partition's value", value)
		}
		if listed[p.Name] {
			c.keep(catalog.Invalid("the partition %.80q is listed twice", p.Name))
		}
		listed[p.Name] = true
	}
}

func (c *checker) definition(d Definition) {
	c.optionalName("the definition's namespace", d.Namespace)
	c.optionalName("the definition's task", d.Task)
	c.optionalName("the definition's dialect", d.Dialect)
	c.text("the definition's database", d.Database)
	c.names("an upstream dataset's name", d.Upstream)
	c.report(d)
	// SQL may be longer than other text.
	c.keep(catalog.CheckStorable("the definition's SQL", d.SQL))
}
