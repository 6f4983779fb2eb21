-- name: AuditInboxAdd :exec
INSERT INTO audit_inbox (tenant, event) SELECT @tenant::tenant, unnest(@events::jsonb[]);
