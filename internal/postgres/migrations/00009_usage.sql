-- +goose Up

-- One stream of query history for one source. Its row's lock guards the feed's rows in all the tables below.
CREATE TABLE feeds (
    tenant      tenant      NOT NULL,
    id          digest      NOT NULL,
    source_id   source_id   NOT NULL, -- As reported: it may be an alias.
    name        text        NOT NULL,
    coverage    jsonb       NOT NULL DEFAULT '[]', -- usage.Coverage
    executions  bigint      NOT NULL DEFAULT 0,
    latest_at   timestamptz,
    recorded_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, id)
);

-- Where a feed's reader has come to, as in each of its files.
CREATE TABLE feed_positions (
    tenant  tenant NOT NULL,
    feed_id digest NOT NULL,
    key     text   NOT NULL,
    value   text   NOT NULL,
    PRIMARY KEY (tenant, feed_id, key)
);

CREATE TABLE feed_batches (
    tenant      tenant      NOT NULL,
    feed_id     digest      NOT NULL,
    id          text        NOT NULL,
    recorded_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, feed_id, id)
);
CREATE INDEX feed_batches_by_age ON feed_batches (tenant, feed_id, recorded_at);

CREATE TABLE feed_connections (
    tenant  tenant      NOT NULL,
    feed_id digest      NOT NULL,
    name    text        NOT NULL,
    state   jsonb       NOT NULL, -- session.State
    seen_at timestamptz NOT NULL,
    PRIMARY KEY (tenant, feed_id, name)
);
CREATE INDEX feed_connections_by_age ON feed_connections (tenant, feed_id, seen_at);

-- Each distinct statement of a feed, without literals. One that uses no dataset has no sql, and an empty body.
CREATE TABLE logged_statements (
    tenant        tenant      NOT NULL,
    id            digest      NOT NULL, -- The group of its claims, if it has any.
    feed_id       digest      NOT NULL,
    task_id       task_id     NOT NULL, -- Zero unless it has had lineage.
    sql           text        NOT NULL,
    body          jsonb       NOT NULL, -- history.Text: enough to analyse it against other schemas.
    reading       jsonb       NOT NULL, -- history.Reading, as of its last execution.
    executions    bigint      NOT NULL,
    first_seen_at timestamptz NOT NULL,
    last_seen_at  timestamptz NOT NULL,
    last_user     text        NOT NULL,
    may_lapse     boolean     NOT NULL, -- It has had lineage, and its task has not been told that this has lapsed.
    PRIMARY KEY (tenant, id)
);
CREATE INDEX logged_statements_to_lapse ON logged_statements (tenant, feed_id, last_seen_at) WHERE may_lapse;

CREATE TABLE logged_mentions (
    tenant       tenant  NOT NULL,
    name_id      name_id NOT NULL,
    statement_id digest  NOT NULL,
    is_read      boolean NOT NULL,
    is_written   boolean NOT NULL,
    columns      text[]  NOT NULL, -- By key.
    complete     boolean NOT NULL, -- False if it may name columns that are not listed.
    PRIMARY KEY (tenant, name_id, statement_id)
);
CREATE INDEX logged_mentions_by_statement ON logged_mentions (tenant, statement_id);

-- Counts hang on names, as facts do, so they follow an alias and come apart again when it is taken back.
CREATE TABLE usage_days (
    tenant    tenant      NOT NULL,
    name_id   name_id     NOT NULL,
    day       timestamptz NOT NULL, -- Its start, in UTC.
    feed_id   digest      NOT NULL,
    user_name text        NOT NULL, -- Empty if unknown.
    reads     bigint      NOT NULL,
    writes    bigint      NOT NULL,
    uncertain bigint      NOT NULL, -- Reads whose columns are not all known.
    unbounded bigint      NOT NULL, -- Reads that may reach every partition. The others are in ages.
    columns   jsonb       NOT NULL, -- Reads, by a column's key.
    ages      jsonb       NOT NULL, -- Reads, by the age in days of their oldest partition.
    PRIMARY KEY (tenant, name_id, day, feed_id, user_name)
);

CREATE FUNCTION add_counts(a jsonb, b jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS
'SELECT a || coalesce(jsonb_object_agg(key, value::numeric + coalesce((a -> key)::numeric, 0)), ''{}'') FROM jsonb_each(b)';

-- +goose Down
DROP FUNCTION add_counts;
DROP TABLE usage_days, logged_mentions, logged_statements, feed_connections, feed_batches, feed_positions, feeds;
