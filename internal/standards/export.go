package standards

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

type exportedLayer struct {
	Name        string             `yaml:"name"`
	Description string             `yaml:"description,omitempty"`
	Datasets    []exportedSelector `yaml:"datasets,flow"`
	TableNames  string             `yaml:"table_names,omitempty"`
	ColumnNames string             `yaml:"column_names,omitempty"`
	Reads       *[]string          `yaml:"reads,omitempty,flow"`
	Requires    []string           `yaml:"requires,omitempty,flow"`
	Warnings    []string           `yaml:"warnings,omitempty,flow"`
}

type exportedSelector struct {
	Source   string `yaml:"source,omitempty"`
	Database string `yaml:"database,omitempty"`
	Pattern  string `yaml:"pattern,omitempty"`
}

type exportedField struct {
	Name        string   `yaml:"name"`
	Description string   `yaml:"description,omitempty"`
	Types       []string `yaml:"type,omitempty,flow"`
	Values      []string `yaml:"values,omitempty,flow"`
	Aliases     []string `yaml:"aliases,omitempty,flow"`
	Term        string   `yaml:"term,omitempty"`
	Layers      []string `yaml:"layers,omitempty,flow"`
	Warnings    []string `yaml:"warnings,omitempty,flow"`
}

// Export returns a tenant's standards as a YAML text that changes nothing if it is applied.
func (s *Service) Export(ctx context.Context, tenant catalog.Tenant) (string, error) {
	all, err := s.store.Standards(ctx, tenant)
	if err != nil {
		return "", err
	}
	terms, err := s.store.Terms(ctx, tenant, lo.Uniq(lo.Map(all.Fields, func(f Field, _ int) catalog.TermID { return f.TermID })))
	if err != nil {
		return "", err
	}
	var file struct {
		Layers []exportedLayer
		Fields []exportedField
	}
	for _, l := range all.Layers {
		file.Layers = append(file.Layers, exportedLayer{
			l.Name, l.Description, lo.Map(l.Datasets, func(s ownership.Selector, _ int) exportedSelector { return exportedSelector(s) }),
			l.TableNames, l.ColumnNames, lo.Ternary(l.Reads == nil, nil, &l.Reads), words(l.Requires), words(l.Warnings),
		})
	}
	for _, f := range all.Fields {
		file.Fields = append(file.Fields, exportedField{f.Name, f.Description, f.Types, f.Values, f.Aliases, terms[f.TermID].Name, f.Layers, words(f.Warnings)})
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = cmp.Or(encoder.Encode(file), encoder.Close())
	return text.String(), err
}
