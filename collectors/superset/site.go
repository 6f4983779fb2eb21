package superset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
)

// The scopes, with which names start.
const (
	datasetScope   = "datasets"
	chartScope     = "charts"
	dashboardScope = "dashboards"
)

// maxTitleRunes keeps a name of any script within the catalog's limit.
const maxTitleRunes = 200

// site is what one Superset holds, by id.
type site struct {
	pages      string
	datasets   map[int]*dataset
	charts     map[int]*chart
	dashboards map[int]*dashboard
	rules      map[int]*rule
	people     map[int]*person
}

// rule is one of row-level security.
type rule struct {
	ID     int
	Clause string
	Tables []struct{ ID int }
}

type person struct {
	ID    int `json:"value"`
	Extra struct{ Email string }
}

type owner struct {
	ID    int
	First string `json:"first_name"`
	Last  string `json:"last_name"`
}

type tag struct {
	Name string
	Type any
}

// list describes readers before what they read, as they can add to it, and gives them out after it.
func (s *site) list(out collectors.Listing) error {
	var dashboards, charts, datasets []collectors.Dataset
	add := func(to *[]collectors.Dataset, name string, describe func() (collectors.Dataset, error)) {
		d, err := describe()
		if err != nil {
			out.Unreadable(name, err)
			return
		}
		d.Scope, _, _ = strings.Cut(name, ".")
		d.Name, d.Platform = name, platform
		*to = append(*to, d)
	}
	members := map[int][]*chart{}
	for _, c := range inOrder(s.charts) {
		add(&charts, c.name(), func() (collectors.Dataset, error) { return s.describeChart(c) })
		for _, on := range c.Dashboards {
			if members[on.ID] = append(members[on.ID], c); s.dashboards[on.ID] == nil {
				on.failure = errors.New("it is hidden from this user; publish it, exclude it, or give the user the role Admin")
				s.dashboards[on.ID] = &on
			}
		}
	}
	for _, d := range inOrder(s.dashboards) {
		add(&dashboards, d.name(), func() (collectors.Dataset, error) { return s.describeDashboard(d, members[d.ID]) })
	}
	for _, r := range inOrder(s.rules) {
		for _, table := range r.Tables {
			if d := s.datasets[table.ID]; d != nil {
				d.rules = append(d.rules, r.Clause)
			}
		}
	}
	for _, d := range inOrder(s.datasets) {
		add(&datasets, d.name(), func() (collectors.Dataset, error) { return s.describeDataset(d) })
	}
	for _, d := range slices.Concat(datasets, charts, dashboards) {
		if err := out.Found(d); err != nil {
			return err
		}
	}
	return nil
}

// nameOf has the title for people, and the id because titles are neither unique nor lasting.
func nameOf(scope, title string, id int) string {
	title = cmp.Or(lo.Ellipsis(oneLine(title), maxTitleRunes), "untitled")
	return collectors.Name(scope, fmt.Sprintf("%s (%d)", title, id))
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "\x00", " ")), " ")
}

// owners names each by the e-mail address, which unlike a full name is unique.
func (s *site) owners(owners []owner) []collectors.Owner {
	return lo.FilterMap(owners, func(o owner, _ int) (collectors.Owner, bool) {
		name := cmp.Or(lo.FromPtr(s.people[o.ID]).Extra.Email, oneLine(o.First+" "+o.Last))
		return collectors.Owner{Name: name}, name != ""
	})
}

// customTags leaves out those that Superset makes by itself, such as type:chart.
func customTags(tags []tag) []string {
	return lo.FilterMap(tags, func(t tag, _ int) (string, bool) {
		return t.Name, slices.Contains([]string{"1", "custom", "TagType.custom"}, fmt.Sprint(t.Type))
	})
}

func inOrder[T any](byID map[int]*T) []*T {
	return lo.Map(slices.Sorted(maps.Keys(byID)), func(id, _ int) *T { return byID[id] })
}
