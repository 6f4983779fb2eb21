-- name: SourcesWithMains :many
SELECT s.id, s.main_id, s.name, s.platform, s.platform_stated FROM sources s
WHERE s.tenant = @tenant AND s.id = ANY (@ids::source_id[] || ARRAY(
    SELECT a.main_id FROM sources a WHERE a.tenant = @tenant AND a.id = ANY (@ids::source_id[])));

-- name: SourceInsert :exec
INSERT INTO sources (tenant, id, main_id, name, platform, platform_stated)
VALUES (@tenant, @id, @main_id, @name, @platform, @platform_stated);

-- SourceUpdate also takes the source's own aliases along to its main source.
-- name: SourceUpdate :exec
UPDATE sources SET
    main_id = @main_id,
    platform = CASE WHEN id = @id THEN @platform ELSE platform END,
    platform_stated = CASE WHEN id = @id THEN @platform_stated ELSE platform_stated END
WHERE tenant = @tenant AND (id = @id OR main_id = @id);

-- name: NamesOfSource :many
SELECT n.id FROM names n
WHERE n.tenant = @tenant AND n.source_id = ANY (ARRAY(
    SELECT s.id FROM sources s WHERE s.tenant = @tenant AND (s.id = @source_id OR s.main_id = @source_id)))
ORDER BY n.id;

-- DatasetsLock locks in id order, so that two writes seldom wait for each other at once.
-- name: DatasetsLock :many
SELECT d.* FROM datasets d
WHERE d.tenant = @tenant AND d.id = ANY (ARRAY(
    SELECT unnest(ARRAY[n.dataset_id, n.id::dataset_id]) FROM names n WHERE n.tenant = @tenant AND n.id = ANY (@names::name_id[])))
ORDER BY d.id
FOR NO KEY UPDATE;

-- name: NamesOfDatasets :many
SELECT id, base_id, dataset_id, source_id, name, facts, reported FROM names
WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]);

-- name: NamesInsert :copyfrom
INSERT INTO names (tenant, id, base_id, dataset_id, source_id, name, lookup_key, facts, reported)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9);

-- name: NamesUpdate :batchexec
UPDATE names SET base_id = @base_id, dataset_id = @dataset_id, facts = @facts, reported = @reported
WHERE tenant = @tenant AND id = @id;

-- name: DatasetsInsert :copyfrom
INSERT INTO datasets (
    tenant, id, source_id, name, kind, presence, description, tags, schema_id, schema_number, schema_since,
    inferred_from, owners_digest, merged, version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15);

-- name: DatasetsUpdate :batchexec
UPDATE datasets SET
    source_id = $3, name = $4, kind = $5, presence = $6, description = $7, tags = $8, schema_id = $9, schema_number = $10,
    schema_since = $11, inferred_from = $12, owners_digest = $13, merged = $14, version = version + $15
WHERE tenant = $1 AND id = $2;

-- name: SchemasInsert :exec
INSERT INTO schemas (tenant, id, columns)
SELECT @tenant::tenant, unnest(@ids::digest[]), unnest(@columns::jsonb[])
ON CONFLICT DO NOTHING;

-- name: SchemaVersionsInsert :copyfrom
INSERT INTO schema_versions (tenant, dataset_id, number, since, witness, schema_id) VALUES ($1, $2, $3, $4, $5, $6);

-- name: InferencesFrom :many
WITH RECURSIVE inferences (dataset_id, from_id) AS (
    SELECT NULL::dataset_id, unnest(@ids::dataset_id[])
    UNION
    SELECT d.id, n.dataset_id
    FROM inferences i
    JOIN datasets d ON d.tenant = @tenant AND d.id = i.from_id
    JOIN names n ON n.tenant = @tenant AND n.id = ANY (d.inferred_from)
)
SELECT dataset_id::dataset_id AS dataset_id, from_id::dataset_id AS from_id FROM inferences WHERE dataset_id IS NOT NULL;

-- name: LinksOfNames :many
SELECT l.alias_id, l.target_id, l.state FROM links l WHERE l.tenant = @tenant AND l.alias_id = ANY (@names::name_id[])
UNION
SELECT l.alias_id, l.target_id, l.state FROM links l WHERE l.tenant = @tenant AND l.target_id = ANY (@names::name_id[]);

-- name: LinksUpsert :batchexec
INSERT INTO links (tenant, alias_id, target_id, state) VALUES ($1, $2, $3, $4)
ON CONFLICT (tenant, alias_id, target_id) DO UPDATE SET state = excluded.state;

-- name: LinksDelete :batchexec
DELETE FROM links WHERE tenant = $1 AND alias_id = $2 AND target_id = $3;

-- RenamesInsert links all that led to the old name with all that the new one led to, which keeps the table closed.
-- It notes the rename for the change feed itself, as a trigger could not tell it from the pairs that only follow.
-- name: RenamesInsert :batchexec
WITH linked AS (
    INSERT INTO renames (tenant, new_id, old_id)
    SELECT @tenant::tenant, later.id, earlier.id
    FROM (SELECT @new_id::name_id AS id UNION SELECT r.new_id FROM renames r WHERE r.tenant = @tenant::tenant AND r.old_id = @new_id::name_id) later,
        (SELECT @old_id::name_id AS id UNION SELECT r.old_id FROM renames r WHERE r.tenant = @tenant::tenant AND r.new_id = @old_id::name_id) earlier
    WHERE later.id <> earlier.id
    ON CONFLICT DO NOTHING
    RETURNING new_id, old_id
)
INSERT INTO change_inbox (tenant, topic, came)
SELECT @tenant::tenant, 'renames', json_build_array(json_build_object('subject', l.old_id, 'related', l.new_id))
FROM linked l WHERE l.new_id = @new_id::name_id AND l.old_id = @old_id::name_id;

-- name: OwnersCollect :batchexec
INSERT INTO owners (tenant, id, name, kind) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING;

-- OwnershipsCollect replaces the collected owners of all_subjects. An owner who stays keeps the earlier date.
-- name: OwnershipsCollect :exec
WITH reported AS (
    SELECT unnest(@subject_ids::entity_id[]) AS subject_id, unnest(@owner_ids::owner_id[]) AS owner_id,
        unnest(@roles::text[]) AS role, unnest(@since::timestamptz[]) AS since
), departed AS (
    DELETE FROM ownerships o
    WHERE o.tenant = @tenant::tenant AND o.subject_id = ANY (@all_subjects::entity_id[]) AND o.origin = 'COLLECTED'
        AND (o.subject_id, o.owner_id, o.role) NOT IN (SELECT r.subject_id, r.owner_id, r.role FROM reported r)
)
INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since)
SELECT @tenant::tenant, r.subject_id, r.owner_id, r.role, 'COLLECTED', r.since FROM reported r
ON CONFLICT DO NOTHING;

-- TasksMarkReshaped marks, for the resolver, each task with SQL that names one of these datasets, and that is in force
-- or has left a schema behind.
-- name: TasksMarkReshaped :exec
INSERT INTO outbox (consumer, tenant, entity_id)
SELECT DISTINCT 'resolver', @tenant::tenant, s.task_id
FROM names n
JOIN mentions m ON m.tenant = n.tenant AND m.name_id = n.id
JOIN statements s ON s.tenant = m.tenant AND s.id = m.statement_id
WHERE n.tenant = @tenant::tenant AND n.dataset_id = ANY (@ids::dataset_id[]) AND s.uses_schemas
    -- Unlike EXISTS under OR, these cannot be planned as a hash of the whole table.
    AND coalesce(
        (SELECT true FROM claims c
         WHERE c.tenant = s.tenant AND c.statement_id = s.id AND (c.until IS NULL OR c.displaced AND c.defines_view) LIMIT 1),
        (SELECT true FROM inferring_statements i WHERE i.tenant = s.tenant AND i.statement_id = s.id LIMIT 1));
