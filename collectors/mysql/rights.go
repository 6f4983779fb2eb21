package mysql

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/headwater-catalog/headwater/internal/mysqlsource"
)

// maxNamed is how many databases an error names.
const maxNamed = 10

var globalGrant = regexp.MustCompile(`^GRANT ([A-Z_, ]+) ON \*\.\* TO `)

// requireAllDatabases fails unless visible has every database. Without a global right, one whose
// rights were revoked cannot be told from one that was dropped.
func (s *session) requireAllDatabases(ctx context.Context, visible []string) error {
	// These include the grants of the active roles.
	grants, err := s.texts(ctx, "SHOW GRANTS")
	if err != nil {
		return fmt.Errorf("read the rights of %s: %w", s.account, err)
	}
	// A global right counts only from the next connection on, so it must also show in what this one sees.
	if showsAllDatabases(grants) && slices.Contains(visible, "mysql") {
		return nil
	}
	return fmt.Errorf("%s may not see every database, so a hidden one would look dropped: "+
		"GRANT SHOW DATABASES ON *.*, or name one database in the URL", s.account)
}

func showsAllDatabases(grants []string) bool {
	var global []string
	partlyRevoked := false
	for _, grant := range grants {
		if match := globalGrant.FindStringSubmatch(grant); match != nil {
			global = append(global, strings.Split(match[1], ", ")...)
		}
		// MySQL can take a global right back for one database, which hides it.
		partlyRevoked = partlyRevoked || strings.HasPrefix(grant, "REVOKE ")
	}
	return slices.Contains(global, "SHOW DATABASES") || slices.Contains(global, "ALL PRIVILEGES") ||
		slices.Contains(global, "SELECT") && !partlyRevoked
}

// requireSelect fails unless the account has SELECT on the whole of each database, which shows all its tables and columns.
func (s *session) requireSelect(ctx context.Context, databases ...string) error {
	var denied []string
	for _, database := range databases {
		allowed, err := s.maySelectAll(ctx, database)
		if err != nil {
			return fmt.Errorf("check the rights on the database %s: %w", mysqlsource.Quote(database), err)
		}
		if !allowed {
			denied = append(denied, mysqlsource.Quote(database)+".*")
		}
	}
	if len(denied) == 0 {
		return nil
	}
	if len(denied) > maxNamed {
		denied = append(denied[:maxNamed], fmt.Sprintf("and %d more", len(denied)-maxNamed))
	}
	return fmt.Errorf("%s lacks SELECT on %s, so hidden tables and columns would look dropped: grant SELECT and SHOW VIEW on "+
		"the whole database, directly or through a default role, or exclude it", s.account, strings.Join(denied, ", "))
}

// maySelectAll asks for a table that cannot exist. The server checks rights first, and admits that the table
// is missing only to an account that could read any table there. So roles, patterns in grants and
// partial revokes count just as the server counts them, and grants on tables and columns never do.
func (s *session) maySelectAll(ctx context.Context, database string) (bool, error) {
	_, err := s.texts(ctx, "SELECT 1 FROM "+mysqlsource.Quote(database)+".headwater_probe_"+rand.Text()+" LIMIT 0")
	if refusal, ok := errors.AsType[*driver.MySQLError](err); ok {
		switch refusal.Number {
		case errNoSuchTable, errBadDatabase:
			return true, nil
		case errTableDenied, errDatabaseDenied:
			return false, nil
		}
	}
	return false, err
}
