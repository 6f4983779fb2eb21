// Package hivescan runs quality rules in Hive and Spark.
package hivescan

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/hiverows"
)

type session struct {
	*hiverows.Queries
	dialect
}

// Dial implements scan.Dial.
func Dial(ctx context.Context, url string, table connection.Table) (scan.Session, error) {
	queries, err := hiverows.DialQueries(ctx, url, table)
	if err != nil {
		return nil, err
	}
	return session{queries, dialect{spark: queries.IsSpark()}}, nil
}

// Describe has Spark spell the types out, as the protocol tells neither a timestamp_ntz from a timestamp nor a collation.
func (s session) Describe(ctx context.Context, table connection.Table) ([]masking.Field, error) {
	fields, err := s.Queries.Describe(ctx, table)
	if err != nil || !s.spark {
		return fields, err
	}
	next := 0
	err = s.Query(ctx, "DESCRIBE TABLE "+s.Table(table), func(cells [][]byte) error {
		// Sections about partitions follow the columns.
		if next < len(fields) && string(cells[0]) == fields[next].Name {
			fields[next].Type = string(cells[1])
			next++
		}
		return nil
	})
	return fields, err
}
