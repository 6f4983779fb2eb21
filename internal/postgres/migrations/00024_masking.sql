-- +goose Up

-- A policy is of a classification or of a level.
CREATE TABLE masking_policies (
    tenant            tenant      NOT NULL,
    classification_id classification_id,
    level             text        NOT NULL,
    mask              jsonb       NOT NULL, -- mask.Mask
    author            text        NOT NULL,
    set_at            timestamptz NOT NULL,
    UNIQUE NULLS NOT DISTINCT (tenant, classification_id, level),
    CHECK ((classification_id IS NULL) <> (level = '')),
    FOREIGN KEY (tenant, classification_id) REFERENCES classifications ON DELETE CASCADE
);

-- A row is of no use without its master key, which is never stored here.
CREATE TABLE masking_keys (
    tenant     tenant      NOT NULL,
    purpose    text        NOT NULL,
    version    integer     NOT NULL,
    master     text        NOT NULL, -- Its fingerprint.
    sealed     bytea       NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, purpose, version)
);

-- The datasets whose masked rows everyone may read. It does not follow an alias, which an ingester can report.
CREATE TABLE open_rows (
    tenant     tenant     NOT NULL,
    dataset_id dataset_id NOT NULL,
    PRIMARY KEY (tenant, dataset_id)
);

CREATE TABLE masked_outputs (
    tenant      tenant           NOT NULL,
    id          entity_id        NOT NULL,
    kind        text             NOT NULL CHECK (kind IN ('VIEW', 'COPY')),
    input_id    dataset_id       NOT NULL,
    source_id   source_id        NOT NULL,
    name        text COLLATE "C" NOT NULL,
    pinned_key  integer          NOT NULL, -- The version of the hashing key that was asked for, or 0.
    author      text             NOT NULL,
    state       text             NOT NULL,
    failure     text             NOT NULL DEFAULT '',
    made        jsonb, -- masking.Made
    -- Only the holder of the latest attempt may finish it. It renews its lease while it works.
    attempt     integer          NOT NULL DEFAULT 1,
    lease_until timestamptz      NOT NULL,
    PRIMARY KEY (tenant, id)
);
CREATE INDEX masked_outputs_by_input ON masked_outputs (tenant, input_id);
CREATE INDEX masked_outputs_unfinished ON masked_outputs (lease_until) WHERE state IN ('QUEUED', 'RUNNING');

-- +goose Down
DROP TABLE masked_outputs, open_rows, masking_keys, masking_policies;
