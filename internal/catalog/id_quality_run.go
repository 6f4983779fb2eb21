package catalog

// QualityRunID identifies a run of a dataset's quality rules, or of its profile.
type QualityRunID = ID[qualityRunKind]

type qualityRunKind struct{}

func (qualityRunKind) prefix() string { return "qualityrun" }
