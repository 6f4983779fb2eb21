package e2e

import (
	"testing"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// This is the short version of TestFaultsLoseNothing, for CI.
func TestAFewFaultsLoseNothing(t *testing.T) {
	t.Parallel()
	l := startLoad(startCluster(t, clusterOptions{}), *faultSeed)
	l.awaitSharing()
	l.inject(*faultSeed,
		loseReplica.times(1), killPostgres.times(1),
		cutRequests(testenv.Postgres).times(1), loseCommits.times(1), delay(testenv.Postgres).times(1),
		cutAnswers(testenv.Neo4j).times(1), cutAnswers(testenv.OpenSearch).times(1), cutAnswers(testenv.Kafka).times(1),
	)
	l.reckon()
	l.assertHarmIsFound()
}
