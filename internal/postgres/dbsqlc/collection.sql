-- name: CollectorLock :one
INSERT INTO collectors (tenant, id, source, name) VALUES (@tenant, @id, @source, @name)
ON CONFLICT (tenant, id) DO UPDATE SET name = excluded.name
RETURNING cursor, address;

-- name: CollectorUpdate :exec
UPDATE collectors SET cursor = @cursor, address = @address WHERE tenant = @tenant AND id = @id;

-- name: CollectorsShow :many
SELECT id, name, cursor FROM collectors WHERE tenant = @tenant AND id = ANY (@ids::digest[]);

-- name: FingerprintsPage :many
SELECT name, description, partitions, volume FROM fingerprints
WHERE tenant = @tenant AND collector_id = @collector_id AND name > @after
ORDER BY name
LIMIT @size::bigint;

-- name: FingerprintsCount :one
SELECT count(*) FROM fingerprints WHERE tenant = @tenant AND collector_id = @collector_id;

-- name: FingerprintsNamed :many
SELECT name, secondhand, task_id FROM fingerprints
WHERE tenant = @tenant AND collector_id = @collector_id AND name = ANY (@names::text[]);

-- FingerprintsOfDatasets lists the names under which a collector holds these datasets.
-- name: FingerprintsOfDatasets :many
SELECT f.name_id FROM names n
JOIN fingerprints f ON f.tenant = n.tenant AND f.name_id = n.id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[]) AND f.collector_id = @collector_id;

-- name: FingerprintsWithTasks :many
SELECT DISTINCT task_id::task_id FROM fingerprints
WHERE tenant = @tenant AND task_id IS NOT NULL AND task_id = ANY (@ids::task_id[]);

-- name: FingerprintsUpsert :exec
INSERT INTO fingerprints AS f (tenant, collector_id, name, name_id, secondhand, task_id, description, partitions, volume)
SELECT @tenant::tenant, @collector_id::digest, x.name, x.name_id, x.secondhand,
    nullif(x.task_id, '00000000-0000-0000-0000-000000000000'), x.description, x.partitions, x.volume
FROM (
    SELECT unnest(@names::text[]) AS name, unnest(@name_ids::name_id[]) AS name_id, unnest(@secondhand::boolean[]) AS secondhand,
        unnest(@task_ids::task_id[]) AS task_id, unnest(@descriptions::text[]) AS description,
        unnest(@partitions::text[]) AS partitions, unnest(@volumes::text[]) AS volume
) x
ON CONFLICT (tenant, collector_id, name) DO UPDATE SET
    secondhand = excluded.secondhand,
    task_id = CASE WHEN @brief::boolean THEN f.task_id ELSE excluded.task_id END,
    description = CASE WHEN @brief::boolean THEN f.description ELSE excluded.description END,
    partitions = excluded.partitions,
    volume = excluded.volume;

-- name: FingerprintsDelete :exec
DELETE FROM fingerprints WHERE tenant = @tenant AND collector_id = @collector_id AND name = ANY (@names::text[]);

-- FingerprintsVoid keeps each part that the spared collector agrees with, so that two who say the same come to rest.
-- name: FingerprintsVoid :exec
UPDATE fingerprints f SET
    description = CASE WHEN own.description = f.description THEN f.description ELSE '' END,
    partitions = CASE WHEN own.partitions = f.partitions THEN f.partitions ELSE '' END,
    volume = CASE WHEN own.volume = f.volume THEN f.volume ELSE '' END
FROM names n
LEFT JOIN fingerprints own ON own.tenant = n.tenant AND own.name_id = n.id AND own.collector_id = @spared
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[])
    AND f.tenant = n.tenant AND f.name_id = n.id AND f.collector_id <> @spared AND NOT f.secondhand;

-- DetailsUpsert takes -1 for a count that is unknown.
-- name: DetailsUpsert :exec
INSERT INTO details AS d (tenant, name_id, secondhand, keys, location, url, row_count, byte_count, reported_at)
SELECT @tenant::tenant, x.name_id, x.secondhand, x.keys, x.location, x.url, nullif(x.row_count, -1), nullif(x.byte_count, -1), @reported_at::timestamptz
FROM (
    SELECT unnest(@name_ids::name_id[]) AS name_id, unnest(@secondhand::boolean[]) AS secondhand, unnest(@keys::jsonb[]) AS keys,
        unnest(@locations::text[]) AS location, unnest(@urls::text[]) AS url,
        unnest(@row_counts::bigint[]) AS row_count, unnest(@byte_counts::bigint[]) AS byte_count
) x
ON CONFLICT (tenant, name_id, secondhand) DO UPDATE SET
    keys = CASE WHEN @brief::boolean THEN d.keys ELSE excluded.keys END,
    location = CASE WHEN @brief::boolean THEN d.location ELSE excluded.location END,
    url = CASE WHEN @brief::boolean THEN d.url ELSE excluded.url END,
    row_count = excluded.row_count,
    byte_count = excluded.byte_count,
    reported_at = excluded.reported_at;

-- DetailsEmpty is for datasets that are gone: they hold nothing, and keep their keys and location as they do their columns.
-- name: DetailsEmpty :exec
WITH emptied AS (
    UPDATE details d SET row_count = NULL, byte_count = NULL
    WHERE d.tenant = @tenant::tenant AND d.name_id = ANY (@ids::name_id[]) AND NOT d.secondhand
)
DELETE FROM partitions p WHERE p.tenant = @tenant::tenant AND p.name_id = ANY (@ids::name_id[]);

-- name: PartitionedNames :many
SELECT wanted.id::name_id FROM unnest(@ids::name_id[]) AS wanted (id)
WHERE (SELECT true FROM partitions p WHERE p.tenant = @tenant AND p.name_id = wanted.id LIMIT 1);

-- PartitionsReplace writes only the rows that differ. NOT IN is hashed whatever number of rows the planner expects.
-- name: PartitionsReplace :batchexec
WITH listed AS (
    SELECT p ->> 'name' AS name, coalesce(p -> 'values', '[]') AS key_values, coalesce(p ->> 'location', '') AS location,
        (p ->> 'rows')::bigint AS row_count, (p ->> 'bytes')::bigint AS byte_count
    FROM jsonb_array_elements(@partitions::jsonb) AS p
), dropped AS (
    DELETE FROM partitions d
    WHERE d.tenant = @tenant::tenant AND d.name_id = @name_id::name_id
        AND d.name >= @from_name::text AND (@before_name::text = '' OR d.name < @before_name::text)
        AND d.name NOT IN (SELECT l.name FROM listed l)
)
INSERT INTO partitions AS s (tenant, name_id, name, key_values, location, row_count, byte_count)
SELECT @tenant::tenant, @name_id::name_id, l.name, l.key_values, l.location, l.row_count, l.byte_count FROM listed l
ON CONFLICT (tenant, name_id, name) DO UPDATE SET
    key_values = excluded.key_values, location = excluded.location, row_count = excluded.row_count, byte_count = excluded.byte_count
WHERE (s.key_values, s.location, s.row_count, s.byte_count)
    IS DISTINCT FROM (excluded.key_values, excluded.location, excluded.row_count, excluded.byte_count);

-- DetailsShow gives each dataset the latest word of its source, or else the latest secondhand one.
-- name: DetailsShow :many
SELECT DISTINCT ON (n.dataset_id) n.dataset_id, d.name_id, s.name AS source, d.keys, d.location, d.url, d.row_count, d.byte_count
FROM names n
JOIN details d ON d.tenant = n.tenant AND d.name_id = n.id
JOIN sources s ON s.tenant = n.tenant AND s.id = n.source_id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[])
ORDER BY n.dataset_id, d.secondhand, d.reported_at DESC, d.name_id;

-- name: PartitionsPage :many
SELECT p.name_id, p.name, p.key_values, p.location, p.row_count, p.byte_count
FROM names n
CROSS JOIN LATERAL (
    SELECT x.* FROM partitions x WHERE x.tenant = n.tenant AND x.name_id = n.id AND x.name > @after::text ORDER BY x.name LIMIT @size::bigint
) p
WHERE n.tenant = @tenant AND n.id = ANY (@ids::name_id[])
ORDER BY p.name_id, p.name;

-- name: PartitionsPageDescending :many
SELECT p.name_id, p.name, p.key_values, p.location, p.row_count, p.byte_count
FROM names n
CROSS JOIN LATERAL (
    SELECT x.* FROM partitions x WHERE x.tenant = n.tenant AND x.name_id = n.id AND (@after::text = '' OR x.name < @after::text)
    ORDER BY x.name DESC LIMIT @size::bigint
) p
WHERE n.tenant = @tenant AND n.id = ANY (@ids::name_id[])
ORDER BY p.name_id, p.name DESC;

-- name: PartitionsCount :many
SELECT name_id, count(*) AS total FROM partitions WHERE tenant = @tenant AND name_id = ANY (@ids::name_id[]) GROUP BY name_id;
