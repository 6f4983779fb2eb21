package catalog

import "crypto/rand"

// The ids of a glossary's terms, and of violations of standards.
//
//nolint:revive // One comment does for the group, which revive accepts only of constants and variables.
type (
	TermID      = ID[termKind]
	ViolationID = ID[violationKind]
)

type (
	termKind      struct{}
	violationKind struct{}
)

func (termKind) prefix() string      { return "term" }
func (violationKind) prefix() string { return "violation" }

// NewTermID returns a random id, which a term keeps when it is renamed.
func NewTermID(tenant Tenant) TermID { return newID[termKind](tenant, rand.Text()) }

// NewViolationID returns the id of a dataset's violation of one kind. The column's key and the input may be empty.
func NewViolationID(tenant Tenant, dataset DatasetID, kind, column string, input DatasetID) ViolationID {
	return newID[violationKind](tenant, string(dataset[:]), kind, column, string(input[:]))
}
