package cleanup

import (
	"context"
	"slices"

	"github.com/samber/lo"
)

// suspendAccess has what access requests grant on the plan's tables taken away, and returns what that still waits for.
// In the quarantine nobody could take it, so a grant that expired there would come back with a restore.
func (r *run) suspendAccess(ctx context.Context) (waiting obstacles, err error) {
	err = r.save(ctx, func(tx Tx, plan *Plan) error {
		granted, err := tx.WakeAccess(ctx, plan.Tenant, datasetsOf(wholeTables(r.items)))
		waiting = nil
		for _, item := range r.items {
			if !item.isSettled() && slices.Contains(granted, item.DatasetID) {
				waiting.add(Waiting, "the approved access to %s is being suspended; if that lasts, its access requests say why", item.Name)
			}
		}
		return err
	})
	return waiting, err
}

func wholeTables(items []Item) []Item {
	return lo.Filter(items, func(i Item, _ int) bool { return i.Partition == "" })
}
