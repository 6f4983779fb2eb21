-- name: ChangeInboxTenants :many
SELECT DISTINCT tenant FROM change_inbox;

-- name: ChangeInboxHolds :one
SELECT EXISTS (SELECT 1 FROM change_inbox WHERE tenant = @tenant);

-- ChangeInboxTake takes whole transactions, in the order of their last notes. One that waited for another's row, or
-- began after its commit, has a later last note, though its first may be earlier.
-- name: ChangeInboxTake :many
WITH transactions AS (
    SELECT array_agg(i.id) AS ids, max(i.id) AS last_id, sum(sum(i.size)) OVER (ORDER BY max(i.id)) - sum(i.size) AS notes_before
    FROM change_inbox i WHERE i.tenant = @tenant::tenant GROUP BY i.xact
), taken AS (
    DELETE FROM change_inbox d
    WHERE d.tenant = @tenant::tenant AND d.id = ANY (ARRAY(SELECT unnest(t.ids) FROM transactions t WHERE t.notes_before < @enough::bigint))
    RETURNING d.id, d.xact, d.at, d.topic, d.size, d.gone, d.came
)
SELECT xact, sum(size) OVER (PARTITION BY xact)::bigint AS notes, at, topic, gone, came FROM taken ORDER BY max(id) OVER (PARTITION BY xact), id;

-- name: ChangeFeedLock :one
INSERT INTO change_feeds (tenant) VALUES (@tenant) ON CONFLICT (tenant) DO UPDATE SET tenant = excluded.tenant RETURNING *;

-- name: ChangeFeedShow :one
SELECT r.id AS record, coalesce(f.pruned, 0)::bigint AS pruned, coalesce(f.head, 0)::bigint AS head
FROM record r LEFT JOIN change_feeds f ON f.tenant = @tenant::tenant;

-- name: ChangeFeedsShow :many
SELECT tenant, head FROM change_feeds;

-- name: ChangeFeedAdvance :exec
UPDATE change_feeds SET head = @head, head_at = @head_at WHERE tenant = @tenant;

-- name: ChangeEventsInsert :copyfrom
INSERT INTO change_events (tenant, sequence, at, kind, name, dataset_id, source_id, task_id, watchers, body)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);

-- ChangeEventsPrune needs the feed's lock. It reports whether it dropped any.
-- name: ChangeEventsPrune :execrows
WITH dropped AS (
    DELETE FROM change_events e
    WHERE e.tenant = @tenant::tenant AND e.at < @before::timestamptz
        AND e.sequence <= least(@up_to::bigint, (SELECT min(w.position) FROM webhooks w WHERE w.tenant = @tenant::tenant))
    RETURNING e.sequence
)
UPDATE change_feeds f SET pruned = (SELECT max(sequence) FROM dropped) WHERE f.tenant = @tenant::tenant AND EXISTS (SELECT 1 FROM dropped);

-- ChangeDatasetsNamed returns the dataset that each name stands for.
-- name: ChangeDatasetsNamed :many
SELECT n.id AS name_id, d.id, d.source_id, d.name FROM names n
JOIN datasets d ON d.tenant = n.tenant AND d.id = n.dataset_id
WHERE n.tenant = @tenant AND n.id = ANY (@names::name_id[]) AND NOT d.merged;

-- name: ChangeTasksNamed :many
SELECT id, namespace, name FROM tasks WHERE tenant = @tenant AND id = ANY (@ids::task_id[]) AND NOT hidden;

-- name: ChangeHeirs :many
SELECT DISTINCT renamed.dataset_id, r.new_id FROM names renamed
JOIN renames r ON r.tenant = renamed.tenant AND r.old_id = renamed.id
WHERE renamed.tenant = @tenant AND renamed.dataset_id = ANY (@ids::dataset_id[]);

-- name: ChangeAnyOwnership :one
SELECT EXISTS (SELECT 1 FROM ownerships WHERE tenant = @tenant);

-- name: ChangeReaders :many
SELECT DISTINCT from_id, to_id FROM edges WHERE tenant = @tenant AND from_id = ANY (@ids::dataset_id[]) AND valid_to IS NULL;

-- name: ChangeDatasetOwners :many
SELECT o.dataset_id, o.owner_id FROM dataset_ownerships o
WHERE o.tenant = @tenant::tenant AND o.dataset_id = ANY (@ids::dataset_id[]) AND (o.dataset_id = ANY (@just_removed::dataset_id[])
    OR (SELECT d.presence <> 'REMOVED' FROM datasets d WHERE d.tenant = o.tenant AND d.id = o.dataset_id));

-- ChangeReadingTaskOwners goes by statements and not by edges, as one that writes nothing has none.
-- name: ChangeReadingTaskOwners :many
SELECT DISTINCT n.dataset_id, o.owner_id FROM names n
JOIN mentions m ON m.tenant = n.tenant AND m.name_id = n.id AND m.is_read
CROSS JOIN LATERAL (
    SELECT c.task_id FROM claims c WHERE c.tenant = m.tenant AND c.statement_id = m.statement_id AND c.until IS NULL LIMIT 1
) in_force
JOIN ownerships o ON o.tenant = n.tenant AND o.subject_id = in_force.task_id
WHERE n.tenant = @tenant AND n.dataset_id = ANY (@ids::dataset_id[]);

-- ChangeDatasetIDs returns every id that these datasets may have had.
-- name: ChangeDatasetIDs :many
SELECT o.id FROM names n JOIN names o ON o.tenant = n.tenant AND o.dataset_id = n.dataset_id
WHERE n.tenant = @tenant AND n.id = ANY (@ids::name_id[]);

-- name: ChangeSourceIDs :many
SELECT o.id FROM sources s JOIN sources o ON o.tenant = s.tenant AND o.main_id = s.main_id
WHERE s.tenant = @tenant AND s.id = ANY (@ids::source_id[]);

-- name: ChangeOwnersBelow :many
WITH RECURSIVE below AS (
    SELECT o.id FROM owners o WHERE o.tenant = @tenant::tenant AND o.id = ANY (@ids::owner_id[])
    UNION
    SELECT c.id FROM below JOIN owners c ON c.tenant = @tenant::tenant AND c.parent_id = below.id
)
SELECT id FROM below;

-- name: ChangeOwnersAbove :many
WITH RECURSIVE above AS (
    SELECT o.id, o.parent_id FROM owners o WHERE o.tenant = @tenant::tenant AND o.id = ANY (@ids::owner_id[])
    UNION
    SELECT p.id, p.parent_id FROM above JOIN owners p ON p.tenant = @tenant::tenant AND p.id = above.parent_id
)
SELECT id FROM above;
