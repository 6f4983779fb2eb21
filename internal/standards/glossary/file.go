package glossary

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/csvfile"
	"github.com/headwater-catalog/headwater/internal/mistakes"
	"github.com/headwater-catalog/headwater/internal/sheet"
)

// MaxFileBytes is the limit on a file of terms.
const MaxFileBytes = 8 << 20

// column is what the cells below one heading hold.
type column string

const (
	columnTerm       column = "term"
	columnDefinition column = "definition"
	columnSynonyms   column = "synonyms"
	columnParent     column = "parent"
	columnSteward    column = "steward"
)

var layout = csvfile.Layout[column]{
	Required: [2]column{columnTerm, columnDefinition},
	Spellings: map[column][]string{
		columnTerm:       {"term", "name", "termname", "businessterm", "glossaryterm", "术语", "名称", "术语名称", "业务术语"},
		columnDefinition: {"definition", "description", "meaning", "businessdefinition", "定义", "描述", "业务定义"},
		columnSynonyms:   {"synonyms", "synonym", "aliases", "alsoknownas", "同义词", "别名"},
		columnParent:     {"parent", "parentterm", "parentname", "broaderterm", "上级", "上级术语"},
		columnSteward:    {"steward", "datasteward", "owner", "负责人", "数据管家"},
	},
}

// Import is what a file changes.
type Import struct {
	Added, Changed []string
	Unchanged      int
	IgnoredColumns []string
}

// Import adds and updates the terms of a CSV text, all or none. What a file has no column for stays as it is, and an
// empty cell clears it.
func (s *Service) Import(ctx context.Context, tenant catalog.Tenant, text string, dryRun bool) (result Import, err error) {
	rows, ignored, err := readRows(text)
	if err != nil {
		return result, err
	}
	err = s.store.EditGlossary(ctx, tenant, func(tx Tx) error {
		all, err := readTree(ctx, tx, tenant)
		if err != nil {
			return err
		}
		stored := lo.Assign(all.terms)
		terms, err := all.take(ctx, tx, tenant, rows)
		if err != nil {
			return err
		}
		terms = lo.Reject(terms, func(t Term, _ int) bool { return t.equal(stored[t.ID]) })
		result = Import{Unchanged: len(rows) - len(terms), IgnoredColumns: ignored}
		for _, term := range terms {
			list := lo.Ternary(lo.HasKey(stored, term.ID), &result.Changed, &result.Added)
			*list = append(*list, term.Name)
		}
		if dryRun {
			return nil
		}
		return tx.SaveTerms(ctx, tenant, terms)
	})
	return result, err
}

type row struct{ csvfile.Row[column] }

func (r row) text(c column) string { return sheet.Unguard(r.Get(c)) }

func readRows(text string) (rows []row, ignored []string, err error) {
	if len(text) > MaxFileBytes {
		return nil, nil, catalog.LimitExceeded("the file has more than the limit of %d MiB", MaxFileBytes>>20)
	}
	file, err := layout.Open(text)
	if err != nil {
		return nil, nil, catalog.Invalid("the file cannot be read: %v", err)
	}
	for r := range file.Rows() {
		if rows = append(rows, row{r}); len(rows) > MaxTerms {
			return nil, nil, catalog.LimitExceeded("the file has more than the limit of %d rows", MaxTerms)
		}
	}
	if len(rows) == 0 {
		return nil, nil, catalog.Invalid("the file has a header, but no rows")
	}
	return rows, file.Ignored, nil
}

// take puts the rows' terms into the tree, and returns them. It fails with every row that is wrong.
func (t tree) take(ctx context.Context, tx Tx, tenant catalog.Tenant, rows []row) (terms []Term, err error) {
	stewardOf := func(r row, _ int) catalog.OwnerID { return catalog.NewOwnerID(tenant, tidy(r.text(columnSteward))) }
	owners, err := tx.Owners(ctx, tenant, lo.Uniq(lo.Map(rows, stewardOf)))
	if err != nil {
		return nil, err
	}
	for _, r := range rows { // First, so that a parent may come after its children.
		if key := Key(r.text(columnTerm)); key != "" && !lo.HasKey(t.ids, key) {
			t.ids[key] = catalog.NewTermID(tenant)
			t.terms[t.ids[key]] = Term{ID: t.ids[key], Name: r.text(columnTerm)}
		}
	}
	var problems mistakes.List
	lines := map[catalog.TermID]int{}
	for _, r := range rows {
		term, err := t.read(r, owners[stewardOf(r, 0)].ID)
		switch {
		case err != nil:
			problems.Add(r.Line, "%v", err)
		case lines[term.ID] > 0:
			problems.Add(r.Line, "line %d already has %.80q", lines[term.ID], term.Name)
		default:
			t.put(term)
			terms, lines[term.ID] = append(terms, term), r.Line
		}
	}
	for _, term := range terms {
		if err := t.checkAncestors(term); err != nil {
			problems.Add(lines[term.ID], "%v", err)
		}
	}
	return terms, cmp.Or(problems.Err("imported"), t.checkSize(), t.checkDepths())
}

// read returns a term as a row leaves it. The steward is zero unless the row names an owner that exists.
func (t tree) read(r row, steward catalog.OwnerID) (Term, error) {
	name, definition, synonyms := r.text(columnTerm), r.text(columnDefinition), r.text(columnSynonyms)
	parent := t.ids[Key(r.text(columnParent))]
	switch {
	case r.Damage != nil:
		return Term{}, r.Damage
	case strings.ContainsRune(name+definition+synonyms+r.text(columnParent)+r.text(columnSteward), unicode.ReplacementChar):
		// JSON carries only UTF-8, so a client has put this in place of what was not.
		return Term{}, csvfile.ErrNotUTF8
	case parent.IsZero() && r.text(columnParent) != "":
		return Term{}, fmt.Errorf("the parent of %.80q is %.80q, which is neither in the file nor in the glossary", name, r.text(columnParent))
	case steward.IsZero() && r.text(columnSteward) != "":
		return Term{}, fmt.Errorf("the steward of %.80q is %.80q, and no owner has that name", name, r.text(columnSteward))
	}
	listed := strings.FieldsFunc(synonyms, func(c rune) bool { return strings.ContainsRune(synonymSeparators, c) })
	return Change{
		Name: name, Definition: &definition, Synonyms: lo.Ternary(r.Has(columnSynonyms), &listed, nil),
		Parent: lo.Ternary(r.Has(columnParent), &parent, nil), Steward: lo.Ternary(r.Has(columnSteward), &steward, nil),
	}.applyTo(t.terms[t.ids[Key(name)]])
}

// Export returns all terms as a CSV text whose import changes nothing.
func (s *Service) Export(ctx context.Context, tenant catalog.Tenant) (string, error) {
	terms, err := s.store.AllTerms(ctx, tenant)
	if err != nil {
		return "", err
	}
	stewards, err := s.store.Owners(ctx, tenant, lo.Uniq(lo.Map(terms, func(t Term, _ int) catalog.OwnerID { return t.StewardID })))
	byID := lo.KeyBy(terms, func(t Term) catalog.TermID { return t.ID })
	text := []byte("term,definition,synonyms,parent,steward\n")
	for _, t := range terms {
		for _, cell := range []string{t.Name, t.Definition, strings.Join(t.Synonyms, "; "), byID[t.ParentID].Name, stewards[t.StewardID].Name} {
			if cell != "" {
				text = sheet.AppendText(text, []byte(cell))
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	return string(text), err
}
