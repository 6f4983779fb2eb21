-- name: ConnectionsBySource :many
SELECT * FROM source_connections WHERE tenant = @tenant AND source_id = ANY (@ids::source_id[]) ORDER BY use;

-- name: ConnectionSave :exec
INSERT INTO connections (tenant, source_id, use, address, set_by) VALUES (@tenant, @source_id, @use, @address, @set_by)
ON CONFLICT (tenant, source_id, use) DO UPDATE SET address = excluded.address, set_by = excluded.set_by, set_at = now();

-- ConnectionDelete takes those of the source's aliases too, which would otherwise step in.
-- name: ConnectionDelete :exec
DELETE FROM connections c USING sources s
WHERE c.tenant = @tenant AND c.use = @use AND s.tenant = c.tenant AND s.id = c.source_id AND s.main_id = @main_id;
