-- QualityQueueLock makes all replicas take turns to queue and to claim runs.
-- name: QualityQueueLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('headwater quality runs', 0));

-- name: QualityQueueHasWork :one
SELECT (EXISTS (SELECT FROM quality_runs WHERE ended_at IS NULL AND leased_until < now())
    OR EXISTS (SELECT FROM quality_triggers WHERE next_at <= now()) OR EXISTS (SELECT FROM quality_writes))::boolean;

-- QualityRunsQueue returns a run for each dataset. One that has yet to start will see all that a new one would.
-- name: QualityRunsQueue :many
WITH waiting AS (
    SELECT id, name_id FROM quality_runs
    WHERE tenant = @tenant::tenant AND name_id = ANY (@names::name_id[]) AND work = @work::text AND ended_at IS NULL AND attempts = 0
), added AS (
    INSERT INTO quality_runs (tenant, name_id, work, cause, requested_by)
    SELECT @tenant::tenant, given.id, @work::text, @cause::text, @requested_by::text
    FROM (SELECT DISTINCT unnest(@names::name_id[]) AS id) given WHERE given.id NOT IN (SELECT name_id FROM waiting)
    RETURNING id, name_id
)
SELECT id, name_id FROM waiting UNION ALL SELECT id, name_id FROM added;

-- name: QualityTriggersDue :many
SELECT t.tenant, t.name_id, t.cron, t.time_zone, n.dataset_id, now()::timestamptz AS now
FROM quality_triggers t
JOIN names n ON n.tenant = t.tenant AND n.id = t.name_id
WHERE t.next_at <= now()
ORDER BY t.next_at LIMIT 1000
FOR UPDATE OF t SKIP LOCKED;

-- name: QualityTriggerAdvance :exec
UPDATE quality_triggers SET next_at = @next_at WHERE tenant = @tenant AND name_id = @name_id;

-- name: QualityWritesTake :many
WITH taken AS (DELETE FROM quality_writes RETURNING tenant, name_id)
SELECT DISTINCT n.tenant, n.dataset_id FROM taken JOIN names n ON n.tenant = taken.tenant AND n.id = taken.name_id;

-- QualityDatasetsWithRules leaves out what a clean-up has taken: it is gone on purpose, and its errors would never end.
-- name: QualityDatasetsWithRules :many
SELECT DISTINCT n.dataset_id
FROM names n
JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id AND d.presence <> 'REMOVED'
JOIN quality_rules r ON r.tenant = n.tenant AND r.name_id = n.id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[]) AND r.origin = 'DEFINED' AND r.enabled AND r.removed_at IS NULL
    AND coalesce((SELECT y.stage FROM dataset_lifecycles y WHERE y.tenant = n.tenant AND y.dataset_id = n.dataset_id), '') NOT IN ('QUARANTINED', 'PURGED');

-- QualityRunClaim takes the oldest run whose dataset is idle and whose source has room. What someone waits for goes first.
-- name: QualityRunClaim :one
WITH open AS MATERIALIZED (
    SELECT r.tenant, r.id, r.cause, r.queued_at, r.leased_until >= now() AS held, d.id AS dataset_id, d.source_id
    FROM quality_runs r
    JOIN names n ON n.tenant = r.tenant AND n.id = r.name_id
    JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
    WHERE r.ended_at IS NULL
), chosen AS (
    SELECT o.tenant, o.id, o.dataset_id FROM open o
    WHERE NOT o.held AND o.dataset_id NOT IN (SELECT dataset_id FROM open WHERE held)
        AND o.source_id NOT IN (SELECT source_id FROM open WHERE held GROUP BY source_id HAVING count(*) >= @per_source::integer)
    ORDER BY o.cause <> 'REQUEST', o.queued_at LIMIT 1
)
UPDATE quality_runs r
SET attempts = r.attempts + 1, started_at = now(), leased_until = now() + make_interval(secs => @lease_seconds::float8)
FROM chosen WHERE r.tenant = chosen.tenant AND r.id = chosen.id AND r.ended_at IS NULL AND r.leased_until < now()
RETURNING r.tenant, r.id, r.work, r.attempts, chosen.dataset_id;

-- name: QualityRunRenew :execrows
UPDATE quality_runs SET leased_until = now() + make_interval(secs => @lease_seconds::float8)
WHERE tenant = @tenant AND id = @id AND attempts = @attempts AND ended_at IS NULL;

-- name: QualityRunEnd :execrows
UPDATE quality_runs SET ended_at = now(), report = @report WHERE tenant = @tenant AND id = @id AND attempts = @attempts AND ended_at IS NULL;

-- name: QualityRunsGet :many
SELECT r.id, n.dataset_id, r.work, r.cause, r.requested_by, r.queued_at, r.started_at, r.ended_at, r.report
FROM quality_runs r
JOIN names n ON n.tenant = r.tenant AND n.id = r.name_id
WHERE r.tenant = @tenant AND r.id = ANY (@ids::quality_run_id[]);

-- name: QualityRunsLatest :many
SELECT DISTINCT ON (n.dataset_id) n.dataset_id, r.id
FROM names n
CROSS JOIN LATERAL (
    SELECT id, queued_at FROM quality_runs WHERE tenant = n.tenant AND name_id = n.id AND work = @work::text ORDER BY queued_at DESC LIMIT 1
) r
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[])
ORDER BY n.dataset_id, r.queued_at DESC;

-- name: QualityRunsPrune :execrows
DELETE FROM quality_runs WHERE ctid = ANY (ARRAY(
    SELECT r.ctid FROM quality_runs r WHERE r.ended_at < @before::timestamptz LIMIT @row_limit::bigint));
