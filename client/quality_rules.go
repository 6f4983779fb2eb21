package client

import (
	"context"
	"errors"
	"time"

	"github.com/samber/lo"
)

// runsAtOnce keeps an answer small even if each run has the most rules that it can.
const runsAtOnce = 100

// QualityRules lists the rules in a scope by dataset and name, and with verdicts only those whose latest result has one.
func (c *Client) QualityRules(scope QualityScope, verdicts ...QualityVerdict) List[QualityRule] {
	return List[QualityRule]{func(ctx context.Context, w window) (batch[QualityRule], error) {
		response, err := qualityRules(ctx, c.transport, scope, verdicts, w.first, w.after, w.count)
		page := response.QualityRules
		return batch[QualityRule]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// QualityRulesFile returns the rules in a scope as YAML.
func (c *Client) QualityRulesFile(ctx context.Context, scope QualityScope) (string, error) {
	response, err := qualityRulesFile(ctx, c.transport, scope)
	return response.QualityRulesFile, err
}

// ApplyQualityRules sets the rules of a YAML file, all or none.
func (c *Client) ApplyQualityRules(ctx context.Context, input ApplyQualityRulesInput) ([]QualityRuleChange, error) {
	response, err := applyQualityRules(ctx, c.transport, input)
	return response.ApplyQualityRules.Changes, err
}

// RunQualityRules runs the rules of the datasets with these ids, and waits for all runs to end. They go on if ctx ends.
func (c *Client) RunQualityRules(ctx context.Context, datasets ...string) ([]QualityRun, error) {
	var runs []QualityRun
	for _, some := range lo.Chunk(datasets, runsAtOnce) {
		response, err := runQualityRules(ctx, c.transport, some)
		if err != nil {
			return nil, err
		}
		runs = append(runs, response.RunQualityRules.Runs...)
	}
	return runs, c.awaitRuns(ctx, runs)
}

// awaitRuns asks less often the longer it has waited, so that it adds about a twentieth to the time, and at most a second.
func (c *Client) awaitRuns(ctx context.Context, runs []QualityRun) error {
	for started := time.Now(); ; {
		open := lo.Slice(lo.Filter(lo.Range(len(runs)), func(i, _ int) bool { return runs[i].State != QualityRunStateEnded }), 0, runsAtOnce)
		if len(open) == 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lo.Clamp(time.Since(started)/10, 25*time.Millisecond, time.Second)):
		}
		response, err := qualityRuns(ctx, c.transport, lo.Map(open, func(i, _ int) string { return runs[i].ID }))
		if err != nil {
			return err
		}
		for n, run := range response.QualityRuns {
			if run.ID == "" {
				return notFound("the server no longer has the run of %q", runs[open[n]].Dataset.Name)
			}
			runs[open[n]] = run
		}
	}
}

// FailingRows returns some of the rows that break a rule now, masked for the caller.
func (c *Client) FailingRows(ctx context.Context, of QualityRule, rows int) (Preview, error) {
	response, err := failingRows(ctx, c.transport, of.ID, rows)
	return response.FailingRows, err
}

// ProfileDataset has a new profile made, and waits for it.
func (c *Client) ProfileDataset(ctx context.Context, of Dataset) (DatasetProfile, error) {
	queued, err := profileDataset(ctx, c.transport, of.ID)
	if err != nil {
		return DatasetProfile{}, err
	}
	runs := []QualityRun{queued.ProfileDataset.Run}
	if err := c.awaitRuns(ctx, runs); err != nil {
		return DatasetProfile{}, err
	}
	if !runs[0].Passed {
		return DatasetProfile{}, errors.New(runs[0].Error)
	}
	response, err := datasetProfile(ctx, c.transport, of.ID)
	return response.DatasetProfile, err
}

// QualityRuleSuggestions returns the rules that a dataset's keys and its latest profile speak for.
func (c *Client) QualityRuleSuggestions(ctx context.Context, of Dataset) ([]QualityRuleSuggestion, error) {
	response, err := qualityRuleSuggestions(ctx, c.transport, of.ID)
	return response.QualityRuleSuggestions, err
}

// AdoptQualityRules makes rules of the suggestions with these names, or with none of all.
func (c *Client) AdoptQualityRules(ctx context.Context, of Dataset, names ...string) ([]QualityRule, error) {
	response, err := adoptQualityRules(ctx, c.transport, of.ID, lo.Ternary(len(names) == 0, nil, names))
	return response.AdoptQualityRules.Rules, err
}
