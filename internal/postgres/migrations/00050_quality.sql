-- +goose Up

CREATE DOMAIN quality_rule_id AS uuid;
CREATE DOMAIN incident_id AS uuid;

-- Whoever changes a rule holds QualityLock, and then calls pgquality.Settle. Removal only sets removed_at.
CREATE TABLE quality_rules (
    tenant     tenant          NOT NULL,
    id         quality_rule_id NOT NULL,
    name_id    name_id         NOT NULL,
    origin     text            NOT NULL,
    name       text            NOT NULL,
    kind       text            NOT NULL,
    dimension  text            NOT NULL,
    severity   text            NOT NULL,
    columns    text[]          NOT NULL,
    summary    text            NOT NULL,
    enabled    boolean         NOT NULL DEFAULT true,
    spec       jsonb           NOT NULL DEFAULT '{}',
    set_by     text            NOT NULL DEFAULT '',
    set_at     timestamptz     NOT NULL, -- Of a reported rule, the time of the result that describes it.
    removed_at timestamptz,
    -- Derived from its results: the latest, and the latest that is no error.
    verdict    text            NOT NULL DEFAULT '',
    checked_at timestamptz,
    failing    boolean         NOT NULL DEFAULT false,
    judged_at  timestamptz,
    orphaned   boolean         NOT NULL DEFAULT false, -- What is_orphaned last said, while it failed.
    alarming   boolean         NOT NULL GENERATED ALWAYS AS (failing AND enabled AND severity = 'CRITICAL' AND removed_at IS NULL AND NOT orphaned) STORED,
    PRIMARY KEY (tenant, id)
);
CREATE INDEX quality_rules_by_name ON quality_rules (tenant, name_id);

-- Whether the rows that a rule judged are gone with their dataset. Those of one that was renamed live on, until a rule of
-- the same name has judged them under the new name.
CREATE FUNCTION is_orphaned(r quality_rules) RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (
    SELECT FROM names n JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
    WHERE n.tenant = r.tenant AND n.id = r.name_id AND d.presence = 'REMOVED' AND NOT EXISTS (
        SELECT FROM names former
        JOIN renames x ON x.tenant = former.tenant AND x.old_id = former.id
        JOIN names later ON later.tenant = x.tenant AND later.id = x.new_id
        JOIN datasets heir ON heir.tenant = later.tenant AND heir.id = later.dataset_id
        WHERE former.tenant = d.tenant AND former.dataset_id = d.id AND heir.presence <> 'REMOVED' AND NOT EXISTS (
            SELECT FROM names spelling JOIN quality_rules again ON again.tenant = spelling.tenant AND again.name_id = spelling.id
            WHERE spelling.tenant = heir.tenant AND spelling.dataset_id = heir.id AND lower(again.name) = lower(r.name) AND again.judged_at > r.judged_at
            OFFSET 0
        ) OFFSET 0
    )
);

-- Of results with one time, the first verdict in the alphabet counts as the latest, so a pass never hides another.
CREATE TABLE quality_results (
    tenant    tenant          NOT NULL,
    rule_id   quality_rule_id NOT NULL,
    at        timestamptz     NOT NULL,
    verdict   text            NOT NULL CHECK (verdict IN ('ERROR', 'FAIL', 'PASS')),
    checked   bigint,
    failing   bigint,
    partition text            NOT NULL,
    message   text            NOT NULL
);
CREATE UNIQUE INDEX quality_results_by_rule ON quality_results (tenant, rule_id, at DESC, verdict);

-- The results of each day in UTC, which outlast them.
CREATE TABLE quality_days (
    tenant  tenant          NOT NULL,
    rule_id quality_rule_id NOT NULL,
    day     timestamptz     NOT NULL,
    passed  integer         NOT NULL,
    failed  integer         NOT NULL,
    errors  integer         NOT NULL,
    PRIMARY KEY (tenant, rule_id, day)
);

-- An incident is open while one of its failures has not ended.
CREATE TABLE incidents (
    tenant          tenant      NOT NULL,
    id              incident_id NOT NULL DEFAULT gen_random_uuid(),
    name_id         name_id     NOT NULL,
    opened_by       text        NOT NULL, -- The names of its first rules.
    opened_at       timestamptz NOT NULL,
    closed_at       timestamptz,
    acknowledged_by text        NOT NULL DEFAULT '',
    acknowledged_at timestamptz,
    note            text        NOT NULL DEFAULT '',
    PRIMARY KEY (tenant, id)
);
CREATE INDEX incidents_by_name ON incidents (tenant, name_id);
CREATE INDEX incidents_by_time ON incidents (tenant, opened_at, id);
CREATE INDEX incidents_open ON incidents (tenant, name_id) WHERE closed_at IS NULL;

CREATE FUNCTION change_note(r incidents) RETURNS json LANGUAGE sql STABLE
RETURN CASE WHEN r.closed_at IS NULL THEN json_build_object('subject', r.name_id, 'related', r.id, 'text', left(r.opened_by, 1001)) END;
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OF closed_at ON incidents FOR EACH ROW EXECUTE FUNCTION note_row();

-- A rule's part in an incident. One that fails again while the incident is open takes its row up again.
CREATE TABLE incident_failures (
    tenant      tenant          NOT NULL,
    incident_id incident_id     NOT NULL,
    rule_id     quality_rule_id NOT NULL,
    since       timestamptz     NOT NULL,
    ended_at    timestamptz,
    passed      boolean         NOT NULL DEFAULT false, -- Or else it ended as its rule ceased to count.
    PRIMARY KEY (tenant, incident_id, rule_id),
    FOREIGN KEY (tenant, incident_id) REFERENCES incidents ON DELETE CASCADE
);
CREATE UNIQUE INDEX incident_failures_open ON incident_failures (tenant, rule_id) WHERE ended_at IS NULL;

-- The datasets that these owners own, or any owner below them.
-- +goose StatementBegin
CREATE FUNCTION datasets_owned_within(of_tenant tenant, tops owner_id[]) RETURNS SETOF dataset_id LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE tree (id) AS (
        SELECT unnest(tops) UNION SELECT w.id FROM tree JOIN owners w ON w.tenant = of_tenant AND w.parent_id = tree.id
    )
    SELECT o.dataset_id FROM dataset_ownerships o WHERE o.tenant = of_tenant AND o.owner_id IN (SELECT id FROM tree);
END;
-- +goose StatementEnd

-- +goose Down
DROP FUNCTION is_orphaned, datasets_owned_within, change_note(incidents);
DROP TABLE incident_failures, incidents, quality_days, quality_results, quality_rules;
DROP DOMAIN quality_rule_id, incident_id;
