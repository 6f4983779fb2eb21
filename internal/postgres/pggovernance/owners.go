package pggovernance

import (
	"context"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgrules"
)

// Owners returns owners.
func (r reader) Owners(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) (map[catalog.OwnerID]governance.Owner, error) {
	rows, err := r.queries.OwnersShow(ctx, tenant, ids)
	return lo.SliceToMap(rows, func(row dbsqlc.Owner) (catalog.OwnerID, governance.Owner) { return row.ID, toOwner(row) }), postgres.Error(err)
}

// OwnerPage returns the first owners that pass a filter and whose names follow after.
func (r reader) OwnerPage(ctx context.Context, tenant catalog.Tenant, filter governance.OwnerFilter, after string, limit int) ([]governance.Owner, error) {
	rows, err := r.queries.OwnersShowPage(ctx, dbsqlc.OwnersShowPageParams{
		Tenant: tenant, Kind: string(filter.Kind), NamePart: filter.NamePart, TopLevel: filter.TopLevel, After: after, RowLimit: int64(limit),
	})
	return lo.Map(rows, func(row dbsqlc.Owner, _ int) governance.Owner { return toOwner(row) }), postgres.Error(err)
}

// OwnerCount returns how many owners pass a filter.
func (r reader) OwnerCount(ctx context.Context, tenant catalog.Tenant, filter governance.OwnerFilter) (int, error) {
	count, err := r.queries.OwnersShowCount(ctx, tenant, string(filter.Kind), filter.TopLevel, filter.NamePart)
	return int(count), postgres.Error(err)
}

// AllOwners returns the tenant's whole tree.
func (r reader) AllOwners(ctx context.Context, tenant catalog.Tenant) (map[catalog.OwnerID]governance.Owner, error) {
	owners, err := r.OwnerPage(ctx, tenant, governance.OwnerFilter{}, "", math.MaxInt)
	return lo.KeyBy(owners, func(o governance.Owner) catalog.OwnerID { return o.ID }), err
}

// OwnersByEmail returns the owners with these addresses, which are in lower case.
func (r reader) OwnersByEmail(ctx context.Context, tenant catalog.Tenant, emails []string) ([]governance.Owner, error) {
	rows, err := r.queries.OwnersShowByEmail(ctx, tenant, emails)
	return lo.Map(rows, func(row dbsqlc.Owner, _ int) governance.Owner { return toOwner(row) }), postgres.Error(err)
}

// ChildPages returns for each owner the first owners right below it whose names follow after.
func (r reader) ChildPages(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID, after string, limit int,
) (map[catalog.OwnerID][]governance.Owner, error) {
	rows, err := r.queries.OwnerChildPages(ctx, ids, tenant, after, int64(limit))
	return lo.GroupByMap(rows, func(row dbsqlc.OwnerChildPagesRow) (catalog.OwnerID, governance.Owner) {
		return *row.Owner.ParentID, toOwner(row.Owner)
	}), postgres.Error(err)
}

// ChildCounts returns how many owners are right below each.
func (r reader) ChildCounts(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) (map[catalog.OwnerID]int, error) {
	rows, err := r.queries.OwnerChildCounts(ctx, tenant, ids)
	return lo.SliceToMap(rows, func(row dbsqlc.OwnerChildCountsRow) (catalog.OwnerID, int) {
		return row.ParentID, int(row.Count)
	}), postgres.Error(err)
}

// OwnedPages returns for each owner its first datasets that follow after, by name.
func (r reader) OwnedPages(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID, after browse.DatasetPosition, limit int,
) (map[catalog.OwnerID][]browse.DatasetPosition, error) {
	rows, err := r.queries.OwnerDatasetPages(ctx, dbsqlc.OwnerDatasetPagesParams{
		Tenant: tenant, Ids: ids, AfterName: after.Name, AfterID: after.ID, RowLimit: int64(limit),
	})
	return lo.GroupByMap(rows, func(row dbsqlc.OwnerDatasetPagesRow) (catalog.OwnerID, browse.DatasetPosition) {
		return row.OwnerID, browse.DatasetPosition{Name: row.Name, ID: row.ID}
	}), postgres.Error(err)
}

// OwnedCounts returns in how many datasets owners have a role.
func (r reader) OwnedCounts(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) (map[catalog.OwnerID]int, error) {
	rows, err := r.queries.OwnerDatasetCounts(ctx, tenant, ids)
	return lo.SliceToMap(rows, func(row dbsqlc.OwnerDatasetCountsRow) (catalog.OwnerID, int) {
		return row.OwnerID, int(row.Count)
	}), postgres.Error(err)
}

// DatasetOwnerships returns who owns datasets, by name and role.
func (r reader) DatasetOwnerships(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]governance.Ownership, error) {
	rows, err := r.queries.OwnershipsShowOfDatasets(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.OwnershipsShowOfDatasetsRow) (catalog.DatasetID, governance.Ownership) {
		return row.DatasetID, governance.Ownership{
			Owner: toOwner(row.Owner), Role: governance.Role(row.Role), Origin: governance.Origin(row.Origin), Since: row.Since,
			Rule: row.Rule, GivesRights: row.GivesRights,
		}
	}), postgres.Error(err)
}

// TaskOwnerships returns who owns tasks, by name and role.
func (r reader) TaskOwnerships(ctx context.Context, tenant catalog.Tenant, ids []catalog.TaskID) (map[catalog.TaskID][]governance.Ownership, error) {
	rows, err := r.queries.OwnershipsShowOfTasks(ctx, tenant, catalog.ConvertIDs[catalog.EntityID](ids))
	return lo.GroupByMap(rows, func(row dbsqlc.OwnershipsShowOfTasksRow) (catalog.TaskID, governance.Ownership) {
		return catalog.TaskID(row.SubjectID), governance.Ownership{
			Owner: toOwner(row.Owner), Role: governance.Role(row.Role), Origin: governance.Origin(row.Origin), Since: row.Since,
			GivesRights: governance.Origin(row.Origin) == governance.Manual,
		}
	}), postgres.Error(err)
}

func toOwner(row dbsqlc.Owner) governance.Owner {
	return governance.Owner{
		ID: row.ID, Name: row.Name, DisplayName: row.DisplayName, Kind: governance.OwnerKind(row.Kind),
		Email: row.Email, ParentID: lo.FromPtr(row.ParentID), LeftAt: lo.FromPtr(row.LeftAt),
	}
}

func (t tx) LockOwners(ctx context.Context, tenant catalog.Tenant) error {
	return t.queries.OwnerTreeLock(ctx, tenant)
}

func (t tx) OwnerUses(ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID) (governance.OwnerUses, error) {
	row, err := t.queries.OwnerUses(ctx, tenant, id)
	return governance.OwnerUses{Datasets: int(row.Datasets), Tasks: int(row.Tasks), Children: int(row.Children), Rules: int(row.Rules)}, err
}

// SaveOwners touches no dataset: search documents show only an owner's name, which never changes.
func (t tx) SaveOwners(ctx context.Context, tenant catalog.Tenant, owners []governance.Owner) error {
	rows := dbsqlc.OwnersSaveParams{Tenant: tenant}
	for _, o := range owners {
		rows.Ids, rows.Names, rows.DisplayNames = append(rows.Ids, o.ID), append(rows.Names, o.Name), append(rows.DisplayNames, o.DisplayName)
		rows.Kinds, rows.Emails = append(rows.Kinds, string(o.Kind)), append(rows.Emails, o.Email)
		rows.ParentIds, rows.LeftAts = append(rows.ParentIds, o.ParentID), append(rows.LeftAts, o.LeftAt)
	}
	return t.queries.OwnersSave(ctx, rows)
}

func (t tx) DeleteOwner(ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID) error {
	return t.queries.OwnerDelete(ctx, tenant, id)
}

func (t tx) Assign(ctx context.Context, tenant catalog.Tenant, targets governance.Targets, owner catalog.OwnerID, role governance.Role) error {
	subjects := slices.Concat(catalog.ConvertIDs[catalog.EntityID](targets.Datasets), catalog.ConvertIDs[catalog.EntityID](targets.Tasks))
	if err := t.touch(ctx, tenant, targets.Datasets); err != nil {
		return err
	}
	if err := t.queries.OwnershipsAssign(ctx, tenant, owner, string(role), subjects); err != nil {
		return err
	}
	return pgrules.Follow(ctx, t.queries, tenant, catalog.ConvertIDs[catalog.NameID](targets.Datasets))
}

func (t tx) Unassign(ctx context.Context, tenant catalog.Tenant, targets governance.Targets, owner catalog.OwnerID, role governance.Role) error {
	names, err := t.queries.DatasetSubjectsShow(ctx, tenant, targets.Datasets)
	if err != nil {
		return err
	}
	subjects := slices.Concat(catalog.ConvertIDs[catalog.EntityID](names), catalog.ConvertIDs[catalog.EntityID](targets.Tasks))
	changed, err := t.queries.OwnershipsUnassign(ctx, tenant, subjects, owner, string(role))
	if err != nil {
		return err
	}
	// A task's id is no name, so it touches nothing.
	if err := t.queries.DatasetsTouch(ctx, tenant, catalog.ConvertIDs[catalog.NameID](changed)); err != nil {
		return err
	}
	return pgrules.Follow(ctx, t.queries, tenant, catalog.ConvertIDs[catalog.NameID](changed))
}

func (t tx) RulesHolding(
	ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID, owner catalog.OwnerID, role governance.Role,
) ([]string, error) {
	return t.queries.OwnershipRulesHolding(ctx, tenant, catalog.ConvertIDs[catalog.EntityID](datasets), owner, string(role))
}
