-- QualityHistoryPage gives a scope's rules with their counts in each step of a period, from the days if it goes by days.
-- A person stands for their team, if they have one. OFFSET 0 makes each page start from the rules, and read no others.
-- name: QualityHistoryPage :many
SELECT r.id, r.dimension, r.verdict, (r.enabled AND r.removed_at IS NULL AND d.presence <> 'REMOVED')::boolean AS active,
    d.id AS dataset_id, d.source_id,
    ARRAY(
        SELECT DISTINCT CASE w.kind WHEN 'PERSON' THEN coalesce(w.parent_id, w.id) ELSE w.id END
        FROM dataset_ownerships o JOIN owners w ON w.tenant = o.tenant AND w.id = o.owner_id
        WHERE o.tenant = d.tenant AND o.dataset_id = d.id
    )::owner_id[] AS teams,
    history.steps::integer[] AS steps, history.passed::integer[] AS passed, history.failed::integer[] AS failed, history.errors::integer[] AS errors
FROM quality_rules r
CROSS JOIN LATERAL (
    SELECT main.tenant, main.id, main.source_id, main.presence FROM names n JOIN datasets main ON main.tenant = n.tenant AND main.id = n.dataset_id
    WHERE n.tenant = r.tenant AND n.id = r.name_id OFFSET 0
) d
CROSS JOIN LATERAL (
    SELECT array_agg(floor(extract(epoch FROM counted.at - @since::timestamptz) / @step_seconds::integer)) AS steps,
        array_agg(counted.passed) AS passed, array_agg(counted.failed) AS failed, array_agg(counted.errors) AS errors
    FROM (
        SELECT y.day AS at, y.passed, y.failed, y.errors FROM quality_days y
        WHERE @step_seconds::integer = 86400 AND y.tenant = r.tenant AND y.rule_id = r.id AND y.day >= @since::timestamptz AND y.day < @until::timestamptz
        UNION ALL
        SELECT date_bin(make_interval(secs => @step_seconds::integer), x.at, @since::timestamptz),
            count(*) FILTER (WHERE x.verdict = 'PASS'), count(*) FILTER (WHERE x.verdict = 'FAIL'), count(*) FILTER (WHERE x.verdict = 'ERROR')
        FROM quality_results x
        WHERE @step_seconds::integer < 86400 AND x.tenant = r.tenant AND x.rule_id = r.id AND x.at >= @since::timestamptz AND x.at < @until::timestamptz
        GROUP BY 1
    ) counted
) history
WHERE r.tenant = @tenant::tenant AND r.id > @after_id::quality_rule_id
    AND CASE cardinality(@datasets::dataset_id[]) WHEN 0 THEN true ELSE d.id = ANY (@datasets::dataset_id[]) END
    AND CASE cardinality(@sources::source_id[]) WHEN 0 THEN true ELSE d.source_id = ANY (@sources::source_id[]) END
    AND CASE cardinality(@owners::owner_id[]) WHEN 0 THEN true ELSE d.id IN (SELECT datasets_owned_within(@tenant::tenant, @owners::owner_id[])) END
ORDER BY r.id
LIMIT @row_limit;

-- QualityUncheckedMostRead gives the tables in use that have no rule, by how many other datasets read them.
-- name: QualityUncheckedMostRead :many
SELECT d.id
FROM (
    SELECT e.from_id, count(DISTINCT e.to_id) AS readers FROM edges e
    WHERE e.tenant = @tenant::tenant AND e.valid_to IS NULL AND e.from_id <> e.to_id GROUP BY e.from_id
    ORDER BY readers DESC, e.from_id
) read
CROSS JOIN LATERAL (SELECT * FROM datasets main WHERE main.tenant = @tenant::tenant AND main.id = read.from_id OFFSET 0) d
WHERE d.presence = 'PRESENT' AND d.kind = 'TABLE'
    AND NOT EXISTS (
        SELECT FROM names n JOIN quality_rules r ON r.tenant = n.tenant AND r.name_id = n.id
        WHERE n.tenant = d.tenant AND n.dataset_id = d.id AND r.enabled AND r.removed_at IS NULL OFFSET 0
    )
    AND NOT EXISTS (SELECT FROM dataset_lifecycles l WHERE l.tenant = d.tenant AND l.dataset_id = d.id AND l.stage <> 'ACTIVE' OFFSET 0)
    AND CASE cardinality(@datasets::dataset_id[]) WHEN 0 THEN true ELSE d.id = ANY (@datasets::dataset_id[]) END
    AND CASE cardinality(@sources::source_id[]) WHEN 0 THEN true ELSE d.source_id = ANY (@sources::source_id[]) END
    AND CASE cardinality(@owners::owner_id[]) WHEN 0 THEN true ELSE d.id IN (SELECT datasets_owned_within(@tenant::tenant, @owners::owner_id[])) END
ORDER BY read.readers DESC, read.from_id
LIMIT @row_limit;
