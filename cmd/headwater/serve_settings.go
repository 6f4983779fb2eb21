package main

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"github.com/spf13/pflag"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
)

const (
	day          = 24 * time.Hour
	maxLapseDays = 36500
	// shutdownGrace is how long requests under way may take to finish.
	shutdownGrace = 15 * time.Second
)

// serveSettings are the flags of `headwater serve`.
type serveSettings struct {
	listen          string
	dataDir         string
	demo            bool
	postgresURL     string
	postgresReadURL string
	neo4jURL        string
	openSearchURL   string
	adminToken      string
	masterKey       masterKeySettings
	lapseDays       int
	operation       operationSettings
	security        securitySettings
	audit           auditSettings
	schedules       scheduleSettings
	changes         changeSettings
	expiry          expirySettings
	quality         qualitySettings
	kafka           kafkaSettings
	metastore       metastoreSettings
}

// defaultDataDir is where a server keeps its data unless it is told otherwise.
func defaultDataDir() string { return filepath.Join(xdg.DataHome, "headwater") }

func (s *serveSettings) declare(flags *pflag.FlagSet) {
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8080", "the `address` to serve on; port 0 picks a free one")
	flags.StringVar(&s.dataDir, "data-dir", defaultDataDir(), "the `folder` for the embedded PostgreSQL, the admin token and the master key")
	flags.BoolVar(&s.demo, "demo", false, "serve a demo warehouse, to this machine only and without a token")
	flags.StringVar(&s.postgresURL, "postgres-url", "", "the `URL` of the record (default: an embedded PostgreSQL)")
	flags.StringVar(&s.postgresReadURL, "postgres-read-url", "", "the `URL` of a streaming standby of the record, for look-ups, searches and walks")
	flags.StringVar(&s.neo4jURL, "neo4j-url", "", "the `URL` of a Neo4j for lineage (default: PostgreSQL walks)")
	flags.StringVar(&s.openSearchURL, "opensearch-url", "", "the `URL` of an OpenSearch (default: PostgreSQL searches)")
	flags.StringVar(&s.adminToken, "admin-token", "", "the admin's `token` (default: one is made and kept in the data folder)")
	flags.IntVar(&s.lapseDays, "lapse-days", 400, "close an observed edge once its task has reported for this many `days` without it")
	s.operation.declare(flags)
	s.masterKey.declare(flags)
	s.security.declare(flags)
	s.audit.declare(flags)
	s.schedules.declare(flags)
	s.changes.declare(flags)
	s.expiry.declare(flags)
	s.quality.declare(flags)
	s.kafka.declareCluster(flags)
	s.kafka.declareSubscription(flags)
	s.metastore.declare(flags)
	flags.SortFlags = false
}

// hasVariable leaves out --demo, which must never switch authentication off unseen.
func hasVariable(flag string) bool { return flag != "demo" && flag != "help" }

// readEnvironment gives each chosen flag that was not set the value of its variable. Variables are not made the flags'
// defaults, as help would then print passwords.
func readEnvironment(flags *pflag.FlagSet, chosen func(flag string) bool) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "HEADWATER_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(variable))
		if value == "" || flag.Changed || !chosen(flag.Name) {
			return
		}
		if refusal := flags.Set(flag.Name, value); refusal != nil {
			if flag.Value.Type() == "stringSlice" { // The refusal quotes the list, which may be of keys.
				refusal = errors.New("it is not a list with commas; a quotation mark may only surround an item")
			}
			err = usageErrorf("%s: %w", variable, refusal)
		}
	})
	return err
}

func (s *serveSettings) check() error {
	host, _, err := net.SplitHostPort(s.listen)
	switch {
	case err != nil:
		return usageErrorf("--listen must look like 127.0.0.1:8080: %w", err)
	case s.demo && !isLoopback(host):
		return usageErrorf("--demo needs no token, so it listens on loopback only, not on %q", s.listen)
	case s.dataDir == "":
		return usageErrorf("--data-dir is empty")
	case s.postgresReadURL != "" && s.postgresURL == "":
		return usageErrorf("--postgres-read-url needs --postgres-url, as the embedded PostgreSQL has no standby")
	case s.lapseDays < 1 || s.lapseDays > maxLapseDays:
		return usageErrorf("--lapse-days must be between 1 and %d", maxLapseDays)
	case s.demo:
		// The demo asks for no token, so it reaches no source but its own. Nor does it take on the work of a catalog in the same record.
		s.schedules = scheduleSettings{}
	}
	return cmp.Or(s.operation.check(), s.security.check(s.demo), s.audit.check(), s.expiry.check(), s.schedules.check(), s.changes.check(s.demo), s.quality.check(), s.metastore.check(s.demo))
}

// hasDemoSource reports whether the demo has a real source, which it makes only in a PostgreSQL of its own.
func (s *serveSettings) hasDemoSource() bool { return s.demo && s.postgresURL == "" }

func (s *serveSettings) actsInSources() bool { return s.schedules.workers > 0 || s.hasDemoSource() }

func (s *serveSettings) connectionPolicies() address.Policies {
	if s.hasDemoSource() {
		return address.Policies{auth.DemoTenant: {Variables: []string{demoSourceVariable}}}
	}
	return s.schedules.policies
}

// postgresDir keeps the demo's embedded database apart from the real one.
func (s *serveSettings) postgresDir() string {
	if s.demo {
		return filepath.Join(s.dataDir, "demo")
	}
	return filepath.Join(s.dataDir, "postgres")
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
