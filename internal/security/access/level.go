package access

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// unlabelled is the level of a column that nobody has graded, which is not to say that it is public.
const unlabelled = governance.Internal

var errLabelsPending = &catalog.Error{
	Code: catalog.CodeUnavailable, Message: "changes that may raise this dataset's level are still being worked out; try again shortly",
}

// ColumnLevel is the level of one label.
type ColumnLevel struct {
	Column string // Empty for the dataset itself.
	Level  governance.Level
}

// grades are the levels of a dataset's columns by key, with the dataset's own under "".
type grades map[string]governance.Level

// gradesOf also gives a column the levels of the fields inside it.
func gradesOf(platform catalog.Platform, labels []ColumnLevel) grades {
	g := grades{}
	for _, label := range labels {
		for key := platform.ColumnKey(label.Column); ; key = key[:strings.LastIndexByte(key, '.')] {
			g[key] = g[key].Max(label.Level)
			if strings.LastIndexByte(key, '.') <= 0 {
				break
			}
		}
	}
	return g
}

// highest returns the level of some columns, or of all if they are nil. It is empty if none has a label.
func (g grades) highest(columns []string) governance.Level {
	if columns == nil {
		columns = lo.Keys(g)
	}
	return lo.Reduce(columns, func(level governance.Level, key string, _ int) governance.Level { return level.Max(g[key]) }, g[""])
}

// subject is a dataset with all that decides its level.
type subject struct {
	catalog.Dataset

	columns []string // By key, without nested fields.
	grades  grades
	// unreviewed are levels that any column may have, for all that lineage can tell.
	unreviewed []governance.Level
}

func readSubject(ctx context.Context, read Reader, tenant catalog.Tenant, id catalog.DatasetID) (subject, error) {
	dataset, err := catalog.Find(ctx, tenant, id, read.Datasets)
	if err != nil {
		return subject{}, err
	}
	schemas, err := read.Schemas(ctx, tenant, []catalog.Digest{dataset.Schema})
	if err != nil {
		return subject{}, err
	}
	unreviewed, err := read.UnreviewedLevels(ctx, tenant, dataset.ID)
	if err != nil {
		return subject{}, err
	}
	labels, err := read.ColumnLevels(ctx, tenant, []catalog.DatasetID{dataset.ID})
	return subject{
		Dataset: dataset, grades: gradesOf(dataset.Platform, labels[dataset.ID]), unreviewed: unreviewed,
		columns: lo.FilterMap(schemas[dataset.Schema], func(c catalog.Column, _ int) (string, bool) { return dataset.Platform.ColumnKey(c.Name), !c.Nested }),
	}, err
}

func (s subject) level(columns []string) governance.Level {
	level := s.grades.highest(columns)
	if s.grades[""] == "" && slices.ContainsFunc(lo.CoalesceSliceOrEmpty(columns, s.columns), func(key string) bool { return s.grades[key] == "" }) {
		level = level.Max(unlabelled)
	}
	for _, possible := range s.unreviewed {
		level = level.Max(possible)
	}
	return lo.CoalesceOrEmpty(level, unlabelled)
}

func policyFor(ctx context.Context, read Reader, tenant catalog.Tenant, level governance.Level) (Policy, error) {
	all, err := policies(ctx, read, tenant)
	return all[slices.Index(governance.Levels(), level)], err
}

// regrade holds a request to the level that its columns have now, or fails with errLabelsPending.
func regrade(ctx context.Context, read Reader, tenant catalog.Tenant, r *Request) error {
	// Labels are written before their marks are deleted, so with no mark here they are all there below.
	pending, err := read.LabelsPending(ctx, tenant, r.Dataset)
	if err != nil {
		return err
	}
	if pending {
		return errLabelsPending
	}
	subject, err := readSubject(ctx, read, tenant, r.Dataset)
	if err != nil {
		return err
	}
	policy, err := policyFor(ctx, read, tenant, r.Level.Max(subject.level(r.Target.Columns)))
	if err == nil {
		r.submitTo(policy)
	}
	return err
}
