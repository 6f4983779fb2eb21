package examples

import (
	"context"
	"fmt"

	"github.com/headwater-catalog/headwater/client"
)

// expectReaders names the accounts that read sensitive data as their job. The others that do raise the demo's alerts.
func expectReaders(ctx context.Context, c *client.Client) error {
	for _, reader := range []struct{ account, dataset, reason string }{
		{"etl", "", "Runs the nightly pipeline"},
		{"mailing_service", "mart.win_back_audience", "Sends the win-back mailing"},
		{"superset", "mart.daily_revenue", "Draws the revenue dashboard"},
		{"finance_analyst", "mart.daily_revenue", "Finance owns it"},
	} {
		var dataset client.Dataset
		var err error
		if reader.dataset != "" {
			dataset, err = c.Dataset(ctx, source, reader.dataset)
		}
		if err == nil {
			err = c.ExpectReader(ctx, source, reader.account, dataset.ID, reader.reason)
		}
		if err != nil {
			return fmt.Errorf("the reader %s: %w", reader.account, err)
		}
	}
	return nil
}

// overstep asks for what nobody may do, so that the audit log has a denial.
func overstep(ctx context.Context, c *client.Client) error {
	var data struct{ User struct{ ID string } }
	if err := c.Do(ctx, `{ user(name: "admin") { id } }`, nil, &data); err != nil {
		return err
	}
	err := c.Do(ctx, `mutation ($user: ID!) { updateUser(input: {user: $user, disabled: true}) { __typename } }`, fields{"user": data.User.ID}, nil)
	if client.CodeOf(err) == client.CodeForbidden {
		return nil
	}
	return err
}
