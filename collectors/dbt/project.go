package dbt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// collected are the types of node that stand for tables. A node's id starts with its type.
var collected = []string{"model", "seed", "snapshot", "source"}

// project is a manifest and a catalog, by the ids of their nodes.
type project struct {
	adapter   adapter
	nodes     map[string]*node
	faults    map[string]error
	relations map[string]relation
	groups    map[string]group // By name.
}

func readProject(path string) (*project, error) {
	m, w, err := readArtifacts(path)
	if err != nil {
		return nil, err
	}
	return newProject(m, w)
}

func newProject(m manifest, w warehouse) (*project, error) {
	if m.Metadata.Adapter == "" {
		return nil, errors.New("the manifest has no metadata.adapter_type, which says how its tables are named")
	}
	p := &project{
		adapter: newAdapter(m.Metadata.Adapter), nodes: map[string]*node{}, faults: map[string]error{},
		relations: map[string]relation{}, groups: map[string]group{},
	}
	maps.Copy(p.relations, w.Nodes)
	maps.Copy(p.relations, w.Sources)
	for _, g := range m.Groups {
		p.groups[g.Name] = g
	}
	for _, section := range []map[string]json.RawMessage{m.Nodes, m.Sources} {
		for id, text := range section {
			p.addNode(id, text)
		}
	}
	if len(p.nodes)+len(p.faults) == 0 {
		return nil, errors.New("the manifest has no source, seed, model or snapshot")
	}
	return p, nil
}

func (p *project) addNode(id string, text json.RawMessage) {
	if kind, _, _ := strings.Cut(id, "."); !slices.Contains(collected, kind) {
		return
	}
	n := &node{id: id}
	switch err := json.Unmarshal(text, n); {
	case err != nil:
		p.faults[id] = fmt.Errorf("it does not follow the manifest's schema: %w", err)
	case len(p.adapter.parts(n.Relation)) == 0 && !n.ephemeral():
		p.faults[id] = errors.New("it has no relation_name")
	default:
		p.nodes[id] = n
	}
}

func (n *node) ephemeral() bool { return n.Config.Materialized == "ephemeral" }

// datasets returns one for each table, by its folded name.
func (p *project) datasets() map[string]collectors.Dataset {
	datasets := map[string]collectors.Dataset{}
	// Sources sort last, so what builds a table has the first word on it.
	for _, id := range slices.Sorted(maps.Keys(p.nodes)) {
		if p.nodes[id].ephemeral() {
			continue
		}
		dataset := p.dataset(p.nodes[id])
		key := p.adapter.platform.Key(dataset.Name)
		if first, shared := datasets[key]; shared {
			dataset = merge(first, dataset)
		}
		datasets[key] = dataset
	}
	return datasets
}

func (p *project) nameOf(n *node) string { return collectors.Name(p.adapter.parts(n.Relation)...) }

func (p *project) dataset(n *node) collectors.Dataset {
	parts := p.adapter.parts(n.Relation)
	found := p.relation(n.id, parts)
	return collectors.Dataset{
		Scope: collectors.Name(parts[:len(parts)-1]...), Name: p.nameOf(n),
		Platform: string(p.adapter.platform), Kind: string(kind(n, found)),
		Description: strings.TrimSpace(cmp.Or(n.Description, found.Metadata.Comment)),
		Tags:        distinct(n.Tags), Owners: p.owners(n), Columns: columns(n, found),
		Definition: p.definition(n), Secondhand: true,
	}
}

// relation returns what the catalog has for a node, unless that is of another table, as it is after a change of target.
func (p *project) relation(id string, parts []string) relation {
	found, last := p.relations[id], len(parts)-1
	if !strings.EqualFold(found.Metadata.Name, parts[last]) || last > 0 && !strings.EqualFold(found.Metadata.Schema, parts[last-1]) {
		return relation{}
	}
	return found
}

func kind(n *node, found relation) catalog.DatasetKind {
	for _, word := range []string{n.Config.Materialized, found.Metadata.Type} {
		switch strings.ReplaceAll(strings.ToLower(word), " ", "_") {
		case "view":
			return catalog.KindView
		case "materialized_view", "dynamic_table":
			return catalog.KindMaterializedView
		case "table", "base_table", "incremental", "seed", "snapshot":
			return catalog.KindTable
		}
	}
	return ""
}

// columns are the catalog's. The manifest has only those that someone described, which would pass for all.
func columns(n *node, found relation) []collectors.Column {
	// People write a name in any case, and in quotes where the warehouse needs them.
	exact, folded := map[string]string{}, map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(n.Columns)) {
		name := strings.Trim(n.Columns[key].Name, "\"`")
		exact[name], folded[strings.ToLower(name)] = n.Columns[key].Description, n.Columns[key].Description
	}
	var list []collectors.Column
	for _, c := range slices.SortedFunc(maps.Values(found.Columns), func(a, b relationColumn) int {
		return cmp.Or(cmp.Compare(a.Index, b.Index), strings.Compare(a.Name, b.Name))
	}) {
		description := cmp.Or(exact[c.Name], folded[strings.ToLower(c.Name)], c.Comment)
		list = append(list, collectors.Column{Name: c.Name, Type: c.Type, Description: strings.TrimSpace(description)})
	}
	return list
}

// owners are those of meta, then the node's group as a team, and that group's own owner.
func (p *project) owners(n *node) []collectors.Owner {
	var owners []collectors.Owner
	people := firstOf(n.Config.Meta.Owner, n.Config.Meta.Owners, n.Meta.Owner, n.Meta.Owners, n.SourceMeta.Owner, n.SourceMeta.Owners)
	for _, name := range people {
		owners = append(owners, collectors.Owner{Name: name})
	}
	if n.Group != "" {
		owners = append(owners, collectors.Owner{Name: n.Group, Team: true})
		owner := p.groups[n.Group].Owner
		for _, name := range firstOf(owner.Name, owner.Email) {
			if !strings.EqualFold(name, n.Group) {
				owners = append(owners, collectors.Owner{Name: name})
			}
		}
	}
	return distinct(owners)
}

// merge fills in a table from a second node that stands for it, such as a source that names a seed.
func merge(first, second collectors.Dataset) collectors.Dataset {
	first.Kind, first.Description = cmp.Or(first.Kind, second.Kind), cmp.Or(first.Description, second.Description)
	first.Tags, first.Owners = distinct(slices.Concat(first.Tags, second.Tags)), distinct(slices.Concat(first.Owners, second.Owners))
	if first.Columns == nil {
		first.Columns = second.Columns
	}
	described := map[string]string{}
	for _, column := range second.Columns {
		described[column.Name] = column.Description
	}
	for i, column := range first.Columns {
		first.Columns[i].Description = cmp.Or(column.Description, described[column.Name])
	}
	return first
}

func distinct[T comparable](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return lo.Uniq(items)
}
