-- +goose Up

CREATE TABLE level_names (
    tenant tenant NOT NULL,
    level  text   NOT NULL,
    name   text   NOT NULL,
    PRIMARY KEY (tenant, level)
);

-- A steward's word that a column is not to be detected as a classification, or not to inherit it.
CREATE TABLE label_rulings (
    tenant            tenant            NOT NULL,
    name_id           name_id           NOT NULL,
    column_key        text              NOT NULL,
    classification_id classification_id NOT NULL,
    kind              text              NOT NULL CHECK (kind IN ('REJECTED', 'STOPPED')),
    reason            text              NOT NULL,
    author            text              NOT NULL,
    set_at            timestamptz       NOT NULL,
    PRIMARY KEY (tenant, name_id, column_key, classification_id, kind)
);

-- What sampling found: counts, and never a value.
CREATE TABLE sample_findings (
    tenant            tenant            NOT NULL,
    name_id           name_id           NOT NULL,
    column_key        text              NOT NULL,
    classification_id classification_id NOT NULL,
    matched           integer           NOT NULL,
    sampled           integer           NOT NULL,
    PRIMARY KEY (tenant, name_id, column_key, classification_id)
);

-- Derived: the best label of each column for each classification; see package inherit. A depth of 0 is its own.
CREATE TABLE held_labels (
    tenant            tenant            NOT NULL,
    dataset_id        dataset_id        NOT NULL,
    column_key        text COLLATE "C"  NOT NULL,
    classification_id classification_id NOT NULL,
    confirmed         boolean           NOT NULL,
    author            text              NOT NULL,
    basis             text              NOT NULL,
    matched           integer           NOT NULL,
    sampled           integer           NOT NULL,
    depth             integer           NOT NULL,
    origin_id         dataset_id        NOT NULL,
    origin_column     text              NOT NULL,
    from_id           dataset_id        NOT NULL,
    from_column       text COLLATE "C"  NOT NULL,
    edge_id           edge_id           NOT NULL,
    edge_kind         text              NOT NULL,
    since             timestamptz       NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, dataset_id, column_key, classification_id)
);
CREATE INDEX held_labels_to_review ON held_labels (tenant, dataset_id, column_key, classification_id) WHERE depth = 0 AND NOT confirmed;

-- All that a dataset shows. What people stand behind is read from where they set it, so it never lags.
CREATE VIEW dataset_labels AS
SELECT s.tenant, s.dataset_id, l.column_key, l.classification_id, l.origin, true AS confirmed, l.author, l.set_at,
    l.basis, l.matched, l.sampled, s.dataset_id AS origin_id, ''::text AS origin_column
FROM dataset_subjects s
JOIN labels l ON l.tenant = s.tenant AND l.name_id = s.name_id
UNION ALL
SELECT tenant, dataset_id, column_key COLLATE "default", classification_id, CASE WHEN depth = 0 THEN 'DETECTED' ELSE 'INHERITED' END,
    confirmed, author, since, basis, matched, sampled, origin_id, origin_column
FROM held_labels
WHERE depth > 0 OR NOT confirmed;

-- A steward has looked at what a statement copies between two datasets, while the input had these classifications.
-- It hangs on names and not on an edge, whose id changes with an alias or a schema.
CREATE TABLE edge_settlements (
    tenant          tenant              NOT NULL,
    statement_id    statement_id        NOT NULL,
    from_name       name_id             NOT NULL,
    to_name         name_id             NOT NULL,
    classifications classification_id[] NOT NULL,
    note            text                NOT NULL,
    author          text                NOT NULL,
    set_at          timestamptz         NOT NULL,
    PRIMARY KEY (tenant, statement_id, from_name, to_name)
);
CREATE INDEX edges_incomplete ON edges (tenant, from_id) WHERE NOT columns_complete;

-- The incomplete edges out of labelled datasets. A closed one counts, as its copy is still there, until another
-- between the same datasets takes its place.
CREATE VIEW edge_reviews AS
SELECT e.tenant, e.id AS edge_id, e.statement_id, e.from_id, e.to_id, labelled.classifications,
    coalesce(settled.classifications @> labelled.classifications, false)::boolean AS settled,
    coalesce(settled.note, '')::text AS note, coalesce(settled.author, '')::text AS author,
    coalesce(settled.set_at, e.valid_from)::timestamptz AS set_at
FROM (
    SELECT tenant, dataset_id, array_agg(DISTINCT classification_id)::classification_id[] AS classifications
    FROM dataset_labels GROUP BY tenant, dataset_id
) labelled
JOIN edges e ON e.tenant = labelled.tenant AND e.from_id = labelled.dataset_id AND NOT e.columns_complete
LEFT JOIN LATERAL (
    SELECT x.* FROM edge_settlements x
    JOIN names f ON f.tenant = x.tenant AND f.id = x.from_name
    JOIN names t ON t.tenant = x.tenant AND t.id = x.to_name
    WHERE x.tenant = e.tenant AND x.statement_id = e.statement_id AND f.dataset_id = e.from_id AND t.dataset_id = e.to_id
    ORDER BY x.set_at DESC LIMIT 1
) settled ON true
WHERE e.valid_to IS NULL OR e.origin <> 'MANUAL' AND (
    SELECT true FROM edges later
    WHERE later.tenant = e.tenant AND later.from_id = e.from_id AND later.to_id = e.to_id AND later.valid_from > e.valid_from
        AND (later.valid_from >= e.valid_to OR later.task_id = e.task_id AND coalesce(later.valid_to > e.valid_to, true))
    LIMIT 1) IS NULL;

-- The labeller keeps held_labels. It is marked only for the changes that can move a label, and so follows nothing else.
ALTER TABLE consumers DROP CONSTRAINT consumers_follows_check,
    ADD CONSTRAINT consumers_follows_check CHECK (follows IN ('dataset', 'statement', 'task', 'label'));
INSERT INTO consumers (name, follows) VALUES ('labeller', 'label');
INSERT INTO outbox (consumer, tenant, entity_id) SELECT DISTINCT 'labeller', tenant, dataset_id::uuid FROM dataset_labels;

-- Updates of held_labels take turns. Whoever has the turn waits for no lock for long, so the others may wait for it.
CREATE FUNCTION lock_labels(owner tenant) RETURNS void LANGUAGE sql SET lock_timeout = 0
RETURN pg_advisory_xact_lock(hashtextextended('headwater labels ' || owner, 0));

-- +goose Down
DROP FUNCTION lock_labels;
DELETE FROM outbox WHERE consumer = 'labeller';
DELETE FROM consumers WHERE name = 'labeller';
DROP VIEW edge_reviews, dataset_labels;
DROP INDEX edges_incomplete;
DROP TABLE edge_settlements, held_labels, sample_findings, label_rulings, level_names;
