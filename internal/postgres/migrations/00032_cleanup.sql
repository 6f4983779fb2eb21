-- +goose Up

CREATE DOMAIN cleanup_plan_id AS uuid;

CREATE TABLE cleanup_plans (
    tenant         tenant          NOT NULL,
    id             cleanup_plan_id NOT NULL,
    title          text            NOT NULL,
    state          text            NOT NULL,
    grace_seconds  bigint          NOT NULL,
    proposed_by    text            NOT NULL,
    proposed_at    timestamptz     NOT NULL,
    task_ids       task_id[]       NOT NULL, -- Those that its impact showed.
    obstacles      jsonb           NOT NULL, -- []cleanup.Obstacle
    stopping       boolean         NOT NULL, -- It is being put back because of those, and not on request.
    quarantined_at timestamptz,
    purge_at       timestamptz,
    ended_at       timestamptz,
    due_at         timestamptz,              -- When a replica should next work on it.
    failures       integer         NOT NULL, -- In a row.
    lease          digest,                   -- Of the one replica that may.
    leased_until   timestamptz,
    PRIMARY KEY (tenant, id)
);
CREATE INDEX cleanup_plans_due ON cleanup_plans (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX cleanup_plans_by_age ON cleanup_plans (tenant, proposed_at, id);

-- One table, view or partition of a plan. An item is MOVING or PURGING from before the source is touched.
CREATE TABLE cleanup_items (
    tenant       tenant          NOT NULL,
    plan_id      cleanup_plan_id NOT NULL,
    number       integer         NOT NULL,
    name_id      name_id         NOT NULL, -- The dataset's id at the time.
    partition    text            NOT NULL, -- Empty for a whole table.
    subject      jsonb           NOT NULL, -- cleanup.Subject
    byte_count   bigint,
    state        text            NOT NULL,
    former_stage text            NOT NULL,
    approved_by  text            NOT NULL,
    changed_at   timestamptz     NOT NULL,
    open         boolean         NOT NULL, -- Its plan has not ended.
    PRIMARY KEY (tenant, plan_id, number)
);
CREATE UNIQUE INDEX cleanup_items_open ON cleanup_items (tenant, name_id, partition) WHERE open;
CREATE INDEX cleanup_items_by_name ON cleanup_items (tenant, name_id);

CREATE VIEW freed_bytes AS
SELECT i.tenant, n.dataset_id, i.changed_at AS freed_at, coalesce(i.byte_count, 0)::bigint AS bytes
FROM cleanup_items i
JOIN names n ON n.tenant = i.tenant AND n.id = i.name_id
WHERE i.state = 'PURGED';

-- +goose Down
DROP VIEW freed_bytes;
DROP TABLE cleanup_items, cleanup_plans;
DROP DOMAIN cleanup_plan_id;
