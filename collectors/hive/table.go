package hive

import (
	"cmp"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

const (
	kindTable            = "TABLE"
	kindView             = "VIEW"
	kindMaterializedView = "MATERIALIZED_VIEW"
)

// fromSerDe is the comment that Hive gives to columns that have none, if it got them from a table's SerDe.
const fromSerDe = "from deserializer"

// describe returns what a table's own record says of it.
func describe(name tableName, table *hms.Table) (collectors.Dataset, error) {
	columns, err := columnsOf(table)
	if err != nil {
		return collectors.Dataset{}, err
	}
	dataset := collectors.Dataset{
		Scope: collectors.Name(name.Database), Name: name.String(), Platform: "hive", Kind: kindOf(table),
		Description: table.Parameters["comment"], Columns: columns,
	}
	if owner := strings.TrimSpace(table.GetOwner()); owner != "" {
		dataset.Owners = []collectors.Owner{{Name: owner, Team: table.IsSetOwnerType() && table.GetOwnerType() != hms.PrincipalType_USER}}
	}
	if dataset.Kind != kindView {
		dataset.Location, dataset.Volume = locationOf(table), volumeOf(table.Parameters)
	}
	if dataset.Kind != kindTable {
		dataset.Definition = definitionOf(name, table, columns)
	}
	return dataset, nil
}

func kindOf(table *hms.Table) string {
	switch table.TableType {
	case "VIRTUAL_VIEW":
		return kindView
	case "MATERIALIZED_VIEW":
		return kindMaterializedView
	default:
		return kindTable
	}
}

// columnsOf returns nil where the metastore does not hold the columns.
func columnsOf(table *hms.Table) ([]collectors.Column, error) {
	var fields []*hms.FieldSchema
	if table.Sd != nil {
		fields = table.Sd.Cols
	}
	switch {
	case isSparkDataSource(table), isSparkPlaceholder(fields) && hasSparkSchema(table.Parameters):
		return sparkColumns(table.Parameters)
	case len(fields) == 0, table.Parameters["presto_view"] == "true":
		return nil, nil
	}
	convert := func(fields []*hms.FieldSchema, key bool) []collectors.Column {
		return lo.Map(fields, func(field *hms.FieldSchema, _ int) collectors.Column {
			comment := lo.Ternary(field.GetComment() == fromSerDe, "", field.GetComment())
			return collectors.Column{Name: field.Name, Type: field.Type, Description: comment, PartitionKey: key}
		})
	}
	return append(convert(fields, false), convert(table.PartitionKeys, true)...), nil
}

func locationOf(table *hms.Table) string {
	if table.Sd == nil {
		return ""
	}
	location := table.Sd.GetLocation()
	if isSparkDataSource(table) {
		// Spark keeps the true one with the SerDe when Hive could not read the table. One over JDBC has none.
		if strings.HasSuffix(location, "-__PLACEHOLDER__") {
			location = ""
		}
		if table.Sd.SerdeInfo != nil {
			location = cmp.Or(table.Sd.SerdeInfo.Parameters["path"], location)
		}
	}
	return location
}
