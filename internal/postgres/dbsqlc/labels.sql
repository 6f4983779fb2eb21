-- ClassificationsShow lists these classifications, or all of them.
-- name: ClassificationsShow :many
SELECT * FROM classifications
WHERE tenant = @tenant AND (@every::boolean OR id = ANY (@ids::classification_id[]))
ORDER BY name;

-- name: ClassificationSave :exec
INSERT INTO classifications (tenant, id, name, description, level, parent_id, detector, name_pattern, value_pattern)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT (tenant, id) DO UPDATE SET
    description = excluded.description, level = excluded.level, parent_id = excluded.parent_id,
    detector = excluded.detector, name_pattern = excluded.name_pattern, value_pattern = excluded.value_pattern;

-- ClassificationUnhold goes before ClassificationDelete, so that the change feed can still name what was taken off.
-- name: ClassificationUnhold :exec
DELETE FROM held_labels WHERE tenant = @tenant AND classification_id = @id;

-- name: ClassificationDelete :exec
WITH rulings AS (DELETE FROM label_rulings r WHERE r.tenant = @tenant AND r.classification_id = @id),
    findings AS (DELETE FROM sample_findings f WHERE f.tenant = @tenant AND f.classification_id = @id)
DELETE FROM classifications c WHERE c.tenant = @tenant AND c.id = @id;

-- name: ClassificationDatasets :many
SELECT DISTINCT dataset_id FROM dataset_labels
WHERE tenant = @tenant AND classification_id = @id AND (NOT @only_set::boolean OR confirmed AND origin <> 'INHERITED')
ORDER BY dataset_id;

-- name: LevelNamesShow :many
SELECT level, name FROM level_names WHERE tenant = @tenant;

-- name: LevelNameSave :exec
INSERT INTO level_names (tenant, level, name) VALUES ($1, $2, $3) ON CONFLICT (tenant, level) DO UPDATE SET name = excluded.name;

-- name: LevelNameDelete :exec
DELETE FROM level_names WHERE tenant = $1 AND level = $2;

-- LabelsShow puts the label with the best standing first, where a column has a classification in several ways.
-- name: LabelsShow :many
SELECT l.dataset_id, l.column_key, l.origin, l.confirmed, l.author, l.set_at, l.basis, l.matched, l.sampled,
    l.origin_id, l.origin_column, sqlc.embed(c)
FROM dataset_labels l
JOIN classifications c ON c.tenant = l.tenant AND c.id = l.classification_id
WHERE l.tenant = @tenant AND l.dataset_id = ANY (@ids::dataset_id[])
ORDER BY c.name, NOT l.confirmed, l.origin = 'INHERITED', l.origin <> 'MANUAL', l.set_at, l.author;

-- name: LabelAdd :exec
INSERT INTO labels (tenant, name_id, column_key, classification_id, origin, author, basis, matched, sampled, set_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, now())
ON CONFLICT DO NOTHING;

-- name: LabelsRemove :many
DELETE FROM labels
WHERE tenant = @tenant AND name_id = ANY (@names::name_id[]) AND classification_id = @classification_id
    AND column_key = ANY (@column_keys::text[]) AND origin = ANY (@origins::text[])
RETURNING name_id;

-- LabelSharers lists the datasets that show what hangs on any name whose labels this one shows.
-- name: LabelSharers :many
SELECT DISTINCT s.dataset_id FROM dataset_subjects s
WHERE s.tenant = @tenant AND s.name_id = ANY (ARRAY(
    SELECT own.name_id FROM dataset_subjects own WHERE own.tenant = @tenant AND own.dataset_id = @id));

-- name: RulingsShow :many
SELECT s.dataset_id, r.column_key, r.classification_id, r.kind, r.reason, r.author, r.set_at, (
    SELECT source.platform FROM datasets d JOIN sources source ON source.tenant = d.tenant AND source.id = d.source_id
    WHERE d.tenant = s.tenant AND d.id = s.dataset_id)::text AS platform
FROM dataset_subjects s
JOIN label_rulings r ON r.tenant = s.tenant AND r.name_id = s.name_id
WHERE s.tenant = @tenant::tenant AND s.dataset_id = ANY (@ids::dataset_id[])
    AND EXISTS (SELECT FROM label_rulings WHERE tenant = @tenant::tenant)
ORDER BY r.set_at DESC, r.classification_id, r.kind;

-- name: RulingSave :exec
INSERT INTO label_rulings AS r (tenant, name_id, column_key, classification_id, kind, reason, author, set_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, now())
ON CONFLICT (tenant, name_id, column_key, classification_id, kind) DO UPDATE
SET reason = excluded.reason, author = excluded.author, set_at = excluded.set_at
WHERE r.reason <> excluded.reason;

-- name: RulingsRemove :exec
DELETE FROM label_rulings
WHERE tenant = @tenant AND name_id = ANY (@names::name_id[]) AND classification_id = @classification_id
    AND column_key = ANY (@column_keys::text[]) AND kind = @kind;

-- name: FindingsShow :many
SELECT s.dataset_id, f.column_key, f.classification_id, f.matched, f.sampled
FROM dataset_subjects s
JOIN sample_findings f ON f.tenant = s.tenant AND f.name_id = s.name_id
WHERE s.tenant = @tenant::tenant AND s.dataset_id = ANY (@ids::dataset_id[])
    AND EXISTS (SELECT FROM sample_findings WHERE tenant = @tenant::tenant)
ORDER BY f.sampled, f.matched;

-- name: FindingsSave :batchexec
INSERT INTO sample_findings (tenant, name_id, column_key, classification_id, matched, sampled) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (tenant, name_id, column_key, classification_id) DO UPDATE SET matched = excluded.matched, sampled = excluded.sampled;

-- name: FindingsForget :exec
DELETE FROM sample_findings WHERE tenant = $1 AND classification_id = $2;

-- SampleTables lists the stored tables of a source, which may be named by an alias.
-- name: SampleTables :many
SELECT d.id FROM datasets d
WHERE d.tenant = @tenant AND d.source_id = (SELECT s.main_id FROM sources s WHERE s.tenant = @tenant AND s.id = @source_id)
    AND NOT d.merged AND d.presence = 'PRESENT' AND d.kind IN ('TABLE', 'MATERIALIZED_VIEW')
ORDER BY d.name;

-- name: DetectionsPage :many
SELECT dataset_id, column_key, classification_id FROM held_labels
WHERE tenant = @tenant AND depth = 0 AND NOT confirmed
    AND (dataset_id, column_key, classification_id) > (@after_dataset::dataset_id, @after_column::text, @after_classification::classification_id)
ORDER BY dataset_id, column_key, classification_id LIMIT @max_rows::bigint;

-- name: DetectionsCount :one
SELECT count(*) FROM held_labels WHERE tenant = @tenant AND depth = 0 AND NOT confirmed;

-- name: EdgeReviewsPage :many
SELECT * FROM edge_reviews
WHERE tenant = @tenant AND settled = @settled AND edge_id > @after ORDER BY edge_id LIMIT @max_rows::bigint;

-- name: EdgeReviewsCount :one
SELECT count(*) FROM edge_reviews WHERE tenant = @tenant AND settled = @settled;

-- name: EdgeReviewShow :many
SELECT * FROM edge_reviews WHERE tenant = @tenant AND edge_id = @id;

-- name: EdgeSettle :exec
INSERT INTO edge_settlements (tenant, statement_id, from_name, to_name, classifications, note, author, set_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, clock_timestamp());

-- name: EdgeUnsettle :exec
DELETE FROM edge_settlements x USING names f, names t
WHERE x.tenant = @tenant AND x.statement_id = @statement_id
    AND f.tenant = x.tenant AND f.id = x.from_name AND f.dataset_id = @from_id
    AND t.tenant = x.tenant AND t.id = x.to_name AND t.dataset_id = @to_id;
