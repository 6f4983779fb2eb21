-- name: ValueSettingsShow :many
SELECT body FROM value_settings WHERE tenant = @tenant;

-- name: ValueSettingsSave :exec
INSERT INTO value_settings (tenant, body) VALUES (@tenant, @body) ON CONFLICT (tenant) DO UPDATE SET body = excluded.body;

-- ValuePolicyLock makes changes to settings and domains take turns.
-- name: ValuePolicyLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('headwater value policy ' || @tenant::tenant, 0));

-- name: DomainsShow :many
SELECT body FROM domains WHERE tenant = @tenant ORDER BY key;

-- name: DomainSave :exec
INSERT INTO domains (tenant, key, body) VALUES (@tenant, @key, @body) ON CONFLICT (tenant, key) DO UPDATE SET body = excluded.body;

-- name: DomainRemove :execrows
DELETE FROM domains WHERE tenant = @tenant AND key = @key;

-- name: StoragePricesShow :many
SELECT source_id, price FROM storage_prices WHERE tenant = @tenant AND source_id = ANY (@ids::source_id[]);

-- name: StoragePriceSave :exec
INSERT INTO storage_prices (tenant, source_id, price) VALUES (@tenant, @source_id, @price)
ON CONFLICT (tenant, source_id) DO UPDATE SET price = excluded.price;

-- name: StoragePriceRemove :exec
DELETE FROM storage_prices WHERE tenant = @tenant AND source_id = @source_id;

-- name: ImportancesShow :many
SELECT dataset_id, importance FROM dataset_importances WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]);

-- name: ImportanceSave :exec
INSERT INTO importances (tenant, name_id, importance, set_at) VALUES (@tenant, @name_id, @importance, clock_timestamp())
ON CONFLICT (tenant, name_id) DO UPDATE SET importance = excluded.importance, set_at = excluded.set_at;

-- name: ImportancesRemove :exec
DELETE FROM importances i WHERE i.tenant = @tenant::tenant
    AND i.name_id = ANY (ARRAY(SELECT s.name_id FROM dataset_subjects s WHERE s.tenant = @tenant::tenant AND s.dataset_id = @dataset_id::dataset_id));

-- name: ValuationRequest :exec
INSERT INTO valuation_requests (tenant) VALUES (@tenant);

-- name: ValuationsDue :many
SELECT t.name FROM tenants t LEFT JOIN valuations v ON v.tenant = t.name
WHERE coalesce(v.due_at <= now(), true) OR EXISTS (SELECT FROM valuation_requests r WHERE r.tenant = t.name)
ORDER BY v.due_at NULLS FIRST;

-- name: ValuationTryLock :one
SELECT pg_try_advisory_xact_lock(hashtextextended('headwater valuation ' || @tenant::tenant, 0));

-- name: ValuationSave :exec
WITH served AS (DELETE FROM valuation_requests r WHERE r.tenant = @tenant::tenant)
INSERT INTO valuations (tenant, computed_at, due_at, settings) VALUES (@tenant::tenant, @computed_at, @due_at, @settings)
ON CONFLICT (tenant) DO UPDATE SET computed_at = excluded.computed_at, due_at = excluded.due_at, settings = excluded.settings;

-- name: ValuationShow :many
SELECT v.computed_at, v.settings, EXISTS (SELECT FROM valuation_requests r WHERE r.tenant = v.tenant) AS stale
FROM valuations v WHERE v.tenant = @tenant;

-- name: ValuesDelete :exec
DELETE FROM dataset_values WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]);

-- name: StorageDayDelete :exec
DELETE FROM storage_days WHERE tenant = @tenant AND day = @day;

-- name: StorageDaysInsert :copyfrom
INSERT INTO storage_days (tenant, day, owner_id, bytes, unused_bytes, cost) VALUES ($1, $2, $3, $4, $5, $6);

-- name: ValueBandsOutdated :many
SELECT v.dataset_id FROM dataset_values v
LEFT JOIN value_bands b ON b.tenant = v.tenant AND b.dataset_id = v.dataset_id
WHERE v.tenant = @tenant AND v.band <> coalesce(b.band, '')
ORDER BY v.dataset_id;

-- ValueBandsPublish raises the version of each dataset, and marks it for the search copies.
-- name: ValueBandsPublish :exec
WITH published AS (
    INSERT INTO value_bands (tenant, dataset_id, band)
    SELECT v.tenant, v.dataset_id, v.band FROM dataset_values v WHERE v.tenant = @tenant::tenant AND v.dataset_id = ANY (@ids::dataset_id[])
    ON CONFLICT (tenant, dataset_id) DO UPDATE SET band = excluded.band
), touched AS (
    UPDATE datasets d SET version = d.version + 1 WHERE d.tenant = @tenant::tenant AND d.id = ANY (@ids::dataset_id[]) RETURNING d.id
)
INSERT INTO outbox (consumer, tenant, entity_id)
SELECT c.name, @tenant::tenant, touched.id FROM consumers c, touched WHERE c.follows = 'dataset';

-- name: ValuesShow :many
SELECT * FROM dataset_values WHERE tenant = @tenant AND dataset_id = ANY (@ids::dataset_id[]) AND NOT removed;

-- ValuePathsShow follows each dataset's value downstream, towards where it came from.
-- name: ValuePathsShow :many
WITH RECURSIVE step (start_id, origin_id, id, depth) AS (
    SELECT v.dataset_id, v.origin_id, v.via_id, 1 FROM dataset_values v
    WHERE v.tenant = @tenant::tenant AND v.dataset_id = ANY (@ids::dataset_id[]) AND v.via_id IS NOT NULL
    UNION ALL
    SELECT step.start_id, step.origin_id, (SELECT v.via_id FROM dataset_values v WHERE v.tenant = @tenant::tenant AND v.dataset_id = step.id), step.depth + 1
    FROM step WHERE step.id <> step.origin_id AND step.depth < @max_depth::integer
)
SELECT start_id::dataset_id, id::dataset_id FROM step WHERE id IS NOT NULL ORDER BY depth;

-- ValuesPage counts all that match, and so returns a row without an id for an empty page. Ranks ascend, and what has no
-- figure comes last.
-- name: ValuesPage :many
WITH RECURSIVE owner (id) AS (
    SELECT unnest(@owners::owner_id[])
    UNION
    SELECT o.id FROM owner JOIN owners o ON o.tenant = @tenant::tenant AND o.parent_id = owner.id
), matching AS (
    SELECT v.dataset_id, coalesce(sqlc.arg(direction)::float8 * CASE sqlc.arg(order_by)::text
        WHEN 'SCORE' THEN v.score WHEN 'BYTES' THEN v.bytes WHEN 'COST' THEN v.cost ELSE v.freeable_bytes END, 1e300)::float8 AS rank
    FROM dataset_values v
    WHERE v.tenant = @tenant::tenant AND NOT v.removed
        AND (@name_part::text = '' OR v.dataset_id IN (
            SELECT d.id FROM datasets d WHERE d.tenant = @tenant::tenant AND strpos(lower(d.name), lower(@name_part::text)) > 0))
        AND (@sources::source_id[] IS NULL OR v.source_id IN (
            SELECT s.main_id FROM sources s WHERE s.tenant = @tenant::tenant AND s.id = ANY (@sources::source_id[])))
        AND (@owners::owner_id[] IS NULL OR v.owner_id IN (SELECT id FROM owner))
        AND (@domains::text[] IS NULL OR lower(v.domain) IN (SELECT lower(unnest(@domains::text[]))))
        AND (@bands::text[] IS NULL OR v.band = ANY (@bands::text[]))
        AND (@uses::text[] IS NULL OR v.use = ANY (@uses::text[]))
        AND (@verdicts::text[] IS NULL OR v.verdict = ANY (@verdicts::text[]))
        AND (NOT @held::boolean OR v.dataset_id IN (SELECT h.dataset_id FROM dataset_holds h WHERE h.tenant = @tenant::tenant))
        AND (NOT @undecided::boolean OR v.verdict = 'ADVISED' AND (v.dataset_id, v.advised_days) NOT IN (
            SELECT r.dataset_id, r.advised_days FROM dataset_decisions r WHERE r.tenant = @tenant::tenant))
)
SELECT total.count::bigint AS total, coalesce(page.dataset_id, '00000000-0000-0000-0000-000000000000')::dataset_id AS dataset_id, coalesce(page.rank, 0)::float8 AS rank
FROM (SELECT count(*) FROM matching) total
LEFT JOIN (
    SELECT m.dataset_id, m.rank FROM matching m WHERE (m.rank, m.dataset_id) > (@after_rank::float8, @after_id::dataset_id)
    ORDER BY m.rank, m.dataset_id LIMIT @row_limit::bigint
) page ON true
ORDER BY page.rank, page.dataset_id;

-- name: StorageSums :many
SELECT
    coalesce(CASE sqlc.arg(grouping_by)::text WHEN 'OWNER' THEN owner_id::uuid WHEN 'TEAM' THEN team_id::uuid WHEN 'SOURCE' THEN source_id::uuid END,
        '00000000-0000-0000-0000-000000000000')::entity_id AS id,
    (CASE sqlc.arg(grouping_by)::text WHEN 'DOMAIN' THEN domain WHEN 'BAND' THEN band ELSE '' END)::text AS name,
    count(*) AS datasets, count(bytes) AS sized, count(cost) AS priced, count(owner_id) AS owned,
    count(*) FILTER (WHERE use = 'UNUSED') AS unused,
    coalesce(sum(bytes), 0)::bigint AS bytes,
    coalesce(sum(bytes) FILTER (WHERE cost IS NULL), 0)::bigint AS unpriced_bytes,
    coalesce(sum(bytes) FILTER (WHERE owner_id IS NOT NULL), 0)::bigint AS owned_bytes,
    coalesce(sum(bytes) FILTER (WHERE use = 'UNUSED'), 0)::bigint AS unused_bytes,
    coalesce(sum(freeable_bytes) FILTER (WHERE use <> 'UNUSED'), 0)::bigint AS freeable_bytes,
    coalesce(sum(cost), 0)::float8 AS cost,
    coalesce(sum(cost) FILTER (WHERE use = 'UNUSED'), 0)::float8 AS unused_cost
FROM dataset_values WHERE tenant = @tenant AND NOT removed
GROUP BY 1, 2;

-- StorageDaysShow counts an owner with all who are below it today. A day on which they had nothing has zeros.
-- name: StorageDaysShow :many
WITH RECURSIVE owner (id) AS (
    SELECT @owner_id::owner_id
    UNION
    SELECT o.id FROM owner JOIN owners o ON o.tenant = @tenant::tenant AND o.parent_id = owner.id
), days AS (
    SELECT s.day, s.bytes, s.unused_bytes, s.cost, @everybody::boolean OR s.owner_id IN (SELECT id FROM owner) AS counts
    FROM storage_days s WHERE s.tenant = @tenant::tenant AND s.day >= @since
)
SELECT day, coalesce(sum(bytes) FILTER (WHERE counts), 0)::bigint AS bytes,
    coalesce(sum(unused_bytes) FILTER (WHERE counts), 0)::bigint AS unused_bytes,
    count(cost) FILTER (WHERE counts) AS priced, coalesce(sum(cost) FILTER (WHERE counts), 0)::float8 AS cost
FROM days GROUP BY day ORDER BY day;

-- name: FreedDaysShow :many
SELECT date_trunc('day', freed_at, 'UTC')::timestamptz AS day, sum(bytes)::bigint AS bytes
FROM freed_bytes WHERE tenant = @tenant AND freed_at >= @since
GROUP BY 1 ORDER BY 1;
