-- name: TenantAdd :execrows
INSERT INTO tenants (name, created_at) VALUES (@name, @created_at) ON CONFLICT DO NOTHING;

-- name: TenantByName :one
SELECT * FROM tenants WHERE name = @name;

-- name: TenantPage :many
SELECT * FROM tenants WHERE name > @after ORDER BY name LIMIT @row_limit::bigint;

-- name: TenantCount :one
SELECT count(*) FROM tenants;

-- UsersLock orders the changes to one tenant's users and tokens. Writes to its catalog neither wait for it nor hold it up.
-- name: UsersLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('headwater users ' || @tenant::tenant, 0));

-- name: UserByID :one
SELECT * FROM users WHERE tenant = @tenant AND id = @id;

-- name: UserBySubject :one
SELECT * FROM users WHERE tenant = @tenant AND issuer = @issuer AND subject = @subject AND subject <> '';

-- name: UserSave :exec
INSERT INTO users (tenant, id, name, display_name, kind, roles, owner_ids, disabled, created_at, issuer, subject, provider_roles, vouched_at)
VALUES (@tenant, @id, @name, @display_name, @kind, @roles, @owner_ids, @disabled, @created_at, @issuer, @subject, @provider_roles, @vouched_at)
ON CONFLICT (tenant, id) DO UPDATE
SET display_name = excluded.display_name, roles = excluded.roles, owner_ids = excluded.owner_ids, disabled = excluded.disabled,
    provider_roles = excluded.provider_roles, vouched_at = excluded.vouched_at;

-- name: UserPage :many
SELECT * FROM users
WHERE tenant = @tenant AND name > @after::text
    AND (strpos(lower(name), lower(@name_part::text)) > 0 OR strpos(lower(display_name), lower(@name_part::text)) > 0)
ORDER BY name
LIMIT @row_limit::bigint;

-- name: UserCount :one
SELECT count(*) FROM users
WHERE tenant = @tenant AND (strpos(lower(name), lower(@name_part::text)) > 0 OR strpos(lower(display_name), lower(@name_part::text)) > 0);

-- OwnedAmong returns the datasets and tasks over which these owners, or any above them, have an owner's rights.
-- A person who has left gives none.
-- name: OwnedAmong :many
WITH RECURSIVE acted_for AS (
    SELECT o.id, o.parent_id FROM owners o WHERE o.tenant = @tenant::tenant AND o.id = ANY (@owner_ids::owner_id[])
        AND (o.kind <> 'PERSON' OR o.left_at IS NULL OR o.left_at > now())
    UNION
    SELECT above.id, above.parent_id FROM acted_for JOIN owners above ON above.tenant = @tenant::tenant AND above.id = acted_for.parent_id
)
SELECT d.dataset_id::entity_id AS id FROM dataset_ownerships d
WHERE d.tenant = @tenant::tenant AND d.dataset_id = ANY (@dataset_ids::dataset_id[])
    AND d.gives_rights AND d.owner_id IN (SELECT a.id FROM acted_for a)
UNION
SELECT t.id::entity_id FROM tasks t JOIN ownerships s ON s.tenant = t.tenant AND s.subject_id = t.id
WHERE t.tenant = @tenant::tenant AND t.id = ANY (@task_ids::task_id[])
    AND s.origin = 'MANUAL' AND s.owner_id IN (SELECT a.id FROM acted_for a);
