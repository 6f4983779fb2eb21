package resolvers

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) AccessTerms(ctx context.Context, dataset string, columns []string) (*loaders.AccessTerms, error) {
	id, err := parseID[catalog.DatasetID](dataset)
	if err != nil {
		return nil, err
	}
	terms, err := q.services.Access.Terms(ctx, id, columns)
	return &loaders.AccessTerms{Policy: terms.Policy, Accounts: terms.Accounts, Manual: terms.Manual}, err
}

func (q query) AccessRequest(ctx context.Context, text string) (*loaders.AccessRequest, error) {
	id, err := parseID[catalog.AccessRequestID](text)
	if err != nil {
		return nil, err
	}
	request, err := q.services.Access.Request(ctx, id)
	if request == nil {
		return nil, err
	}
	return q.load(ctx).NewAccessRequests(*request)[0], err
}

func (q query) MyAccessRequests(ctx context.Context, dataset *string, states []access.State, first int, after *string) (*loaders.AccessRequestConnection, error) {
	return q.requestPage(ctx, access.Filter{Party: auth.PrincipalOf(ctx).Name, States: states}, dataset, first, after)
}

func (q query) AccessRequests(ctx context.Context, dataset *string, states []access.State, first int, after *string) (*loaders.AccessRequestConnection, error) {
	return q.requestPage(ctx, access.Filter{States: states}, dataset, first, after)
}

func (q query) requestPage(ctx context.Context, filter access.Filter, dataset *string, first int, after *string) (*loaders.AccessRequestConnection, error) {
	found, err := q.accessedDataset(ctx, dataset)
	if err != nil {
		return nil, err
	}
	if found != nil {
		filter.Dataset = found.ID
	}
	return q.load(ctx).AccessRequestPage(ctx, filter, first, after)
}

// accessedDataset returns nil for no id, and NotFound for an unknown one.
func (q query) accessedDataset(ctx context.Context, text *string) (*loaders.Dataset, error) {
	if text == nil {
		return nil, nil
	}
	id, err := parseID[catalog.DatasetID](*text)
	if err != nil {
		return nil, err
	}
	dataset, err := loaders.One(ctx, id, q.load(ctx).Datasets)
	if dataset == nil {
		return nil, cmp.Or(err, catalog.NotFound("%s does not exist", id))
	}
	return dataset, nil
}

func (q query) AccessInbox(ctx context.Context, first int, after *string) (*loaders.AccessRequestConnection, error) {
	return q.load(ctx).AccessInbox(ctx, first, after)
}

func (r root) accessPolicies(ctx context.Context) ([]*access.Policy, error) {
	policies, err := r.services.Access.Policies(ctx, tenant(ctx))
	return lo.ToSlicePtr(policies), err
}

func (q query) AccessPolicies(ctx context.Context) ([]*access.Policy, error) {
	return q.accessPolicies(ctx)
}

func (q query) AccessAccounts(ctx context.Context, first int, after *string) (*loaders.AccessAccountConnection, error) {
	return q.load(ctx).AccessAccountPage(ctx, first, after)
}

func (q query) AccessGrants(ctx context.Context, source, dataset *string, approved *bool, first int, after *string) (*loaders.AccessGrantConnection, error) {
	filter := access.FindingFilter{Approved: approved}
	if source != nil {
		found, err := loaders.One(ctx, sourceNamed(ctx, *source), q.load(ctx).Sources)
		if found == nil {
			return nil, cmp.Or(err, catalog.NotFound("there is no such source"))
		}
		filter.Source = found.ID
	}
	found, err := q.accessedDataset(ctx, dataset)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).AccessGrantPage(ctx, filter, found, first, after)
}

func (q query) AccessGrantImpact(ctx context.Context, grant, dataset string, days int) (*loaders.AccessImpact, error) {
	id, err := parseID[catalog.Digest](grant)
	if err != nil {
		return nil, catalog.Invalid("%.80q is not the id of a grant", grant)
	}
	found, err := q.accessedDataset(ctx, &dataset)
	if err != nil {
		return nil, err
	}
	return found.AccessGrantImpact(ctx, id, days)
}

func (q query) AccessListings(ctx context.Context) ([]*loaders.AccessListing, error) {
	return q.load(ctx).AccessListings(ctx)
}

func (m mutation) RequestAccess(ctx context.Context, input model.RequestAccessInput) (*model.AccessRequestPayload, error) {
	id, err := parseID[catalog.DatasetID](input.Dataset)
	if err != nil {
		return nil, err
	}
	request, err := m.services.Access.Ask(ctx, access.Ask{
		Dataset: id, Columns: input.Columns, Account: lo.FromPtr(input.Account), Seconds: input.Seconds, Reason: input.Reason,
	})
	return &model.AccessRequestPayload{Request: m.load(ctx).NewAccessRequests(request)[0]}, err
}

func (m mutation) ApproveAccess(ctx context.Context, input model.DecideAccessInput) (*model.AccessRequestPayload, error) {
	return decideAccess(ctx, m, input.Request, lo.FromPtr(input.Comment), m.services.Access.Approve)
}

func (m mutation) RejectAccess(ctx context.Context, input model.DecideAccessInput) (*model.AccessRequestPayload, error) {
	return decideAccess(ctx, m, input.Request, lo.FromPtr(input.Comment), m.services.Access.Reject)
}

func (m mutation) RevokeAccess(ctx context.Context, input model.DecideAccessInput) (*model.AccessRequestPayload, error) {
	return decideAccess(ctx, m, input.Request, lo.FromPtr(input.Comment), m.services.Access.Revoke)
}

func (m mutation) ConfirmAccess(ctx context.Context, input model.ConfirmAccessInput) (*model.AccessRequestPayload, error) {
	return decideAccess(ctx, m, input.Request, input.State, m.services.Access.Confirm)
}

func decideAccess[T any](
	ctx context.Context, m mutation, text string, with T, decide func(context.Context, catalog.AccessRequestID, T) (access.Request, error),
) (*model.AccessRequestPayload, error) {
	id, err := parseID[catalog.AccessRequestID](text)
	if err != nil {
		return nil, err
	}
	request, err := decide(ctx, id, with)
	return &model.AccessRequestPayload{Request: m.load(ctx).NewAccessRequests(request)[0]}, err
}

func (m mutation) SetAccessPolicy(ctx context.Context, input access.Policy) (*model.AccessPoliciesPayload, error) {
	if err := m.services.Access.SetPolicy(ctx, tenant(ctx), input); err != nil {
		return nil, err
	}
	policies, err := m.accessPolicies(ctx)
	return &model.AccessPoliciesPayload{Policies: policies}, err
}

func (m mutation) SetAccessAccount(ctx context.Context, input model.SetAccessAccountInput) (*model.AccessAccountPayload, error) {
	account, err := m.services.Access.SetAccount(ctx, sourceNamed(ctx, input.Source), input.Account, input.Holder)
	if err != nil {
		return nil, err
	}
	loaded, err := m.load(ctx).NewAccessAccounts(ctx, account)
	return &model.AccessAccountPayload{Account: lo.FirstOrEmpty(loaded)}, err
}

func (m mutation) RemoveAccessAccount(ctx context.Context, input model.RemoveAccessAccountInput) (*model.SourcePayload, error) {
	id := sourceNamed(ctx, input.Source)
	if err := m.services.Access.RemoveAccount(ctx, tenant(ctx), id, input.Account); err != nil {
		return nil, err
	}
	return m.writtenSource(ctx, id)
}

func (m mutation) CollectAccessGrants(ctx context.Context, input model.CollectAccessGrantsInput) (*model.AccessListingsPayload, error) {
	if err := m.services.Access.Resurvey(ctx, tenant(ctx), sourceNamed(ctx, input.Source)); err != nil {
		return nil, err
	}
	listings, err := m.load(ctx).AccessListings(ctx)
	return &model.AccessListingsPayload{Listings: listings}, err
}

func sourceNamed(ctx context.Context, name string) catalog.SourceID {
	return catalog.NewSourceID(tenant(ctx), catalog.NormalizeSource(name))
}
