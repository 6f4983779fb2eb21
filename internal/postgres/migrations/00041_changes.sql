-- +goose Up

-- Triggers note what a transaction changes, so no writer can forget to, and a rollback takes the notes with it. A note
-- is a row as it was (gone) or as it is (came); see pgchangefeed.note. Package changefeed makes events of them.
CREATE TABLE change_inbox (
    tenant tenant      NOT NULL,
    id     bigint      NOT NULL GENERATED ALWAYS AS IDENTITY,
    xact   bigint      NOT NULL DEFAULT txid_current(),
    at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    topic  text        NOT NULL, -- The table.
    size   integer     NOT NULL DEFAULT 1,
    gone   json,
    came   json,
    PRIMARY KEY (tenant, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false); -- As the outbox.
ALTER TABLE change_inbox ALTER COLUMN came SET STORAGE EXTERNAL; -- Too short-lived to be worth compressing.

-- The feed holds the events after pruned, up to head, with no gap. Whoever moves either end, or a webhook's position
-- backwards, locks the row.
CREATE TABLE change_feeds (
    tenant  tenant      NOT NULL PRIMARY KEY,
    pruned  bigint      NOT NULL DEFAULT 0,
    head    bigint      NOT NULL DEFAULT 0,
    head_at timestamptz NOT NULL DEFAULT 'epoch'
);

-- at never falls as sequence rises, so what is old is a start of the feed.
CREATE TABLE change_events (
    tenant     tenant      NOT NULL,
    sequence   bigint      NOT NULL,
    at         timestamptz NOT NULL,
    kind       text        NOT NULL,
    name       text        NOT NULL, -- Of the dataset, or else the task.
    dataset_id dataset_id  NOT NULL, -- These three are zero for none, and are as they were then.
    source_id  source_id   NOT NULL,
    task_id    task_id     NOT NULL,
    watchers   owner_id[],           -- Null for none.
    body       json        NOT NULL, -- pgchangefeed.body
    PRIMARY KEY (tenant, sequence)
);
CREATE INDEX change_events_watched ON change_events (tenant, sequence) WHERE watchers IS NOT NULL;

-- Of a description, a note keeps one character more than an event shows, and a hash of the whole.
CREATE FUNCTION change_note(r datasets) RETURNS json LANGUAGE sql STABLE
RETURN json_build_object('subject', r.id, 'related', r.source_id, 'name', r.name, 'kind', r.kind, 'presence', r.presence, 'merged', r.merged,
    'text', left(r.description, 1001), 'hash', hashtextextended(r.description, 0), 'tags', r.tags, 'schema', r.schema_id, 'number', r.schema_number);

CREATE FUNCTION change_note(r tasks) RETURNS json LANGUAGE sql STABLE
RETURN json_build_object('subject', r.id, 'kind', r.kind, 'retired', r.retired_at IS NOT NULL,
    'text', left(r.description, 1001), 'hash', hashtextextended(r.description, 0), 'tags', r.tags);

CREATE FUNCTION change_note(r edges) RETURNS json LANGUAGE sql STABLE
RETURN CASE WHEN r.valid_to IS NULL THEN json_build_object('subject', r.to_id, 'related', r.from_id, 'task', r.task_id, 'origin', r.origin,
    'hash', jsonb_hash_extended(r.columns, r.columns_complete::integer)) END;

CREATE FUNCTION change_note(r descriptions) RETURNS json LANGUAGE sql STABLE
RETURN json_build_object('subject', r.name_id, 'column', r.column_key, 'origin', 'MANUAL',
    'text', left(r.description, 1001), 'hash', hashtextextended(r.description, 0));

CREATE FUNCTION change_note(r tags) RETURNS json LANGUAGE sql STABLE
RETURN json_build_object('subject', r.name_id, 'origin', 'MANUAL', 'text', r.tag);

-- Owners and classifications can be removed, so their names are read at once.
CREATE FUNCTION change_note(r ownerships) RETURNS json LANGUAGE sql STABLE
RETURN json_build_object('subject', r.subject_id, 'related', r.owner_id, 'role', r.role, 'origin', r.origin,
    'text', (SELECT o.name FROM owners o WHERE o.tenant = r.tenant AND o.id = r.owner_id));

CREATE FUNCTION change_note(r labels) RETURNS json LANGUAGE sql STABLE
RETURN json_build_object('subject', r.name_id, 'related', r.classification_id, 'column', r.column_key,
    'origin', CASE r.origin WHEN 'DETECTED' THEN 'CONFIRMED' ELSE r.origin END,
    'text', (SELECT c.name FROM classifications c WHERE c.tenant = r.tenant AND c.id = r.classification_id));

-- As in dataset_labels, a column's own confirmed label counts where it was set.
CREATE FUNCTION change_note(r held_labels) RETURNS json LANGUAGE sql STABLE
RETURN CASE WHEN r.depth > 0 OR NOT r.confirmed THEN json_build_object('subject', r.dataset_id, 'related', r.classification_id,
    'column', r.column_key, 'origin', CASE r.depth WHEN 0 THEN 'DETECTED' ELSE 'INHERITED' END,
    'text', (SELECT c.name FROM classifications c WHERE c.tenant = r.tenant AND c.id = r.classification_id)) END;

-- +goose StatementBegin
CREATE FUNCTION note_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO change_inbox (tenant, topic, gone, came) VALUES (coalesce(NEW.tenant, OLD.tenant), TG_TABLE_NAME,
        CASE WHEN TG_OP <> 'INSERT' THEN json_build_array(change_note(OLD)) END,
        CASE WHEN TG_OP <> 'DELETE' THEN json_build_array(change_note(NEW)) END);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER note_update AFTER UPDATE ON datasets FOR EACH ROW
WHEN ((OLD.name, OLD.kind, OLD.presence, OLD.merged, OLD.description, OLD.tags, OLD.schema_id)
    <> (NEW.name, NEW.kind, NEW.presence, NEW.merged, NEW.description, NEW.tags, NEW.schema_id)) EXECUTE FUNCTION note_row();

CREATE TRIGGER note_insert AFTER INSERT ON tasks FOR EACH ROW WHEN (NOT NEW.hidden) EXECUTE FUNCTION note_row();
CREATE TRIGGER note_update AFTER UPDATE ON tasks FOR EACH ROW
WHEN (NOT NEW.hidden AND (OLD.kind, OLD.retired_at IS NULL, OLD.description, OLD.tags) <> (NEW.kind, NEW.retired_at IS NULL, NEW.description, NEW.tags))
EXECUTE FUNCTION note_row();

CREATE TRIGGER note_insert AFTER INSERT ON edges FOR EACH ROW WHEN (NEW.valid_to IS NULL) EXECUTE FUNCTION note_row();
CREATE TRIGGER note_update AFTER UPDATE ON edges FOR EACH ROW WHEN (OLD.valid_to IS NULL OR NEW.valid_to IS NULL) EXECUTE FUNCTION note_row();
CREATE TRIGGER note_delete AFTER DELETE ON edges FOR EACH ROW WHEN (OLD.valid_to IS NULL) EXECUTE FUNCTION note_row();

CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON descriptions FOR EACH ROW EXECUTE FUNCTION note_row();
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON tags FOR EACH ROW EXECUTE FUNCTION note_row();
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON labels FOR EACH ROW EXECUTE FUNCTION note_row();
CREATE TRIGGER note_update AFTER UPDATE ON held_labels FOR EACH ROW
WHEN ((OLD.depth > 0, OLD.depth > 0 OR NOT OLD.confirmed) <> (NEW.depth > 0, NEW.depth > 0 OR NOT NEW.confirmed)) EXECUTE FUNCTION note_row();

-- note_rows is note_row for the tables that are written in bulk. It puts a thousand notes into one row.
-- +goose StatementBegin
CREATE FUNCTION note_rows() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    part record;
    parts refcursor;
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'datasets' THEN OPEN parts FOR SELECT tenant, count(*) AS size, json_agg(note) AS notes
        FROM (SELECT tenant, change_note(ROW(c.*)::datasets) AS note, row_number() OVER () AS n FROM changed c) noted GROUP BY tenant, (n - 1) / 1000;
    WHEN 'ownerships' THEN OPEN parts FOR SELECT tenant, count(*) AS size, json_agg(note) AS notes
        FROM (SELECT tenant, change_note(ROW(c.*)::ownerships) AS note, row_number() OVER () AS n FROM changed c) noted GROUP BY tenant, (n - 1) / 1000;
    WHEN 'held_labels' THEN OPEN parts FOR SELECT tenant, count(*) AS size, json_agg(note) AS notes
        FROM (SELECT tenant, change_note(ROW(c.*)::held_labels) AS note, row_number() OVER () AS n FROM changed c) noted GROUP BY tenant, (n - 1) / 1000;
    END CASE;
    LOOP
        FETCH parts INTO part;
        EXIT WHEN NOT FOUND;
        INSERT INTO change_inbox (tenant, topic, size, gone, came) VALUES (part.tenant, TG_TABLE_NAME, part.size,
            CASE TG_OP WHEN 'DELETE' THEN part.notes END, CASE TG_OP WHEN 'INSERT' THEN part.notes END);
    END LOOP;
    CLOSE parts;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER note_insert AFTER INSERT ON datasets REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note_rows();
CREATE TRIGGER note_insert AFTER INSERT ON ownerships REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note_rows();
CREATE TRIGGER note_delete AFTER DELETE ON ownerships REFERENCING OLD TABLE AS changed EXECUTE FUNCTION note_rows();
CREATE TRIGGER note_insert AFTER INSERT ON held_labels REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note_rows();
CREATE TRIGGER note_delete AFTER DELETE ON held_labels REFERENCING OLD TABLE AS changed EXECUTE FUNCTION note_rows();

-- A lifecycle is saved by an upsert, and replaces the one that the dataset shows, which may hang on another of its names.
-- +goose StatementBegin
CREATE FUNCTION note_lifecycle() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    was record;
BEGIN
    SELECT stage, retention_days INTO was FROM dataset_lifecycles WHERE tenant = NEW.tenant AND dataset_id = NEW.name_id::dataset_id;
    INSERT INTO change_inbox (tenant, topic, gone, came) VALUES (NEW.tenant, TG_TABLE_NAME,
        json_build_array(json_build_object('subject', NEW.name_id, 'text', coalesce(was.stage, 'ACTIVE'), 'number', was.retention_days)),
        json_build_array(json_build_object('subject', NEW.name_id, 'text', NEW.stage, 'number', NEW.retention_days)));
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER note_upsert BEFORE INSERT ON lifecycles FOR EACH ROW EXECUTE FUNCTION note_lifecycle();

-- A definition is news if it is the latest, and differs from the one before.
-- +goose StatementBegin
CREATE FUNCTION note_definition() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO change_inbox (tenant, topic, came)
    SELECT NEW.tenant, TG_TABLE_NAME, json_build_array(json_build_object('subject', NEW.task_id))
    FROM (
        SELECT at, id, content FROM definitions WHERE tenant = NEW.tenant AND task_id = NEW.task_id AND (at, id) <> (NEW.at, NEW.id)
        ORDER BY at DESC, id DESC LIMIT 1
    ) other
    WHERE (other.at, other.id) < (NEW.at, NEW.id) AND other.content <> NEW.content;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER note_insert AFTER INSERT ON definitions FOR EACH ROW EXECUTE FUNCTION note_definition();

CREATE DOMAIN webhook_id AS uuid;

CREATE TABLE webhooks (
    tenant       tenant      NOT NULL,
    id           webhook_id  NOT NULL,
    name         text        NOT NULL,
    url          text        NOT NULL,
    filter       jsonb       NOT NULL, -- changefeed.Filter
    keys         jsonb       NOT NULL, -- webhook.Key, wrapped by a master key.
    created_at   timestamptz NOT NULL DEFAULT now(),
    created_by   text        NOT NULL,
    paused       boolean     NOT NULL,
    position     bigint      NOT NULL, -- It has had all its events up to this sequence. No later one is pruned.
    failures     bigint      NOT NULL, -- In a row.
    retry_at     timestamptz,
    revision     bigint      NOT NULL DEFAULT 1, -- Raised by each change that an admin makes.
    attempts     bigint      NOT NULL DEFAULT 0, -- The number of its latest row in webhook_deliveries.
    lease        digest,                         -- Of the replica that is sending.
    leased_until timestamptz NOT NULL DEFAULT 'epoch',
    PRIMARY KEY (tenant, id)
);

CREATE TABLE webhook_deliveries (
    tenant     tenant     NOT NULL,
    webhook_id webhook_id NOT NULL,
    number     bigint     NOT NULL,
    delivery   jsonb      NOT NULL, -- webhook.Delivery
    PRIMARY KEY (tenant, webhook_id, number),
    FOREIGN KEY (tenant, webhook_id) REFERENCES webhooks ON DELETE CASCADE
);

-- +goose Down
DROP TABLE webhook_deliveries, webhooks;
DROP DOMAIN webhook_id;
DROP FUNCTION note_definition, note_lifecycle, note_rows, note_row CASCADE;
DROP FUNCTION change_note(datasets), change_note(tasks), change_note(edges), change_note(descriptions), change_note(tags),
    change_note(ownerships), change_note(labels), change_note(held_labels);
DROP TABLE change_events, change_feeds, change_inbox;
