package mysqlgrant

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/security/grant"
)

var (
	systemDatabases = []string{"mysql", "sys", "performance_schema", "information_schema"}
	// Nobody can sign in with these.
	systemAccounts = []string{"mysql.infoschema", "mysql.session", "mysql.sys", "mariadb.sys"}
)

// List implements grant.Driver.
func (Driver) List(ctx context.Context, url string, databases []string, table string) (grant.Listing, error) {
	s, err := connect(ctx, url)
	if err != nil {
		return grant.Listing{}, err
	}
	defer s.Close(ctx)
	roles, err := s.roles(ctx)
	if err != nil {
		return grant.Listing{}, err
	}
	wide, err := s.wideGrants(ctx, databases)
	if err != nil {
		return grant.Listing{}, err
	}
	narrow, err := s.tableGrants(ctx, table)
	return grant.Listing{Grants: lo.FilterMap(append(wide, narrow...), func(g grant.Grant, _ int) (grant.Grant, bool) {
		g.Kind = grant.Granted
		g.Members, g.Everyone = roles.holders(g.Grantee)
		return g, !slices.Contains(systemAccounts, g.Grantee.Name) && !slices.Contains(systemDatabases, g.Database)
	})}, err
}

// wideGrants returns those on the server and on databases. With partial_revokes, the first can have exceptions and
// the second have no wildcards.
func (s server) wideGrants(ctx context.Context, databases []string) (grants []grant.Grant, err error) {
	partial, err := s.variable(ctx, "partial_revokes")
	if err != nil {
		return nil, err
	}
	var grantee grant.Account
	var attributes []byte
	query := "SELECT User, Host, " + lo.Ternary(partial == "ON", "User_attributes", "NULL") + " FROM mysql.user WHERE Select_priv = 'Y'"
	if err := s.each(ctx, query, nil, []any{&grantee.Name, &grantee.Host, &attributes}, func() {
		grants = append(grants, grant.Grant{Grantee: grantee, Scope: grant.OnServer, Databases: lo.Without(databases, exceptions(attributes)...)})
	}); err != nil {
		return nil, err
	}
	var pattern string
	err = s.each(ctx, "SELECT User, Host, Db FROM mysql.db WHERE Select_priv = 'Y'", nil, []any{&grantee.Name, &grantee.Host, &pattern}, func() {
		fits := like(pattern)
		covered := lo.Filter(databases, func(name string, _ int) bool {
			return lo.Ternary(partial == "ON", name == pattern, fits.MatchString(name))
		})
		grants = append(grants, grant.Grant{Grantee: grantee, Scope: grant.OnDatabase, Database: pattern, Databases: covered})
	})
	return grants, err
}

// exceptions returns the databases in which a global SELECT was revoked. What cannot be read makes no exception.
func exceptions(attributes []byte) (databases []string) {
	var parsed struct {
		Restrictions []struct {
			Database   string
			Privileges []string
		}
	}
	_ = json.Unmarshal(attributes, &parsed)
	for _, restriction := range parsed.Restrictions {
		if slices.Contains(restriction.Privileges, "SELECT") {
			databases = append(databases, restriction.Database)
		}
	}
	return databases
}

var likePart = regexp.MustCompile(`(?s)\\.|.`)

func like(pattern string) *regexp.Regexp {
	return regexp.MustCompile("(?s)^" + likePart.ReplaceAllStringFunc(strings.ToValidUTF8(pattern, "_"), func(part string) string {
		switch part {
		case "%":
			return ".*"
		case "_":
			return "."
		default:
			return regexp.QuoteMeta(strings.TrimPrefix(part, `\`))
		}
	}) + "$")
}

func (s server) tableGrants(ctx context.Context, table string) ([]grant.Grant, error) {
	type place struct {
		grantee         grant.Account
		database, table string
	}
	var grants []grant.Grant
	var at place
	var column string
	columns := map[place][]string{}
	err := s.each(ctx, selects+"WHERE ? OR Table_name = ?", []any{table == "", table},
		[]any{&at.grantee.Name, &at.grantee.Host, &at.database, &at.table, &column}, func() {
			if column == "" {
				grants = append(grants, grant.Grant{Grantee: at.grantee, Scope: grant.OnTable, Database: at.database, Table: at.table})
			} else {
				columns[at] = append(columns[at], strings.ToLower(column))
			}
		})
	for at, keys := range columns {
		slices.Sort(keys)
		grants = append(grants, grant.Grant{Grantee: at.grantee, Scope: grant.OnColumns, Database: at.database, Table: at.table, Columns: keys})
	}
	return grants, err
}
