-- name: RecordIdentity :one
SELECT id FROM record;

-- OutboxTenants steps through the index from one tenant to the next, so its cost does not grow with the backlog.
-- name: OutboxTenants :many
WITH RECURSIVE found AS (
    (SELECT o.tenant FROM outbox o WHERE o.consumer = @consumer::text ORDER BY o.tenant LIMIT 1)
    UNION ALL
    SELECT later.tenant FROM found f, LATERAL (
        SELECT o.tenant FROM outbox o
        WHERE o.consumer = @consumer::text AND o.tenant > f.tenant ORDER BY o.tenant LIMIT 1) later
)
SELECT found.tenant::tenant FROM found;

-- name: OutboxClaim :many
SELECT o.id, o.entity_id FROM outbox o
WHERE o.consumer = @consumer::text AND o.tenant = @tenant::tenant AND (o.retry_at IS NULL OR o.retry_at <= now())
  AND EXISTS (SELECT 1 FROM consumers c WHERE c.name = @consumer::text AND c.seal = @seal::text)
ORDER BY o.id LIMIT @max_marks::bigint
FOR UPDATE OF o SKIP LOCKED;

-- name: OutboxDelete :exec
DELETE FROM outbox WHERE consumer = @consumer::text AND tenant = @tenant::tenant AND id = ANY (@ids::bigint[]);

-- OutboxPostpone doubles the wait with each failure, from a second to about four minutes.
-- name: OutboxPostpone :exec
UPDATE outbox
SET failures = failures + 1, backfill = false,
    retry_at = clock_timestamp() + interval '1 second' * (1 << least(failures, 8))
WHERE consumer = @consumer::text AND tenant = @tenant::tenant AND id = ANY (@ids::bigint[]);

-- name: OutboxInsert :exec
INSERT INTO outbox (consumer, tenant, entity_id) SELECT @consumer::text, @tenant::tenant, unnest(@ids::entity_id[]);

-- name: OutboxBacklogs :many
SELECT wanted.name::text AS consumer,
       count(*) AS marks,
       count(*) FILTER (WHERE m.failures > 0) AS failing,
       coalesce(min(m.id) FILTER (WHERE m.failures = 0), 0)::bigint AS first_id,
       max(m.id)::bigint AS last_id,
       bool_or(m.backfill)::boolean AS backfill,
       extract(epoch FROM now() - min(m.marked_at))::float8 AS age_seconds
FROM unnest(@consumers::text[]) AS wanted (name), LATERAL (
    SELECT o.id, o.failures, o.backfill, o.marked_at FROM outbox o
    WHERE o.consumer = wanted.name AND o.tenant = @tenant::tenant ORDER BY o.id LIMIT @max_marks::bigint) m
GROUP BY wanted.name;

-- name: OutboxMarked :many
SELECT entity_id FROM outbox
WHERE consumer = @consumer::text AND tenant = @tenant::tenant AND entity_id = ANY (@ids::entity_id[])
GROUP BY entity_id HAVING max(failures) = 0;

-- name: OutboxTotals :many
SELECT consumer, count(*) AS marks, count(*) FILTER (WHERE failures > 0) AS failing FROM outbox GROUP BY consumer;

-- OutboxAwaitWriters returns once every transaction that has inserted marks has ended.
-- name: OutboxAwaitWriters :exec
LOCK TABLE outbox IN SHARE MODE;

-- name: OutboxLimitLockWait :exec
SELECT set_config('lock_timeout', '2s', true);

-- name: OutboxBackfill :exec
INSERT INTO outbox (consumer, tenant, entity_id, backfill)
SELECT @consumer::text, d.tenant, d.id::uuid, true FROM datasets d WHERE @follows::text = 'dataset'
UNION ALL
SELECT @consumer::text, s.tenant, s.id::uuid, true FROM statements s WHERE @follows::text = 'statement';

-- name: OutboxDeleteOrphans :exec
DELETE FROM outbox o
WHERE o.consumer = @consumer::text AND NOT EXISTS (SELECT 1 FROM consumers c WHERE c.name = @consumer::text);

-- name: ConsumerInsert :exec
INSERT INTO consumers (name, follows) VALUES (@name, @follows) ON CONFLICT DO NOTHING;

-- name: ConsumerRenew :one
UPDATE consumers
SET wanted_at = now(), confirmed_at = CASE WHEN seal = @found::text AND seal <> '' THEN now() ELSE confirmed_at END
WHERE name = @name::text
RETURNING seal;

-- name: ConsumerReseal :execrows
UPDATE consumers SET seal = @new_seal::text, wanted_at = now(), confirmed_at = now()
WHERE name = @name::text AND seal = @old_seal::text
  AND confirmed_at < now() - interval '1 second' * @grace_seconds::float8;

-- name: ConsumerExpire :execrows
DELETE FROM consumers WHERE name = @name::text AND wanted_at < now() - interval '1 second' * @grace_seconds::float8;

-- name: EntityDatasetIDs :many
SELECT d.id::entity_id FROM datasets d
WHERE d.tenant = @tenant::tenant AND d.id > @after::entity_id ORDER BY d.id LIMIT @max_ids::bigint;

-- name: EntityStatementIDs :many
SELECT s.id::entity_id FROM statements s
WHERE s.tenant = @tenant::tenant AND s.id > @after::entity_id ORDER BY s.id LIMIT @max_ids::bigint;

-- name: EntityDatasetCount :one
SELECT count(*) FROM datasets WHERE tenant = @tenant::tenant;

-- name: EntityStatementCount :one
SELECT count(*) FROM statements WHERE tenant = @tenant::tenant;
