package sqltype_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changecheck/sqltype"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		platform catalog.Platform
		from, to string
		want     sqltype.Relation
	}{
		{"postgres", "integer", "INT4", sqltype.Same},
		{"postgres", "character varying(20)", "varchar (20)", sqltype.Same},
		{"postgres", "timestamp(3) with time zone", "timestamptz(3)", sqltype.Same},
		{"postgres", "timestamp without time zone", "timestamp", sqltype.Same},
		{"postgres", "mood", "MOOD", sqltype.Same},
		{"postgres", "varchar(20)", "text", sqltype.Wider},
		{"postgres", "numeric(10,2)", "numeric", sqltype.Wider},
		{"postgres", "smallint", "int", sqltype.Wider},
		{"postgres", "real", "float", sqltype.Wider},
		{"postgres", "int", "bigint", sqltype.Promoted},
		{"postgres", "int", "numeric(12,2)", sqltype.Promoted},
		{"postgres", "date", "timestamp", sqltype.Promoted},
		{"postgres", "int", "numeric(11,2)", sqltype.Different},
		{"postgres", "numeric(10,2)", "numeric(10,4)", sqltype.Narrower},
		{"postgres", "text", "varchar(500)", sqltype.Narrower},
		{"postgres", "timestamp", "timestamptz", sqltype.Different},
		{"postgres", "int", "int[]", sqltype.Unknown},
		{"postgres", "", "int", sqltype.Unknown},
		{"mysql", "int(11)", "INT", sqltype.Same},
		{"mysql", "varchar(9) CHARACTER SET utf8mb4", "varchar(9)", sqltype.Same},
		{"mysql", "int", "int unsigned", sqltype.Narrower},
		{"mysql", "int(10) unsigned zerofill", "int", sqltype.Narrower},
		{"mysql", "int unsigned", "bigint", sqltype.Promoted},
		{"mysql", "mediumtext", "text", sqltype.Narrower},
		{"mysql", "decimal(12,2)", "decimal", sqltype.Narrower},
		{"mysql", "datetime", "datetime(6)", sqltype.Wider},
		{"mysql", "enum('a','b')", "ENUM('a', 'b', 'c')", sqltype.Wider},
		{"mysql", "enum('a','b')", "enum('a')", sqltype.Unknown},
		{"hive", "array<decimal(4,2)>", "array<decimal(3,2)>", sqltype.Unknown},
	} {
		assert.Equal(t, c.want, sqltype.Compare(c.platform, c.from, c.to), "%s: %s to %s", c.platform, c.from, c.to)
	}
}
