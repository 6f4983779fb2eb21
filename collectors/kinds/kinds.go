// Package kinds lists the kinds of source that can be collected.
package kinds

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/dbt"
	"github.com/headwater-catalog/headwater/collectors/file"
	"github.com/headwater-catalog/headwater/collectors/hive"
	"github.com/headwater-catalog/headwater/collectors/mysql"
	"github.com/headwater-catalog/headwater/collectors/postgres"
	"github.com/headwater-catalog/headwater/collectors/superset"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

type kind struct {
	open func(ctx context.Context, url string) (collectors.Source, error)
	// identify is for a source that is not [collectors.Identified] itself: byDatabase or byPath.
	identify func(kind, url string) collectors.Identity
}

var kinds = map[string]kind{
	"dbt":      {dbt.Open, byPath},
	"file":     {file.Open, byPath},
	"hive":     {hive.Open, byDatabase},
	"mysql":    {mysql.Open, byDatabase},
	"postgres": {open: postgres.Open},
	"superset": {open: superset.Open},
}

// Names returns the kinds, sorted.
func Names() []string { return slices.Sorted(maps.Keys(kinds)) }

// Schemes returns what the URLs of a kind start with. A kind that has none reads files.
func Schemes(name string) []string {
	return map[string][]string{
		"postgres": {"postgres", "postgresql"},
		"mysql":    {"mysql", "mariadb"},
		"hive":     {"thrift", "hive"},
		"superset": {"https", "http"},
	}[name]
}

// Open returns the source of a kind at a URL or, for a kind that reads files, a path. It is [collectors.Identified].
func Open(ctx context.Context, name, url string) (collectors.Source, error) {
	k, known := kinds[name]
	if !known {
		return nil, fmt.Errorf("there is no kind of source %q; choose one of %s", name, strings.Join(Names(), ", "))
	}
	source, err := k.open(ctx, url)
	if _, ok := source.(collectors.Identified); ok || err != nil {
		return source, err
	}
	return identified{source, k.identify(name, url)}, nil
}

type identified struct {
	collectors.Source
	identity collectors.Identity
}

func (i identified) Identity() collectors.Identity { return i.identity }

// byDatabase names a collector after the database in its URL, so that a pass over one never removes another's tables.
// The host is no part of the name: a replica lists the same tables.
func byDatabase(kind, address string) collectors.Identity {
	parsed, err := url.Parse(strings.TrimPrefix(address, "jdbc:"))
	// An @ after the host is the end of a password that was not escaped.
	if err != nil || parsed.Host == "" || strings.Contains(parsed.Path+parsed.Fragment, "@") {
		return collectors.Identity{Collector: kind}
	}
	return collectors.Identity{
		Collector: strings.TrimSuffix(kind+":"+strings.Trim(parsed.Path, "/"), ":"),
		Address:   catalog.NormalizeSource(kind + "://" + parsed.Host),
	}
}

// byPath names a collector after its whole path, so that a pass over one file never removes what another lists.
func byPath(kind, path string) collectors.Identity {
	path = strings.TrimPrefix(catalog.WithoutCredentials(path), "file://")
	if absolute, err := filepath.Abs(path); err == nil && path != "-" && !strings.Contains(path, "://") {
		path = absolute
	}
	return collectors.Identity{Collector: kind + ":" + path}
}
