-- name: CleanUpPlansShow :many
SELECT * FROM cleanup_plans WHERE tenant = @tenant AND id = ANY (@ids::cleanup_plan_id[]);

-- name: CleanUpPlanLock :one
SELECT * FROM cleanup_plans WHERE tenant = @tenant AND id = @id FOR UPDATE;

-- name: CleanUpPlanPage :many
SELECT p.* FROM cleanup_plans p
WHERE p.tenant = @tenant AND (p.proposed_at, p.id) < (@before::timestamptz, @before_id::cleanup_plan_id)
    AND (cardinality(@states::text[]) = 0 OR p.state = ANY (@states::text[]))
    AND (sqlc.narg(dataset_id)::dataset_id IS NULL OR p.id IN (
        SELECT i.plan_id FROM names n JOIN cleanup_items i ON i.tenant = n.tenant AND i.name_id = n.id
        WHERE n.tenant = @tenant AND n.dataset_id = sqlc.narg(dataset_id)::dataset_id))
ORDER BY p.proposed_at DESC, p.id DESC LIMIT @max_rows::bigint;

-- name: CleanUpPlanCount :one
SELECT count(*) FROM cleanup_plans p
WHERE p.tenant = @tenant AND (cardinality(@states::text[]) = 0 OR p.state = ANY (@states::text[]))
    AND (sqlc.narg(dataset_id)::dataset_id IS NULL OR p.id IN (
        SELECT i.plan_id FROM names n JOIN cleanup_items i ON i.tenant = n.tenant AND i.name_id = n.id
        WHERE n.tenant = @tenant AND n.dataset_id = sqlc.narg(dataset_id)::dataset_id));

-- name: CleanUpPlanSave :exec
WITH released AS (
    UPDATE cleanup_items SET open = false WHERE tenant = @tenant AND plan_id = @id AND sqlc.narg(ended_at)::timestamptz IS NOT NULL
)
INSERT INTO cleanup_plans (tenant, id, title, state, grace_seconds, proposed_by, proposed_at, task_ids, obstacles, stopping,
    quarantined_at, purge_at, ended_at, due_at, failures)
VALUES (@tenant, @id, @title, @state, @grace_seconds, @proposed_by, @proposed_at, @task_ids::task_id[], @obstacles, @stopping,
    @quarantined_at, @purge_at, sqlc.narg(ended_at), @due_at, @failures)
ON CONFLICT (tenant, id) DO UPDATE
SET state = excluded.state, obstacles = excluded.obstacles, stopping = excluded.stopping, quarantined_at = excluded.quarantined_at,
    purge_at = excluded.purge_at, ended_at = excluded.ended_at, due_at = excluded.due_at, failures = excluded.failures;

-- name: CleanUpPlanClaim :one
UPDATE cleanup_plans SET lease = @lease::digest, leased_until = now() + make_interval(secs => @seconds::float8)
WHERE (tenant, id) = (
    SELECT due.tenant, due.id FROM cleanup_plans due
    WHERE due.due_at <= @now::timestamptz AND coalesce(due.leased_until < now(), true)
    ORDER BY due.due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING *;

-- name: CleanUpPlanRenew :execrows
UPDATE cleanup_plans SET leased_until = now() + make_interval(secs => @seconds::float8)
WHERE tenant = @tenant AND id = @id AND lease = @lease::digest;

-- name: CleanUpPlanRelease :exec
UPDATE cleanup_plans SET lease = NULL, leased_until = NULL WHERE tenant = @tenant AND id = @id AND lease = @lease::digest;

-- name: CleanUpItemsShow :many
SELECT sqlc.embed(i), n.dataset_id FROM cleanup_items i
JOIN names n ON n.tenant = i.tenant AND n.id = i.name_id
WHERE i.tenant = @tenant AND i.plan_id = ANY (@ids::cleanup_plan_id[])
ORDER BY i.number;

-- name: CleanUpItemsSave :batchexec
INSERT INTO cleanup_items (tenant, plan_id, number, name_id, partition, subject, byte_count, state, former_stage, approved_by, changed_at, open)
VALUES (@tenant, @plan_id, @number, @name_id, @partition, @subject, @byte_count, @state, @former_stage, @approved_by, @changed_at, true)
ON CONFLICT (tenant, plan_id, number) DO UPDATE
SET state = excluded.state, former_stage = excluded.former_stage, approved_by = excluded.approved_by, changed_at = excluded.changed_at;

-- name: CleanUpItemsOpen :many
SELECT n.dataset_id, i.partition, i.plan_id FROM cleanup_items i
JOIN names n ON n.tenant = i.tenant AND n.id = i.name_id
WHERE i.tenant = @tenant AND i.open;

-- name: CleanUpPartitionForget :exec
DELETE FROM partitions p USING names n
WHERE n.tenant = @tenant AND n.dataset_id = @dataset_id AND p.tenant = n.tenant AND p.name_id = n.id AND p.name = @name;

-- Whatever is fed by the datasets, unless it is gone.
-- name: CleanUpFeeds :many
SELECT DISTINCT e.from_id, e.to_id, d.name AS to_name FROM edges e
JOIN datasets d ON d.tenant = e.tenant AND d.id = e.to_id
WHERE e.tenant = @tenant AND e.from_id = ANY (@ids::dataset_id[]) AND e.valid_to IS NULL AND e.to_id <> e.from_id AND d.presence <> 'REMOVED'
    AND NOT EXISTS (SELECT FROM dataset_lifecycles l WHERE l.tenant = d.tenant AND l.dataset_id = d.id AND l.stage IN ('QUARANTINED', 'PURGED'))
ORDER BY to_name, e.from_id;

-- The tasks whose statements in force use the datasets, each with one thing that it writes besides them, if any.
-- name: CleanUpUsers :many
SELECT used.dataset_id, t.id AS task_id, t.name AS task_name, used.unread, used.only_reads, coalesce((
    SELECT min(d.name) FROM claims c
    JOIN names n ON n.tenant = c.tenant AND n.id = c.output_id
    JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
    WHERE c.tenant = t.tenant AND c.task_id = t.id AND c.until IS NULL AND d.id <> ALL (@ids::dataset_id[]) AND d.presence <> 'REMOVED'
        AND NOT EXISTS (SELECT FROM dataset_lifecycles l WHERE l.tenant = d.tenant AND l.dataset_id = d.id AND l.stage IN ('QUARANTINED', 'PURGED'))
), '')::text AS other_output
FROM (
    SELECT n.dataset_id, s.task_id, bool_or(s.unread)::boolean AS unread,
        bool_or(c.output_id = '00000000-0000-0000-0000-000000000000' AND m.is_read AND NOT m.is_written)::boolean AS only_reads
    FROM names n
    JOIN mentions m ON m.tenant = n.tenant AND m.name_id = n.id
    JOIN statements s ON s.tenant = m.tenant AND s.id = m.statement_id
    JOIN claims c ON c.tenant = s.tenant AND c.statement_id = s.id AND c.until IS NULL
    WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[]) AND (m.is_read OR m.is_written OR s.unread)
    GROUP BY n.dataset_id, s.task_id
) used
JOIN tasks t ON t.tenant = @tenant AND t.id = used.task_id AND NOT t.hidden
ORDER BY t.name, used.dataset_id;

-- The first day of data that reads have reached since a day. One without a bound reaches them all.
-- name: CleanUpReaches :many
SELECT n.dataset_id, min(CASE WHEN u.unbounded > 0 THEN timestamptz '0001-01-01 00:00Z'
    ELSE u.day - (SELECT max(age::integer) FROM jsonb_object_keys(u.ages) age) * interval '24 hours' END)::timestamptz AS oldest
FROM names n
JOIN usage_days u ON u.tenant = n.tenant AND u.name_id = n.id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[]) AND u.day >= @since AND (u.unbounded > 0 OR u.ages <> '{}')
GROUP BY n.dataset_id;

-- The purged datasets that a collector has found again since they were moved aside.
-- name: CleanUpRevived :many
SELECT DISTINCT l.tenant, n.dataset_id FROM lifecycles l
JOIN names n ON n.tenant = l.tenant AND n.id = l.name_id
JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id AND d.presence = 'PRESENT'
JOIN names spelling ON spelling.tenant = n.tenant AND spelling.dataset_id = n.dataset_id
JOIN details x ON x.tenant = spelling.tenant AND x.name_id = spelling.id AND NOT x.secondhand
WHERE l.stage = 'PURGED' AND x.reported_at > coalesce((
    SELECT max(p.quarantined_at) FROM cleanup_items i JOIN cleanup_plans p ON p.tenant = i.tenant AND p.id = i.plan_id
    WHERE i.tenant = l.tenant AND i.name_id = l.name_id), l.set_at);

-- name: CleanUpOwned :many
SELECT DISTINCT dataset_id FROM dataset_ownerships WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]) AND gives_rights;
