package access

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// CleanUp is what package cleanup has done to a table.
//
// No privilege of a request goes into the quarantine. The account for grants could not take it away there, so it would
// come back with a restore. A plan therefore waits until the table's requests are suspended.
type CleanUp struct {
	Aside    bool      // It is in quarantine, or about to be moved there.
	Gone     bool      // It was purged, and no collector has found its name since.
	PurgedAt time.Time // The last time, or zero.
}

func checkInPlace(ctx context.Context, read Reader, tenant catalog.Tenant, dataset catalog.DatasetID) error {
	switch cleanUp, err := read.CleanUp(ctx, tenant, dataset); {
	case cleanUp.Aside:
		return catalog.Conflict("a clean-up has the table in quarantine: ask its owner to restore it first")
	case cleanUp.Gone:
		return catalog.Conflict("a clean-up has purged the table")
	default:
		return err
	}
}
