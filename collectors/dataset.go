package collectors

// Dataset is all that a source says of one table or view. Its JSON form is stable.
type Dataset struct {
	// Scope is the database or schema that holds it, spelled as the start of Name: dw, or shop.public.
	Scope string `json:"scope,omitempty"`
	// Name is qualified within the source. A part that holds a dot or a double quote is in double quotes.
	Name string `json:"name"`
	// Platform is such as postgres or hive. It decides how names fold.
	Platform string `json:"platform,omitempty"`
	// Kind is a DatasetKind of the API, or empty for the usual one on the platform.
	Kind        string   `json:"kind,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Owners      []Owner  `json:"owners,omitempty"`
	// Columns are in the order of SELECT *, or nil if they are not known.
	Columns []Column `json:"columns,omitzero"`
	Keys    []Key    `json:"keys,omitempty"`
	// Aliases are other names in the same source that stand for it, as dated tables do for the dataset that folds them.
	Aliases []string `json:"aliases,omitempty"`
	// URL is the page that shows it in its own tool: http or https, without credentials.
	URL string `json:"url,omitempty"`
	// Location is the URL of its files.
	Location   string      `json:"location,omitempty"`
	Partitions []Partition `json:"partitions,omitempty"`
	Volume
	// Definition is what computes it, if anything does.
	Definition *Definition `json:"definition,omitempty"`
	// Secondhand is set by a source that describes another system's tables, as dbt does. That
	// system's own word on them wins, and one that such a source no longer lists only loses its definition.
	Secondhand bool `json:"secondhand,omitempty"`
}

// Column is one column of a [Dataset].
type Column struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	// Structure spells out the fields of a Type that only names them, as in struct<city:text>.
	Structure   string `json:"structure,omitempty"`
	Description string `json:"description,omitempty"`
	// PartitionKey is whether the dataset is partitioned by it.
	PartitionKey bool `json:"partitionKey,omitempty"`
	// Invisible leaves it out of SELECT *.
	Invisible bool `json:"invisible,omitempty"`
}

// Owner is a person or a team, as the source names them.
type Owner struct {
	Name string `json:"name"`
	Team bool   `json:"team,omitempty"`
}

// KeyKind says what a [Key] guarantees.
type KeyKind string

// The kinds of key.
const (
	PrimaryKey KeyKind = "PRIMARY"
	UniqueKey  KeyKind = "UNIQUE"
	ForeignKey KeyKind = "FOREIGN"
)

// Key is a constraint on some columns.
type Key struct {
	Kind    KeyKind  `json:"kind"`
	Name    string   `json:"name,omitempty"`
	Columns []string `json:"columns"`
	// References is the dataset that a foreign key leads to, named as a [Dataset] is.
	References        string   `json:"references,omitempty"`
	ReferencedColumns []string `json:"referencedColumns,omitempty"`
}

// Partition is one part of a [Dataset].
type Partition struct {
	// Name is as the source has it, such as dt=2025-01-01/hr=3.
	Name string `json:"name"`
	// Values has one for each partition key, where the source has them.
	Values   []string `json:"values,omitempty"`
	Location string   `json:"location,omitempty"`
	Volume
}

// Volume is how much a dataset or a partition holds, as far as the source knows. Either figure may be its estimate.
type Volume struct {
	Rows  *int64 `json:"rows,omitempty"`
	Bytes *int64 `json:"bytes,omitempty"`
}

// Definition is the declared lineage of a [Dataset].
type Definition struct {
	// Namespace and Task name its task. By default they are the source and the dataset.
	Namespace string `json:"namespace,omitempty"`
	Task      string `json:"task,omitempty"`
	// SQL is a whole script that writes the dataset, such as its CREATE VIEW. Database qualifies its bare names.
	SQL      string `json:"sql,omitempty"`
	Dialect  string `json:"dialect,omitempty"`
	Database string `json:"database,omitempty"`
	// Upstream names the datasets of the same source that it is computed from, where there is no SQL.
	Upstream []string `json:"upstream,omitempty"`
	// Queries and Shows define a report, in place of SQL and Upstream. The results of its queries are its columns.
	Queries []Query `json:"queries,omitempty"`
	// Shows names the datasets of the same source that it displays. Each fills the column that is named as its last part.
	Shows []string `json:"shows,omitempty"`
}
