package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

func (y yard) countItems(plan string) int {
	y.t.Helper()
	var data struct {
		CleanUpPlan struct{ Items struct{ TotalCount int } }
	}
	y.decode(y.try(`query ($id: ID!) { cleanUpPlan(id: $id) { items { totalCount } } }`, object{"id": plan}), &data)
	return data.CleanUpPlan.Items.TotalCount
}

func TestAPlanTakes200Datasets(t *testing.T) {
	tables := lo.Times(201, func(i int) string { return fmt.Sprint("t", i) })
	y := newYard(t, tablesNamed(strings.Join(tables, " ")))
	requireError(t, y.tryPropose(nil, tables...), http.StatusOK, catalog.CodeLimitExceeded, "up to 200 datasets")
	assert.Equal(t, 200, y.countItems(y.propose(nil, tables[:200]...)))
}
