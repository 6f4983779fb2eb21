package standards

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/mistakes"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
	"github.com/headwater-catalog/headwater/internal/yamlfile"
)

// MaxFileBytes is the limit on a file of standards. It leaves room for comments and indentation.
const MaxFileBytes = 2 * MaxBytes

// Applied is what a file changes.
type Applied struct{ Layers, Fields Difference }

// Difference names the layers or the fields that a file changes.
type Difference struct{ Added, Changed, Removed []string }

// Apply replaces all of a tenant's standards with those of a YAML text, unless that has a mistake.
func (s *Service) Apply(ctx context.Context, tenant catalog.Tenant, text string, dryRun bool) (applied Applied, err error) {
	err = s.store.EditStandards(ctx, tenant, func(tx Tx) error {
		stored, err := tx.Standards(ctx, tenant)
		if err != nil {
			return err
		}
		sources, err := tx.AllSources(ctx, tenant)
		if err != nil {
			return err
		}
		terms, err := tx.AllTerms(ctx, tenant)
		if err != nil {
			return err
		}
		next, err := readFile(text, sources, terms)
		if err != nil {
			return err
		}
		if applied = stored.compare(next); dryRun {
			return nil
		}
		return tx.SaveStandards(ctx, tenant, next)
	})
	return applied, err
}

// fileReader remembers the line of each key, for the flaws that show only once all is read.
type fileReader struct {
	terms map[string]catalog.TermID // By key.
	lines map[spot]int
}

func readFile(text string, sources []catalog.Source, terms []glossary.Term) (all Standards, err error) {
	var found mistakes.List
	root, err := yamlfile.Open(text, MaxFileBytes, &found)
	if err != nil {
		return all, err
	}
	r := fileReader{lo.Associate(terms, func(t glossary.Term) (string, catalog.TermID) { return glossary.Key(t.Name), t.ID }), map[spot]int{}}
	lists := root.Mapping(keyLayers, keyFields)
	all = Standards{Layers: lo.Map(lists[keyLayers].Items(), r.layer), Fields: lo.Map(lists[keyFields].Items(), r.field)}
	if len(found) == 0 && !lists[keyLayers].IsSet() && !lists[keyFields].IsSet() {
		root.Fail("it has neither layers nor fields: to remove all standards, write `layers: []`")
	}
	// A value that could not be read would be a flaw too, so those wait for the next try.
	if err := cmp.Or(found.Err("changed"), all.checkSize()); err != nil {
		return all, err
	}
	for _, f := range all.validate(sources) {
		found.Add(r.lines[f.spot], "%v", f.err)
	}
	all.sortFields()
	return all, found.Err("changed")
}

func (r fileReader) open(n yamlfile.Node, list string, index int, keys ...string) map[string]yamlfile.Node {
	values := n.Mapping(keys...)
	for key, value := range values {
		r.lines[spot{list, index, key}] = value.Line
	}
	return values
}

func (r fileReader) layer(n yamlfile.Node, index int) Layer {
	v := r.open(n, keyLayers, index, keyName, keyDescription, keyDatasets, keyTableNames, keyColumnNames, keyReads, keyRequires, keyWarnings)
	return Layer{
		Name: v[keyName].Text(), Description: v[keyDescription].Text(), TableNames: v[keyTableNames].Text(), ColumnNames: v[keyColumnNames].Text(),
		Datasets: lo.Map(v[keyDatasets].Items(), func(item yamlfile.Node, _ int) ownership.Selector {
			s := item.Mapping("source", "database", "pattern")
			return ownership.Selector{Source: s["source"].Text(), Database: s["database"].Text(), Pattern: s["pattern"].Text()}
		}),
		Reads: v[keyReads].Texts(), Requires: constants[Requirement](v[keyRequires]), Warnings: constants[Kind](v[keyWarnings]),
	}
}

func (r fileReader) field(n yamlfile.Node, index int) Field {
	v := r.open(n, keyFields, index, keyName, keyDescription, keyType, keyValues, keyAliases, keyTerm, keyLayers, keyWarnings)
	term := v[keyTerm].Text()
	if term != "" && !lo.HasKey(r.terms, glossary.Key(term)) {
		v[keyTerm].Fail("the glossary has no term named %.80q", term)
	}
	// In a list between brackets, the comma of decimal(12, 2) starts another item.
	types := v[keyType].Texts()
	if torn, found := lo.Find(types, func(t string) bool { return strings.Count(t, "(") != strings.Count(t, ")") }); found {
		v[keyType].Fail("the type %.80q is not whole: put quotes around one that has a comma", torn)
	}
	return Field{
		Name: v[keyName].Text(), Description: v[keyDescription].Text(), Types: types, Values: v[keyValues].Texts(),
		Aliases: v[keyAliases].Texts(), TermID: r.terms[glossary.Key(term)], Layers: v[keyLayers].Texts(), Warnings: constants[Kind](v[keyWarnings]),
	}
}

var underscores = strings.NewReplacer("-", "_", " ", "_")

func constants[T ~string](n yamlfile.Node) []T {
	return lo.Map(n.Texts(), func(word string, _ int) T { return T(strings.ToUpper(underscores.Replace(word))) })
}

// compare also takes a layer for changed if it has another place among those that stay.
func (s Standards) compare(next Standards) Applied {
	layerName, fieldName := func(l Layer) string { return l.Name }, func(f Field) string { return f.Name }
	applied := Applied{differ(s.Layers, next.Layers, layerName), differ(s.Fields, next.Fields, fieldName)}
	was := lo.Filter(s.Layers, func(l Layer, _ int) bool { return next.LayerIndex(l.Name) >= 0 })
	for i, l := range lo.Filter(next.Layers, func(l Layer, _ int) bool { return s.LayerIndex(l.Name) >= 0 }) {
		if Key(l.Name) != Key(was[i].Name) && !slices.Contains(applied.Layers.Changed, l.Name) {
			applied.Layers.Changed = append(applied.Layers.Changed, l.Name)
		}
	}
	return applied
}

func differ[T any](stored, next []T, name func(T) string) (d Difference) {
	left := lo.KeyBy(stored, func(item T) string { return Key(name(item)) })
	for _, item := range next {
		switch old, exists := left[Key(name(item))]; {
		case !exists:
			d.Added = append(d.Added, name(item))
		case catalog.DigestOf(old) != catalog.DigestOf(item):
			d.Changed = append(d.Changed, name(item))
		}
		delete(left, Key(name(item)))
	}
	d.Removed = lo.FilterMap(stored, func(item T, _ int) (string, bool) { return name(item), lo.HasKey(left, Key(name(item))) })
	return d
}
