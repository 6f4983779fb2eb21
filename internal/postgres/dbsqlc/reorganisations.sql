-- name: ReorganisationsShow :many
SELECT body FROM reorganisations WHERE tenant = @tenant AND id = ANY (@ids::reorganisation_id[]);

-- name: ReorganisationsShowPage :many
SELECT body FROM reorganisations
WHERE tenant = @tenant AND (@from_start::boolean OR (planned_at, id) < (@below_at::timestamptz, @below_id::reorganisation_id))
ORDER BY planned_at DESC, id DESC
LIMIT @row_limit::bigint;

-- name: ReorganisationsShowCount :one
SELECT count(*) FROM reorganisations WHERE tenant = @tenant;

-- name: ReorganisationSave :exec
INSERT INTO reorganisations (tenant, id, state, planned_at, body) VALUES (@tenant, @id, @state, @planned_at, @body)
ON CONFLICT (tenant, id) DO UPDATE SET state = excluded.state, body = excluded.body;

-- ReorganisationsDiscard deletes one preview, and all that are older than a time.
-- name: ReorganisationsDiscard :exec
WITH discarded AS (
    DELETE FROM reorganisations r
    WHERE r.tenant = @tenant::tenant AND r.state = 'PLANNED' AND (r.id = @id::reorganisation_id OR r.planned_at < @older_than::timestamptz)
    RETURNING r.id
)
DELETE FROM reorganisation_moves m
WHERE m.tenant = @tenant::tenant AND m.reorganisation_id = ANY (ARRAY(SELECT discarded.id FROM discarded));

-- HoldingsShow lists the ownerships of some owners. One on a name that was renamed comes with the dataset that lives on.
-- name: HoldingsShow :many
SELECT DISTINCT ON (o.subject_id, o.owner_id, o.role, o.origin) o.subject_id, o.owner_id, o.role, o.origin, o.since,
    coalesce(d.id::uuid, o.subject_id::uuid)::entity_id AS asset_id, (t.id IS NOT NULL)::boolean AS is_task,
    coalesce(d.name, t.name, '')::text AS name, coalesce(s.name, '')::text AS source, coalesce(s.platform, '')::text AS platform,
    h.holders::owner_id[] AS holders
FROM ownerships o
LEFT JOIN (
    SELECT x.subject_id, x.role, array_agg(x.owner_id) AS holders FROM ownerships x
    WHERE x.tenant = @tenant AND x.origin <> 'COLLECTED' AND x.owner_id <> ALL (@owner_ids::owner_id[]) GROUP BY x.subject_id, x.role
) h ON h.subject_id = o.subject_id AND h.role = o.role
LEFT JOIN dataset_subjects v ON v.tenant = o.tenant AND v.name_id = o.subject_id AND (o.origin <> 'RULE' OR v.dataset_id = o.subject_id)
LEFT JOIN datasets d ON d.tenant = o.tenant AND d.id = v.dataset_id
LEFT JOIN sources s ON s.tenant = o.tenant AND s.id = d.source_id
LEFT JOIN tasks t ON t.tenant = o.tenant AND t.id = o.subject_id
WHERE o.tenant = @tenant AND o.owner_id = ANY (@owner_ids::owner_id[])
ORDER BY o.subject_id, o.owner_id, o.role, o.origin, d.presence = 'REMOVED', d.id;

-- name: UsersActingFor :one
SELECT count(*) FROM users WHERE tenant = @tenant AND owner_ids && @owner_ids::owner_id[] AND NOT disabled;

-- name: MovesInsert :copyfrom
INSERT INTO reorganisation_moves (tenant, reorganisation_id, number, subject_id, asset_id, role, origin, since, from_id, to_id, absorbed)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11);

-- name: MovesShowPages :many
SELECT m.* FROM reorganisation_moves m
WHERE m.tenant = @tenant AND m.reorganisation_id = ANY (@ids::reorganisation_id[])
    AND m.number > @after::bigint AND m.number <= @last::bigint
ORDER BY m.number;

-- MovesApply passes on what was assigned, and assigns what was collected. What rules give follows from the rules.
-- name: MovesApply :exec
WITH ended AS (
    DELETE FROM ownerships o USING reorganisation_moves m
    WHERE m.tenant = @tenant::tenant AND m.reorganisation_id = @id::reorganisation_id AND m.origin = 'MANUAL'
        AND o.tenant = m.tenant AND o.subject_id = m.subject_id AND o.owner_id = m.from_id AND o.role = m.role AND o.origin = 'MANUAL'
)
INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since)
SELECT n.tenant, n.subject_id, n.to_id, n.role, 'MANUAL', now() FROM reorganisation_moves n
WHERE n.tenant = @tenant::tenant AND n.reorganisation_id = @id::reorganisation_id AND n.origin <> 'RULE'
ON CONFLICT DO NOTHING;

-- MovesKeep marks the moves that cannot be taken back: the new owner has lost the role, the old one has been removed, or
-- a later reorganisation has passed another owner's part to the same ownership.
-- name: MovesKeep :many
WITH overtaken AS (
    SELECT m.number FROM reorganisation_moves m
    LEFT JOIN ownerships o
        ON o.tenant = m.tenant AND o.subject_id = m.subject_id AND o.owner_id = m.to_id AND o.role = m.role AND o.origin = 'MANUAL'
    LEFT JOIN owners w ON w.tenant = m.tenant AND w.id = m.from_id
    LEFT JOIN (
        SELECT DISTINCT l.subject_id, l.to_id, l.role FROM reorganisations r
        JOIN reorganisation_moves l ON l.tenant = r.tenant AND l.reorganisation_id = r.id
        WHERE r.tenant = @tenant::tenant AND r.state = 'APPLIED' AND (r.body #>> '{applied,at}')::timestamptz > @applied_at::timestamptz AND l.absorbed
    ) later ON later.subject_id = m.subject_id AND later.to_id = m.to_id AND later.role = m.role AND NOT m.absorbed
    WHERE m.tenant = @tenant::tenant AND m.reorganisation_id = @id::reorganisation_id AND m.origin <> 'RULE'
        AND (o.subject_id IS NULL OR w.id IS NULL OR later.subject_id IS NOT NULL)
)
UPDATE reorganisation_moves k SET kept = true FROM overtaken
WHERE k.tenant = @tenant::tenant AND k.reorganisation_id = @id::reorganisation_id AND k.number = overtaken.number
RETURNING k.asset_id;

-- MovesUndo also brings back the rows of rules with their dates. Applying the rules then completes or removes them.
-- name: MovesUndo :exec
WITH ended AS (
    DELETE FROM ownerships o USING reorganisation_moves m
    WHERE m.tenant = @tenant::tenant AND m.reorganisation_id = @id::reorganisation_id AND m.origin <> 'RULE' AND NOT m.absorbed AND NOT m.kept
        AND o.tenant = m.tenant AND o.subject_id = m.subject_id AND o.owner_id = m.to_id AND o.role = m.role AND o.origin = 'MANUAL'
)
INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since, resumed_at)
SELECT n.tenant, n.subject_id, n.from_id, n.role, n.origin, n.since, now() FROM reorganisation_moves n
WHERE n.tenant = @tenant::tenant AND n.reorganisation_id = @id::reorganisation_id AND n.origin <> 'COLLECTED' AND NOT n.kept
ON CONFLICT DO NOTHING;

-- MovesRuledSubjects lists the names whose rules a reorganisation may bear on: those whose assigned roles it does not
-- merely pass on, and those that rules give to some owners.
-- name: MovesRuledSubjects :many
SELECT m.subject_id FROM reorganisation_moves m
WHERE m.tenant = @tenant::tenant AND m.reorganisation_id = @id::reorganisation_id AND m.origin <> 'MANUAL'
UNION
SELECT o.subject_id FROM ownerships o
WHERE o.tenant = @tenant::tenant AND o.owner_id = ANY (@owner_ids::owner_id[]) AND o.origin = 'RULE';

-- MovesTouch is DatasetsTouch for the moves' names and some more. It runs alone, and so needs no order of locks.
-- name: MovesTouch :many
WITH touched AS (
    UPDATE datasets d SET version = d.version + 1
    WHERE d.tenant = @tenant::tenant AND d.id IN (
        SELECT v.dataset_id FROM dataset_subjects v
        WHERE v.tenant = @tenant::tenant AND v.name_id IN (
            SELECT m.subject_id::name_id FROM reorganisation_moves m
            WHERE m.tenant = @tenant::tenant AND m.reorganisation_id = @id::reorganisation_id
            UNION ALL
            SELECT unnest(@names::name_id[])))
    RETURNING d.id
), marked AS (
    INSERT INTO outbox (consumer, tenant, entity_id)
    SELECT c.name, @tenant::tenant, touched.id FROM consumers c, touched WHERE c.follows = 'dataset'
)
SELECT touched.id FROM touched;

-- name: AssetNamesShow :many
SELECT d.name FROM datasets d WHERE d.tenant = @tenant::tenant AND d.id = ANY (@ids::entity_id[])
UNION ALL
SELECT t.name FROM tasks t WHERE t.tenant = @tenant::tenant AND t.id = ANY (@ids::entity_id[])
ORDER BY 1;
