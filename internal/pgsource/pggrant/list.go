package pggrant

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/pgsource"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// memberships leaves out the kind, new in PostgreSQL 16, that only lets a role's creator manage it.
const memberships = `SELECT m.roleid, m.member FROM pg_catalog.pg_auth_members m
    WHERE NOT pg_catalog.to_jsonb(m) @> '{"inherit_option": false, "set_option": false}'`

const members = `
WITH RECURSIVE direct AS (` + memberships + `),
reached AS (SELECT * FROM direct UNION SELECT r.roleid, d.member FROM reached r JOIN direct d ON d.roleid = r.member)
SELECT pg_catalog.pg_get_userbyid(roleid), r.rolname FROM reached JOIN pg_catalog.pg_roles r ON r.oid = member
WHERE r.rolcanlogin ORDER BY 2`

const onServer = `SELECT rolname, rolsuper FROM pg_catalog.pg_roles WHERE rolsuper OR rolname = 'pg_read_all_data'`

// onTables leaves out what a superuser owns, as it reads everything anyway.
const onTables = `
WITH relation AS (
    SELECT c.oid, n.nspname, c.relname, c.relowner, c.relacl FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND $1::text IN ('', c.relname::text)
),
entry AS (
    SELECT nspname, relname, relowner AS grantee, true AS owns, NULL::text[] AS columns FROM relation
    WHERE relowner NOT IN (SELECT oid FROM pg_catalog.pg_roles WHERE rolsuper)
    UNION
    SELECT nspname, relname, x.grantee, false, NULL FROM relation, pg_catalog.aclexplode(relacl) x
    WHERE x.privilege_type = 'SELECT' AND x.grantee <> relowner
    UNION
    SELECT nspname, relname, x.grantee, false, pg_catalog.array_agg(DISTINCT a.attname::text)
    FROM relation r JOIN pg_catalog.pg_attribute a ON a.attrelid = r.oid, pg_catalog.aclexplode(a.attacl) x
    WHERE a.attacl IS NOT NULL AND NOT a.attisdropped AND x.privilege_type = 'SELECT'
    GROUP BY 1, 2, 3
)
SELECT CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE pg_catalog.pg_get_userbyid(grantee) END, grantee = 0, owns, nspname, relname, columns FROM entry`

// List implements grant.Driver.
func (Driver) List(ctx context.Context, url string, databases []string, table string) (listing grant.Listing, err error) {
	config, err := pgsource.Parse(url)
	if err != nil {
		return listing, err
	}
	if config.Database != "" {
		databases, listing.Unreached = []string{config.Database}, lo.Without(databases, config.Database)
	}
	for i, database := range databases {
		// Roles belong to the server, so one database tells of them for all.
		found, err := list(ctx, url, database, table, lo.Ternary(i == 0, databases, nil))
		if err != nil {
			return listing, fmt.Errorf("%s: %w", database, err)
		}
		listing.Grants = append(listing.Grants, found...)
	}
	return listing, nil
}

// list returns the grants on one database's tables and, if it is told all databases, those on the server.
func list(ctx context.Context, url, database, table string, all []string) ([]grant.Grant, error) {
	conn, err := pgsource.Open(ctx, url, database)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)

	var role, member string
	membersOf := map[string][]grant.Account{}
	rows, _ := conn.Query(ctx, members)
	if _, err := pgx.ForEachRow(rows, []any{&role, &member}, func() error {
		membersOf[role] = append(membersOf[role], grant.Account{Name: member})
		return nil
	}); err != nil {
		return nil, err
	}

	rows, _ = conn.Query(ctx, onTables, table)
	grants, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (grant.Grant, error) {
		g, owns := grant.Grant{Database: database}, false
		err := row.Scan(&g.Grantee.Name, &g.Everyone, &owns, &g.Schema, &g.Table, &g.Columns)
		g.Kind, g.Scope = lo.Ternary(owns, grant.Ownership, grant.Granted), lo.Ternary(g.Columns == nil, grant.OnTable, grant.OnColumns)
		g.Members = membersOf[g.Grantee.Name]
		return g, err
	})
	if err != nil || all == nil {
		return grants, err
	}

	var super bool
	rows, _ = conn.Query(ctx, onServer)
	_, err = pgx.ForEachRow(rows, []any{&role, &super}, func() error {
		if super || membersOf[role] != nil {
			grants = append(grants, grant.Grant{
				Grantee: grant.Account{Name: role}, Members: membersOf[role],
				Kind: lo.Ternary(super, grant.Superuser, grant.Granted), Scope: grant.OnServer, Databases: all,
			})
		}
		return nil
	})
	return grants, err
}
