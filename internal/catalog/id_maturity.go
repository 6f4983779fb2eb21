package catalog

// AttestationID identifies a team's word on a control of a maturity framework.
type AttestationID = ID[attestationKind]

// AssessmentID identifies an application for a maturity level, and what became of it.
type AssessmentID = ID[assessmentKind]

type (
	attestationKind struct{}
	assessmentKind  struct{}
)

func (attestationKind) prefix() string { return "attestation" }
func (assessmentKind) prefix() string  { return "assessment" }
