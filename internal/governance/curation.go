package governance

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Lifecycle says where a dataset is in its life.
type Lifecycle struct {
	Stage         Stage
	RetentionDays *int // Nil when nobody has said.
}

// Stage is a stage of a dataset's life.
type Stage string

// The stages. Only a clean-up sets the last two.
const (
	Active      Stage = "ACTIVE"
	Deprecated  Stage = "DEPRECATED"
	Quarantined Stage = "QUARANTINED"
	Purged      Stage = "PURGED"
)

// LifecycleChange sets the stage unless Stage is nil, and the retention if SetRetention is true.
type LifecycleChange struct {
	Stage         *Stage
	SetRetention  bool
	RetentionDays *int
}

// maxRetentionDays is a thousand years.
const maxRetentionDays = 365_250

// Description is what a person wrote about a dataset or, if Column is not empty, about a column (see Label.Column).
type Description struct {
	Column, Text string
}

// CurationTx reads and writes lifecycles, and the descriptions and tags that people set.
type CurationTx interface {
	// Lifecycles has an entry for every id.
	Lifecycles(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]Lifecycle, error)
	SaveLifecycle(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, lifecycle Lifecycle) error
	Descriptions(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]Description, error)
	AddDescription(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, description Description) error
	RemoveDescriptions(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, columns []string) error
	Tags(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]string, error)
	AddTags(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, tags []string) error
	RemoveTags(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, tags []string) error
}

// SetLifecycle changes a dataset's stage, its retention, or both.
func (s *Service) SetLifecycle(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, change LifecycleChange) error {
	if stage := change.Stage; stage != nil && *stage != Active && *stage != Deprecated {
		return catalog.Invalid("only a clean-up can make a dataset %s: set %s or %s", *stage, Active, Deprecated)
	}
	if days := change.RetentionDays; days != nil && (*days < 1 || *days > maxRetentionDays) {
		return catalog.Invalid("retentionDays is %d, and must be from 1 to %d", *days, maxRetentionDays)
	}
	return s.editDataset(ctx, tenant, id, func(tx Tx, dataset catalog.Dataset) error {
		lifecycle, err := findOne(ctx, tenant, tx.Lifecycles, dataset.ID)
		if err != nil {
			return err
		}
		if change.Stage != nil && lifecycle.Stage == Quarantined {
			return catalog.Conflict("%s is in quarantine: restore its plan to change its stage", dataset.Name)
		}
		update(&lifecycle.Stage, change.Stage)
		if change.SetRetention {
			lifecycle.RetentionDays = change.RetentionDays
		}
		return tx.SaveLifecycle(ctx, tenant, dataset.ID, lifecycle)
	})
}

// SetDescription describes a dataset or a column. Blank text brings back the description that was collected.
func (s *Service) SetDescription(ctx context.Context, tenant catalog.Tenant, place Place, text string) error {
	if err := catalog.CheckText("a description", text); err != nil {
		return err
	}
	return s.editPlace(ctx, tenant, place, func(tx Tx, at located) error {
		stored, err := tx.Descriptions(ctx, tenant, []catalog.DatasetID{at.dataset.ID})
		if err != nil {
			return err
		}
		spellings := lo.FilterMap(stored[at.dataset.ID], func(d Description, _ int) (string, bool) { return d.Column, at.is(d.Column) })
		blank := strings.TrimSpace(text) == ""
		if !blank || len(spellings) == 0 {
			if err := at.checkExists(ctx, tx, tenant); err != nil {
				return err
			}
		}
		if err := tx.RemoveDescriptions(ctx, tenant, at.dataset.ID, spellings); err != nil || blank {
			return err
		}
		return tx.AddDescription(ctx, tenant, at.dataset.ID, Description{Column: at.key, Text: text})
	})
}

// AddTags adds tags to a dataset, beside those that were collected.
func (s *Service) AddTags(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, tags []string) error {
	return s.editTags(ctx, tenant, id, tags, func(tx Tx, dataset catalog.Dataset, added []string) error {
		if err := catalog.CheckTags(lo.Union(added, tags)); err != nil {
			return err
		}
		return tx.AddTags(ctx, tenant, dataset.ID, tags)
	})
}

// RemoveTags removes tags that people added. One that only the source reports is a Conflict, as it would stay.
func (s *Service) RemoveTags(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, tags []string) error {
	return s.editTags(ctx, tenant, id, tags, func(tx Tx, dataset catalog.Dataset, added []string) error {
		for _, tag := range tags {
			if slices.Contains(dataset.Tags, tag) && !slices.Contains(added, tag) {
				return catalog.Conflict("the tag %q comes from the source of %s: remove it there", tag, dataset.Name)
			}
		}
		return tx.RemoveTags(ctx, tenant, dataset.ID, tags)
	})
}

// editTags checks tags, and runs edit with those that people have added so far.
func (s *Service) editTags(
	ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, tags []string,
	edit func(tx Tx, dataset catalog.Dataset, added []string) error,
) error {
	if err := catalog.CheckTags(tags); err != nil {
		return err
	}
	return s.editDataset(ctx, tenant, id, func(tx Tx, dataset catalog.Dataset) error {
		added, err := tx.Tags(ctx, tenant, []catalog.DatasetID{dataset.ID})
		if err != nil {
			return err
		}
		return edit(tx, dataset, added[dataset.ID])
	})
}
