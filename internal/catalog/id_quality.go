package catalog

import "strings"

// QualityRuleID identifies a quality rule.
type QualityRuleID = ID[qualityRuleKind]

// IncidentID identifies a quality incident.
type IncidentID = ID[incidentKind]

type (
	qualityRuleKind struct{}
	incidentKind    struct{}
)

func (qualityRuleKind) prefix() string { return "qualityrule" }
func (incidentKind) prefix() string    { return "incident" }

// NewQualityRuleID returns the id of a rule that is new to a dataset. Letter case does not tell rules apart.
// The rule keeps it if the dataset becomes an alias, so find an existing rule by its name and not by this.
func NewQualityRuleID(tenant Tenant, dataset DatasetID, origin, name string) QualityRuleID {
	return newID[qualityRuleKind](tenant, string(dataset[:]), origin, strings.ToLower(name))
}
