-- name: QualityLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('headwater quality ' || @tenant::tenant, 0));

-- QualityResultsInsert counts only what it inserts, and nothing so old that it may have been counted and pruned.
-- name: QualityResultsInsert :exec
WITH stored AS (
    INSERT INTO quality_results (tenant, rule_id, at, verdict, checked, failing, partition, message)
    SELECT r.tenant, r.id, given.at, given.verdict, nullif(given.checked, -1), nullif(given.failing, -1), given.partition, given.message
    FROM (
        SELECT unnest(@rule_ids::quality_rule_id[]) AS rule_id, unnest(@ats::timestamptz[]) AS at, unnest(@verdicts::text[]) AS verdict,
            unnest(@checked::bigint[]) AS checked, unnest(@failing::bigint[]) AS failing,
            unnest(@partitions::text[]) AS partition, unnest(@messages::text[]) AS message
    ) given
    JOIN quality_rules r ON r.tenant = @tenant::tenant AND r.id = given.rule_id
    WHERE r.removed_at IS NULL
    ON CONFLICT DO NOTHING
    RETURNING rule_id, at, verdict
)
INSERT INTO quality_days AS d (tenant, rule_id, day, passed, failed, errors)
SELECT @tenant::tenant, rule_id, date_trunc('day', at, 'UTC'),
    count(*) FILTER (WHERE verdict = 'PASS'), count(*) FILTER (WHERE verdict = 'FAIL'), count(*) FILTER (WHERE verdict = 'ERROR')
FROM stored
WHERE at >= @counted_from::timestamptz
GROUP BY 2, 3
ON CONFLICT (tenant, rule_id, day) DO UPDATE
SET passed = d.passed + excluded.passed, failed = d.failed + excluded.failed, errors = d.errors + excluded.errors;

-- name: QualityRulesJudge :exec
UPDATE quality_rules r
SET verdict = latest.verdict, checked_at = latest.at, failing = coalesce(judged.verdict = 'FAIL', false), judged_at = judged.at
FROM unnest(@ids::quality_rule_id[]) given (id)
CROSS JOIN LATERAL (
    SELECT x.at, x.verdict FROM quality_results x WHERE x.tenant = @tenant::tenant AND x.rule_id = given.id ORDER BY x.at DESC, x.verdict LIMIT 1
) latest
LEFT JOIN LATERAL (
    SELECT x.at, x.verdict FROM quality_results x WHERE x.tenant = @tenant::tenant AND x.rule_id = given.id AND x.verdict <> 'ERROR'
    ORDER BY x.at DESC, x.verdict LIMIT 1
) judged ON true
WHERE r.tenant = @tenant::tenant AND r.id = given.id;

-- QualityReportedRulesFind gives each name's dataset at least once, with each rule that it has from elsewhere, the removed last.
-- name: QualityReportedRulesFind :many
SELECT given.id AS name_id, given.dataset_id, r.id AS rule_id, r.origin, r.name
FROM names given
JOIN names n ON n.tenant = given.tenant AND n.dataset_id = given.dataset_id
LEFT JOIN quality_rules r ON r.tenant = n.tenant AND r.name_id = n.id AND r.origin <> 'DEFINED'
WHERE given.tenant = @tenant::tenant AND given.id = ANY (@ids::name_id[])
ORDER BY r.removed_at IS NOT NULL, r.id;

-- QualityReportedRulesRemove spares a rule that has a result from after the time given for it.
-- name: QualityReportedRulesRemove :many
UPDATE quality_rules r SET removed_at = now()
FROM (SELECT unnest(@ids::quality_rule_id[]) AS id, unnest(@ats::timestamptz[]) AS at) given
WHERE r.tenant = @tenant::tenant AND r.id = given.id AND r.removed_at IS NULL AND r.checked_at <= given.at
RETURNING r.id;

-- QualityReportedRulesUpsert ranks results as results.Reported.Outranks does. It brings a removed rule back only for one
-- that came after its removal.
-- name: QualityReportedRulesUpsert :exec
INSERT INTO quality_rules AS r (tenant, id, name_id, origin, name, kind, dimension, severity, columns, summary, set_at, verdict)
SELECT @tenant::tenant, given.id, given.name_id, given.origin, given.name, given.kind, given.dimension, given.severity,
    ARRAY(SELECT jsonb_array_elements_text(given.columns)), given.summary, given.set_at, given.verdict
FROM (
    SELECT unnest(@ids::quality_rule_id[]) AS id, unnest(@name_ids::name_id[]) AS name_id, unnest(@origins::text[]) AS origin,
        unnest(@names::text[]) AS name, unnest(@kinds::text[]) AS kind, unnest(@dimensions::text[]) AS dimension,
        unnest(@severities::text[]) AS severity, unnest(@columns::jsonb[]) AS columns, unnest(@summaries::text[]) AS summary,
        unnest(@set_ats::timestamptz[]) AS set_at, unnest(@verdicts::text[]) AS verdict
) given
ON CONFLICT (tenant, id) DO UPDATE
SET name = excluded.name, kind = excluded.kind, dimension = excluded.dimension, severity = excluded.severity, columns = excluded.columns,
    summary = excluded.summary, set_at = excluded.set_at, removed_at = NULL
WHERE excluded.set_at > coalesce(r.removed_at, '-infinity')
    AND (excluded.verdict <> 'ERROR', excluded.set_at, excluded.verdict = 'FAIL', excluded.severity = 'CRITICAL')
        > (r.judged_at IS NOT NULL, coalesce(r.judged_at, r.set_at), r.failing, r.severity = 'CRITICAL');

-- QualityHistoryPrune goes through some rules by key, and returns the last of those.
-- name: QualityHistoryPrune :one
WITH some_rules AS (
    SELECT r.tenant, r.id, r.name_id, r.removed_at, r.checked_at, r.judged_at FROM quality_rules r
    WHERE (r.tenant, r.id) > (@after_tenant::text, @after_id::quality_rule_id) ORDER BY r.tenant, r.id LIMIT @row_limit::bigint
), unheld AS (
    SELECT s.tenant, s.id, s.removed_at, s.checked_at, s.judged_at FROM some_rules s
    WHERE (s.tenant, s.name_id) NOT IN (SELECT h.tenant, h.name_id FROM held_names h)
), results AS (
    DELETE FROM quality_results x USING unheld u
    WHERE x.tenant = u.tenant AND x.rule_id = u.id AND x.at < @results_before::timestamptz
        AND (u.removed_at IS NOT NULL OR x.at <> u.checked_at AND x.at IS DISTINCT FROM u.judged_at)
), days AS (
    DELETE FROM quality_days d USING unheld u WHERE d.tenant = u.tenant AND d.rule_id = u.id AND d.day < @days_before::timestamptz
)
SELECT l.tenant::text AS tenant, l.id::quality_rule_id AS id FROM some_rules l ORDER BY l.tenant DESC, l.id DESC LIMIT 1;

-- name: IncidentsPrune :execrows
DELETE FROM incidents WHERE ctid = ANY (ARRAY(
    SELECT i.ctid FROM incidents i
    WHERE i.closed_at < @before::timestamptz AND (i.tenant, i.name_id) NOT IN (SELECT h.tenant, h.name_id FROM held_names h)
    LIMIT @row_limit::bigint));
