-- The tenant 'acme' has one team. Its table "good" passes every measure, and "bad" fails every one that it can. "lone"
-- has nothing but a label, and "view" has no input. No measure may ask of "topic" what Kafka cannot give, and "old" is as
-- deprecated as its input. The rest are out of the team's scope. An id is the md5 of a name.
CREATE FUNCTION pg_temp.id(text) RETURNS uuid LANGUAGE sql RETURN md5($1)::uuid;

INSERT INTO sources SELECT 'acme', pg_temp.id(s), pg_temp.id(s), s, 'mysql', true FROM unnest('{kept,wild,far}'::text[]) s;
INSERT INTO sources VALUES ('acme', pg_temp.id('bus'), pg_temp.id('bus'), 'bus', 'kafka', true);
INSERT INTO schemas VALUES
    ('acme', pg_temp.id('good'), '[{"name": "id", "description": "Its key"}, {"name": "Card"}, {"name": "Card.kind", "nested": true}]'),
    ('acme', pg_temp.id('bad'), '[{"name": "id"}, {"name": "card"}]');
INSERT INTO datasets (tenant, id, source_id, name, kind, presence, description, tags, schema_id, schema_number, schema_since, inferred_from,
    owners_digest, merged, version)
SELECT 'acme', pg_temp.id(name), pg_temp.id(source), 'shop.' || name, kind, presence, '', '{}',
    CASE WHEN name IN ('good', 'bad') THEN pg_temp.id(name) ELSE '00000000-0000-0000-0000-000000000000' END, 1, now(), '{}', pg_temp.id(''), false, 1
FROM (VALUES ('good', 'kept', 'MATERIALIZED_VIEW', 'PRESENT'), ('bad', 'wild', 'TABLE', 'PRESENT'), ('lone', 'far', 'TABLE', 'REFERENCED'),
    ('view', 'wild', 'VIEW', 'PRESENT'), ('removed', 'wild', 'TABLE', 'REMOVED'), ('aside', 'wild', 'TABLE', 'PRESENT'),
    ('theirs', 'kept', 'TABLE', 'PRESENT'), ('topic', 'bus', 'STREAM', 'PRESENT'), ('old', 'wild', 'DASHBOARD', 'PRESENT')) d (name, source, kind, presence);
INSERT INTO names (tenant, id, base_id, dataset_id, source_id, name, lookup_key, facts)
SELECT tenant, id::uuid, id::uuid, id, source_id, name, name, '[]' FROM datasets;
-- What people set for "good" hangs on another of its names.
INSERT INTO names (tenant, id, base_id, dataset_id, source_id, name, lookup_key, facts)
VALUES ('acme', pg_temp.id('alias'), pg_temp.id('alias'), pg_temp.id('good'), pg_temp.id('kept'), 'shop.alias', 'shop.alias', '[]');

INSERT INTO owners (tenant, id, name, kind, email, parent_id, left_at) VALUES
    ('acme', pg_temp.id('team'), 'team', 'TEAM', 'team@shop.example', NULL, NULL),
    ('acme', pg_temp.id('other'), 'other', 'TEAM', '', NULL, NULL),
    ('acme', pg_temp.id('member'), 'member', 'PERSON', '', pg_temp.id('team'), NULL),
    ('acme', pg_temp.id('leaver'), 'leaver', 'PERSON', 'leaver@shop.example', pg_temp.id('team'), now() - interval '1 day');
INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since)
SELECT 'acme', pg_temp.id(name), pg_temp.id(owner), role, origin, now()
FROM (VALUES ('alias', 'team', 'MANUAL'), ('bad', 'leaver', 'MANUAL'), ('lone', 'member', 'COLLECTED'), ('theirs', 'other', 'MANUAL'),
    ('topic', 'team', 'MANUAL')) o (name, owner, origin),
    unnest('{BUSINESS,STEWARD}'::text[]) role;
INSERT INTO tenants VALUES ('acme', now());
INSERT INTO users SELECT 'acme', pg_temp.id(u), u, '', 'PERSON', '{VIEWER}', ARRAY[pg_temp.id(u)], false, now(), '', '', '{}', now()
FROM unnest('{member,leaver}'::text[]) u;

INSERT INTO descriptions VALUES
    ('acme', pg_temp.id('alias'), '', 'Orders', now()), ('acme', pg_temp.id('alias'), 'card', 'Paid with', now()), ('acme', pg_temp.id('bad'), 'id', 'Its key', now());
INSERT INTO tags VALUES ('acme', pg_temp.id('alias'), 'gold');
INSERT INTO lifecycles VALUES ('acme', pg_temp.id('alias'), 'ACTIVE', 30, now()), ('acme', pg_temp.id('aside'), 'QUARANTINED', NULL, now()),
    ('acme', pg_temp.id('view'), 'DEPRECATED', NULL, now()), ('acme', pg_temp.id('old'), 'DEPRECATED', NULL, now());
INSERT INTO retention_decisions VALUES
    ('acme', pg_temp.id('alias'), 'ACCEPT', 30, 30, '', '', now()), ('acme', pg_temp.id('bad'), 'REJECT', 30, 0, '', '', now() - interval '400 days');

INSERT INTO edges (tenant, id, task_id, statement_id, from_id, to_id, origin, columns, columns_complete, valid_from, valid_to)
SELECT 'acme', pg_temp.id(a || b), pg_temp.id(a), pg_temp.id(a), pg_temp.id(a), pg_temp.id(b), 'OBSERVED', '[]', complete, now() - interval '1 day', ended
FROM (VALUES ('theirs', 'good', true, NULL), ('view', 'bad', false, NULL), ('bad', 'theirs', false, NULL), ('lone', 'view', true, now()),
    ('view', 'old', false, NULL), ('theirs', 'topic', false, NULL)) e (a, b, complete, ended);
INSERT INTO statements SELECT 'acme', pg_temp.id(s), pg_temp.id(s), 'DECLARED', '', '', '[]', true, true, false, now(), pg_temp.id(s) FROM unnest('{good,bad}'::text[]) s;
INSERT INTO mentions SELECT 'acme', id::uuid, id, true, false, '{}', false FROM statements;
INSERT INTO claims (tenant, task_id, report_id, statement_id, output_id, opened_at, group_id, origin, position, flow_id, reported_at, replaces, defines_view, until)
SELECT 'acme', task_id, report_id, id, id::uuid, now(), report_id, origin, 0, report_id, now(), false, false, CASE WHEN id = pg_temp.id('good') THEN now() END
FROM statements;

INSERT INTO dataset_values (tenant, dataset_id, source_id, removed, domain, use, doubt, band, importance, watched, reads, pipeline_reads, readers,
    last_read, inherited, cost, verdict, advised_days, freeable_bytes, digest)
SELECT 'acme', pg_temp.id(name), pg_temp.id('kept'), false, domain, use, '', band, importance, watched, 0, 0, 0, 0, 0, cost, verdict, 0, 0, 0
FROM (VALUES ('good', 'Sales', 'READ', 'LOW', 'CRITICAL', true, 1.5, 'ADVISED'), ('bad', '', 'UNUSED', 'HIGH', '', true, NULL, 'ADVISED'),
    ('view', '', 'UNUSED', 'UNUSED', '', true, NULL, ''), ('lone', '', 'UNKNOWN', '', '', false, NULL, ''),
    ('topic', '', 'UNKNOWN', 'HIGH', '', false, NULL, '')) v (name, domain, use, band, importance, watched, cost, verdict);
INSERT INTO usage_days (tenant, name_id, day, feed_id, user_name, reads, writes, uncertain, unbounded, columns, ages)
SELECT 'acme', pg_temp.id(name), now() - days * interval '1 day', pg_temp.id(''), reader, 1, 0, 0, 0, '{}', '{}'
FROM (VALUES ('alias', 'etl', 1), ('alias', '', 40), ('bad', 'etl', 1), ('bad', '', 2)) u (name, reader, days);

-- "card" is masked by its level, as CLEAR does not pass down to it. "name" is in the clear by its own policy.
INSERT INTO classifications (tenant, id, name, description, level, parent_id) VALUES
    ('acme', pg_temp.id('money'), 'money', '', 'INTERNAL', NULL), ('acme', pg_temp.id('card'), 'card', '', 'SECRET', pg_temp.id('money')),
    ('acme', pg_temp.id('name'), 'name', '', 'SECRET', NULL);
INSERT INTO masking_policies VALUES ('acme', pg_temp.id('money'), '', '{"method": "CLEAR"}', '', now()),
    ('acme', pg_temp.id('name'), '', '{"method": "CLEAR"}', '', now()), ('acme', NULL, 'SECRET', '{"method": "HASH"}', '', now());
INSERT INTO retention_bounds VALUES ('acme', pg_temp.id('money'), 0, 365);
INSERT INTO labels (tenant, name_id, column_key, classification_id, origin, set_at)
SELECT 'acme', pg_temp.id(name), 'card', pg_temp.id('card'), 'MANUAL', now() FROM unnest('{alias,lone,topic}'::text[]) name;
INSERT INTO held_labels VALUES ('acme', pg_temp.id('bad'), 'card', pg_temp.id('name'), false, '', 'NAME', 0, 0, 0, pg_temp.id('bad'), '', pg_temp.id(''), '', pg_temp.id(''), '');
INSERT INTO open_rows VALUES ('acme', pg_temp.id('bad'));
INSERT INTO masked_outputs (tenant, id, kind, input_id, source_id, name, pinned_key, author, state, lease_until)
SELECT 'acme', pg_temp.id(name), 'VIEW', pg_temp.id(name), pg_temp.id('kept'), name, 0, '', state, now() FROM (VALUES ('good', 'READY'), ('bad', 'FAILED')) o (name, state);

INSERT INTO schedules SELECT 'acme', pg_temp.id(source || kind), pg_temp.id(source), source, kind, jsonb_build_object('kind', kind), false, now(), NULL, 1
FROM unnest('{kept,wild}'::text[]) source, unnest('{mysql,sample:mysql,logs:mysql}'::text[]) kind;
INSERT INTO schedule_runs (tenant, id, schedule_id, number, trigger, request, state, attempts, cancel_requested, queued_at, ended_at)
SELECT 'acme', id::uuid, id, 1, 'CLOCK', CASE WHEN source = 'wild' AND name = 'mysql' THEN '{"dryRun": true}' ELSE '{}' END::jsonb,
    CASE WHEN source = 'wild' AND name = 'sample:mysql' THEN 'FAILED' ELSE 'SUCCEEDED' END, 1, false, now(), now()
FROM schedules;

INSERT INTO access_surveys (tenant, source_id, collected_at) VALUES ('acme', pg_temp.id('kept'), now()), ('acme', pg_temp.id('wild'), now()),
    ('acme', pg_temp.id('far'), now() - interval '2 days');
INSERT INTO access_grants
SELECT 'acme', pg_temp.id(source), pg_temp.id(source || kind), pg_temp.id(name), databases::text[], approved, '', jsonb_build_object('kind', kind)
FROM (VALUES ('kept', 'good', '{}', true, 'GRANT'), ('kept', 'good', '{}', false, 'OWNERSHIP'), ('wild', '', '{shop}', false, 'GRANT')) g (source, name, databases, approved, kind);
INSERT INTO access_requests (tenant, id, dataset_id, source_id, seat_id, account, user_id, requester, state, level, created_at, granted_at, expires_at, body)
SELECT 'acme', pg_temp.id(name), pg_temp.id(name), pg_temp.id(''), pg_temp.id(''), '', pg_temp.id(''), '', state, '', now(), now(), now() - interval '2 days', '{}'
FROM (VALUES ('good', 'EXPIRED'), ('bad', 'REVOKING')) r (name, state);
INSERT INTO alerts SELECT 'acme', pg_temp.id(name), 'UNAPPROVED_READ', pg_temp.id(name), '', '', '{}', true, 1, 0, now(), now(), now() - days * interval '1 day'
FROM (VALUES ('good', 6), ('bad', 8)) a (name, days);

INSERT INTO quality_rules (tenant, id, name_id, origin, name, kind, dimension, severity, columns, summary, enabled, set_at, verdict, checked_at)
SELECT 'acme', pg_temp.id(name || verdict), pg_temp.id(name), '', '', '', dimension, 'CRITICAL', '{}', '', enabled, now(), verdict, now()
FROM (VALUES ('alias', 'TIMELINESS', true, 'PASS'), ('alias', 'VALIDITY', false, 'FAIL'), ('bad', 'TIMELINESS', false, 'PASS'),
    ('lone', 'VALIDITY', true, 'ERROR'), ('lone', 'VALIDITY', true, 'PASS'), ('view', 'VALIDITY', true, 'FAIL')) r (name, dimension, enabled, verdict);
INSERT INTO incidents (tenant, name_id, opened_by, opened_at, closed_at)
SELECT 'acme', pg_temp.id(name), '', now() - opened * interval '1 day', now() - closed * interval '1 day'
FROM (VALUES ('alias', 200, 100), ('alias', 9, 8), ('alias', 0, NULL), ('lone', 4, NULL), ('view', 30, 20), ('view', 9, 8), ('view', 5, 4),
    ('bad', 50, 10)) i (name, opened, closed);

INSERT INTO terms VALUES ('acme', pg_temp.id('card'), 'card', 'Card', '', '{}');
INSERT INTO term_links VALUES ('acme', pg_temp.id('alias'), 'card', pg_temp.id('card'));
INSERT INTO dataset_standings SELECT 'acme', pg_temp.id(name), 'mart', pg_temp.id('') FROM unnest('{good,bad,view}'::text[]) name;
INSERT INTO violations
SELECT 'acme', pg_temp.id(name), pg_temp.id(name), 'NAME', '', '00000000-0000-0000-0000-000000000000', '{}', name, pg_temp.id(''), 'mart', '', severity, '', now()
FROM (VALUES ('good', 'WARNING'), ('bad', 'ERROR'), ('view', 'ERROR')) v (name, severity);
INSERT INTO waivers VALUES ('acme', pg_temp.id('view'), 'NAME', '', '00000000-0000-0000-0000-000000000000', '', '', now(), now() + interval '1 day');
