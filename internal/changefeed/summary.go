package changefeed

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/schemadiff"
)

// summarised is how many columns or details a summary names.
const summarised = 3

// Summary says what happened in a line of English, for people.
func (e *Event) Summary() string {
	switch e.Kind {
	case DatasetAdded, TaskAdded:
		return e.Name() + " was added"
	case DatasetRemoved:
		return e.Name() + " was removed"
	case TaskRetired:
		return e.Name() + " was retired"
	case DatasetDeprecated:
		return e.Name() + " was deprecated"
	case DatasetRenamed:
		return e.Name() + " was renamed to " + lo.FirstOrEmpty(e.Details).After
	case DatasetMerged:
		return e.Name() + " became an alias of " + lo.FirstOrEmpty(e.Details).After
	case IncidentOpened:
		return e.Name() + " has an incident, as it failed " + lo.FirstOrEmpty(e.Details).After
	case IncidentClosed:
		return "the incident of " + e.Name() + " is closed"
	default:
		return e.Name() + ": " + e.differences()
	}
}

func (e *Event) differences() string {
	parts := append(
		lo.Map(lo.Slice(e.Columns, 0, summarised), func(c schemadiff.Change, _ int) string { return columnPhrase(c) }),
		lo.Map(lo.Slice(e.Details, 0, summarised), func(d Detail, _ int) string { return d.phrase() })...)
	if len(parts) == 0 {
		return "the structure of its columns changed"
	}
	if more := len(e.Columns) + len(e.Details) + e.Omitted - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, ", ")
}

func columnPhrase(c schemadiff.Change) string {
	if c.Kind == schemadiff.Retyped {
		return fmt.Sprintf("retyped column %s from %s to %s", c.Column, orUnknown(c.Before), orUnknown(c.After))
	}
	return strings.ToLower(string(c.Kind)) + " column " + c.Column
}

func orUnknown(text string) string { return lo.CoalesceOrEmpty(text, "unknown") }

func (d Detail) phrase() string {
	what := strings.ToLower(strings.ReplaceAll(string(d.Field), "_", " "))
	on := lo.Ternary(d.Column == "", "", " on "+d.Column)
	// Or else a label that a person confirms would read as removed and added alike.
	if (d.Field == FieldLabel || d.Field == FieldOwner) && d.Origin != string(governance.Manual) {
		on += " (" + strings.ToLower(d.Origin) + ")"
	}
	switch {
	case d.Field == FieldDefinition:
		return "new definition"
	case d.Field == FieldDescription:
		return lo.Ternary(d.After == "", "removed", "new") + " description" + on
	case d.Field == FieldViolation:
		return lo.Ternary(d.After == "", "mended ", "new violation ") + "(" + d.After + d.Before + ")"
	case d.Field == FieldSchema:
		return "its columns are now " + lo.Ternary(d.After == "", "unknown", "known")
	case d.Before == "":
		return "added " + what + " " + d.After + on
	case d.After == "":
		return "removed " + what + " " + d.Before + on
	case d.Field == FieldInput:
		return "changed the columns from " + d.After
	default:
		return fmt.Sprintf("%s went from %s to %s", what, d.Before, d.After)
	}
}
