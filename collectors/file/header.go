package file

import "github.com/headwater-catalog/headwater/internal/csvfile"

// field is what the cells below one heading hold.
type field string

const (
	fieldDatabase         field = "database"
	fieldSchema           field = "schema"
	fieldTable            field = "table"
	fieldColumn           field = "column"
	fieldType             field = "type"
	fieldDescription      field = "description"
	fieldPosition         field = "position"
	fieldPrimaryKey       field = "primary key"
	fieldPartitionKey     field = "partition key"
	fieldTableDescription field = "table description"
	fieldKind             field = "kind"
	fieldPlatform         field = "platform"
	fieldOwners           field = "owners"
	fieldTags             field = "tags"
	fieldLocation         field = "location"
)

// spellings has the headings of each field, as csvfile.Fold leaves them.
var spellings = map[field][]string{
	fieldDatabase:         {"database", "databasename", "db", "dbname", "catalog", "tablecatalog"},
	fieldSchema:           {"schema", "schemaname", "tableschema"},
	fieldTable:            {"table", "tablename", "dataset", "datasetname"},
	fieldColumn:           {"column", "columnname", "colname", "field", "fieldname"},
	fieldType:             {"type", "datatype", "columntype", "fieldtype"},
	fieldDescription:      {"description", "desc", "comment", "comments", "columndescription", "columncomment", "fielddescription"},
	fieldPosition:         {"position", "ordinal", "ordinalposition", "columnposition"},
	fieldPrimaryKey:       {"primarykey", "isprimarykey", "pk"},
	fieldPartitionKey:     {"partitionkey", "ispartitionkey"},
	fieldTableDescription: {"tabledescription", "tablecomment", "datasetdescription"},
	fieldKind:             {"kind", "tablekind", "tabletype"},
	fieldPlatform:         {"platform"},
	fieldOwners:           {"owners", "owner", "tableowner"},
	fieldTags:             {"tags", "tag", "tabletags"},
	fieldLocation:         {"location"},
}

var layout = csvfile.Layout[field]{Spellings: spellings, Required: [2]field{fieldTable, fieldColumn}}
