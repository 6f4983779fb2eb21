// Package standards says what a tenant's datasets must be like, and finds where they are not.
//
// Standards are layers of the warehouse and standard fields. A Judge is pure: the server's repeated check of the whole
// catalog and the check of a change before it runs both ask the same one.
package standards

import (
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Standards are all of a tenant's. Their JSON form is stored.
type Standards struct {
	Layers []Layer `json:"layers"` // A dataset is in the first that fits it.
	Fields []Field `json:"fields"` // By name.
}

// Layer is a part of the warehouse, and what its datasets must be like. The schema describes each field.
type Layer struct {
	Name        string               `json:"name"`
	Description string               `json:"description,omitempty"`
	Datasets    []ownership.Selector `json:"datasets"`
	TableNames  string               `json:"tableNames,omitempty"`
	ColumnNames string               `json:"columnNames,omitempty"`
	Reads       []string             `json:"reads"` // Nil allows all layers, and an empty list none.
	Requires    []Requirement        `json:"requires,omitempty"`
	Warnings    []Kind               `json:"warnings,omitempty"`
}

// Field is the one name and type that a kind of column has everywhere. The schema describes each field.
type Field struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Types       []string       `json:"types,omitempty"`
	Values      []string       `json:"values,omitempty"`
	Aliases     []string       `json:"aliases,omitempty"`
	TermID      catalog.TermID `json:"term,omitzero"`
	Layers      []string       `json:"layers,omitempty"`
	Warnings    []Kind         `json:"warnings,omitempty"`
}

// Key returns the form in which two names of one layer, or of one field, are equal.
func Key(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// LayerIndex returns the place of the layer with this name, or -1.
func (s Standards) LayerIndex(name string) int {
	key := Key(name)
	return slices.IndexFunc(s.Layers, func(l Layer) bool { return Key(l.Name) == key })
}

// FieldIndex returns the place of the field with this name, or -1.
func (s Standards) FieldIndex(name string) int {
	key := Key(name)
	return slices.IndexFunc(s.Fields, func(f Field) bool { return Key(f.Name) == key })
}

// Requirement is something that a layer's datasets must have.
type Requirement string

// The requirements.
const (
	Owner              Requirement = "OWNER"
	Description        Requirement = "DESCRIPTION"
	ColumnDescriptions Requirement = "COLUMN_DESCRIPTIONS"
	Classification     Requirement = "CLASSIFICATION"
)

var requirements = []Requirement{Owner, Description, ColumnDescriptions, Classification}

// Kind says which standard is not kept.
type Kind string

// The kinds of violation.
const (
	TableName                Kind = "TABLE_NAME"
	ColumnName               Kind = "COLUMN_NAME"
	ForbiddenRead            Kind = "FORBIDDEN_READ"
	MissingOwner             Kind = "MISSING_OWNER"
	MissingDescription       Kind = "MISSING_DESCRIPTION"
	MissingColumnDescription Kind = "MISSING_COLUMN_DESCRIPTION"
	MissingClassification    Kind = "MISSING_CLASSIFICATION"
	FieldName                Kind = "FIELD_NAME"
	FieldType                Kind = "FIELD_TYPE"
)

// The kinds that follow from a layer, and from a field.
var (
	layerKinds = []Kind{TableName, ColumnName, ForbiddenRead, MissingOwner, MissingDescription, MissingColumnDescription, MissingClassification}
	fieldKinds = []Kind{FieldName, FieldType}
)

// Severity says how much a violation counts.
type Severity string

// The severities.
const (
	Error   Severity = "ERROR"
	Warning Severity = "WARNING"
)
