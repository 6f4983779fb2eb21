package ownership

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// MaxRules is how many rules a tenant may have.
const MaxRules = 1000

// Rule gives an owner a role in the datasets that it fits, unless a person or an earlier rule has given that role. It is
// stored as JSON with a reorganisation.
type Rule struct {
	Name string `json:"name"` // Unique in any letter case.
	Selector
	// Within are more patterns that must fit. A split leaves them, where both the rule and a part have one.
	Within  []string        `json:"within,omitempty"`
	OwnerID catalog.OwnerID `json:"owner"`
	Role    governance.Role `json:"role"`
	// GivesRights needs a source and a database. Whoever creates a table chooses its name, but the source decides who
	// may create one in a database.
	GivesRights bool `json:"givesRights,omitempty"`
}

// Fits reports whether the rule picks a dataset.
func (r Rule) Fits(c Candidate) bool { return r.Selector.Fits(c) && lo.EveryBy(r.Within, c.fits) }

// Equal reports whether two rules are the same in all but their places.
func (r Rule) Equal(other Rule) bool { return catalog.DigestOf(r) == catalog.DigestOf(other) }

// Narrow returns the rule that fits what both r and s fit. It reports false if their sources or databases leave nothing.
func (r Rule) Narrow(s Selector) (Rule, bool) {
	if r.Source == "" {
		r.Source = s.Source
	}
	ours, theirs := strings.ToLower(r.Database), strings.ToLower(s.Database)
	switch {
	case s.Source != "" && s.Source != r.Source:
		return r, false
	case liesIn(ours, theirs, "./"):
	case liesIn(theirs, ours, "./"):
		r.Database = s.Database
	default:
		return r, false
	}
	if had := append(slices.Clone(r.Within), r.Pattern); s.Pattern != "" && !slices.Contains(had, s.Pattern) {
		r.Pattern, r.Within = s.Pattern, lo.Compact(had)
	}
	return r, true
}

// Winners returns, for each role that is not among those assigned, the first rule that fits a dataset.
func Winners(rules []Rule, c Candidate, assigned []governance.Role) []Rule {
	var winners []Rule
	taken := slices.Clip(assigned)
	for _, rule := range rules {
		if !slices.Contains(taken, rule.Role) && rule.Fits(c) {
			winners, taken = append(winners, rule), append(taken, rule.Role)
		}
	}
	return winners
}

// FindRule returns the index of the rule with a name, or -1.
func FindRule(rules []Rule, name string) int {
	return slices.IndexFunc(rules, func(r Rule) bool { return strings.EqualFold(r.Name, name) })
}

// RuleChange creates a rule, or replaces the one of its name.
type RuleChange struct {
	Rule
	// Position counts from 1. Without one, a rule keeps its place, and a new one comes last.
	Position *int
	DryRun   bool
}

// RuleOutcome is a rule as it was stored, and what followed.
type RuleOutcome struct {
	Rule     Rule
	Position int
	Changed  int // The datasets whose owners changed.
}

// errDryRun rolls a transaction back.
var errDryRun = errors.New("dry run")

// SetRule stores a rule and applies it to every dataset. A dry run does the same, and rolls it back.
func (s *Service) SetRule(ctx context.Context, tenant catalog.Tenant, change RuleChange) (outcome RuleOutcome, err error) {
	ctx, note := audit.Noting(ctx)
	err = s.store.WriteAlone(ctx, tenant, func(tx Tx) error {
		rule, err := checkRule(ctx, tx, tenant, change.Rule)
		if err != nil {
			return err
		}
		rules, err := tx.Rules(ctx, tenant)
		if err != nil {
			return err
		}
		place := len(rules)
		if old := FindRule(rules, rule.Name); old >= 0 {
			if rule.Within == nil {
				rule.Within = rules[old].Within
			}
			rules, place = slices.Delete(rules, old, old+1), old
		}
		if change.Position != nil {
			place = *change.Position - 1
		}
		switch {
		case place < 0 || place > len(rules):
			return catalog.Invalid("the position must be from 1 to %d", len(rules)+1)
		case len(rules) >= MaxRules:
			return catalog.LimitExceeded("there are %d rules already, which is the limit", MaxRules)
		}
		note.Datasets, err = replaceRules(ctx, tx, tenant, slices.Insert(rules, place, rule))
		if outcome = (RuleOutcome{Rule: rule, Position: place + 1, Changed: len(note.Datasets)}); err == nil && change.DryRun {
			return errDryRun
		}
		return err
	})
	if errors.Is(err, errDryRun) {
		return outcome, nil
	}
	return outcome, err
}

const maxWithin = 20

func checkRule(ctx context.Context, tx Tx, tenant catalog.Tenant, rule Rule) (_ Rule, err error) {
	rule.Name = strings.TrimSpace(rule.Name)
	if err := catalog.CheckName("a rule's name", rule.Name); err != nil {
		return rule, err
	}
	if len(rule.Within) > maxWithin {
		return rule, catalog.LimitExceeded("a rule can lie within %d patterns at most", maxWithin)
	}
	for _, pattern := range rule.Within {
		if err := catalog.CheckName("a pattern", pattern); err != nil {
			return rule, err
		}
	}
	if rule.Selector, err = rule.Resolve(ctx, tx, tenant); err != nil {
		return rule, err
	}
	owners, err := tx.Owners(ctx, tenant, []catalog.OwnerID{rule.OwnerID})
	switch owner, exists := owners[rule.OwnerID]; {
	case err != nil:
		return rule, err
	case !exists:
		return rule, catalog.NotFound("%s does not exist", rule.OwnerID)
	case owner.GoneAt(time.Now()):
		return rule, catalog.Conflict("%q has left, so a rule can give it nothing", owner.Name)
	case rule.Selector == Selector{}:
		return rule, catalog.Invalid("a rule needs a source, a database or a pattern; the pattern * fits every dataset")
	case rule.GivesRights && (rule.Source == "" || rule.Database == ""):
		return rule, catalog.Invalid("only a rule with a source and a database can give an owner's rights, as whoever creates a table chooses its name")
	}
	return rule, nil
}

// RemoveRule removes a rule and what it gave, which later rules may then give. It returns how many datasets that changes.
func (s *Service) RemoveRule(ctx context.Context, tenant catalog.Tenant, name string) (int, error) {
	ctx, note := audit.Noting(ctx)
	err := s.store.WriteAlone(ctx, tenant, func(tx Tx) error {
		rules, err := tx.Rules(ctx, tenant)
		if err != nil {
			return err
		}
		i := FindRule(rules, name)
		if i < 0 {
			return catalog.NotFound("there is no rule named %.80q", name)
		}
		note.Datasets, err = replaceRules(ctx, tx, tenant, slices.Delete(rules, i, i+1))
		return err
	})
	return len(note.Datasets), err
}

func replaceRules(ctx context.Context, tx Tx, tenant catalog.Tenant, rules []Rule) ([]catalog.DatasetID, error) {
	if err := tx.SaveRules(ctx, tenant, rules); err != nil {
		return nil, err
	}
	return tx.ApplyRules(ctx, tenant)
}
