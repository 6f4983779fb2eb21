-- DatasetSubjectsShow lists the names whose owners and labels these datasets show.
-- name: DatasetSubjectsShow :many
SELECT name_id FROM dataset_subjects WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]);

-- name: DescriptionsShow :many
SELECT dataset_id, column_key, description FROM dataset_descriptions
WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[])
ORDER BY dataset_id, column_key;

-- name: DescriptionAdd :exec
INSERT INTO descriptions (tenant, name_id, column_key, description, set_at)
VALUES (@tenant, @name_id, @column_key, @description, clock_timestamp());

-- name: DescriptionsRemove :exec
DELETE FROM descriptions d USING names n
WHERE n.tenant = @tenant AND n.dataset_id = @dataset_id
    AND d.tenant = n.tenant AND d.name_id = n.id AND d.column_key = ANY (@column_keys::text[]);

-- name: TagsShow :many
SELECT dataset_id, tag FROM dataset_tags WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]);

-- name: TagsAdd :exec
INSERT INTO tags (tenant, name_id, tag)
SELECT @tenant::tenant, @name_id::name_id, unnest(@tags::text[])
ON CONFLICT DO NOTHING;

-- name: TagsRemove :exec
DELETE FROM tags t USING names n
WHERE n.tenant = @tenant AND n.dataset_id = @dataset_id
    AND t.tenant = n.tenant AND t.name_id = n.id AND t.tag = ANY (@tags::text[]);

-- name: LifecyclesShow :many
SELECT dataset_id, stage, retention_days FROM dataset_lifecycles
WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]);

-- name: LifecycleSave :exec
INSERT INTO lifecycles (tenant, name_id, stage, retention_days, set_at)
VALUES (@tenant, @name_id, @stage, @retention_days, clock_timestamp())
ON CONFLICT (tenant, name_id) DO UPDATE
SET stage = excluded.stage, retention_days = excluded.retention_days, set_at = excluded.set_at;
