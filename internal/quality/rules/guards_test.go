package rules_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

func (w world) exec(statement string, args ...any) {
	lo.Must(w.db.Pool().Exec(w.ctx, statement, args...))
}

// connect gives a source an address, which only dial ever sees.
func (w *world) connect(source string, dial scan.Dial) {
	lo.Must0(w.config.Connections.Set(w.ctx, tenant, catalog.NewSourceID(tenant, source),
		connection.Connection{Use: connection.Read, Address: address.Address{Via: address.URL, Value: "mysql://reader@127.0.0.1:1"}}))
	w.config.Engines = map[connection.Engine]scan.Dial{connection.MySQL: dial}
	w.Service = rules.New(w.config)
}

func TestNoRuleReadsWhatHasTheNameOfATableInQuarantine(t *testing.T) {
	w := newWorld(t)
	orders, buyers := w.table("shop", "shop.orders"), w.table("shop", "shop.buyers")
	w.connect("shop", func(context.Context, string, connection.Table) (scan.Session, error) { return nil, errors.New("down") })
	refers := rules.Definition{Kind: quality.Reference, Columns: []string{"id"}}
	refers.Reference = &scan.Reference{Dataset: buyers, Columns: []string{"id"}}
	lo.Must(w.Define(w.ctx, orders, []rules.Definition{refers}, false))
	w.exec("INSERT INTO lifecycles (tenant, name_id, stage, set_at) VALUES ($1, $2, 'QUARANTINED', now())", tenant, catalog.NameID(buyers))

	const refusal = `has "shop.buyers" in quarantine`
	assert.Contains(t, w.await(w.ask(buyers)).Results[0].Message, refusal)
	results := w.await(w.ask(orders)).Results
	require.Len(t, results, 2)
	assert.Contains(t, results[0].Message, "connection for READ does not work")
	assert.Contains(t, results[1].Message, refusal)

	w.exec("INSERT INTO quality_writes SELECT tenant, id FROM names")
	assert.Equal(t, orders, w.claim(time.Hour).Dataset)
	assert.Nil(t, w.claim(time.Hour), "it does not run unasked")
}

func TestAStoredProfileLosesTheValuesOfAColumnThatIsLabelledLater(t *testing.T) {
	w := newWorld(t)
	people := w.table("shop", "shop.people")
	columns := []scan.ColumnProfile{
		{Field: masking.Field{Name: "id"}, Max: new("9")}, {Field: masking.Field{Name: "faith"}, Nulls: 1, Values: []string{"a", "b"}},
	}
	lo.Must(w.RunProfile(w.ctx, people))
	lo.Must(w.store.End(w.ctx, *w.claim(time.Hour), rules.Report{}, &rules.Profile{Profile: scan.Profile{Columns: columns}, At: time.Now()}))
	governed := governance.New(pggovernance.New(w.db))
	lo.Must(governed.UpsertClassification(w.ctx, tenant, governance.ClassificationChange{Name: "belief", Level: governance.Restricted}))
	lo.Must0(governed.Classify(w.ctx, tenant, governance.Act{
		Place: governance.Place{Dataset: people, Column: new("faith")}, Classification: catalog.NewClassificationID(tenant, "belief"),
	}))

	require.NoError(t, w.ForgetMaskedValues(w.ctx))
	stored := lo.Must(w.store.Profiles(w.ctx, tenant, []catalog.DatasetID{people}))[people]
	assert.Equal(t, []scan.ColumnProfile{columns[0], columns[1].Counted()}, stored.Columns)
}

func TestSearchesForFailingRowsKeepToASourcesLimit(t *testing.T) {
	w := newWorld(t)
	rule := lo.Must(w.Define(w.ctx, w.table("shop", "shop.orders"), idIsSet, true))[0]
	w.exec("DELETE FROM outbox") // No labeller runs.
	arrived, released := make(chan struct{}, 4), make(chan struct{})
	w.connect("shop", func(context.Context, string, connection.Table) (scan.Session, error) {
		if arrived <- struct{}{}; len(arrived) <= w.config.PerSource {
			<-released
		}
		return nil, errors.New("down")
	})
	search := func() error { return lo.T2(w.FailingRows(w.ctx, rule, 1)).B }
	var searching sync.WaitGroup
	for under := range w.config.PerSource {
		searching.Go(func() { _ = search() })
		require.Eventually(t, func() bool { return len(arrived) > under }, time.Minute, time.Millisecond)
	}
	assert.ErrorContains(t, search(), "busy")
	close(released)
	searching.Wait()
	assert.ErrorContains(t, search(), "does not work")
}
