-- ConcernsShow walks upstream from each dataset through what stores no rows, and lists what is amiss on the way.
-- Each step is a subquery with OFFSET 0, so that it is a look-up by index however many rows the planner expects.
-- name: ConcernsShow :many
WITH RECURSIVE reach (root_id, id, name, presence, passes) AS (
    SELECT d.id, d.id, d.name, d.presence, d.kind IN ('VIEW', 'DASHBOARD')
    FROM datasets d WHERE d.tenant = @tenant::tenant AND d.id = ANY (@ids::dataset_id[])
    UNION
    SELECT r.root_id, up.id, up.name, up.presence, up.kind IN ('VIEW', 'DASHBOARD')
    FROM reach r
    CROSS JOIN LATERAL (
        SELECT d.id, d.name, d.presence, d.kind FROM edges e
        JOIN datasets d ON d.tenant = e.tenant AND d.id = e.from_id
        WHERE e.tenant = @tenant::tenant AND e.to_id = r.id AND e.valid_to IS NULL OFFSET 0
    ) up
    WHERE r.passes
), judged AS (
    SELECT r.root_id, r.id, r.name, r.presence,
        coalesce((SELECT l.stage FROM dataset_lifecycles l WHERE l.tenant = @tenant::tenant AND l.dataset_id = r.id), 'ACTIVE') AS stage,
        r.passes AND coalesce((
            SELECT true FROM names n
            JOIN mentions m ON m.tenant = n.tenant AND m.name_id = n.id
            JOIN statements s ON s.tenant = m.tenant AND s.id = m.statement_id
            JOIN claims c ON c.tenant = s.tenant AND c.statement_id = s.id
            WHERE n.tenant = @tenant::tenant AND n.dataset_id = r.id AND m.is_written AND s.unread AND c.until IS NULL LIMIT 1
        ), false) AS unread
    FROM reach r OFFSET 0
)
SELECT j.root_id::dataset_id AS root_id, j.id::dataset_id AS id, j.name::text AS name, j.presence::text AS presence,
    j.stage::text AS stage, j.unread::boolean AS unread
FROM judged j
WHERE j.presence <> 'PRESENT' OR j.stage <> 'ACTIVE' OR j.unread;

-- name: BadgesShow :many
SELECT n.dataset_id, b.name, b.label, b.created_by, b.created_at
FROM names n
JOIN badges b ON b.tenant = n.tenant AND b.name_id = n.id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[])
ORDER BY b.name, b.created_at;

-- name: BadgeByHash :many
SELECT b.tenant, n.dataset_id, b.label
FROM badges b
JOIN names n ON n.tenant = b.tenant AND n.id = b.name_id
WHERE b.hash = @hash;

-- name: BadgeInsert :one
INSERT INTO badges (tenant, name_id, name, hash, label, created_by)
VALUES (@tenant, @name_id, @name, @hash, @label, @created_by)
RETURNING created_at;

-- name: BadgesDelete :execrows
DELETE FROM badges b USING names n
WHERE n.tenant = @tenant AND n.dataset_id = @dataset_id AND b.tenant = n.tenant AND b.name_id = n.id AND b.name = @name;

-- name: BadgesLock :exec
SELECT FROM datasets WHERE tenant = @tenant AND id = @id FOR NO KEY UPDATE;
