package glossary

import (
	"context"
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// tree is a whole glossary, while it is edited.
type tree struct {
	terms map[catalog.TermID]Term
	ids   map[string]catalog.TermID // By key.
}

func readTree(ctx context.Context, tx Tx, tenant catalog.Tenant) (tree, error) {
	terms, err := tx.AllTerms(ctx, tenant)
	all := tree{make(map[catalog.TermID]Term, len(terms)), make(map[string]catalog.TermID, len(terms))}
	for _, term := range terms {
		all.put(term)
	}
	return all, err
}

func (t tree) put(term Term) { t.terms[term.ID], t.ids[Key(term.Name)] = term, term.ID }

func (t tree) checkSize() error {
	if len(t.terms) > MaxTerms {
		return catalog.LimitExceeded("the glossary would have %d terms, more than the limit of %d", len(t.terms), MaxTerms)
	}
	return nil
}

// checkAncestors climbs from a term to the top.
func (t tree) checkAncestors(term Term) error {
	chain := []string{term.Name}
	for next := term.ParentID; !next.IsZero(); next = t.terms[next].ParentID {
		ancestor, exists := t.terms[next]
		switch chain = append(chain, ancestor.Name); {
		case !exists:
			return catalog.NotFound("%s does not exist", next)
		case next == term.ID:
			return catalog.Conflict("that parent would make a cycle: %s", strings.Join(chain, " → "))
		case len(chain) > MaxDepth:
			return catalog.LimitExceeded("%.80q would lie in a cycle, or more than %d levels deep", term.Name, MaxDepth)
		}
	}
	return nil
}

// checkDepths is for the terms below one that has moved.
func (t tree) checkDepths() error {
	for _, term := range t.terms {
		if err := t.checkAncestors(term); err != nil {
			return err
		}
	}
	return nil
}
