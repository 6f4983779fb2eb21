-- name: QualityRuleDefine :batchexec
WITH outdated AS ( -- A rule that comes back starts anew, and does not fail for what it found before its removal.
    DELETE FROM quality_results x USING quality_rules old
    WHERE old.tenant = @tenant AND old.id = @id AND old.removed_at IS NOT NULL AND x.tenant = old.tenant AND x.rule_id = old.id
)
INSERT INTO quality_rules AS r (tenant, id, name_id, origin, name, kind, dimension, severity, columns, summary, enabled, spec, set_by, set_at)
VALUES (@tenant, @id, @name_id, 'DEFINED', @name, @kind, @dimension, @severity, @columns, @summary, @enabled, @spec, @set_by, @set_at)
ON CONFLICT (tenant, id) DO UPDATE
SET name = excluded.name, kind = excluded.kind, dimension = excluded.dimension, severity = excluded.severity, columns = excluded.columns,
    summary = excluded.summary, enabled = excluded.enabled, spec = excluded.spec, set_by = excluded.set_by, set_at = excluded.set_at,
    removed_at = NULL, failing = r.failing AND r.removed_at IS NULL, verdict = CASE WHEN r.removed_at IS NULL THEN r.verdict ELSE '' END;

-- name: QualityRulesRemove :exec
UPDATE quality_rules SET removed_at = now() WHERE tenant = @tenant AND id = ANY (@ids::quality_rule_id[]) AND removed_at IS NULL;

-- name: QualityRowCounts :many
SELECT r.id, x.checked::bigint AS checked
FROM quality_rules r
CROSS JOIN LATERAL (
    SELECT at, checked FROM quality_results
    WHERE tenant = r.tenant AND rule_id = r.id AND at >= r.set_at AND checked IS NOT NULL
    ORDER BY at DESC LIMIT @row_limit
) x
WHERE r.tenant = @tenant AND r.id = ANY (@ids::quality_rule_id[])
ORDER BY x.at DESC;

-- name: QualityTriggersGet :many
SELECT DISTINCT ON (n.dataset_id) n.dataset_id, t.cron, t.time_zone, t.after_writes, t.next_at
FROM names n
JOIN quality_triggers t ON t.tenant = n.tenant AND t.name_id = n.id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[])
ORDER BY n.dataset_id, t.set_at DESC;

-- name: QualityTriggersSet :batchexec
WITH others AS (
    DELETE FROM quality_triggers t USING names n
    WHERE n.tenant = @tenant AND n.dataset_id = @dataset_id AND n.id <> @name_id AND t.tenant = n.tenant AND t.name_id = n.id
)
INSERT INTO quality_triggers (tenant, name_id, cron, time_zone, after_writes, next_at)
VALUES (@tenant, @name_id, @cron, @time_zone, @after_writes, @next_at)
ON CONFLICT (tenant, name_id) DO UPDATE
SET cron = excluded.cron, time_zone = excluded.time_zone, after_writes = excluded.after_writes, next_at = excluded.next_at, set_at = now();

-- name: QualityProfilesGet :many
SELECT DISTINCT ON (n.dataset_id) n.dataset_id, p.at, p.profile
FROM names n
JOIN quality_profiles p ON p.tenant = n.tenant AND p.name_id = n.id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[])
ORDER BY n.dataset_id, p.at DESC;

-- name: QualityProfileSet :exec
INSERT INTO quality_profiles (tenant, name_id, at, profile) VALUES (@tenant, @name_id, @at, @profile)
ON CONFLICT (tenant, name_id) DO UPDATE SET at = excluded.at, profile = excluded.profile;

-- name: QualityProfilePage :many
SELECT p.tenant, p.name_id, n.dataset_id, p.at, p.profile
FROM quality_profiles p
JOIN names n ON n.tenant = p.tenant AND n.id = p.name_id
WHERE (p.tenant, p.name_id) > (@after_tenant::text, @after_name::name_id)
ORDER BY p.tenant, p.name_id LIMIT 100;

-- QualityProfileRevise leaves a profile alone that has been made anew since it was read.
-- name: QualityProfileRevise :exec
UPDATE quality_profiles SET profile = @profile WHERE tenant = @tenant AND name_id = @name_id AND at = @at;
