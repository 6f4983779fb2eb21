package expiry_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/expiry"
	"github.com/headwater-catalog/headwater/internal/ingest"
)

var errBroken = errors.New("broken")

// failsOnce has one sweep to give, which fails.
type failsOnce struct {
	expiry.Store

	due catalog.Tenant
}

func (f *failsOnce) ClaimSweep(context.Context, time.Time) (tenant catalog.Tenant, _ error) {
	tenant, f.due = f.due, ""
	return tenant, nil
}

func (*failsOnce) Purge(context.Context, catalog.Tenant, ingest.Retention, time.Time) error {
	return errBroken
}

func TestASweepCountsAsFailingUntilItIsDueAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		record := &failsOnce{due: "acme"}
		sweep := expiry.Service{Store: record, Tasks: record}.Chores()[0].Do

		assert.ErrorIs(t, sweep(t.Context()), errBroken)
		time.Sleep(23 * time.Hour)
		assert.ErrorIs(t, sweep(t.Context()), errBroken)
		time.Sleep(time.Hour)
		assert.NoError(t, sweep(t.Context()))
	})
}
