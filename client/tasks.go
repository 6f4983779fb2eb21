package client

import (
	"cmp"
	"context"
)

// Task returns the task with this name. The namespace may be empty unless the name is ambiguous.
// There being none is an error with [CodeNotFound].
func (c *Client) Task(ctx context.Context, namespace, name string) (TaskDetails, error) {
	response, err := findTask(ctx, c.transport, namespace, name)
	switch {
	case err != nil:
		return TaskDetails{}, err
	case response.Task != nil:
		return *response.Task, nil
	case namespace != "":
		return TaskDetails{}, notFound("namespace %q has no task named %q", namespace, name)
	default:
		return TaskDetails{}, notFound("no task is named %q", name)
	}
}

// Tasks lists tasks by name. With the zero filter, they are all those in use.
func (c *Client) Tasks(filter TaskFilter) List[TaskDetails] {
	return List[TaskDetails]{func(ctx context.Context, w window) (batch[TaskDetails], error) {
		response, err := listTasks(ctx, c.transport, filter, w.first, w.after, w.count)
		page := response.Tasks
		return batch[TaskDetails]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Statements lists a task's statements that are in force, in the order of its script.
func (c *Client) Statements(of Task) List[StatementDetails] {
	return List[StatementDetails]{func(ctx context.Context, w window) (batch[StatementDetails], error) {
		response, err := listStatements(ctx, c.transport, of.ID, w.first, w.after, w.count)
		if response.Task == nil {
			return batch[StatementDetails]{}, cmp.Or(err, noSuchTask(of))
		}
		page := response.Task.Statements
		return batch[StatementDetails]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Runs lists a task's runs, the latest first.
func (c *Client) Runs(of Task) List[Run] {
	return List[Run]{func(ctx context.Context, w window) (batch[Run], error) {
		response, err := listRuns(ctx, c.transport, of.ID, w.first, w.after, w.count)
		if response.Task == nil {
			return batch[Run]{}, cmp.Or(err, noSuchTask(of))
		}
		page := response.Task.Runs
		return batch[Run]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

func noSuchTask(task Task) error { return notFound("no task has the id %q", task.ID) }
