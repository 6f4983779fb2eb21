package client

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"
)

// OwnerID returns the id of the owner with this name. There being none is an error with [CodeNotFound].
func (c *Client) OwnerID(ctx context.Context, name string) (string, error) {
	response, err := findOwner(ctx, c.transport, name)
	switch {
	case err != nil:
		return "", err
	case response.Owner == nil:
		return "", notFound("there is no owner named %q", name)
	}
	return response.Owner.ID, nil
}

// Owners lists the owners, by name.
func (c *Client) Owners() List[TreeOwner] {
	return List[TreeOwner]{func(ctx context.Context, w window) (batch[TreeOwner], error) {
		response, err := listOwners(ctx, c.transport, w.first, w.after, w.count)
		page := response.Owners
		return batch[TreeOwner]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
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

// OwnershipRules lists the rules, in their order.
func (c *Client) OwnershipRules() List[OwnershipRule] {
	return List[OwnershipRule]{func(ctx context.Context, w window) (batch[OwnershipRule], error) {
		response, err := ownershipRules(ctx, c.transport, w.first, w.after, w.count)
		page := response.OwnershipRules
		return batch[OwnershipRule]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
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

// OwnershipQueue lists the datasets and tasks with one of some gaps, by name. An empty source takes any.
func (c *Client) OwnershipQueue(gaps []OwnershipGap, source string) List[QueueItem] {
	return List[QueueItem]{func(ctx context.Context, w window) (batch[QueueItem], error) {
		response, err := ownershipQueue(ctx, c.transport, gaps, source, w.first, w.after, w.count)
		page := response.OwnershipQueue
		return batch[QueueItem]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// OwnershipHistory lists the periods of an asset, an owner or both, which are ids or empty. Unless at is zero, it
// lists only those that held then.
func (c *Client) OwnershipHistory(asset, owner string, at time.Time) List[OwnershipPeriod] {
	return List[OwnershipPeriod]{func(ctx context.Context, w window) (batch[OwnershipPeriod], error) {
		response, err := ownershipHistory(ctx, c.transport, asset, owner, lo.EmptyableToPtr(at), w.first, w.after, w.count)
		page := response.OwnershipHistory
		return batch[OwnershipPeriod]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Reorganisation returns the reorganisation with this id. There being none is an error with [CodeNotFound].
func (c *Client) Reorganisation(ctx context.Context, id string) (Reorganisation, error) {
	response, err := getReorganisation(ctx, c.transport, id)
	if err == nil && response.Reorganisation == nil {
		err = notFound("no reorganisation has the id %q", id)
	}
	return lo.FromPtr(response.Reorganisation), err
}

// Reorganisations lists the reorganisations, the latest first.
func (c *Client) Reorganisations() List[Reorganisation] {
	return List[Reorganisation]{func(ctx context.Context, w window) (batch[Reorganisation], error) {
		response, err := listReorganisations(ctx, c.transport, w.first, w.after, w.count)
		page := response.Reorganisations
		return batch[Reorganisation]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Moves lists the ownerships that a reorganisation passes on.
func (c *Client) Moves(of Reorganisation) List[OwnershipMove] {
	return List[OwnershipMove]{func(ctx context.Context, w window) (batch[OwnershipMove], error) {
		response, err := listMoves(ctx, c.transport, of.ID, w.first, w.after, w.count)
		if response.Reorganisation == nil {
			return batch[OwnershipMove]{}, cmp.Or(err, notFound("no reorganisation has the id %q", of.ID))
		}
		page := response.Reorganisation.Moves
		return batch[OwnershipMove]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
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
