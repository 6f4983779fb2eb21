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
