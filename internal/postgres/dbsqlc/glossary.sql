-- name: GlossaryLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('headwater glossary ' || @tenant::tenant, 0));

-- name: TermsShowAll :many
SELECT * FROM terms WHERE tenant = @tenant ORDER BY key;

-- name: TermsShow :many
SELECT * FROM terms WHERE tenant = @tenant AND id = ANY (@ids::term_id[]);

-- name: TermsShowNamed :many
SELECT * FROM terms WHERE tenant = @tenant AND key = @key;

-- name: TermsShowChildren :many
SELECT * FROM terms WHERE tenant = @tenant AND parent_id = ANY (@ids::term_id[]) ORDER BY key;

-- name: TermsShowPage :many
SELECT * FROM terms
WHERE tenant = @tenant AND key > @after::text
    AND strpos(lower(concat_ws(chr(10), name, array_to_string(synonyms, chr(10)), definition)), lower(@matching::text)) > 0
ORDER BY key LIMIT @row_limit::bigint;

-- name: TermsCount :one
SELECT count(*) FROM terms
WHERE tenant = @tenant AND strpos(lower(concat_ws(chr(10), name, array_to_string(synonyms, chr(10)), definition)), lower(@matching::text)) > 0;

-- name: TermsSave :batchexec
INSERT INTO terms (tenant, id, key, name, definition, synonyms, parent_id, steward_id) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (tenant, id) DO UPDATE SET key = excluded.key, name = excluded.name, definition = excluded.definition,
    synonyms = excluded.synonyms, parent_id = excluded.parent_id, steward_id = excluded.steward_id;

-- name: TermDelete :exec
DELETE FROM terms WHERE tenant = @tenant AND id = @id;

-- name: TermLinkedNames :many
SELECT DISTINCT name_id FROM term_links WHERE tenant = @tenant AND term_id = ANY (@ids::term_id[]);

-- name: TermLinkAdd :exec
INSERT INTO term_links (tenant, name_id, column_key, term_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING;

-- name: TermLinksRemove :many
DELETE FROM term_links l USING dataset_subjects s
WHERE s.tenant = @tenant::tenant AND s.dataset_id = @dataset_id::dataset_id
    AND l.tenant = s.tenant AND l.name_id = s.name_id AND l.term_id = @term_id::term_id AND l.column_key = ANY (@columns::text[])
RETURNING l.name_id;

-- name: TermLinksShow :many
SELECT dataset_id, column_key, term_id FROM dataset_terms WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]);

-- name: TermColumnPages :many
SELECT ranked.term_id, ranked.id, ranked.name, ranked.column_key FROM (
    SELECT c.term_id, d.id, d.name, c.column_key, row_number() OVER (PARTITION BY c.term_id ORDER BY d.name, d.id, c.column_key) AS place
    FROM term_columns c
    JOIN datasets d ON d.tenant = c.tenant AND d.id = c.dataset_id
    WHERE c.tenant = @tenant::tenant AND c.term_id = ANY (@ids::term_id[])
        AND (d.name, d.id, c.column_key) > (@after_name::text, @after_id::dataset_id, @after_column::text)) ranked
WHERE ranked.place <= @row_limit::bigint
ORDER BY ranked.place;

-- name: TermColumnCounts :many
SELECT term_id, count(*) FROM term_columns WHERE tenant = @tenant AND term_id = ANY (@ids::term_id[]) GROUP BY term_id;
