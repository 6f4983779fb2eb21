package server_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

func TestCleanUpOfAMaskedView(t *testing.T) {
	y := newYard(t, "CREATE TABLE people (phone text)")
	var links struct {
		Sources []struct {
			Connections []struct{ Address struct{ Value string } }
		}
	}
	y.decode(y.try(`{ sources { connections { address { value } } } }`, nil), &links)
	y.must(`mutation ($address: AddressInput!) { installStarterClassifications { __typename }
		read: setConnection(input: {source: "shop", use: READ, address: $address}) { __typename }
		write: setConnection(input: {source: "shop", use: WRITE, address: $address}) { __typename } }`,
		object{"address": object{"via": "VARIABLE", "value": links.Sources[0].Connections[0].Address.Value}})
	var made struct {
		CreateMaskedView struct{ Output struct{ ID string } }
	}
	y.decode(y.try(`mutation ($id: ID!) { createMaskedView(input: {dataset: $id, name: "safe"}) { output { id } } }`, object{"id": y.id("people")}), &made)
	y.collect()
	outputs := func() string { return string(y.try(`{ maskedOutputs { nodes { state } } }`, nil).Data) }

	requireError(t, y.tryPropose(nil, "people"), http.StatusOK, catalog.CodeConflict, "safe, which is not in the plan")
	plan := y.approved("people", "safe")
	y.work()
	assert.JSONEq(t, `{"maskedOutputs": {"nodes": [{"state": "QUARANTINED"}]}}`, outputs())
	for _, operation := range []string{
		fmt.Sprintf(`{ preview(dataset: %q) { rows } }`, y.id("people")),
		fmt.Sprintf(`mutation { refreshMaskedOutput(input: {output: %q}) { __typename } }`, made.CreateMaskedView.Output.ID),
		fmt.Sprintf(`mutation { removeMaskedOutput(input: {output: %q}) { __typename } }`, made.CreateMaskedView.Output.ID),
	} {
		requireError(t, y.try(operation, nil), http.StatusOK, catalog.CodeConflict, "in quarantine: restore it first")
	}
	y.do("restore", plan)
	y.work()
	assert.JSONEq(t, `{"maskedOutputs": {"nodes": [{"state": "READY"}]}}`, outputs())

	plan = y.approved("safe")
	y.work()
	y.purge()
	require.Equal(t, "PURGED [PURGED]", y.state(plan))
	assert.JSONEq(t, `{"maskedOutputs": {"nodes": []}}`, outputs())
	y.execute("CREATE TABLE safe (phone text)")
	y.collect()
	assert.JSONEq(t, `{"dataset": {"securityLevel": "CONFIDENTIAL"}}`,
		string(y.try(`query ($id: ID!) { dataset(id: $id) { securityLevel } }`, object{"id": y.id("safe")}).Data), "the next table of that name is not taken for masked")
}
