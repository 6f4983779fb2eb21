// Package mysql lists the tables and views of a MySQL or MariaDB server, from information_schema.
//
// That schema leaves out whatever the account may not see, and says nothing of it. So a listing first
// proves that nothing is hidden, and proves it again once it has read.
package mysql

import (
	"context"
	"fmt"
	"slices"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
)

// platform is MariaDB's too: the two fold names alike, and OpenLineage calls both mysql.
const platform = "mysql"

var systemDatabases = []string{"information_schema", "mysql", "performance_schema", "sys"}

// source is one server, or one database of it.
type source struct {
	settings mysqlsource.Settings
}

// Open checks a mysql:// or mariadb:// URL. Each listing makes a connection of its own, and closes it.
func Open(_ context.Context, url string) (collectors.Source, error) {
	settings, err := mysqlsource.Parse(url)
	if err != nil {
		return nil, err
	}
	return &source{settings}, nil
}

// List implements [collectors.Source]. It makes a fixed number of queries for each database, and holds one in memory.
func (s *source) List(ctx context.Context, request collectors.Request, out collectors.Listing) (collectors.Outcome, error) {
	pool, err := s.settings.Pool()
	if err != nil {
		return collectors.Outcome{}, err
	}
	defer pool.Close()
	session, err := connect(ctx, pool, s.settings)
	if err != nil {
		return collectors.Outcome{}, fmt.Errorf("connect to %s: %w", s.settings.Driver.Addr, err)
	}
	defer session.conn.Close()

	databases, err := s.databases(ctx, session)
	if err != nil {
		return collectors.Outcome{}, err
	}
	databases = slices.DeleteFunc(databases, func(database string) bool { return !request.Wants(collectors.Name(database)) })
	if err := session.requireSelect(ctx, databases...); err != nil {
		return collectors.Outcome{}, err
	}
	for _, database := range databases {
		if err := listDatabase(ctx, session, database, out); err != nil {
			return collectors.Outcome{}, err
		}
	}
	return collectors.Outcome{}, nil
}

// databases returns the one that the URL names, or else all that are not the server's own.
func (s *source) databases(ctx context.Context, session *session) ([]string, error) {
	visible, err := session.texts(ctx, databasesQuery)
	if err != nil {
		return nil, fmt.Errorf("list the databases: %w", err)
	}
	if named := s.settings.Database; named != "" {
		if !slices.Contains(visible, named) {
			return nil, fmt.Errorf("there is no database %q, or %s has no rights on it", named, session.account)
		}
		return []string{named}, nil
	}
	if err := session.requireAllDatabases(ctx, visible); err != nil {
		return nil, err
	}
	slices.Sort(visible)
	return slices.DeleteFunc(visible, func(database string) bool { return slices.Contains(systemDatabases, database) }), nil
}

func listDatabase(ctx context.Context, session *session, name string, out collectors.Listing) error {
	database, err := readDatabase(ctx, session, name)
	if err != nil {
		return fmt.Errorf("read the database %s: %w", mysqlsource.Quote(name), err)
	}
	// Rights that were revoked during the read have cut it short. Nothing of it has been given out yet.
	if err := session.requireSelect(ctx, name); err != nil {
		return err
	}
	if view := database.hiddenView(); view != "" {
		return fmt.Errorf("%s may not see the definition of the view %s: GRANT SHOW VIEW ON %s.*", session.account, view, mysqlsource.Quote(name))
	}
	return database.list(out)
}
