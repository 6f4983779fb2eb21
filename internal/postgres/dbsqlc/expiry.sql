-- name: SweepClaim :one
INSERT INTO sweeps AS s (tenant, started_at)
SELECT t.name, now() FROM tenants t
WHERE NOT EXISTS (SELECT FROM sweeps done WHERE done.tenant = t.name AND done.started_at >= @before::timestamptz)
LIMIT 1
ON CONFLICT (tenant) DO UPDATE SET started_at = excluded.started_at WHERE s.started_at < @before::timestamptz
RETURNING s.tenant;

-- FeedsToExpire gives each feed the days that valuations look back.
-- name: FeedsToExpire :many
SELECT f.id, f.latest_at::timestamptz AS latest_at,
    coalesce((SELECT (v.body ->> 'windowDays')::integer FROM value_settings v WHERE v.tenant = f.tenant), @default_days::integer)::integer AS window_days
FROM feeds f WHERE f.tenant = @tenant::tenant AND f.latest_at IS NOT NULL;

-- name: FeedCoverageLock :one
SELECT coverage FROM feeds WHERE tenant = @tenant AND id = @id FOR NO KEY UPDATE;

-- name: FeedCoverageSave :exec
UPDATE feeds SET coverage = @coverage WHERE tenant = @tenant AND id = @id;

-- The next three need their feed's lock.

-- name: UsageDaysExpire :execrows
DELETE FROM usage_days WHERE ctid = ANY (ARRAY(
    SELECT u.ctid FROM usage_days u
    WHERE u.tenant = @tenant::tenant AND u.feed_id = @feed_id::digest AND u.day < @before::timestamptz
        AND u.name_id NOT IN (SELECT h.name_id FROM held_names h WHERE h.tenant = @tenant::tenant)
    ORDER BY u.day LIMIT @row_limit::bigint));

-- name: LoggedStatementsExpire :one
WITH expired AS (
    DELETE FROM logged_statements WHERE ctid = ANY (ARRAY(
        SELECT s.ctid FROM logged_statements s
        WHERE s.tenant = @tenant::tenant AND s.feed_id = @feed_id::digest AND NOT s.may_lapse AND s.last_seen_at < @before::timestamptz
            AND (SELECT true FROM logged_mentions m
                WHERE m.tenant = s.tenant AND m.statement_id = s.id
                    AND m.name_id IN (SELECT h.name_id FROM held_names h WHERE h.tenant = @tenant::tenant) LIMIT 1) IS NULL
        LIMIT @row_limit::bigint))
    RETURNING id
), mentions AS (
    DELETE FROM logged_mentions m WHERE m.tenant = @tenant::tenant AND m.statement_id = ANY (ARRAY(SELECT expired.id FROM expired))
)
SELECT count(*) FROM expired;

-- FeedPositionsExpire waits until no usage from before the time is left, so what is read again is not counted twice.
-- name: FeedPositionsExpire :execrows
DELETE FROM feed_positions WHERE ctid = ANY (ARRAY(
    SELECT p.ctid FROM feed_positions p
    WHERE p.tenant = @tenant::tenant AND p.feed_id = @feed_id::digest AND p.moved_at < @before::timestamptz
        AND NOT EXISTS (SELECT FROM usage_days u WHERE u.tenant = @tenant::tenant AND u.feed_id = @feed_id::digest AND u.day < @before::timestamptz)
    LIMIT @row_limit::bigint));

-- SchemaVersionsExpire counts back from a dataset's last change, so the version before the present one always stays.
-- name: SchemaVersionsExpire :execrows
DELETE FROM schema_versions WHERE ctid = ANY (ARRAY(
    SELECT v.ctid FROM schema_versions next
    JOIN datasets d ON d.tenant = next.tenant AND d.id = next.dataset_id
    JOIN schema_versions v ON v.tenant = next.tenant AND v.dataset_id = next.dataset_id AND v.number = next.number - 1
    WHERE next.tenant = @tenant::tenant AND next.number > 1 AND next.since < sqlc.arg(now)::timestamptz - interval '1 second' * @kept::float8
        AND next.number < d.schema_number AND next.since < d.schema_since - interval '1 second' * @kept::float8
        AND d.id::name_id NOT IN (SELECT h.name_id FROM held_names h WHERE h.tenant = @tenant::tenant)
    ORDER BY next.since, next.number LIMIT @row_limit::bigint));

-- UnusedSchemasFind reads all names' facts, but only if some schema is no dataset's version.
-- name: UnusedSchemasFind :exec
WITH unversioned AS MATERIALIZED (
    SELECT s.id FROM schemas s
    WHERE s.tenant = @tenant::tenant AND NOT EXISTS (SELECT FROM schema_versions v WHERE v.tenant = @tenant::tenant AND v.schema_id = s.id)
), unused AS MATERIALIZED (
    SELECT u.id::uuid FROM unversioned u
    EXCEPT
    SELECT right(fact #>> '{}', 32)::uuid FROM names n, jsonb_path_query(n.facts, '$[*].schema.id') AS fact
    WHERE n.tenant = @tenant::tenant AND EXISTS (SELECT FROM unversioned)
), used_again AS (
    DELETE FROM unused_schemas x WHERE x.tenant = @tenant::tenant AND NOT EXISTS (SELECT FROM unused WHERE unused.id = x.id)
)
INSERT INTO unused_schemas (tenant, id, found_at) SELECT @tenant::tenant, unused.id, sqlc.arg(now)::timestamptz FROM unused
ON CONFLICT DO NOTHING;

-- name: UnusedSchemasSpare :exec
DELETE FROM unused_schemas WHERE tenant = @tenant AND id = ANY (@ids::digest[]);

-- name: UnusedSchemasExpire :one
WITH expired AS (
    DELETE FROM unused_schemas WHERE ctid = ANY (ARRAY(
        SELECT u.ctid FROM unused_schemas u WHERE u.tenant = @tenant::tenant AND u.found_at < @before::timestamptz
        LIMIT @row_limit::bigint FOR UPDATE SKIP LOCKED))
    RETURNING id
), gone AS (
    DELETE FROM schemas s WHERE s.tenant = @tenant::tenant AND s.id = ANY (ARRAY(SELECT expired.id FROM expired))
)
SELECT count(*) FROM expired;

-- name: PastOwnershipsExpire :execrows
DELETE FROM past_ownerships WHERE ctid = ANY (ARRAY(
    SELECT p.ctid FROM past_ownerships p
    WHERE p.tenant = @tenant::tenant AND p.held_until < @before::timestamptz
        AND p.subject_id::name_id NOT IN (SELECT h.name_id FROM held_names h WHERE h.tenant = @tenant::tenant)
    LIMIT @row_limit::bigint));

-- name: AlertsExpire :execrows
DELETE FROM alerts WHERE ctid = ANY (ARRAY(
    SELECT a.ctid FROM alerts a
    WHERE a.tenant = @tenant::tenant AND a.raised_at < @before::timestamptz AND greatest(a.acknowledged_at, a.last_at) < @before::timestamptz
        AND a.acknowledged_at IS NOT NULL
        AND a.dataset_id::name_id NOT IN (SELECT h.name_id FROM held_names h WHERE h.tenant = @tenant::tenant)
    LIMIT @row_limit::bigint));

-- name: TokensExpire :execrows
DELETE FROM tokens WHERE ctid = ANY (ARRAY(
    SELECT t.ctid FROM tokens t WHERE t.tenant = @tenant::tenant AND least(t.expires_at, t.revoked_at) < @before::timestamptz
    LIMIT @row_limit::bigint));

-- name: WaiversExpire :execrows
DELETE FROM waivers WHERE ctid = ANY (ARRAY(
    SELECT w.ctid FROM waivers w WHERE w.tenant = @tenant::tenant AND w.until < @before::timestamptz LIMIT @row_limit::bigint));

-- name: StorageDaysExpire :execrows
DELETE FROM storage_days WHERE ctid = ANY (ARRAY(
    SELECT s.ctid FROM storage_days s WHERE s.tenant = @tenant::tenant AND s.day < @before::timestamptz LIMIT @row_limit::bigint));

-- name: ViolationDaysExpire :execrows
DELETE FROM violation_days WHERE ctid = ANY (ARRAY(
    SELECT v.ctid FROM violation_days v WHERE v.tenant = @tenant::tenant AND v.day < @before::timestamptz LIMIT @row_limit::bigint));
