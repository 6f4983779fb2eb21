-- MarksInsert tells every consumer of this kind of entity that these have changed.
-- name: MarksInsert :exec
INSERT INTO outbox (consumer, tenant, entity_id)
SELECT c.name, @tenant::tenant, changed.id
FROM consumers c, unnest(@ids::entity_id[]) AS changed (id)
WHERE c.follows = @follows;

-- DatasetsTouch raises the version of each dataset that shows what hangs on one of these names, and marks it.
-- An array is made once. For a tenant that the statistics do not know yet, a join would lock all rows again for each.
-- name: DatasetsTouch :exec
WITH touched AS (
    UPDATE datasets d SET version = d.version + 1
    WHERE d.tenant = @tenant::tenant AND d.id = ANY (ARRAY(
        SELECT l.id FROM datasets l
        WHERE l.tenant = @tenant::tenant AND l.id = ANY (ARRAY(
            SELECT s.dataset_id FROM dataset_subjects s
            WHERE s.tenant = @tenant::tenant AND s.name_id = ANY (@names::name_id[])))
        ORDER BY l.id FOR NO KEY UPDATE))
    RETURNING d.id
)
INSERT INTO outbox (consumer, tenant, entity_id)
SELECT c.name, @tenant::tenant, touched.id FROM consumers c, touched WHERE c.follows = 'dataset';
