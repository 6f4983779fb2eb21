-- NeighborsList gives each dataset's first neighbors in each direction. With a size of 0 it counts all, and lists none.
-- It reads edges from their indexes alone, and a row of edges or datasets only for a filter.
-- name: NeighborsList :many
SELECT q.id::dataset_id AS dataset_id, n.total::bigint AS total, n.neighbors::dataset_id[] AS neighbors
FROM unnest(@datasets::dataset_id[]) AS q (id), LATERAL (
    SELECT count(*) AS total, coalesce(array_agg(n.id) FILTER (WHERE @size::bigint > 0), '{}') AS neighbors
    FROM (
        (SELECT DISTINCT ON (e.to_id) e.to_id AS id FROM edges e
         WHERE @downstream::boolean AND e.tenant = @tenant::tenant AND e.from_id = q.id
           AND e.to_id > @after::dataset_id AND e.to_id <> q.id
           AND e.valid_from <= @at::timestamptz AND (e.valid_to IS NULL OR e.valid_to > @at::timestamptz)
           AND (sqlc.narg(complete)::boolean IS NULL OR sqlc.narg(complete)::boolean = (
               SELECT x.columns_complete FROM edges x WHERE x.tenant = @tenant::tenant AND x.id = e.id))
           AND (@name_part::text = '' OR (
               SELECT strpos(lower(d.name), lower(@name_part::text)) > 0 FROM datasets d
               WHERE d.tenant = @tenant::tenant AND d.id = e.to_id))
         ORDER BY e.to_id LIMIT nullif(@size::bigint, 0))
        UNION
        (SELECT DISTINCT ON (e.from_id) e.from_id AS id FROM edges e
         WHERE @upstream::boolean AND e.tenant = @tenant::tenant AND e.to_id = q.id
           AND e.from_id > @after::dataset_id AND e.from_id <> q.id
           AND e.valid_from <= @at::timestamptz AND (e.valid_to IS NULL OR e.valid_to > @at::timestamptz)
           AND (sqlc.narg(complete)::boolean IS NULL OR sqlc.narg(complete)::boolean = (
               SELECT x.columns_complete FROM edges x WHERE x.tenant = @tenant::tenant AND x.id = e.id))
           AND (@name_part::text = '' OR (
               SELECT strpos(lower(d.name), lower(@name_part::text)) > 0 FROM datasets d
               WHERE d.tenant = @tenant::tenant AND d.id = e.from_id))
         ORDER BY e.from_id LIMIT nullif(@size::bigint, 0))
    ) n
) n;

-- EdgesAmong goes upstream, as few datasets have many inputs. IS TRUE makes the list a hash table instead of a join.
-- name: EdgesAmong :many
SELECT e.id, e.statement_id, e.from_id, e.to_id, e.origin, e.columns_complete, e.valid_from, e.valid_to
FROM unnest(@datasets::dataset_id[]) AS f (id), LATERAL (
    SELECT * FROM edges e
    WHERE e.tenant = @tenant::tenant AND e.to_id = f.id
      AND (e.from_id IN (SELECT unnest(@datasets::dataset_id[]))) IS TRUE
      AND e.valid_from <= @at::timestamptz AND (e.valid_to IS NULL OR e.valid_to > @at::timestamptz)
    ORDER BY e.from_id, e.id LIMIT @size::bigint
) e
ORDER BY e.to_id, e.from_id, e.id LIMIT @size::bigint;
