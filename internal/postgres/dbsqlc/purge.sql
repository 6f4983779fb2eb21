-- TasksToPurge goes through some tasks by id. One is due if it has something from before its horizon, and that has moved
-- on by a step since its last purge. It is also due if a purge was cut short, and left a run that RunsPurge takes.
-- name: TasksToPurge :many
SELECT t.id, ((t.purged_before IS NULL OR t.purged_before < t.horizon - interval '1 second' * @step::float8) AND coalesce(
    (SELECT true FROM runs r WHERE r.tenant = t.tenant AND r.task_id = t.id AND r.first_at < t.horizon LIMIT 1),
    (SELECT true FROM claims c WHERE c.tenant = t.tenant AND c.task_id = t.id AND c.until < t.horizon LIMIT 1),
    (SELECT true FROM definitions d WHERE d.tenant = t.tenant AND d.task_id = t.id AND d.at < t.horizon LIMIT 1),
    false) OR coalesce((
        SELECT true FROM runs r
        WHERE r.tenant = t.tenant AND r.task_id = t.id AND r.first_at < t.purged_before AND r.ended_at IS NOT NULL
            AND (r.activity ->> 'last')::timestamptz < least(t.purged_before, t.horizon)
            AND r.id::uuid <> ALL (ARRAY(SELECT c.report_id::uuid FROM claims c WHERE c.tenant = t.tenant AND c.task_id = t.id AND c.until IS NULL))
        LIMIT 1), false))::boolean AS due
FROM (
    SELECT x.tenant, x.id, x.purged_before, least(x.reported_at, sqlc.arg(now)::timestamptz) - interval '1 second' * @kept::float8 AS horizon
    FROM tasks x WHERE x.tenant = @tenant::tenant AND x.id > @after::task_id ORDER BY x.id LIMIT @row_limit::bigint
) t
ORDER BY t.id;

-- name: TaskIsHeld :one
SELECT EXISTS (
    SELECT FROM held_names h
    WHERE h.tenant = @tenant::tenant AND h.name_id = ANY (ARRAY(
        SELECT m.name_id FROM mentions m
        WHERE m.tenant = @tenant::tenant AND m.statement_id = ANY (ARRAY(
            SELECT DISTINCT c.statement_id FROM claims c WHERE c.tenant = @tenant::tenant AND c.task_id = @task_id::task_id)))));

-- name: TaskPurged :exec
UPDATE tasks SET purged_before = greatest(purged_before, @before::timestamptz) WHERE tenant = @tenant AND id = @id;

-- RunsPurge leaves a run that has a claim in force. One that has not ended may yet go on, and stays until it has lapsed.
-- name: RunsPurge :execrows
DELETE FROM runs WHERE ctid = ANY (ARRAY(
    SELECT r.ctid FROM runs r
    WHERE r.tenant = @tenant::tenant AND r.task_id = @task_id::task_id AND r.first_at < @ended_before::timestamptz
        AND (r.activity ->> 'last')::timestamptz < CASE WHEN r.ended_at IS NULL THEN @silent_before::timestamptz ELSE @ended_before::timestamptz END
        AND r.id::uuid <> ALL (ARRAY(
            SELECT c.report_id::uuid FROM claims c WHERE c.tenant = @tenant::tenant AND c.task_id = @task_id::task_id AND c.until IS NULL))
    LIMIT @row_limit::bigint));

-- name: ReportsClaiming :many
SELECT r.id::digest FROM (SELECT unnest(@tasks::task_id[]) AS task_id, unnest(@reports::digest[]) AS id) r
WHERE (SELECT true FROM claims c WHERE c.tenant = @tenant::tenant AND c.task_id = r.task_id AND c.report_id = r.id LIMIT 1);

-- ClaimsToFold returns all that ended by some time, which it chooses so that about row_limit of them are not folded yet.
-- It leaves out a view's definition that only another task's DDL has closed, as that can be taken back.
-- name: ClaimsToFold :many
SELECT c.* FROM claims c
WHERE c.tenant = @tenant::tenant AND c.task_id = @task_id::task_id AND c.reported_at < @before::timestamptz
    AND (c.origin = 'OBSERVED' OR NOT c.displaced)
    AND c.until <= (SELECT max(oldest.until) FROM (
        SELECT o.until FROM claims o
        WHERE o.tenant = @tenant::tenant AND o.task_id = @task_id::task_id AND o.until < @before::timestamptz AND NOT o.folded
            AND o.reported_at < @before::timestamptz AND (o.origin = 'OBSERVED' OR NOT o.displaced)
        ORDER BY o.until LIMIT @row_limit::bigint) oldest);

-- ClaimsOutline returns the folded claims, and the first of the others that say each thing.
-- name: ClaimsOutline :many
SELECT DISTINCT ON (c.statement_id, c.output_id, c.flow_id, CASE WHEN c.folded THEN c.report_id END) c.* FROM claims c
WHERE c.tenant = @tenant AND c.task_id = @task_id
ORDER BY c.statement_id, c.output_id, c.flow_id, CASE WHEN c.folded THEN c.report_id END, c.opened_at;

-- name: EdgesClosedBefore :many
SELECT id, statement_id, to_id, valid_from FROM edges WHERE tenant = @tenant AND task_id = @task_id AND valid_to < @before::timestamptz;

-- DefinitionsPurge leaves what can still close a claim or be resolved again: the last whole definition from before the
-- time, all later ones, those with a claim of their own, and those whose DDL has left a schema behind.
-- name: DefinitionsPurge :execrows
DELETE FROM definitions WHERE ctid = ANY (ARRAY(
    SELECT d.ctid FROM definitions d
    WHERE d.tenant = @tenant::tenant AND d.task_id = @task_id::task_id
        AND d.at < (SELECT max(w.at) FROM definitions w
            WHERE w.tenant = @tenant::tenant AND w.task_id = @task_id::task_id AND w.whole AND w.at < @before::timestamptz)
        AND (SELECT true FROM claims c WHERE c.tenant = d.tenant AND c.task_id = d.task_id AND c.report_id = d.id LIMIT 1) IS NULL
        AND d.id <> ALL (ARRAY(SELECT i.definition_id FROM inferring_statements i WHERE i.tenant = @tenant::tenant AND i.task_id = @task_id::task_id))
    LIMIT @row_limit::bigint));

-- name: RetirementsPurge :exec
DELETE FROM retirements r
WHERE r.tenant = @tenant::tenant AND r.task_id = @task_id::task_id AND r.at < (
    SELECT max(l.at) FROM retirements l WHERE l.tenant = @tenant::tenant AND l.task_id = @task_id::task_id AND l.at < @before::timestamptz);
