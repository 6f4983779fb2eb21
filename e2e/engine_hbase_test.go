//go:build engines

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// The steps share one cluster, and each has tables of its own.
func TestEngineHBase(t *testing.T) {
	s := startHistoryServer(t)
	hbase := startHBase(t, s)

	hbase.reportsDDL()
	hbase.countsReadsAndWrites()
	hbase.outlastsTheServer()
	hbase.repairsAtTheMastersStart()
	hbase.coversOnlyWhatAllCounted()
	hbase.reportsDDLWithoutWaiting()

	hbase.run("check-servers 2")
	assert.Empty(t, hbase.table("hbase:meta"))
	assert.Empty(t, hbase.table("hbase:acl"))
	assert.Zero(t, strings.Count(hbase.shell.Log(), s.token), "the token is in HBase's log")
}

func (c *hbaseCluster) reportsDDL() {
	c.run("ops create-namespace shop OWNER=@retail", "ops create shop:Orders.v2 d,m DESCRIPTION=Placed", "ops create shop:orders.v2 d OWNER=etl")
	c.awaitTable("shop:Orders.v2", "PRESENT, Placed, by retail, .d, .m")
	c.awaitTable("shop:orders.v2", "PRESENT, by etl, .d")

	c.run("ops add-family shop:Orders.v2 audit DESCRIPTION=Changes")
	c.awaitTable("shop:Orders.v2", "PRESENT, Placed, by retail, .audit Changes, .d, .m")
	c.run("ops drop-family shop:Orders.v2 m", "ops alter-namespace shop OWNER=sales")
	c.awaitTable("shop:Orders.v2", "PRESENT, Placed, by sales, .audit Changes, .d")
	assert.JSONEq(c.t, `{"dataset": {"source": {"platform": "hbase"}, "schemaHistory": {"totalCount": 3}}}`,
		string(c.server.query(`{ dataset(name: "shop:Orders.v2") { source { platform } schemaHistory { totalCount } } }`, nil, nil).Data))

	c.run("ops truncate shop:Orders.v2", "ops drop shop:orders.v2")
	c.awaitRemoval("shop:orders.v2")
	c.assertUsage("shop:Orders.v2", "ops 0/1, unbounded 0")
	c.awaitTable("shop:Orders.v2", "PRESENT, Placed, by sales, .audit Changes, .d")
}

func (c *hbaseCluster) countsReadsAndWrites() {
	c.run("ops create users a,b,idle", "etl put users a 500", "etl delete users", "bi get users a", "bi get users a", "bi get users b")
	c.assertUsage("default:users", "bi 3/0, etl 0/501, .a 2, .b 1, unbounded 3")

	c.run("bi scan users", "bi get users", "app increment users b", "app append users b", "app put-if-absent users a", "app put-if-absent users a")
	assert.Contains(c.t, c.shell.Ask(c.t, "bi get users missing"), "NoSuchColumnFamily")
	assert.Contains(c.t, c.shell.Ask(c.t, "stranger get users a"), "AccessDenied")
	c.assertUsage("users", "bi 5/0, app 4/3, etl 0/501, .a 4, .b 5, .idle 2, unbounded 9")
}

func (c *hbaseCluster) outlastsTheServer() {
	c.run("ops create events e")
	c.server.stop()
	c.run("etl put events e 100", "bi get events", "ops create meanwhile m")
	outage := time.Now()
	c.server.start()
	c.followServer()
	c.awaitTable("meanwhile", "PRESENT, .m")
	c.assertUsage("events", "bi 1/0, etl 0/100, .e 1, unbounded 1")

	c.during(hangs, "etl put events e 100", "ops add-family meanwhile n")
	c.during(losesAnswersToCounts, "etl put events e 100", "bi get events")
	c.awaitTable("meanwhile", "PRESENT, .m, .n")
	c.assertUsage("events", "bi 2/0, etl 0/300, .e 2, unbounded 2")
	assert.True(c.t, c.covers(outage), "nothing was lost in the outage")
}

func (c *hbaseCluster) repairsAtTheMastersStart() {
	c.run("ops create doomed d")
	c.awaitTable("doomed", "PRESENT, .d")
	c.during(hangs, "ops drop doomed", "ops create unheard u", "restart-master")
	c.awaitTable("unheard", "PRESENT, .u")
	c.awaitRemoval("doomed")
}

func (c *hbaseCluster) coversOnlyWhatAllCounted() {
	for _, blind := range []struct{ start, end string }{
		{"add-server hbase.coprocessor.regionserver.classes=", "stop-added-server"},
		{"add-server hbase.coprocessor.region.classes=", "stop-added-server"},
		{"add-server headwater.url=nonsense", "stop-added-server"},
		{"ops create unwatched u hbase.coprocessor.region.classes=" + accessController, "ops drop unwatched"},
	} {
		c.awaitCoverage()
		c.run(blind.start)
		// Rounds in which a wrong claim could be made. A slow machine only weakens the check.
		time.Sleep(2 * time.Second)
		moment := time.Now()
		time.Sleep(3 * time.Second)
		c.run(blind.end)
		c.awaitCoverage()
		assert.False(c.t, c.covers(moment), blind.start)
	}
}

// The interval is longer than the test's patience, so only the hooks can bring these changes.
func (c *hbaseCluster) reportsDDLWithoutWaiting() {
	c.run("set headwater.interval.seconds=9999", "restart-master", "ops create shop:prompt p")
	c.awaitTable("shop:prompt", "PRESENT, by sales, .p")
	c.run("ops add-family shop:prompt q")
	c.awaitTable("shop:prompt", "PRESENT, by sales, .p, .q")
	c.run("ops alter-namespace shop OWNER=growth")
	c.awaitTable("shop:prompt", "PRESENT, by growth, .p, .q")
	c.run("ops truncate shop:prompt")
	c.server.until("the truncation shows", func() bool { return c.server.usedBy(hbaseSource, "shop:prompt", time.Now()) == "ops 0/1, unbounded 0" })
	c.run("ops drop shop:prompt")
	c.awaitRemoval("shop:prompt")
}
