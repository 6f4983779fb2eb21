package auth

import (
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Permission is a kind of action. The schema describes each.
type Permission string

// The permissions.
const (
	Identify      Permission = "IDENTIFY"
	Read          Permission = "READ"
	ReadData      Permission = "READ_DATA"
	ManageTokens  Permission = "MANAGE_TOKENS"
	Own           Permission = "OWN"
	RequestAccess Permission = "REQUEST_ACCESS"
	ReviewAccess  Permission = "REVIEW_ACCESS"
	Edit          Permission = "EDIT"
	Ingest        Permission = "INGEST"
	Govern        Permission = "GOVERN"
	Audit         Permission = "AUDIT"
	Administer    Permission = "ADMINISTER"
	Operate       Permission = "OPERATE"
)

// Permissions is a set, in no promised order.
type Permissions []Permission

// Has reports whether the set holds all of wanted.
func (p Permissions) Has(wanted ...Permission) bool { return len(p.lacks(wanted)) == 0 }

func (p Permissions) lacks(wanted []Permission) (missing Permissions) {
	for _, permission := range wanted {
		if !slices.Contains(p, permission) {
			missing = append(missing, permission)
		}
	}
	return missing
}

func (p Permissions) within(limit Permissions) Permissions {
	return slices.DeleteFunc(slices.Clone(p), func(permission Permission) bool { return !limit.Has(permission) })
}

// Role is a named set of permissions.
type Role string

// The roles.
const (
	Viewer   Role = "VIEWER"
	Editor   Role = "EDITOR"
	Ingester Role = "INGESTER"
	Steward  Role = "STEWARD"
	Auditor  Role = "AUDITOR"
	Admin    Role = "ADMIN"
)

// Roles returns all that there are.
func Roles() []Role { return []Role{Viewer, Editor, Ingester, Steward, Auditor, Admin} }

// tidyRoles returns the known ones among roles, once each and in order.
func tidyRoles(roles []Role) []Role {
	return slices.DeleteFunc(Roles(), func(role Role) bool { return !slices.Contains(roles, role) })
}

// permissionsOf returns what roles give in a tenant.
func permissionsOf(tenant catalog.Tenant, roles []Role) Permissions {
	holds := func(wanted ...Role) bool {
		return slices.ContainsFunc(roles, func(role Role) bool { return role == Admin || slices.Contains(wanted, role) })
	}
	given := Permissions{Identify}
	give := func(permission Permission, held bool) {
		if held {
			given = append(given, permission)
		}
	}
	give(Read, holds(Roles()...))
	give(ReadData, holds(Viewer, Editor, Steward))
	give(ManageTokens, holds(Roles()...))
	// An ingester can report that any dataset is another name of one that it owns, and would then own both.
	give(Own, holds(Steward) || holds(Roles()...) && !holds(Ingester))
	give(RequestAccess, holds(Roles()...))
	give(ReviewAccess, holds(Steward, Auditor))
	give(Edit, holds(Editor, Steward))
	give(Ingest, holds(Ingester))
	give(Govern, holds(Steward))
	give(Audit, holds(Auditor))
	give(Administer, holds(Admin))
	give(Operate, holds(Admin) && tenant == catalog.DefaultTenant)
	return given
}
