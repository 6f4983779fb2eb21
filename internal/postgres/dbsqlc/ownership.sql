-- OwnershipPlansHash has the transaction join only by hashing, which takes linear time whatever the statistics say. They
-- take a new preview's 50,000 rows for one, and a loop, or a merge on the owner alone, would then take quadratic time.
-- Its plans are not kept, as they would be slow for a few rows. It returns the time that the transaction writes.
-- name: OwnershipPlansHash :one
SELECT now()::timestamptz
FROM set_config('enable_nestloop', 'off', true) AS loops, set_config('enable_mergejoin', 'off', true) AS merges,
    set_config('plan_cache_mode', 'force_custom_plan', true) AS plans;

-- name: OwnershipRulesShow :many
SELECT r.name, coalesce(main.name, r.source)::text AS source, r.database, r.pattern, r.within, r.owner_id, r.role, r.gives_rights
FROM ownership_rules r
LEFT JOIN sources given ON given.tenant = r.tenant AND given.name = r.source
LEFT JOIN sources main ON main.tenant = given.tenant AND main.id = given.main_id
WHERE r.tenant = @tenant
ORDER BY r.position;

-- name: OwnershipRulesDelete :exec
DELETE FROM ownership_rules WHERE tenant = @tenant;

-- name: OwnershipRulesInsert :copyfrom
INSERT INTO ownership_rules (tenant, position, name, source, database, pattern, within, owner_id, role, gives_rights)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);

-- name: OwnershipRuleCounts :many
SELECT o.rule, count(*) FROM ownerships o
JOIN datasets d ON d.tenant = o.tenant AND d.id = o.subject_id
WHERE o.tenant = @tenant AND o.origin = 'RULE' AND d.presence <> 'REMOVED'
GROUP BY o.rule;

-- name: RuledDatasetIDs :many
SELECT id FROM datasets WHERE tenant = @tenant ORDER BY id;

-- RuledDatasetsShow returns the datasets that have or show these names.
-- name: RuledDatasetsShow :many
SELECT d.id, d.name, d.merged, s.name AS source, s.platform
FROM datasets d
JOIN sources s ON s.tenant = d.tenant AND s.id = d.source_id
WHERE d.tenant = @tenant::tenant AND d.id IN (
    SELECT unnest(@names::name_id[])::dataset_id
    UNION
    SELECT v.dataset_id FROM dataset_subjects v WHERE v.tenant = @tenant::tenant AND v.name_id = ANY (@names::name_id[]));

-- name: RuledRolesAssigned :many
SELECT dataset_id, role FROM dataset_ownerships
WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]) AND origin = 'MANUAL';

-- name: RuledOwnershipsShow :many
SELECT subject_id, owner_id, role, rule, rule_gives_rights FROM ownerships
WHERE tenant = @tenant AND subject_id = ANY (@ids::entity_id[]) AND origin = 'RULE';

-- name: RuledOwnershipsDelete :exec
DELETE FROM ownerships o
USING (SELECT unnest(@subject_ids::entity_id[]) AS subject_id, unnest(@owner_ids::owner_id[]) AS owner_id, unnest(@roles::text[]) AS role) lost
WHERE o.tenant = @tenant::tenant AND o.subject_id = lost.subject_id AND o.owner_id = lost.owner_id AND o.role = lost.role AND o.origin = 'RULE';

-- RuledOwnershipsSave keeps the date of an owner who stays under another rule.
-- name: RuledOwnershipsSave :exec
INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since, rule, rule_gives_rights)
SELECT @tenant::tenant, unnest(@subject_ids::entity_id[]), unnest(@owner_ids::owner_id[]), unnest(@roles::text[]), 'RULE', now(),
    unnest(@rules::text[]), unnest(@gives_rights::boolean[])
ON CONFLICT (tenant, subject_id, owner_id, role, origin) DO UPDATE SET rule = excluded.rule, rule_gives_rights = excluded.rule_gives_rights;

-- OwnershipGapsShowPage and OwnershipGapsShowCount must keep the same filter.
-- name: OwnershipGapsShowPage :many
SELECT g.id, g.name, g.gap FROM ownership_gaps g
WHERE g.tenant = @tenant::tenant AND g.gap = ANY (@gaps::text[]) AND strpos(lower(g.name), lower(@name_part::text)) > 0
    AND (@any_source::boolean OR g.source_id = (SELECT s.main_id FROM sources s WHERE s.tenant = @tenant::tenant AND s.id = @source_id::source_id))
    AND (g.name, g.id) > (@after_name::text, @after_id::entity_id)
ORDER BY g.name, g.id
LIMIT @row_limit::bigint;

-- name: OwnershipGapsShowCount :one
SELECT count(*) FROM ownership_gaps g
WHERE g.tenant = @tenant::tenant AND g.gap = ANY (@gaps::text[]) AND strpos(lower(g.name), lower(@name_part::text)) > 0
    AND (@any_source::boolean OR g.source_id = (SELECT s.main_id FROM sources s WHERE s.tenant = @tenant::tenant AND s.id = @source_id::source_id));

-- OwnershipPeriodsOfAsset gives 'epoch' for the end of a period that has none, as OwnershipPeriodsOfOwner does.
-- name: OwnershipPeriodsOfAsset :many
SELECT p.subject_id, p.owner_id, p.role, p.origin, p.held_from, coalesce(p.held_until, 'epoch')::timestamptz AS held_until, p.removed_name
FROM ownership_periods p
WHERE p.tenant = @tenant AND p.subject_id = ANY (@subjects::entity_id[]) AND (p.origin <> 'RULE' OR p.subject_id = @asset_id::entity_id);

-- OwnershipPeriodsOfOwner and OwnershipPeriodsOfOwnerCount must keep the same filter.
-- name: OwnershipPeriodsOfOwner :many
SELECT p.subject_id, p.owner_id, p.role, p.origin, p.held_from, coalesce(p.held_until, 'epoch')::timestamptz AS held_until, p.removed_name
FROM ownership_periods p
WHERE p.tenant = @tenant AND p.owner_id = @owner_id
    AND (@any_time::boolean OR p.held_from <= @at::timestamptz AND coalesce(p.held_until, 'infinity') > @at::timestamptz)
    AND (@from_start::boolean OR (p.held_from, p.subject_id, p.role, p.origin, coalesce(p.held_until, 'epoch'))
        < (@below_from::timestamptz, @below_subject::entity_id, @below_role::text, @below_origin::text, @below_until::timestamptz))
ORDER BY p.held_from DESC, p.subject_id DESC, p.role DESC, p.origin DESC, coalesce(p.held_until, 'epoch') DESC
LIMIT @row_limit::bigint;

-- name: OwnershipPeriodsOfOwnerCount :one
SELECT count(*) FROM ownership_periods p
WHERE p.tenant = @tenant AND p.owner_id = @owner_id
    AND (@any_time::boolean OR p.held_from <= @at::timestamptz AND coalesce(p.held_until, 'infinity') > @at::timestamptz);

-- OwnerEvidenceOfTasks lists the owners of the tasks that now write these datasets.
-- name: OwnerEvidenceOfTasks :many
SELECT DISTINCT e.to_id AS dataset_id, e.task_id, o.owner_id
FROM edges e
JOIN ownerships o ON o.tenant = e.tenant AND o.subject_id = e.task_id
WHERE e.tenant = @tenant AND e.to_id = ANY (@ids::dataset_id[]) AND e.valid_to IS NULL;

-- name: OwnerEvidenceOfUsage :many
SELECT n.dataset_id, u.user_name, sum(u.reads)::bigint AS reads, sum(u.writes)::bigint AS writes
FROM names n JOIN usage_days u ON u.tenant = n.tenant AND u.name_id = n.id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[]) AND u.day >= @since
GROUP BY n.dataset_id, u.user_name;
