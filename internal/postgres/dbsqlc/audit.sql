-- name: AuditInboxAdd :exec
INSERT INTO audit_inbox (tenant, event) SELECT @tenant::tenant, unnest(@events::jsonb[]);

-- name: AuditInboxTenants :many
SELECT DISTINCT tenant FROM audit_inbox;

-- name: AuditInboxTake :many
WITH taken AS (
    DELETE FROM audit_inbox i
    WHERE i.tenant = @tenant
        AND i.id = ANY (ARRAY(SELECT o.id FROM audit_inbox o WHERE o.tenant = @tenant ORDER BY o.id LIMIT @max_rows::bigint))
    RETURNING i.id, i.event
)
SELECT event FROM taken ORDER BY id;

-- AuditChainLock also lets the transaction delete from the inbox.
-- name: AuditChainLock :one
INSERT INTO audit_chains (tenant) SELECT @tenant::tenant FROM set_config('headwater.chaining', 'on', true)
ON CONFLICT (tenant) DO UPDATE SET tenant = excluded.tenant
RETURNING *;

-- name: AuditChainShow :many
SELECT * FROM audit_chains WHERE tenant = @tenant;

-- name: AuditChainSave :exec
UPDATE audit_chains SET start_sequence = $2, start_hash = $3, start_proof = $4, head_sequence = $5, head_hash = $6, head_proof = $7, recorded_at = $8
WHERE tenant = $1;

-- name: AuditMonthOpen :exec
SELECT audit_open_month(@moment::timestamptz);

-- name: AuditMonthsDrop :exec
SELECT audit_drop_months(@moment::timestamptz);

-- name: AuditRecordsInsert :copyfrom
INSERT INTO audit_records (
    tenant, sequence, recorded_at, at, last_at, count, kind, action, outcome, channel, actor, token, address, datasets, columns, details,
    key_id, previous, hash
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19);

-- name: AuditRecordsAfter :many
SELECT * FROM audit_records
WHERE tenant = @tenant AND (sequence, recorded_at) > (@after_sequence::bigint, @after_time::timestamptz)
ORDER BY sequence, recorded_at LIMIT @max_rows::bigint;

-- name: AuditRecordsLastBefore :many
SELECT r.* FROM audit_chains c
JOIN audit_records r ON r.tenant = c.tenant AND r.recorded_at < @before
    AND r.sequence = (SELECT max(o.sequence) FROM audit_records o WHERE o.tenant = c.tenant AND o.recorded_at < @before);

-- PlansCustom has the transaction's queries planned for their arguments, as a period may hold ten records or a billion.
-- name: PlansCustom :exec
SELECT set_config('plan_cache_mode', 'force_custom_plan', true);

-- AuditDatasetIDs returns every id that a dataset may have had.
-- name: AuditDatasetIDs :many
SELECT o.id FROM names n JOIN names o ON o.tenant = n.tenant AND o.dataset_id = n.dataset_id WHERE n.tenant = @tenant AND n.id = @id;

-- AuditRecordsPin keeps partitions from being dropped. It takes no snapshot, so one that follows it sees what it waited for.
-- name: AuditRecordsPin :exec
LOCK TABLE ONLY audit_records IN ACCESS SHARE MODE;

-- name: AuditNames :many
SELECT x.id::entity_id AS id, x.name::text AS name FROM owners x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[])
UNION ALL SELECT x.id::entity_id, x.name FROM users x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[])
UNION ALL SELECT x.id::entity_id, x.name FROM tokens x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[])
UNION ALL SELECT x.id::entity_id, x.name FROM classifications x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[])
UNION ALL SELECT x.id::entity_id, x.name FROM datasets x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[])
UNION ALL SELECT x.id::entity_id, x.name FROM tasks x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[])
UNION ALL SELECT x.id::entity_id, x.source || '/' || x.name FROM schedules x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[])
UNION ALL SELECT x.id::entity_id, x.name FROM masked_outputs x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[])
UNION ALL SELECT x.id::entity_id, x.title FROM cleanup_plans x WHERE x.tenant = @tenant::tenant AND x.id = ANY (@ids::entity_id[]);
