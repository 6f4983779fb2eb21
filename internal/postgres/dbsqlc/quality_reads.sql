-- name: QualityRulesGet :many
SELECT sqlc.embed(r), n.dataset_id
FROM quality_rules r
JOIN names n ON n.tenant = r.tenant AND n.id = r.name_id
WHERE r.tenant = @tenant::tenant AND r.id = ANY (@ids::quality_rule_id[]);

-- name: QualityRulesOfDatasets :many
SELECT sqlc.embed(r), n.dataset_id
FROM names n
JOIN quality_rules r ON r.tenant = n.tenant AND r.name_id = n.id
WHERE n.tenant = @tenant::tenant AND n.dataset_id = ANY (@ids::dataset_id[]) AND r.removed_at IS NULL
ORDER BY r.name, r.id;

-- An empty list passes everything. With OR in place of CASE, a generic plan would expect next to no rows.
-- name: QualityRulePage :many
SELECT r.id, r.name, d.name AS dataset
FROM quality_rules r
JOIN names n ON n.tenant = r.tenant AND n.id = r.name_id
JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
WHERE r.tenant = @tenant::tenant AND r.removed_at IS NULL AND (d.name, r.name, r.id) > (@after_dataset::text, @after_name::text, @after_id::quality_rule_id)
    AND CASE cardinality(@datasets::dataset_id[]) WHEN 0 THEN true ELSE d.id = ANY (@datasets::dataset_id[]) END
    AND CASE cardinality(@dimensions::text[]) WHEN 0 THEN true ELSE r.dimension = ANY (@dimensions::text[]) END
    AND CASE cardinality(@verdicts::text[]) WHEN 0 THEN true ELSE r.verdict = ANY (@verdicts::text[]) END
    AND CASE cardinality(@sources::source_id[]) WHEN 0 THEN true ELSE d.source_id = ANY (@sources::source_id[]) END
    AND CASE cardinality(@owners::owner_id[]) WHEN 0 THEN true ELSE d.id IN (SELECT datasets_owned_within(@tenant::tenant, @owners::owner_id[])) END
ORDER BY d.name, r.name, r.id
LIMIT @row_limit;

-- name: QualityRuleCount :one
SELECT count(*)
FROM quality_rules r
JOIN names n ON n.tenant = r.tenant AND n.id = r.name_id
JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
WHERE r.tenant = @tenant::tenant AND r.removed_at IS NULL
    AND CASE cardinality(@datasets::dataset_id[]) WHEN 0 THEN true ELSE d.id = ANY (@datasets::dataset_id[]) END
    AND CASE cardinality(@dimensions::text[]) WHEN 0 THEN true ELSE r.dimension = ANY (@dimensions::text[]) END
    AND CASE cardinality(@verdicts::text[]) WHEN 0 THEN true ELSE r.verdict = ANY (@verdicts::text[]) END
    AND CASE cardinality(@sources::source_id[]) WHEN 0 THEN true ELSE d.source_id = ANY (@sources::source_id[]) END
    AND CASE cardinality(@owners::owner_id[]) WHEN 0 THEN true ELSE d.id IN (SELECT datasets_owned_within(@tenant::tenant, @owners::owner_id[])) END;

-- name: QualityResultPages :many
SELECT x.*
FROM unnest(@ids::quality_rule_id[]) given (id)
CROSS JOIN LATERAL (
    SELECT * FROM quality_results r
    WHERE r.tenant = @tenant::tenant AND r.rule_id = given.id AND r.at <= @after_at AND (r.at < @after_at OR r.verdict > @after_verdict)
    ORDER BY r.at DESC, r.verdict LIMIT @row_limit
) x
ORDER BY x.at DESC, x.verdict;

-- name: QualityResultCounts :many
SELECT rule_id, count(*) FROM quality_results WHERE tenant = @tenant::tenant AND rule_id = ANY (@ids::quality_rule_id[]) GROUP BY rule_id;
