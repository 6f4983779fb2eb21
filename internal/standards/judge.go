package standards

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changecheck/sqltype"
)

// Subject is what a Judge sees of a dataset. Judge.Subject makes one, and the caller fills in the facts.
type Subject struct {
	Source catalog.Source
	Name   string

	Owned, Described, Classified bool
	Columns                      []Column
	Reads                        []Read

	layer *layer // Nil if it is in none.
}

// Column is one of a subject's own, and no field nested in one.
type Column struct {
	Name, Type string // An empty type is not known, and is not judged.
	Described  bool
	Link       string // The name of the field that a person has linked it to.
}

// FieldLink is a person's word that a column is a standard field.
type FieldLink struct{ Column, Field string }

// Read says that a task feeds a subject from another dataset.
type Read struct {
	Input  catalog.DatasetID
	Source catalog.SourceID
	Name   string
	Task   catalog.TaskID // Zero for none.
}

// Layer returns the name of the subject's layer, or "".
func (s *Subject) Layer() string {
	if s.layer == nil {
		return ""
	}
	return s.layer.Name
}

// Link gives the subject's columns the fields that people have linked them to.
func (s *Subject) Link(links []FieldLink) {
	key := s.Source.Platform.ColumnKey
	fields := lo.Associate(links, func(l FieldLink) (string, string) { return key(l.Column), l.Field })
	for i, c := range s.Columns {
		s.Columns[i].Link = fields[key(c.Name)]
	}
}

// Needs reports whether a fact bears on the subject, which otherwise need not be read.
func (s *Subject) Needs(r Requirement) bool {
	return s.layer != nil && slices.Contains(s.layer.Requires, r)
}

// NeedsReads is the same for its reads.
func (s *Subject) NeedsReads() bool { return s.layer != nil && s.layer.Reads != nil }

// Standing is all that a Judge says of a subject.
type Standing struct {
	Fields   []FieldColumn
	Findings []Finding
}

// FieldColumn is a column that is a standard field.
type FieldColumn struct {
	Column string // Its key.
	Field  *Field
}

// Breach tells a subject's findings apart, whatever their words.
type Breach struct {
	Kind   Kind
	Column string            // Its key, or empty for the dataset itself.
	Input  catalog.DatasetID // Of a ForbiddenRead.
}

// Finding is one way in which a subject does not keep the standards.
type Finding struct {
	Breach

	Severity Severity
	Message  string
	Field    string
	Tasks    []catalog.TaskID // That read the input, in order.
}

// Judge holds subjects to one version of the standards. Only Judge.Judge is unsafe for concurrent use.
type Judge struct {
	layers  []*layer
	sources map[catalog.SourceID]catalog.Source
	// fields is by the key of each name, and aliases by that of each alias.
	fields, aliases map[string]*Field
	// fitting remembers the types that were compared, as a catalog has few and reading one is slow.
	fitting map[typeOfField]bool
}

type layer struct {
	Layer

	tableNames, columnNames *regexp.Regexp // Nil allows any.
}

type typeOfField struct {
	field    *Field
	platform catalog.Platform
	spelled  string
}

const maxRememberedTypes = 10_000

// NewJudge takes standards that were stored, and all of their tenant's sources.
func NewJudge(s Standards, sources []catalog.Source) *Judge {
	j := &Judge{
		sources: lo.KeyBy(sources, func(s catalog.Source) catalog.SourceID { return s.ID }),
		fields:  map[string]*Field{}, aliases: map[string]*Field{}, fitting: map[typeOfField]bool{},
	}
	named := byAnyName(sources)
	for _, l := range s.Layers {
		l.Datasets = lo.Map(l.Datasets, func(selector ownership.Selector, _ int) ownership.Selector {
			selector.Source = cmp.Or(named[selector.Source].Name, selector.Source)
			return selector
		})
		j.layers = append(j.layers, &layer{l, lo.Must(compileNamingRule(l.TableNames)), lo.Must(compileNamingRule(l.ColumnNames))})
	}
	for _, f := range s.Fields {
		j.fields[Key(f.Name)] = &f
		for _, alias := range f.Aliases {
			j.aliases[Key(alias)] = &f
		}
	}
	return j
}

// IsEmpty reports whether there are no standards.
func (j *Judge) IsEmpty() bool { return len(j.layers)+len(j.fields) == 0 }

// NeedsColumns reports whether any standard bears on a column.
func (j *Judge) NeedsColumns() bool {
	return len(j.fields) > 0 || lo.SomeBy(j.layers, func(l *layer) bool {
		return l.columnNames != nil || slices.Contains(l.Requires, ColumnDescriptions)
	})
}

// Subject places a dataset of a main source in its layer.
func (j *Judge) Subject(source catalog.SourceID, name string) Subject {
	s := Subject{Source: j.sources[source], Name: name}
	if len(j.layers) > 0 {
		candidate := ownership.NewCandidate(s.Source.Name, s.Source.Platform, name)
		s.layer, _ = lo.Find(j.layers, func(l *layer) bool {
			return slices.ContainsFunc(l.Datasets, func(selector ownership.Selector) bool { return selector.Fits(candidate) })
		})
	}
	return s
}

// FieldOf returns the standard field that a subject's column is, or nil.
func (j *Judge) FieldOf(s *Subject, c Column) *Field {
	if linked := j.fields[Key(c.Link)]; linked != nil {
		return linked
	}
	key := Key(c.Name)
	if f := cmp.Or(j.fields[key], j.aliases[key]); f != nil && (len(f.Layers) == 0 || slices.Contains(f.Layers, s.Layer())) {
		return f
	}
	return nil
}

// Judge returns a subject's standard fields and its violations, in an order that depends only on the subject.
func (j *Judge) Judge(s *Subject) Standing {
	var standing Standing
	if s.layer != nil {
		standing.Findings = append(s.ownFindings(), j.forbiddenReads(s)...)
	}
	for _, c := range s.Columns {
		standing.Findings = s.appendColumnFindings(standing.Findings, c)
		if f := j.FieldOf(s, c); f != nil {
			standing.Fields = append(standing.Fields, FieldColumn{s.Source.Platform.ColumnKey(c.Name), f})
			standing.Findings = j.appendFieldFindings(standing.Findings, s, c, f)
		}
	}
	// A reported schema can have one column twice.
	standing.Fields = lo.UniqBy(standing.Fields, func(f FieldColumn) string { return f.Column })
	standing.Findings = lo.UniqBy(standing.Findings, func(f Finding) Breach { return f.Breach })
	return standing
}

func (s *Subject) finding(warnings []Kind, kind Kind, column, format string, args ...any) Finding {
	return Finding{
		Breach: Breach{Kind: kind, Column: s.Source.Platform.ColumnKey(column)}, Message: fmt.Sprintf(format, args...),
		Severity: lo.Ternary(slices.Contains(warnings, kind), Warning, Error),
	}
}

func (s *Subject) ownFindings() (found []Finding) {
	l := s.layer
	if name := s.Source.Platform.ShortName(s.Name); l.tableNames != nil && !l.tableNames.MatchString(name) {
		found = append(found, s.finding(l.Warnings, TableName, "", "the name %s does not fit %s, the rule of the layer %s", name, l.TableNames, l.Name))
	}
	for _, r := range [...]struct {
		Requirement
		met  bool
		kind Kind
		what string
	}{
		{Owner, s.Owned, MissingOwner, "owner"},
		{Description, s.Described, MissingDescription, "description"},
		{Classification, s.Classified, MissingClassification, "classification"},
	} {
		if !r.met && s.Needs(r.Requirement) {
			found = append(found, s.finding(l.Warnings, r.kind, "", "has no %s, which the layer %s requires", r.what, l.Name))
		}
	}
	return found
}

func (s *Subject) appendColumnFindings(found []Finding, c Column) []Finding {
	l := s.layer
	if l != nil && l.columnNames != nil && !l.columnNames.MatchString(c.Name) {
		found = append(found, s.finding(l.Warnings, ColumnName, c.Name, "the column %s does not fit %s, the rule of the layer %s", c.Name, l.ColumnNames, l.Name))
	}
	if !c.Described && s.Needs(ColumnDescriptions) {
		found = append(found, s.finding(l.Warnings, MissingColumnDescription, c.Name, "the column %s has no description, which the layer %s requires", c.Name, l.Name))
	}
	return found
}

func (j *Judge) appendFieldFindings(found []Finding, s *Subject, c Column, f *Field) []Finding {
	add := func(kind Kind, format string, args ...any) {
		found = append(found, s.finding(f.Warnings, kind, c.Name, format, args...))
		found[len(found)-1].Field = f.Name
	}
	if j.aliases[Key(c.Name)] == f {
		add(FieldName, "the column %s should be named %s, as the standard field is", c.Name, f.Name)
	}
	if c.Type != "" && len(f.Types) > 0 && !j.fits(typeOfField{f, s.Source.Platform, c.Type}) {
		add(FieldType, "the column %s is %.200s, but the standard field %s is %s", c.Name, c.Type, f.Name, strings.Join(f.Types, " or "))
	}
	return found
}

func (j *Judge) fits(t typeOfField) bool {
	fits, known := j.fitting[t]
	if !known {
		fits = slices.ContainsFunc(t.field.Types, func(wanted string) bool { return sqltype.Compare(t.platform, wanted, t.spelled) == sqltype.Same })
		if len(j.fitting) == maxRememberedTypes {
			clear(j.fitting)
		}
		j.fitting[t] = fits
	}
	return fits
}

// forbiddenReads has one finding for each input, however many tasks read it. A dataset may always read itself.
func (j *Judge) forbiddenReads(s *Subject) (found []Finding) {
	if !s.NeedsReads() {
		return nil
	}
	slices.SortFunc(s.Reads, func(a, b Read) int { return cmp.Or(a.Input.Compare(b.Input), a.Task.Compare(b.Task)) })
	for _, reads := range lo.PartitionBy(s.Reads, func(r Read) catalog.DatasetID { return r.Input }) {
		input := j.Subject(reads[0].Source, reads[0].Name)
		if input.layer == nil || slices.Contains(s.layer.Reads, input.layer.Name) || input.Source.ID == s.Source.ID && input.Name == s.Name {
			continue
		}
		allowed := lo.Ternary(len(s.layer.Reads) == 0, "no layer", "only "+strings.Join(s.layer.Reads, ", "))
		f := s.finding(s.layer.Warnings, ForbiddenRead, "", "reads %s of the layer %s, but the layer %s may read %s", input.Name, input.layer.Name, s.layer.Name, allowed)
		f.Input, f.Tasks = reads[0].Input, lo.Compact(lo.Uniq(lo.Map(reads, func(r Read, _ int) catalog.TaskID { return r.Task })))
		found = append(found, f)
	}
	return found
}
