-- name: WebhooksShow :many
SELECT * FROM webhooks WHERE tenant = @tenant ORDER BY lower(name);

-- name: WebhookLock :many
SELECT * FROM webhooks WHERE tenant = @tenant AND id = @id FOR NO KEY UPDATE;

-- name: WebhooksWrappedBy :many
SELECT * FROM webhooks w WHERE EXISTS (SELECT 1 FROM jsonb_array_elements(w.keys) k WHERE k ->> 'master' = ANY (@masters::text[]));

-- name: WebhookSave :exec
INSERT INTO webhooks AS w (tenant, id, name, url, filter, keys, created_by, paused, position, failures, retry_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
ON CONFLICT (tenant, id) DO UPDATE SET url = excluded.url, filter = excluded.filter, keys = excluded.keys, paused = excluded.paused,
    position = excluded.position, failures = excluded.failures, retry_at = excluded.retry_at, revision = w.revision + 1;

-- name: WebhookDelete :execrows
DELETE FROM webhooks WHERE tenant = @tenant AND id = @id;

-- WebhooksClaim leases those that have events ahead of them, and wait for nothing.
-- name: WebhooksClaim :many
UPDATE webhooks c SET lease = @lease::digest, leased_until = now() + make_interval(secs => @seconds::float8)
WHERE (c.tenant, c.id) IN (
    SELECT w.tenant, w.id FROM webhooks w JOIN change_feeds f ON f.tenant = w.tenant
    WHERE w.tenant = ANY (@tenants::tenant[]) AND NOT w.paused AND w.position < f.head AND w.leased_until < now()
        AND coalesce(w.retry_at <= now(), true)
    FOR NO KEY UPDATE OF w SKIP LOCKED)
RETURNING *;

-- name: WebhookAdvance :exec
UPDATE webhooks SET position = @position, failures = @failures, paused = @paused,
    retry_at = CASE WHEN @wait_seconds::float8 > 0 THEN now() + make_interval(secs => @wait_seconds::float8) END,
    leased_until = now() + make_interval(secs => @lease_seconds::float8)
WHERE tenant = @tenant AND id = @id;

-- name: WebhookRelease :exec
UPDATE webhooks SET lease = NULL, leased_until = 'epoch' WHERE tenant = @tenant AND id = @id AND lease = @lease::digest;

-- WebhookDeliveryAdd drops the one that falls off the end of the history.
-- name: WebhookDeliveryAdd :many
WITH counted AS (
    UPDATE webhooks w SET attempts = w.attempts + 1 WHERE w.tenant = @tenant::tenant AND w.id = @id::webhook_id RETURNING w.attempts
), dropped AS (
    DELETE FROM webhook_deliveries d
    WHERE d.tenant = @tenant::tenant AND d.webhook_id = @id::webhook_id AND d.number = (SELECT attempts FROM counted) - @kept::bigint
)
INSERT INTO webhook_deliveries (tenant, webhook_id, number, delivery)
SELECT @tenant::tenant, @id::webhook_id, attempts, @delivery::jsonb FROM counted
RETURNING number;

-- name: WebhookDeliveriesPages :many
SELECT d.webhook_id, d.number, d.delivery FROM unnest(@ids::webhook_id[]) AS w (id)
CROSS JOIN LATERAL (
    SELECT x.webhook_id, x.number, x.delivery FROM webhook_deliveries x
    WHERE x.tenant = @tenant::tenant AND x.webhook_id = w.id AND x.number < @below::bigint ORDER BY x.number DESC LIMIT @row_limit::bigint
) d
ORDER BY d.number DESC;
