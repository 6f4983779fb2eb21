package auth

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Action is something that a request wants to do.
type Action struct {
	Name  string     // Such as "setSchedule" or "POST /api/v1/lineage".
	Needs Permission // An action that names none is denied to everybody.
	// Targets are ids of datasets and tasks. If there are any, whoever owns them all needs no more.
	Targets []string
}

// Authorize returns a Forbidden error unless the request's principal may do action. It asks the store only when an
// owner's rights are all that could allow it.
func (s *Service) Authorize(ctx context.Context, action Action) error {
	switch {
	case action.Needs == "":
		return s.Deny(ctx, action.Name, "has no rule, so nobody may use it")
	case PrincipalOf(ctx).Permissions.Has(action.Needs):
		return nil
	case len(action.Targets) == 0:
		return s.Deny(ctx, action.Name, "needs the permission %s", action.Needs)
	}
	if owns, err := s.Owns(ctx, action.Targets...); owns || err != nil {
		return err
	}
	return s.Deny(ctx, action.Name, "needs the permission %s, or an owner's rights", action.Needs)
}

// Owns reports whether the request's principal has an owner's rights over every one of some datasets and tasks.
//
// Only an admin ties a user to owners, and only stewards arrange and assign those. Ownerships that were collected
// give no rights, as whoever can create a table or run a job can claim one. Those from a rule give them only if it says so.
func (s *Service) Owns(ctx context.Context, targets ...string) (bool, error) {
	caller := PrincipalOf(ctx)
	if !caller.Permissions.Has(Own) || len(caller.User.Owners) == 0 || len(targets) == 0 {
		return false, nil
	}
	var datasets []catalog.DatasetID
	var tasks []catalog.TaskID
	for _, target := range lo.Uniq(targets) {
		var dataset catalog.DatasetID
		var task catalog.TaskID
		switch {
		case dataset.UnmarshalText([]byte(target)) == nil:
			datasets = append(datasets, dataset)
		case task.UnmarshalText([]byte(target)) == nil:
			tasks = append(tasks, task)
		default:
			return false, nil
		}
	}
	owned, err := s.store.CountOwned(ctx, caller.Tenant, caller.User.Owners, datasets, tasks)
	return err == nil && owned == len(datasets)+len(tasks), err
}

// Deny makes every refusal of a caller's rights. The reason goes on from the action's name.
func (s *Service) Deny(ctx context.Context, action, reason string, args ...any) error {
	caller := PrincipalOf(ctx)
	reason = fmt.Sprintf(reason, args...)
	s.log.InfoContext(ctx, "denied", "tenant", caller.Tenant, "user", caller.Name, "token", caller.Token.ID, "action", action, "reason", reason)
	return catalog.Forbidden("%s %s", action, reason)
}
