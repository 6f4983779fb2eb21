// Package link says which source of the catalog a BI tool's connection leads to, and what its tables are called there.
package link

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Link is a connection without its credentials.
type Link struct {
	// Source is the name that collectors and OpenLineage give the same server.
	Source string
	// Platform is as far as the URL says.
	Platform catalog.Platform
	// Database and Schema are where the connection starts, if the URL says.
	Database, Schema string
}

// The pieces of a URL. Its password and its options may hold anything: JDBC's and SQLAlchemy's are often no valid URLs.
const (
	scheme = `(?is)^(?:jdbc:)?([a-z][a-z0-9_]*)(?:[+:]\w+)?://`
	user   = `(?:(?:[^/?;:@]*:.*|[^/?;]*)@)?`
	server = `(?:\[[^\]]*\]|[^/?;:@,=]*)(?::\d+)?`
)

// address ends the password at the first @ after which the rest is well formed, so that an option's value can have one
// too, as a Kerberos principal does. Any other URL is an oddAddress, whose password ends at the last.
var (
	address    = regexp.MustCompile(scheme + `(?U:` + user + `)(` + server + `(?:,` + server + `)*)(/[^?;@]*)?(?:[?;]([^@=]*(?:=.*)?))?$`)
	oddAddress = regexp.MustCompile(scheme + user + `([^/?;]*)([^?;]*)(?:[?;](.*))?$`)
)

// These drivers have their passwords where no others do.
var (
	oracleAddress = regexp.MustCompile(`(?is)^jdbc:oracle:\w+:.*@(?://)?([^:/]*(?::\d+)?).*$`)
	pathOptions   = regexp.MustCompile(`(?i)^(jdbc:(?:db2|teradata)://[^?;=]*)[/:](\w+=)`)
)

// Parse reads a JDBC or SQLAlchemy URL. Any other text is a source's name.
func Parse(connection string) Link {
	connection = pathOptions.ReplaceAllString(strings.TrimSpace(connection), "$1;$2")
	parts := address.FindStringSubmatch(connection)
	if parts == nil {
		connection = oracleAddress.ReplaceAllString(withoutSecretOptions(connection), "oracle://$1")
		parts = oddAddress.FindStringSubmatch(connection)
	}
	if parts == nil {
		return Link{Source: catalog.NormalizeSource(strings.TrimSpace(connection)), Platform: catalog.UnknownPlatform}
	}
	platform, host, path := catalog.NewPlatform(parts[1]), parts[2], parts[3]
	switch platform {
	case "mariadb":
		platform = "mysql" // As its collector has it.
	case "snowflake":
		host, _, _ = strings.Cut(strings.ToLower(host), ".snowflakecomputing.com") // JDBC has the host where others have the account.
	}
	options, _ := url.ParseQuery(strings.ReplaceAll(parts[4], ";", "&")) // What can be read of them is enough.
	folders := lo.Map(strings.Split(strings.Trim(path, "/"), "/"), func(part string, _ int) string {
		plain, err := url.PathUnescape(part)
		return lo.Ternary(err == nil, plain, part)
	})
	link := Link{Platform: platform, Source: catalog.NormalizeSource(string(platform) + "://" + host + "/")}
	switch {
	case platform == "bigquery":
		link.Source, link.Database, link.Schema = "bigquery", host, folders[0]
	case platform == "sqlite" || platform == "duckdb":
		link.Source = string(platform) + ":" + strings.TrimLeft(host+path, "/") // Each file is a source of its own.
	case levels(platform) == 0:
		link.Source = catalog.NormalizeSource(string(platform) + "://" + host + path)
	default:
		link.Database = cmp.Or(folders[0], options.Get("databaseName"), options.Get("db"), options.Get("catalog"))
		link.Schema = cmp.Or(lo.NthOrEmpty(folders, 1), options.Get("currentSchema"), options.Get("schema"))
		link.Schema, _, _ = strings.Cut(link.Schema, ",")
	}
	return link
}

var secretOption = regexp.MustCompile(`(?i)[?;&,( ]\w*(?:user|uid|pass|pwd|secret|token|key)\w*=[^;&]*`)

// withoutSecretOptions leaves the separators. An @ in such an option would pass for the end of a password.
func withoutSecretOptions(connection string) string {
	return secretOption.ReplaceAllStringFunc(connection, func(option string) string { return option[:1] })
}

// levels returns how many parts come before a table's own name, or 0 where that is not known.
func levels(platform catalog.Platform) int {
	switch platform {
	case "postgres", "redshift", "snowflake", "trino", "presto", "athena", "bigquery", "sqlserver", "databricks":
		return 2
	case "mysql", "mariadb", "tidb", "hive", "spark", "impala", "clickhouse":
		return 1
	default:
		return 0
	}
}

// Scope returns the parts that qualify a bare name on a platform. What is given wins over what the connection says.
func (l Link) Scope(platform catalog.Platform, database, schema string) []string {
	switch levels(platform) {
	case 1:
		// BI tools call such an engine's databases schemas.
		return lo.Compact([]string{cmp.Or(schema, database, l.Database)})
	case 2:
		usual := map[catalog.Platform]string{"postgres": "public", "redshift": "public", "snowflake": "public", "sqlserver": "dbo"}
		database = cmp.Or(database, l.Database)
		return lo.Compact([]string{database, cmp.Or(schema, l.Schema, lo.Ternary(database == "", "", usual[platform]))})
	default:
		return lo.Compact([]string{database, schema})
	}
}

// Qualify returns the whole name of a table, given that or its last parts.
func (l Link) Qualify(platform catalog.Platform, name string) string {
	scope, parts := l.Scope(platform, "", ""), catalog.SplitName(name)
	missing := levels(platform) + 1 - len(parts)
	if missing <= 0 || missing > len(scope) {
		return name
	}
	return collectors.Name(append(scope[:missing], parts...)...)
}
