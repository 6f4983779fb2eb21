package resolvers

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/loaders"
)

func (m mutation) UpsertOwner(ctx context.Context, input model.OwnerInput) (*model.OwnerPayload, error) {
	edit := governance.OwnerChange{
		Name: input.Name, Kind: input.Kind, DisplayName: change(input.DisplayName), Email: change(input.Email), LeftAt: change(input.LeftAt),
	}
	if parent, given := input.Parent.ValueOK(); given {
		edit.Parent = new(catalog.OwnerID)
		if parent != nil {
			if err := edit.Parent.UnmarshalText([]byte(*parent)); err != nil {
				return nil, err
			}
		}
	}
	id, err := m.services.Governance.UpsertOwner(ctx, tenant(ctx), edit)
	if err != nil {
		return nil, err
	}
	owner, err := written(ctx, m, id, m.load(ctx).Owners)
	return &model.OwnerPayload{Owner: owner}, err
}

func (m mutation) RemoveOwner(ctx context.Context, input model.RemoveOwnerInput) (*model.RemovedPayload, error) {
	id, err := parseID[catalog.OwnerID](input.Owner)
	if err != nil {
		return nil, err
	}
	return &model.RemovedPayload{ID: id.String()}, m.services.Governance.RemoveOwner(ctx, tenant(ctx), id)
}

func (m mutation) AssignOwner(ctx context.Context, input model.AssignOwnerInput) (*model.AssignOwnerPayload, error) {
	return m.editOwnerships(ctx, input, m.services.Governance.AssignOwner)
}

func (m mutation) UnassignOwner(ctx context.Context, input model.UnassignOwnerInput) (*model.AssignOwnerPayload, error) {
	ownerships := model.AssignOwnerInput{Targets: input.Targets, Owner: input.Owner, Role: lo.FromPtrOr(input.Role, governance.AnyRole)}
	return m.editOwnerships(ctx, ownerships, m.services.Governance.UnassignOwner)
}

func (m mutation) editOwnerships(
	ctx context.Context, input model.AssignOwnerInput,
	edit func(context.Context, catalog.Tenant, governance.Targets, catalog.OwnerID, governance.Role) error,
) (*model.AssignOwnerPayload, error) {
	owner, err := parseID[catalog.OwnerID](input.Owner)
	if err != nil {
		return nil, err
	}
	targets, isTask, err := parseTargets(input.Targets)
	if err != nil {
		return nil, err
	}
	if err := edit(ctx, tenant(ctx), targets, owner, input.Role); err != nil {
		return nil, err
	}
	datasets, err := m.writtenDatasets(ctx, targets.Datasets)
	if err != nil {
		return nil, err
	}
	tasks, err := m.load(ctx).Tasks(ctx, targets.Tasks)
	if err != nil {
		return nil, err
	}
	nodes := make([]loaders.Node, len(isTask))
	for i := range nodes {
		if isTask[i] {
			nodes[i], tasks = tasks[0], tasks[1:]
		} else {
			nodes[i], datasets = datasets[0], datasets[1:]
		}
	}
	return &model.AssignOwnerPayload{Targets: nodes}, nil
}

// parseTargets sorts ids by kind. isTask says where each went, so that their order can be restored.
func parseTargets(texts []string) (targets governance.Targets, isTask []bool, err error) {
	isTask = make([]bool, len(texts))
	for i, text := range texts {
		if dataset, err := parseID[catalog.DatasetID](text); err == nil {
			targets.Datasets = append(targets.Datasets, dataset)
			continue
		}
		task, err := parseID[catalog.TaskID](text)
		if err != nil {
			return targets, nil, catalog.Invalid("%.80q is not a valid dataset or task id", text)
		}
		targets.Tasks, isTask[i] = append(targets.Tasks, task), true
	}
	return targets, isTask, nil
}
