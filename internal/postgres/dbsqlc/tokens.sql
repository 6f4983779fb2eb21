-- TokenSave leaves a token alone whose secret is the same, so a restart keeps the admin token's history.
-- name: TokenSave :exec
INSERT INTO tokens (tenant, id, hash, user_id, name, kind, scopes, created_by, makers, created_at, expires_at)
VALUES (@tenant, @id, @hash, @user_id, @name, @kind, @scopes, @created_by, @makers, @created_at, @expires_at)
ON CONFLICT (tenant, id) DO UPDATE
SET hash = excluded.hash, created_by = excluded.created_by, created_at = excluded.created_at, last_used_at = NULL
WHERE tokens.hash <> excluded.hash;

-- name: TokenByHash :one
SELECT sqlc.embed(t), sqlc.embed(u) FROM tokens t JOIN users u ON u.tenant = t.tenant AND u.id = t.user_id WHERE t.hash = @hash;

-- name: TokenByID :one
SELECT sqlc.embed(t), u.name AS holder FROM tokens t JOIN users u ON u.tenant = t.tenant AND u.id = t.user_id
WHERE t.tenant = @tenant AND t.id = @id;

-- name: TokenTouch :exec
UPDATE tokens SET last_used_at = @at::timestamptz WHERE tenant = @tenant AND id = @id;

-- name: TokenRevoke :exec
UPDATE tokens SET revoked_at = @at::timestamptz WHERE tenant = @tenant AND id = @id;

-- SessionsTrim deletes a user's sessions that have expired, and all but the newest of the others.
-- name: SessionsTrim :exec
DELETE FROM tokens t
WHERE t.tenant = @tenant AND t.user_id = @user_id AND t.kind = 'SESSION' AND t.id NOT IN (
    SELECT s.id FROM tokens s
    WHERE s.tenant = @tenant AND s.user_id = @user_id AND s.kind = 'SESSION' AND s.expires_at > now()
    ORDER BY s.created_at DESC
    LIMIT @keep::bigint);

-- name: TokenPage :many
SELECT sqlc.embed(t), u.name AS holder FROM tokens t JOIN users u ON u.tenant = t.tenant AND u.id = t.user_id
WHERE t.tenant = @tenant AND (sqlc.narg(user_id)::user_id IS NULL OR t.user_id = sqlc.narg(user_id)::user_id)
    AND (NOT @active::boolean OR t.revoked_at IS NULL AND coalesce(t.expires_at > now(), true))
    AND (sqlc.narg(before_time)::timestamptz IS NULL OR (t.created_at, t.id) < (sqlc.narg(before_time)::timestamptz, @before_id::token_id))
ORDER BY t.created_at DESC, t.id DESC
LIMIT @row_limit::bigint;

-- name: TokenCount :one
SELECT count(*) FROM tokens t
WHERE t.tenant = @tenant AND (sqlc.narg(user_id)::user_id IS NULL OR t.user_id = sqlc.narg(user_id)::user_id)
    AND (NOT @active::boolean OR t.revoked_at IS NULL AND coalesce(t.expires_at > now(), true));
