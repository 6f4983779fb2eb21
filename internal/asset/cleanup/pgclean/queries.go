package pgclean

// With only pg_catalog on the path, no object of a user's can stand in for one of PostgreSQL's. A partition's bound
// is read and given back under the same settings.
const settingsQuery = `
SELECT pg_catalog.set_config('search_path', 'pg_catalog', true),
    pg_catalog.set_config('lock_timeout', $1, true),
    pg_catalog.set_config('DateStyle', 'ISO', true),
    pg_catalog.set_config('TimeZone', 'UTC', true),
    pg_catalog.set_config('standard_conforming_strings', 'on', true),
    pg_catalog.set_config('jit', 'off', true)`

const lockQuery = `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`

const relationsQuery = `
SELECT c.oid, n.nspname, c.relname, c.relkind::text, pg_get_userbyid(c.relowner),
    coalesce(i.inhparent, 0::oid), coalesce(i.inhparent::regclass::text, ''), coalesce(pg_get_expr(c.relpartbound, 0), ''),
    EXISTS (SELECT FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'f'),
    pg_has_role(c.relowner, 'USAGE'), has_schema_privilege(n.oid, 'CREATE'),
    EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_inherits i ON i.inhrelid = c.oid
WHERE `

const partitionsCondition = `c.oid IN (SELECT relid FROM pg_partition_tree($1::oid) WHERE level > 0)`

// belowCondition goes up from a partition, as pg_partition_tree would visit and lock all of the table's for each item.
const belowCondition = `c.oid <> $1::oid AND $1::oid IN (SELECT relid FROM pg_partition_ancestors(c.oid))`

// topCondition finds the partition of the table itself that is, or holds, a given one.
const topCondition = `i.inhparent = pg_partition_root($1::oid) AND c.oid IN (SELECT relid FROM pg_partition_ancestors($1::oid))`

const bytesQuery = `
SELECT sum(pg_total_relation_size(relid))::bigint FROM (SELECT relid::oid FROM pg_partition_tree($1::oid) UNION SELECT $1::oid) tree (relid)`

const granteesQuery = `
SELECT DISTINCT a.grantee::regrole::text FROM pg_namespace n, aclexplode(n.nspacl) a
WHERE n.nspname = $1 AND a.grantee NOT IN (0, n.nspowner)`

const publicationsQuery = `
SELECT p.pubname::text FROM pg_publication_tables p
JOIN pg_namespace n ON n.nspname = p.schemaname
JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = p.tablename
WHERE c.oid = $1::oid OR c.oid IN (SELECT relid FROM pg_partition_tree($1::oid) UNION SELECT relid FROM pg_partition_ancestors($1::oid))`

const functionsQuery = `
SELECT p.oid::regprocedure::text, p.prosrc FROM pg_proc p
WHERE p.pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace) AND strpos(lower(p.prosrc), lower($1)) > 0
    AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e')
ORDER BY 1`

// What goes with a relation are its partitions, indexes, sequences, types and the like. A dependent needs one of those,
// and is none of them. The foreign keys that partitions have from their tables go with those of the tables.
const dependentsQuery = `
WITH RECURSIVE going (classid, objid) AS (
    SELECT 'pg_class'::regclass::oid, $1::oid
    UNION
    SELECT d.classid, d.objid FROM going g JOIN pg_depend d ON d.refclassid = g.classid AND d.refobjid = g.objid WHERE d.deptype <> 'n'
)
SELECT DISTINCT
    CASE WHEN c.relkind IN ('v', 'm') THEN pg_describe_object('pg_class'::regclass, c.oid, 0)
        ELSE pg_describe_object(d.classid, d.objid, d.objsubid) END,
    coalesce(n.nspname, ''), coalesce(c.relname, ''), CASE WHEN k.conparentid = 0 AND k.conrelid = c.oid THEN k.conname ELSE '' END
FROM going g
JOIN pg_depend d ON d.refclassid = g.classid AND d.refobjid = g.objid AND d.deptype = 'n'
LEFT JOIN pg_rewrite w ON d.classid = 'pg_rewrite'::regclass AND w.oid = d.objid AND w.rulename = '_RETURN'
LEFT JOIN pg_constraint k ON d.classid = 'pg_constraint'::regclass AND k.oid = d.objid AND k.contype = 'f'
LEFT JOIN pg_class c ON c.oid = coalesce(w.ev_class, pg_partition_root(k.conrelid), k.conrelid)
LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE (d.classid, d.objid) NOT IN (SELECT classid, objid FROM going)
ORDER BY 1`
