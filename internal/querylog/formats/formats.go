// Package formats lists the kinds of query history. It is the entry point for the command line and for the server.
package formats

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/querylog"
	"github.com/headwater-catalog/headwater/internal/querylog/hivelog"
	"github.com/headwater-catalog/headwater/internal/querylog/logfile"
	"github.com/headwater-catalog/headwater/internal/querylog/mapreduce"
	"github.com/headwater-catalog/headwater/internal/querylog/mysqllog"
	"github.com/headwater-catalog/headwater/internal/querylog/pglog"
	"github.com/headwater-catalog/headwater/internal/querylog/pgstat"
	"github.com/headwater-catalog/headwater/internal/querylog/sparklog"
	"github.com/headwater-catalog/headwater/internal/querylog/webhdfs"
)

// DefaultMaxGap is the usual Settings.MaxGap.
const DefaultMaxGap = 15 * time.Minute

// Settings say what to read. Format, Locations and Source are required. Feed is by default the format's name.
type Settings struct {
	querylog.Options

	Format string
	// Locations are files and folders of this machine, or one address: of WebHDFS, or for pg_stat_statements of PostgreSQL.
	Locations []string
	// Prefix is PostgreSQL's log_line_prefix.
	Prefix string
	// Zone is that of times which name none. By default it is this machine's.
	Zone *time.Location
	// Complete and MaxGap are as in logfile.Reader.
	Complete *bool
	MaxGap   time.Duration
}

type format struct {
	dialect, platform, database string
	open                        func(Settings) (querylog.Reader, error)
}

var formats = map[string]format{
	"postgres": {dialect: "postgres", open: func(s Settings) (querylog.Reader, error) {
		stderr, err := pglog.Stderr(cmp.Or(s.Prefix, pglog.DefaultPrefix), s.postgres())
		if err != nil {
			return nil, err
		}
		return s.files(stderr)
	}},
	"postgres-csv":  {dialect: "postgres", open: func(s Settings) (querylog.Reader, error) { return s.files(pglog.CSV(s.postgres())) }},
	"postgres-json": {dialect: "postgres", open: func(s Settings) (querylog.Reader, error) { return s.files(pglog.JSON(s.postgres())) }},
	"pg_stat_statements": {dialect: "postgres", open: func(s Settings) (querylog.Reader, error) {
		if len(s.Locations) > 1 {
			return nil, catalog.Invalid("pg_stat_statements is read from one address")
		}
		return pgstat.New(s.Locations[0])
	}},
	"mysql-general": {dialect: "mysql", open: func(s Settings) (querylog.Reader, error) { return s.files(mysqllog.General(s.Zone)) }},
	"mysql-slow":    {dialect: "mysql", open: func(s Settings) (querylog.Reader, error) { return s.files(mysqllog.Slow()) }},
	"hiveserver2":   {dialect: "hive", database: "default", open: func(s Settings) (querylog.Reader, error) { return s.files(hivelog.Format(s.Zone)) }},
	"spark":         {platform: "hive", open: func(s Settings) (querylog.Reader, error) { return s.files(sparklog.Format) }},
	"mapreduce": {platform: "hive", open: func(s Settings) (querylog.Reader, error) {
		folder, err := s.folder()
		return mapreduce.Reader{Folder: folder}, err
	}},
}

// Names returns the formats, sorted.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// Job is checked settings.
type Job struct {
	reader  querylog.Reader
	options querylog.Options
}

// New checks settings, and reads nothing yet. Its errors hold no credentials.
func New(s Settings) (Job, error) {
	f, known := formats[s.Format]
	switch {
	case !known:
		// It is not repeated, as it may be a URL with a password.
		return Job{}, catalog.Invalid("the kind of log must be one of %s", strings.Join(Names(), ", "))
	case len(s.Locations) == 0:
		return Job{}, catalog.Invalid("say where the history is")
	}
	if err := catalog.CheckName("the source", s.Source); err != nil {
		return Job{}, err
	}
	s.Feed, s.Database, s.Zone = cmp.Or(s.Feed, s.Format), cmp.Or(s.Database, f.database), cmp.Or(s.Zone, time.Local)
	s.Dialect, s.Platform, s.MaxGap = f.dialect, f.platform, cmp.Or(s.MaxGap, DefaultMaxGap)
	reader, err := f.open(s)
	if err != nil {
		return Job{}, catalog.Invalid("%v", err)
	}
	return Job{reader, s.Options}, nil
}

// Run reads what is new into a catalog, which within the server is a querylog.Local.
func (j Job) Run(ctx context.Context, to querylog.Catalog) (querylog.Summary, error) {
	return querylog.Run(ctx, j.reader, to, j.options)
}

func (s Settings) postgres() pglog.Settings {
	return pglog.Settings{Zone: s.Zone, HasDatabase: s.Database != ""}
}

func (s Settings) files(format logfile.Format) (querylog.Reader, error) {
	folder, err := s.folder()
	if hdfs, ok := folder.(*webhdfs.Folder); ok {
		folder = webhdfs.Growing{Folder: hdfs}
	}
	return logfile.Reader{Folder: folder, Format: format, Complete: s.Complete, MaxGap: s.MaxGap}, err
}

func (s Settings) folder() (querylog.Folder, error) {
	switch {
	case !slices.ContainsFunc(s.Locations, func(location string) bool { return strings.Contains(location, "://") }):
		return querylog.Disk(s.Locations), nil
	case len(s.Locations) == 1 && webhdfs.IsAddress(s.Locations[0]):
		return webhdfs.New(s.Locations[0])
	default:
		return nil, catalog.Invalid("logs are read from files and folders, or from one address such as webhdfs://user@namenode:9870/path")
	}
}
