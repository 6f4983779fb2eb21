package governance

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
)

// MaxClassifications is how many a tenant may have. Each column is tried against all their rules.
const MaxClassifications = 1000

// Classification is a category of data, and the level that it demands.
type Classification struct {
	ID          catalog.ClassificationID
	Name        string
	Description string
	Level       Level
	ParentID    catalog.ClassificationID // Zero at the top of the tree.
	Rule        detect.Rule
}

// ClassificationChange creates or updates the classification with this name. A nil field keeps its value, and a zero
// one clears it.
type ClassificationChange struct {
	Name        string
	Description *string
	Level       Level
	Parent      *catalog.ClassificationID

	Detector                  *detect.Detector
	NamePattern, ValuePattern *string
}

// ClassificationTx reads and writes classifications and the names of levels.
type ClassificationTx interface {
	AllClassifications(ctx context.Context, tenant catalog.Tenant) ([]Classification, error)
	Classifications(ctx context.Context, tenant catalog.Tenant, ids []catalog.ClassificationID) (map[catalog.ClassificationID]Classification, error)
	// Classified returns the datasets that show a label of a classification which a person set or confirmed.
	Classified(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) ([]catalog.DatasetID, error)
	// TouchLabelled is TouchDataset for all that show a classification in any way.
	TouchLabelled(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) error
	// SaveClassification keeps the name of a classification that exists.
	SaveClassification(ctx context.Context, tenant catalog.Tenant, classification Classification) error
	// DeleteClassification also deletes its detections, their copies and the rulings on it.
	DeleteClassification(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) error
	ForgetFindings(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) error
	// RelabelAll has Relabel called on every dataset after the commit.
	RelabelAll(ctx context.Context, tenant catalog.Tenant) error

	LevelNames(ctx context.Context, tenant catalog.Tenant) (map[Level]string, error)
	// SaveLevelName forgets the level's name if the new one is empty.
	SaveLevelName(ctx context.Context, tenant catalog.Tenant, level Level, name string) error
}

// UpsertClassification creates or updates a classification. A new level applies to all that it labels, and a new rule
// is tried on every schema. A parent that would close a cycle is a Conflict.
func (s *Service) UpsertClassification(ctx context.Context, tenant catalog.Tenant, change ClassificationChange) (catalog.ClassificationID, error) {
	id := catalog.NewClassificationID(tenant, change.Name)
	if err := catalog.CheckName("a classification's name", change.Name); err != nil {
		return id, err
	}
	return id, s.editTree(ctx, tenant, func(t *tree) error {
		c := t.all[id]
		c.ID, c.Name, c.Level = id, lo.CoalesceOrEmpty(c.Name, change.Name), change.Level
		update(&c.Description, change.Description)
		update(&c.ParentID, change.Parent)
		update(&c.Rule.Detector, change.Detector)
		update(&c.Rule.NamePattern, change.NamePattern)
		update(&c.Rule.ValuePattern, change.ValuePattern)
		return t.save(ctx, c)
	})
}

// RemoveClassification removes a classification with its unconfirmed detections. One that has others below it, or a
// label that a person set or confirmed, is a Conflict.
func (s *Service) RemoveClassification(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID) error {
	return s.editTree(ctx, tenant, func(t *tree) error {
		classification, found := t.all[id]
		if !found {
			return catalog.NotFound("%s does not exist", id)
		}
		if below := lo.CountBy(lo.Values(t.all), func(c Classification) bool { return c.ParentID == id }); below > 0 {
			return catalog.Conflict("%q is still the parent of %s: change that first", classification.Name, Count(below, "classification"))
		}
		labelled, err := t.tx.Classified(ctx, tenant, id)
		if err != nil {
			return err
		}
		if len(labelled) > 0 {
			return catalog.Conflict("%q still has labels in %s, such as %s: unclassify first",
				classification.Name, Count(len(labelled), "dataset"), labelled[0])
		}
		if err := t.tx.TouchLabelled(ctx, tenant, id); err != nil {
			return err
		}
		return t.tx.DeleteClassification(ctx, tenant, id)
	})
}

// tree is a tenant's classifications within a transaction.
type tree struct {
	tx       Tx
	tenant   catalog.Tenant
	all      map[catalog.ClassificationID]Classification
	newRules bool
}

// editTree runs alone, or a label set meanwhile could reach search with the old level, and a schema miss the new rule.
func (s *Service) editTree(ctx context.Context, tenant catalog.Tenant, edit func(*tree) error) error {
	return s.store.WriteAlone(ctx, tenant, func(tx Tx) error {
		all, err := tx.AllClassifications(ctx, tenant)
		if err != nil {
			return err
		}
		t := &tree{tx: tx, tenant: tenant, all: lo.KeyBy(all, func(c Classification) catalog.ClassificationID { return c.ID })}
		if err := edit(t); err != nil || !t.newRules {
			return err
		}
		return tx.RelabelAll(ctx, tenant)
	})
}

func (t *tree) save(ctx context.Context, c Classification) error {
	old, exists := t.all[c.ID]
	if c == old {
		return nil
	}
	if !exists && len(t.all) >= MaxClassifications {
		return catalog.LimitExceeded("there are already %d classifications, which is the limit", MaxClassifications)
	}
	if err := t.check(c); err != nil {
		return err
	}
	t.all[c.ID], t.newRules = c, t.newRules || c.Rule != old.Rule
	if exists && (c.Rule.Detector != old.Rule.Detector || c.Rule.ValuePattern != old.Rule.ValuePattern) {
		if err := t.tx.ForgetFindings(ctx, t.tenant, c.ID); err != nil {
			return err
		}
	}
	if exists && c.Level != old.Level {
		if err := t.tx.TouchLabelled(ctx, t.tenant, c.ID); err != nil {
			return err
		}
	}
	return t.tx.SaveClassification(ctx, t.tenant, c)
}

func (t *tree) check(c Classification) error {
	if err := catalog.CheckText("a classification's description", c.Description); err != nil {
		return err
	}
	chain := []string{c.Name}
	for next := c.ParentID; !next.IsZero(); next = t.all[next].ParentID {
		if next == c.ID {
			return catalog.Conflict("that parent would make a cycle: %s", strings.Join(append(chain, c.Name), " → "))
		}
		if !lo.HasKey(t.all, next) {
			return catalog.NotFound("%s does not exist", next)
		}
		chain = append(chain, t.all[next].Name)
	}
	return c.Rule.Check()
}

func rulesOf(all []Classification) map[catalog.ClassificationID]detect.Rule {
	return lo.SliceToMap(all, func(c Classification) (catalog.ClassificationID, detect.Rule) { return c.ID, c.Rule })
}

// Level says how closely data must be kept.
type Level string

// The levels.
const (
	Public       Level = "PUBLIC"
	Internal     Level = "INTERNAL"
	Confidential Level = "CONFIDENTIAL"
	Restricted   Level = "RESTRICTED"
	Secret       Level = "SECRET"
)

// Levels lists them from the lowest to the highest.
func Levels() []Level { return []Level{Public, Internal, Confidential, Restricted, Secret} }

// IsSensitive reports whether the level is Confidential or above.
func (l Level) IsSensitive() bool { return Confidential.Max(l) == l }

// Max returns the higher of two levels. The empty level is below all others.
func (l Level) Max(other Level) Level {
	if order := Levels(); slices.Index(order, other) > slices.Index(order, l) {
		return other
	}
	return l
}

// NameLevel sets what a tenant calls a level. An empty name brings back the usual one. Another level's is a Conflict.
func (s *Service) NameLevel(ctx context.Context, tenant catalog.Tenant, level Level, name string) error {
	const maxBytes = 100
	if name = strings.TrimSpace(name); len(name) > maxBytes {
		return catalog.LimitExceeded("a level's name has %d bytes, more than the limit of %d", len(name), maxBytes)
	}
	if err := catalog.CheckStorable("a level's name", name); err != nil {
		return err
	}
	return s.store.WriteAlone(ctx, tenant, func(tx Tx) error {
		names, err := tx.LevelNames(ctx, tenant)
		if err != nil {
			return err
		}
		for other, taken := range names {
			if other != level && strings.EqualFold(taken, name) {
				return catalog.Conflict("%s is already called %q", other, taken)
			}
		}
		return tx.SaveLevelName(ctx, tenant, level, name)
	})
}
