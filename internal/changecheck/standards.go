package changecheck

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// feeding is a statement of the files that fills one table from another.
type feeding struct {
	from *table
	at   Place
}

// noteFeedings gives the tables that a statement of the files writes what it reads for them. A new name moves no rows,
// but takes over what was read for the old one.
func (s step) noteFeedings() {
	renames := lo.Filter(s.Changes, func(c sqllineage.Change, _ int) bool { return c.NewName != "" })
	for _, rename := range renames {
		from, to := s.table(rename.Table), s.table(rename.NewName)
		to.fed, from.fed = from.fed, nil
	}
	if len(renames) > 0 {
		return
	}
	for _, output := range s.Outputs {
		to := s.table(output.Table)
		for _, source := range output.Sources {
			to.fed = append(to.fed, feeding{s.table(source.Table), s.at})
		}
	}
}

// inspection holds the tables that the files make, alter or fill to the standards.
type inspection struct {
	*standards.Judge

	tenant    catalog.Tenant
	commented map[*table]bool
	links     map[catalog.DatasetID][]standards.FieldLink
	reads     map[catalog.DatasetID][]standards.Read
	rules     []ownership.Rule
}

// violations returns those that the files would add. One that the catalog already has is not theirs.
func (c *check) violations(ctx context.Context) (all []Violation, err error) {
	tables := lo.Filter(c.tables.all, func(t *table, _ int) bool {
		dropped := t.touched() && !t.after.exists
		return t.isShaped() || len(t.fed) > 0 && !dropped
	})
	if len(tables) == 0 {
		return nil, nil
	}
	i := inspection{tenant: c.tenant, commented: map[*table]bool{}}
	if i.Judge, err = standards.ReadJudge(ctx, c.Standards, c.tenant); err != nil || i.IsEmpty() {
		return nil, err
	}
	stored := lo.Compact(lo.Uniq(lo.Map(tables, func(t *table, _ int) catalog.DatasetID { return t.predecessor().Dataset })))
	if i.links, err = c.Standards.FieldLinks(ctx, c.tenant, stored); err != nil {
		return nil, err
	}
	if i.reads, err = c.Standards.Reads(ctx, c.tenant, stored); err != nil {
		return nil, err
	}
	if i.rules, err = c.Standards.OwnershipRules(ctx, c.tenant); err != nil {
		return nil, err
	}
	for _, f := range c.files {
		for name := range f.program.commented {
			i.commented[f.program.table(name)] = true
		}
	}
	all = lo.FlatMap(tables, func(t *table, _ int) []Violation { return i.added(t) })
	order := lo.AssociateI(c.files, func(f *file, i int) (string, int) { return f.Path, i })
	slices.SortStableFunc(all, func(a, b Violation) int { return cmp.Or(order[a.File]-order[b.File], a.Line-b.Line) })
	return all, nil
}

// isShaped reports whether a file defines or alters the table, and leaves it there.
func (t *table) isShaped() bool { return t.after.exists && t.placeOf(wholeTable).File != "" }

// predecessor returns the catalog's table that it carries on. One that the files build and then swap in takes the place
// of the one that had its name.
func (t *table) predecessor() *table { return lo.Ternary(t.origin.before.exists, t.origin, t) }

// added judges a table as the catalog has it and as the files leave it, and returns the difference.
func (i inspection) added(t *table) (all []Violation) {
	known := lo.Keyify(lo.Map(i.Judge.Judge(i.before(t)).Findings, func(f standards.Finding, _ int) standards.Breach { return f.Breach }))
	if t.predecessor() != t {
		delete(known, standards.Breach{Kind: standards.TableName}) // A new name is to be a good one.
	}
	fedAt := map[catalog.DatasetID]Place{}
	for _, f := range slices.Backward(t.fed) {
		fedAt[i.idOf(f.from.origin)] = f.at
	}
	for _, f := range i.Judge.Judge(i.after(t)).Findings {
		v := Violation{Place: t.placeOf(f.Column), Kind: f.Kind, Severity: f.Severity, Message: f.Message, Table: t.Table, Column: f.Column}
		switch {
		case lo.HasKey(known, f.Breach):
			continue
		case f.Kind == standards.ForbiddenRead:
			v.Place = fedAt[f.Input]
		case !t.isShaped():
			continue
		case f.Column == wholeTable:
			v.Place = t.at
		}
		if advice := beyondSQL(t, f.Kind); advice != "" {
			v.Severity, v.Message = standards.Warning, v.Message+": "+advice
		}
		v.Place = cmp.Or(v.Place, t.placeOf(wholeTable))
		all = append(all, v)
	}
	return all
}

// beyondSQL says what to do about a violation that the files may have no way to mend, or returns "".
func beyondSQL(t *table, kind standards.Kind) string {
	switch {
	case kind == standards.MissingOwner:
		return "add an ownership rule, or assign one once it exists"
	case kind == standards.MissingClassification:
		return "classify it once it exists, unless it inherits a label"
	case t.after.view && (kind == standards.MissingDescription || kind == standards.MissingColumnDescription):
		return "write one once the view exists"
	default:
		return ""
	}
}

// before returns the catalog's table under its old name, or a subject without findings for a new one.
func (i inspection) before(t *table) *standards.Subject {
	origin := t.predecessor()
	if !origin.before.exists {
		return &standards.Subject{}
	}
	s := i.Subject(origin.source, origin.Name)
	s.Columns = lo.Map(origin.before.columns, func(c sqllineage.Column, _ int) standards.Column {
		return standards.Column{Name: c.Name, Type: c.Type, Described: true}
	})
	s.Link(i.links[origin.Dataset])
	s.Reads = i.reads[origin.Dataset]
	return &s
}

// after takes what the catalog has for owned, described and classified, as the files take none of that away.
func (i inspection) after(t *table) *standards.Subject {
	origin := t.predecessor()
	s, exists := i.Subject(t.source, t.Name), origin.before.exists
	candidate := ownership.NewCandidate(s.Source.Name, t.platform, t.Name)
	s.Owned = exists || slices.ContainsFunc(i.rules, func(r ownership.Rule) bool { return r.Fits(candidate) })
	s.Described, s.Classified = exists || i.commented[t] || i.commented[t.origin], exists
	s.Columns = lo.Map(t.after.columns, func(c sqllineage.Column, _ int) standards.Column {
		kept := origin.has(origin.before, t.formerKey(t.key(c.Name)))
		return standards.Column{Name: c.Name, Type: c.Type, Described: kept || strings.TrimSpace(c.Comment) != ""}
	})
	s.Link(lo.Map(i.links[origin.Dataset], func(l standards.FieldLink, _ int) standards.FieldLink {
		return standards.FieldLink{Column: t.successor(t.key(l.Column)), Field: l.Field}
	}))
	s.Reads = lo.Map(t.fed, func(f feeding, _ int) standards.Read {
		return standards.Read{Input: i.idOf(f.from.origin), Source: f.from.source, Name: f.from.Name}
	})
	return &s
}

// idOf tells apart tables that the catalog may not have.
func (i inspection) idOf(t *table) catalog.DatasetID {
	return cmp.Or(t.Dataset, catalog.NewDatasetID(i.tenant, t.source.String(), t.Name))
}
