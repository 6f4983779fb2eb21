-- +goose Up

-- What people set hangs on the name that was the dataset's id at the time, and no collection overwrites it. The views
-- at the end gather it by dataset, across aliases and renames; read through them.

CREATE TABLE owners (
    tenant       tenant   NOT NULL,
    id           owner_id NOT NULL,
    name         text     NOT NULL,
    display_name text     NOT NULL DEFAULT '',
    kind         text     NOT NULL,
    email        text     NOT NULL DEFAULT '',
    parent_id    owner_id,
    left_at      timestamptz, -- When a person left or will leave, or a team was dissolved.
    PRIMARY KEY (tenant, id)
);

CREATE TABLE ownerships (
    tenant     tenant      NOT NULL,
    subject_id entity_id   NOT NULL, -- A name or a task.
    owner_id   owner_id    NOT NULL,
    role       text        NOT NULL,
    origin     text        NOT NULL, -- Package ingest writes the COLLECTED rows.
    since      timestamptz NOT NULL,
    resumed_at timestamptz,          -- When an undo brought it back.
    -- Of the rule that gives it. Such a row hangs on a dataset's own id, and no other dataset shows it.
    rule              text    NOT NULL DEFAULT '',
    rule_gives_rights boolean NOT NULL DEFAULT false,
    PRIMARY KEY (tenant, subject_id, owner_id, role, origin)
);
CREATE INDEX ownerships_by_owner ON ownerships (tenant, owner_id);

CREATE TABLE classifications (
    tenant      tenant            NOT NULL,
    id          classification_id NOT NULL,
    name        text              NOT NULL,
    description text              NOT NULL,
    level       text              NOT NULL,
    parent_id   classification_id,
    -- Its detect.Rule.
    detector      text NOT NULL DEFAULT '',
    name_pattern  text NOT NULL DEFAULT '',
    value_pattern text NOT NULL DEFAULT '',
    PRIMARY KEY (tenant, id)
);

-- What a person set (MANUAL) or confirmed (DETECTED).
CREATE TABLE labels (
    tenant            tenant            NOT NULL,
    name_id           name_id           NOT NULL,
    column_key        text              NOT NULL, -- Empty for the dataset itself.
    classification_id classification_id NOT NULL,
    origin            text              NOT NULL,
    set_at            timestamptz       NOT NULL,
    author            text              NOT NULL DEFAULT '',
    -- The detect.Evidence of a detection.
    basis             text              NOT NULL DEFAULT '',
    matched           integer           NOT NULL DEFAULT 0,
    sampled           integer           NOT NULL DEFAULT 0,
    PRIMARY KEY (tenant, name_id, column_key, classification_id, origin)
);
CREATE INDEX labels_by_classification ON labels (tenant, classification_id);

CREATE TABLE descriptions (
    tenant      tenant      NOT NULL,
    name_id     name_id     NOT NULL,
    column_key  text        NOT NULL, -- Empty for the dataset itself.
    description text        NOT NULL,
    set_at      timestamptz NOT NULL,
    PRIMARY KEY (tenant, name_id, column_key)
);

CREATE TABLE tags (
    tenant  tenant  NOT NULL,
    name_id name_id NOT NULL,
    tag     text    NOT NULL,
    PRIMARY KEY (tenant, name_id, tag)
);

CREATE TABLE lifecycles (
    tenant         tenant      NOT NULL,
    name_id        name_id     NOT NULL,
    stage          text        NOT NULL,
    retention_days integer,
    set_at         timestamptz NOT NULL,
    PRIMARY KEY (tenant, name_id)
);

-- The names whose owners and labels a dataset shows: its own, and those of the datasets that were renamed to it.
CREATE VIEW dataset_subjects AS
SELECT tenant, dataset_id, id AS name_id FROM names
UNION ALL
SELECT heir.tenant, heir.dataset_id, former.id
FROM names heir
JOIN renames r ON r.tenant = heir.tenant AND r.new_id = heir.id
JOIN names renamed ON renamed.tenant = r.tenant AND renamed.id = r.old_id
JOIN names former ON former.tenant = renamed.tenant AND former.dataset_id = renamed.dataset_id;

-- An owner's role appears once; what a person set comes before a rule, and that before what was collected.
CREATE VIEW dataset_ownerships AS
SELECT DISTINCT ON (s.tenant, s.dataset_id, o.owner_id, o.role) s.tenant, s.dataset_id, o.owner_id, o.role, o.origin, o.since,
    o.rule, (o.origin = 'MANUAL' OR o.rule_gives_rights)::boolean AS gives_rights
FROM dataset_subjects s
JOIN ownerships o ON o.tenant = s.tenant AND o.subject_id = s.name_id
WHERE o.origin <> 'RULE' OR o.subject_id::uuid = s.dataset_id::uuid
ORDER BY s.tenant, s.dataset_id, o.owner_id, o.role, o.origin <> 'MANUAL', o.origin <> 'RULE', o.since;

-- These replace the collected description of the dataset or column.
CREATE VIEW dataset_descriptions AS
SELECT DISTINCT ON (n.tenant, n.dataset_id, d.column_key) n.tenant, n.dataset_id, d.column_key, d.description
FROM names n
JOIN descriptions d ON d.tenant = n.tenant AND d.name_id = n.id
ORDER BY n.tenant, n.dataset_id, d.column_key, d.set_at DESC;

-- These add to the collected tags.
CREATE VIEW dataset_tags AS
SELECT DISTINCT n.tenant, n.dataset_id, t.tag
FROM names n
JOIN tags t ON t.tenant = n.tenant AND t.name_id = n.id;

-- A dataset without a row is ACTIVE.
CREATE VIEW dataset_lifecycles AS
SELECT DISTINCT ON (n.tenant, n.dataset_id) n.tenant, n.dataset_id, l.stage, l.retention_days
FROM names n
JOIN lifecycles l ON l.tenant = n.tenant AND l.name_id = n.id
ORDER BY n.tenant, n.dataset_id, l.set_at DESC;

-- +goose Down
DROP VIEW dataset_lifecycles, dataset_tags, dataset_descriptions, dataset_ownerships, dataset_subjects;
DROP TABLE lifecycles, tags, descriptions, labels, classifications, ownerships, owners;
