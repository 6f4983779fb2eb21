package server_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/graph"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// recordsOf returns what something adds to the log, as each record's action, number of datasets, and details without ids.
func (a api) recordsOf(do func()) []string {
	earlier, id := len(a.inbox(a.tenant)), regexp.MustCompile(`_[0-9a-f]{32}`)
	do()
	return lo.Map(a.inbox(a.tenant)[earlier:], func(e audit.Event, _ int) string {
		details := lo.FilterMap(slices.Sorted(maps.Keys(e.Details)), func(name string, _ int) (string, bool) {
			return name + "=" + e.Details[name], !id.MatchString(e.Details[name])
		})
		return fmt.Sprintf("%s %d: %s", e.Action, len(e.Datasets), strings.Join(details, "; "))
	})
}

func TestRecordsNameOwnersAndDatasets(t *testing.T) {
	t.Parallel()
	a := newAPI(t)
	names := lo.Times(130, func(i int) string { return fmt.Sprint("shop.t", i) })
	a.must(`mutation ($all: [DatasetInput!]!) { upsertDatasets(input: $all) { __typename } }`,
		object{"all": lo.Map(names, func(name string, _ int) object { return object{"source": "db", "platform": "mysql", "name": name} })})
	var reorganisation string
	expect := func(field string, input object, want ...string) {
		t.Helper()
		typ := graph.NewExecutableSchema(graph.Config{}).Schema().Mutation.Fields.ForName(field).Arguments[0].Type
		assert.Equal(t, want, a.recordsOf(func() {
			a.must(fmt.Sprintf(`mutation ($input: %s) { %s(input: $input) { __typename } }`, typ, field), object{"input": input})
		}))
		reorganisation = lo.LastOrEmpty(a.inbox(acme)).Details["reorganisation"]
	}
	shop, bi := catalog.NewOwnerID(acme, "shop"), catalog.NewOwnerID(acme, "bi")

	expect("importOwners", object{"csv": "name,kind\nshop,team\nbi,team\n"}, "importOwners 0: added=2; changed=0; owners=shop, bi")
	expect("setOwnershipRule", object{"name": "ones", "pattern": "t1?", "owner": shop}, "setOwnershipRule 10: name=ones; owner.name=shop; pattern=t1?")
	expect("planReorganisation", object{"merge": object{"teams": []any{shop}, "into": bi}},
		"planReorganisation 0: merge.into.name=bi; merge.teams.name=shop; ownerships=10; reorganisation.name=MERGE shop → bi")
	expect("applyReorganisation", object{"reorganisation": reorganisation}, "applyReorganisation 10: ownerships=10; reorganisation.name=MERGE shop → bi")
	expect("undoReorganisation", object{"reorganisation": reorganisation}, "undoReorganisation 10: leftovers=0; ownerships=10; reorganisation.name=MERGE shop → bi")
	expect("removeOwnershipRule", object{"name": "ones"}, "removeOwnershipRule 10: name=ones")
	expect("upsertOwner", object{"name": "shop", "kind": "TEAM", "leftAt": nil}, "upsertOwner 0: kind=TEAM; leftAt=null; name=shop")
	expect("removeOwner", object{"owner": shop}, "removeOwner 0: owner.name=shop")

	expect("setValueSettings", object{"pipelineAccounts": []string{"etl"}}, "setValueSettings 0: pipelineAccounts=etl")
	expect("setDomain", object{"name": "Sales", "importance": "HIGH", "places": []object{{"source": "db", "database": "shop"}}},
		"setDomain 0: importance=HIGH; name=Sales; places=db shop")
	expect("placeLegalHold", object{"matter": "suit", "datasets": lo.Map(names, func(name string, _ int) any { return catalog.NewDatasetID(acme, "db", name) })},
		"placeLegalHold 100: matter=suit; part=1 of 2", "placeLegalHold 30: matter=suit; part=2 of 2")
	expect("releaseLegalHold", object{"matter": "suit"}, "releaseLegalHold 100: matter=suit; part=1 of 2", "releaseLegalHold 30: matter=suit; part=2 of 2")
}

func TestEachStepOfACleanUpIsRecorded(t *testing.T) {
	y := newYard(t, tablesNamed("a"))
	steps := lo.Filter(y.recordsOf(func() {
		y.do("cancel", y.propose(nil, "a"))
		restored := y.approved("a")
		y.work()
		y.do("restore", restored)
		y.work()
		y.approved("a")
		y.work()
		y.purge()
		y.collect()
		y.execute("CREATE TABLE a (other int)")
		y.collect()
		require.NoError(t, y.config.Services.CleanUp.Revive(t.Context()))
	}), func(record string, _ int) bool { return strings.Contains(record, "CleanUp") })
	for _, step := range steps {
		assert.Regexp(t, ` 1: .*plan.name=\S+\.a\b`, step)
	}
	const quarantine = "propose approve approve:APPROVED advance:QUARANTINING move:MOVING move:QUARANTINED advance:QUARANTINED "
	assert.Equal(t, "propose cancel:CANCELLED "+quarantine+"restore:RESTORING move:RESTORED advance:RESTORED "+
		quarantine+"advance:PURGING move:PURGING move:PURGED advance:PURGED", strings.Join(lo.Map(steps, func(step string, _ int) string {
		action, _, _ := strings.Cut(step, "CleanUp")
		_, state, _ := strings.Cut(step, "state=")
		return strings.TrimSuffix(action+":"+state, ":")
	}), " "))
	assert.Equal(t, "reviveDataset", lo.LastOrEmpty(y.inbox(y.tenant)).Action)

	assert.NotContains(t, string(y.must(`{ securityReportFile(format: CSV) { content } }`, nil).Data), "approveCleanUp", "it decides on no access")
}
