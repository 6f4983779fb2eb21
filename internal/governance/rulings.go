package governance

import (
	"context"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance/inherit"
)

// RulingKind is what a ruling keeps from a column.
type RulingKind string

// The kinds of ruling. Neither does the other's job: a column that does not look sensitive may still be a copy.
const (
	Rejected RulingKind = "REJECTED" // It is not detected.
	Stopped  RulingKind = "STOPPED"  // It is not inherited.
)

// Ruling is a steward's standing word on one classification of one column.
type Ruling struct {
	Column         string // As stored; see Label.Column.
	Key            string // Column, folded as the dataset's platform now does.
	Classification catalog.ClassificationID
	Kind           RulingKind
	Reason, Author string
	SetAt          time.Time
}

// ConfirmDetection makes a detection a label that stays whatever happens to the rule or the schema. It overturns a
// rejection. A column that nothing detects is a NotFound error.
func (s *Service) ConfirmDetection(ctx context.Context, tenant catalog.Tenant, act Act) error {
	return s.editLabel(ctx, tenant, act, func(e labelEdit) error {
		detections, err := (&labeller{tx: e.tx, tenant: tenant}).detect(ctx, []catalog.Dataset{e.dataset})
		if err != nil {
			return err
		}
		detection, found := detections[e.dataset.ID][inherit.Slot{Column: e.key, Classification: e.classification.ID}]
		if !found {
			labels, err := e.labels(ctx)
			if err != nil || lo.SomeBy(labels, func(l Label) bool { return l.isSet() && l.Origin == Detected }) {
				return err
			}
			return catalog.NotFound("%q is not detected as %q: classify it instead", e.key, e.classification.Name)
		}
		if err := e.withdraw(ctx, Rejected); err != nil {
			return err
		}
		return e.add(ctx, Detected, detection.Evidence)
	})
}

// RejectDetection keeps a column from being detected as a classification, now and later. It overturns a confirmation.
func (s *Service) RejectDetection(ctx context.Context, tenant catalog.Tenant, act Act, reason string) error {
	return s.editLabel(ctx, tenant, act, func(e labelEdit) error {
		labels, err := e.rule(ctx, Rejected, reason)
		if err != nil {
			return err
		}
		return e.remove(ctx, labels, Detected)
	})
}

// StopLabel keeps a column from inheriting a classification, and so from passing it on.
func (s *Service) StopLabel(ctx context.Context, tenant catalog.Tenant, act Act, reason string) error {
	if strings.TrimSpace(reason) == "" {
		return catalog.Invalid("the reason is empty: say why the column's values are no longer sensitive")
	}
	return s.editLabel(ctx, tenant, act, func(e labelEdit) error {
		_, err := e.rule(ctx, Stopped, reason)
		return err
	})
}

// ResumeLabel takes StopLabel back.
func (s *Service) ResumeLabel(ctx context.Context, tenant catalog.Tenant, act Act) error {
	return s.editLabel(ctx, tenant, act, func(e labelEdit) error { return e.withdraw(ctx, Stopped) })
}

// rule saves a ruling, and returns the labels that it concerns. While there are some, the column may be gone.
func (e labelEdit) rule(ctx context.Context, kind RulingKind, reason string) ([]Label, error) {
	if err := catalog.CheckText("the reason", reason); err != nil {
		return nil, err
	}
	labels, err := e.labels(ctx)
	if err == nil && len(labels) == 0 {
		err = e.checkExists(ctx, e.tx, e.tenant)
	}
	if err != nil {
		return nil, err
	}
	return labels, e.tx.SaveRuling(ctx, e.tenant, e.dataset.ID,
		Ruling{Column: e.key, Classification: e.classification.ID, Kind: kind, Reason: reason, Author: e.author})
}

func (e labelEdit) withdraw(ctx context.Context, kind RulingKind) error {
	all, err := e.tx.Rulings(ctx, e.tenant, []catalog.DatasetID{e.dataset.ID})
	if err != nil {
		return err
	}
	spellings := lo.FilterMap(all[e.dataset.ID], func(r Ruling, _ int) (string, bool) { return r.Column, r.Key == e.key })
	return e.tx.RemoveRulings(ctx, e.tenant, e.dataset.ID, spellings, e.classification.ID, kind)
}
