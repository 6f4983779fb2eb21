-- +goose Up

CREATE DOMAIN quality_run_id AS uuid;

-- What starts a dataset's rules. Where an alias has given a dataset several rows, each fires until they are set anew.
CREATE TABLE quality_triggers (
    tenant       tenant      NOT NULL,
    name_id      name_id     NOT NULL,
    cron         text        NOT NULL,
    time_zone    text        NOT NULL,
    after_writes boolean     NOT NULL,
    next_at      timestamptz,
    set_at       timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, name_id)
);
CREATE INDEX quality_triggers_due ON quality_triggers (next_at);
CREATE INDEX quality_triggers_after_writes ON quality_triggers (tenant) WHERE after_writes; -- Each completed run asks.

-- Datasets that a task has written since their rules were last queued. It has no key, so that no writer waits for another.
CREATE TABLE quality_writes (
    tenant  tenant  NOT NULL,
    name_id name_id NOT NULL
);

CREATE TABLE quality_runs (
    tenant       tenant         NOT NULL,
    id           quality_run_id NOT NULL DEFAULT gen_random_uuid(),
    name_id      name_id        NOT NULL,
    work         text           NOT NULL,
    cause        text           NOT NULL,
    requested_by text           NOT NULL,
    queued_at    timestamptz    NOT NULL DEFAULT clock_timestamp(),
    attempts     integer        NOT NULL DEFAULT 0, -- Each claim raises it, which ends the last holder's right to write.
    leased_until timestamptz    NOT NULL DEFAULT '-infinity',
    started_at   timestamptz,
    ended_at     timestamptz,
    report       jsonb          NOT NULL DEFAULT '{}', -- rules.Report
    PRIMARY KEY (tenant, id)
);
CREATE INDEX quality_runs_by_name ON quality_runs (tenant, name_id, queued_at);
CREATE INDEX quality_runs_open ON quality_runs (queued_at) WHERE ended_at IS NULL;

CREATE TABLE quality_profiles (
    tenant  tenant      NOT NULL,
    name_id name_id     NOT NULL,
    at      timestamptz NOT NULL,
    profile jsonb       NOT NULL, -- scan.Profile
    PRIMARY KEY (tenant, name_id)
);

-- +goose StatementBegin
CREATE FUNCTION note_quality_writes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- With EXISTS, the plan would expect an early hit and scan the whole table for a tenant that has none.
    IF (OLD.state, OLD.outputs) IS DISTINCT FROM (NEW.state, NEW.outputs)
        AND NEW.tenant = (SELECT tenant FROM quality_triggers WHERE tenant >= NEW.tenant AND after_writes ORDER BY tenant LIMIT 1) THEN
        INSERT INTO quality_writes (tenant, name_id)
        SELECT t.tenant, t.name_id
        FROM names written
        JOIN names n ON n.tenant = written.tenant AND n.dataset_id = written.dataset_id
        JOIN quality_triggers t ON t.tenant = n.tenant AND t.name_id = n.id AND t.after_writes
        WHERE written.tenant = NEW.tenant
            AND written.id = ANY (ARRAY(SELECT right(output ->> 'name', 32)::name_id FROM jsonb_array_elements(NEW.outputs) output));
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER note_quality_writes AFTER INSERT OR UPDATE ON runs
FOR EACH ROW WHEN (NEW.state = 'COMPLETED' AND jsonb_typeof(NEW.outputs) = 'array') EXECUTE FUNCTION note_quality_writes();

-- +goose Down
DROP FUNCTION note_quality_writes CASCADE;
DROP TABLE quality_profiles, quality_runs, quality_writes, quality_triggers;
DROP DOMAIN quality_run_id;
