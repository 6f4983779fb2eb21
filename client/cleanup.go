package client

import "context"

// CleanUpCandidates lists what nobody uses, the largest first.
func (c *Client) CleanUpCandidates() List[CleanUpCandidate] {
	return List[CleanUpCandidate]{func(ctx context.Context, w window) (batch[CleanUpCandidate], error) {
		response, err := cleanUpCandidates(ctx, c.transport, w.first, w.after, w.count)
		page := response.CleanUpCandidates
		return batch[CleanUpCandidate]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// CleanUpPlans lists the plans in some states, or in any, the latest first.
func (c *Client) CleanUpPlans(states ...CleanUpState) List[CleanUpPlan] {
	return List[CleanUpPlan]{func(ctx context.Context, w window) (batch[CleanUpPlan], error) {
		response, err := cleanUpPlans(ctx, c.transport, states, w.first, w.after, w.count)
		page := response.CleanUpPlans
		return batch[CleanUpPlan]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// CleanUp is a plan with all that it removes, and the tasks that fail without that.
type CleanUp struct {
	CleanUpPlan

	Items []CleanUpItem `json:"items"`
	Tasks []Task        `json:"tasks"`
}

// CleanUp returns the plan with this id. There being none is an error with [CodeNotFound].
func (c *Client) CleanUp(ctx context.Context, id string) (CleanUp, error) {
	response, err := cleanUpPlan(ctx, c.transport, id)
	if err != nil {
		return CleanUp{}, err
	}
	if plan := response.CleanUpPlan; plan != nil {
		return CleanUp{plan.CleanUpPlan, plan.Items.Nodes, plan.Tasks}, nil
	}
	return CleanUp{}, notFound("there is no plan with the id %q", id)
}

// ProposeCleanUp makes a plan, and returns its id.
func (c *Client) ProposeCleanUp(ctx context.Context, input ProposeCleanUpInput) (string, error) {
	response, err := proposeCleanUp(ctx, c.transport, input)
	if err != nil {
		return "", err
	}
	return response.ProposeCleanUp.Plan.ID, nil
}

// ApproveCleanUp approves a plan for the datasets that are the caller's.
func (c *Client) ApproveCleanUp(ctx context.Context, id string) error {
	_, err := approveCleanUp(ctx, c.transport, id)
	return err
}

// CancelCleanUp ends a plan that has moved nothing.
func (c *Client) CancelCleanUp(ctx context.Context, id string) error {
	_, err := cancelCleanUp(ctx, c.transport, id)
	return err
}

// RestoreCleanUp has a plan's items put back. It does not wait for that.
func (c *Client) RestoreCleanUp(ctx context.Context, id string) error {
	_, err := restoreCleanUp(ctx, c.transport, id)
	return err
}
