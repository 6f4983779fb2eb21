package pgingest

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/identity"
	"github.com/headwater-catalog/headwater/internal/ingest/registry"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgrules"
)

func (t *tx) Sources(ctx context.Context, ids []catalog.SourceID) ([]registry.Source, error) {
	rows, err := t.q.SourcesWithMains(ctx, t.tenant, ids)
	return convert(rows, func(row dbsqlc.SourcesWithMainsRow) registry.Source {
		return registry.Source{ID: row.ID, MainID: row.MainID, Name: row.Name, Platform: row.Platform, Stated: row.PlatformStated}
	}), err
}

func (t *tx) SourceNames(ctx context.Context, source catalog.SourceID) ([]catalog.NameID, error) {
	return t.q.NamesOfSource(ctx, t.tenant, source)
}

func (t *tx) SaveSource(ctx context.Context, s registry.Source, isNew bool) error {
	if isNew {
		return t.q.SourceInsert(ctx, dbsqlc.SourceInsertParams{
			Tenant: t.tenant, ID: s.ID, MainID: s.MainID, Name: s.Name, Platform: s.Platform, PlatformStated: s.Stated,
		})
	}
	// Another platform may fold the names of columns otherwise.
	if err := t.q.LabellerMarkSource(ctx, t.tenant, s.ID); err != nil {
		return err
	}
	err := t.q.SourceUpdate(ctx, dbsqlc.SourceUpdateParams{
		Tenant: t.tenant, ID: s.ID, MainID: s.MainID, Platform: s.Platform, PlatformStated: s.Stated,
	})
	if err != nil {
		return err
	}
	return pgrules.FollowSources(ctx, t.q, t.tenant)
}

func (t *tx) Links(ctx context.Context, names []catalog.NameID) ([]registry.Link, error) {
	rows, err := t.q.LinksOfNames(ctx, t.tenant, names)
	return convert(rows, func(row dbsqlc.LinksOfNamesRow) registry.Link {
		return registry.Link{Alias: row.AliasID, Target: row.TargetID, State: identity.State(row.State)}
	}), err
}

func (t *tx) SaveLinks(ctx context.Context, set, remove []registry.Link) error {
	return saveAll(ctx,
		each(t.q.LinksUpsert, set, func(l registry.Link) dbsqlc.LinksUpsertParams {
			return dbsqlc.LinksUpsertParams{Tenant: t.tenant, AliasID: l.Alias, TargetID: l.Target, State: string(l.State)}
		}),
		each(t.q.LinksDelete, remove, func(l registry.Link) dbsqlc.LinksDeleteParams {
			return dbsqlc.LinksDeleteParams{Tenant: t.tenant, AliasID: l.Alias, TargetID: l.Target}
		}),
	)
}
