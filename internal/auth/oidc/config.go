package oidc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Everybody stands in Config.Roles for all whom the provider vouches for.
const Everybody = "*"

// Config says which provider to believe, and what its word gives.
type Config struct {
	Issuer string
	Tenant catalog.Tenant // Of all its users.

	Audience string // That bearer JWTs must name. If it is empty, none is accepted.

	// For signing in. A public client has no secret.
	ClientID, ClientSecret, RedirectURL string
	Scopes                              []string // Beside openid.

	RolesClaim string
	Roles      map[string][]auth.Role // By a value of that claim.
}

// ParseRoles reads entries such as data-team=editor.
func ParseRoles(entries []string) (map[string][]auth.Role, error) {
	roles := map[string][]auth.Role{}
	for _, entry := range entries {
		cut := strings.LastIndex(entry, "=") // A group may be named cn=data.
		role := auth.Role(strings.ToUpper(entry[cut+1:]))
		if cut < 1 || !slices.Contains(auth.Roles(), role) {
			return nil, fmt.Errorf("%q must be a value of the claim, = and one of the roles %s", entry, auth.Roles())
		}
		roles[entry[:cut]] = append(roles[entry[:cut]], role)
	}
	return roles, nil
}
