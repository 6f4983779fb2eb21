package projector_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/projector"
)

// verify adds up all the steps.
func (p replica) verify() (sum projector.Comparison) {
	p.t.Helper()
	for after := new(catalog.EntityID); after != nil; {
		step, err := p.Verify(p.t.Context(), acme, copyName, *after)
		require.NoError(p.t, err)
		sum.Done += step.Done
		sum.Total += step.Total
		sum.Missing += step.Missing
		sum.Extra += step.Extra
		sum.Stale += step.Stale
		sum.Different += step.Different
		sum.Pending += step.Pending
		sum.Examples = append(sum.Examples, step.Examples...)
		after = step.Next
	}
	return sum
}

func (p replica) reindex() {
	p.t.Helper()
	for after := new(catalog.EntityID); after != nil; {
		step, err := p.Reindex(p.t.Context(), acme, copyName, *after)
		require.NoError(p.t, err)
		after = step.Next
	}
}

func TestVerifyFindsEachFaultAndReindexMendsIt(t *testing.T) {
	_, s, p := running(t, numbered(1200)...)
	s.exec(`DELETE FROM documents WHERE id = $1`, id("t1"))
	s.exec(`UPDATE documents SET version = 0 WHERE id = $1`, id("t2"))
	s.exec(`UPDATE documents SET version = 99 WHERE id = $1`, id("t3"))
	s.exec(`UPDATE documents SET body = 'defaced' WHERE id = $1`, id("t4"))
	s.exec(`INSERT INTO documents VALUES ($1, $2, 1, ''), ('other', $2, 1, '')`, acme, id("stray"))
	example := func(name string, fault projector.Fault) projector.Difference {
		return projector.Difference{ID: catalog.DatasetID(id(name)).String(), Fault: fault}
	}

	found := p.verify()

	assert.ElementsMatch(t, []projector.Difference{
		example("t1", projector.Missing), example("t2", projector.Stale), example("t3", projector.Stale),
		example("t4", projector.Different), example("stray", projector.Extra),
	}, found.Examples)
	found.Examples = nil
	whole := projector.Progress{Done: 1200, Total: 1200}
	assert.Equal(t, projector.Comparison{Progress: whole, Missing: 1, Extra: 1, Stale: 2, Different: 1}, found)

	p.reindex()

	assert.Equal(t, projector.Comparison{Progress: whole}, p.verify())
	assert.Equal(t, 1201, s.count(), "the other tenant's document stays")
}

func TestReindexLeavesWhatIsSoundInARemoteCopy(t *testing.T) {
	_, s, p := running(t, "sound", "lost")
	p.drain()
	s.exec(`DELETE FROM documents WHERE id = $1`, id("lost"))
	writtenBy := func() (transaction string) {
		require.NoError(t, s.pool.QueryRow(t.Context(), `SELECT xmin::text FROM documents WHERE id = $1`, id("sound")).Scan(&transaction))
		return transaction
	}
	before := writtenBy()

	p.reindex()

	assert.Equal(t, 2, s.count())
	assert.Equal(t, before, writtenBy())
}

func TestADocumentThatTheCopyRefusesIsADifference(t *testing.T) {
	_, s, p := running(t, "sound", "refused")
	p.drain()
	s.exec(`DELETE FROM documents WHERE id = $1`, id("refused"))
	s.exec(`ALTER TABLE documents ADD CHECK (false) NOT VALID`)

	p.reindex()

	found := p.verify()
	assert.Equal(t, 1, found.Missing)
	assert.Zero(t, found.Pending)
}

func TestEmptyDocumentNeedNotBeHeld(t *testing.T) {
	r, s, p := running(t, "a")
	r.put("", "absent", "defaced")
	p.drain()

	s.exec(`DELETE FROM documents WHERE id = $1`, id("absent"))
	s.exec(`UPDATE documents SET body = 'x' WHERE id = $1`, id("defaced"))

	assert.Equal(t, []projector.Difference{{ID: catalog.DatasetID(id("defaced")).String(), Fault: projector.Different}}, p.verify().Examples)
}

func TestVerifyCountsMoreExtrasThanAPageHolds(t *testing.T) {
	_, s, p := running(t, numbered(600)...)
	s.exec(`INSERT INTO documents SELECT $1, md5(n::text)::uuid, 1, '' FROM generate_series(1, 1700) n`, acme)

	found := p.verify()
	assert.Equal(t, 1700, found.Extra)
	assert.Equal(t, 600, found.Done)

	p.reindex()
	assert.Equal(t, 600, s.count())
}

func TestWritesDuringVerifyAndReindexAreNoDifference(t *testing.T) {
	r, _, p := running(t, numbered(600)...)
	ctx, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	writer.Go(func() {
		for round := 0; ctx.Err() == nil; round++ {
			_, err := r.db.Pool().Exec(t.Context(), putDatasets, acme, ids(fmt.Sprint("t", round%700)), fmt.Sprint(round))
			assert.NoError(t, err)
			p.Wake()
		}
	})

	for range 10 {
		// A step that is not the first does not wait for the copy to catch up.
		step, err := p.Verify(t.Context(), acme, copyName, catalog.EntityID{15: 1})
		require.NoError(t, err)
		assert.Empty(t, step.Examples)
		p.reindex()
	}
	stop()
	writer.Wait()

	found := p.verify()
	assert.Empty(t, found.Examples)
	assert.Zero(t, found.Pending)
}

func TestVerifyNamesTheCopiesThatExist(t *testing.T) {
	_, _, p := running(t)

	_, err := p.Verify(t.Context(), acme, projector.Neo4j, catalog.EntityID{})

	assert.Equal(t, catalog.CodeInvalid, catalog.CodeOf(err))
	assert.EqualError(t, err, `this server has no copy named "neo4j"; it has ["opensearch"]`)
}
