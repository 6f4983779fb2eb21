package client

import "context"

// MaturityFrameworks returns Headwater's own, and then the tenant's.
func (c *Client) MaturityFrameworks(ctx context.Context) ([]MaturityFramework, error) {
	response, err := maturityFrameworks(ctx, c.transport)
	return response.MaturityFrameworks, err
}

// MaturityFrameworkFile returns a framework's YAML.
func (c *Client) MaturityFrameworkFile(ctx context.Context, name string) (string, error) {
	switch response, err := maturityFrameworkFile(ctx, c.transport, name); {
	case err != nil:
		return "", err
	case response.MaturityFramework == nil:
		return "", notFound("there is no framework named %q", name)
	default:
		return response.MaturityFramework.File, nil
	}
}

// LoadMaturityFramework adds the framework in a YAML file, or replaces the tenant's of that name.
func (c *Client) LoadMaturityFramework(ctx context.Context, file string, dryRun bool) (MaturityLoading, error) {
	response, err := loadMaturityFramework(ctx, c.transport, file, dryRun)
	return response.LoadMaturityFramework, err
}

// RemoveMaturityFramework removes one of the tenant's, with its attestations and daily history. Its assessments stay.
func (c *Client) RemoveMaturityFramework(ctx context.Context, name string) error {
	_, err := removeMaturityFramework(ctx, c.transport, name)
	return err
}

// MaturityMeasures returns all that a control can be measured by.
func (c *Client) MaturityMeasures(ctx context.Context) ([]MaturityMeasure, error) {
	response, err := maturityMeasures(ctx, c.transport)
	return response.MaturityMeasures, err
}

// Maturity returns where the team with an id stands now.
func (c *Client) Maturity(ctx context.Context, team, framework string) (MaturityResult, error) {
	response, err := teamMaturity(ctx, c.transport, team, framework)
	return response.Maturity.Current, err
}

// MaturityHistory returns where it stood on each of the last days, the oldest first.
func (c *Client) MaturityHistory(ctx context.Context, team, framework string, days int) ([]MaturityDay, error) {
	response, err := maturityHistory(ctx, c.transport, team, framework, days)
	return response.Maturity.History, err
}

// MaturityStandings lists where all teams and groups stand, by name.
func (c *Client) MaturityStandings(framework string) List[MaturityStanding] {
	return List[MaturityStanding]{func(ctx context.Context, w window) (batch[MaturityStanding], error) {
		response, err := maturityStandings(ctx, c.transport, framework, w.first, w.after, w.count)
		page := response.MaturityStandings
		return batch[MaturityStanding]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// MaturityShortfall lists the datasets in a team's scope that fall short of a measure.
func (c *Client) MaturityShortfall(team, measure string) List[Dataset] {
	return List[Dataset]{func(ctx context.Context, w window) (batch[Dataset], error) {
		response, err := maturityShortfall(ctx, c.transport, team, measure, w.first, w.after)
		page := response.MaturityShortfall
		return batch[Dataset]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Attestations lists them, the latest first. An empty team or state stands for all.
func (c *Client) Attestations(team string, state AttestationState) List[Attestation] {
	return List[Attestation]{func(ctx context.Context, w window) (batch[Attestation], error) {
		response, err := listAttestations(ctx, c.transport, team, state, w.first, w.after, w.count)
		page := response.Attestations
		return batch[Attestation]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// AttestControl says that a team meets a control. That counts once somebody else has accepted it.
func (c *Client) AttestControl(ctx context.Context, input AttestControlInput) (Attestation, error) {
	response, err := attestControl(ctx, c.transport, input)
	return response.AttestControl.Attestation, err
}

// ReviewAttestation accepts or rejects one. A rejection needs a note.
func (c *Client) ReviewAttestation(ctx context.Context, id string, accept bool, note string) (Attestation, error) {
	response, err := reviewAttestation(ctx, c.transport, id, accept, note)
	return response.ReviewAttestation.Attestation, err
}

// WithdrawAttestation takes back one that waits or was accepted.
func (c *Client) WithdrawAttestation(ctx context.Context, id string) (Attestation, error) {
	response, err := withdrawAttestation(ctx, c.transport, id)
	return response.WithdrawAttestation.Attestation, err
}

// Assessments lists applications and what became of them, the latest first. An empty team or state stands for all.
func (c *Client) Assessments(team string, state AssessmentState) List[Assessment] {
	return List[Assessment]{func(ctx context.Context, w window) (batch[Assessment], error) {
		response, err := listAssessments(ctx, c.transport, team, state, w.first, w.after, w.count)
		page := response.Assessments
		return batch[Assessment]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Assessment returns one with its frozen result, if it has one.
func (c *Client) Assessment(ctx context.Context, id string) (AssessmentReport, error) {
	switch response, err := showAssessment(ctx, c.transport, id); {
	case err != nil:
		return AssessmentReport{}, err
	case response.Assessment == nil:
		return AssessmentReport{}, notFound("there is no assessment %q", id)
	default:
		return *response.Assessment, nil
	}
}

// ApplyForAssessment asks for a team to be assessed.
func (c *Client) ApplyForAssessment(ctx context.Context, input ApplyForAssessmentInput) (Assessment, error) {
	response, err := applyForAssessment(ctx, c.transport, input)
	return response.ApplyForAssessment.Assessment, err
}

// AssessApplication measures the team of an application, and returns the frozen result.
func (c *Client) AssessApplication(ctx context.Context, id, findings string) (AssessmentReport, error) {
	if _, err := assessApplication(ctx, c.transport, id, findings); err != nil {
		return AssessmentReport{}, err
	}
	return c.Assessment(ctx, id)
}

// WithdrawApplication takes back one that is open.
func (c *Client) WithdrawApplication(ctx context.Context, id string) (Assessment, error) {
	response, err := withdrawApplication(ctx, c.transport, id)
	return response.WithdrawApplication.Assessment, err
}
