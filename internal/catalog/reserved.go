package catalog

import (
	"slices"
	"strings"
)

// Quarantine starts the name of each schema or database into which a clean-up moves tables aside.
const Quarantine = "headwater_quarantine"

// InQuarantine reports whether a dotted name is that of such a schema or database, or of something in one.
func InQuarantine(name string) bool {
	return strings.Contains(name, Quarantine) &&
		slices.ContainsFunc(splitParts(name), func(part string) bool { return strings.HasPrefix(part, Quarantine) })
}

// SampleAlias is what sampling calls the table that it reads, so that query history does not take it for a reader.
const SampleAlias = "headwater_sample"

// ScanAlias is the same for quality rules and profiles.
const ScanAlias = "headwater_scan"
