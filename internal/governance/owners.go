package governance

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Owner is a person, a team or a business group. An empty DisplayName or Email is unset.
type Owner struct {
	ID          catalog.OwnerID
	Name        string
	DisplayName string
	Kind        OwnerKind
	Email       string
	ParentID    catalog.OwnerID // Zero at the top of the tree.
	LeftAt      time.Time       // When a person left or will leave, or a team was dissolved. Zero for neither.
}

// GoneAt reports whether the owner has left by a time.
func (o Owner) GoneAt(at time.Time) bool { return !o.LeftAt.IsZero() && !o.LeftAt.After(at) }

// OwnerKind says what an owner is.
type OwnerKind string

// The kinds of owner.
const (
	Person OwnerKind = "PERSON"
	Team   OwnerKind = "TEAM"
	Group  OwnerKind = "GROUP"
)

// OwnerFilter selects owners. Every field that is set must match.
type OwnerFilter struct {
	Kind     OwnerKind
	NamePart string // Of the name or the display name, in any letter case.
	TopLevel bool   // Only those without a parent.
}

// Check refuses text that no owner can have.
func (f OwnerFilter) Check() error { return catalog.CheckText("the text to match", f.NamePart) }

// Ownership is one owner's part in one dataset or task.
type Ownership struct {
	Owner  Owner
	Role   Role
	Origin Origin
	Since  time.Time
	Rule   string // The name of the rule that gives it, if one does.
	// GivesRights is whether those who act for the owner have an owner's rights through it.
	GivesRights bool
}

// Role says what an owner answers for.
type Role string

// The roles. AnyRole stands for all of them when an owner is unassigned.
const (
	AnyRole   Role = ""
	Technical Role = "TECHNICAL"
	Business  Role = "BUSINESS"
	Steward   Role = "STEWARD"
)

// Origin says how an ownership or a label got there.
type Origin string

// The origins of an ownership, besides Manual.
const (
	Collected Origin = "COLLECTED"
	Ruled     Origin = "RULE"
)

// OwnerChange creates or updates the owner with this name. A nil field keeps its value, and a zero one clears it.
type OwnerChange struct {
	Name        string
	Kind        OwnerKind
	DisplayName *string
	Email       *string
	Parent      *catalog.OwnerID
	LeftAt      *time.Time
}

// Targets are things that can be owned.
type Targets struct {
	Datasets []catalog.DatasetID
	Tasks    []catalog.TaskID
}

// OwnerUses counts what depends on an owner.
type OwnerUses struct {
	Datasets, Tasks, Children, Rules int
}

// OwnerTx reads and writes owners. Its targets have current ids.
type OwnerTx interface {
	// LockOwners makes other changes to the tenant's owners wait for this one.
	LockOwners(ctx context.Context, tenant catalog.Tenant) error
	Owners(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) (map[catalog.OwnerID]Owner, error)
	OwnerUses(ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID) (OwnerUses, error)
	// SaveOwners keeps the name of an owner that exists.
	SaveOwners(ctx context.Context, tenant catalog.Tenant, owners []Owner) error
	DeleteOwner(ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID) error
	// Assign and Unassign also take away, or bring back, what rules give in that role.
	Assign(ctx context.Context, tenant catalog.Tenant, targets Targets, owner catalog.OwnerID, role Role) error
	Unassign(ctx context.Context, tenant catalog.Tenant, targets Targets, owner catalog.OwnerID, role Role) error
	// RulesHolding names the rules through which an owner has a role in some datasets.
	RulesHolding(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID, owner catalog.OwnerID, role Role) ([]string, error)
}

// UpsertOwner creates or updates an owner. A parent that would close a cycle is a Conflict.
func (s *Service) UpsertOwner(ctx context.Context, tenant catalog.Tenant, change OwnerChange) (catalog.OwnerID, error) {
	id := catalog.NewOwnerID(tenant, change.Name)
	if err := change.Check(); err != nil {
		return id, err
	}
	return id, s.store.Write(ctx, tenant, func(tx Tx) error {
		if err := tx.LockOwners(ctx, tenant); err != nil {
			return err
		}
		stored, err := tx.Owners(ctx, tenant, []catalog.OwnerID{id})
		if err != nil {
			return err
		}
		owner := stored[id]
		owner.ID, owner.Name, owner.Kind = id, change.Name, change.Kind
		update(&owner.DisplayName, change.DisplayName)
		update(&owner.Email, change.Email)
		update(&owner.ParentID, change.Parent)
		update(&owner.LeftAt, change.LeftAt)
		if err := checkAncestors(ctx, tx, tenant, owner); err != nil {
			return err
		}
		if err := checkKinds(ctx, tx, tenant, owner); err != nil {
			return err
		}
		return tx.SaveOwners(ctx, tenant, []Owner{owner})
	})
}

// checkKinds keeps people from having members, who would act for them.
func checkKinds(ctx context.Context, tx Tx, tenant catalog.Tenant, owner Owner) error {
	parents, err := tx.Owners(ctx, tenant, []catalog.OwnerID{owner.ParentID})
	if parent := parents[owner.ParentID]; parent.Kind == Person {
		return catalog.Conflict("%q is a person, and cannot be a parent: give a team or a group", parent.Name)
	} else if err != nil || owner.Kind != Person {
		return err
	}
	uses, err := tx.OwnerUses(ctx, tenant, owner.ID)
	if uses.Children > 0 {
		return catalog.Conflict("%q cannot be a person, as it is the parent of %s", owner.Name, Count(uses.Children, "owner"))
	}
	return err
}

// Check refuses text that no owner can have.
func (c OwnerChange) Check() error {
	if c.DisplayName != nil && *c.DisplayName != "" {
		if err := catalog.CheckName("an owner's display name", *c.DisplayName); err != nil {
			return err
		}
	}
	if c.Email != nil && *c.Email != "" {
		if err := catalog.CheckName("an owner's email", *c.Email); err != nil {
			return err
		}
	}
	return catalog.CheckName("an owner's name", c.Name)
}

// checkAncestors climbs from an owner to the top of the tree. The stored tree has no cycle, so the climb ends.
func checkAncestors(ctx context.Context, tx Tx, tenant catalog.Tenant, owner Owner) error {
	chain := []string{owner.Name}
	for next := owner.ParentID; !next.IsZero(); {
		if next == owner.ID {
			return catalog.Conflict("that parent would make a cycle: %s", strings.Join(append(chain, owner.Name), " → "))
		}
		ancestor, err := findOne(ctx, tenant, tx.Owners, next)
		if err != nil {
			return err
		}
		chain, next = append(chain, ancestor.Name), ancestor.ParentID
	}
	return nil
}

// RemoveOwner removes an owner on which nothing depends. Any other is a Conflict.
func (s *Service) RemoveOwner(ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID) error {
	return s.store.WriteAlone(ctx, tenant, func(tx Tx) error {
		owner, err := findOne(ctx, tenant, tx.Owners, id)
		if err != nil {
			return err
		}
		uses, err := tx.OwnerUses(ctx, tenant, id)
		switch {
		case err != nil:
			return err
		case uses.Rules > 0:
			return catalog.Conflict("%q is still named by %s: change that first", owner.Name, Count(uses.Rules, "rule"))
		case uses.Datasets+uses.Tasks > 0:
			return catalog.Conflict("%q still owns %s and %s: unassign it first",
				owner.Name, Count(uses.Datasets, "dataset"), Count(uses.Tasks, "task"))
		case uses.Children > 0:
			return catalog.Conflict("%q is still the parent of %s: change that first", owner.Name, Count(uses.Children, "owner"))
		}
		return tx.DeleteOwner(ctx, tenant, id)
	})
}

// AssignOwner gives an owner a role in every target, or in none if one of them does not exist.
func (s *Service) AssignOwner(ctx context.Context, tenant catalog.Tenant, targets Targets, owner catalog.OwnerID, role Role) error {
	return s.editTargets(ctx, tenant, targets, owner, func(tx Tx, current Targets) error {
		return tx.Assign(ctx, tenant, current, owner, role)
	})
}

// UnassignOwner takes a role in the targets from an owner, whether a person gave it or it was collected. A role
// that a rule gives would be back at once, so that is a Conflict.
func (s *Service) UnassignOwner(ctx context.Context, tenant catalog.Tenant, targets Targets, owner catalog.OwnerID, role Role) error {
	return s.editTargets(ctx, tenant, targets, owner, func(tx Tx, current Targets) error {
		rules, err := tx.RulesHolding(ctx, tenant, current.Datasets, owner, role)
		if err != nil {
			return err
		}
		if len(rules) > 0 {
			return catalog.Conflict("the rule %q gives that ownership: change the rule, or assign the role to another owner", rules[0])
		}
		return tx.Unassign(ctx, tenant, current, owner, role)
	})
}

// editTargets runs edit on the targets under their current ids, if they and the owner exist.
func (s *Service) editTargets(ctx context.Context, tenant catalog.Tenant, targets Targets, owner catalog.OwnerID, edit func(Tx, Targets) error) error {
	return s.store.Write(ctx, tenant, func(tx Tx) error {
		if _, err := findOne(ctx, tenant, tx.Owners, owner); err != nil {
			return err
		}
		if _, err := findAll(ctx, tenant, tx.Tasks, targets.Tasks); err != nil {
			return err
		}
		datasets, err := findAll(ctx, tenant, tx.Datasets, targets.Datasets)
		if err != nil {
			return err
		}
		current := Targets{Tasks: targets.Tasks}
		for _, dataset := range datasets {
			current.Datasets = append(current.Datasets, dataset.ID)
		}
		return edit(tx, current)
	})
}

// Count writes a number of things for a message.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
