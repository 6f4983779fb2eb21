-- name: AccessLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('headwater access ' || @tenant::tenant, 0));

-- name: AccessPolicies :many
SELECT level, steps, max_seconds FROM access_policies WHERE tenant = @tenant;

-- name: AccessPolicySave :exec
INSERT INTO access_policies (tenant, level, steps, max_seconds) VALUES ($1, $2, $3, $4)
ON CONFLICT (tenant, level) DO UPDATE SET steps = excluded.steps, max_seconds = excluded.max_seconds;

-- name: AccessAccounts :many
SELECT s.main_id, a.name, a.host, a.holder, a.set_by, a.set_at
FROM access_accounts a JOIN sources s ON s.tenant = a.tenant AND s.id = a.source_id
WHERE a.tenant = @tenant AND coalesce(s.main_id = sqlc.narg(source_id)::source_id, true)
    AND @holder::text IN ('', a.holder) AND @name::text IN ('', a.name)
ORDER BY s.main_id, a.name;

-- name: AccessAccountSave :exec
INSERT INTO access_accounts (tenant, source_id, name, host, holder, set_by, set_at) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: AccessAccountRemove :exec
DELETE FROM access_accounts a USING sources s
WHERE a.tenant = @tenant AND a.name = @name AND s.tenant = a.tenant AND s.id = a.source_id AND s.main_id = @source_id;

-- name: AccessRequestSave :exec
INSERT INTO access_requests (tenant, id, dataset_id, columns, source_id, seat_id, account, user_id, requester, state, level,
    created_at, granted_at, expires_at, ended_at, body)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
ON CONFLICT (tenant, id) DO UPDATE SET state = excluded.state, level = excluded.level, granted_at = excluded.granted_at,
    expires_at = excluded.expires_at, ended_at = excluded.ended_at, body = excluded.body;

-- name: AccessRequestByID :many
SELECT body FROM access_requests WHERE tenant = @tenant AND id = @id;

-- name: AccessRequestsOfSeats :many
SELECT body FROM access_requests
WHERE tenant = @tenant AND seat_id = ANY (@seats::digest[]) AND state NOT IN ('REJECTED', 'WITHDRAWN', 'EXPIRED', 'REVOKED')
ORDER BY created_at, id;

-- name: AccessRequestsOpen :many
SELECT r.body FROM access_requests r JOIN sources s ON s.tenant = r.tenant AND s.id = r.source_id
WHERE r.tenant = @tenant AND r.state NOT IN ('REJECTED', 'WITHDRAWN', 'EXPIRED', 'REVOKED')
    AND coalesce(s.main_id = sqlc.narg(source_id)::source_id, true) AND @requester::text IN ('', r.requester)
    AND coalesce(r.state = ANY (@states::text[]), true)
ORDER BY r.created_at, r.id;

-- AccessRequestPage and AccessRequestCount must keep the same filter.
-- name: AccessRequestPage :many
SELECT r.body FROM access_requests r
WHERE r.tenant = @tenant AND (@party::text IN ('', r.requester) OR r.user_id = @party_id) AND coalesce(r.state = ANY (@states::text[]), true)
    AND (sqlc.narg(dataset_id)::dataset_id IS NULL OR r.dataset_id::name_id IN (
        SELECT n.id FROM names n WHERE n.tenant = @tenant AND n.dataset_id = sqlc.narg(dataset_id)::dataset_id))
    AND (r.created_at, r.id) < (coalesce(sqlc.narg(before_time)::timestamptz, 'infinity'), @before_id::access_request_id)
ORDER BY r.created_at DESC, r.id DESC
LIMIT @row_limit::bigint;

-- name: AccessRequestCount :one
SELECT count(*) FROM access_requests r
WHERE r.tenant = @tenant AND (@party::text IN ('', r.requester) OR r.user_id = @party_id) AND coalesce(r.state = ANY (@states::text[]), true)
    AND (sqlc.narg(dataset_id)::dataset_id IS NULL OR r.dataset_id::name_id IN (
        SELECT n.id FROM names n WHERE n.tenant = @tenant AND n.dataset_id = sqlc.narg(dataset_id)::dataset_id));

-- name: AccessConnected :one
SELECT EXISTS (
    SELECT FROM sources s JOIN source_connections c ON c.tenant = s.tenant AND c.source_id = s.main_id
    WHERE s.tenant = @tenant AND s.id = @source_id AND c.use = 'GRANT');

-- name: AccessPresentDatasets :many
SELECT d.id, d.name, s.platform FROM datasets d JOIN sources s ON s.tenant = d.tenant AND s.id = d.source_id
WHERE d.tenant = @tenant AND d.source_id = @source_id AND d.presence = 'PRESENT' AND NOT d.merged;

-- name: AccessColumnLevels :many
SELECT DISTINCT l.dataset_id, l.column_key, c.level
FROM dataset_labels l JOIN classifications c ON c.tenant = l.tenant AND c.id = l.classification_id
WHERE l.tenant = @tenant AND l.dataset_id = ANY (@ids::dataset_id[]);

-- name: AccessUnreviewedLevels :many
SELECT DISTINCT c.level FROM edge_reviews r JOIN classifications c ON c.tenant = r.tenant AND c.id = ANY (r.classifications)
WHERE r.tenant = @tenant AND r.to_id = @id AND NOT r.settled
    AND EXISTS (SELECT FROM edges e WHERE e.tenant = @tenant AND e.to_id = @id AND NOT e.columns_complete);

-- AccessLabelsPending looks only upstream, so that a busy catalog does not hold up every decision. Closed edges
-- count, as labels outlast them.
-- name: AccessLabelsPending :one
WITH RECURSIVE upstream (id) AS (
    SELECT n.dataset_id FROM names n WHERE n.tenant = @tenant::tenant AND n.id = @id::name_id
        AND EXISTS (SELECT FROM outbox o WHERE o.consumer IN ('labeller', 'resolver') AND o.tenant = @tenant::tenant)
    UNION
    SELECT e.from_id FROM upstream u JOIN edges e ON e.tenant = @tenant::tenant AND e.to_id = u.id
)
SELECT (EXISTS (
    SELECT FROM outbox o
    WHERE o.consumer = 'labeller' AND o.tenant = @tenant::tenant AND o.entity_id::dataset_id IN (SELECT u.id FROM upstream u)
) OR EXISTS (
    SELECT FROM outbox o
    WHERE o.consumer = 'resolver' AND o.tenant = @tenant::tenant AND o.entity_id::task_id IN (
        SELECT s.task_id FROM upstream u
        JOIN names n ON n.tenant = @tenant::tenant AND n.dataset_id = u.id
        JOIN mentions m ON m.tenant = n.tenant AND m.name_id = n.id AND m.is_written
        JOIN statements s ON s.tenant = m.tenant AND s.id = m.statement_id)
))::boolean;

-- name: AccessCleanUp :one
SELECT coalesce(bool_or(i.state IN ('MOVING', 'QUARANTINED', 'PURGING') OR i.state = 'IN_PLACE' AND p.state = 'QUARANTINING'), false)::boolean AS aside,
    coalesce(bool_or(EXISTS (
        SELECT FROM dataset_lifecycles l WHERE l.tenant = @tenant::tenant AND l.dataset_id = n.dataset_id AND l.stage = 'PURGED')), false)::boolean AS gone,
    coalesce(max(i.changed_at) FILTER (WHERE i.state = 'PURGED'), '0001-01-01 00:00Z')::timestamptz AS purged_at
FROM names asked
JOIN names n ON n.tenant = asked.tenant AND n.dataset_id = asked.dataset_id
JOIN cleanup_items i ON i.tenant = n.tenant AND i.name_id = n.id AND i.partition = ''
JOIN cleanup_plans p ON p.tenant = i.tenant AND p.id = i.plan_id
WHERE asked.tenant = @tenant::tenant AND asked.id = @id::name_id;

-- AccessOwningUsers is OwnedAmong from the other end.
-- name: AccessOwningUsers :many
WITH RECURSIVE owning AS (
    SELECT n.id AS asked, d.owner_id FROM names n
    JOIN dataset_ownerships d ON d.tenant = n.tenant AND d.dataset_id = n.dataset_id
    WHERE n.tenant = @tenant::tenant AND n.id = ANY (@ids::name_id[]) AND d.gives_rights
    UNION
    SELECT owning.asked, below.id FROM owning JOIN owners below ON below.tenant = @tenant::tenant AND below.parent_id = owning.owner_id
)
SELECT o.asked::dataset_id AS dataset_id, sqlc.embed(u)
FROM (
    SELECT asked, array_agg(owner_id) AS owner_ids FROM owning JOIN owners w ON w.tenant = @tenant::tenant AND w.id = owning.owner_id
    WHERE w.kind <> 'PERSON' OR w.left_at IS NULL OR w.left_at > now()
    GROUP BY asked
) o
JOIN users u ON u.tenant = @tenant::tenant AND u.owner_ids && o.owner_ids;

-- name: AccessTwins :many
SELECT array_agg(u.name)::text[] FROM users u
JOIN owners o ON o.tenant = u.tenant AND o.id = ANY (u.owner_ids) AND o.kind = 'PERSON'
WHERE u.tenant = @tenant
GROUP BY o.id HAVING count(*) > 1;

-- AccessReaders returns the statements in force that read a dataset, or may. A view reads with its owner's rights.
-- name: AccessReaders :many
SELECT DISTINCT c.task_id, m.columns, m.complete, coalesce(l.last_user, '')::text AS last_user, output.dataset_id AS output_id
FROM names n
JOIN mentions m ON m.tenant = n.tenant AND m.name_id = n.id AND (m.is_read OR NOT m.complete AND NOT m.is_written)
JOIN claims c ON c.tenant = m.tenant AND c.statement_id = m.statement_id AND c.until IS NULL AND NOT c.defines_view
JOIN tasks t ON t.tenant = c.tenant AND t.id = c.task_id AND NOT t.hidden
LEFT JOIN logged_statements l ON l.tenant = c.tenant AND l.id = c.group_id
LEFT JOIN names output ON output.tenant = c.tenant AND output.id = c.output_id
WHERE n.tenant = @tenant AND n.dataset_id = @dataset_id;
