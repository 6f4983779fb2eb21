package importer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAReportListsAThousandProblemsAndCountsAll(t *testing.T) {
	var problems Findings
	for i := range 1001 {
		problems.add(Finding{Kind: "table", Name: fmt.Sprint("t", i)})
	}
	assert.Equal(t, 1001, problems.Count)
	assert.Len(t, problems.Listed, 1000)
}
