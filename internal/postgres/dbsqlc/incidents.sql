-- name: QualityRulesOrphan :exec
UPDATE quality_rules r SET orphaned = NOT r.orphaned
WHERE r.tenant = @tenant::tenant AND r.id = ANY (@ids::quality_rule_id[]) AND r.failing AND r.orphaned <> is_orphaned(r);

-- QualityRulesUnsettled gives the failing rules whose datasets have gone, or come back, since they were last settled.
-- name: QualityRulesUnsettled :many
SELECT r.tenant, r.id FROM quality_rules r WHERE r.failing AND r.removed_at IS NULL AND r.orphaned <> is_orphaned(r);

-- IncidentsOpen opens one for each dataset that has none open, and on which one of these rules newly alarms.
-- name: IncidentsOpen :exec
INSERT INTO incidents (tenant, name_id, opened_by, opened_at)
SELECT @tenant::tenant, (array_agg(r.name_id ORDER BY r.name_id))[1], string_agg(r.name, ', ' ORDER BY r.name), min(r.judged_at)
FROM quality_rules r
JOIN names n ON n.tenant = r.tenant AND n.id = r.name_id
WHERE r.tenant = @tenant::tenant AND r.id = ANY (@ids::quality_rule_id[]) AND r.alarming
    AND NOT EXISTS (SELECT FROM incident_failures f WHERE f.tenant = r.tenant AND f.rule_id = r.id AND f.ended_at IS NULL)
    AND NOT EXISTS (
        SELECT FROM names other JOIN incidents i ON i.tenant = other.tenant AND i.name_id = other.id AND i.closed_at IS NULL
        WHERE other.tenant = n.tenant AND other.dataset_id = n.dataset_id
    )
GROUP BY n.dataset_id;

-- name: IncidentFailuresBegin :exec
INSERT INTO incident_failures (tenant, incident_id, rule_id, since)
SELECT DISTINCT ON (r.id) r.tenant, i.id, r.id, r.judged_at
FROM quality_rules r
JOIN names n ON n.tenant = r.tenant AND n.id = r.name_id
JOIN names other ON other.tenant = n.tenant AND other.dataset_id = n.dataset_id
JOIN incidents i ON i.tenant = other.tenant AND i.name_id = other.id AND i.closed_at IS NULL
WHERE r.tenant = @tenant::tenant AND r.id = ANY (@ids::quality_rule_id[]) AND r.alarming
    AND NOT EXISTS (SELECT FROM incident_failures f WHERE f.tenant = r.tenant AND f.rule_id = r.id AND f.ended_at IS NULL)
ORDER BY r.id, i.opened_at, i.id
ON CONFLICT (tenant, incident_id, rule_id) DO UPDATE SET ended_at = NULL, passed = false;

-- name: IncidentFailuresEnd :many
UPDATE incident_failures f
SET passed = NOT r.failing AND r.judged_at IS NOT NULL,
    ended_at = greatest(f.since, CASE WHEN NOT r.failing AND r.judged_at IS NOT NULL THEN r.judged_at ELSE now() END)
FROM quality_rules r
WHERE r.tenant = @tenant::tenant AND r.id = ANY (@ids::quality_rule_id[]) AND NOT r.alarming
    AND f.tenant = r.tenant AND f.rule_id = r.id AND f.ended_at IS NULL
RETURNING f.incident_id;

-- name: IncidentsClose :exec
UPDATE incidents i SET closed_at = ended.at
FROM (
    SELECT f.incident_id, max(f.ended_at) AS at FROM incident_failures f
    WHERE f.tenant = @tenant::tenant AND f.incident_id = ANY (@ids::incident_id[])
    GROUP BY f.incident_id HAVING bool_and(f.ended_at IS NOT NULL)
) ended
WHERE i.tenant = @tenant::tenant AND i.id = ended.incident_id;

-- name: IncidentAnyOpen :one
SELECT EXISTS (SELECT FROM incidents WHERE tenant = @tenant::tenant AND closed_at IS NULL);

-- name: IncidentsOpenOn :many
SELECT i.id FROM names n
JOIN incidents i ON i.tenant = n.tenant AND i.name_id = n.id AND i.closed_at IS NULL
WHERE n.tenant = @tenant::tenant AND n.dataset_id = ANY (@ids::dataset_id[]);

-- IncidentsGet has a row for each failure.
-- name: IncidentsGet :many
SELECT i.id, n.dataset_id, i.opened_at, i.closed_at, i.acknowledged_by, i.acknowledged_at, i.note,
    f.rule_id, f.since, f.ended_at, f.passed, r.kind, r.columns
FROM incidents i
JOIN names n ON n.tenant = i.tenant AND n.id = i.name_id
JOIN incident_failures f ON f.tenant = i.tenant AND f.incident_id = i.id
JOIN quality_rules r ON r.tenant = f.tenant AND r.id = f.rule_id
WHERE i.tenant = @tenant::tenant AND i.id = ANY (@ids::incident_id[])
ORDER BY f.ended_at IS NOT NULL, r.name, r.id;

-- name: IncidentPage :many
SELECT i.id, i.opened_at
FROM incidents i
JOIN names n ON n.tenant = i.tenant AND n.id = i.name_id
JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
WHERE i.tenant = @tenant::tenant AND (i.opened_at, i.id) < (@after_at::timestamptz, @after_id::incident_id)
    AND coalesce((i.closed_at IS NULL) = sqlc.narg(open)::boolean, true)
    AND CASE cardinality(@datasets::dataset_id[]) WHEN 0 THEN true ELSE d.id = ANY (@datasets::dataset_id[]) END
    AND CASE cardinality(@sources::source_id[]) WHEN 0 THEN true ELSE d.source_id = ANY (@sources::source_id[]) END
    AND CASE cardinality(@owners::owner_id[]) WHEN 0 THEN true ELSE d.id IN (SELECT datasets_owned_within(@tenant::tenant, @owners::owner_id[])) END
ORDER BY i.opened_at DESC, i.id DESC
LIMIT @row_limit;

-- IncidentTotals counts a scope's incidents, and sums up those of a period.
-- name: IncidentTotals :one
SELECT count(*) FILTER (WHERE i.closed_at IS NULL) AS open, count(i.closed_at) AS closed,
    count(*) FILTER (WHERE i.opened_at >= @since::timestamptz AND i.opened_at < @until::timestamptz) AS opened_within,
    count(*) FILTER (WHERE i.closed_at >= @since::timestamptz AND i.closed_at < @until::timestamptz) AS closed_within,
    coalesce(percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM i.closed_at - i.opened_at))
        FILTER (WHERE i.closed_at >= @since::timestamptz AND i.closed_at < @until::timestamptz), 0)::bigint AS median_seconds
FROM incidents i
JOIN names n ON n.tenant = i.tenant AND n.id = i.name_id
JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
WHERE i.tenant = @tenant::tenant
    AND CASE cardinality(@datasets::dataset_id[]) WHEN 0 THEN true ELSE d.id = ANY (@datasets::dataset_id[]) END
    AND CASE cardinality(@sources::source_id[]) WHEN 0 THEN true ELSE d.source_id = ANY (@sources::source_id[]) END
    AND CASE cardinality(@owners::owner_id[]) WHEN 0 THEN true ELSE d.id IN (SELECT datasets_owned_within(@tenant::tenant, @owners::owner_id[])) END;

-- name: IncidentsAcknowledge :many
UPDATE incidents i SET acknowledged_by = @author, acknowledged_at = now(), note = @note
FROM names given
JOIN names n ON n.tenant = given.tenant AND n.dataset_id = given.dataset_id
WHERE given.tenant = @tenant::tenant AND given.id = @name_id AND i.tenant = n.tenant AND i.name_id = n.id AND i.closed_at IS NULL
RETURNING i.id;
