-- OwnerTreeLock orders changes to owners, so that two of them cannot make a cycle between them.
-- name: OwnerTreeLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('headwater owners ' || @tenant::tenant, 0));

-- name: OwnersShow :many
SELECT * FROM owners WHERE tenant = @tenant AND id = ANY (@ids::owner_id[]);

-- name: OwnersShowPage :many
SELECT * FROM owners
WHERE tenant = @tenant AND @kind::text IN ('', kind) AND name > @after::text
    AND (parent_id IS NULL OR NOT @top_level::boolean)
    AND (strpos(lower(name), lower(@name_part::text)) > 0 OR strpos(lower(display_name), lower(@name_part::text)) > 0)
ORDER BY name
LIMIT @row_limit::bigint;

-- name: OwnersShowCount :one
SELECT count(*) FROM owners
WHERE tenant = @tenant AND @kind::text IN ('', kind)
    AND (parent_id IS NULL OR NOT @top_level::boolean)
    AND (strpos(lower(name), lower(@name_part::text)) > 0 OR strpos(lower(display_name), lower(@name_part::text)) > 0);

-- name: OwnersShowByEmail :many
SELECT * FROM owners WHERE tenant = @tenant AND lower(email) = ANY (@emails::text[]);

-- name: OwnerChildPages :many
SELECT sqlc.embed(o) FROM unnest(@ids::owner_id[]) AS parent (id), LATERAL (
    SELECT c.id FROM owners c WHERE c.tenant = @tenant::tenant AND c.parent_id = parent.id AND c.name > @after::text
    ORDER BY c.name LIMIT @row_limit::bigint) child
JOIN owners o ON o.tenant = @tenant::tenant AND o.id = child.id
ORDER BY o.name;

-- name: OwnerChildCounts :many
SELECT parent_id::owner_id AS parent_id, count(*) FROM owners
WHERE tenant = @tenant AND parent_id = ANY (@ids::owner_id[])
GROUP BY parent_id;

-- OwnersSave takes the zero id for no parent, and the year 1 for no date.
-- name: OwnersSave :exec
INSERT INTO owners (tenant, id, name, display_name, kind, email, parent_id, left_at)
SELECT @tenant::tenant, unnest(@ids::owner_id[]), unnest(@names::text[]), unnest(@display_names::text[]), unnest(@kinds::text[]),
    unnest(@emails::text[]), nullif(unnest(@parent_ids::owner_id[]), '00000000-0000-0000-0000-000000000000'),
    nullif(unnest(@left_ats::timestamptz[]), '0001-01-01T00:00:00Z')
ON CONFLICT (tenant, id) DO UPDATE
SET display_name = excluded.display_name, kind = excluded.kind, email = excluded.email, parent_id = excluded.parent_id,
    left_at = excluded.left_at;

-- OwnerDelete leaves the owner's name with what it once owned.
-- name: OwnerDelete :exec
WITH removed AS (DELETE FROM owners o WHERE o.tenant = @tenant::tenant AND o.id = @id::owner_id RETURNING o.name)
UPDATE past_ownerships p SET removed_name = removed.name FROM removed
WHERE p.tenant = @tenant::tenant AND p.owner_id = @id::owner_id;

-- name: OwnerUses :one
SELECT
    (SELECT count(DISTINCT d.dataset_id) FROM dataset_ownerships d WHERE d.tenant = @tenant::tenant AND d.owner_id = @id::owner_id) AS datasets,
    (SELECT count(DISTINCT t.id) FROM ownerships o JOIN tasks t ON t.tenant = o.tenant AND t.id = o.subject_id
     WHERE o.tenant = @tenant::tenant AND o.owner_id = @id::owner_id) AS tasks,
    (SELECT count(*) FROM owners child WHERE child.tenant = @tenant::tenant AND child.parent_id = @id::owner_id) AS children,
    (SELECT count(*) FROM ownership_rules r WHERE r.tenant = @tenant::tenant AND r.owner_id = @id::owner_id) AS rules;

-- name: OwnerDatasetPages :many
SELECT ranked.owner_id, ranked.id, ranked.name FROM (
    SELECT o.owner_id, d.id, d.name, row_number() OVER (PARTITION BY o.owner_id ORDER BY d.name, d.id) AS place
    FROM (SELECT DISTINCT v.owner_id, v.dataset_id FROM dataset_ownerships v
          WHERE v.tenant = @tenant::tenant AND v.owner_id = ANY (@ids::owner_id[])) o
    JOIN datasets d ON d.tenant = @tenant::tenant AND d.id = o.dataset_id
    WHERE (d.name, d.id) > (@after_name::text, @after_id::dataset_id)) ranked
WHERE ranked.place <= @row_limit::bigint
ORDER BY ranked.place;

-- name: OwnerDatasetCounts :many
SELECT owner_id, count(DISTINCT dataset_id) FROM dataset_ownerships
WHERE tenant = @tenant AND owner_id = ANY (@ids::owner_id[])
GROUP BY owner_id;

-- name: OwnershipsShowOfDatasets :many
SELECT v.dataset_id, v.role, v.origin, v.since, v.rule, v.gives_rights, sqlc.embed(o)
FROM dataset_ownerships v
JOIN owners o ON o.tenant = v.tenant AND o.id = v.owner_id
WHERE v.tenant = @tenant AND v.dataset_id = ANY (@ids::dataset_id[])
ORDER BY o.name, v.role;

-- name: OwnershipsShowOfTasks :many
SELECT DISTINCT ON (o.name, s.role, s.subject_id) s.subject_id, s.role, s.origin, s.since, sqlc.embed(o)
FROM ownerships s
JOIN owners o ON o.tenant = s.tenant AND o.id = s.owner_id
WHERE s.tenant = @tenant AND s.subject_id = ANY (@ids::entity_id[])
ORDER BY o.name, s.role, s.subject_id, s.origin <> 'MANUAL', s.since;

-- name: OwnershipsAssign :exec
INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since)
SELECT @tenant::tenant, subject.id, @owner_id::owner_id, @role::text, 'MANUAL', now()
FROM unnest(@subjects::entity_id[]) AS subject (id)
ON CONFLICT DO NOTHING;

-- name: OwnershipsUnassign :many
DELETE FROM ownerships
WHERE tenant = @tenant AND subject_id = ANY (@subjects::entity_id[]) AND owner_id = @owner_id AND @role::text IN ('', role)
    AND origin <> 'RULE'
RETURNING subject_id;

-- OwnershipRulesHolding names the rules through which an owner has a role in some datasets.
-- name: OwnershipRulesHolding :many
SELECT DISTINCT rule FROM ownerships
WHERE tenant = @tenant AND subject_id = ANY (@subjects::entity_id[]) AND owner_id = @owner_id AND @role::text IN ('', role)
    AND origin = 'RULE'
ORDER BY rule;
