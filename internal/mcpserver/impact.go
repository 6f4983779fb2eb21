package mcpserver

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
)

var impactTool = tool{
	name: "impact", title: "Find what a change reaches",
	description: "Lists every dataset and task downstream of a change to a dataset or to some of its columns, at any depth, and who owns them. " +
		"If complete is false, more may be affected than is listed, and gaps say why: never call such a change safe.",
	rules: map[string]rule{"name": notEmpty, "list": oneOf(listDatasets, listTasks, listOwners, listGaps), "limit": upTo(maxLimit, 25)},
}

// The lists of an impact.
const (
	listDatasets = "datasets"
	listTasks    = "tasks"
	listOwners   = "owners"
	listGaps     = "gaps"
)

type impactArguments struct {
	subject
	Columns []string `json:"columns,omitempty" jsonschema:"The columns that change. Without any, the whole dataset does."`
	List    string   `json:"list,omitempty" jsonschema:"Which list to page through. By default datasets, whose first page also has the start of the others."`
	paging
}

type impactAnswer struct {
	place
	Complete      bool             `json:"complete" jsonschema:"False if something that no page lists may be affected too."`
	TotalDatasets int              `json:"totalDatasets"`
	TotalTasks    int              `json:"totalTasks"`
	Datasets      []reachedDataset `json:"datasets,omitempty" jsonschema:"Nearest first."`
	Tasks         []reachedTask    `json:"tasks,omitempty"`
	Owners        []string         `json:"owners,omitempty" jsonschema:"Who to tell."`
	Gaps          []gap            `json:"gaps,omitempty"`
	page
}

type reachedDataset struct {
	Name    string   `json:"name"`
	Source  string   `json:"source,omitempty" jsonschema:"Left out for the source of the changed dataset."`
	Kind    string   `json:"kind,omitempty" jsonschema:"Left out for TABLE."`
	Depth   int      `json:"depth"`
	Effect  string   `json:"effect" jsonschema:"VALUES: only columns change. ROWS: any row may. UNKNOWN: column lineage is missing on the way."`
	Via     string   `json:"via" jsonschema:"The dataset from which the change arrives."`
	Columns []string `json:"columns,omitempty"`
	Owners  []string `json:"owners,omitempty"`
}

type reachedTask struct {
	Name      string   `json:"name"`
	Namespace string   `json:"namespace"`
	Owners    []string `json:"owners,omitempty"`
}

type gap struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Task    string `json:"task,omitempty"`
}

// One query, so that the lists and complete come from one walk.
const impactQuery = `query ($id: ID!, $columns: [String!], $datasets: Int!, $afterDataset: String, $tasks: Int!, $afterTask: String) {
  dataset(id: $id) {
    impact(columns: $columns) {
      complete
      gaps { code message statement { task { name } } }
      owners { displayName email }
      datasets(first: $datasets, after: $afterDataset) {
        totalCount
        pageInfo { hasNextPage }
        edges {
          cursor
          node { depth effect columns { name } path { from { name } } dataset { name source { name } kind owners { owner { displayName } } } }
        }
      }
      tasks(first: $tasks, after: $afterTask) {
        totalCount
        pageInfo { hasNextPage }
        edges { cursor node { task { name namespace owners { owner { displayName } } } } }
      }
    }
  }
}`

type impactData struct {
	Complete bool
	Gaps     []client.Gap
	Owners   []client.Owner
	Datasets connection[datasetNode]
	Tasks    connection[taskNode]
}

type datasetNode struct {
	Dataset client.DatasetDetails
	Depth   int
	Effect  string
	Columns []client.ImpactedColumn
	Path    []client.Hop
}

type taskNode struct{ Task client.TaskDetails }

// tasksAside is how many tasks the first page of datasets shows at most.
const tasksAside = 10

func (t tools) impact(ctx context.Context, in impactArguments) (*impactAnswer, error) {
	start, err := t.find(ctx, in.subject)
	if err != nil {
		return nil, err
	}
	in.List = cmp.Or(in.List, listDatasets)
	found, err := t.askImpact(ctx, start, in)
	if err != nil {
		return nil, explainColumn(err)
	}
	answer := &impactAnswer{place: placeOf(start), Complete: found.Complete, TotalDatasets: found.Datasets.TotalCount, TotalTasks: found.Tasks.TotalCount}
	answer.notePresence(start)
	if !found.Complete {
		answer.note("The answer is incomplete: more may be affected. The gaps say why.")
	}
	owners := lo.Map(found.Owners, func(o client.Owner, _ int) string { return contact(o) })
	gaps := lo.Map(found.Gaps, func(g client.Gap, _ int) gap { return gap{g.Code, clip(g.Message, detailBytes), taskOf(g.Statement)} })
	switch in.List {
	case listTasks:
		answer.Tasks, answer.Next = fromConnection(answer, found.Tasks, reachedTaskOf)
	case listOwners:
		answer.Owners, answer.Next, err = fromWhole(answer, owners, in.paging)
	case listGaps:
		answer.Gaps, answer.Next, err = fromWhole(answer, gaps, in.paging)
	default:
		if in.Cursor == "" {
			tasks := lo.Map(found.Tasks.Edges, func(e edge[taskNode], _ int) reachedTask { return reachedTaskOf(e) })
			answer.Tasks = aside(&answer.page, tasks, answer.TotalTasks, listTasks, `list: "tasks" has all`)
			answer.Owners = aside(&answer.page, owners, len(owners), listOwners, `list: "owners" has all`)
			answer.Gaps = aside(&answer.page, gaps, len(gaps), listGaps, `list: "gaps" has more`)
		}
		answer.Datasets, answer.Next = fromConnection(answer, found.Datasets, func(e edge[datasetNode]) reachedDataset { return reachedDatasetOf(start, e.Node) })
	}
	return answer, err
}

func (t tools) askImpact(ctx context.Context, start client.Dataset, in impactArguments) (impactData, error) {
	variables := map[string]any{"id": start.ID, "datasets": 0, "tasks": 0}
	if len(in.Columns) > 0 {
		variables["columns"] = in.Columns
	}
	switch in.List {
	case listDatasets:
		variables["datasets"], variables["afterDataset"], variables["tasks"] = in.Limit, in.after(), tasksAside
	case listTasks:
		variables["tasks"], variables["afterTask"] = in.Limit, in.after()
	}
	var data struct{ Dataset struct{ Impact impactData } }
	err := t.catalog.Do(ctx, impactQuery, variables, &data)
	return data.Dataset.Impact, err
}

func reachedDatasetOf(start client.Dataset, node datasetNode) reachedDataset {
	d := node.Dataset
	return reachedDataset{
		Name: name(d.Name), Source: unless(d.Source.Name, start.Source.Name), Kind: unless(d.Kind, client.DatasetKindTable),
		Depth: node.Depth, Effect: node.Effect, Via: name(lo.LastOrEmpty(node.Path).From.Name), Owners: ownerNames(d.Owners),
		Columns: few(lo.Map(node.Columns, func(c client.ImpactedColumn, _ int) string { return c.Name })),
	}
}

func reachedTaskOf(e edge[taskNode]) reachedTask {
	task := e.Node.Task
	return reachedTask{name(task.Name), name(task.Namespace), ownerNames(task.Owners)}
}
