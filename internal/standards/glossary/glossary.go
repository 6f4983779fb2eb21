// Package glossary keeps a tenant's business terms, and which columns hold what they mean.
package glossary

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"
	"golang.org/x/text/unicode/norm"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// Limits on a glossary.
const (
	MaxTerms           = 10_000
	MaxDefinitionBytes = 10_000
	MaxSynonyms        = 50
	MaxDepth           = 20
)

// synonymSeparators are what people put between the synonyms of one cell, so no synonym has one.
const synonymSeparators = ",;|\n，；、"

// Term is a word of the business, and what it means.
type Term struct {
	ID         catalog.TermID
	Name       string
	Definition string
	Synonyms   []string
	ParentID   catalog.TermID  // Zero at the top.
	StewardID  catalog.OwnerID // Zero for none.
}

// Key returns the form in which two names of one term are equal, whatever their letter case, width and spaces.
func Key(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), " "))
}

// tidy keeps an accent that was typed in another way from counting as a change.
func tidy(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

// Link says that a column holds what a term means.
type Link struct {
	Column string
	Term   catalog.TermID
}

// Store keeps glossaries.
type Store interface {
	// AllTerms returns them by name.
	AllTerms(context.Context, catalog.Tenant) ([]Term, error)
	Owners(context.Context, catalog.Tenant, []catalog.OwnerID) (map[catalog.OwnerID]governance.Owner, error)
	// EditGlossary runs fn in a transaction. A tenant's edits of its glossary and of its standards take turns.
	EditGlossary(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
}

// Tx is one edit. Its writes have search follow the datasets that they bear on.
type Tx interface {
	governance.ColumnReader

	AllTerms(context.Context, catalog.Tenant) ([]Term, error)
	Terms(context.Context, catalog.Tenant, []catalog.TermID) (map[catalog.TermID]Term, error)
	Owners(context.Context, catalog.Tenant, []catalog.OwnerID) (map[catalog.OwnerID]governance.Owner, error)
	// FieldsOf names the standard fields that stand for a term.
	FieldsOf(context.Context, catalog.Tenant, catalog.TermID) ([]string, error)
	SaveTerms(context.Context, catalog.Tenant, []Term) error
	DeleteTerm(context.Context, catalog.Tenant, catalog.TermID) error
	AddLink(context.Context, catalog.Tenant, catalog.Dataset, Link) error
	RemoveLink(context.Context, catalog.Tenant, catalog.Dataset, Link) error
}

// Service edits glossaries.
type Service struct{ store Store }

// New returns a service on store.
func New(store Store) *Service { return &Service{store} }

// Change creates or updates a term. A nil field keeps its value, and a zero one clears it.
type Change struct {
	ID         catalog.TermID // Zero for the term that has the name, or else a new one.
	Name       string
	Definition *string
	Synonyms   *[]string
	Parent     *catalog.TermID
	Steward    *catalog.OwnerID
}

// Set makes a change, and returns the term's id.
func (s *Service) Set(ctx context.Context, tenant catalog.Tenant, change Change) (id catalog.TermID, err error) {
	err = s.store.EditGlossary(ctx, tenant, func(tx Tx) error {
		all, err := readTree(ctx, tx, tenant)
		if err != nil {
			return err
		}
		namesake := all.ids[Key(change.Name)]
		id = cmp.Or(change.ID, namesake, catalog.NewTermID(tenant))
		switch {
		case !change.ID.IsZero() && !lo.HasKey(all.terms, id):
			return catalog.NotFound("%s does not exist", id)
		case !namesake.IsZero() && namesake != id:
			return catalog.Conflict("another term is named %q", all.terms[namesake].Name)
		}
		term, err := change.applyTo(all.terms[id])
		if err != nil {
			return err
		}
		term.ID = id
		all.put(term)
		if err := cmp.Or(all.checkSize(), all.checkAncestors(term), all.checkDepths()); err != nil {
			return err
		}
		stewards, err := tx.Owners(ctx, tenant, []catalog.OwnerID{term.StewardID})
		if err == nil && !term.StewardID.IsZero() && len(stewards) == 0 {
			err = catalog.NotFound("%s does not exist", term.StewardID)
		}
		if err != nil {
			return err
		}
		return tx.SaveTerms(ctx, tenant, []Term{term})
	})
	return id, err
}

// applyTo returns a term as the change leaves it, or why its texts cannot be stored.
func (c Change) applyTo(t Term) (Term, error) {
	t.Name, t.Definition = tidy(c.Name), tidy(strings.ReplaceAll(lo.FromPtrOr(c.Definition, t.Definition), "\r\n", "\n"))
	t.ParentID, t.StewardID = lo.FromPtrOr(c.Parent, t.ParentID), lo.FromPtrOr(c.Steward, t.StewardID)
	t.Synonyms = lo.UniqBy(lo.Compact(lo.Map(lo.FromPtrOr(c.Synonyms, t.Synonyms), func(s string, _ int) string { return tidy(s) })), Key)
	switch {
	case strings.ContainsAny(t.Name, "\r\n"):
		return t, catalog.Invalid("a term's name is one line, and %.80q is not", t.Name)
	case t.Name != "" && !strings.ContainsFunc(t.Name, isLetterOrDigit):
		return t, catalog.Invalid("a term's name has a letter or a digit, and %.80q has none", t.Name)
	case len(t.Definition) > MaxDefinitionBytes:
		return t, catalog.LimitExceeded("the definition of %.80q has %d bytes, more than the limit of %d", t.Name, len(t.Definition), MaxDefinitionBytes)
	case len(t.Synonyms) > MaxSynonyms:
		return t, catalog.LimitExceeded("%.80q has %d synonyms, more than the limit of %d", t.Name, len(t.Synonyms), MaxSynonyms)
	}
	for _, synonym := range t.Synonyms {
		if strings.ContainsAny(synonym, synonymSeparators) {
			return t, catalog.Invalid("the synonym %.80q has a comma, a semicolon or a bar: give each on its own", synonym)
		}
		if err := catalog.CheckName("a synonym", synonym); err != nil {
			return t, err
		}
	}
	return t, cmp.Or(catalog.CheckName("a term's name", t.Name), catalog.CheckName("a term's name", Key(t.Name)), catalog.CheckStorable("a definition", t.Definition))
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (t Term) equal(other Term) bool {
	return t.Name == other.Name && t.Definition == other.Definition && slices.Equal(t.Synonyms, other.Synonyms) &&
		t.ParentID == other.ParentID && t.StewardID == other.StewardID
}

// Remove removes a term with its links. One that has terms below it, or a standard field, is a Conflict.
func (s *Service) Remove(ctx context.Context, tenant catalog.Tenant, id catalog.TermID) error {
	return s.store.EditGlossary(ctx, tenant, func(tx Tx) error {
		all, err := readTree(ctx, tx, tenant)
		if err != nil {
			return err
		}
		fields, err := tx.FieldsOf(ctx, tenant, id)
		switch children := lo.CountBy(lo.Values(all.terms), func(t Term) bool { return t.ParentID == id }); {
		case err != nil:
			return err
		case !lo.HasKey(all.terms, id):
			return catalog.NotFound("%s does not exist", id)
		case children > 0:
			return catalog.Conflict("%q is still the parent of %s: change that first", all.terms[id].Name, governance.Count(children, "term"))
		case len(fields) > 0:
			return catalog.Conflict("the standard field %q still stands for %q: change that first", fields[0], all.terms[id].Name)
		}
		return tx.DeleteTerm(ctx, tenant, id)
	})
}

// Link links a column to a term.
func (s *Service) Link(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, link Link) error {
	return s.editLink(ctx, tenant, dataset, link, Tx.AddLink)
}

// Unlink takes a link away, if there is one.
func (s *Service) Unlink(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, link Link) error {
	return s.editLink(ctx, tenant, dataset, link, Tx.RemoveLink)
}

func (s *Service) editLink(
	ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, link Link,
	edit func(Tx, context.Context, catalog.Tenant, catalog.Dataset, Link) error,
) error {
	return s.store.EditGlossary(ctx, tenant, func(tx Tx) error {
		dataset, key, err := governance.FindColumn(ctx, tx, tenant, id, link.Column)
		if err != nil {
			return err
		}
		terms, err := tx.Terms(ctx, tenant, []catalog.TermID{link.Term})
		if err != nil || len(terms) == 0 {
			return cmp.Or(err, catalog.NotFound("%s does not exist", link.Term))
		}
		return edit(tx, ctx, tenant, dataset, Link{Column: key, Term: link.Term})
	})
}
