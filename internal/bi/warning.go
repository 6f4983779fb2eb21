package bi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
)

// MaxWarnings is how many a dataset lists.
const MaxWarnings = 100

// namedColumns is how many sensitive columns a warning names.
const namedColumns = 10

// WarningKind says what is the matter.
type WarningKind string

// The kinds, from the gravest to the least.
const (
	Gone       WarningKind = "GONE"
	Failing    WarningKind = "FAILING"
	AtRisk     WarningKind = "AT_RISK"
	Deprecated WarningKind = "DEPRECATED"
	Sensitive  WarningKind = "SENSITIVE"
	Unknown    WarningKind = "UNKNOWN" // Other warnings may be missing.
)

func (k WarningKind) rank() int {
	return slices.Index([]WarningKind{Gone, Failing, AtRisk, Deprecated, Sensitive, Unknown}, k)
}

// Warning is something that the reader of a dataset should know.
type Warning struct {
	Kind    WarningKind
	Message string
	About   catalog.DatasetID // The dataset itself, or one upstream of it.
}

// Concern is a dataset that is not simply present and in use, or whose definition could not be read.
type Concern struct {
	Dataset  catalog.DatasetID
	Name     string
	Presence catalog.Presence
	Stage    governance.Stage
	Unread   bool
}

// Warnings returns those of each dataset, the gravest first. It makes three queries, and more only while an incident is open.
func (s *Service) Warnings(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]Warning, error) {
	concerns, err := s.store.Concerns(ctx, tenant, ids)
	if err != nil {
		return nil, err
	}
	risks, err := s.risks.Risks(ctx, tenant, ids)
	if err != nil {
		return nil, err
	}
	labels, err := s.labels.Labels(ctx, tenant, ids)
	return lo.Associate(ids, func(id catalog.DatasetID) (catalog.DatasetID, []Warning) {
		warnings := append(sensitivity(id, labels[id]), lo.Uniq(lo.Map(risks[id], riskWarning))...)
		for _, concern := range concerns[id] {
			warnings = append(warnings, concern.warning(id))
		}
		isUpstream := func(w Warning) int { return lo.Ternary(w.About == id, 0, 1) }
		slices.SortFunc(warnings, func(a, b Warning) int {
			return cmp.Or(a.Kind.rank()-b.Kind.rank(), isUpstream(a)-isUpstream(b), cmp.Compare(a.Message, b.Message), a.About.Compare(b.About))
		})
		return id, warnings[:min(len(warnings), MaxWarnings)]
	}), err
}

func (c Concern) warning(reader catalog.DatasetID) Warning {
	kind, matter := Unknown, "has SQL that could not be read"
	switch {
	case c.Stage == governance.Quarantined:
		kind, matter = Gone, "is in quarantine"
	case c.Stage == governance.Purged:
		kind, matter = Gone, "was purged"
	case c.Presence == catalog.Removed:
		kind, matter = Gone, "is gone from its source"
	case c.Stage == governance.Deprecated:
		kind, matter = Deprecated, "is deprecated"
	case c.Presence == catalog.Referenced:
		matter = "is known only by its name"
	}
	if c.Dataset == reader {
		return Warning{kind, fmt.Sprintf("It %s.", matter), c.Dataset}
	}
	return Warning{kind, fmt.Sprintf("It reads %s, which %s.", c.Name, matter), c.Dataset}
}

func riskWarning(r incident.Risk, _ int) Warning {
	if r.Depth == 0 {
		return Warning{Failing, "It fails a quality rule.", r.Incident.Dataset}
	}
	return Warning{AtRisk, fmt.Sprintf("Its data comes from %s, which fails a quality rule.", r.Name), r.Incident.Dataset}
}

// sensitivity looks at the dataset's own labels alone: those upstream have come down to it if their values do.
func sensitivity(id catalog.DatasetID, labels []governance.Label) []Warning {
	labels = lo.Filter(labels, func(l governance.Label, _ int) bool {
		return l.Classification.Level.IsSensitive()
	})
	if len(labels) == 0 {
		return nil
	}
	columns := lo.Compact(lo.Uniq(lo.Map(labels, func(l governance.Label, _ int) string { return l.Column })))
	slices.Sort(columns)
	message := "It has sensitive data"
	if len(columns) > 0 {
		message += " in " + strings.Join(columns[:min(len(columns), namedColumns)], ", ")
	}
	if len(columns) > namedColumns {
		message += fmt.Sprintf(" and %d more", len(columns)-namedColumns)
	}
	return []Warning{{Sensitive, message + ".", id}}
}
