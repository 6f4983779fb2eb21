package standards

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Limits on a tenant's standards, which bound what judging one dataset costs.
const (
	MaxLayers    = 50
	MaxSelectors = 50 // Of one layer.
	MaxFields    = 2000
	MaxValues    = 1000
	MaxListed    = 20 // The types of a field, and its aliases.
	MaxBytes     = 1 << 20
)

// The keys of a file, which also say where a flaw is.
const (
	keyLayers      = "layers"
	keyFields      = "fields"
	keyName        = "name"
	keyDescription = "description"
	keyDatasets    = "datasets"
	keyTableNames  = "table_names"
	keyColumnNames = "column_names"
	keyReads       = "reads"
	keyRequires    = "requires"
	keyWarnings    = "warnings"
	keyType        = "type"
	keyValues      = "values"
	keyAliases     = "aliases"
	keyTerm        = "term"
)

// spot is one key of a layer or of a field.
type spot struct {
	list  string // keyLayers or keyFields.
	index int
	key   string
}

// flaw is why standards cannot be stored.
type flaw struct {
	spot

	err error
}

func (s Standards) checkSize() error {
	switch {
	case len(s.Layers) > MaxLayers:
		return catalog.LimitExceeded("%d layers are more than the limit of %d", len(s.Layers), MaxLayers)
	case len(s.Fields) > MaxFields:
		return catalog.LimitExceeded("%d standard fields are more than the limit of %d", len(s.Fields), MaxFields)
	case len(lo.Must(json.Marshal(s))) > MaxBytes:
		return catalog.LimitExceeded("the standards would take more than the limit of %d MiB", MaxBytes>>20)
	}
	return nil
}

// validator gives standards the one spelling in which they are stored, and notes what is wrong with them.
type validator struct {
	*Standards

	sources map[string]catalog.Source // By each of their names.
	flaws   []flaw
	at      spot
}

// validate changes s in place, and leaves its layers and fields in their order.
func (s *Standards) validate(sources []catalog.Source) []flaw {
	v := validator{Standards: s, sources: byAnyName(sources)}
	for i := range s.Layers {
		v.at = spot{list: keyLayers, index: i}
		v.layer(&s.Layers[i])
	}
	taken := map[string]string{}
	for i := range s.Fields {
		v.at = spot{list: keyFields, index: i}
		v.field(&s.Fields[i], taken)
	}
	return v.flaws
}

func byAnyName(sources []catalog.Source) map[string]catalog.Source {
	named := map[string]catalog.Source{}
	for _, source := range sources {
		for _, name := range append([]string{source.Name}, source.Aliases...) {
			named[name] = source
		}
	}
	return named
}

func (v *validator) note(key string, err error) {
	if err != nil {
		v.flaws = append(v.flaws, flaw{spot{v.at.list, v.at.index, key}, err})
	}
}

func (v *validator) layer(l *Layer) {
	l.Name, l.Description = strings.TrimSpace(l.Name), strings.TrimSpace(l.Description)
	v.note(keyName, catalog.CheckName("a layer's name", l.Name))
	if l.Name != "" && v.LayerIndex(l.Name) != v.at.index {
		v.note(keyName, catalog.Invalid("an earlier layer is named %.80q too", l.Name))
	}
	v.note(keyDescription, catalog.CheckText("a description", l.Description))
	if len(l.Datasets) == 0 || len(l.Datasets) > MaxSelectors {
		v.note(keyDatasets, catalog.Invalid("the layer %.80q must pick its datasets in 1 to %d ways, each by a source, a database or a pattern", l.Name, MaxSelectors))
	}
	for i := range l.Datasets {
		v.note(keyDatasets, v.selector(&l.Datasets[i]))
	}
	v.note(keyTableNames, checkNamingRule(l.TableNames))
	v.note(keyColumnNames, checkNamingRule(l.ColumnNames))
	if l.Reads != nil {
		l.Reads = v.layerNames(keyReads, l.Reads)
	}
	l.Requires, l.Warnings = among(v, keyRequires, l.Requires, requirements), among(v, keyWarnings, l.Warnings, layerKinds)
}

func (v *validator) selector(s *ownership.Selector) (err error) {
	switch *s, err = s.Tidy(); {
	case err != nil:
		return err
	case *s == ownership.Selector{}:
		return catalog.Invalid("datasets are picked by a source, a database or a pattern: give one, or the pattern * for all")
	case s.Source != "" && !lo.HasKey(v.sources, s.Source):
		return noSource(s.Source)
	}
	return nil
}

func checkNamingRule(rule string) error {
	if err := catalog.CheckOptionalName("a naming rule", rule); err != nil {
		return err
	}
	// Alone too, as the brackets around it could close one of its own.
	_, alone := regexp.Compile(rule)
	_, whole := compileNamingRule(rule)
	if bad, ok := errors.AsType[*syntax.Error](cmp.Or(alone, whole)); ok {
		return catalog.Invalid("the naming rule %.80q is no regular expression: %s", rule, bad.Code)
	}
	if starAfterSeparator.MatchString(rule) {
		return catalog.Invalid("the naming rule %.80q is a regular expression, in which _* means only underscores: write _.* for any text", rule)
	}
	return nil
}

// starAfterSeparator finds a wildcard pattern such as ods_*, which as a regular expression would refuse every name.
var starAfterSeparator = regexp.MustCompile(`^\w*_\*$`)

// compileNamingRule returns nil for an empty rule.
func compileNamingRule(rule string) (*regexp.Regexp, error) {
	if rule == "" {
		return nil, nil
	}
	return regexp.Compile(`^(?:` + rule + `)$`)
}

// field notes the names and aliases that it has in taken, with its own name.
func (v *validator) field(f *Field, taken map[string]string) {
	f.Name, f.Description = strings.TrimSpace(f.Name), strings.TrimSpace(f.Description)
	v.note(keyName, catalog.CheckName("a field's name", f.Name))
	v.note(keyDescription, catalog.CheckText("a description", f.Description))
	f.Types, f.Aliases = v.names(keyType, "a type", f.Types), v.names(keyAliases, "an alias", f.Aliases)
	for i, name := range append([]string{f.Name}, f.Aliases...) {
		if other, twice := taken[Key(name)]; twice && name != "" {
			v.note(lo.Ternary(i == 0, keyName, keyAliases), catalog.Conflict("%.80q is already a name of the field %.80q", name, other))
		}
		taken[Key(name)] = f.Name
	}
	if f.Values = lo.Uniq(f.Values); len(f.Values) > MaxValues {
		v.note(keyValues, catalog.LimitExceeded("%d values are more than the limit of %d", len(f.Values), MaxValues))
	}
	v.note(keyValues, catalog.CheckStorable("a value", strings.Join(f.Values, " ")))
	f.Layers, f.Warnings = v.layerNames(keyLayers, f.Layers), among(v, keyWarnings, f.Warnings, fieldKinds)
}

func (v *validator) names(key, what string, given []string) []string {
	names := lo.UniqBy(lo.Map(given, func(name string, _ int) string { return strings.TrimSpace(name) }), Key)
	if len(names) > MaxListed {
		v.note(key, catalog.LimitExceeded("a field has at most %d types and %[1]d aliases", MaxListed))
		return nil
	}
	for _, name := range names {
		v.note(key, catalog.CheckName(what, name))
	}
	return names
}

// layerNames spells them as their layers do. The list is never nil.
func (v *validator) layerNames(key string, given []string) []string {
	return lo.FilterMap(lo.UniqBy(given, Key), func(name string, _ int) (string, bool) {
		i := v.LayerIndex(name)
		if i < 0 {
			v.note(key, noLayer(name))
			return "", false
		}
		return strings.TrimSpace(v.Layers[i].Name), true
	})
}

// among returns the choices that are given, in their own order.
func among[T ~string](v *validator, key string, given, choices []T) []T {
	for _, unknown := range lo.Without(given, choices...) {
		v.note(key, catalog.Invalid("%s takes %s, and not %.40q", key, strings.Join(words(choices), ", "), strings.ToLower(string(unknown))))
	}
	return lo.Filter(choices, func(choice T, _ int) bool { return slices.Contains(given, choice) })
}

// words spells constants as a file does.
func words[T ~string](constants []T) []string {
	return lo.Map(constants, func(c T, _ int) string { return strings.ToLower(string(c)) })
}
