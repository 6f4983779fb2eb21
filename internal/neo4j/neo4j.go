// Package neo4j keeps a copy of the lineage graph in Neo4j, and walks it.
//
//	(:Dataset {scope, id})-[:FEEDS]->(:Statement {scope, id, version})-[:WRITES]->(:Dataset)
//
// Each edge is one FEEDS relationship, which holds its columns and its time, and names its output: a statement with
// several outputs keeps the inputs of each apart. A scope is a hash of a record and a tenant. Every key starts with it,
// so that tenants, and records that share a server, never meet. A (:Record {id, seal}) node says that the copy exists.
package neo4j

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/telemetry"
)

const (
	connectTimeout = 2 * time.Second
	// maxUncheckedIdle is shorter than a restart of the server, so no query is sent on a connection from before one.
	maxUncheckedIdle = 3 * time.Second
)

// errNoCopy keeps a store that was wiped from passing for a graph without edges.
var errNoCopy = catalog.Unavailable("Neo4j", errors.New("it holds no copy of this record"))

// Store is a lineage.Store and a projector.RemoteSink. Nothing is retried here: when Neo4j fails, PostgreSQL answers
// and the marks wait.
type Store struct {
	driver  bolt.DriverWithContext
	session bolt.SessionConfig
	record  string
}

// Open returns the copy of one record, without connecting. The address is bolt://user:password@host:port/database,
// or any other scheme of Neo4j's; the credentials, the port and the database are optional.
func Open(address, record string) (*Store, error) {
	target, err := url.Parse(address)
	if err != nil || target.Host == "" {
		// The parser's error would quote the password.
		return nil, errors.New("the Neo4j URL is not of the form bolt://user:password@host:port")
	}
	auth := bolt.NoAuth()
	if user := target.User; user != nil {
		password, _ := user.Password()
		auth = bolt.BasicAuth(user.Username(), password, "")
	}
	// Reads too go to a cluster's leader, as only that is sure to hold every write.
	session := bolt.SessionConfig{
		AccessMode: bolt.AccessModeWrite, DatabaseName: strings.Trim(target.Path, "/"), FetchSize: bolt.FetchAll,
	}
	target.User, target.Path = nil, ""
	driver, err := bolt.NewDriverWithContext(target.String(), auth, func(c *config.Config) {
		c.TelemetryDisabled = true
		c.NotificationsMinSeverity = notifications.DisabledLevel
		c.SocketConnectTimeout = connectTimeout
		c.ConnectionAcquisitionTimeout = 2 * connectTimeout
		c.ConnectionLivenessCheckTimeout = maxUncheckedIdle
	})
	if err != nil {
		return nil, fmt.Errorf("read the Neo4j URL: %w", err)
	}
	return &Store{driver: driver, session: session, record: record}, nil
}

// Close closes the connections.
func (s *Store) Close(ctx context.Context) error { return s.driver.Close(ctx) }

// Version asks the server for its version, as "5.26.0".
func (s *Store) Version(ctx context.Context) (string, error) {
	records, err := s.query(ctx, `CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]`, nil)
	if err != nil {
		return "", err
	} else if len(records) == 0 {
		return "", errors.New("the server does not say that it is Neo4j")
	}
	return fmt.Sprint(records[0].Values[0]), nil
}

// params are a query's parameters. Nothing else that a caller gives is ever part of a query.
type params = map[string]any

func (s *Store) scope(tenant catalog.Tenant) string {
	return encodeID(catalog.NewDigest(s.record, string(tenant)))
}

// query runs cypher in a transaction of its own, in one round trip. If ctx ends first the driver hangs up, which makes
// the server stop the query.
func (s *Store) query(ctx context.Context, cypher string, values params) (_ []*bolt.Record, err error) {
	ctx, end := telemetry.StartCall(ctx, "neo4j", "query")
	defer func() { end(err) }()
	session := s.driver.NewSession(ctx, s.session)
	defer session.Close(ctx)
	result, err := session.Run(ctx, cypher, values)
	records, err := bolt.CollectWithContext(ctx, result, err)
	return records, storeError(ctx, err)
}

// storeError codes every failure as Unavailable, except the server's refusal of one query.
func storeError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if refusal, ok := errors.AsType[*bolt.Neo4jError](err); ok && !refusal.IsRetriable() {
		if category := refusal.Category(); category == "Statement" || category == "Schema" {
			return fmt.Errorf("query Neo4j: %w", err)
		}
	}
	return catalog.Unavailable("Neo4j", err)
}
