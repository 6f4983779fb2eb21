-- +goose Up

ALTER TABLE details ADD COLUMN url text NOT NULL DEFAULT ''; -- The page that shows the dataset in its own tool.

-- Like all that people set, a badge hangs on a name. Its secret names its tenant, so this table is also searched without one.
CREATE TABLE badges (
    tenant     tenant           NOT NULL,
    name_id    name_id          NOT NULL,
    name       text COLLATE "C" NOT NULL,
    hash       bytea            NOT NULL UNIQUE, -- SHA-256. The secret itself is never stored.
    label      text             NOT NULL,
    created_by text             NOT NULL,
    created_at timestamptz      NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, name_id, name)
);

-- +goose Down
DROP TABLE badges;
ALTER TABLE details DROP COLUMN url;
