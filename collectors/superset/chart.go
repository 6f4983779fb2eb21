package superset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

type chart struct {
	ID          int
	Title       string `json:"slice_name"`
	Description string
	Kind        string `json:"viz_type"`
	Params      string
	DatasetID   int    `json:"datasource_id"`
	DatasetType string `json:"datasource_type"`
	Dashboards  []dashboard
	Owners      []owner
	Tags        []tag
}

func (c *chart) name() string { return nameOf(chartScope, c.Title, c.ID) }

// datasetOf returns nil for a chart whose dataset was deleted, or that was made from a query in SQL Lab.
func (s *site) datasetOf(c *chart) *dataset {
	if c.DatasetType != "table" {
		return nil
	}
	return s.datasets[c.DatasetID]
}

func (s *site) describeChart(c *chart) (collectors.Dataset, error) {
	described := collectors.Dataset{
		Kind: string(catalog.KindDashboard), Description: c.Description, Owners: s.owners(c.Owners), Tags: customTags(c.Tags),
		URL: fmt.Sprintf("%s/explore/?slice_id=%d", s.pages, c.ID), Columns: []collectors.Column{},
	}
	on := s.datasetOf(c)
	if on == nil {
		return described, nil
	}
	if on.failure != nil {
		return described, errors.New("its dataset could not be read")
	}
	selected := &selection{on: on}
	var settings form
	if json.Unmarshal([]byte(c.Params), &settings) != nil || len(settings) == 0 {
		selected.doubt("the chart's settings could not be read")
	}
	kind := cmp.Or(c.Kind, settings.text("viz_type"))
	described.Columns = selected.draw(kind, settings)
	described.Definition = &collectors.Definition{Queries: []collectors.Query{selected.overDataset()}}
	for _, id := range settings.numbers("deck_slices") {
		if layer := s.charts[id]; layer != nil && kind == "deck_multi" {
			described.Definition.Shows = append(described.Definition.Shows, layer.name())
			described.Columns = append(described.Columns, shownColumn(layer))
		}
	}
	return described, nil
}

func shownColumn(c *chart) collectors.Column {
	return collectors.Column{Name: catalog.UnknownPlatform.ShortName(c.name()), Type: "chart"}
}

// draw takes in what a chart's settings use, and returns the columns of its result.
func (s *selection) draw(kind string, settings form) []collectors.Column {
	controls, known := controlsOf(kind, settings)
	if !known {
		s.doubt("charts of the kind %.60q are not known, so only the usual settings were read", kind)
	}
	for key, value := range settings {
		if strings.HasPrefix(key, "matrixify_enable") && value == true {
			s.doubt("the rows and columns of a matrix of charts are not read")
		}
	}
	columns, taken, seen := []collectors.Column{}, labels{}, map[term]bool{}
	show := func(keys, as string, read func(any) []term) (shown []string) {
		for _, value := range settings.values(keys) {
			for _, t := range read(value) {
				if shown = append(shown, t.sql); !seen[t] {
					label := taken.take(t.label)
					s.add(t.sql, label)
					columns, seen[t] = append(columns, collectors.Column{Name: label, Type: as}), true
				}
			}
		}
		return shown
	}
	s.groups = show(controls.groups, "dimension", s.columnTerms)
	show(controls.columns, "column", s.columnTerms)
	show(controls.metrics, "metric", s.metricTerms)
	for _, value := range settings.values(controls.sorts) {
		for _, t := range s.sortTerms(value) {
			s.order = append(s.order, t.sql)
		}
	}
	s.filter(settings)
	return columns
}
