package examples

import (
	"context"
	"fmt"

	"github.com/headwater-catalog/headwater/client"
)

// addAccounts adds a user for each role but the admin's, named for a job. None has a token.
func addAccounts(ctx context.Context, c *client.Client) error {
	for _, account := range []struct {
		name string
		kind client.UserKind
		role client.Role
	}{
		{"analyst", client.UserKindPerson, client.RoleViewer},
		{"data-engineer", client.UserKindPerson, client.RoleEditor},
		{"data-steward", client.UserKindPerson, client.RoleSteward},
		{"security-officer", client.UserKindPerson, client.RoleAuditor},
		{"scheduler", client.UserKindService, client.RoleIngester},
	} {
		if _, err := c.CreateUser(ctx, account.name, account.kind, account.role); err != nil && client.CodeOf(err) != client.CodeConflict {
			return fmt.Errorf("the user %s: %w", account.name, err)
		}
	}
	return nil
}
