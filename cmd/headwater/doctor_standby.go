package main

import (
	"context"
	"errors"

	"github.com/dustin/go-humanize"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/postgres"
)

// noticeableLag is one file of the write-ahead log.
const noticeableLag = 16 << 20

func (f *findings) examineStandby(ctx context.Context, s *serveSettings) {
	const check = "standby"
	if s.postgresReadURL == "" {
		return
	}
	standby, err := postgres.Connect(ctx, s.postgresReadURL)
	if err != nil {
		f.problem(check, err.Error(), "Check HEADWATER_POSTGRES_READ_URL, and that its server runs with hot_standby on and admits this machine.")
		return
	}
	defer standby.Close(ctx)
	primary, err := postgres.Connect(ctx, s.postgresURL)
	if err != nil {
		return // The record's examination says so.
	}
	defer primary.Close(ctx)
	if stored, err := postgres.StoredFormat(ctx, primary); err == nil && stored.Tables == 0 {
		f.ok(check, "it answers; there is no catalog to compare yet")
		return
	}
	switch at, err := postgres.CompareStandby(ctx, primary, standby); {
	case err != nil:
		f.problem(check, err.Error(), lo.Ternary(errors.Is(err, postgres.ErrWrongStandby),
			"Give the URL of a streaming standby of the primary.", "Name the same database and account as for the primary."))
	case at.Flushed-at.Replayed >= noticeableLag:
		f.warn(check, "it is "+humanize.IBytes(uint64(at.Flushed-at.Replayed))+" of log behind, so the primary answers",
			"Unless a bulk load is under way, see that it streams and that its replay is not paused.")
	default:
		f.ok(check, "it follows the primary")
	}
}
