-- +goose Up

-- Events that have committed, until they are chained. Writers touch no other table of the audit log.
CREATE TABLE audit_inbox (
    tenant tenant NOT NULL,
    id     bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    event  jsonb  NOT NULL, -- audit.Event
    PRIMARY KEY (tenant, id)
);

-- recorded_at never falls as sequence rises, so dropping the oldest partition takes the start off each tenant's chain.
CREATE TABLE audit_records (
    tenant      tenant       NOT NULL,
    sequence    bigint       NOT NULL,
    recorded_at timestamptz  NOT NULL,
    at          timestamptz  NOT NULL,
    last_at     timestamptz  NOT NULL,
    count       bigint       NOT NULL,
    kind        text         NOT NULL,
    action      text         NOT NULL,
    outcome     text         NOT NULL,
    channel     text         NOT NULL,
    actor       text         NOT NULL,
    token       text         NOT NULL, -- Its id.
    address     text         NOT NULL,
    datasets    dataset_id[] NOT NULL,
    columns     text[]       NOT NULL,
    details     jsonb        NOT NULL,
    key_id      text         NOT NULL, -- Empty without a key.
    previous    bytea        NOT NULL,
    hash        bytea        NOT NULL,
    PRIMARY KEY (tenant, sequence, recorded_at)
) PARTITION BY RANGE (recorded_at);
CREATE INDEX audit_records_by_time ON audit_records (tenant, at, sequence);
CREATE INDEX audit_records_by_kind ON audit_records (tenant, kind, at, sequence);
CREATE INDEX audit_records_by_actor ON audit_records (tenant, lower(actor), at, sequence);
CREATE INDEX audit_records_by_dataset ON audit_records USING gin ((datasets::uuid[]));

-- Both ends of a tenant's chain; see package chain. Whoever extends it locks its row.
CREATE TABLE audit_chains (
    tenant         tenant      NOT NULL PRIMARY KEY,
    start_sequence bigint      NOT NULL DEFAULT 0,
    start_hash     bytea       NOT NULL DEFAULT '',
    start_proof    bytea       NOT NULL DEFAULT '',
    head_sequence  bigint      NOT NULL DEFAULT 0,
    head_hash      bytea       NOT NULL DEFAULT '',
    head_proof     bytea       NOT NULL DEFAULT '',
    recorded_at    timestamptz NOT NULL DEFAULT 'epoch'
);

-- +goose StatementBegin
CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = format('the audit log is append-only: %s on %s is refused', TG_OP, TG_TABLE_NAME);
END $$;
-- +goose StatementEnd

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_records EXECUTE FUNCTION audit_refuse();
CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON audit_inbox EXECUTE FUNCTION audit_refuse();
CREATE TRIGGER chained_only BEFORE DELETE ON audit_inbox
    FOR EACH STATEMENT WHEN (current_setting('headwater.chaining', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION audit_refuse();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON audit_chains EXECUTE FUNCTION audit_refuse();

-- Makes the partition of a month in UTC, if it is missing. A partition does not inherit the trigger.
-- +goose StatementBegin
CREATE FUNCTION audit_open_month(moment timestamptz) RETURNS void LANGUAGE plpgsql SET timezone = 'UTC' AS $$
DECLARE
    month timestamptz := date_trunc('month', moment);
    part  text := 'audit_records_' || to_char(month, 'YYYY_MM');
BEGIN
    IF to_regclass(part) IS NOT NULL THEN
        RETURN;
    END IF;
    LOCK TABLE ONLY audit_records IN SHARE UPDATE EXCLUSIVE MODE;
    IF to_regclass(part) IS NULL THEN
        EXECUTE format('CREATE TABLE %I (LIKE audit_records)', part);
        EXECUTE format('CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I EXECUTE FUNCTION audit_refuse()', part);
        EXECUTE format('ALTER TABLE audit_records ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)', part, month, month + interval '1 month');
    END IF;
END $$;
-- +goose StatementEnd

-- Drops the partitions of the months before the one that holds a moment.
-- +goose StatementBegin
CREATE FUNCTION audit_drop_months(moment timestamptz) RETURNS void LANGUAGE plpgsql SET timezone = 'UTC' SET lock_timeout = '5s' AS $$
DECLARE
    part regclass;
BEGIN
    FOR part IN
        SELECT c.oid FROM pg_inherits i JOIN pg_class c ON c.oid = i.inhrelid
        WHERE i.inhparent = 'audit_records'::regclass AND c.relname < 'audit_records_' || to_char(moment, 'YYYY_MM')
    LOOP
        EXECUTE format('DROP TABLE %s', part);
    END LOOP;
END $$;
-- +goose StatementEnd

-- +goose Down
DROP TABLE audit_chains, audit_records, audit_inbox;
DROP FUNCTION audit_drop_months, audit_open_month, audit_refuse;
