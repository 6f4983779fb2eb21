package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestKafka(t *testing.T) {
	t.Parallel()
	stores := testenv.PrivateStores(t, testenv.Kafka, testenv.Postgres)
	for name, test := range map[string]func(*testing.T, *testenv.Stores){
		"every message counts once":       countsOnce,
		"replicas share partitions":       sharesPartitions,
		"a full pass repairs a loss":      repairsALoss,
		"dead letters are replayed":       replaysDeadLetters,
		"sizes hold on both sides":        holdsSizes,
		"no topic for dead letters":       lacksDeadLetterTopic,
		"an outage is not a bad message":  outlastsPostgres,
		"TLS and SASL":                    speaksTLSAndSASL,
		"the OpenLineage client's events": takesEvents,
		"assertions are results":          takesAssertions,
		"the metrics that are watched":    hasWatchedMetrics,
	} {
		t.Run(name, func(t *testing.T) { test(t, stores) })
	}
}

// busServer is a server with a topic, a dead-letter topic and a group of its own.
type busServer struct {
	*server
	topic  string
	client *kgo.Client
}

func topicOf(t *testing.T) string { return regexp.MustCompile(`\W`).ReplaceAllString(t.Name(), "-") }

func startBusServer(t *testing.T, stores *testenv.Stores, env ...string) busServer {
	t.Helper()
	topic := topicOf(t)
	client, err := kgo.NewClient(kgo.SeedBrokers(stores.URL(testenv.Kafka)), kgo.DefaultProduceTopic(topic), kgo.ProducerBatchMaxBytes(90<<20))
	require.NoError(t, err)
	t.Cleanup(client.Close)
	s := startServer(t, sharing(slices.Concat(external(t), []string{
		"HEADWATER_KAFKA_BROKERS=" + stores.URL(testenv.Kafka), "HEADWATER_KAFKA_GROUP=" + topic,
		"HEADWATER_KAFKA_TOPICS=" + topic, "HEADWATER_KAFKA_DEAD_LETTER_TOPIC=" + topic + ".dead",
	}, env)...))
	s.until("it has made its topics", func() bool { return strings.Contains(s.output("stderr"), "consuming from Kafka") })
	return busServer{s, topic, client}
}

func (b busServer) publish(values ...string) {
	b.t.Helper()
	records := lo.Map(values, func(value string, _ int) *kgo.Record { return kgo.StringRecord(value) })
	require.NoError(b.t, b.client.ProduceSync(b.t.Context(), records...).FirstErr())
}

// offsets returns how far the group has committed, and where the topic ends, each summed over its partitions.
func (b busServer) offsets() (committed, end int64) {
	b.t.Helper()
	admin := kadm.NewClient(b.client)
	ends, err := admin.ListEndOffsets(b.t.Context(), b.topic)
	require.NoError(b.t, err)
	done, _ := admin.FetchOffsets(b.t.Context(), b.topic) // The group may not exist yet.
	for partition, last := range ends[b.topic] {
		committed, end = committed+max(0, done[b.topic][partition].At), end+last.Offset
	}
	return committed, end
}

func (b busServer) drain() {
	b.t.Helper()
	b.until("all is consumed", func() bool {
		committed, end := b.offsets()
		return committed == end
	})
}

// seek moves the group's offset, as soon as it has no member.
func (b busServer) seek(offset int64) {
	b.t.Helper()
	var offsets kadm.Offsets
	offsets.AddOffset(b.topic, 0, offset, -1)
	require.Eventually(b.t, func() bool {
		return kadm.NewClient(b.client).CommitAllOffsets(context.WithoutCancel(b.t.Context()), b.topic, offsets) == nil
	}, patience, 10*tick)
}

// kafkaCLI runs a command that is told of the server and of its Kafka.
func (b busServer) kafkaCLI(args ...string) outcome {
	b.t.Helper()
	return run(b.t, slices.Concat(b.env, b.clientEnv()), args...)
}

type deadLetter struct {
	Offset              int
	Code, Reason, Value string
	Omitted             bool
}

func (b busServer) deadLetters() (letters []deadLetter) {
	b.t.Helper()
	result := b.kafkaCLI("dead-letters", "list", "--format", "json")
	require.Zero(b.t, result.status, result.stderr)
	for line := range strings.Lines(result.stdout) {
		letters = append(letters, deadLetter{})
		require.NoError(b.t, json.Unmarshal([]byte(line), &letters[len(letters)-1]))
	}
	return letters
}

func (b busServer) readsOfOrders() int {
	b.t.Helper()
	var data struct {
		Dataset struct{ Usage struct{ Reads int } }
	}
	b.query(`{ dataset(source: "dw", name: "sales.orders") { usage { reads } } }`, nil, &data)
	return data.Dataset.Usage.Reads
}

func (b busServer) kafkaFailures() int {
	found := regexp.MustCompile(`\nheadwater_kafka_failures_total (\d+)`).FindStringSubmatch(b.send(http.MethodGet, "/metrics", nil, nil).body)
	return lo.Must(strconv.Atoi(found[1]))
}

func readOfOrders(user string) string {
	return fmt.Sprintf(`{"kind": "audit", "source": "dw", "feed": "hook",
		"accesses": [{"at": %q, "user": %q, "dataset": "sales.orders", "reads": 1}]}`, time.Now().Format(time.RFC3339), user)
}

func schemaOfOrders(column string) string {
	return fmt.Sprintf(`{"kind": "schema", "source": "dw", "collector": "hook",
		"changes": [{"dataset": {"name": "sales.orders", "platform": "hive", "columns": [{"name": %q}]}}]}`, column)
}

// killInMidStream kills the server while a read by the user "slow", which publish sends, waits for a lock.
func (b busServer) killInMidStream(publish func()) {
	b.t.Helper()
	record := connectTo(b.t, b.setting("HEADWATER_POSTGRES_URL"))
	record.execute(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
		CREATE TRIGGER stall BEFORE INSERT ON usage_days FOR EACH ROW WHEN (NEW.user_name = 'slow') EXECUTE FUNCTION stall();
		SELECT pg_advisory_lock(7)`)
	publish()
	b.until("it is in mid-stream", func() bool {
		var waits bool
		require.NoError(b.t, record.conn.QueryRow(b.t.Context(), `SELECT EXISTS (SELECT FROM pg_locks WHERE objid = 7 AND NOT granted)`).Scan(&waits))
		return waits
	})
	b.signal(syscall.SIGKILL)
	record.execute(`SELECT pg_advisory_unlock(7)`)
}

func countsOnce(t *testing.T, stores *testenv.Stores) {
	b := startBusServer(t, stores)
	query := fmt.Sprintf(`{"kind": "audit", "source": "dw", "feed": "hook", "dialect": "HIVE",
		"executions": [{"at": %q, "sql": "SELECT * FROM sales.orders"}]}`, time.Now().Format(time.RFC3339))
	withID := strings.Replace(readOfOrders("etl"), "{", `{"id": "sent twice", `, 1)
	b.publish(schemaOfOrders("a"), schemaOfOrders("b"), query, withID, withID)
	b.drain()

	b.killInMidStream(func() {
		b.publish(lo.Times(800, func(i int) string { return readOfOrders(lo.Ternary(i == 600, "slow", "etl")) })...)
	})
	committed, _ := b.offsets()
	require.Greater(t, committed, int64(5))
	require.LessOrEqual(t, committed, int64(605), "an offset is committed only after PostgreSQL")

	// As if no offset had been committed at all: the worst that a kill between the two commits could do.
	b.seek(0)
	b.start()
	b.drain()

	assert.Equal(t, 802, b.readsOfOrders())
	history := b.query(`{ dataset(name: "sales.orders") { schemaHistory { totalCount } } }`, nil, nil)
	assert.JSONEq(t, `{"dataset": {"schemaHistory": {"totalCount": 2}}}`, string(history.Data))
	assert.Empty(t, b.deadLetters())
}

func sharesPartitions(t *testing.T, stores *testenv.Stores) {
	const partitions, sources, versions, reads = 4, 8, 10, 2000
	admin, err := kadm.NewOptClient(kgo.SeedBrokers(stores.URL(testenv.Kafka)))
	require.NoError(t, err)
	defer admin.Close()
	_, err = admin.CreateTopic(t.Context(), partitions, 1, nil, topicOf(t))
	require.NoError(t, err)
	killed := startBusServer(t, stores)
	b := startBusServer(t, stores, "HEADWATER_POSTGRES_URL="+killed.setting("HEADWATER_POSTGRES_URL"))
	b.until("each replica has partitions", func() bool {
		groups, err := admin.DescribeGroups(t.Context(), b.topic)
		return err == nil && groups[b.topic].State == "Stable" && lo.CountBy(groups[b.topic].Members, func(m kadm.DescribedGroupMember) bool {
			assigned, ok := m.Assigned.AsConsumer()
			return ok && len(assigned.Topics) > 0
		}) == 2
	})

	var records []*kgo.Record
	for i := range reads {
		records = append(records, kgo.KeyStringRecord(strconv.Itoa(i), readOfOrders(lo.Ternary(i == reads/2, "slow", "etl"))))
		if every := reads / (sources * versions); i%every == 0 {
			source, version := fmt.Sprint("s", i/every%sources), fmt.Sprint("v", i/every/sources+1)
			records = append(records, kgo.KeyStringRecord(source, strings.Replace(schemaOfOrders(version), "dw", source, 1)))
		}
	}
	killed.killInMidStream(func() { require.NoError(t, b.client.ProduceSync(t.Context(), records...).FirstErr()) })
	b.drain()

	assert.Equal(t, reads, b.readsOfOrders())
	for source := range sources {
		got := b.query(`query ($source: String!) { dataset(source: $source, name: "sales.orders") { columns { name } schemaHistory { totalCount } } }`,
			object{"source": fmt.Sprint("s", source)}, nil)
		assert.JSONEq(t, fmt.Sprintf(`{"dataset": {"columns": [{"name": "v%d"}], "schemaHistory": {"totalCount": %[1]d}}}`, versions), string(got.Data))
	}
	assert.Empty(t, b.deadLetters())
}

func repairsALoss(t *testing.T, stores *testenv.Stores) {
	b := startBusServer(t, stores)
	shop := newShopDatabase(t, `CREATE TABLE orders (id int); CREATE TABLE carts (id int)`)
	collect := func() string {
		result := b.kafkaCLI("collect", "postgres", "--source", "shop", "--url", shop.url, "--publish", "--kafka-topic", b.topic)
		require.Zero(t, result.status, result.stderr)
		return result.stdout
	}
	state := func() []string {
		return slices.Concat(b.stateInShop(shop.name+".public.orders"), b.stateInShop(shop.name+".public.carts"))
	}
	assert.Contains(t, collect(), "2 added")
	b.drain()

	shop.execute(`ALTER TABLE orders ADD total numeric; DROP TABLE carts`)
	b.stop()
	consuming := b.flags
	b.flags = []string{"--kafka-brokers="}
	b.start()
	assert.Contains(t, collect(), "1 changed, 1 removed")
	_, end := b.offsets()
	b.seek(end)
	b.stop()
	b.flags = consuming
	b.start()
	require.Equal(t, []string{"PRESENT", "id", "PRESENT", "id"}, state(), "the message is lost")

	assert.Contains(t, collect(), "1 changed, 1 removed")
	b.drain()
	assert.Equal(t, []string{"PRESENT", "id", "total", "REMOVED"}, state()[:4])
	assert.Contains(t, collect(), "0 added, 0 changed, 0 removed")
}

func replaysDeadLetters(t *testing.T, stores *testenv.Stores) {
	b := startBusServer(t, stores)
	record := connectTo(t, b.setting("HEADWATER_POSTGRES_URL"))
	record.execute(`ALTER TABLE usage_days ADD CONSTRAINT fault CHECK (user_name <> 'unlucky')`)
	b.publish(readOfOrders("etl"), "\xff", `{"kind": "metrics"}`, `{"eventTime": "noon"}`, strings.Replace(readOfOrders("etl"), "reads", "raeds", 1),
		schemaOfOrders(""), readOfOrders("unlucky"), readOfOrders("etl"))
	b.drain()

	assert.Equal(t, 2, b.readsOfOrders())
	letters := b.deadLetters()
	reasons := []string{"not a JSON object", `neither the "kind"`, "event", `unknown field "raeds"`, "sales.orders", "internal error"}
	require.Len(t, letters, len(reasons))
	for i, reason := range reasons {
		assert.Equal(t, i+1, letters[i].Offset)
		assert.Contains(t, letters[i].Reason, reason)
	}
	assert.JSONEq(t, `{"kind": "metrics"}`, letters[1].Value)

	record.execute(`ALTER TABLE usage_days DROP CONSTRAINT fault`)
	assert.Equal(t, "Replayed 6 messages\n", b.kafkaCLI("dead-letters", "replay").stdout)
	b.drain()
	assert.Equal(t, 3, b.readsOfOrders())
	assert.Len(t, b.deadLetters(), 5, "those that are still bad")

	// Another group has its own mark in the dead-letter topic, so it replays the first ones a second time.
	assert.Equal(t, "Replayed 11 messages\n", b.kafkaCLI("dead-letters", "replay", "--kafka-group", "other").stdout)
	b.drain()
	assert.Equal(t, 3, b.readsOfOrders())
	assert.Equal(t, "Discarded 15 messages\n", b.kafkaCLI("dead-letters", "discard").stdout)
}

func holdsSizes(t *testing.T, stores *testenv.Stores) {
	b := startBusServer(t, stores)
	// These are small once they are compressed. A batch has a few bytes beside its message.
	for _, size := range []int{16 * mebibyte, 16*mebibyte + 1, 64*mebibyte - 100, 64*mebibyte + 1, 1000} {
		read := readOfOrders("etl")
		b.publish(read + strings.Repeat(" ", size-len(read)))
	}
	b.drain()
	assert.Equal(t, 2, b.readsOfOrders())
	letters := b.deadLetters()
	require.Len(t, letters, 3)
	for i, reason := range []string{"limit of 16 MB", "limit of 16 MB", "batch of over 64 MB"} {
		assert.Equal(t, "LIMIT_EXCEEDED", letters[i].Code)
		assert.Contains(t, letters[i].Reason, reason)
		assert.Equal(t, i > 0, letters[i].Omitted, "too large for a dead letter")
	}
}

func lacksDeadLetterTopic(t *testing.T, stores *testenv.Stores) {
	for _, verb := range []string{"list", "replay", "discard"} {
		result := run(t, nil, "dead-letters", verb, "--kafka-brokers", stores.URL(testenv.Kafka), "--kafka-dead-letter-topic", "absent")
		assert.Equal(t, 1, result.status)
		assert.Contains(t, result.stderr, "the dead-letter topic absent does not exist")
		assert.NotContains(t, result.stderr, "UNKNOWN_TOPIC")
	}
}

func outlastsPostgres(t *testing.T, stores *testenv.Stores) {
	b := startBusServer(t, stores, "HEADWATER_POSTGRES_URL="+stores.URL(testenv.Postgres))
	through := func(outage, recovery func()) {
		before, _ := b.offsets()
		outage()
		failures := b.kafkaFailures()
		b.publish(schemaOfOrders("a"+strconv.Itoa(failures)), readOfOrders("etl"))
		b.until("it has tried several times", func() bool { return b.kafkaFailures() > failures+2 })
		committed, _ := b.offsets()
		assert.Equal(t, before, committed)
		recovery()
		b.drain()
	}
	through(func() { stores.Stop(testenv.Postgres) }, func() { stores.Start(testenv.Postgres) })

	// After a failover, the address may lead to a standby.
	record := connectTo(t, stores.URL(testenv.Postgres))
	readOnly := func(value string) func() {
		return func() {
			record.execute(`ALTER DATABASE postgres SET default_transaction_read_only = ` + value)
			record.execute(`SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = 'postgres' AND pid <> pg_backend_pid()`)
		}
	}
	through(readOnly("on"), readOnly("off"))

	b.until("it answers", func() bool {
		return len(b.graphql(`{ dataset(name: "sales.orders") { usage { reads } } }`, nil).Errors) == 0
	})
	assert.Equal(t, 2, b.readsOfOrders())
	assert.Empty(t, b.deadLetters())
}

func speaksTLSAndSASL(t *testing.T, stores *testenv.Stores) {
	secure := stores.SecureKafka()
	b := startBusServer(t, stores, "HEADWATER_KAFKA_BROKERS="+secure.Broker, "HEADWATER_KAFKA_CA_FILE="+secure.CertificateFile,
		"HEADWATER_KAFKA_SASL=SCRAM-SHA-512", "HEADWATER_KAFKA_USER="+secure.User, "HEADWATER_KAFKA_PASSWORD="+secure.Password)
	b.publish(readOfOrders("etl"), "bad")
	b.drain()
	assert.Equal(t, 1, b.readsOfOrders())
	for _, mechanism := range []string{"plain", "scram-sha-256"} {
		assert.Contains(t, b.kafkaCLI("dead-letters", "list", "--kafka-sasl", mechanism).stdout, "not a JSON object")
	}

	untrusted := b.kafkaCLI("dead-letters", "list", "--kafka-ca-file=", "--kafka-tls")
	assert.Equal(t, 1, untrusted.status)
	assert.Contains(t, untrusted.stderr, "certificate")

	b.stop()
	b.env = append(b.env, "HEADWATER_KAFKA_PASSWORD=hunter2")
	b.start()
	b.until("it says why it cannot consume", func() bool { return strings.Contains(b.output("stderr"), "SASL_AUTHENTICATION_FAILED") })
	assert.Equal(t, 1, b.readsOfOrders(), "it serves without Kafka")
	assert.NotContains(t, b.output("stderr"), "hunter2")
	assert.NotContains(t, b.output("stderr"), secure.Password)
}

func takesEvents(t *testing.T, stores *testenv.Stores) {
	b, direct := startBusServer(t, stores), startServer(t, external)
	for _, to := range [][]string{{"kafka://" + stores.URL(testenv.Kafka), b.topic}, {direct.url, direct.token}} {
		output, err := exec.CommandContext(t.Context(), testenv.Python(t), "testdata/emit.py", to[0], to[1], "job").CombinedOutput()
		require.NoError(t, err, string(output))
	}
	b.drain()

	got := b.describeCatalog()
	assert.Contains(t, got, "edge job.a -> job.b OBSERVED by job_run: 金额>total AGGREGATION")
	assert.Equal(t, direct.describeCatalog(), got)
}
