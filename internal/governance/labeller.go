package governance

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
	"github.com/headwater-catalog/headwater/internal/governance/inherit"
)

// Step is one statement on an inherited label's path.
type Step struct {
	Classification catalog.ClassificationID
	From, To       inherit.Column
	Depth          int // Of To.
	Edge           catalog.EdgeID
	Kind           catalog.ColumnEdgeKind
}

// SetLabel is what the labeller needs of a Label that a person put where it is.
type SetLabel struct {
	Column         string
	Classification catalog.ClassificationID
	Author         string
}

// LabellerTx keeps the labels that follow from rules and lineage. Its reads are those of inherit.Store.
type LabellerTx interface {
	// LockLabels makes the tenant's other calls of it wait until the transaction ends.
	LockLabels(ctx context.Context, tenant catalog.Tenant) error
	// SetLabels puts the best first, where a column has a classification under several names.
	SetLabels(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]SetLabel, error)
	Held(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]inherit.Labels, error)
	EdgesInto(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]inherit.Edge, error)
	EdgesFrom(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]inherit.Edge, error)
	// SaveHeld touches each dataset that gains or loses a label.
	SaveHeld(ctx context.Context, tenant catalog.Tenant, changes []inherit.Change) error
}

// Relabel detects the labels of datasets whose schemas, names or incoming edges have changed, and carries the
// difference downstream.
func (s *Service) Relabel(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) error {
	return withLabels(ctx, s.store, tenant, func(tx Tx) error { return relabel(ctx, tx, tenant, ids) })
}

// withLabels runs fn in a transaction that may relabel.
func withLabels(ctx context.Context, store Store, tenant catalog.Tenant, fn func(Tx) error) error {
	return store.Write(ctx, tenant, func(tx Tx) error {
		if err := tx.LockLabels(ctx, tenant); err != nil {
			return err
		}
		return fn(tx)
	})
}

// savedAtOnce bounds how many labels are in memory twice.
const savedAtOnce = 10_000

func relabel(ctx context.Context, tx Tx, tenant catalog.Tenant, ids []catalog.DatasetID) error {
	changes, err := inherit.Update(ctx, &labeller{tx: tx, tenant: tenant}, ids)
	if err != nil {
		return err
	}
	for part := range slices.Chunk(changes, savedAtOnce) {
		if err := tx.SaveHeld(ctx, tenant, part); err != nil {
			return err
		}
	}
	return nil
}

func relabelSharers(ctx context.Context, tx Tx, tenant catalog.Tenant, id catalog.DatasetID) error {
	sharers, err := tx.Sharers(ctx, tenant, id)
	if err != nil {
		return err
	}
	return relabel(ctx, tx, tenant, sharers)
}

// labeller implements inherit.Store.
type labeller struct {
	tx     Tx
	tenant catalog.Tenant
}

func (l *labeller) Held(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID]inherit.Labels, error) {
	return l.tx.Held(ctx, l.tenant, ids)
}

func (l *labeller) EdgesInto(ctx context.Context, ids []catalog.DatasetID) ([]inherit.Edge, error) {
	return l.tx.EdgesInto(ctx, l.tenant, ids)
}

func (l *labeller) EdgesFrom(ctx context.Context, ids []catalog.DatasetID) ([]inherit.Edge, error) {
	return l.tx.EdgesFrom(ctx, l.tenant, ids)
}

func (l *labeller) Stops(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID][]inherit.Slot, error) {
	return l.ruled(ctx, ids, Stopped)
}

func (l *labeller) ruled(ctx context.Context, ids []catalog.DatasetID, kind RulingKind) (map[catalog.DatasetID][]inherit.Slot, error) {
	all, err := l.tx.Rulings(ctx, l.tenant, ids)
	return lo.MapValues(all, func(rulings []Ruling, _ catalog.DatasetID) []inherit.Slot {
		return lo.FilterMap(rulings, func(r Ruling, _ int) (inherit.Slot, bool) {
			return inherit.Slot{Column: r.Key, Classification: r.Classification}, r.Kind == kind
		})
	}), err
}

// Own lays what people set over the detections that nobody has rejected.
func (l *labeller) Own(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID]inherit.Labels, error) {
	found, err := l.tx.Datasets(ctx, l.tenant, ids)
	if err != nil {
		return nil, err
	}
	// An id that an alias has folded away holds nothing.
	datasets := lo.Values(lo.PickBy(found, func(id catalog.DatasetID, d catalog.Dataset) bool { return id == d.ID }))
	own, err := l.detect(ctx, datasets)
	if err != nil {
		return nil, err
	}
	rejected, err := l.ruled(ctx, ids, Rejected)
	if err != nil {
		return nil, err
	}
	labels, err := l.tx.SetLabels(ctx, l.tenant, ids)
	if err != nil {
		return nil, err
	}
	for _, d := range datasets {
		for _, slot := range rejected[d.ID] {
			delete(own[d.ID], slot)
		}
		for _, label := range labels[d.ID] {
			slot := inherit.Slot{Column: d.Platform.ColumnKey(label.Column), Classification: label.Classification}
			if slot.Column != "" && !own[d.ID][slot].Confirmed {
				own[d.ID][slot] = inherit.Label{Confirmed: true, Author: label.Author}
			}
		}
	}
	return own, nil
}

// detect returns, for each dataset, what its schema and its samples suggest. Values weigh more than a name.
func (l *labeller) detect(ctx context.Context, datasets []catalog.Dataset) (map[catalog.DatasetID]inherit.Labels, error) {
	detected := lo.SliceToMap(datasets, func(d catalog.Dataset) (catalog.DatasetID, inherit.Labels) { return d.ID, inherit.Labels{} })
	classifications, err := l.tx.AllClassifications(ctx, l.tenant)
	if err != nil {
		return nil, err
	}
	rules, err := detect.Compile(rulesOf(classifications))
	if err != nil || len(rules) == 0 {
		return detected, err
	}
	schemas, err := l.tx.Schemas(ctx, l.tenant, lo.Uniq(lo.Map(datasets, func(d catalog.Dataset, _ int) catalog.Digest { return d.Schema })))
	if err != nil {
		return nil, err
	}
	sampled, err := l.tx.Findings(ctx, l.tenant, lo.Keys(detected))
	if err != nil {
		return nil, err
	}
	named := lo.MapValues(schemas, func(columns []catalog.Column, _ catalog.Digest) (findings []Finding) {
		for _, column := range columns {
			findings = appendFindings(findings, column.Name, rules.Column(column))
		}
		return findings
	})
	for _, d := range datasets {
		for _, findings := range [][]Finding{named[d.Schema], sampled[d.ID]} {
			for _, f := range findings {
				slot := inherit.Slot{Column: d.Platform.ColumnKey(f.Column), Classification: f.Classification}
				detected[d.ID][slot] = inherit.Label{Evidence: f.Evidence}
			}
		}
	}
	return detected, nil
}

func appendFindings(findings []Finding, column string, found detect.Findings) []Finding {
	for id, evidence := range found {
		findings = append(findings, Finding{column, id, evidence})
	}
	return findings
}
