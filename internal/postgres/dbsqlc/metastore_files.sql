-- name: MetastoreJournalAdd :exec
INSERT INTO metastore_journal (tenant, sources, targets) VALUES (@tenant::tenant, @sources::bytea[], @targets::bytea[]);

-- name: MetastoreJournalShow :many
SELECT number, sources, targets FROM metastore_journal WHERE tenant = @tenant::tenant ORDER BY number;

-- name: MetastoreJournalClear :exec
DELETE FROM metastore_journal WHERE tenant = @tenant::tenant AND number <= @up_to;

-- The tables that have files in some folders. What lies in a folder sorts before the folder's name and a "0".
-- name: MetastoreFolderTables :many
SELECT t.id, t.database, t.name, t.part::text AS partition, t.folder::text AS folder, (t.dropped_at IS NOT NULL)::boolean AS dropped
FROM unnest(@folders::text[]) AS f (folder), LATERAL (
    SELECT s.id, s.database, s.name, s.type, s.dropped_at, '' AS part, s.location AS folder FROM metastore_tables s
    WHERE s.tenant = @tenant::tenant AND s.location >= f.folder AND s.location < f.folder || '0'
    UNION ALL
    SELECT s.id, s.database, s.name, s.type, s.dropped_at, '', s.spark_path FROM metastore_tables s
    WHERE s.tenant = @tenant::tenant AND s.spark_path <> '' AND s.spark_path >= f.folder AND s.spark_path < f.folder || '0'
    UNION ALL
    SELECT s.id, s.database, s.name, s.type, s.dropped_at, p.name, p.location
    FROM metastore_partitions p JOIN metastore_tables s ON s.tenant = p.tenant AND s.id = p.table_id
    WHERE p.tenant = @tenant::tenant AND p.astray AND p.location >= f.folder AND p.location < f.folder || '0'
) t
WHERE (t.folder = f.folder OR starts_with(t.folder, f.folder || '/')) AND (t.dropped_at IS NULL OR t.type = 'EXTERNAL_TABLE');

-- name: MetastoreFolderPartitions :many
SELECT p.name, p.location FROM metastore_partitions p
WHERE p.tenant = @tenant::tenant AND p.table_id = @table_id AND right(p.location, length(p.name)) <> p.name
UNION
SELECT p.name, p.location FROM metastore_partitions p
WHERE cardinality(@prefixes::text[]) > 0 AND p.tenant = @tenant::tenant AND p.table_id = @table_id AND p.location ^@ ANY (@prefixes::text[]);

-- name: MetastoreTablesAt :many
SELECT t.id, t.creator, t.body FROM metastore_tables t
WHERE t.tenant = @tenant::tenant
    AND (t.location = ANY (@folders::text[]) OR t.spark_path <> '' AND t.spark_path = ANY (@folders::text[]))
    AND (t.dropped_at IS NULL OR t.type = 'EXTERNAL_TABLE' AND NOT EXISTS (
        SELECT FROM metastore_tables heir
        WHERE heir.tenant = t.tenant AND heir.dropped_at IS NULL AND heir.location = coalesce(nullif(t.spark_path, ''), t.location)));

-- name: MetastoreDropAdd :exec
INSERT INTO metastore_drops (tenant, table_id, name_id, dropped_by, purge_at, folders)
VALUES (@tenant::tenant, @table_id, @name_id, @dropped_by, @purge_at, @folders::text[]);

-- name: MetastoreDropsKeepDatabase :exec
UPDATE metastore_drops d SET database = @body FROM metastore_tables t
WHERE d.tenant = @tenant::tenant AND d.database IS NULL AND t.tenant = d.tenant AND t.id = d.table_id AND t.database = @name;

-- name: MetastoreDropTake :many
WITH taken AS (
    DELETE FROM metastore_drops WHERE metastore_drops.tenant = @tenant::tenant AND table_id = @table_id
    RETURNING table_id, purge_at, folders, database
)
SELECT t.id, t.creator, t.body, taken.purge_at, taken.folders, taken.database
FROM taken JOIN metastore_tables t ON t.tenant = @tenant::tenant AND t.id = taken.table_id;

-- name: MetastoreTableDelete :exec
DELETE FROM metastore_tables WHERE tenant = @tenant::tenant AND id = @id;

-- The tables that can be restored, the latest first. The total is of all that match.
-- name: MetastoreDropsShow :many
SELECT r.id, r.database, r.name, r.type, r.dropped_at::timestamptz AS dropped_at, r.dropped_by, r.purge_at, r.name_id, r.with_data, r.total
FROM (
    SELECT t.id, t.database, t.name, t.type, t.dropped_at, d.dropped_by, d.purge_at, d.name_id,
        (cardinality(d.folders) > 0)::boolean AS with_data, count(*) OVER () AS total
    FROM metastore_drops d JOIN metastore_tables t ON t.tenant = d.tenant AND t.id = d.table_id
    WHERE d.tenant = @tenant::tenant AND (@any_id::boolean OR d.table_id = @table_id)
        AND (@database::text = '' OR t.database = @database::text) AND (@name::text = '' OR t.name = @name::text)
        AND (d.purge_at > @now OR EXISTS (
            SELECT FROM names n JOIN dataset_holds h ON h.tenant = n.tenant AND h.dataset_id = n.dataset_id
            WHERE n.tenant = d.tenant AND n.id = d.name_id))
) r
WHERE @from_start::boolean OR (r.dropped_at, r.id::text) < (@after_time::timestamptz, @after_id::text)
ORDER BY r.dropped_at DESC, r.id::text DESC LIMIT @most;

-- name: MetastoreTrashAdd :exec
INSERT INTO metastore_trash (tenant, id, table_id, purge_at) VALUES (@tenant::tenant, @id, @table_id, @purge_at);

-- name: MetastoreTrashDelete :exec
DELETE FROM metastore_trash WHERE tenant = @tenant::tenant AND id = @id;

-- name: MetastoreDropsDue :many
SELECT t.id, t.database, t.name FROM metastore_drops d JOIN metastore_tables t ON t.tenant = d.tenant AND t.id = d.table_id
WHERE d.tenant = @tenant::tenant AND d.purge_at <= @now ORDER BY d.purge_at;

-- name: MetastoreTrashDue :many
SELECT r.id, coalesce(t.database, '')::text AS database, coalesce(t.name, '')::text AS name
FROM metastore_trash r LEFT JOIN metastore_tables t ON t.tenant = r.tenant AND t.id = r.table_id
WHERE r.tenant = @tenant::tenant AND r.purge_at <= @now ORDER BY r.purge_at;
