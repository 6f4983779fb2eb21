package catalog

import "regexp"

// Tenant names one isolated catalog. It is part of every key and every id.
type Tenant string

// DefaultTenant is the tenant of the first admin token.
const DefaultTenant Tenant = "default"

var tenantName = regexp.MustCompile(`^[a-z][a-z0-9-]{0,62}$`)

// Check refuses a name that no tenant can have.
func (t Tenant) Check() error {
	if !tenantName.MatchString(string(t)) {
		return Invalid("a tenant's name has up to 63 lower-case letters, digits and hyphens, and starts with a letter; %.80q does not fit", t)
	}
	return nil
}
