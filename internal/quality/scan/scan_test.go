package scan_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

func TestARunTriesAConnectionThatFailsOnce(t *testing.T) {
	logins, refusal := 0, catalog.Conflict("the password is wrong")
	scanner := scan.Scanner{Table: home, TimeLimit: time.Hour, Open: func(context.Context) (scan.Session, error) {
		logins++
		return nil, refusal
	}}
	outcomes := scanner.Run(t.Context(), slices.Repeat([]scan.Check{{Kind: quality.CustomSQL, Spec: scan.Spec{SQL: "SELECT 1"}}}, 3))
	assert.Equal(t, slices.Repeat([]scan.Outcome{scan.Errored(refusal)}, 3), outcomes)
	assert.Equal(t, 1, logins)
}
