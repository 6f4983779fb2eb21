-- +goose Up

CREATE DOMAIN attestation_id AS uuid;
CREATE DOMAIN assessment_id AS uuid;

-- A tenant's own. The built-in frameworks are in the program.
CREATE TABLE maturity_frameworks (
    tenant    tenant           NOT NULL,
    name      text COLLATE "C" NOT NULL,
    file      text             NOT NULL, -- As it was loaded, with its comments.
    body      jsonb            NOT NULL, -- framework.Framework
    loaded_by text             NOT NULL,
    loaded_at timestamptz      NOT NULL,
    PRIMARY KEY (tenant, name)
);

CREATE TABLE maturity_attestations (
    tenant      tenant         NOT NULL,
    id          attestation_id NOT NULL,
    team_id     owner_id       NOT NULL,
    framework   text           NOT NULL,
    control     text           NOT NULL,
    state       text           NOT NULL,
    attested_at timestamptz    NOT NULL,
    expires_at  timestamptz    NOT NULL,
    body        jsonb          NOT NULL, -- maturity.Attestation, from which the other columns are taken.
    PRIMARY KEY (tenant, id),
    FOREIGN KEY (tenant, team_id) REFERENCES owners ON DELETE CASCADE
);
CREATE INDEX maturity_attestations_by_control ON maturity_attestations (tenant, team_id, framework, control);
CREATE UNIQUE INDEX maturity_attestations_open ON maturity_attestations (tenant, framework, team_id, control, state)
WHERE state IN ('PENDING', 'ACCEPTED');

-- An assessment outlives its team and its framework. A later team of the same name does not inherit it.
CREATE TABLE maturity_assessments (
    tenant     tenant        NOT NULL,
    id         assessment_id NOT NULL,
    team_id    owner_id,
    framework  text          NOT NULL,
    state      text          NOT NULL,
    applied_at timestamptz   NOT NULL,
    body       jsonb         NOT NULL, -- maturity.Assessment
    result     jsonb,                  -- maturity.Result, with the whole framework as it was.
    PRIMARY KEY (tenant, id),
    FOREIGN KEY (tenant, team_id) REFERENCES owners ON DELETE SET NULL (team_id)
);
CREATE INDEX maturity_assessments_by_team ON maturity_assessments (tenant, team_id, framework, applied_at);
CREATE UNIQUE INDEX maturity_assessments_open ON maturity_assessments (tenant, team_id, framework) WHERE state = 'APPLIED';

-- What each day's last round found.
CREATE TABLE maturity_days (
    tenant         tenant           NOT NULL,
    team_id        owner_id         NOT NULL,
    framework      text             NOT NULL,
    day            timestamptz      NOT NULL, -- Its start, in UTC.
    level          bigint           NOT NULL,
    score          double precision NOT NULL,
    measured_score double precision NOT NULL,
    PRIMARY KEY (tenant, team_id, framework, day),
    FOREIGN KEY (tenant, team_id) REFERENCES owners ON DELETE CASCADE
);

-- When a replica last took up a tenant's round.
CREATE TABLE maturity_rounds (
    tenant     tenant      PRIMARY KEY,
    started_at timestamptz NOT NULL
);

-- +goose Down
DROP TABLE maturity_rounds, maturity_days, maturity_assessments, maturity_attestations, maturity_frameworks;
DROP DOMAIN attestation_id, assessment_id;
