-- MaturityLock orders a tenant's changes to frameworks, attestations and assessments.
-- name: MaturityLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('headwater maturity ' || @tenant::tenant, 0));

-- name: MaturityFrameworksShow :many
SELECT * FROM maturity_frameworks WHERE tenant = @tenant AND @name::text IN ('', name) ORDER BY name;

-- name: MaturityFrameworkSave :exec
INSERT INTO maturity_frameworks (tenant, name, file, body, loaded_by, loaded_at) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (tenant, name) DO UPDATE
SET file = excluded.file, body = excluded.body, loaded_by = excluded.loaded_by, loaded_at = excluded.loaded_at;

-- name: MaturityFrameworkDelete :exec
WITH attestations AS (DELETE FROM maturity_attestations a WHERE a.tenant = @tenant::tenant AND a.framework = @name::text),
    days AS (DELETE FROM maturity_days d WHERE d.tenant = @tenant::tenant AND d.framework = @name::text)
DELETE FROM maturity_frameworks f WHERE f.tenant = @tenant::tenant AND f.name = @name::text;

-- MaturityTies lists the owners that users are tied to, and all above them. Whoever has left gives no rights, but is
-- still the person that they were.
-- name: MaturityTies :many
WITH RECURSIVE tied AS (
    SELECT u.name, o.id, o.parent_id, o.kind, (o.kind = 'PERSON' AND coalesce(o.left_at <= now(), false)) AS gone
    FROM users u JOIN owners o ON o.tenant = u.tenant AND o.id = ANY (u.owner_ids)
    WHERE u.tenant = @tenant::tenant AND u.id = ANY (@ids::user_id[])
    UNION
    SELECT tied.name, above.id, above.parent_id, above.kind, false
    FROM tied JOIN owners above ON above.tenant = @tenant::tenant AND above.id = tied.parent_id
    WHERE NOT tied.gone
)
SELECT name::text AS user_name, id::owner_id AS owner_id, (kind = 'PERSON')::boolean AS is_person FROM tied;

-- name: MaturityTeams :many
SELECT id, name FROM owners
WHERE tenant = @tenant AND kind <> 'PERSON' AND coalesce(left_at > now(), true)
ORDER BY name COLLATE "C";

-- name: AttestationsShow :many
SELECT body FROM maturity_attestations WHERE tenant = @tenant AND id = ANY (@ids::attestation_id[]);

-- name: AttestationsOpen :many
SELECT body FROM maturity_attestations
WHERE tenant = @tenant AND framework = @framework AND team_id = ANY (@team_ids::owner_id[]) AND state IN ('PENDING', 'ACCEPTED');

-- AttestationPage and AttestationCount must keep the same filter.
-- name: AttestationPage :many
SELECT body FROM maturity_attestations
WHERE tenant = @tenant AND coalesce(team_id = sqlc.narg(team_id)::owner_id, true)
    AND @framework::text IN ('', framework) AND @control::text IN ('', control)
    AND @state::text IN ('', CASE WHEN state IN ('PENDING', 'ACCEPTED') AND expires_at <= @now::timestamptz THEN 'EXPIRED' ELSE state END)
    AND (sqlc.narg(after_at)::timestamptz IS NULL OR (attested_at, id) < (sqlc.narg(after_at)::timestamptz, @after_id::attestation_id))
ORDER BY attested_at DESC, id DESC
LIMIT @row_limit::bigint;

-- name: AttestationCount :one
SELECT count(*) FROM maturity_attestations
WHERE tenant = @tenant AND coalesce(team_id = sqlc.narg(team_id)::owner_id, true)
    AND @framework::text IN ('', framework) AND @control::text IN ('', control)
    AND @state::text IN ('', CASE WHEN state IN ('PENDING', 'ACCEPTED') AND expires_at <= @now::timestamptz THEN 'EXPIRED' ELSE state END);

-- name: AttestationSave :exec
INSERT INTO maturity_attestations (tenant, id, team_id, framework, control, state, attested_at, expires_at, body)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT (tenant, id) DO UPDATE SET state = excluded.state, body = excluded.body;

-- AttestationsTrim keeps the latest of those that have ended, and all others.
-- name: AttestationsTrim :exec
DELETE FROM maturity_attestations a
WHERE a.tenant = @tenant::tenant AND a.id IN (
    SELECT e.id FROM maturity_attestations e
    WHERE e.tenant = @tenant::tenant AND e.team_id = @team_id::owner_id AND e.framework = @framework::text AND e.control = @control::text
        AND e.state NOT IN ('PENDING', 'ACCEPTED')
    ORDER BY e.attested_at DESC OFFSET @kept::bigint);

-- name: AssessmentsShow :many
SELECT team_id, body FROM maturity_assessments WHERE tenant = @tenant AND id = ANY (@ids::assessment_id[]);

-- name: AssessmentResults :many
SELECT id, result FROM maturity_assessments WHERE tenant = @tenant AND id = ANY (@ids::assessment_id[]) AND result IS NOT NULL;

-- name: AssessmentsLatest :many
SELECT DISTINCT ON (team_id) team_id, body FROM maturity_assessments
WHERE tenant = @tenant AND framework = @framework AND team_id = ANY (@team_ids::owner_id[]) AND state = ANY (@states::text[])
ORDER BY team_id, applied_at DESC;

-- AssessmentPage and AssessmentCount must keep the same filter.
-- name: AssessmentPage :many
SELECT team_id, body FROM maturity_assessments
WHERE tenant = @tenant AND (sqlc.narg(team_id)::owner_id IS NULL OR team_id = sqlc.narg(team_id)::owner_id)
    AND @framework::text IN ('', framework) AND @state::text IN ('', state)
    AND (sqlc.narg(after_at)::timestamptz IS NULL OR (applied_at, id) < (sqlc.narg(after_at)::timestamptz, @after_id::assessment_id))
ORDER BY applied_at DESC, id DESC
LIMIT @row_limit::bigint;

-- name: AssessmentCount :one
SELECT count(*) FROM maturity_assessments
WHERE tenant = @tenant AND (sqlc.narg(team_id)::owner_id IS NULL OR team_id = sqlc.narg(team_id)::owner_id)
    AND @framework::text IN ('', framework) AND @state::text IN ('', state);

-- name: AssessmentSave :exec
INSERT INTO maturity_assessments (tenant, id, team_id, framework, state, applied_at, body, result) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (tenant, id) DO UPDATE SET state = excluded.state, body = excluded.body, result = excluded.result;

-- AssessmentsTrim counts each state apart, so that no number of withdrawals or passes pushes out a failure.
-- name: AssessmentsTrim :exec
DELETE FROM maturity_assessments a
WHERE a.tenant = @tenant::tenant AND a.id IN (
    SELECT e.id FROM maturity_assessments e
    WHERE e.tenant = @tenant::tenant AND e.team_id = @team_id::owner_id AND e.framework = @framework::text AND e.state = @state::text
    ORDER BY e.applied_at DESC OFFSET @kept::bigint);

-- MaturityRoundClaim takes up one tenant with teams whose last round began before a time.
-- name: MaturityRoundClaim :many
INSERT INTO maturity_rounds (tenant, started_at)
SELECT t.tenant, now() FROM (SELECT DISTINCT o.tenant FROM owners o WHERE o.kind <> 'PERSON') t
WHERE NOT EXISTS (SELECT FROM maturity_rounds r WHERE r.tenant = t.tenant AND r.started_at >= @before::timestamptz)
LIMIT 1
ON CONFLICT (tenant) DO UPDATE SET started_at = excluded.started_at WHERE maturity_rounds.started_at < @before::timestamptz
RETURNING tenant;

-- MaturityDaysSave leaves out a team that was removed since it was measured.
-- name: MaturityDaysSave :exec
INSERT INTO maturity_days (tenant, team_id, framework, day, level, score, measured_score)
SELECT o.tenant, o.id, @framework::text, @day::timestamptz, found.level, found.score, found.measured_score
FROM (
    SELECT unnest(@team_ids::owner_id[]) AS team_id, unnest(@levels::bigint[]) AS level, unnest(@scores::double precision[]) AS score,
        unnest(@measured_scores::double precision[]) AS measured_score
) found
JOIN owners o ON o.tenant = @tenant::tenant AND o.id = found.team_id
ON CONFLICT (tenant, team_id, framework, day) DO UPDATE
SET level = excluded.level, score = excluded.score, measured_score = excluded.measured_score;

-- name: MaturityDaysPrune :execrows
DELETE FROM maturity_days WHERE ctid = ANY (ARRAY(
    SELECT d.ctid FROM maturity_days d WHERE d.tenant = @tenant AND d.day < @before LIMIT @row_limit::bigint));

-- name: MaturityDaysShow :many
SELECT team_id, day, level, score, measured_score FROM maturity_days
WHERE tenant = @tenant AND team_id = ANY (@team_ids::owner_id[]) AND framework = @framework AND day >= @since
ORDER BY day;

-- name: MaturityDatasetPage :many
SELECT d.name, d.id FROM datasets d
WHERE d.tenant = @tenant AND d.id = ANY (@ids::dataset_id[]) AND (d.name, d.id) > (@after_name::text, @after_id::dataset_id)
ORDER BY d.name, d.id LIMIT @row_limit::bigint;
