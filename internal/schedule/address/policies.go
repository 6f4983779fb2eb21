package address

import (
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Policies is what the operator allows each tenant. One that has no entry is allowed nothing.
type Policies map[catalog.Tenant]Policy

// Of returns a tenant's policy.
func (p Policies) Of(tenant catalog.Tenant) Policy {
	policy := p[tenant]
	policy.guest = tenant != catalog.DefaultTenant
	return policy
}

// Addressee splits an entry such as acme=ACME_* into its tenant and the rest. Any other is the default tenant's.
func Addressee(entry string) (catalog.Tenant, string) {
	if name, rest, found := strings.Cut(entry, "="); found && catalog.Tenant(name).Check() == nil {
		return catalog.Tenant(name), rest
	}
	return catalog.DefaultTenant, entry
}

// Check checks the policies as one, so that no tenant can read another's secret files as data.
func (p Policies) Check() error {
	var all Policy
	for _, policy := range p {
		all.Variables, all.Hosts = append(all.Variables, policy.Variables...), append(all.Hosts, policy.Hosts...)
		all.SecretFolders, all.DataFolders = append(all.SecretFolders, policy.SecretFolders...), append(all.DataFolders, policy.DataFolders...)
	}
	return all.Check()
}
