-- +goose Up

CREATE DOMAIN term_id AS uuid;
CREATE DOMAIN violation_id AS uuid;

-- A term's id is random, so that it can be renamed.
CREATE TABLE terms (
    tenant     tenant           NOT NULL,
    id         term_id          NOT NULL,
    key        text COLLATE "C" NOT NULL, -- Its name in lower case.
    name       text             NOT NULL,
    definition text             NOT NULL,
    synonyms   text[]           NOT NULL,
    parent_id  term_id,
    steward_id owner_id,
    PRIMARY KEY (tenant, id),
    UNIQUE (tenant, key),
    FOREIGN KEY (tenant, steward_id) REFERENCES owners ON DELETE SET NULL (steward_id)
);
CREATE INDEX terms_by_parent ON terms (tenant, parent_id);

CREATE TABLE term_links (
    tenant     tenant  NOT NULL,
    name_id    name_id NOT NULL,
    column_key text    NOT NULL,
    term_id    term_id NOT NULL,
    PRIMARY KEY (tenant, name_id, column_key, term_id),
    FOREIGN KEY (tenant, term_id) REFERENCES terms ON DELETE CASCADE
);
CREATE INDEX term_links_by_term ON term_links (tenant, term_id);

CREATE VIEW dataset_terms AS
SELECT DISTINCT s.tenant, s.dataset_id, l.column_key, l.term_id
FROM dataset_subjects s
JOIN term_links l ON l.tenant = s.tenant AND l.name_id = s.name_id;

-- A tenant's layers and standard fields are one value, as they refer to each other and a file replaces them together.
CREATE TABLE standards (
    tenant   tenant PRIMARY KEY,
    body     jsonb  NOT NULL, -- standards.Standards
    revision bigint NOT NULL  -- Raised by each change of body or of field_links.
);

-- A person's word that a column is a standard field, whatever its name.
CREATE TABLE field_links (
    tenant     tenant      NOT NULL,
    name_id    name_id     NOT NULL,
    column_key text        NOT NULL,
    field_key  text        NOT NULL, -- The field's name in lower case.
    set_at     timestamptz NOT NULL,
    PRIMARY KEY (tenant, name_id, column_key)
);

CREATE VIEW dataset_field_links AS
SELECT DISTINCT ON (s.tenant, s.dataset_id, l.column_key) s.tenant, s.dataset_id, l.column_key, l.field_key
FROM dataset_subjects s
JOIN field_links l ON l.tenant = s.tenant AND l.name_id = s.name_id
ORDER BY s.tenant, s.dataset_id, l.column_key, l.set_at DESC;

-- A tenant's last check of the catalog against its standards, which is one transaction.
CREATE TABLE standard_checks (
    tenant     tenant      PRIMARY KEY,
    checked_at timestamptz NOT NULL,
    rest_until timestamptz NOT NULL, -- A change of the catalog waits until then for the next.
    revision   bigint      NOT NULL, -- Of the standards.
    sequence   bigint      NOT NULL, -- The head of the change feed.
    departures bigint      NOT NULL,
    idle       boolean     NOT NULL, -- There were no standards left, so only new ones can change its result.
    tally      jsonb       NOT NULL  -- standards.Tally
);

-- A hash of the owners who have left by now. No event tells of that, as it may take only the passing of time.
CREATE INDEX owners_by_leaving ON owners (tenant, left_at) WHERE left_at IS NOT NULL;
CREATE FUNCTION departures(whose tenant) RETURNS bigint LANGUAGE sql STABLE
RETURN (SELECT coalesce(bit_xor(uuid_hash_extended(o.id, 0)), 0) FROM owners o WHERE o.tenant = whose AND o.left_at <= now());

-- Whether anything that a check goes by has changed since the last. The change feed tells that of the catalog.
CREATE VIEW standard_check_states AS
SELECT s.tenant, c.checked_at, c.rest_until, c.idle, c.tally,
    (c.revision IS DISTINCT FROM s.revision)::boolean AS standards_changed,
    (c.idle IS FALSE AND (c.departures <> departures(s.tenant) OR EXISTS (
        SELECT FROM change_events e WHERE e.tenant = s.tenant AND e.sequence > c.sequence
            AND (e.kind LIKE 'DATASET%' OR e.kind IN ('SCHEMA_CHANGED', 'DESCRIPTION_CHANGED', 'OWNERS_CHANGED', 'LABELS_CHANGED', 'LINEAGE_CHANGED'))
    ) OR EXISTS (
        SELECT FROM change_inbox i WHERE i.tenant = s.tenant
            AND i.topic IN ('datasets', 'renames', 'descriptions', 'ownerships', 'labels', 'held_labels', 'edges')
    )))::boolean AS catalog_changed
FROM standards s
LEFT JOIN standard_checks c ON c.tenant = s.tenant;

-- The next three are derived. A check replaces all of a dataset's rows in them if its digest differs. Lists scan
-- them, as another index would cost a check more than it saves.
CREATE TABLE dataset_standings (
    tenant     tenant     NOT NULL,
    dataset_id dataset_id NOT NULL, -- One that has no layer, field or violation has no row.
    layer      text       NOT NULL, -- Empty for none.
    digest     digest     NOT NULL,
    PRIMARY KEY (tenant, dataset_id)
);

-- The columns that are standard fields, by name or by a link.
CREATE TABLE field_columns (
    tenant     tenant     NOT NULL,
    dataset_id dataset_id NOT NULL,
    column_key text       NOT NULL,
    field_key  text       NOT NULL,
    term_id    term_id    NOT NULL, -- The field's, or zero.
    PRIMARY KEY (tenant, dataset_id, column_key)
);

CREATE TABLE violations (
    tenant       tenant           NOT NULL,
    dataset_id   dataset_id       NOT NULL,
    id           violation_id     NOT NULL, -- Follows from the dataset, the kind, the column and the input.
    kind         text COLLATE "C" NOT NULL,
    column_key   text COLLATE "C" NOT NULL, -- Empty for the dataset itself.
    input_id     dataset_id       NOT NULL, -- What it may not read, or zero.
    task_ids     task_id[]        NOT NULL, -- Those that read it.
    dataset_name text COLLATE "C" NOT NULL,
    source_id    source_id        NOT NULL,
    layer        text             NOT NULL,
    field        text             NOT NULL,
    severity     text             NOT NULL,
    message      text             NOT NULL,
    since        timestamptz      NOT NULL,
    PRIMARY KEY (tenant, dataset_id, id)
);

-- It hangs on names and not on a violation, whose id changes with an alias.
CREATE TABLE waivers (
    tenant     tenant           NOT NULL,
    name_id    name_id          NOT NULL,
    kind       text COLLATE "C" NOT NULL,
    column_key text COLLATE "C" NOT NULL,
    input_id   name_id          NOT NULL,
    reason     text             NOT NULL,
    author     text             NOT NULL,
    set_at     timestamptz      NOT NULL,
    until      timestamptz      NOT NULL,
    PRIMARY KEY (tenant, name_id, kind, column_key, input_id)
);

-- Those in force.
CREATE VIEW dataset_waivers AS
SELECT DISTINCT ON (w.tenant, n.dataset_id, w.kind, w.column_key, i.dataset_id) w.tenant, n.dataset_id, w.kind, w.column_key,
    coalesce(i.dataset_id, w.input_id::dataset_id)::dataset_id AS input_id, w.reason, w.author, w.set_at, w.until
FROM waivers w
JOIN names n ON n.tenant = w.tenant AND n.id = w.name_id
LEFT JOIN names i ON i.tenant = w.tenant AND i.id = w.input_id
WHERE w.until > now()
ORDER BY w.tenant, n.dataset_id, w.kind, w.column_key, i.dataset_id, w.set_at DESC;

-- A violation is open while its waived_until is null.
CREATE VIEW dataset_violations AS
SELECT v.tenant, v.dataset_id, v.id, v.kind, v.column_key, v.input_id, v.task_ids, v.dataset_name, v.source_id, v.layer, v.field,
    v.severity, v.message, v.since, w.reason AS waived_for, w.author AS waived_by, w.set_at AS waived_at, w.until AS waived_until
FROM violations v
LEFT JOIN dataset_waivers w
    ON w.tenant = v.tenant AND w.dataset_id = v.dataset_id AND w.kind = v.kind AND w.column_key = v.column_key AND w.input_id = v.input_id;

-- What each day's last check found.
CREATE TABLE violation_days (
    tenant   tenant      NOT NULL,
    day      timestamptz NOT NULL,
    errors   bigint      NOT NULL,
    warnings bigint      NOT NULL,
    waived   bigint      NOT NULL,
    PRIMARY KEY (tenant, day)
);

-- Whom a dataset's violations go to: its owners that have not left. One with several roles appears for each.
CREATE VIEW dataset_present_owners AS
SELECT o.tenant, o.dataset_id, o.owner_id
FROM dataset_ownerships o
JOIN owners w ON w.tenant = o.tenant AND w.id = o.owner_id
WHERE w.left_at IS NULL OR w.left_at > now();

-- The columns that have a term, by a link or through their field. A link outlives its column, and shows only with it.
CREATE VIEW term_columns AS
SELECT t.tenant, t.dataset_id, t.column_key, t.term_id
FROM dataset_terms t
JOIN datasets d ON d.tenant = t.tenant AND d.id = t.dataset_id
WHERE d.presence <> 'REMOVED' AND NOT d.merged AND coalesce((
    SELECT bool_or(c.item ->> 'name' = t.column_key OR lower(c.item ->> 'name') = t.column_key)
    FROM schemas s, jsonb_array_elements(s.columns) AS c (item) WHERE s.tenant = d.tenant AND s.id = d.schema_id), true)
UNION
SELECT tenant, dataset_id, column_key, term_id FROM field_columns WHERE term_id <> '00000000-0000-0000-0000-000000000000';

-- +goose Down
DROP VIEW term_columns, dataset_present_owners, dataset_violations, dataset_waivers, standard_check_states, dataset_field_links, dataset_terms;
DROP TABLE violation_days, waivers, violations, field_columns, dataset_standings, standard_checks, field_links, standards, term_links, terms;
DROP FUNCTION departures;
DROP INDEX owners_by_leaving;
DROP DOMAIN violation_id, term_id;
