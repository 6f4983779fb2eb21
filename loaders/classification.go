package loaders

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
)

// Classification is a category of data.
type Classification struct {
	governance.Classification

	in member[catalog.ClassificationID, Classification]
}

func (l *Loader) newClassifications(values []governance.Classification) []*Classification {
	return enrol(l, values, func(c governance.Classification) catalog.ClassificationID { return c.ID },
		func(c governance.Classification, in member[catalog.ClassificationID, Classification]) *Classification {
			return &Classification{c, in}
		})
}

// AllClassifications returns the classifications, by name.
func (l *Loader) AllClassifications(ctx context.Context) ([]*Classification, error) {
	all, err := l.stores.Governance.AllClassifications(ctx, l.tenant)
	return l.newClassifications(all), err
}

// Classifications returns the classification with each id, or nil.
func (l *Loader) Classifications(ctx context.Context, ids []catalog.ClassificationID) ([]*Classification, error) {
	return fetch(ctx, l, ids, l.stores.Governance.Classifications, l.newClassifications)
}

// NodeID implements Node.
func (c *Classification) NodeID() string { return c.ID.String() }

// Description says what belongs in the category, if anyone has.
func (c *Classification) Description() *string { return optional(c.Classification.Description) }

// Parent returns the classification above, or nil.
func (c *Classification) Parent(ctx context.Context) (*Classification, error) {
	return follow(ctx, c.in, "parent", func(c *Classification) catalog.ClassificationID { return c.ParentID }, c.in.cohort.Classifications)
}

// Detector returns the built-in way to detect it, or nil.
func (c *Classification) Detector() *detect.Detector { return optional(c.Rule.Detector) }

// NamePattern returns the pattern for names and comments, or nil.
func (c *Classification) NamePattern() *string { return optional(c.Rule.NamePattern) }

// ValuePattern returns the pattern for values, or nil.
func (c *Classification) ValuePattern() *string { return optional(c.Rule.ValuePattern) }

// SecurityLevelName is a level, and what the tenant calls it, if anything.
type SecurityLevelName struct {
	Level governance.Level
	Name  *string
}

// SecurityLevels returns all levels, from the lowest to the highest.
func (l *Loader) SecurityLevels(ctx context.Context) ([]*SecurityLevelName, error) {
	names, err := l.stores.Governance.LevelNames(ctx, l.tenant)
	return convert(governance.Levels(), func(level governance.Level) *SecurityLevelName {
		return &SecurityLevelName{level, optional(names[level])}
	}), err
}
