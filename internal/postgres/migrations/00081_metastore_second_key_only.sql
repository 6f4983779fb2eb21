-- +goose Up

-- The condition holds for every row, but follows only from a query that names the second key. Without it, a planner that
-- has no statistics takes this index for the primary key, and reads all of a table's partitions to find each one.
DROP INDEX metastore_partitions_by_second_key;
CREATE INDEX metastore_partitions_by_second_key ON metastore_partitions (tenant, table_id, split_part(name, '/', 2))
WHERE split_part(name, '/', 2) IS NOT NULL;

-- +goose Down
DROP INDEX metastore_partitions_by_second_key;
CREATE INDEX metastore_partitions_by_second_key ON metastore_partitions (tenant, table_id, split_part(name, '/', 2));
