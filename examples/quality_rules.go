package examples

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
)

// runQualityRules sets the rules of the live source, if that is connected, and runs them.
func runQualityRules(ctx context.Context, c *client.Client) error {
	var data struct{ Sources []connectedSource }
	if err := c.Do(ctx, `{ sources { name connectedFor } }`, nil, &data); err != nil {
		return err
	}
	if !lo.SomeBy(data.Sources, func(s connectedSource) bool { return s.Name == LiveSource && slices.Contains(s.ConnectedFor, "READ") }) {
		return nil
	}
	// Whoever has been trying the demo keeps what they made of its rules.
	if count, err := c.QualityRules(client.QualityScope{Sources: []string{LiveSource}}).Count(ctx); count > 0 || err != nil {
		return err
	}
	changes, err := c.ApplyQualityRules(ctx, client.ApplyQualityRulesInput{Yaml: string(read("quality.yaml"))})
	if err != nil {
		return err
	}
	runs, err := c.RunQualityRules(ctx, lo.Uniq(lo.Map(changes, func(c client.QualityRuleChange, _ int) string { return c.Dataset.ID }))...)
	if err != nil {
		return err
	}
	for _, r := range lo.FlatMap(runs, func(run client.QualityRun, _ int) []client.QualityRunResult { return run.Results }) {
		if r.Result.Verdict == client.QualityVerdictError {
			return fmt.Errorf("the rule %s: %s", r.Rule.Name, r.Result.Message)
		}
	}
	contacts, err := c.Dataset(ctx, LiveSource, "crm.public.contacts")
	if err == nil {
		_, err = c.ProfileDataset(ctx, contacts)
	}
	return err
}

type connectedSource struct {
	Name         string
	ConnectedFor []string
}
