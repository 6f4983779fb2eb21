package reorg

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// previewLife is how long a preview that nobody applies is kept.
const previewLife = 30 * 24 * time.Hour

// Service plans, applies and undoes reorganisations, each in one transaction.
type Service struct {
	store Store
}

// New returns a service that writes to store.
func New(store Store) *Service { return &Service{store: store} }

// Plan stores the preview of a request, and changes no owner.
func (s *Service) Plan(ctx context.Context, tenant catalog.Tenant, request Request, author string) (catalog.ReorganisationID, error) {
	id := catalog.ReorganisationID(catalog.NewDigest(rand.Text()))
	ctx, note := audit.Noting(ctx)
	return id, s.store.Write(ctx, tenant, func(tx Tx) error {
		d, err := newDraft(ctx, tx, tenant, request)
		if err != nil {
			return err
		}
		if err := tx.Discard(ctx, tenant, id, tx.Now().Add(-previewLife)); err != nil {
			return err
		}
		if err := tx.SaveMoves(ctx, tenant, id, d.moves); err != nil {
			return err
		}
		r := Reorganisation{ID: id, State: Planned, Request: request, Preview: d.preview, Planned: Step{author, tx.Now()}}
		note.Details = r.details()
		return tx.SaveReorganisation(ctx, tenant, r)
	})
}

// Apply does what a preview shows. If the request would now do anything else, that is a Conflict. Applying it again
// changes nothing.
func (s *Service) Apply(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID, author string) error {
	return s.edit(ctx, tenant, id, func(tx Tx, r Reorganisation, note *audit.Note) error {
		switch r.State {
		case Applied:
			return nil
		case Undone:
			return catalog.Conflict("this reorganisation has been undone: plan it again")
		}
		d, err := newDraft(ctx, tx, tenant, r.Request)
		if catalog.CodeOf(err) != catalog.CodeInternal {
			return catalog.Conflict("things have changed since the preview: %v", err)
		} else if err != nil {
			return err
		}
		if what := r.Preview.differsFrom(d.preview); what != "" {
			return catalog.Conflict("%s changed since the preview, so nothing was applied: plan it again", what)
		}
		if err := tx.SaveOwners(ctx, tenant, d.editedOwners()); err != nil {
			return err
		}
		if err := tx.SaveRules(ctx, tenant, d.rules); err != nil {
			return err
		}
		if note.Datasets, err = tx.ApplyMoves(ctx, tenant, r); err != nil {
			return err
		}
		r.State, r.Applied = Applied, &Step{author, tx.Now()}
		return tx.SaveReorganisation(ctx, tenant, r)
	})
}

func (p Preview) differsFrom(other Preview) string {
	switch {
	case catalog.DigestOf(p.Owners) != catalog.DigestOf(other.Owners):
		return "the teams or their members have"
	case catalog.DigestOf(p.Rules) != catalog.DigestOf(other.Rules):
		return "the rules have"
	case p.Digest != other.Digest:
		return "the assets or their owners have"
	}
	return ""
}

// Discard deletes a preview. A reorganisation that was applied stays on record.
func (s *Service) Discard(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID) error {
	return s.edit(ctx, tenant, id, func(tx Tx, r Reorganisation, _ *audit.Note) error {
		if r.State != Planned {
			return catalog.Conflict("this reorganisation has been applied, so it stays on record")
		}
		return tx.Discard(ctx, tenant, id, time.Time{})
	})
}

// edit runs alone, so no asset, owner or rule changes between what it reads and what it writes.
func (s *Service) edit(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID, edit func(Tx, Reorganisation, *audit.Note) error) error {
	ctx, note := audit.Noting(ctx)
	return s.store.WriteAlone(ctx, tenant, func(tx Tx) error {
		found, err := tx.Reorganisations(ctx, tenant, []catalog.ReorganisationID{id})
		if err != nil {
			return err
		}
		r, exists := found[id]
		if !exists {
			return catalog.NotFound("%s does not exist", id)
		}
		note.Details = r.details()
		return edit(tx, r, note)
	})
}

// details describes it for the audit log.
func (r Reorganisation) details() map[string]string {
	return map[string]string{
		"reorganisation": r.ID.String(), "ownerships": strconv.Itoa(r.Preview.Moves),
		"reorganisation" + audit.NameSuffix: fmt.Sprintf("%s %s → %s", r.Request.Kind, strings.Join(r.Preview.Subjects, ", "), cmp.Or(strings.Join(r.Preview.Targets, ", "), "(top)")),
	}
}
