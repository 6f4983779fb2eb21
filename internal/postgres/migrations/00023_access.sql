-- +goose Up

CREATE DOMAIN access_request_id AS uuid;

-- A level without a row has the default policy.
CREATE TABLE access_policies (
    tenant      tenant  NOT NULL,
    level       text    NOT NULL,
    steps       text[]  NOT NULL,
    max_seconds integer NOT NULL,
    PRIMARY KEY (tenant, level)
);

-- Whose each database account is. The host is not in the key: query logs leave it out, and MySQL gives an account
-- what was granted to its name at any host pattern that fits.
CREATE TABLE access_accounts (
    tenant    tenant      NOT NULL,
    source_id source_id   NOT NULL,
    name      text        NOT NULL,
    host      text        NOT NULL,
    holder    text        NOT NULL, -- A user's name.
    set_by    text        NOT NULL,
    set_at    timestamptz NOT NULL,
    PRIMARY KEY (tenant, source_id, name)
);

CREATE TABLE access_requests (
    tenant     tenant            NOT NULL,
    id         access_request_id NOT NULL,
    dataset_id dataset_id        NOT NULL, -- As it was then: follow it through names.
    columns    text[],                     -- By key. Null for the whole table.
    source_id  source_id         NOT NULL,
    seat_id    digest            NOT NULL,
    account    text              NOT NULL, -- Without its host.
    user_id    user_id           NOT NULL, -- The account's holder.
    requester  text              NOT NULL,
    state      text              NOT NULL,
    level      text              NOT NULL,
    created_at timestamptz       NOT NULL,
    granted_at timestamptz,
    expires_at timestamptz,
    ended_at   timestamptz,
    body       jsonb             NOT NULL, -- access.Request, from which the other columns are taken.
    PRIMARY KEY (tenant, id)
);
CREATE INDEX access_requests_by_age ON access_requests (tenant, created_at, id);
CREATE INDEX access_requests_by_dataset ON access_requests (tenant, dataset_id);
CREATE INDEX access_requests_by_user ON access_requests (tenant, user_id);
CREATE INDEX access_requests_by_requester ON access_requests (tenant, requester);
CREATE INDEX access_requests_open ON access_requests (tenant, seat_id) WHERE state NOT IN ('REJECTED', 'WITHDRAWN', 'EXPIRED', 'REVOKED');

-- Each period in which an approved request was or is in force.
CREATE VIEW approved_access AS
SELECT r.tenant, r.id AS request_id, n.dataset_id, r.user_id, r.account, r.columns,
    r.granted_at::timestamptz AS valid_from, least(r.expires_at, r.ended_at)::timestamptz AS valid_until
FROM access_requests r
JOIN names n ON n.tenant = r.tenant AND n.id = r.dataset_id::name_id
WHERE r.granted_at IS NOT NULL;

-- One account in one database, whose privileges are brought in line with all its requests at once.
--
-- This table and the next are worked on under a lease. A claim empties due_at, so a change that comes during the work
-- is not lost, and raises turn, so a worker that has lost its lease can save nothing.
CREATE TABLE access_seats (
    tenant       tenant    NOT NULL,
    id           digest    NOT NULL,
    source_id    source_id NOT NULL,
    ledger       jsonb     NOT NULL DEFAULT '{}', -- grant.Ledger
    failures     integer   NOT NULL DEFAULT 0,
    due_at       timestamptz,
    leased_until timestamptz,
    turn         bigint    NOT NULL DEFAULT 0,
    PRIMARY KEY (tenant, id)
);
CREATE INDEX access_seats_due ON access_seats ((coalesce(leased_until, due_at)));

-- The listing of one source's grants.
CREATE TABLE access_surveys (
    tenant       tenant    NOT NULL,
    source_id    source_id NOT NULL,
    collected_at timestamptz,
    failure      text      NOT NULL DEFAULT '',
    due_at       timestamptz,
    leased_until timestamptz,
    turn         bigint    NOT NULL DEFAULT 0,
    PRIMARY KEY (tenant, source_id)
);

-- What the last listing that succeeded found.
CREATE TABLE access_grants (
    tenant     tenant     NOT NULL,
    source_id  source_id  NOT NULL,
    id         digest     NOT NULL, -- Of body, so a listing writes only what changed.
    dataset_id dataset_id NOT NULL, -- Zero unless it is on one table of the catalog.
    databases  text[]     NOT NULL, -- Those of which it covers every table.
    approved   boolean    NOT NULL,
    rank       text COLLATE "C" NOT NULL,
    body       jsonb      NOT NULL, -- access.Finding
    PRIMARY KEY (tenant, source_id, id)
);
CREATE INDEX access_grants_by_rank ON access_grants (tenant, rank, id);

-- +goose Down
DROP VIEW approved_access;
DROP TABLE access_grants, access_surveys, access_seats, access_requests, access_accounts, access_policies;
DROP DOMAIN access_request_id;
