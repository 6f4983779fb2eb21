package client

import (
	"context"
	"math"
	"time"

	"github.com/samber/lo"
)

// firstOf returns up to limit items of a list, over as many pages as that takes.
func firstOf[T any](limit int, read func(first int, after string) ([]T, pageInfo, error)) ([]T, error) {
	all := []T{}
	for after := ""; ; {
		items, page, err := read(min(limit-len(all), pageSize), after)
		if err != nil {
			return nil, err
		}
		if all, after = append(all, items...), page.EndCursor; !page.HasNextPage || len(all) >= limit {
			return all, nil
		}
	}
}

// OwnerID returns the id of the owner with this name. There being none is an error with [CodeNotFound].
func (c *Client) OwnerID(ctx context.Context, name string) (string, error) {
	response, err := findOwner(ctx, c.transport, name)
	switch {
	case err != nil:
		return "", err
	case response.Owner == nil:
		return "", notFound("there is no owner named %q", name)
	}
	return response.Owner.Id, nil
}

// Owners returns all owners, by name.
func (c *Client) Owners(ctx context.Context) ([]TreeOwner, error) {
	return firstOf(math.MaxInt, func(first int, after string) ([]TreeOwner, pageInfo, error) {
		response, err := listOwners(ctx, c.transport, first, after)
		return response.Owners.Nodes, response.Owners.PageInfo, err
	})
}

// ImportOwners adds and updates the owners of a CSV text: all or none.
func (c *Client) ImportOwners(ctx context.Context, csv string, dryRun bool) (OwnerImport, error) {
	response, err := importOwners(ctx, c.transport, csv, dryRun)
	return response.ImportOwners, err
}

// AssignOwner gives an owner a role in datasets and tasks. All are given by id.
func (c *Client) AssignOwner(ctx context.Context, owner string, role OwnerRole, targets ...string) error {
	_, err := assignOwner(ctx, c.transport, targets, owner, role)
	return err
}

// OwnershipRules returns all rules, in their order.
func (c *Client) OwnershipRules(ctx context.Context) ([]OwnershipRule, error) {
	response, err := ownershipRules(ctx, c.transport)
	return response.OwnershipRules.Nodes, err
}

// SetOwnershipRule creates or replaces a rule, and returns how many datasets gain or lose an owner by that.
func (c *Client) SetOwnershipRule(ctx context.Context, rule OwnershipRuleInput) (int, error) {
	response, err := setOwnershipRule(ctx, c.transport, rule)
	return response.SetOwnershipRule.ChangedDatasets, err
}

// RemoveOwnershipRule removes a rule, and returns how many datasets gain or lose an owner by that.
func (c *Client) RemoveOwnershipRule(ctx context.Context, name string) (int, error) {
	response, err := removeOwnershipRule(ctx, c.transport, name)
	return response.RemoveOwnershipRule.ChangedDatasets, err
}

// OwnershipQueue returns up to limit datasets and tasks with one of some gaps, by name. An empty source takes any.
func (c *Client) OwnershipQueue(ctx context.Context, gaps []OwnershipGap, source string, limit int) ([]QueueItem, error) {
	return firstOf(limit, func(first int, after string) ([]QueueItem, pageInfo, error) {
		response, err := ownershipQueue(ctx, c.transport, gaps, source, first, after)
		return response.OwnershipQueue.Nodes, response.OwnershipQueue.PageInfo, err
	})
}

// OwnershipHistory returns all periods of an asset, an owner or both, which are ids or empty. Unless at is zero, it
// returns only those that held then.
func (c *Client) OwnershipHistory(ctx context.Context, asset, owner string, at time.Time) ([]OwnershipPeriod, error) {
	return firstOf(math.MaxInt, func(first int, after string) ([]OwnershipPeriod, pageInfo, error) {
		response, err := ownershipHistory(ctx, c.transport, asset, owner, lo.EmptyableToPtr(at), first, after)
		return response.OwnershipHistory.Nodes, response.OwnershipHistory.PageInfo, err
	})
}

// Reorganisation returns the reorganisation with this id. There being none is an error with [CodeNotFound].
func (c *Client) Reorganisation(ctx context.Context, id string) (Reorganisation, error) {
	response, err := getReorganisation(ctx, c.transport, id)
	if err == nil && response.Reorganisation == nil {
		err = notFound("no reorganisation has the id %q", id)
	}
	return lo.FromPtr(response.Reorganisation), err
}

// Reorganisations returns up to limit of the latest.
func (c *Client) Reorganisations(ctx context.Context, limit int) ([]Reorganisation, error) {
	return firstOf(limit, func(first int, after string) ([]Reorganisation, pageInfo, error) {
		response, err := listReorganisations(ctx, c.transport, first, after)
		return response.Reorganisations.Nodes, response.Reorganisations.PageInfo, err
	})
}

// Moves returns every ownership that a reorganisation passes on.
func (c *Client) Moves(ctx context.Context, of Reorganisation) ([]OwnershipMove, error) {
	return firstOf(math.MaxInt, func(first int, after string) ([]OwnershipMove, pageInfo, error) {
		response, err := listMoves(ctx, c.transport, of.Id, first, after)
		return response.Reorganisation.Moves.Nodes, response.Reorganisation.Moves.PageInfo, err
	})
}

// PlanReorganisation stores a preview, and changes nothing else.
func (c *Client) PlanReorganisation(ctx context.Context, input PlanReorganisationInput) (Reorganisation, error) {
	response, err := planReorganisation(ctx, c.transport, input)
	return response.PlanReorganisation.Reorganisation, err
}

// ApplyReorganisation does what a preview shows. If things have changed since, that is an error with [CodeConflict].
func (c *Client) ApplyReorganisation(ctx context.Context, id string) (Reorganisation, error) {
	response, err := applyReorganisation(ctx, c.transport, id)
	return response.ApplyReorganisation.Reorganisation, err
}

// UndoReorganisation takes one back. With partly, it leaves what later changes conflict with, instead of failing.
func (c *Client) UndoReorganisation(ctx context.Context, id string, partly bool) (Reorganisation, error) {
	response, err := undoReorganisation(ctx, c.transport, id, partly)
	return response.UndoReorganisation.Reorganisation, err
}

// DiscardReorganisation deletes a preview that was not applied.
func (c *Client) DiscardReorganisation(ctx context.Context, id string) error {
	_, err := discardReorganisation(ctx, c.transport, id)
	return err
}
