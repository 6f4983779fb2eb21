-- name: MaskingPoliciesShow :many
SELECT p.classification_id, p.level, p.mask, p.author, p.set_at
FROM masking_policies p
LEFT JOIN classifications c ON c.tenant = p.tenant AND c.id = p.classification_id
WHERE p.tenant = @tenant
ORDER BY array_position(@levels::text[], p.level), lower(c.name) COLLATE "C";

-- name: MaskingPolicySave :exec
INSERT INTO masking_policies AS p (tenant, classification_id, level, mask, author, set_at)
VALUES ($1, $2, $3, $4, $5, now())
ON CONFLICT (tenant, classification_id, level) DO UPDATE
SET mask = excluded.mask, author = excluded.author, set_at = excluded.set_at
WHERE p.mask <> excluded.mask;

-- name: MaskingPolicyDelete :exec
DELETE FROM masking_policies WHERE tenant = $1 AND classification_id IS NOT DISTINCT FROM $2 AND level = $3;

-- name: MaskingKeysShow :many
SELECT * FROM masking_keys WHERE tenant = $1 ORDER BY purpose, version DESC;

-- name: MaskingKeysWrappedBy :many
SELECT * FROM masking_keys WHERE master = ANY (@masters::text[]);

-- name: MaskingKeyAdd :exec
INSERT INTO masking_keys (tenant, purpose, version, master, sealed) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING;

-- name: MaskingKeyRewrap :exec
UPDATE masking_keys SET master = $4, sealed = $5 WHERE tenant = $1 AND purpose = $2 AND version = $3;

-- name: RowsOpen :exec
INSERT INTO open_rows (tenant, dataset_id) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: RowsClose :exec
DELETE FROM open_rows WHERE tenant = $1 AND dataset_id = $2;

-- MaskingStandings looks through all that is upstream of each dataset, by closed edges too, as labels come that way.
-- name: MaskingStandings :many
WITH RECURSIVE upstream (root, id) AS (
    SELECT asked.id, asked.id FROM unnest(@ids::dataset_id[]) AS asked (id)
    UNION
    SELECT u.root, e.from_id FROM upstream u JOIN edges e ON e.tenant = @tenant::tenant AND e.to_id = u.id
)
SELECT u.root::dataset_id AS id,
    bool_or(u.id::uuid IN (
        SELECT o.entity_id::uuid FROM outbox o WHERE o.consumer = 'labeller' AND o.tenant = @tenant::tenant
        UNION ALL
        SELECT e.to_id::uuid FROM outbox o JOIN edges e ON e.tenant = o.tenant AND e.task_id = o.entity_id::uuid
        WHERE o.consumer = 'resolver' AND o.tenant = @tenant::tenant
    )) AS pending,
    bool_or(
        EXISTS (SELECT FROM edges e WHERE e.tenant = @tenant::tenant AND e.to_id = u.id AND NOT e.columns_complete)
        AND u.id IN (SELECT r.to_id FROM edge_reviews r WHERE r.tenant = @tenant::tenant AND NOT r.settled)
    ) AS unreviewed,
    EXISTS (SELECT FROM open_rows r WHERE r.tenant = @tenant::tenant AND r.dataset_id = u.root) AS open
FROM upstream u
GROUP BY u.root;

-- MaskingApprovals goes by the dataset that was asked for, and not by where an alias has taken it since.
-- name: MaskingApprovals :many
SELECT (r.columns IS NULL)::boolean AS whole, coalesce(r.columns, '{}')::text[] AS columns
FROM approved_access a
JOIN access_requests r ON r.tenant = a.tenant AND r.id = a.request_id
WHERE r.tenant = @tenant::tenant AND r.user_id = @user_id::user_id AND r.dataset_id = @dataset_id::dataset_id
    AND a.valid_from <= now() AND now() < a.valid_until;

-- name: MaskedOutputShow :many
SELECT * FROM masked_outputs WHERE tenant = $1 AND id = $2;

-- name: MaskedOutputsPage :many
SELECT o.* FROM masked_outputs o
WHERE o.tenant = @tenant AND (o.name, o.id) > (@after_name::text, @after_id::entity_id)
    AND (sqlc.narg(input)::dataset_id IS NULL OR o.input_id::uuid IN (
        SELECT n.id::uuid FROM names n WHERE n.tenant = @tenant AND n.dataset_id = sqlc.narg(input)))
ORDER BY o.name, o.id LIMIT @max_rows::bigint;

-- name: MaskedOutputsCount :one
SELECT count(*) FROM masked_outputs o
WHERE o.tenant = @tenant AND (sqlc.narg(input)::dataset_id IS NULL OR o.input_id::uuid IN (
    SELECT n.id::uuid FROM names n WHERE n.tenant = @tenant AND n.dataset_id = sqlc.narg(input)));

-- MaskedOutputRequest returns nothing if the name is another output's, or somebody is at work on it.
-- name: MaskedOutputRequest :many
INSERT INTO masked_outputs AS o (tenant, id, kind, input_id, source_id, name, pinned_key, author, state, lease_until)
VALUES (@tenant, @id, @kind, @input_id, @source_id, @name, @pinned_key, @author, @state, now() + make_interval(secs => @lease_seconds::float8))
ON CONFLICT (tenant, id) DO UPDATE
SET pinned_key = excluded.pinned_key, author = excluded.author, state = excluded.state, failure = '',
    attempt = o.attempt + 1, lease_until = excluded.lease_until
WHERE o.kind = excluded.kind AND o.input_id = excluded.input_id AND (o.state <> 'RUNNING' OR o.lease_until < now())
RETURNING *;

-- name: MaskedOutputClaim :many
UPDATE masked_outputs o
SET state = 'RUNNING', attempt = o.attempt + 1, lease_until = now() + make_interval(secs => @lease_seconds::float8)
WHERE (o.tenant, o.id) = (
    SELECT w.tenant, w.id FROM masked_outputs w WHERE w.state IN ('QUEUED', 'RUNNING') AND w.lease_until <= now()
    ORDER BY w.lease_until LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING *;

-- name: MaskedOutputRenew :execrows
UPDATE masked_outputs SET lease_until = now() + make_interval(secs => @lease_seconds::float8)
WHERE tenant = @tenant AND id = @id AND attempt = @attempt;

-- name: MaskedOutputSave :execrows
UPDATE masked_outputs SET state = @state, failure = @failure, made = @made WHERE tenant = @tenant AND id = @id AND attempt = @attempt;

-- name: MaskedOutputDelete :execrows
DELETE FROM masked_outputs WHERE tenant = @tenant AND id = @id AND attempt = @attempt;

-- MaskedOutputsForget reads the digits of the id that masking.Made has as text.
-- name: MaskedOutputsForget :many
DELETE FROM masked_outputs o
WHERE o.tenant = @tenant AND right(o.made ->> 'dataset', 32)::uuid IN (
    SELECT n.id::uuid FROM names n WHERE n.tenant = @tenant AND n.dataset_id = @dataset_id)
RETURNING *;

-- name: MaskingRulingsDelete :exec
DELETE FROM label_rulings WHERE tenant = $1 AND name_id = $2 AND reason = $3;

-- MaskingRulingsAdd leaves a steward's own rulings as they are.
-- name: MaskingRulingsAdd :exec
INSERT INTO label_rulings (tenant, name_id, column_key, classification_id, kind, reason, author, set_at)
SELECT @tenant::tenant, @name_id::name_id, slot.column_key, c.id, ruled.kind, @reason::text, @author::text, now()
FROM (SELECT unnest(@column_keys::text[]) AS column_key, unnest(@classifications::classification_id[]) AS id) slot
JOIN classifications c ON c.tenant = @tenant::tenant AND c.id = slot.id
CROSS JOIN (VALUES ('STOPPED'), ('REJECTED')) AS ruled (kind)
ON CONFLICT DO NOTHING;
