-- name: StandardsShow :many
SELECT body, revision FROM standards WHERE tenant = @tenant;

-- name: StandardsSave :exec
INSERT INTO standards (tenant, body, revision) VALUES (@tenant, @body, 1)
ON CONFLICT (tenant) DO UPDATE SET body = excluded.body, revision = standards.revision + 1;

-- name: StandardsRevise :exec
UPDATE standards SET revision = revision + 1 WHERE tenant = @tenant;

-- name: FieldLinkAdd :exec
INSERT INTO field_links (tenant, name_id, column_key, field_key, set_at) VALUES ($1, $2, $3, $4, now());

-- name: FieldLinksRemove :exec
DELETE FROM field_links l USING dataset_subjects s
WHERE s.tenant = @tenant::tenant AND s.dataset_id = @dataset_id::dataset_id
    AND l.tenant = s.tenant AND l.name_id = s.name_id AND l.column_key = ANY (@columns::text[]);

-- name: FieldLinksShow :many
SELECT l.dataset_id, l.column_key, l.field_key FROM dataset_field_links l
WHERE l.tenant = @tenant::tenant AND l.dataset_id = ANY (@ids::dataset_id[]) AND EXISTS (SELECT FROM field_links WHERE tenant = @tenant::tenant);

-- name: FieldColumnPages :many
SELECT ranked.field_key, ranked.id, ranked.name, ranked.column_key FROM (
    SELECT c.field_key, d.id, d.name, c.column_key, row_number() OVER (PARTITION BY c.field_key ORDER BY d.name, d.id, c.column_key) AS place
    FROM field_columns c
    JOIN datasets d ON d.tenant = c.tenant AND d.id = c.dataset_id
    WHERE c.tenant = @tenant::tenant AND c.field_key = ANY (@keys::text[])
        AND (d.name, d.id, c.column_key) > (@after_name::text, @after_id::dataset_id, @after_column::text)) ranked
WHERE ranked.place <= @row_limit::bigint
ORDER BY ranked.place;

-- name: FieldColumnCounts :many
SELECT field_key, count(*) FROM field_columns WHERE tenant = @tenant AND field_key = ANY (@keys::text[]) GROUP BY field_key;

-- name: ViolationsShow :many
SELECT * FROM dataset_violations WHERE tenant = @tenant AND id = ANY (@ids::violation_id[]);

-- name: WaiversAdd :exec
INSERT INTO waivers (tenant, name_id, kind, column_key, input_id, reason, author, set_at, until)
SELECT v.tenant, v.dataset_id::name_id, v.kind, v.column_key, v.input_id::name_id, @reason::text, @author::text, now(), @until::timestamptz
FROM violations v WHERE v.tenant = @tenant::tenant AND v.id = ANY (@ids::violation_id[])
ON CONFLICT (tenant, name_id, kind, column_key, input_id)
DO UPDATE SET reason = excluded.reason, author = excluded.author, set_at = excluded.set_at, until = excluded.until;

-- name: WaiversRemove :exec
DELETE FROM waivers w USING violations v, names n
WHERE v.tenant = @tenant::tenant AND v.id = ANY (@ids::violation_id[]) AND n.tenant = v.tenant AND n.dataset_id = v.dataset_id
    AND w.tenant = n.tenant AND w.name_id = n.id AND w.kind = v.kind AND w.column_key = v.column_key
    AND v.input_id = coalesce((SELECT i.dataset_id FROM names i WHERE i.tenant = w.tenant AND i.id = w.input_id), w.input_id::dataset_id);

-- name: ViolationDaysShow :many
SELECT day, errors, warnings, waived FROM violation_days WHERE tenant = @tenant AND day >= @since ORDER BY day;

-- name: ViolationsCount :one
SELECT count(*) FILTER (WHERE waived_until IS NULL AND severity = 'ERROR') AS errors,
    count(*) FILTER (WHERE waived_until IS NULL AND severity = 'WARNING') AS warnings, count(waived_until) AS waived
FROM dataset_violations WHERE tenant = @tenant;

-- name: ViolationDaySave :exec
INSERT INTO violation_days (tenant, day, errors, warnings, waived) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (tenant, day) DO UPDATE SET errors = excluded.errors, warnings = excluded.warnings, waived = excluded.waived;
