// Package pgrules keeps the ownerships that rules give. Every transaction that changes a rule, a dataset or an
// assignment calls it, so they are never behind. Rules change only while their tenant has no other write.
package pgrules

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// batchSize bounds the memory of a pass over all datasets.
const batchSize = 20_000

// Read returns the rules in their order.
func Read(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant) ([]ownership.Rule, error) {
	rows, err := q.OwnershipRulesShow(ctx, tenant)
	return lo.Map(rows, func(row dbsqlc.OwnershipRulesShowRow, _ int) ownership.Rule {
		return ownership.Rule{
			Name: row.Name, Selector: ownership.Selector{Source: row.Source, Database: row.Database, Pattern: row.Pattern},
			Within: row.Within, OwnerID: row.OwnerID, Role: governance.Role(row.Role), GivesRights: row.GivesRights,
		}
	}), err
}

// Follow applies the rules to the datasets that show some names, which the caller has locked and touched. It costs a
// tenant without rules one query.
func Follow(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, names []catalog.NameID) error {
	rules, err := Read(ctx, q, tenant)
	if err == nil && len(rules) > 0 {
		_, err = Apply(ctx, q, tenant, rules, names)
	}
	return err
}

// FollowSources applies the rules after a source has gained or lost an alias, which a rule may name.
func FollowSources(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant) error {
	rules, err := Read(ctx, q, tenant)
	if err == nil && len(rules) > 0 {
		_, err = ApplyToAll(ctx, q, tenant, rules)
	}
	return err
}

// ApplyToAll applies rules to every dataset. It touches those whose owners change, and returns them.
func ApplyToAll(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, rules []ownership.Rule) (all []catalog.DatasetID, err error) {
	ids, err := q.RuledDatasetIDs(ctx, tenant)
	if err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(ids, batchSize) {
		changed, err := Apply(ctx, q, tenant, rules, catalog.ConvertIDs[catalog.NameID](batch))
		if err != nil {
			return nil, err
		}
		if err := q.DatasetsTouch(ctx, tenant, changed); err != nil {
			return nil, err
		}
		all = append(all, catalog.ConvertIDs[catalog.DatasetID](changed)...)
	}
	return all, nil
}

// held is the key of a rule's ownership, and ground the rest of it.
type (
	held struct {
		dataset catalog.EntityID
		owner   catalog.OwnerID
		role    string
	}
	ground struct {
		rule        string
		givesRights bool
	}
)

// Apply applies rules to the datasets that show some names, in at most five statements. It returns those whose owners changed.
func Apply(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, rules []ownership.Rule, names []catalog.NameID) ([]catalog.NameID, error) {
	datasets, err := q.RuledDatasetsShow(ctx, tenant, names)
	if err != nil || len(datasets) == 0 {
		return nil, err
	}
	ids := lo.Map(datasets, func(d dbsqlc.RuledDatasetsShowRow, _ int) catalog.DatasetID { return d.ID })
	assignments, err := q.RuledRolesAssigned(ctx, tenant, ids)
	if err != nil {
		return nil, err
	}
	rows, err := q.RuledOwnershipsShow(ctx, tenant, catalog.ConvertIDs[catalog.EntityID](ids))
	if err != nil {
		return nil, err
	}
	assigned := lo.GroupByMap(assignments, func(row dbsqlc.RuledRolesAssignedRow) (catalog.DatasetID, governance.Role) {
		return row.DatasetID, governance.Role(row.Role)
	})
	stale := lo.SliceToMap(rows, func(row dbsqlc.RuledOwnershipsShowRow) (held, ground) {
		return held{row.SubjectID, row.OwnerID, row.Role}, ground{row.Rule, row.RuleGivesRights}
	})

	var changed []catalog.EntityID
	won := dbsqlc.RuledOwnershipsSaveParams{Tenant: tenant}
	for _, d := range datasets {
		if d.Merged {
			continue
		}
		for _, rule := range ownership.Winners(rules, ownership.NewCandidate(d.Source, d.Platform, d.Name), assigned[d.ID]) {
			key := held{catalog.EntityID(d.ID), rule.OwnerID, string(rule.Role)}
			was, had := stale[key]
			delete(stale, key)
			if !had {
				changed = append(changed, key.dataset)
			}
			if was != (ground{rule.Name, rule.GivesRights}) {
				won.SubjectIds, won.OwnerIds, won.Roles = append(won.SubjectIds, key.dataset), append(won.OwnerIds, key.owner), append(won.Roles, key.role)
				won.Rules, won.GivesRights = append(won.Rules, rule.Name), append(won.GivesRights, rule.GivesRights)
			}
		}
	}
	if lost := lo.Keys(stale); len(lost) > 0 {
		subjects, owners, roles := lo.UnzipBy3(lost, func(h held) (catalog.EntityID, catalog.OwnerID, string) { return h.dataset, h.owner, h.role })
		changed, err = append(changed, subjects...), q.RuledOwnershipsDelete(ctx, subjects, owners, roles, tenant)
	}
	if err == nil && len(won.SubjectIds) > 0 {
		err = q.RuledOwnershipsSave(ctx, won)
	}
	return catalog.ConvertIDs[catalog.NameID](lo.Uniq(changed)), err
}
