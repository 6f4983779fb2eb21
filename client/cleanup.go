package client

import "context"

// CleanUpCandidates returns up to limit of the largest candidates, and how many there are.
func (c *Client) CleanUpCandidates(ctx context.Context, limit int) ([]CleanUpCandidate, int, error) {
	response, err := cleanUpCandidates(ctx, c.transport, limit)
	if err != nil {
		return nil, 0, err
	}
	return response.CleanUpCandidates.Nodes, response.CleanUpCandidates.TotalCount, nil
}

// CleanUpPlans returns up to limit of the latest plans in some states, or in any, and how many there are.
func (c *Client) CleanUpPlans(ctx context.Context, states []CleanUpState, limit int) ([]CleanUpPlan, int, error) {
	response, err := cleanUpPlans(ctx, c.transport, states, limit)
	if err != nil {
		return nil, 0, err
	}
	return response.CleanUpPlans.Nodes, response.CleanUpPlans.TotalCount, nil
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
	return response.ProposeCleanUp.Plan.Id, nil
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
