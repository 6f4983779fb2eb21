package chore_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
)

func TestAChoreGoesOnAfterFailuresAndLogsEachSpellOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := errors.New("broken")
		outcomes := []error{broken, broken, nil, catalog.Unavailable("PostgreSQL", broken), broken}
		sweep := chore.Chore{Name: "sweep", Every: time.Second, Do: func(context.Context) (err error) {
			err, outcomes = outcomes[0], outcomes[1:]
			return err
		}}
		stuck := chore.Chore{Name: "wait", Every: time.Second, Do: func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		}}
		ctx, cancel := context.WithTimeout(t.Context(), 4500*time.Millisecond)
		defer cancel()
		var log strings.Builder
		chore.Run(ctx, slog.New(slog.NewTextHandler(&log, nil)), stuck, sweep)

		assert.Empty(t, outcomes)
		assert.Equal(t, 2, strings.Count(log.String(), `msg="cannot sweep" error=broken`))
		assert.NotContains(t, log.String(), "wait")
	})
}
