package rules

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// MaxRules is how many rules can be defined for one dataset. One query must hold them all.
const MaxRules = 200

// DefinitionStore keeps what people set.
type DefinitionStore interface {
	Rules(context.Context, catalog.Tenant, []catalog.QualityRuleID) (map[catalog.QualityRuleID]quality.Rule, error)
	DatasetRules(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]quality.Rule, error)
	RulePage(ctx context.Context, tenant catalog.Tenant, filter quality.RuleFilter, after quality.RulePosition, limit int) ([]quality.RulePosition, error)
	Triggers(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]Triggers, error)
	// Define makes all changes or none, and ends the incidents that no rule holds open any more.
	Define(context.Context, catalog.Tenant, []Change) error
}

// ChangeKind is what happens to a rule, or to a dataset's triggers. The schema describes each.
type ChangeKind string

// The kinds of change.
const (
	Added           ChangeKind = "ADDED"
	Changed         ChangeKind = "CHANGED"
	Unchanged       ChangeKind = "UNCHANGED"
	Removed         ChangeKind = "REMOVED"
	TriggersChanged ChangeKind = "TRIGGERS_CHANGED"
)

// Change is a rule as it is to be. For TriggersChanged, the rule has only its dataset and a summary.
type Change struct {
	Kind     ChangeKind
	Rule     quality.Rule
	Triggers Triggers
}

// Define adds rules to a dataset, all or none, and returns their ids. Each takes the place of any with its name, or
// unless replace is set is a Conflict with it.
func (s *Service) Define(ctx context.Context, dataset catalog.DatasetID, definitions []Definition, replace bool) ([]catalog.QualityRuleID, error) {
	on, err := s.subject(ctx, dataset)
	if err != nil {
		return nil, err
	}
	changes, err := s.compare(ctx, on, definitions, false)
	if err != nil {
		return nil, err
	}
	if taken, found := lo.Find(changes, func(c Change) bool { return c.Kind != Added }); found && !replace {
		return nil, catalog.Conflict("%q already has a rule named %q: choose another name", on.Name, taken.Rule.Name)
	}
	return lo.Map(changes, func(c Change, _ int) catalog.QualityRuleID { return c.Rule.ID }), s.save(ctx, changes)
}

// Remove removes a rule of any origin. One that another tool runs comes back when it next passes or fails.
func (s *Service) Remove(ctx context.Context, id catalog.QualityRuleID) error {
	rule, err := catalog.Find(ctx, tenantOf(ctx), id, s.with.Store.Rules)
	if err == nil {
		err = s.authorize(ctx, "removing a rule", rule.Dataset)
	}
	if err != nil {
		return err
	}
	return s.save(ctx, []Change{{Kind: Removed, Rule: rule}})
}

func (s *Service) authorize(ctx context.Context, action string, datasets ...catalog.DatasetID) error {
	targets := lo.Map(datasets, func(id catalog.DatasetID, _ int) string { return id.String() })
	return s.with.Auth.Authorize(ctx, auth.Action{Name: action, Needs: auth.Govern, Targets: targets})
}

func (s *Service) save(ctx context.Context, changes []Change) error {
	changes = lo.Reject(changes, func(c Change, _ int) bool { return c.Kind == Unchanged })
	ctx, note := audit.Noting(ctx)
	note.Datasets, note.Whole = lo.Uniq(lo.Map(changes, func(c Change, _ int) catalog.DatasetID { return c.Rule.Dataset })), true
	names := lo.GroupByMap(changes, func(c Change) (string, string) { return strings.ToLower(string(c.Kind)), c.Rule.Name })
	note.Details = lo.MapValues(lo.OmitByKeys(names, []string{"triggers_changed"}), func(names []string, _ string) string {
		return lo.Ellipsis(strings.Join(names, ", "), maxSummaryRunes)
	})
	return s.with.Store.Define(ctx, tenantOf(ctx), changes)
}

// defined returns the rules of a dataset that are defined here.
func (s *Service) defined(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID) ([]quality.Rule, error) {
	all, err := s.with.Store.DatasetRules(ctx, tenant, []catalog.DatasetID{dataset})
	return lo.Filter(all[dataset], func(r quality.Rule, _ int) bool { return r.Origin == quality.Defined }), err
}

// compare returns a change for each definition, and if prune is set for each other rule of the dataset.
func (s *Service) compare(ctx context.Context, on subject, definitions []Definition, prune bool) (changes []Change, err error) {
	tooMany := catalog.LimitExceeded("%q would have more rules than the limit of %d", on.Name, MaxRules)
	if len(definitions) > MaxRules {
		return nil, tooMany
	}
	others, err := s.defined(ctx, tenantOf(ctx), on.ID)
	if err != nil {
		return nil, err
	}
	for _, d := range definitions {
		change, err := s.compareOne(ctx, on, d, others)
		if err == nil && lo.SomeBy(changes, func(c Change) bool { return strings.EqualFold(c.Rule.Name, change.Rule.Name) }) {
			err = catalog.Invalid("two rules of %q are named %q: give one of them another name", on.Name, change.Rule.Name)
		}
		if err != nil {
			return nil, at(d.Line, err)
		}
		changes = append(changes, change)
	}
	others = lo.Reject(others, func(r quality.Rule, _ int) bool {
		return lo.SomeBy(changes, func(c Change) bool { return c.Rule.ID == r.ID })
	})
	switch {
	case prune:
		return append(changes, lo.Map(others, func(r quality.Rule, _ int) Change { return Change{Kind: Removed, Rule: r} })...), nil
	case len(changes)+len(others) > MaxRules:
		return nil, tooMany
	default:
		return changes, nil
	}
}

func (s *Service) compareOne(ctx context.Context, on subject, d Definition, existing []quality.Rule) (Change, error) {
	d, err := s.resolve(ctx, on, d)
	if err != nil {
		return Change{}, err
	}
	rule := quality.Rule{
		ID: catalog.NewQualityRuleID(tenantOf(ctx), on.ID, string(quality.Defined), d.Name), Dataset: on.ID, Origin: quality.Defined,
		Name: d.Name, Kind: d.Kind, Dimension: d.Dimension, Severity: d.Severity, Columns: d.Columns, Summary: d.Summary(), Enabled: !d.Disabled,
		Spec: lo.Must(json.Marshal(d.Settings)), SetBy: auth.PrincipalOf(ctx).Name, SetAt: time.Now(),
	}
	old, found := lo.Find(existing, func(r quality.Rule) bool { return strings.EqualFold(r.Name, d.Name) })
	if !found {
		return Change{Kind: Added, Rule: rule}, s.permit(ctx, on, d)
	}
	was, err := DefinitionOf(old)
	rule.ID, was.ReferencedName, was.Line = old.ID, d.ReferencedName, d.Line
	switch {
	case err != nil:
		return Change{}, err
	case catalog.DigestOf(was) == catalog.DigestOf(d):
		return Change{Kind: Unchanged, Rule: old}, nil
	case catalog.DigestOf(was.check()) == catalog.DigestOf(d.check()): // It asks the source nothing new.
		return Change{Kind: Changed, Rule: rule}, nil
	default:
		return Change{Kind: Changed, Rule: rule}, s.permit(ctx, on, d)
	}
}

// at names the line of a file that an error is about, if there is one.
func at(line int, err error) error {
	if coded, ok := errors.AsType[*catalog.Error](err); ok && line > 0 && coded.Code != catalog.CodeUnavailable {
		return &catalog.Error{Code: coded.Code, Message: fmt.Sprintf("line %d: %s", line, coded.Message), Cause: coded.Cause}
	}
	return err
}
