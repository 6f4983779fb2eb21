-- name: WatchesBehind :many
SELECT c.tenant FROM audit_chains c LEFT JOIN audit_watches w ON w.tenant = c.tenant WHERE c.head_sequence > coalesce(w.judged, 0);

-- name: WatchLock :one
INSERT INTO audit_watches (tenant) VALUES (@tenant) ON CONFLICT (tenant) DO UPDATE SET tenant = excluded.tenant RETURNING judged;

-- name: WatchSave :exec
UPDATE audit_watches SET judged = @judged WHERE tenant = @tenant;

-- name: WatchReads :many
SELECT n.dataset_id, r.actor, r.sequence, r.count, r.at, r.last_at, r.recorded_at, r.columns, (r.details ? 'moreColumns')::boolean AS more_columns
FROM audit_records r
JOIN names n ON n.tenant = r.tenant AND n.id = r.datasets[1]::name_id
WHERE r.tenant = @tenant AND r.sequence > @after::bigint AND r.sequence <= @through::bigint AND r.kind = 'READ' AND NOT r.details ? 'throughView'
ORDER BY r.sequence;

-- name: WatchLabelsPending :one
SELECT EXISTS (SELECT FROM outbox WHERE consumer = 'labeller' AND tenant = @tenant);

-- name: WatchSensitivity :many
SELECT DISTINCT l.dataset_id, l.column_key, c.level
FROM dataset_labels l
JOIN classifications c ON c.tenant = l.tenant AND c.id = l.classification_id
WHERE l.tenant = @tenant AND l.dataset_id = ANY (@datasets::dataset_id[]) AND c.level = ANY (@levels::text[]);

-- name: WatchApprovals :many
SELECT dataset_id, account, columns, valid_from, coalesce(valid_until, '9999-01-01')::timestamptz AS valid_until
FROM approved_access WHERE tenant = @tenant AND dataset_id = ANY (@datasets::dataset_id[]);

-- name: WatchExpected :many
SELECT DISTINCT d.id, e.account
FROM (SELECT unnest(@datasets::dataset_id[]) AS dataset_id, unnest(@accounts::text[]) AS account) subject
JOIN datasets d ON d.tenant = @tenant AND d.id = subject.dataset_id
JOIN expected_readers e ON e.tenant = d.tenant AND e.account = subject.account
JOIN sources s ON s.tenant = e.tenant AND s.id = e.source_id
LEFT JOIN names n ON n.tenant = e.tenant AND n.id = e.dataset_id::name_id
WHERE n.dataset_id = d.id OR e.dataset_id = '00000000-0000-0000-0000-000000000000' AND s.main_id = d.source_id;

-- name: WatchVolumes :many
SELECT subject.dataset_id::dataset_id AS dataset_id, subject.account::text AS account, subject.day::timestamptz AS day,
    coalesce(max(daily.reads) FILTER (WHERE daily.day = subject.day), 0)::bigint AS reads,
    coalesce(max(daily.reads) FILTER (WHERE daily.day < subject.day), 0)::bigint AS usual
FROM (SELECT unnest(@datasets::dataset_id[]) AS dataset_id, unnest(@accounts::text[]) AS account, unnest(@days::timestamptz[]) AS day) subject
CROSS JOIN LATERAL (
    SELECT u.day, sum(u.reads) AS reads FROM names n
    JOIN usage_days u ON u.tenant = n.tenant AND u.name_id = n.id AND u.user_name = subject.account
        AND u.day BETWEEN subject.day - make_interval(secs => @baseline::float8) AND subject.day
    WHERE n.tenant = @tenant AND n.dataset_id = subject.dataset_id
    GROUP BY u.day
) daily
WHERE (
    SELECT true FROM names n
    JOIN usage_days u ON u.tenant = n.tenant AND u.name_id = n.id AND u.day <= subject.day - make_interval(secs => @history::float8)
    WHERE n.tenant = @tenant AND n.dataset_id = subject.dataset_id LIMIT 1)
GROUP BY subject.dataset_id, subject.account, subject.day;

-- name: AlertsLock :many
SELECT * FROM alerts
WHERE tenant = @tenant
    AND (id = ANY (@ids::alert_id[]) OR dataset_id = ANY (@datasets::dataset_id[]) AND acknowledged_at IS NULL AND kind = 'UNAPPROVED_READ')
FOR UPDATE;

-- name: AlertsSave :batchexec
INSERT INTO alerts (tenant, id, kind, dataset_id, account, level, columns, certain, reads, usual, first_at, last_at, raised_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
ON CONFLICT (tenant, id) DO UPDATE SET level = excluded.level, columns = excluded.columns, certain = excluded.certain,
    reads = excluded.reads, first_at = excluded.first_at, last_at = excluded.last_at;

-- name: AlertAcknowledge :exec
UPDATE alerts SET acknowledged_at = @at::timestamptz, acknowledged_by = @author, note = @note
WHERE tenant = @tenant AND id = @id AND acknowledged_at IS NULL;

-- name: AlertsPage :many
SELECT a.* FROM alerts a
WHERE a.tenant = @tenant AND (a.raised_at, a.id) < (@before_time::timestamptz, @before_id::alert_id)
    AND coalesce(sqlc.narg(acknowledged)::boolean = (a.acknowledged_at IS NOT NULL), true)
    AND (sqlc.narg(dataset)::dataset_id IS NULL OR a.dataset_id::name_id IN (
        SELECT n.id FROM names n WHERE n.tenant = @tenant AND n.dataset_id = sqlc.narg(dataset)))
ORDER BY a.raised_at DESC, a.id DESC LIMIT @max_rows::bigint;

-- name: AlertsCount :one
SELECT count(*) FROM alerts a
WHERE a.tenant = @tenant AND coalesce(sqlc.narg(acknowledged)::boolean = (a.acknowledged_at IS NOT NULL), true)
    AND (sqlc.narg(dataset)::dataset_id IS NULL OR a.dataset_id::name_id IN (
        SELECT n.id FROM names n WHERE n.tenant = @tenant AND n.dataset_id = sqlc.narg(dataset)));

-- name: ExpectedReaderSave :execrows
INSERT INTO expected_readers (tenant, account, source_id, dataset_id, reason, author, set_at)
SELECT s.tenant, @account::text, s.id, @dataset_id::dataset_id, @reason::text, @author::text, @set_at::timestamptz
FROM sources s
WHERE s.tenant = @tenant AND s.id = @source_id AND (@dataset_id::dataset_id = '00000000-0000-0000-0000-000000000000' OR EXISTS (
    SELECT FROM names n JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
    WHERE n.tenant = s.tenant AND n.id = (@dataset_id::dataset_id)::name_id AND d.source_id = s.main_id))
ON CONFLICT (tenant, account, source_id, dataset_id) DO UPDATE SET reason = excluded.reason, author = excluded.author, set_at = excluded.set_at;

-- ExpectedReaderDelete follows aliases, as the API shows a reader under the present ids of its source and dataset.
-- name: ExpectedReaderDelete :execrows
DELETE FROM expected_readers e
WHERE e.tenant = @tenant AND e.account = @account
    AND (e.source_id = @source_id OR e.source_id IN (SELECT s.id FROM sources s WHERE s.tenant = @tenant AND s.main_id = @source_id))
    AND (e.dataset_id = @dataset_id OR e.dataset_id::name_id IN (SELECT n.id FROM names n WHERE n.tenant = @tenant AND n.dataset_id = @dataset_id));

-- name: ExpectedReadersPage :many
SELECT * FROM expected_readers
WHERE tenant = @tenant AND (@from_start::boolean OR (account, source_id, dataset_id) > (@account::text, @source_id::source_id, @dataset_id::dataset_id))
ORDER BY account, source_id, dataset_id LIMIT @max_rows::bigint;

-- name: ExpectedReadersCount :one
SELECT count(*) FROM expected_readers WHERE tenant = @tenant;
