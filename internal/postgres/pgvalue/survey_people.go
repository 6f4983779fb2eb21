package pgvalue

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// The lowest rank wins: what a person set before what a rule or a collector gave, and then by role.
const ownershipsScan = `
SELECT subject_id, owner_id,
    (CASE origin WHEN 'MANUAL' THEN 0 WHEN 'COLLECTED' THEN 6 ELSE 3 END + CASE role WHEN 'TECHNICAL' THEN 0 WHEN 'BUSINESS' THEN 1 ELSE 2 END)::bigint
FROM ownerships WHERE tenant = $1`

// readOwners leaves out the owners of a part of the estate, which nothing is summed up for.
func (s *surveyor) readOwners(ctx context.Context) error {
	if s.scope.Datasets != nil {
		return nil
	}
	rows, err := s.queries.EstateOwners(ctx, s.tenant)
	if err != nil || len(rows) == 0 {
		return err
	}
	owners := withTeams(rows)
	renames, err := s.queries.EstateRenames(ctx, s.tenant)
	if err != nil {
		return err
	}
	heirs := lo.GroupByMap(renames, func(row dbsqlc.EstateRenamesRow) (catalog.DatasetID, catalog.DatasetID) {
		return row.FormerID, row.HeirID
	})
	ranks := make([]int8, len(s.Datasets))
	offer := func(name [16]byte, owner *estate.Owner, rank int8) (id catalog.DatasetID) {
		i, ok := s.index.find(name)
		if !ok || owner == nil {
			return id
		}
		d := &s.Datasets[i]
		if d.Owner == nil || rank < ranks[i] || rank == ranks[i] && owner.ID.Compare(d.Owner.ID) < 0 {
			d.Home, ranks[i] = s.share(estate.Home{Source: d.Source, Domain: d.Domain, Owner: owner}), rank
		}
		return d.ID
	}
	return scan(ctx, s.tx, func(r row) {
		owner, rank := owners[r.id(1)], int8(r.bigint(2))
		for _, heir := range heirs[offer(r.id(0), owner, rank)] {
			offer(heir, owner, rank)
		}
	}, ownershipsScan, s.tenant)
}

func withTeams(rows []dbsqlc.EstateOwnersRow) map[catalog.OwnerID]*estate.Owner {
	byID := lo.KeyBy(rows, func(row dbsqlc.EstateOwnersRow) catalog.OwnerID { return row.ID })
	return lo.MapValues(byID, func(row dbsqlc.EstateOwnersRow, id catalog.OwnerID) *estate.Owner {
		for row.Kind == "PERSON" {
			row = byID[lo.FromPtr(row.ParentID)]
		}
		return &estate.Owner{ID: id, Team: row.ID}
	})
}

// readRulings reads what people have said of single datasets.
func (s *surveyor) readRulings(ctx context.Context) error {
	change := func(id catalog.DatasetID, fn func(*estate.Dataset)) {
		if d := s.dataset(id); d != nil {
			fn(d)
		}
	}
	importances, err := s.queries.EstateImportances(ctx, s.tenant, s.scope.Datasets)
	if err != nil {
		return err
	}
	for _, row := range importances {
		change(row.DatasetID, func(d *estate.Dataset) { d.Note().Importance = estate.Importance(row.Importance) })
	}
	held, err := s.queries.EstateHeld(ctx, s.tenant, s.scope.Datasets)
	if err != nil {
		return err
	}
	for _, id := range held {
		change(id, func(d *estate.Dataset) { d.Held = true })
	}
	cleared, err := s.queries.EstateCleared(ctx, s.tenant, s.scope.Datasets)
	if err != nil {
		return err
	}
	for _, id := range cleared {
		change(id, func(d *estate.Dataset) { d.Cleared = true })
	}
	bounds, err := s.queries.EstateBounds(ctx, s.tenant, s.scope.Datasets)
	for _, row := range bounds {
		change(row.DatasetID, func(d *estate.Dataset) {
			d.Note().Bounds.Narrow(row.ClassificationID, int(row.MinDays), int(row.MaxDays))
		})
	}
	return err
}
