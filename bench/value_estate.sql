-- An estate of :size datasets in ten layers, for the value benchmark. Dataset i has the id md5(i). Each statement fills
-- one table, and they may run in any order. Tables are listed largest first.

-- Eight rows a dataset: all are written on some days, and a quarter are read on others, by 500 accounts.
INSERT INTO usage_days (tenant, name_id, day, feed_id, user_name, reads, writes, uncertain, unbounded, piped, columns, ages)
SELECT 'default', id, date_trunc('day', now(), 'UTC') - (1 + n * 4 + i % 4) * interval '24 hours', :feed,
    CASE WHEN n < 4 THEN 'etl' ELSE 'user_' || (i / 4 + n % 5) % 500 END,
    reads, (n < 4)::int, 0, CASE WHEN i % 20 = 0 THEN 0 ELSE reads END, CASE WHEN n < 4 THEN reads ELSE 0 END,
    CASE WHEN reads > 0 THEN '{"id": 2, "amount": 1}' ELSE '{}' END::jsonb,
    CASE WHEN i % 20 = 0 AND reads > 0 THEN jsonb_build_object((7 + i / 20 % 300)::text, reads) ELSE '{}' END
FROM generate_series(0, 19) n,
    LATERAL (SELECT i, md5(i::text)::uuid AS id FROM generate_series(0, :size - 1, CASE WHEN n < 4 THEN 1 ELSE 4 END) i OFFSET 0) d,
    LATERAL (SELECT CASE WHEN n < 4 THEN (i < :size * 9 / 10)::int ELSE 1 + i / 4 % 40 END AS reads) r;

-- Two inputs a dataset from the layer before, with hubs, and one in a thousand from the layer after, which makes cycles.
INSERT INTO edges (tenant, id, task_id, statement_id, from_id, to_id, origin, columns, columns_complete, valid_from)
SELECT 'default', md5(i || '-' || n)::uuid, id, id, md5((CASE
        WHEN i % 1000 = 1 AND n = 1 THEN (i + :size / 10) % :size
        WHEN i % 10 = 3 AND n = 1 THEN i % 7
        ELSE (i / (:size / 10) - 1) * (:size / 10) + abs(hashint4(2 * i + n) % (:size / 10)) END)::text)::uuid,
    id, 'OBSERVED', '[{"from": "id", "to": "id", "kind": "IDENTITY"}]', true, now() - interval '200 days'
FROM (SELECT i, md5(i::text)::uuid AS id FROM generate_series(:size / 10, :size - 1) i OFFSET 0) d, generate_series(0, 1) n;

-- One dataset in twenty has two years of monthly partitions.
INSERT INTO partitions (tenant, name_id, name, key_values, location, byte_count)
SELECT 'default', id, 'dt=' || month, jsonb_build_array(month), '', 1 << 20
FROM (SELECT md5(i::text)::uuid AS id FROM generate_series(0, :size - 1, 20) i OFFSET 0) d,
    (SELECT to_char(now() - n * interval '1 month', 'YYYY-MM-01') AS month FROM generate_series(0, 23) n OFFSET 0) m;

INSERT INTO names (tenant, id, base_id, dataset_id, source_id, name, lookup_key, facts)
SELECT 'default', id, id, id, :source, 'db' || i % 100 || '.t' || i, 't' || i, '[]'
FROM (SELECT i, md5(i::text)::uuid AS id FROM generate_series(0, :size - 1) i OFFSET 0) d;

INSERT INTO datasets (tenant, id, source_id, name, kind, presence, description, tags, schema_id, schema_number, schema_since,
    inferred_from, owners_digest, merged, version)
SELECT 'default', md5(i::text)::uuid, :source, 'db' || i % 100 || '.t' || i, 'TABLE', 'PRESENT', '', '{}', md5((i / 20 % 1000)::text)::uuid, 1,
    now() - interval '200 days', '{}', :feed, false, 1
FROM generate_series(0, :size - 1) i;

INSERT INTO details (tenant, name_id, secondhand, keys, location, byte_count, reported_at)
SELECT 'default', md5(i::text)::uuid, false, '[]', '', (1 + i % 1000)::bigint << 20, now() FROM generate_series(0, :size - 1) i;

INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since)
SELECT 'default', md5(i::text)::uuid, md5('team' || i % 100)::uuid, 'TECHNICAL', 'MANUAL', now() FROM generate_series(0, :size - 1, 2) i;

-- The tasks that read partitioned datasets, as a query log has shown them.
WITH readers AS (
    SELECT DISTINCT md5(i::text)::uuid AS id FROM generate_series(:size / 10, :size - 1) i, generate_series(0, 1) n
    WHERE abs(hashint4(2 * i + n) % (:size / 10)) % 20 = 0
), logged AS (
    INSERT INTO tasks (tenant, id, namespace, name, kind, hidden) SELECT 'default', id, 'lake', id::text, 'LOG', false FROM readers
)
INSERT INTO claims (tenant, task_id, report_id, statement_id, output_id, opened_at, group_id, origin, position, flow_id, reported_at, replaces, defines_view)
SELECT 'default', id, id, id, id, now(), id, 'OBSERVED', 0, id, now(), false, false FROM readers;

INSERT INTO importances SELECT 'default', md5(i::text)::uuid, 'CRITICAL', now() FROM generate_series(:size * 9 / 10 + 1, :size - 1, 100) i;

INSERT INTO legal_holds SELECT 'default', md5(i::text)::uuid, 'inquiry', '', 'counsel', now() FROM generate_series(0, :size - 1, 1000) i;

INSERT INTO schemas
SELECT 'default', md5(i::text)::uuid, jsonb_agg(jsonb_build_object('name', CASE WHEN c = 20 THEN 'dt' ELSE 'c' || i + c END, 'type', 'string', 'partitionKey', c = 20))
FROM generate_series(0, 999) i, generate_series(1, 20) c GROUP BY i;

INSERT INTO owners (tenant, id, name, kind) SELECT 'default', md5('team' || i)::uuid, 'team' || i, 'TEAM' FROM generate_series(0, 99) i;

INSERT INTO sources VALUES ('default', :source, :source, 'lake', 'hive', true);

INSERT INTO storage_prices VALUES ('default', :source, 0.02);

INSERT INTO domains VALUES ('default', 'finance', '{"name": "finance", "importance": "HIGH", "places": [{"source": "lake", "database": "db8"}]}');

INSERT INTO feeds (tenant, id, source_id, name, coverage)
VALUES ('default', :feed, :source, 'log', jsonb_build_array(jsonb_build_object('from', now() - interval '200 days', 'to', now())));

INSERT INTO consumers (name, follows) VALUES ('postgres-search', 'dataset');
