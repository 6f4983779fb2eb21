package governance

import (
	"context"
	"slices"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
	"github.com/headwater-catalog/headwater/internal/governance/inherit"
)

// The origins of a label.
const (
	Manual    Origin = "MANUAL"
	Detected  Origin = "DETECTED"
	Inherited Origin = "INHERITED"
)

// Label is a classification as applied to a dataset or one of its columns.
type Label struct {
	// Column is empty for the dataset itself. It was a key when the label was set, but an alias may have brought it
	// to another platform since: fold it before comparing.
	Column         string
	Classification Classification
	Origin         Origin
	// Confirmed is whether a person set or confirmed it, or the label that it came from. Author is that person.
	Confirmed bool
	Author    string
	SetAt     time.Time
	Evidence  detect.Evidence // Set if it was Detected.
	Start     inherit.Column  // Set if it was Inherited.
}

// isSet reports whether a person put the label where it is.
func (l Label) isSet() bool { return l.Confirmed && l.Origin != Inherited }

// Act is what one person says about one classification in one place.
type Act struct {
	Place
	Classification catalog.ClassificationID
	Author         string
}

// LabelTx reads and writes what people say about labels. A removal is given every spelling of a column.
type LabelTx interface {
	// Labels returns all that datasets show. Where a column has a classification in several ways, the best comes first.
	Labels(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]Label, error)
	// AddLabel leaves a label that exists with its author and time.
	AddLabel(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, label Label) error
	RemoveLabels(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, columns []string, id catalog.ClassificationID, origins ...Origin) error
	// Rulings returns the latest first.
	Rulings(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]Ruling, error)
	SaveRuling(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, ruling Ruling) error
	RemoveRulings(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, columns []string, id catalog.ClassificationID, kind RulingKind) error
	// Sharers returns the dataset, and all that show some of the same labels through a rename.
	Sharers(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) ([]catalog.DatasetID, error)
}

// labelEdit is an Act whose dataset and classification have been read.
type labelEdit struct {
	located

	tx             Tx
	tenant         catalog.Tenant
	classification Classification
	author         string
}

// editLabel runs edit, and carries what it changed downstream in the same transaction.
func (s *Service) editLabel(ctx context.Context, tenant catalog.Tenant, act Act, edit func(labelEdit) error) error {
	column, err := act.columnName()
	if err != nil {
		return err
	}
	return withLabels(ctx, s.store, tenant, func(tx Tx) error {
		dataset, err := openDataset(ctx, tx, tenant, act.Dataset)
		if err != nil {
			return err
		}
		classification, err := findOne(ctx, tenant, tx.Classifications, act.Classification)
		if err != nil {
			return err
		}
		if err := edit(labelEdit{locate(dataset, column), tx, tenant, classification, act.Author}); err != nil {
			return err
		}
		return relabelSharers(ctx, tx, tenant, dataset.ID)
	})
}

// labels returns the ways in which the place has the classification, the best first.
func (e labelEdit) labels(ctx context.Context) ([]Label, error) {
	all, err := e.tx.Labels(ctx, e.tenant, []catalog.DatasetID{e.dataset.ID})
	return slices.DeleteFunc(all[e.dataset.ID], func(l Label) bool { return !e.is(l.Column) || l.Classification.ID != e.classification.ID }), err
}

func (e labelEdit) add(ctx context.Context, origin Origin, evidence detect.Evidence) error {
	return e.tx.AddLabel(ctx, e.tenant, e.dataset.ID,
		Label{Column: e.key, Classification: e.classification, Origin: origin, Author: e.author, Evidence: evidence})
}

func (e labelEdit) remove(ctx context.Context, labels []Label, origins ...Origin) error {
	var spellings []string
	for _, label := range labels {
		spellings = append(spellings, label.Column)
	}
	return e.tx.RemoveLabels(ctx, e.tenant, e.dataset.ID, spellings, e.classification.ID, origins...)
}

// Classify labels a dataset or a column. A column that the dataset is known to lack is a NotFound error.
func (s *Service) Classify(ctx context.Context, tenant catalog.Tenant, act Act) error {
	return s.editLabel(ctx, tenant, act, func(e labelEdit) error {
		if err := e.checkExists(ctx, e.tx, tenant); err != nil {
			return err
		}
		return e.add(ctx, Manual, detect.Evidence{})
	})
}

// Unclassify takes back a label that a person set or confirmed, even on a column that is gone. One that is only
// detected or inherited would return at once, and is a Conflict.
func (s *Service) Unclassify(ctx context.Context, tenant catalog.Tenant, act Act) error {
	return s.editLabel(ctx, tenant, act, func(e labelEdit) error {
		labels, err := e.labels(ctx)
		switch {
		case err != nil:
			return err
		case len(labels) == 0:
			return e.checkExists(ctx, e.tx, tenant)
		case labels[0].isSet():
			return e.remove(ctx, labels, Manual, Detected)
		case labels[0].Origin == Inherited:
			return catalog.Conflict("%q inherits %q: unclassify its origin, or stop the label here", e.key, e.classification.Name)
		default:
			return catalog.Conflict("%q was detected as %q: reject the detection", e.key, e.classification.Name)
		}
	})
}
