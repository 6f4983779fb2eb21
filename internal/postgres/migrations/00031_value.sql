-- +goose Up

-- Reads by statements that only write tables. Whether they are use depends on what becomes of those tables.
ALTER TABLE usage_days ADD COLUMN piped bigint NOT NULL DEFAULT 0;

-- Each holds a few rows of a large table, which a valuation would otherwise have to scan.
CREATE INDEX names_aliased ON names (tenant, id) WHERE id::uuid <> dataset_id::uuid;
CREATE INDEX statements_unread ON statements (tenant, id) WHERE unread;
CREATE INDEX claims_without_output ON claims (tenant, statement_id)
WHERE until IS NULL AND output_id = '00000000-0000-0000-0000-000000000000';

CREATE TABLE value_settings (
    tenant tenant PRIMARY KEY,
    body   jsonb  NOT NULL -- estate.Settings
);

CREATE TABLE domains (
    tenant tenant NOT NULL,
    key    text COLLATE "C" NOT NULL, -- Its name in lower case.
    body   jsonb  NOT NULL, -- estate.Domain
    PRIMARY KEY (tenant, key)
);

CREATE TABLE storage_prices (
    tenant    tenant           NOT NULL,
    source_id source_id        NOT NULL,
    price     double precision NOT NULL, -- Of a GiB for a month.
    PRIMARY KEY (tenant, source_id)
);

CREATE TABLE importances (
    tenant     tenant      NOT NULL,
    name_id    name_id     NOT NULL,
    importance text        NOT NULL,
    set_at     timestamptz NOT NULL,
    PRIMARY KEY (tenant, name_id)
);

CREATE VIEW dataset_importances AS
SELECT DISTINCT ON (s.tenant, s.dataset_id) s.tenant, s.dataset_id, i.importance
FROM dataset_subjects s
JOIN importances i ON i.tenant = s.tenant AND i.name_id = s.name_id
ORDER BY s.tenant, s.dataset_id, i.set_at DESC;

CREATE TABLE retention_bounds (
    tenant            tenant            NOT NULL,
    classification_id classification_id NOT NULL,
    min_days          integer           NOT NULL, -- Zero for none, as in max_days.
    max_days          integer           NOT NULL,
    PRIMARY KEY (tenant, classification_id),
    FOREIGN KEY (tenant, classification_id) REFERENCES classifications ON DELETE CASCADE
);

CREATE TABLE legal_holds (
    tenant    tenant      NOT NULL,
    name_id   name_id     NOT NULL,
    matter    text        NOT NULL,
    reason    text        NOT NULL,
    author    text        NOT NULL,
    placed_at timestamptz NOT NULL,
    PRIMARY KEY (tenant, name_id, matter)
);

CREATE VIEW dataset_holds AS
SELECT DISTINCT ON (s.tenant, s.dataset_id, h.matter) s.tenant, s.dataset_id, h.matter, h.reason, h.author, h.placed_at
FROM dataset_subjects s
JOIN legal_holds h ON h.tenant = s.tenant AND h.name_id = s.name_id
ORDER BY s.tenant, s.dataset_id, h.matter, h.placed_at;

-- The last word of a person on a dataset's advice. What counts is in lifecycles.
CREATE TABLE retention_decisions (
    tenant       tenant      NOT NULL,
    name_id      name_id     NOT NULL,
    choice       text        NOT NULL,
    advised_days integer     NOT NULL, -- Zero if it could not tell.
    days         integer     NOT NULL, -- Zero for a rejection.
    note         text        NOT NULL,
    author       text        NOT NULL,
    decided_at   timestamptz NOT NULL,
    PRIMARY KEY (tenant, name_id)
);

CREATE VIEW dataset_decisions AS
SELECT DISTINCT ON (n.tenant, n.dataset_id) n.tenant, n.dataset_id, r.choice, r.advised_days, r.days, r.note, r.author, r.decided_at
FROM names n
JOIN retention_decisions r ON r.tenant = n.tenant AND r.name_id = n.id
ORDER BY n.tenant, n.dataset_id, r.decided_at DESC;

-- A tenant's last valuation, which is one transaction.
CREATE TABLE valuations (
    tenant      tenant      PRIMARY KEY,
    computed_at timestamptz NOT NULL,
    due_at      timestamptz NOT NULL,
    settings    jsonb       NOT NULL -- estate.Settings, as it found them.
);

-- A change that the next valuation is not to wait for. A valuation deletes those that its snapshot shows.
CREATE TABLE valuation_requests (
    tenant tenant NOT NULL,
    id     bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (tenant, id)
);

-- Derived; see value.Value. A valuation replaces the rows whose digest differs. Lists scan the table, as an index for
-- each order would cost every valuation more than it saves them.
CREATE TABLE dataset_values (
    tenant         tenant     NOT NULL,
    dataset_id     dataset_id NOT NULL,
    source_id      source_id  NOT NULL,
    removed        boolean    NOT NULL, -- Its row serves only the paths that lead through it.
    domain         text       NOT NULL,
    owner_id       owner_id,
    team_id        owner_id,
    use            text       NOT NULL,
    doubt          text       NOT NULL,
    because_id     dataset_id,
    band           text       NOT NULL,
    score          integer,
    importance     text       NOT NULL,
    watched        boolean    NOT NULL,
    reads          bigint     NOT NULL,
    pipeline_reads bigint     NOT NULL,
    readers        integer    NOT NULL,
    last_read      integer    NOT NULL, -- estate.Day
    inherited      integer    NOT NULL,
    origin_id      dataset_id,
    via_id         dataset_id,
    bytes          bigint,
    cost           double precision,
    verdict        text       NOT NULL,
    advised_days   integer    NOT NULL,
    freeable_bytes bigint     NOT NULL,
    digest         bigint     NOT NULL,
    PRIMARY KEY (tenant, dataset_id)
);

-- The band that search documents show. It follows dataset_values, in transactions that raise the datasets' versions.
CREATE TABLE value_bands (
    tenant     tenant     NOT NULL,
    dataset_id dataset_id NOT NULL,
    band       text       NOT NULL,
    PRIMARY KEY (tenant, dataset_id)
);

-- What each day's last valuation found.
CREATE TABLE storage_days (
    tenant       tenant      NOT NULL,
    day          timestamptz NOT NULL,
    owner_id     owner_id    NOT NULL, -- Zero for what nobody owns.
    bytes        bigint      NOT NULL,
    unused_bytes bigint      NOT NULL,
    cost         double precision,
    PRIMARY KEY (tenant, day, owner_id)
);

ALTER TABLE search_entries ADD COLUMN value_band text COLLATE "C" NOT NULL DEFAULT '';

-- +goose Down
ALTER TABLE search_entries DROP COLUMN value_band;
DROP VIEW dataset_decisions, dataset_holds, dataset_importances;
DROP TABLE storage_days, value_bands, dataset_values, valuation_requests, valuations, retention_decisions, legal_holds,
    retention_bounds, importances, storage_prices, domains, value_settings;
DROP INDEX claims_without_output, statements_unread, names_aliased;
ALTER TABLE usage_days DROP COLUMN piped;
