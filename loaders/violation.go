package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// ViolationStore reads the violations that the last check found.
type ViolationStore interface {
	Violations(context.Context, catalog.Tenant, []catalog.ViolationID) (map[catalog.ViolationID]standards.Violation, error)
	ViolationPage(ctx context.Context, tenant catalog.Tenant, filter standards.Filter, after standards.Position, limit int) ([]standards.Violation, error)
	ViolationCount(context.Context, catalog.Tenant, standards.Filter) (int, error)
	ViolationGroups(ctx context.Context, tenant catalog.Tenant, by standards.Grouping, filter standards.Filter, limit int) ([]standards.Group, error)
	ViolationHistory(ctx context.Context, tenant catalog.Tenant, since time.Time) ([]standards.Day, error)
}

// The connection of violations, and its edge.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	ViolationConnection = Connection[*Violation]
	ViolationEdge       = Edge[*Violation]
)

// Violation is one way in which a dataset does not keep the standards.
type Violation struct {
	ID                   string
	Kind                 standards.Kind
	Severity             standards.Severity
	Message              string
	Dataset              *Dataset
	Column, Layer, Field *string
	Since                time.Time
	Waiver               *standards.Waiver

	input catalog.DatasetID
	tasks []catalog.TaskID
	in    member[catalog.ViolationID, Violation]
}

// newViolations gives nil for one whose dataset has gone since the check.
func (l *Loader) newViolations(ctx context.Context, found []standards.Violation) ([]*Violation, error) {
	ids := convert(found, func(v standards.Violation) catalog.DatasetID { return v.DatasetID })
	loaded, err := l.Datasets(ctx, ids)
	if err != nil {
		return nil, err
	}
	byID := zip(ids, loaded)
	all := enrol(l, found, func(v standards.Violation) catalog.ViolationID { return v.ID },
		func(v standards.Violation, in member[catalog.ViolationID, Violation]) *Violation {
			return &Violation{
				ID: v.ID.String(), Kind: v.Kind, Severity: v.Severity, Message: v.Message, Dataset: byID[v.DatasetID],
				Column: optional(v.Column), Layer: optional(v.Layer), Field: optional(v.Field), Since: v.Since, Waiver: v.Waiver,
				input: v.Input, tasks: v.Tasks, in: in,
			}
		})
	return convert(all, func(v *Violation) *Violation { return lo.Ternary(v.Dataset == nil, nil, v) }), nil
}

// Violations returns those of the ids that exist, in their order.
func (l *Loader) Violations(ctx context.Context, ids []catalog.ViolationID) ([]*Violation, error) {
	found, err := l.stores.Standards.Violations(ctx, l.tenant, ids)
	if err != nil {
		return nil, err
	}
	all, err := l.newViolations(ctx, pick(found, lo.Filter(lo.Uniq(ids), func(id catalog.ViolationID, _ int) bool { return lo.HasKey(found, id) })))
	return lo.Compact(all), err
}

// ViolationPage returns a page of those that pass a filter.
func (l *Loader) ViolationPage(ctx context.Context, filter standards.Filter, first int, after *string) (*ViolationConnection, error) {
	window, err := page.Open[standards.Position](pageRequest(first, after), "violations", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	rows, err := l.stores.Standards.ViolationPage(ctx, l.tenant, filter, lo.FromPtr(window.After), window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, rows, 0, standards.Violation.Position)
	items, err := l.newViolations(ctx, cut.Items)
	if err != nil {
		return nil, err
	}
	return &ViolationConnection{
		page: withoutGone(page.WithItems(cut, items)),
		count: func(ctx context.Context) (int, error) {
			return l.stores.Standards.ViolationCount(ctx, l.tenant, filter)
		},
	}, nil
}

// Input returns the dataset that may not be read, or nil.
func (v *Violation) Input(ctx context.Context) (*Dataset, error) {
	return follow(ctx, v.in, "input", func(v *Violation) catalog.DatasetID { return v.input }, v.in.cohort.Datasets)
}

// Tasks returns those that read the input.
func (v *Violation) Tasks(ctx context.Context) ([]*Task, error) {
	tasks, err := listed(ctx, v.in, "tasks", func(c *cohort[catalog.ViolationID, Violation]) (map[catalog.ViolationID][]catalog.TaskID, error) {
		return each(c, func(v *Violation) []catalog.TaskID { return v.tasks }), nil
	}, v.in.cohort.Tasks)
	return lo.Compact(tasks), err
}

// ViolationGroup is the violations that have something in common.
type ViolationGroup struct {
	Name             *string
	Owner            *Owner
	Errors, Warnings int
}

// ViolationGroups returns the largest groups of those that pass a filter.
func (l *Loader) ViolationGroups(ctx context.Context, by standards.Grouping, filter standards.Filter, first int) ([]*ViolationGroup, error) {
	window, err := page.Open[int](page.Request{First: first})
	if err != nil {
		return nil, err
	}
	groups, err := l.stores.Standards.ViolationGroups(ctx, l.tenant, by, filter, window.First)
	if err != nil {
		return nil, err
	}
	owners, err := l.Owners(ctx, convert(groups, func(g standards.Group) catalog.OwnerID {
		return lo.Ternary(by == standards.ByOwner, catalog.NewOwnerID(l.tenant, g.Name), catalog.OwnerID{})
	}))
	return lo.Map(owners, func(owner *Owner, i int) *ViolationGroup {
		return &ViolationGroup{optional(groups[i].Name), owner, groups[i].Errors, groups[i].Warnings}
	}), err
}

// ViolationHistory returns the counts of the last so many days.
func (l *Loader) ViolationHistory(ctx context.Context, days int) ([]*standards.Day, error) {
	window, err := usage.Window(days, time.Now())
	if err != nil {
		return nil, err
	}
	history, err := l.stores.Standards.ViolationHistory(ctx, l.tenant, window.From)
	return lo.ToSlicePtr(history), err
}
