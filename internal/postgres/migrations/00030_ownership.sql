-- +goose Up

CREATE DOMAIN reorganisation_id AS uuid;

CREATE INDEX owners_by_name ON owners (tenant, name);
CREATE INDEX owners_by_parent ON owners (tenant, parent_id, name);
CREATE INDEX owners_by_email ON owners (tenant, lower(email));

-- What rules give is stored in ownerships, by the transaction that changes a rule, a dataset or an assignment.
CREATE TABLE ownership_rules (
    tenant       tenant   NOT NULL,
    position     integer  NOT NULL, -- From 1. For each role, the first rule that fits counts.
    name         text     NOT NULL,
    source       text     NOT NULL, -- It may since have become an alias.
    database     text     NOT NULL,
    pattern      text     NOT NULL,
    within       text[]   NOT NULL,
    owner_id     owner_id NOT NULL,
    role         text     NOT NULL,
    gives_rights boolean  NOT NULL,
    PRIMARY KEY (tenant, position)
);

-- An ownership ends only by the deletion of its row, so a trigger sees every end, whatever made it.
CREATE TABLE past_ownerships (
    tenant       tenant      NOT NULL,
    subject_id   entity_id   NOT NULL,
    owner_id     owner_id    NOT NULL,
    role         text        NOT NULL,
    origin       text        NOT NULL,
    held_from    timestamptz NOT NULL,
    held_until   timestamptz NOT NULL,
    removed_name text        NOT NULL DEFAULT '', -- The owner's name, once it has been removed.
    PRIMARY KEY (tenant, subject_id, owner_id, role, origin, held_until)
);
CREATE INDEX past_ownerships_by_owner ON past_ownerships (tenant, owner_id);

-- +goose StatementBegin
CREATE FUNCTION keep_past_ownerships() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO past_ownerships (tenant, subject_id, owner_id, role, origin, held_from, held_until)
    SELECT tenant, subject_id, owner_id, role, origin, coalesce(resumed_at, since), now() FROM ended
    WHERE coalesce(resumed_at, since) < now()
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER keep_past AFTER DELETE ON ownerships REFERENCING OLD TABLE AS ended
FOR EACH STATEMENT EXECUTE FUNCTION keep_past_ownerships();

CREATE VIEW ownership_periods AS
SELECT tenant, subject_id, owner_id, role, origin, held_from, nullif(held_until, 'infinity') AS held_until, removed_name
FROM past_ownerships
UNION ALL
SELECT tenant, subject_id, owner_id, role, origin, coalesce(resumed_at, since), NULL, '' FROM ownerships;

-- What each dataset and task in use lacks, or ''. It reads all of a tenant's ownerships.
CREATE VIEW ownership_gaps AS
SELECT a.tenant, a.id, a.is_task, a.name, a.source_id,
    (CASE WHEN held.id IS NULL THEN 'NO_OWNER' WHEN held.deserted THEN 'OWNER_LEFT' WHEN NOT held.confirmed THEN 'UNCONFIRMED' ELSE '' END)::text AS gap
FROM (
    SELECT d.tenant, d.id::entity_id AS id, false AS is_task, d.name, d.source_id FROM datasets d WHERE NOT d.merged AND d.presence <> 'REMOVED'
    UNION ALL
    SELECT t.tenant, t.id::entity_id, true, t.name, NULL::source_id FROM tasks t
    WHERE NOT t.hidden AND t.retired_at IS NULL AND t.kind IN ('SCRIPT', 'JOB') -- Any other stands for one dataset, which is listed itself.
) a
LEFT JOIN (
    SELECT roles.tenant, roles.id, bool_or(roles.deserted) AS deserted, bool_or(roles.confirmed) AS confirmed
    FROM (
        SELECT h.tenant, h.id, bool_and(coalesce(w.left_at <= now(), false)) AS deserted, bool_or(h.origin <> 'COLLECTED') AS confirmed
        FROM (
            SELECT v.tenant, v.dataset_id::entity_id AS id, v.owner_id, v.role, v.origin FROM dataset_ownerships v
            UNION ALL
            SELECT o.tenant, o.subject_id, o.owner_id, o.role, o.origin
            FROM ownerships o JOIN tasks k ON k.tenant = o.tenant AND k.id = o.subject_id
        ) h
        JOIN owners w ON w.tenant = h.tenant AND w.id = h.owner_id
        GROUP BY h.tenant, h.id, h.role
    ) roles
    GROUP BY roles.tenant, roles.id
) held ON held.tenant = a.tenant AND held.id = a.id;

CREATE TABLE reorganisations (
    tenant     tenant            NOT NULL,
    id         reorganisation_id NOT NULL,
    state      text              NOT NULL,
    planned_at timestamptz       NOT NULL,
    body       jsonb             NOT NULL, -- reorg.Reorganisation
    PRIMARY KEY (tenant, id)
);
CREATE INDEX reorganisations_by_age ON reorganisations (tenant, planned_at, id);

-- Each ownership that a reorganisation passes on, as its preview found it.
CREATE TABLE reorganisation_moves (
    tenant            tenant            NOT NULL,
    reorganisation_id reorganisation_id NOT NULL,
    number            integer           NOT NULL, -- From 1, in the order of the assets' names.
    subject_id        entity_id         NOT NULL,
    asset_id          entity_id         NOT NULL, -- The dataset or task that shows it.
    role              text              NOT NULL,
    origin            text              NOT NULL,
    since             timestamptz       NOT NULL,
    from_id           owner_id          NOT NULL,
    to_id             owner_id          NOT NULL,
    absorbed          boolean           NOT NULL,               -- The new owner had been assigned the role already.
    kept              boolean           NOT NULL DEFAULT false, -- An undo left it as it was.
    PRIMARY KEY (tenant, reorganisation_id, number)
);

-- +goose Down
DROP VIEW ownership_gaps, ownership_periods;
DROP FUNCTION keep_past_ownerships CASCADE;
DROP TABLE reorganisation_moves, reorganisations, past_ownerships, ownership_rules;
DROP INDEX owners_by_email, owners_by_parent, owners_by_name;
DROP DOMAIN reorganisation_id;
