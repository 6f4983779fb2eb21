-- LabellerMark, like the other marks here, costs a tenant without classifications one probe. The first classification
-- is written alone, so no write misses it.
-- name: LabellerMark :exec
INSERT INTO outbox (consumer, tenant, entity_id)
SELECT 'labeller', @tenant::tenant, changed.id FROM (
    SELECT unnest(@ids::dataset_id[])::uuid AS id
    UNION
    SELECT s.dataset_id::uuid FROM dataset_subjects s WHERE s.tenant = @tenant::tenant AND s.name_id = ANY (@shown_by::name_id[])
) changed
WHERE EXISTS (SELECT FROM classifications WHERE tenant = @tenant::tenant);

-- name: LabellerMarkSource :exec
INSERT INTO outbox (consumer, tenant, entity_id)
SELECT 'labeller', d.tenant, d.id::uuid FROM datasets d
WHERE d.tenant = @tenant::tenant AND d.source_id = @source_id AND EXISTS (SELECT FROM classifications WHERE tenant = @tenant::tenant);

-- name: LabellerMarkAll :exec
INSERT INTO outbox (consumer, tenant, entity_id)
SELECT 'labeller', d.tenant, d.id::uuid FROM datasets d WHERE d.tenant = @tenant AND NOT d.merged;

-- name: LabellerLock :exec
SELECT lock_labels(@tenant::tenant);

-- name: LabellerEdgesFrom :many
SELECT e.id, e.from_id, e.to_id, e.columns, e.valid_to
FROM unnest(@ids::dataset_id[]) AS f (id),
    LATERAL (SELECT * FROM edges e WHERE e.tenant = @tenant::tenant AND e.from_id = f.id OFFSET 0) e;

-- LabellerEdgesInto looks up what a statement writes only where an edge has closed, as it matters nowhere else.
-- name: LabellerEdgesInto :many
SELECT e.id, e.task_id, e.statement_id, e.from_id, e.to_id, e.origin, e.columns, e.columns_complete, e.valid_from, e.valid_to,
    (CASE WHEN e.any_closed THEN ARRAY(
        SELECT unnest(m.columns) FROM names n
        JOIN mentions m ON m.tenant = n.tenant AND m.name_id = n.id AND m.statement_id = e.statement_id
        WHERE n.tenant = @tenant::tenant AND n.dataset_id = e.to_id AND m.is_written AND NOT m.is_read) END)::text[] AS written,
    (CASE WHEN e.any_closed THEN (
        SELECT s.platform FROM datasets d JOIN sources s ON s.tenant = d.tenant AND s.id = d.source_id
        WHERE d.tenant = @tenant::tenant AND d.id = e.to_id) ELSE '' END)::text AS platform
FROM unnest(@ids::dataset_id[]) AS t (id), LATERAL (
    SELECT e.*, bool_or(e.valid_to IS NOT NULL) OVER () AS any_closed FROM edges e
    WHERE e.tenant = @tenant::tenant AND e.to_id = t.id) e;

-- LabellerSetLabels puts them in the order of LabelsShow.
-- name: LabellerSetLabels :many
SELECT s.dataset_id, l.column_key, l.classification_id, l.author
FROM dataset_subjects s
JOIN labels l ON l.tenant = s.tenant AND l.name_id = s.name_id
WHERE s.tenant = @tenant AND s.dataset_id = ANY (@ids::dataset_id[])
ORDER BY l.origin <> 'MANUAL', l.set_at, l.author;

-- name: HeldLabelsShow :many
SELECT sqlc.embed(held_labels) FROM unnest(@ids::dataset_id[]) AS wanted (id),
    LATERAL (SELECT * FROM held_labels h WHERE h.tenant = @tenant::tenant AND h.dataset_id = wanted.id OFFSET 0) held_labels;

-- HeldLabelsAncestry lists the inherited labels of these datasets, and those that they came through.
-- name: HeldLabelsAncestry :many
WITH RECURSIVE step AS (
    SELECT h.dataset_id, h.column_key, h.classification_id, h.depth, h.from_id, h.from_column, h.edge_id, h.edge_kind
    FROM held_labels h WHERE h.tenant = @tenant::tenant AND h.dataset_id = ANY (@ids::dataset_id[]) AND h.depth > 0
    UNION
    SELECT h.dataset_id, h.column_key, h.classification_id, h.depth, h.from_id, h.from_column, h.edge_id, h.edge_kind
    FROM step, LATERAL (
        SELECT * FROM held_labels h
        WHERE h.tenant = @tenant::tenant AND h.dataset_id = step.from_id AND h.column_key = step.from_column
            AND h.classification_id = step.classification_id AND h.depth > 0 OFFSET 0) h
)
SELECT * FROM step;

-- name: HeldLabelsInsert :copyfrom
INSERT INTO held_labels (
    tenant, dataset_id, column_key, classification_id, confirmed, author, basis, matched, sampled, depth,
    origin_id, origin_column, from_id, from_column, edge_id, edge_kind
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16);

-- name: HeldLabelsUpdate :batchexec
UPDATE held_labels SET confirmed = $5, author = $6, basis = $7, matched = $8, sampled = $9, depth = $10,
    origin_id = $11, origin_column = $12, from_id = $13, from_column = $14, edge_id = $15, edge_kind = $16
WHERE tenant = $1 AND dataset_id = $2 AND column_key = $3 AND classification_id = $4;

-- name: HeldLabelsDelete :exec
DELETE FROM held_labels WHERE ctid = ANY (ARRAY(
    SELECT h.ctid FROM (
        SELECT unnest(@ids::dataset_id[]) AS id, unnest(@column_keys::text[]) AS key, unnest(@classifications::classification_id[]) AS class
    ) gone, LATERAL (
        SELECT x.ctid FROM held_labels x
        WHERE x.tenant = @tenant::tenant AND x.dataset_id = gone.id AND x.column_key = gone.key AND x.classification_id = gone.class
        OFFSET 0) h));

-- LabellerTouch is DatasetsTouch for what hangs on datasets themselves.
-- name: LabellerTouch :exec
WITH touched AS (
    UPDATE datasets d SET version = d.version + 1 WHERE d.tenant = @tenant::tenant AND d.id = ANY (@ids::dataset_id[]) RETURNING d.id
)
INSERT INTO outbox (consumer, tenant, entity_id)
SELECT c.name, @tenant::tenant, touched.id FROM consumers c, touched WHERE c.follows = 'dataset';
