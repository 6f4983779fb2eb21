package catalog

// MaskedOutputID identifies a masked view or copy.
type MaskedOutputID = ID[maskedOutputKind]

type maskedOutputKind struct{}

func (maskedOutputKind) prefix() string { return "maskedoutput" }

// NewMaskedOutputID returns the id of the view or copy whose name has this key in a source.
func NewMaskedOutputID(tenant Tenant, source SourceID, key string) MaskedOutputID {
	return newID[maskedOutputKind](tenant, source.String(), key)
}
