package e2e

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// downstreamOf returns the names of the datasets that one feeds, and the response's notices as "CODE store".
func (s *server) downstreamOf(name string) (names, notices []string) {
	s.t.Helper()
	var data struct {
		Dataset struct {
			Lineage struct {
				Nodes []struct{ Dataset struct{ Name string } }
			}
		}
	}
	answer := s.query(`query ($name: String!) {
		dataset(name: $name) { lineage(direction: DOWNSTREAM) { nodes { dataset { name } } } } }`, object{"name": name}, &data)
	for _, node := range data.Dataset.Lineage.Nodes {
		if node.Dataset.Name != name {
			names = append(names, node.Dataset.Name)
		}
	}
	return names, answer.notices()
}

// countOf returns how many datasets a search finds, and the response's notices.
func (s *server) countOf(query string) (count int, notices []string) {
	s.t.Helper()
	var data struct{ Search struct{ TotalCount int } }
	answer := s.query(`query ($query: String!) { search(query: $query) { totalCount } }`, object{"query": query}, &data)
	return data.Search.TotalCount, answer.notices()
}

func (a answer) notices() (notices []string) {
	for _, notice := range a.Extensions.Notices {
		notices = append(notices, notice.Code+" "+notice.Store)
	}
	return notices
}

// addReader adds a task that fills the table db.reader_N from db.hub.
func (s *server) addReader(n int) {
	s.t.Helper()
	s.submitSQL(fmt.Sprint("task ", n), fmt.Sprintf("CREATE TABLE db.reader_%d AS SELECT x FROM db.hub", n))
}

// assertReaders checks that walks and searches both show n readers, and returns their notices.
func (s *server) assertReaders(n int) []string {
	s.t.Helper()
	downstream, walkNotices := s.downstreamOf("db.hub")
	found, searchNotices := s.countOf("reader")
	assert.Len(s.t, downstream, n)
	assert.Equal(s.t, n, found)
	return append(walkNotices, searchNotices...)
}

func TestAnswerAfterAMutationShowsItOrSaysSo(t *testing.T) {
	t.Parallel()
	forEachProfile(t, func(t *testing.T, s *server) {
		s.settle()
		for n := 1; n <= 10; n++ {
			s.addReader(n)
			// The wait is brief, so on a busy machine an answer may lag. It must then say so.
			downstream, walkNotices := s.downstreamOf("db.hub")
			found, searchNotices := s.countOf("reader")
			assert.True(t, len(downstream) == n || len(walkNotices) > 0, "walk %d: %v", n, downstream)
			assert.True(t, found == n || len(searchNotices) > 0, "search %d: %d", n, found)
		}
	})
}

func TestCopiesCatchUpAfterAnOutage(t *testing.T) {
	t.Parallel()
	stores := testenv.PrivateStores(t, testenv.Neo4j, testenv.OpenSearch)
	s := startServer(t, func(t *testing.T) []string {
		return append(external(t),
			"HEADWATER_NEO4J_URL="+stores.URL(testenv.Neo4j), "HEADWATER_OPENSEARCH_URL="+stores.URL(testenv.OpenSearch))
	})
	s.settle()
	readers := 0
	write := func() { readers++; s.addReader(readers) }

	for _, store := range []testenv.Store{testenv.Neo4j, testenv.OpenSearch} {
		write()
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			stores.Stop(store)
		}()
		s.until(string(store)+" has stopped", func() bool { write(); return isClosed(stopped) })

		// A server also starts while a copy is down.
		s.stop()
		s.start()
		write()
		s.until("only the stopped copy is behind", func() bool { return s.pendingBeside(string(store)) == 0 })
		// On a busy machine a copy that is up can miss a deadline, and so count as down for a while.
		s.until("answers name the stopped copy alone", func() bool {
			return slices.Equal(s.assertReaders(readers), []string{"COPY_DOWN " + string(store)})
		})
		assert.Positive(t, s.status().PendingChanges)
		assert.Contains(t, s.send(http.MethodGet, "/metrics", nil, nil).body, fmt.Sprintf("headwater_projector_up{consumer=%q} 0", store))

		stores.Start(store)
		s.settle()
		s.until("answers have no notice", func() bool { return len(s.assertReaders(readers)) == 0 })
		assert.Empty(t, s.verify(0))
	}
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func (s *server) pendingBeside(name string) int {
	s.t.Helper()
	status := s.status()
	for _, c := range status.Copies {
		if c.Name == name {
			return status.PendingChanges - c.PendingChanges
		}
	}
	return status.PendingChanges
}

// verify runs the command, which must exit with this status, and returns its counts that are not 0, by "copy count".
func (s *server) verify(status int) map[string]int {
	s.t.Helper()
	result := s.cli("verify", "--format", "json")
	require.Equal(s.t, status, result.status, result.stdout+result.stderr)
	var report struct{ Copies []object }
	require.NoError(s.t, json.Unmarshal([]byte(result.stdout), &report))
	require.Len(s.t, report.Copies, 3)
	counts := map[string]int{}
	for _, c := range report.Copies {
		require.Positive(s.t, c["entities"], c)
		for _, name := range []string{"missing", "extra", "stale", "different", "pending"} {
			if count := c[name].(float64); count > 0 {
				counts[fmt.Sprint(c["copy"], " ", name)] = int(count)
			}
		}
	}
	return counts
}

// vandal changes a server's own data in its stores, behind its back.
type vandal struct {
	*server
	record string
}

func newVandal(s *server) vandal {
	v := vandal{server: s}
	require.NoError(s.t, v.postgres().QueryRow(s.t.Context(), `SELECT replace(id::text, '-', '') FROM record`).Scan(&v.record))
	return v
}

func (v vandal) postgres() *pgx.Conn {
	conn, err := pgx.Connect(v.t.Context(), v.setting("HEADWATER_POSTGRES_URL"))
	require.NoError(v.t, err)
	v.t.Cleanup(func() { _ = conn.Close(v.t.Context()) })
	return conn
}

func (v vandal) cypher(query string) {
	driver, err := neo4j.NewDriverWithContext(v.setting("HEADWATER_NEO4J_URL"), neo4j.NoAuth())
	require.NoError(v.t, err)
	defer driver.Close(v.t.Context())
	scope := catalog.NewDigest(v.record, string(catalog.DefaultTenant))
	values := object{"record": v.record, "scope": hex.EncodeToString(scope[:])}
	_, err = neo4j.ExecuteQuery(v.t.Context(), driver, query, values, neo4j.EagerResultTransformer)
	require.NoError(v.t, err)
}

// openSearch sends a request to a path, in which INDEX stands for the record's alias.
func (v vandal) openSearch(method, path, body string) string {
	store := &server{t: v.t, url: v.setting("HEADWATER_OPENSEARCH_URL")}
	reply := store.send(method, strings.ReplaceAll(path, "INDEX", "headwater-"+v.record), nil, []byte(body))
	require.Equal(v.t, http.StatusOK, reply.status, reply.body)
	return reply.body
}

func TestReindexMendsWhatVerifyFinds(t *testing.T) {
	t.Parallel()
	const readers = 5
	s := startServer(t, full)
	for n := range readers {
		s.addReader(n)
	}
	s.settle()
	require.Empty(t, s.verify(0))

	v := newVandal(s)
	const statements = `MATCH (s:Statement) WHERE s.scope = $scope WITH s ORDER BY s.id `
	v.cypher(statements + `LIMIT 1 DETACH DELETE s`)
	v.cypher(statements + `LIMIT 1 SET s.version = 1000`)
	v.cypher(statements + `SKIP 1 LIMIT 1 MATCH ()-[e:FEEDS]->(s) DELETE e`)
	v.cypher(statements + `LIMIT 1 CREATE (:Statement {scope: s.scope, id: 'ffffffffffffffffffffffffffffffff', version: 1})`)
	v.openSearch(http.MethodPost, "/INDEX/_delete_by_query?max_docs=2&refresh=true", `{"query": {"term": {"tenant": "default"}}}`)
	_, err := v.postgres().Exec(t.Context(), `UPDATE search_entries SET version = 0`)
	require.NoError(t, err)

	assert.Equal(t, map[string]int{
		"neo4j missing": 1, "neo4j stale": 1, "neo4j different": 1, "neo4j extra": 1,
		"opensearch missing": 2, "postgres-search stale": readers + 1,
	}, s.verify(1))
	s.mustCLI("reindex")
	assert.Empty(t, s.verify(0))

	// Reindexing leaves no gap in the answers, and loses no write.
	reindex := command(t.Context(), s.clientEnv(), "reindex")
	require.NoError(t, reindex.Start())
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		assert.NoError(t, reindex.Wait())
	}()
	columns := 0
	s.until("reindex has finished", func() bool {
		columns++
		s.assertReaders(readers)
		s.submitSQL("meanwhile", fmt.Sprintf("CREATE TABLE db.other (c%d INT)", columns))
		return isClosed(finished)
	})
	assert.Empty(t, s.verify(0))
}

func TestWipedCopiesFillThemselves(t *testing.T) {
	t.Parallel()
	s := startServer(t, full)
	s.addReader(1)
	s.settle()

	v := newVandal(s)
	v.cypher(`MATCH (n) WHERE n.scope = $scope OR n.id = $record DETACH DELETE n`)
	var indexes object
	require.NoError(t, json.Unmarshal([]byte(v.openSearch(http.MethodGet, "/INDEX/_alias", "")), &indexes))
	for index := range indexes {
		v.openSearch(http.MethodDelete, "/"+index, "")
	}
	s.until("both are being filled again", func() bool {
		return lo.EveryBy([]string{"neo4j", "opensearch"}, func(name string) bool {
			return strings.Count(s.output("stderr"), `filling the copy from the record" consumer=`+name) >= 2
		})
	})

	s.assertReaders(1)
	s.settle()
	assert.Empty(t, s.assertReaders(1))
	assert.Empty(t, s.verify(0))
}
