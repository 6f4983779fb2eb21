-- The hourly check sees whatever no event tells of, and gives each day its counts.
-- name: StandardChecksDue :many
SELECT tenant FROM standard_check_states
WHERE standards_changed OR NOT idle AND checked_at < now() - interval '1 hour' OR rest_until <= now() AND catalog_changed
ORDER BY checked_at NULLS FIRST;

-- name: StandardCheckShow :many
SELECT checked_at, tally, (standards_changed OR catalog_changed)::boolean AS stale FROM standard_check_states WHERE tenant = @tenant;

-- name: StandardCheckTryLock :one
SELECT pg_try_advisory_xact_lock(hashtextextended('headwater standards check ' || @tenant::tenant, 0));

-- A check fills tables as it reads them, so a scan that was planned while they were empty would come to read them for each batch.
-- name: StandardCheckPlans :exec
SELECT set_config('enable_seqscan', @scans::text, true), set_config('plan_cache_mode', 'force_custom_plan', true);

-- name: StandardCheckSave :exec
INSERT INTO standard_checks (tenant, checked_at, rest_until, revision, sequence, departures, idle, tally)
VALUES (@tenant::tenant, @checked_at, @rest_until, @revision, coalesce((SELECT f.head FROM change_feeds f WHERE f.tenant = @tenant::tenant), 0),
    departures(@tenant::tenant), @idle, @tally)
ON CONFLICT (tenant) DO UPDATE SET checked_at = excluded.checked_at, rest_until = excluded.rest_until, revision = excluded.revision,
    sequence = excluded.sequence, departures = excluded.departures, idle = excluded.idle, tally = excluded.tally;

-- StandardSubjectsPage ends early once the schemas, as they are stored, have filled the budget.
-- name: StandardSubjectsPage :many
SELECT id, source_id, name, described, (schema_id <> '00000000-0000-0000-0000-000000000000')::boolean AS has_schema, coalesce(columns, 'null')::text AS columns
FROM (
    SELECT found.*, sum(pg_column_size(found.columns)) OVER (ORDER BY found.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS spent
    FROM (
        SELECT d.id, d.source_id, d.name, (d.description ~ '\S')::boolean AS described, d.schema_id,
            (SELECT s.columns FROM schemas s WHERE @with_columns::boolean AND s.tenant = d.tenant AND s.id = d.schema_id) AS columns
        FROM datasets d
        WHERE d.tenant = @tenant::tenant AND d.id > @after::dataset_id AND NOT d.merged AND d.presence <> 'REMOVED'
        ORDER BY d.id LIMIT @row_limit::bigint
    ) found
) sized
WHERE coalesce(spent, 0) < @budget::bigint
ORDER BY id;

-- name: StandardSubjectsOwned :many
SELECT DISTINCT dataset_id FROM dataset_present_owners WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]);

-- name: StandardSubjectsClassified :many
SELECT DISTINCT l.dataset_id FROM dataset_labels l WHERE l.tenant = @tenant AND l.dataset_id = ANY (@ids::dataset_id[]) AND l.confirmed;

-- name: StandardSubjectsDescribed :many
SELECT d.dataset_id, d.column_key FROM dataset_descriptions d
WHERE d.tenant = @tenant::tenant AND d.dataset_id = ANY (@ids::dataset_id[]) AND d.description ~ '\S'
    AND EXISTS (SELECT FROM descriptions WHERE tenant = @tenant::tenant);

-- name: StandardSubjectsReads :many
SELECT e.to_id, e.from_id, e.task_id, e.origin, input.source_id, input.name
FROM edges e, LATERAL (SELECT d.source_id, d.name FROM datasets d WHERE d.tenant = e.tenant AND d.id = e.from_id LIMIT 1) input
WHERE e.tenant = @tenant::tenant AND e.to_id = ANY (@ids::dataset_id[]) AND e.valid_to IS NULL;

-- StandardSubjectsFormers returns the removed datasets that were renamed to these.
-- name: StandardSubjectsFormers :many
SELECT DISTINCT heir.dataset_id AS heir_id, former.id
FROM names heir
JOIN renames r ON r.tenant = heir.tenant AND r.new_id = heir.id
CROSS JOIN LATERAL (
    SELECT d.id FROM names n JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
    WHERE n.tenant = r.tenant AND n.id = r.old_id AND d.presence = 'REMOVED' LIMIT 1
) former
WHERE heir.tenant = @tenant::tenant AND heir.dataset_id = ANY (@ids::dataset_id[]) AND EXISTS (SELECT FROM renames WHERE tenant = @tenant::tenant);

-- name: StandingsShowRange :many
SELECT dataset_id, digest FROM dataset_standings WHERE tenant = @tenant AND dataset_id > @after::dataset_id AND dataset_id <= @last::dataset_id;

-- name: StandingsDelete :many
WITH standings AS (DELETE FROM dataset_standings s WHERE s.tenant = @tenant::tenant AND s.dataset_id = ANY (@ids::dataset_id[])),
    fields AS (DELETE FROM field_columns c WHERE c.tenant = @tenant::tenant AND c.dataset_id = ANY (@ids::dataset_id[]))
DELETE FROM violations v WHERE v.tenant = @tenant::tenant AND v.dataset_id = ANY (@ids::dataset_id[])
RETURNING v.id, v.dataset_id, v.kind, v.column_key, v.message, v.since;

-- name: StandingsInsert :copyfrom
INSERT INTO dataset_standings (tenant, dataset_id, layer, digest) VALUES ($1, $2, $3, $4);

-- name: FieldColumnsInsert :copyfrom
INSERT INTO field_columns (tenant, dataset_id, column_key, field_key, term_id) VALUES ($1, $2, $3, $4, $5);

-- name: ViolationsInsert :copyfrom
INSERT INTO violations (tenant, dataset_id, id, kind, column_key, input_id, task_ids, dataset_name, source_id, layer, field, severity, message, since)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14);

-- name: ViolationsNote :exec
INSERT INTO change_inbox (tenant, topic, size, gone, came) VALUES (@tenant, 'violations', @size, @gone, @came);
