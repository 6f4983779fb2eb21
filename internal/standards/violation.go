package standards

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Violation is a finding of the last check.
type Violation struct {
	Finding

	ID          catalog.ViolationID
	DatasetID   catalog.DatasetID
	DatasetName string
	Layer       string
	Since       time.Time
	Waiver      *Waiver // Nil unless one is in force.
}

// Waiver is a steward's word that a violation is accepted for a time.
type Waiver struct {
	Reason, Author string
	At, Until      time.Time
}

// Position is a violation's place in a list.
type Position struct {
	Name    string
	Dataset catalog.DatasetID
	Breach
}

// Position returns its place in any list.
func (v Violation) Position() Position { return Position{v.DatasetName, v.DatasetID, v.Breach} }

// ColumnPosition is a column's place in a list of those of a term or a field.
type ColumnPosition struct {
	Name    string // Of the dataset.
	Dataset catalog.DatasetID
	Column  string
}

// Filter selects violations. Every field that is set must fit.
type Filter struct {
	// Owner stands for those below it too. So does each of ActingFor, and also for the teams above it.
	Owner     catalog.OwnerID
	ActingFor []catalog.OwnerID
	Unowned   bool
	Source    string
	Layer     string
	Dataset   catalog.DatasetID
	Kinds     []Kind
	Severity  Severity
	Waived    *bool
}

// CheckNames refuses a source or a layer that does not exist, so that a slip of the pen never reads as all being well.
func (f Filter) CheckNames(ctx context.Context, r Reader, tenant catalog.Tenant) error {
	if f.Source != "" {
		sources, err := r.AllSources(ctx, tenant)
		if name := catalog.NormalizeSource(f.Source); err != nil || !lo.HasKey(byAnyName(sources), name) {
			return cmp.Or(err, noSource(name))
		}
	}
	if f.Layer != "" {
		if all, err := r.Standards(ctx, tenant); err != nil || all.LayerIndex(f.Layer) < 0 {
			return cmp.Or(err, noLayer(f.Layer))
		}
	}
	return nil
}

// Grouping says what violations are counted by.
type Grouping string

// The groupings.
const (
	ByOwner  Grouping = "OWNER"
	BySource Grouping = "SOURCE"
	ByLayer  Grouping = "LAYER"
	ByKind   Grouping = "KIND"
)

// Group is the violations that have something in common.
type Group struct {
	Name             string // Empty for those without an owner, or without a layer.
	Errors, Warnings int
}

// Day is how many violations a day's last check found.
type Day struct {
	Day                      time.Time
	Errors, Warnings, Waived int
}

// Waive accepts violations until a time. If one of them does not exist, none is waived.
func (s *Service) Waive(ctx context.Context, tenant catalog.Tenant, ids []catalog.ViolationID, waiver Waiver) error {
	if err := catalog.CheckName("the reason", waiver.Reason); err != nil {
		return err
	}
	if !waiver.Until.After(time.Now()) {
		return catalog.Invalid("a waiver must end in the future, and %s is past", waiver.Until.UTC().Format(time.RFC3339))
	}
	return s.setWaiver(ctx, tenant, ids, &waiver)
}

// Reopen ends the waivers of violations.
func (s *Service) Reopen(ctx context.Context, tenant catalog.Tenant, ids []catalog.ViolationID) error {
	return s.setWaiver(ctx, tenant, ids, nil)
}

func (s *Service) setWaiver(ctx context.Context, tenant catalog.Tenant, ids []catalog.ViolationID, waiver *Waiver) error {
	if len(ids) > catalog.MaxPageSize {
		return catalog.LimitExceeded("%d violations are more than the limit of %d", len(ids), catalog.MaxPageSize)
	}
	return s.store.EditStandards(ctx, tenant, func(tx Tx) error {
		found, err := tx.Violations(ctx, tenant, ids)
		if err != nil {
			return err
		}
		if missing, some := lo.Find(ids, func(id catalog.ViolationID) bool { return !lo.HasKey(found, id) }); some {
			return catalog.NotFound("%s does not exist, or has been mended", missing)
		}
		return tx.SetWaiver(ctx, tenant, ids, waiver)
	})
}
