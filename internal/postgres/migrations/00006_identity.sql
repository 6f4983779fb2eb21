-- +goose Up

CREATE DOMAIN user_id AS uuid;
CREATE DOMAIN token_id AS uuid;

CREATE TABLE tenants (
    name       tenant      NOT NULL PRIMARY KEY,
    created_at timestamptz NOT NULL
);

CREATE TABLE users (
    tenant         tenant      NOT NULL REFERENCES tenants,
    id             user_id     NOT NULL,
    name           text        NOT NULL,
    display_name   text        NOT NULL,
    kind           text        NOT NULL,
    roles          text[]      NOT NULL,
    owner_ids      owner_id[]  NOT NULL,
    disabled       boolean     NOT NULL,
    created_at     timestamptz NOT NULL,
    -- The rest is empty unless the user came from an OpenID Connect provider.
    issuer         text        NOT NULL,
    subject        text        NOT NULL,
    provider_roles text[]      NOT NULL,
    vouched_at     timestamptz NOT NULL,
    PRIMARY KEY (tenant, id)
);
CREATE UNIQUE INDEX users_by_subject ON users (tenant, issuer, subject) WHERE subject <> '';

-- A token names its tenant, so this table is also searched without one.
CREATE TABLE tokens (
    tenant       tenant      NOT NULL,
    id           token_id    NOT NULL,
    hash         bytea       NOT NULL UNIQUE, -- SHA-256. The token itself is never stored.
    user_id      user_id     NOT NULL,
    name         text        NOT NULL,
    kind         text        NOT NULL,
    scopes       text[]      NOT NULL, -- Only those of an API token count.
    created_by   text        NOT NULL,
    makers       text[]      NOT NULL, -- See auth.Token.
    created_at   timestamptz NOT NULL,
    expires_at   timestamptz,
    revoked_at   timestamptz,
    last_used_at timestamptz,
    PRIMARY KEY (tenant, id),
    FOREIGN KEY (tenant, user_id) REFERENCES users
);
CREATE INDEX tokens_by_user ON tokens (tenant, user_id);

-- +goose Down
DROP TABLE tokens, users, tenants;
DROP DOMAIN token_id, user_id;
