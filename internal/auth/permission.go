package auth

// Permission is a kind of action. The schema describes each.
type Permission string

// The permissions.
const (
	Identify     Permission = "IDENTIFY"
	Read         Permission = "READ"
	ManageTokens Permission = "MANAGE_TOKENS"
	Own          Permission = "OWN"
	Edit         Permission = "EDIT"
	Ingest       Permission = "INGEST"
	Govern       Permission = "GOVERN"
	Audit        Permission = "AUDIT"
	Administer   Permission = "ADMINISTER"
	Operate      Permission = "OPERATE"
)
