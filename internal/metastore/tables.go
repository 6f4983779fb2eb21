package metastore

import (
	"cmp"
	"context"
	"strconv"

	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

const partitionBatch = 300

// Capabilities go with each request for tables: Hive 3 refuses insert-only ones to a client that does not claim them.
var Capabilities = &hms.ClientCapabilities{Values: []hms.ClientCapability{hms.ClientCapability_INSERT_ONLY_TABLES}}

// EachPartitionBatch gives all of a table's partitions to fn, some at a time, with the names that were asked for.
func (c *Client) EachPartitionBatch(ctx context.Context, database, table string, fn func(names []string, found []*hms.Partition) error) error {
	const all = -1
	names, err := c.GetPartitionNames(ctx, database, table, all)
	if err != nil {
		return err
	}
	for size := partitionBatch; len(names) > 0; {
		batch := names[:min(size, len(names))]
		found, err := c.GetPartitionsByNames(ctx, database, table, batch)
		if Refused(err) && len(batch) > 1 {
			// A metastore may limit how many partitions one call returns.
			size = len(batch) / 2
			continue
		} else if err != nil {
			return err
		}
		if err := fn(batch, found); err != nil {
			return err
		}
		names = names[len(batch):]
	}
	return nil
}

// Figure returns one of the statistics among a table's or a partition's parameters, or nil if it is not known.
func Figure(parameters map[string]string, key string) *int64 {
	if n, err := strconv.ParseInt(parameters[key], 10, 64); err == nil && n >= 0 {
		return &n
	}
	return nil
}

// Bytes returns the size in those statistics. Spark's comes first, as it does for Spark.
func Bytes(parameters map[string]string) *int64 {
	return cmp.Or(Figure(parameters, "spark.sql.statistics.totalSize"), Figure(parameters, "totalSize"))
}
