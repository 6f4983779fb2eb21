package masking

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// labelPatience is how long a read waits for labels that are on their way to its dataset.
const labelPatience = 5 * time.Second

// Reason is why a column has its mask. The schema describes each.
type Reason string

// The reasons.
const (
	NotSensitive      Reason = "NOT_SENSITIVE"
	Approved          Reason = "APPROVED"
	ByPolicy          Reason = "POLICY"
	NoPolicy          Reason = "NO_POLICY"
	UnfitPolicy       Reason = "UNFIT_POLICY"
	UnknownColumn     Reason = "UNKNOWN_COLUMN"
	UnreviewedLineage Reason = "UNREVIEWED_LINEAGE"
	NotApproved       Reason = "NOT_APPROVED"
	NeedsKey          Reason = "NEEDS_KEY"
)

var inTheClear, redacted = mask.Mask{Method: mask.Clear}, mask.Mask{Method: mask.Redact}

// Column is a field with what is done to it. Its JSON form is stored.
type Column struct {
	Field

	Mask            mask.Mask `json:"mask"`
	Reason          Reason    `json:"reason"`
	Classifications []string  `json:"classifications,omitempty"` // By name.
}

func (c Column) isClear() bool { return c.Mask.Method == mask.Clear }

func (c Column) with(m mask.Mask, reason Reason) Column {
	c.Mask, c.Reason = m, reason
	return c
}

// Standing is what decides a dataset's masks beside its labels.
type Standing struct {
	Pending    bool // Its labels, or some upstream, are still being worked out.
	Unreviewed bool // An edge upstream may have carried labels unseen.
	Audience   Audience
}

// Plan says how one dataset is masked.
type Plan struct {
	Standing

	dataset catalog.Dataset
	schema  []catalog.Column
	known   map[string]bool
	labels  map[string][]governance.Label // By the key of their column, and of each struct around it.
	rules   rules
}

// Plans returns the plan of each dataset that exists, with the labels that it has now.
func (s *Service) Plans(ctx context.Context, tenant catalog.Tenant, asked []catalog.DatasetID) (map[catalog.DatasetID]*Plan, error) {
	// The order matters: if nothing is pending after the schemas were read, the labels that are read then cover them.
	datasets, err := s.with.Catalog.Datasets(ctx, tenant, asked)
	if err != nil {
		return nil, err
	}
	ids := lo.Uniq(lo.MapToSlice(datasets, func(_ catalog.DatasetID, d catalog.Dataset) catalog.DatasetID { return d.ID }))
	schemas, err := s.with.Catalog.Schemas(ctx, tenant, lo.MapToSlice(datasets, func(_ catalog.DatasetID, d catalog.Dataset) catalog.Digest { return d.Schema }))
	if err != nil {
		return nil, err
	}
	standings, err := s.with.Store.Standings(ctx, tenant, ids)
	if err != nil {
		return nil, err
	}
	labels, err := s.with.Labels.Labels(ctx, tenant, ids)
	if err != nil {
		return nil, err
	}
	classifications, err := s.with.Labels.AllClassifications(ctx, tenant)
	if err != nil {
		return nil, err
	}
	policies, err := s.with.Store.Policies(ctx, tenant)
	rules := newRules(policies, classifications)
	return lo.MapValues(datasets, func(d catalog.Dataset, _ catalog.DatasetID) *Plan {
		return newPlan(d, schemas[d.Schema], labels[d.ID], standings[d.ID], rules)
	}), err
}

func newPlan(dataset catalog.Dataset, schema []catalog.Column, labels []governance.Label, standing Standing, rules rules) *Plan {
	p := &Plan{Standing: standing, dataset: dataset, schema: schema, labels: map[string][]governance.Label{}, rules: rules}
	p.known = lo.SliceToMap(schema, func(c catalog.Column) (string, bool) { return p.key(c.Name), true })
	for _, label := range labels {
		key := p.key(label.Column)
		for end := len(key); ; {
			p.labels[key[:end]] = append(p.labels[key[:end]], label)
			if end = strings.LastIndexByte(key[:end], '.'); end <= 0 {
				break
			}
		}
	}
	return p
}

// settledPlan waits briefly for pending labels, and is Unavailable rather than do without them.
func (s *Service) settledPlan(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) (*Plan, error) {
	if err := s.CheckInPlace(ctx, tenant, id); err != nil {
		return nil, err
	}
	for deadline, pause := time.Now().Add(labelPatience), 10*time.Millisecond; ; pause *= 2 {
		plan, err := catalog.Find(ctx, tenant, id, s.Plans)
		switch {
		case err != nil || !plan.Pending:
			return plan, err
		case time.Now().After(deadline):
			return nil, unavailable(nil, "the labels of %q are still being worked out; try again shortly", plan.dataset.Name)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(pause, time.Until(deadline))):
		}
	}
}

func (p *Plan) key(column string) string { return p.dataset.Platform.ColumnKey(column) }

// Columns returns the dataset's columns as the catalog knows them.
func (p *Plan) Columns() []Column { return p.columns(p.fields()) }

func (p *Plan) fields() []Field {
	return lo.FilterMap(p.schema, func(c catalog.Column, _ int) (Field, bool) {
		// Without the source at hand, all that matters of a type is whether it can be read as text.
		name := strings.ToLower(c.Type)
		opaque := strings.Contains(name, "<") || slices.ContainsFunc([]string{"binary", "varbinary", "bytea", "blob", "bool"}, func(start string) bool {
			return strings.HasPrefix(name, start)
		})
		return Field{Name: c.Name, Type: c.Type, Kind: lo.Ternary(opaque, mask.Binary, mask.Text)}, !c.Nested
	})
}

// columns masks fields for a reader without approved access.
func (p *Plan) columns(fields []Field) []Column {
	return lo.Map(fields, func(f Field, _ int) Column { return p.column(f) })
}

func (p *Plan) column(field Field) Column {
	c, key := Column{Field: field}, p.key(field.Name)
	var masks []mask.Mask
	var reasons []Reason
	for _, label := range slices.Concat(p.labels[""], p.labels[key]) {
		m, reason := p.rules.of(label.Classification)
		nested := strings.Contains(field.Type, "<") || label.Column != "" && p.key(label.Column) != key
		if m.Method.Parses() && (nested || field.Kind == mask.Binary || field.Kind == mask.Boolean) {
			m, reason = redacted, UnfitPolicy
		}
		masks, reasons = append(masks, m), append(reasons, reason)
		c.Classifications = append(c.Classifications, label.Classification.Name)
	}
	c.Classifications = slices.Compact(slices.Sorted(slices.Values(c.Classifications)))
	strictest := mask.Strictest(masks...)
	switch {
	case !p.known[key]:
		return c.with(redacted, UnknownColumn)
	case p.Unreviewed && strictest.Method != mask.Redact && strictest.Method != mask.Nullify:
		return c.with(redacted, UnreviewedLineage)
	}
	for i, m := range masks {
		if m == strictest && (c.Reason == "" || c.Reason == NotSensitive) {
			c.Reason = reasons[i]
		}
	}
	return c.with(strictest, cmp.Or(c.Reason, lo.Ternary(len(masks) == 0, NotSensitive, ByPolicy)))
}

// outputColumns masks fields for a view or a copy. A view gets no key: whoever runs its source could read it, and then
// undo the hashes in every export of the tenant.
func (p *Plan) outputColumns(kind OutputKind, fields []Field) []Column {
	return lo.Map(p.columns(fields), func(c Column, _ int) Column {
		if kind == View && c.Mask.Method.NeedsKey() {
			return c.with(redacted, NeedsKey)
		}
		return c
	})
}

// Outdated returns the columns in which an output of the dataset differs from one that is made now.
func (p *Plan) Outdated(o Output) (names []string) {
	if o.Made == nil {
		return nil
	}
	now := p.outputColumns(o.Kind, lo.Map(o.Made.Columns, func(c Column, _ int) Field { return c.Field }))
	had := make(map[string]bool, len(now))
	for i, c := range o.Made.Columns {
		had[p.key(c.Name)] = true
		if c.Mask != now[i].Mask || (c.Reason == UnknownColumn) != (now[i].Reason == UnknownColumn) {
			names = append(names, c.Name)
		}
	}
	for _, field := range p.fields() {
		if !had[p.key(field.Name)] {
			names = append(names, field.Name)
		}
	}
	return names
}
