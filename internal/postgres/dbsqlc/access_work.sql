-- name: AccessSeatWake :exec
INSERT INTO access_seats (tenant, id, source_id, due_at) VALUES (@tenant, @id, @source_id, @at::timestamptz)
ON CONFLICT (tenant, id) DO UPDATE SET due_at = least(access_seats.due_at, excluded.due_at), failures = 0;

-- AccessSeatsWake wakes those with a request for the datasets, and returns the datasets on which one may give a privilege.
-- name: AccessSeatsWake :many
WITH asked AS (
    SELECT n.dataset_id, r.seat_id, r.source_id, r.state FROM names n
    JOIN access_requests r ON r.tenant = n.tenant AND r.dataset_id = n.id::dataset_id
    WHERE n.tenant = @tenant::tenant AND n.dataset_id = ANY (@ids::dataset_id[]) AND r.state NOT IN ('REJECTED', 'WITHDRAWN', 'EXPIRED', 'REVOKED')
), woken AS (
    INSERT INTO access_seats (tenant, id, source_id, due_at)
    SELECT DISTINCT @tenant::tenant, a.seat_id, a.source_id, @at::timestamptz FROM asked a
    ON CONFLICT (tenant, id) DO UPDATE SET due_at = least(access_seats.due_at, excluded.due_at)
)
SELECT DISTINCT a.dataset_id FROM asked a WHERE a.state NOT IN ('PENDING', 'SUSPENDED');

-- name: AccessSeatClaim :many
UPDATE access_seats SET due_at = NULL, leased_until = @until::timestamptz, turn = turn + 1
WHERE (tenant, id) = (
    SELECT s.tenant, s.id FROM access_seats s
    WHERE coalesce(s.leased_until, s.due_at) <= @at::timestamptz AND s.source_id <> ALL (@busy::source_id[])
    ORDER BY coalesce(s.leased_until, s.due_at) LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING tenant, id, source_id, ledger, failures, turn;

-- name: AccessSeatSaveLedger :execrows
UPDATE access_seats SET ledger = @ledger WHERE tenant = @tenant AND id = @id AND turn = @turn;

-- name: AccessSeatRelease :execrows
UPDATE access_seats SET leased_until = NULL, due_at = least(due_at, sqlc.narg(next)::timestamptz), failures = @failures
WHERE tenant = @tenant AND id = @id AND turn = @turn;

-- name: AccessSurveysAdd :exec
INSERT INTO access_surveys (tenant, source_id, due_at)
SELECT c.tenant, c.source_id, @at::timestamptz FROM source_connections c
WHERE c.use = 'GRANT' AND NOT EXISTS (SELECT FROM access_surveys s WHERE s.tenant = c.tenant AND s.source_id = c.source_id)
ON CONFLICT DO NOTHING;

-- name: AccessSurveyWake :exec
INSERT INTO access_surveys (tenant, source_id, due_at)
SELECT s.tenant, s.main_id, @at::timestamptz FROM sources s WHERE s.tenant = @tenant AND s.id = @source_id
ON CONFLICT (tenant, source_id) DO UPDATE SET due_at = least(access_surveys.due_at, excluded.due_at);

-- name: AccessSurveyClaim :many
UPDATE access_surveys SET due_at = NULL, leased_until = @until::timestamptz, turn = turn + 1
WHERE (tenant, source_id) = (
    SELECT s.tenant, s.source_id FROM access_surveys s
    WHERE coalesce(s.leased_until, s.due_at) <= @at::timestamptz AND s.source_id <> ALL (@busy::source_id[])
        AND EXISTS (SELECT FROM source_connections c WHERE c.tenant = s.tenant AND c.source_id = s.source_id AND c.use = 'GRANT')
    ORDER BY coalesce(s.leased_until, s.due_at) LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING tenant, source_id, turn;

-- AccessSurveyRelease keeps what it is given null for.
-- name: AccessSurveyRelease :execrows
UPDATE access_surveys SET leased_until = NULL, due_at = least(due_at, @next::timestamptz), failure = @failure,
    collected_at = coalesce(sqlc.narg(collected_at)::timestamptz, collected_at), unreached = coalesce(@unreached::text[], unreached)
WHERE tenant = @tenant AND source_id = @source_id AND turn = @turn;

-- name: AccessSurveys :many
SELECT c.source_id, s.collected_at, coalesce(s.unreached, '{}')::text[] AS unreached, coalesce(s.failure, '')::text AS failure,
    coalesce(s.leased_until IS NOT NULL OR s.due_at <= @at::timestamptz, true)::boolean AS pending
FROM source_connections c
JOIN sources named ON named.tenant = c.tenant AND named.id = c.source_id
LEFT JOIN access_surveys s ON s.tenant = c.tenant AND s.source_id = c.source_id
WHERE c.tenant = @tenant AND c.use = 'GRANT'
ORDER BY named.name;

-- name: AccessGrantIDs :many
SELECT id FROM access_grants WHERE tenant = @tenant AND source_id = @source_id;

-- name: AccessGrantsDelete :exec
DELETE FROM access_grants WHERE tenant = @tenant AND source_id = @source_id AND id = ANY (@ids::digest[]);

-- name: AccessGrantsAdd :copyfrom
INSERT INTO access_grants (tenant, source_id, id, dataset_id, databases, approved, rank, body) VALUES ($1, $2, $3, $4, $5, $6, $7, $8);

-- AccessGrantPage and AccessGrantCount must keep the same filter.
-- name: AccessGrantPage :many
SELECT g.body FROM access_grants g
WHERE g.tenant = @tenant AND g.source_id IN (SELECT c.source_id FROM source_connections c WHERE c.tenant = @tenant AND c.use = 'GRANT')
    AND coalesce(g.source_id = sqlc.narg(source_id)::source_id, true) AND coalesce(g.approved = sqlc.narg(approved)::boolean, true)
    AND (coalesce(g.dataset_id = sqlc.narg(dataset_id)::dataset_id, true) OR @database::text = ANY (g.databases))
    AND (g.rank, g.id) > (@after_rank::text, @after_id::digest)
ORDER BY g.rank, g.id
LIMIT @row_limit::bigint;

-- name: AccessGrantCount :one
SELECT count(*) FROM access_grants g
WHERE g.tenant = @tenant AND g.source_id IN (SELECT c.source_id FROM source_connections c WHERE c.tenant = @tenant AND c.use = 'GRANT')
    AND coalesce(g.source_id = sqlc.narg(source_id)::source_id, true) AND coalesce(g.approved = sqlc.narg(approved)::boolean, true)
    AND (coalesce(g.dataset_id = sqlc.narg(dataset_id)::dataset_id, true) OR @database::text = ANY (g.databases));

-- name: AccessGrantByID :many
SELECT body FROM access_grants WHERE tenant = @tenant AND source_id = @source_id AND id = @id;
