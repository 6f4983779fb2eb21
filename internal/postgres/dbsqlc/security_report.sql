-- name: ReportLevels :many
SELECT level::text AS level, count(DISTINCT dataset_id) AS datasets,
    count(*) FILTER (WHERE column_key <> '' AND own) AS columns, count(*) FILTER (WHERE column_key <> '' AND NOT own) AS copies
FROM (
    SELECT DISTINCT ON (l.dataset_id, l.column_key) l.dataset_id, l.column_key, c.level, l.origin <> 'INHERITED' AS own
    FROM dataset_labels l
    JOIN classifications c ON c.tenant = l.tenant AND c.id = l.classification_id
    JOIN datasets d ON d.tenant = l.tenant AND d.id = l.dataset_id AND NOT d.merged AND d.presence <> 'REMOVED'
    WHERE l.tenant = @tenant
    ORDER BY l.dataset_id, l.column_key, array_position(@levels::text[], c.level) DESC, l.origin <> 'INHERITED'
) highest
GROUP BY level;

-- ReportDays and ReportActivity must count the same records. An approval counts if it is a person's, on an access request.
-- name: ReportDays :many
SELECT date_trunc('day', at, 'UTC')::timestamptz AS day, kind, sum(count)::bigint AS count
FROM audit_records WHERE tenant = @tenant AND at >= @period_from AND at < @period_to
    AND outcome <> 'FAILED' AND details ->> 'dryRun' IS DISTINCT FROM 'true' AND (kind <> 'APPROVAL' OR channel <> 'SERVER' AND details ? 'request')
GROUP BY 1, 2;

-- name: ReportDatasetNames :many
SELECT n.id, s.name AS source, d.name FROM names n
JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
JOIN sources s ON s.tenant = d.tenant AND s.id = d.source_id
WHERE n.tenant = @tenant AND n.id = ANY (@ids::name_id[]);

-- The queries below return the same columns, those of a securityreport.Entry. An entry without a time has 'epoch'.

-- ReportLabelled has one entry for a column, of its highest classification. If it inherits that, it is a copy.
-- name: ReportLabelled :many
SELECT 'epoch'::timestamptz AS at, ''::text AS who, h.dataset_id, array_remove(ARRAY[h.column_key], '')::text[] AS columns, h.level::text AS level,
    h.classification::text AS what, (CASE WHEN h.inherited THEN concat_ws('.', o.name, h.origin_column) ELSE '' END)::text AS note, 1::bigint AS count,
    count(*) OVER () AS entries, count(*) OVER () AS total
FROM (
    SELECT DISTINCT ON (l.dataset_id, l.column_key) l.dataset_id, d.name, l.column_key, c.level, c.name AS classification,
        l.origin = 'INHERITED' AS inherited, l.origin_id, l.origin_column
    FROM dataset_labels l
    JOIN classifications c ON c.tenant = l.tenant AND c.id = l.classification_id AND c.level = ANY (@levels::text[])
    JOIN datasets d ON d.tenant = l.tenant AND d.id = l.dataset_id AND NOT d.merged AND d.presence <> 'REMOVED'
    WHERE l.tenant = @tenant
    ORDER BY l.dataset_id, l.column_key, array_position(@levels::text[], c.level) DESC, l.origin <> 'INHERITED', c.name
) h
LEFT JOIN datasets o ON o.tenant = @tenant AND o.id = h.origin_id
WHERE h.inherited = @copies::boolean
ORDER BY array_position(@levels::text[], h.level) DESC, h.name, h.dataset_id, h.column_key LIMIT @max_rows::bigint;

-- ReportRequests lists the requests that were made in a period, or the access that ended in it.
-- name: ReportRequests :many
SELECT (CASE WHEN @ended::boolean THEN ended_at ELSE created_at END)::timestamptz AS at, requester AS who, dataset_id,
    coalesce(columns, '{}')::text[] AS columns, level, state AS what, account AS note, 1::bigint AS count,
    count(*) OVER () AS entries, count(*) OVER () AS total
FROM access_requests
WHERE tenant = @tenant AND CASE
    WHEN @ended::boolean THEN granted_at IS NOT NULL AND ended_at >= @period_from::timestamptz AND ended_at < @period_to::timestamptz
    ELSE created_at >= @period_from::timestamptz AND created_at < @period_to::timestamptz END
ORDER BY 1 DESC, id LIMIT @max_rows::bigint;

-- name: ReportUnapprovedGrants :many
SELECT 'epoch'::timestamptz AS at,
    (CASE WHEN g.body ? 'everyone' THEN 'PUBLIC' ELSE concat_ws('@', g.body #>> '{grantee,name}', g.body #>> '{grantee,host}') END)::text AS who, g.dataset_id,
    ARRAY(SELECT jsonb_array_elements_text(g.body -> 'columns'))::text[] AS columns, coalesce(g.body ->> 'level', '')::text AS level,
    coalesce(g.body ->> 'kind', '')::text AS what,
    concat_ws(': ', s.name, nullif(concat_ws('.', g.body ->> 'database', g.body ->> 'schema', g.body ->> 'table'), ''))::text AS note,
    1::bigint AS count, count(*) OVER () AS entries, count(*) OVER () AS total
FROM access_grants g
JOIN sources s ON s.tenant = g.tenant AND s.id = g.source_id
WHERE g.tenant = @tenant AND NOT g.approved
ORDER BY g.rank, g.id LIMIT @max_rows::bigint;

-- ReportActivity sums the records of one kind by who did what to which dataset.
-- name: ReportActivity :many
SELECT max(last_at)::timestamptz AS at, actor AS who, coalesce(datasets[1], '00000000-0000-0000-0000-000000000000')::dataset_id AS dataset_id,
    '{}'::text[] AS columns, ''::text AS level, action AS what,
    (CASE WHEN kind = 'DENIAL' THEN coalesce(details ->> 'reason', '') ELSE coalesce(details ->> 'account', '') END)::text AS note,
    sum(count)::bigint AS count, count(*) OVER () AS entries, (sum(sum(count)) OVER ())::bigint AS total
FROM audit_records
WHERE tenant = @tenant AND kind = @kind AND at >= @period_from AND at < @period_to
    AND outcome <> 'FAILED' AND (kind <> 'APPROVAL' OR channel <> 'SERVER' AND details ? 'request')
GROUP BY 2, 3, 6, 7
ORDER BY 8 DESC, 1 DESC, 2, 3, 6, 7 LIMIT @max_rows::bigint;

-- ReportReads sums the reads that reached, or may have reached, what is sensitive now.
-- name: ReportReads :many
WITH sensitive AS (
    SELECT l.dataset_id, array_agg(l.column_key) AS keys
    FROM dataset_labels l
    JOIN classifications c ON c.tenant = l.tenant AND c.id = l.classification_id AND c.level = ANY (@levels::text[])
    WHERE l.tenant = @tenant GROUP BY l.dataset_id
)
SELECT max(r.last_at)::timestamptz AS at, r.actor AS who, n.dataset_id, '{}'::text[] AS columns, ''::text AS level,
    (CASE WHEN r.details ? 'throughView' THEN 'THROUGH_VIEW' ELSE 'DIRECT' END)::text AS what, ''::text AS note,
    sum(r.count)::bigint AS count, count(*) OVER () AS entries, (sum(sum(r.count)) OVER ())::bigint AS total
FROM audit_records r
JOIN names n ON n.tenant = r.tenant AND n.id = r.datasets[1]::name_id
JOIN sensitive s ON s.dataset_id = n.dataset_id AND (s.keys && (r.columns || ''::text) OR r.details ? 'moreColumns')
WHERE r.tenant = @tenant AND r.kind = 'READ' AND r.at >= @period_from AND r.at < @period_to
GROUP BY 2, 3, 6
ORDER BY 8 DESC, 2, 3, 6 LIMIT @max_rows::bigint;

-- name: ReportAlerts :many
SELECT last_at AS at, account AS who, dataset_id, columns, level, kind AS what, acknowledged_by AS note, reads AS count,
    count(*) OVER () AS entries, count(*) OVER () AS total
FROM alerts WHERE tenant = @tenant AND last_at >= @period_from AND first_at < @period_to
ORDER BY acknowledged_at IS NOT NULL, last_at DESC, id LIMIT @max_rows::bigint;
