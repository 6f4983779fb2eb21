package pgaccess

import (
	"context"
	"encoding/json"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/security/access"
)

func (t tables) SaveRequest(ctx context.Context, tenant catalog.Tenant, r access.Request) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	params := dbsqlc.AccessRequestSaveParams{
		Tenant: tenant, ID: r.ID, DatasetID: r.Dataset, Columns: r.Target.Columns, SourceID: r.Source, SeatID: r.Seat(),
		Account: r.Account.Name, UserID: catalog.NewUserID(tenant, r.Holder), Requester: r.Requester.Name, State: string(r.State), Level: string(r.Level),
		CreatedAt: r.CreatedAt, GrantedAt: r.GrantedAt, ExpiresAt: r.ExpiresAt, Body: body,
	}
	if r.Ending != nil {
		params.EndedAt = &r.Ending.At
	}
	return t.queries.AccessRequestSave(ctx, params)
}

func (t tables) Request(ctx context.Context, tenant catalog.Tenant, id catalog.AccessRequestID) (*access.Request, error) {
	found, err := decodeAll[*access.Request](t.queries.AccessRequestByID(ctx, tenant, id))
	return lo.FirstOrEmpty(found), err
}

func (t tables) OpenRequests(ctx context.Context, tenant catalog.Tenant, f access.OpenFilter) ([]access.Request, error) {
	return decodeAll[access.Request](t.queries.AccessRequestsOpen(ctx, tenant, lo.EmptyableToPtr(f.Source), f.Requester, words[string](f.States)))
}

func (t tables) SeatRequests(ctx context.Context, tenant catalog.Tenant, seats ...catalog.Digest) ([]access.Request, error) {
	return decodeAll[access.Request](t.queries.AccessRequestsOfSeats(ctx, tenant, seats))
}

// RequestPage returns up to limit requests that pass a filter and follow a position, the newest first.
func (s *Store) RequestPage(ctx context.Context, tenant catalog.Tenant, f access.Filter, after *access.Position, limit int) ([]access.Request, error) {
	params := dbsqlc.AccessRequestPageParams{
		Tenant: tenant, Party: f.Party, PartyID: catalog.NewUserID(tenant, f.Party), States: words[string](f.States),
		DatasetID: lo.EmptyableToPtr(f.Dataset), RowLimit: int64(limit),
	}
	if after != nil {
		params.BeforeTime, params.BeforeID = &after.CreatedAt, after.ID
	}
	return decodeAll[access.Request](s.queries.AccessRequestPage(ctx, params))
}

// RequestCount counts all that RequestPage lists.
func (s *Store) RequestCount(ctx context.Context, tenant catalog.Tenant, f access.Filter) (int, error) {
	count, err := s.queries.AccessRequestCount(ctx, dbsqlc.AccessRequestCountParams{
		Tenant: tenant, Party: f.Party, PartyID: catalog.NewUserID(tenant, f.Party), States: words[string](f.States), DatasetID: lo.EmptyableToPtr(f.Dataset),
	})
	return int(count), postgres.Error(err)
}
