package superset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

type dashboard struct {
	ID       int
	Title    string `json:"dashboard_title"`
	Metadata string `json:"json_metadata"`
	Layout   string `json:"position_json"`
	Owners   []owner
	Tags     []tag

	failure error
}

func (d *dashboard) name() string { return nameOf(dashboardScope, d.Title, d.ID) }

// describeDashboard gives a dashboard a column for each chart and each filter.
func (s *site) describeDashboard(d *dashboard, charts []*chart) (collectors.Dataset, error) {
	if d.failure != nil {
		return collectors.Dataset{}, d.failure
	}
	var metadata form
	if err := json.Unmarshal([]byte(cmp.Or(d.Metadata, "{}")), &metadata); err != nil {
		return collectors.Dataset{}, errors.New("its metadata, which holds its filters, is not a JSON object")
	}
	var definition collectors.Definition
	columns, taken := []collectors.Column{}, labels{}
	for _, c := range charts {
		definition.Shows, columns = append(definition.Shows, c.name()), append(columns, shownColumn(c))
	}
	applied := map[int]*selection{}
	for _, filter := range metadata.objects("native_filter_configuration chart_customization_config") {
		for _, target := range filter.objects("targets") {
			on, name := s.datasets[lo.FirstOrEmpty(target.numbers("datasetId"))], target.object("column").text("name")
			if on == nil || name == "" {
				continue
			}
			if on.failure != nil {
				return collectors.Dataset{}, errors.New("the dataset of one of its filters could not be read")
			}
			label := taken.take(cmp.Or(filter.text("name"), name) + " (filter)")
			definition.Queries = append(definition.Queries, choices(on, name, label, filter))
			columns = append(columns, collectors.Column{Name: label, Type: "filter"})
			// Superset applies a filter by its column's name, whichever dataset a chart reads.
			for _, c := range d.inScope(filter.object("scope"), charts) {
				if other := s.datasetOf(c); other != nil && other.failure == nil && lo.HasKey(other.names().columns, name) {
					applied[other.ID] = cmp.Or(applied[other.ID], &selection{on: other})
					applied[other.ID].compare(name)
				}
			}
		}
	}
	for _, filtered := range inOrder(applied) {
		definition.Queries = append(definition.Queries, filtered.overDataset())
	}
	return collectors.Dataset{
		Kind: string(catalog.KindDashboard), Owners: s.owners(d.Owners), Tags: customTags(d.Tags), Columns: columns,
		URL: fmt.Sprintf("%s/superset/dashboard/%d/", s.pages, d.ID), Definition: lo.Ternary(definition.IsReport(), &definition, nil),
	}, nil
}

// choices returns the query that lists the values which a filter offers.
func choices(on *dataset, name, label string, filter form) collectors.Query {
	s := &selection{on: on}
	for _, t := range s.columnTerms(name) {
		s.add(t.sql, label)
	}
	for _, value := range filter.values("sortMetric") {
		for _, t := range s.metricTerms(value) {
			s.order = append(s.order, t.sql)
		}
	}
	s.filter(filter)
	s.where = append(s.where, s.condition(on.ValuesPredicate)...)
	return s.overDataset()
}

// inScope returns the charts that a filter applies to. Where the layout does not say, that is all but those left out.
func (d *dashboard) inScope(scope form, charts []*chart) []*chart {
	var layout form
	roots := scope.values("rootPath")
	everywhere := len(roots) == 0 || slices.ContainsFunc(roots, func(id any) bool { return id == "ROOT_ID" }) ||
		json.Unmarshal([]byte(d.Layout), &layout) != nil
	var within []int
	for seen := map[string]bool{}; len(roots) > 0; roots = roots[1:] {
		if id, _ := roots[0].(string); !seen[id] {
			seen[id] = true
			within = append(within, layout.object(id).object("meta").numbers("chartId")...)
			roots = append(roots, layout.object(id).values("children")...)
		}
	}
	excluded := scope.numbers("excluded")
	return lo.Filter(charts, func(c *chart, _ int) bool {
		return (everywhere || slices.Contains(within, c.ID)) && !slices.Contains(excluded, c.ID)
	})
}
