// Package hivesource runs queries in a Hive or a Spark that is a source, through HiveServer2's protocol. Its errors
// hold no credentials and no values.
//
// The protocol has no read-only session: what a statement may do is up to its writer, and to the account's rights.
package hivesource

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/hivesource/tcli"
)

const (
	// protocolV8 has all that is needed. With a later one, Hive may send rows in a format of its own.
	protocolV8 = 7
	// protocolV6 is the first that sends rows as columns.
	protocolV6 = 5

	infoProductName = 17
	farewellTime    = 5 * time.Second
)

// sparkSettings undo the server's defaults that would change how a statement is read or a value is written, or leave rows out.
var sparkSettings = []string{
	"spark.sql.session.timeZone=UTC", "spark.sql.parser.escapedStringLiterals=false", "spark.sql.parser.quotedRegexColumnNames=false",
	"spark.sql.ansi.doubleQuotedIdentifiers=false", "spark.sql.runSQLOnFiles=false",
	"spark.sql.files.ignoreCorruptFiles=false", "spark.sql.files.ignoreMissingFiles=false",
}

// hiveSetting has Hive count rows. Its statistics miss the files that any other program has written.
const hiveSetting = "hive.compute.query.using.stats=false"

// Client runs one statement at a time. After one that was interrupted, it opens a new session for the next.
type Client struct {
	wire    *wire
	service tcli.Service
	session *tcli.Session
	spark   bool
}

// Open returns a client that has a session at a URL.
func Open(ctx context.Context, url string) (*Client, error) {
	address, err := parse(url)
	if err != nil {
		return nil, err
	}
	w := &wire{address: address}
	c := &Client{wire: w, service: tcli.NewServiceClient(w)}
	if err := c.open(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// IsSpark reports whether the server is Spark's, and not Hive's own.
func (c *Client) IsSpark() bool { return c.spark }

func (c *Client) open(ctx context.Context) error {
	address := c.wire.address
	ctx, cancel := context.WithTimeoutCause(ctx, address.connectTimeout,
		fmt.Errorf("no answer in %s, which connect-timeout can raise", address.connectTimeout))
	defer cancel()

	opened, err := c.service.OpenSession(ctx, &tcli.OpenRequest{
		Protocol: protocolV8, Username: address.user,
		Configuration: lo.MapKeys(address.settings, func(_, name string) string { return "set:hiveconf:" + name }),
	})
	if err != nil {
		err = diagnose(err)
	} else if err = refusalOf(opened.Status); err == nil {
		c.session = opened.Session
		err = c.prepare(ctx, opened.Protocol)
	}
	if err != nil {
		c.Close()
		return fmt.Errorf("cannot connect to HiveServer2 at %s: %w", address.hostPort, err)
	}
	return nil
}

// diagnose explains a first call that failed. A server that expects another transport just hangs up, or waits.
func diagnose(err error) error {
	if refused, ok := errors.AsType[loginError](err); ok {
		return refused
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return failed
	}
	if errors.Is(err, ErrTooLarge) {
		err = errors.New("its answer is not Thrift")
	}
	return fmt.Errorf("%w; check the port, and that auth, ssl, transportMode and httpPath are as the server has them", err)
}

func (c *Client) prepare(ctx context.Context, protocol int32) error {
	if c.session == nil || protocol < protocolV6 {
		return errors.New("its protocol is older than Hive 0.13's")
	}
	info, err := c.service.GetInfo(ctx, &tcli.InfoRequest{Session: c.session, Subject: infoProductName})
	if err != nil {
		return err
	}
	if c.spark = strings.Contains(info.Value.Text, "Spark"); !c.spark {
		// A server may keep its settings from being changed, and previews need none.
		err := c.Exec(ctx, "SET "+hiveSetting)
		_, refused := errors.AsType[*RefusalError](err)
		return lo.Ternary(refused, nil, err)
	}
	for _, setting := range sparkSettings {
		if err := c.Exec(ctx, "SET "+setting); err != nil {
			return err
		}
	}
	return nil
}

// Close ends the session, and with it any statement that still runs. It waits a few seconds at most.
func (c *Client) Close() {
	if c.session != nil {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
		defer cancel()
		_, _ = c.service.CloseSession(ctx, &tcli.OnSession{Session: c.session}) // Else the server's own limits end it.
		c.session = nil
	}
	c.wire.close()
}
