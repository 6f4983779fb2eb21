-- A warehouse of :size datasets in ten databases, for the standards benchmark. Dataset i has the id md5(i), and a schema
-- of its own with 20 columns.

INSERT INTO sources VALUES ('default', :source, :source, 'lake', 'hive', true);

-- One name in twenty is bad, and one description in ten is missing.
INSERT INTO datasets (tenant, id, source_id, name, kind, presence, description, tags, schema_id, schema_number, schema_since,
    inferred_from, owners_digest, merged, version)
SELECT 'default', md5(i::text)::uuid, :source, 'db' || i / (:size / 10) || CASE WHEN i % 20 = 0 THEN '.tmp_' ELSE '.t_' END || i, 'TABLE', 'PRESENT',
    CASE WHEN i % 10 = 1 THEN '' ELSE 'Table ' || i END, '{}', md5(i::text)::uuid, 1, now(), '{}', md5('')::uuid, false, 1
FROM generate_series(0, :size - 1) i;

INSERT INTO names (tenant, id, base_id, dataset_id, source_id, name, lookup_key, facts)
SELECT tenant, id::uuid, id::uuid, id, source_id, name, name, '[]' FROM datasets;

-- Two columns of each are standard fields. One table in ten has a wrong type, and one in fifty a badly named column.
INSERT INTO schemas
SELECT 'default', md5(i::text)::uuid, (
    SELECT jsonb_agg(jsonb_build_object(
        'name', CASE WHEN c <= 2 THEN 'field_' || (i + 50 * c) % 100 WHEN c = 3 AND i % 50 = 2 THEN 'Odd' ELSE 'column_' || (i + c) % 5000 END,
        'type', CASE WHEN c <= 2 AND (c = 2 OR i % 10 <> 3) THEN 'bigint' ELSE 'string' END, 'description', 'Column ' || c))
    FROM generate_series(1, 20) c)
FROM generate_series(0, :size - 1) i;

-- Two inputs a dataset from the database before. One dataset in twenty takes one from the first instead.
INSERT INTO edges (tenant, id, task_id, statement_id, from_id, to_id, origin, columns, columns_complete, valid_from)
SELECT 'default', md5(i || '-' || n)::uuid, id, id,
    md5((CASE WHEN i % 20 = 4 AND n = 1 THEN 0 ELSE i / (:size / 10) - 1 END * (:size / 10) + abs(hashint4(2 * i + n) % (:size / 10)))::text)::uuid,
    id, 'OBSERVED', '[{"from": "id", "to": "id", "kind": "IDENTITY"}]', true, now()
FROM (SELECT i, md5(i::text)::uuid AS id FROM generate_series(:size / 10, :size - 1) i OFFSET 0) d, generate_series(0, 1) n;

INSERT INTO owners (tenant, id, name, kind) SELECT 'default', md5('team' || i)::uuid, 'team' || i, 'TEAM' FROM generate_series(0, 99) i;

INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since)
SELECT 'default', md5(i::text)::uuid, md5('team' || i % 100)::uuid, 'TECHNICAL', 'MANUAL', now() FROM generate_series(0, :size - 1) i WHERE i % 5 <> 0;

INSERT INTO labels (tenant, name_id, column_key, classification_id, origin, set_at)
SELECT 'default', md5(i::text)::uuid, '', md5('')::uuid, 'MANUAL', now() FROM generate_series(0, :size - 1) i WHERE i % 4 <> 0;
