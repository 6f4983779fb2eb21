-- CheckScripts takes the tasks with these ids, and the submitted scripts with these names.
-- name: CheckScripts :many
SELECT t.id, t.namespace, t.name, t.kind, d.script::jsonb AS script
FROM (
    SELECT t.* FROM unnest(@ids::task_id[]) AS wanted (id),
        LATERAL (SELECT * FROM tasks t WHERE t.tenant = @tenant::tenant AND t.id = wanted.id OFFSET 0) t
    UNION ALL
    SELECT t.* FROM unnest(@names::text[]) AS wanted (name),
        LATERAL (SELECT * FROM tasks t WHERE t.tenant = @tenant::tenant AND t.name = wanted.name OFFSET 0) t
    WHERE t.kind = 'SCRIPT' AND t.retired_at IS NULL
) t, LATERAL (
    SELECT d.body -> 'script' AS script FROM definitions d
    WHERE d.tenant = @tenant::tenant AND d.task_id = t.id
    ORDER BY d.at DESC, d.id DESC LIMIT 1
) d
WHERE d.script IS NOT NULL
ORDER BY t.namespace, t.name;

-- name: CheckStatements :many
SELECT s.id, s.task_id, s.origin, s.sql, (s.unread OR s.has_errors)::boolean AS unread,
       EXISTS (SELECT FROM claims c WHERE c.tenant = @tenant::tenant AND c.statement_id = s.id AND c.until IS NULL AND c.defines_view OFFSET 0) AS defines_view,
       m.reads::dataset_id[] AS reads, m.writes::dataset_id[] AS writes
FROM unnest(@ids::statement_id[]) AS wanted (id),
     LATERAL (SELECT * FROM statements s WHERE s.tenant = @tenant::tenant AND s.id = wanted.id OFFSET 0) s,
     LATERAL (
         SELECT array_agg(n.dataset_id) FILTER (WHERE m.is_read) AS reads, array_agg(n.dataset_id) FILTER (WHERE m.is_written) AS writes
         FROM mentions m, LATERAL (SELECT n.dataset_id FROM names n WHERE n.tenant = @tenant::tenant AND n.id = m.name_id OFFSET 0) n
         WHERE m.tenant = @tenant::tenant AND m.statement_id = s.id
     ) m
ORDER BY s.id;

-- name: CheckLogged :many
SELECT s.id, s.task_id, s.sql, s.body, s.executions, s.last_seen_at, s.last_user, used.datasets::dataset_id[] AS datasets
FROM (
    SELECT m.statement_id, array_agg(DISTINCT f.id) AS datasets
    FROM unnest(@whole::dataset_id[] || @partly::dataset_id[]) AS f (id),
         LATERAL (SELECT n.id FROM names n WHERE n.tenant = @tenant::tenant AND n.dataset_id = f.id OFFSET 0) n,
         LATERAL (SELECT * FROM logged_mentions m WHERE m.tenant = @tenant::tenant AND m.name_id = n.id OFFSET 0) m
    WHERE f.id = ANY (@whole::dataset_id[]) OR NOT m.complete OR m.columns && @column_keys::text[] OR (m.is_written AND m.columns = '{}')
    GROUP BY m.statement_id
) used, LATERAL (SELECT * FROM logged_statements s WHERE s.tenant = @tenant::tenant AND s.id = used.statement_id OFFSET 0) s
WHERE s.last_seen_at >= @since::timestamptz
ORDER BY s.last_seen_at DESC, s.id
LIMIT @row_limit::bigint;
