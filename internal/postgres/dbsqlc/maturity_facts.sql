-- What a maturity survey reads. Each query goes once through its tables; see package measure for the facts.

-- name: FactOwners :many
SELECT id, kind, parent_id, coalesce(left_at <= now(), false)::boolean AS gone, (email <> '')::boolean AS has_email
FROM owners WHERE tenant = @tenant;

-- name: FactDatasetCount :one
SELECT count(*) FROM datasets WHERE tenant = @tenant AND NOT merged AND presence <> 'REMOVED';

-- FactDatasets reads the batch that follows an id.
-- name: FactDatasets :many
SELECT d.id, d.source_id, d.name, d.kind, d.presence, (d.schema_id <> '00000000-0000-0000-0000-000000000000')::boolean AS has_schema,
    (btrim(d.description) <> '')::boolean AS described, (cardinality(d.tags) > 0)::boolean AS tagged
FROM datasets d
WHERE d.tenant = @tenant AND d.id > @after AND NOT d.merged AND d.presence <> 'REMOVED'
ORDER BY d.id LIMIT @row_limit::bigint;

-- name: FactOwnerships :many
SELECT dataset_id, owner_id, (origin <> 'COLLECTED')::boolean AS confirmed, (role = 'BUSINESS')::boolean AS business, (role = 'STEWARD')::boolean AS steward
FROM dataset_ownerships WHERE tenant = @tenant;

-- name: FactAnswerable :many
WITH RECURSIVE acted_for AS (
    SELECT w.id, w.parent_id
    FROM (SELECT unnest(u.owner_ids) AS id FROM users u WHERE u.tenant = @tenant::tenant AND u.kind = 'PERSON' AND NOT u.disabled) tie
    JOIN owners w ON w.tenant = @tenant::tenant AND w.id = tie.id AND (w.kind <> 'PERSON' OR coalesce(w.left_at > now(), true))
    UNION
    SELECT above.id, above.parent_id FROM acted_for JOIN owners above ON above.tenant = @tenant::tenant AND above.id = acted_for.parent_id
)
SELECT DISTINCT o.dataset_id FROM dataset_ownerships o
WHERE o.tenant = @tenant::tenant AND o.gives_rights AND o.owner_id IN (SELECT a.id FROM acted_for a);

-- name: FactDescribed :many
SELECT dataset_id FROM dataset_descriptions WHERE tenant = @tenant AND column_key = '' AND btrim(description) <> '';

-- name: FactColumnsDescribed :many
WITH blank AS MATERIALIZED (
    SELECT s.id, jsonb_path_query_array(s.columns, '$[*] ? (!exists(@.description) && !exists(@.nested)).name') AS names
    FROM schemas s WHERE s.tenant = @tenant::tenant AND s.columns @? '$[*].name'
), written AS MATERIALIZED (
    SELECT v.dataset_id, jsonb_agg(lower(v.column_key)) AS names FROM dataset_descriptions v
    WHERE v.tenant = @tenant::tenant AND v.column_key <> '' AND btrim(v.description) <> '' GROUP BY v.dataset_id
)
SELECT d.id FROM blank JOIN datasets d ON d.tenant = @tenant::tenant AND d.schema_id = blank.id WHERE blank.names = '[]'
UNION ALL
SELECT d.id FROM written JOIN datasets d ON d.tenant = @tenant::tenant AND d.id = written.dataset_id JOIN blank ON blank.id = d.schema_id
WHERE lower(blank.names::text)::jsonb <@ written.names;

-- name: FactTagged :many
SELECT DISTINCT dataset_id FROM dataset_tags WHERE tenant = @tenant;

-- name: FactLifecycles :many
SELECT dataset_id, stage, (retention_days IS NOT NULL)::boolean AS has_retention FROM dataset_lifecycles WHERE tenant = @tenant;

-- name: FactFed :many
SELECT to_id, bool_and(columns_complete)::boolean AS complete FROM edges
WHERE tenant = @tenant AND valid_to IS NULL AND from_id <> to_id GROUP BY to_id;

-- name: FactFeeding :many
SELECT DISTINCT from_id FROM edges WHERE tenant = @tenant AND valid_to IS NULL AND from_id <> to_id;

-- name: FactFedByDeprecated :many
SELECT DISTINCT e.to_id FROM dataset_lifecycles y
JOIN edges e ON e.tenant = y.tenant AND e.from_id = y.dataset_id AND e.valid_to IS NULL AND e.from_id <> e.to_id
WHERE y.tenant = @tenant AND y.stage <> 'ACTIVE';

-- name: FactInUnreadSQL :many
SELECT DISTINCT n.dataset_id FROM statements s
JOIN mentions m ON m.tenant = s.tenant AND m.statement_id = s.id
JOIN names n ON n.tenant = m.tenant AND n.id = m.name_id
WHERE s.tenant = @tenant AND s.unread AND EXISTS (SELECT FROM claims c WHERE c.tenant = s.tenant AND c.statement_id = s.id AND c.until IS NULL);

-- name: FactValues :many
SELECT dataset_id, watched, (use <> 'UNKNOWN')::boolean AS use_known, (use = 'UNUSED')::boolean AS unused, (domain <> '')::boolean AS in_domain,
    (importance <> '')::boolean AS rated, (importance IN ('HIGH', 'CRITICAL') OR band = 'HIGH')::boolean AS important,
    (cost IS NOT NULL)::boolean AS priced, (verdict = 'ADVISED')::boolean AS advised
FROM dataset_values WHERE tenant = @tenant AND NOT removed;

-- FactReaders sums up before it follows names, as one name has many rows of usage. A dataset has a row for each name.
-- name: FactReaders :many
SELECT n.dataset_id, reads.anonymous
FROM (
    SELECT u.name_id, bool_or(u.user_name = '')::boolean AS anonymous FROM usage_days u
    WHERE u.tenant = @tenant::tenant AND u.day >= now() - interval '30 days' AND u.reads > 0
    GROUP BY u.name_id
) reads
JOIN names n ON n.tenant = @tenant::tenant AND n.id = reads.name_id;

-- name: FactDecided :many
SELECT dataset_id FROM dataset_decisions WHERE tenant = @tenant AND decided_at >= now() - interval '365 days';

-- name: FactPlanned :many
SELECT DISTINCT n.dataset_id FROM cleanup_items i JOIN names n ON n.tenant = i.tenant AND n.id = i.name_id
WHERE i.tenant = @tenant AND i.open AND i.partition = '';

-- FactLabels finds a label's masking policy as package masking does: the nearest at or above its classification, else
-- that of its level. CLEAR does not pass down to a higher level.
-- name: FactLabels :many
WITH RECURSIVE lineage AS (
    SELECT c.id, c.level, c.id AS at_id, c.level AS at_level, c.parent_id, 0 AS depth FROM classifications c WHERE c.tenant = @tenant::tenant
    UNION ALL
    SELECT lineage.id, lineage.level, above.id, above.level, above.parent_id, lineage.depth + 1
    FROM lineage JOIN classifications above ON above.tenant = @tenant::tenant AND above.id = lineage.parent_id
), terms AS MATERIALIZED (
    SELECT c.id, c.level = ANY (@sensitive::text[]) AS sensitive,
        coalesce(nearest.method, of_level.mask ->> 'method', 'CLEAR') <> 'CLEAR' AS masked, bounded.id IS NOT NULL AS bounded
    FROM classifications c
    LEFT JOIN (
        SELECT DISTINCT ON (x.id) x.id, p.mask ->> 'method' AS method
        FROM lineage x JOIN masking_policies p ON p.tenant = @tenant::tenant AND p.classification_id = x.at_id
        WHERE p.mask ->> 'method' <> 'CLEAR' OR array_position(@levels::text[], x.at_level) >= array_position(@levels::text[], x.level)
        ORDER BY x.id, x.depth
    ) nearest ON nearest.id = c.id
    LEFT JOIN masking_policies of_level ON of_level.tenant = c.tenant AND of_level.level = c.level
    LEFT JOIN (
        SELECT DISTINCT x.id FROM lineage x JOIN retention_bounds b ON b.tenant = @tenant::tenant AND b.classification_id = x.at_id
        WHERE b.min_days > 0 OR b.max_days > 0
    ) bounded ON bounded.id = c.id
    WHERE c.tenant = @tenant::tenant
)
SELECT l.dataset_id, bool_or(l.confirmed)::boolean AS confirmed, bool_or(NOT l.confirmed AND l.origin = 'DETECTED')::boolean AS unreviewed,
    bool_or(terms.sensitive)::boolean AS sensitive, bool_or(terms.sensitive AND NOT terms.masked)::boolean AS unmasked,
    bool_or(terms.sensitive AND NOT terms.bounded)::boolean AS unbounded
FROM dataset_labels l JOIN terms ON terms.id = l.classification_id
WHERE l.tenant = @tenant::tenant
GROUP BY l.dataset_id;

-- name: FactUnsettled :many
SELECT DISTINCT from_id FROM edge_reviews WHERE tenant = @tenant AND NOT settled;

-- name: FactOpenRows :many
SELECT dataset_id FROM open_rows WHERE tenant = @tenant;

-- name: FactMaskedOutputs :many
SELECT DISTINCT n.dataset_id FROM masked_outputs o JOIN names n ON n.tenant = o.tenant AND n.id = o.input_id::name_id
WHERE o.tenant = @tenant AND o.state = 'READY';

-- FactScheduled finds the datasets whose source has had a pass of a schedule that runs by the clock: over its schemas,
-- or over samples of its rows.
-- name: FactScheduled :many
SELECT d.id FROM datasets d
WHERE d.tenant = @tenant::tenant AND d.source_id IN (
    SELECT s.main_id FROM schedules c
    JOIN sources s ON s.tenant = c.tenant AND s.id = c.source_id
    JOIN schedule_runs r ON r.tenant = c.tenant AND r.schedule_id = c.id
    WHERE c.tenant = @tenant::tenant AND NOT c.paused AND c.next_run_at IS NOT NULL
        AND CASE WHEN @samples::boolean THEN c.settings ->> 'kind' LIKE 'sample:%' ELSE c.settings ->> 'kind' NOT LIKE '%:%' END
        AND r.state = 'SUCCEEDED' AND r.ended_at >= @since::timestamptz AND r.request ->> 'dryRun' IS NULL);

-- name: FactGrantsListed :many
SELECT d.id FROM datasets d
WHERE d.tenant = @tenant::tenant AND d.source_id IN (
    SELECT s.source_id FROM access_surveys s
    WHERE s.tenant = @tenant::tenant AND s.collected_at >= now() - interval '1 day' AND cardinality(s.unreached) = 0);

-- FactUnapprovedGrants passes over owners and superusers, whose rights no request can cover.
-- name: FactUnapprovedGrants :many
WITH unapproved AS MATERIALIZED (
    SELECT g.source_id, g.dataset_id, g.databases FROM access_grants g WHERE g.tenant = @tenant::tenant AND NOT g.approved AND g.body ->> 'kind' = 'GRANT'
)
SELECT u.dataset_id::dataset_id AS id FROM unapproved u
UNION
SELECT d.id FROM datasets d
JOIN (SELECT DISTINCT w.source_id, unnest(w.databases) AS database FROM unapproved w) wide
    ON wide.source_id = d.source_id AND wide.database = regexp_replace(d.name, '\.("([^"]|"")*"|[^."]*)$', '')
WHERE d.tenant = @tenant::tenant;

-- name: FactRequests :many
SELECT n.dataset_id, bool_or(r.state = 'REVOCATION_FAILED'
    OR r.state NOT IN ('REJECTED', 'WITHDRAWN', 'EXPIRED', 'REVOKED') AND coalesce(r.expires_at < now() - interval '1 day', false))::boolean AS overdue
FROM access_requests r JOIN names n ON n.tenant = r.tenant AND n.id = r.dataset_id::name_id
WHERE r.tenant = @tenant AND r.granted_at IS NOT NULL
GROUP BY n.dataset_id;

-- name: FactStaleAlerts :many
SELECT DISTINCT n.dataset_id FROM alerts a JOIN names n ON n.tenant = a.tenant AND n.id = a.dataset_id::name_id
WHERE a.tenant = @tenant AND a.acknowledged_at IS NULL AND a.raised_at < now() - interval '7 days';

-- FactRules counts a rule as run if it gave a pass or a failure in the last week, and its latest result is no error.
-- name: FactRules :many
SELECT n.dataset_id, bool_and(r.verdict IN ('PASS', 'FAIL') AND r.checked_at >= now() - interval '7 days')::boolean AS run,
    bool_and(r.verdict = 'PASS' AND r.checked_at >= now() - interval '7 days')::boolean AS passing,
    bool_or(r.dimension = 'TIMELINESS')::boolean AS timeliness
FROM quality_rules r JOIN names n ON n.tenant = r.tenant AND n.id = r.name_id
WHERE r.tenant = @tenant AND r.enabled AND r.removed_at IS NULL
GROUP BY n.dataset_id;

-- name: FactIncidents :many
SELECT n.dataset_id, bool_or(least(i.acknowledged_at, i.closed_at, now()) - i.opened_at > interval '3 days')::boolean AS ignored,
    bool_or(coalesce(i.closed_at, now()) - i.opened_at > interval '7 days')::boolean AS slow, (count(*) > 2)::boolean AS recurring
FROM incidents i JOIN names n ON n.tenant = i.tenant AND n.id = i.name_id
WHERE i.tenant = @tenant AND coalesce(i.closed_at, now()) >= now() - interval '90 days'
GROUP BY n.dataset_id;

-- name: FactTermed :many
SELECT DISTINCT dataset_id FROM term_columns WHERE tenant = @tenant;

-- name: FactInLayer :many
SELECT dataset_id FROM dataset_standings WHERE tenant = @tenant AND layer <> '';

-- name: FactViolations :many
SELECT dataset_id, bool_or(waived_until IS NULL)::boolean AS open, bool_or(waived_until IS NOT NULL)::boolean AS waived
FROM dataset_violations WHERE tenant = @tenant AND severity = 'ERROR' GROUP BY dataset_id;
