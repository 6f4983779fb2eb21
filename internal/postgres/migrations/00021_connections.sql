-- +goose Up

-- Where the server acts in a source, for one use. It stays with its source if that becomes an alias, or stops being one.
CREATE TABLE connections (
    tenant    tenant      NOT NULL,
    source_id source_id   NOT NULL,
    use       text        NOT NULL,
    address   jsonb       NOT NULL, -- address.Address, which holds no secret.
    set_by    text        NOT NULL,
    set_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, source_id, use)
);

-- One connection for each main source and use: its own, or else an alias's.
CREATE VIEW source_connections AS
SELECT DISTINCT ON (s.tenant, s.main_id, c.use) s.tenant, s.main_id AS source_id, c.use, c.address, c.set_by, c.set_at
FROM connections c
JOIN sources s ON s.tenant = c.tenant AND s.id = c.source_id
ORDER BY s.tenant, s.main_id, c.use, s.id <> s.main_id, s.name;

-- +goose Down
DROP VIEW source_connections;
DROP TABLE connections;
