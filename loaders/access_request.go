package loaders

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/internal/security/breakage"
)

// Access is what loaders read of access requests and grants.
type Access struct {
	Store    AccessStore
	Requests *access.Service
	Breakage *breakage.Service
}

// AccessStore lists requests, accounts and grants. Package pgaccess implements it, and documents each method.
type AccessStore interface {
	RequestPage(ctx context.Context, tenant catalog.Tenant, filter access.Filter, after *access.Position, limit int) ([]access.Request, error)
	RequestCount(context.Context, catalog.Tenant, access.Filter) (int, error)
	Accounts(context.Context, catalog.Tenant, access.AccountFilter) ([]access.Account, error)
	Surveys(context.Context, catalog.Tenant) ([]access.Survey, error)
	Finding(context.Context, catalog.Tenant, catalog.SourceID, catalog.Digest) (*access.Finding, error)
	FindingPage(ctx context.Context, tenant catalog.Tenant, filter access.FindingFilter, after access.FindingPosition, limit int) ([]access.Finding, error)
	FindingCount(context.Context, catalog.Tenant, access.FindingFilter) (int, error)
}

// The connections of requests and accounts, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	AccessAccountConnection = Connection[*AccessAccount]
	AccessAccountEdge       = Edge[*AccessAccount]
	AccessRequestConnection = Connection[*AccessRequest]
	AccessRequestEdge       = Edge[*AccessRequest]
)

// AccessRequest is a request to read data.
type AccessRequest struct {
	access.Request

	in member[catalog.AccessRequestID, AccessRequest]
}

type accessRequests = cohort[catalog.AccessRequestID, AccessRequest]

// AccessStep is an access.Step whose absent parts are nil.
type AccessStep struct {
	access.Step

	By, Comment *string
}

// AccessEnding is an access.Ending whose absent parts are nil.
type AccessEnding struct {
	access.Ending

	By, Reason *string
}

// AccessRights are access.Rights whose absent parts are nil.
type AccessRights struct {
	access.Rights

	Refusal *string
}

// NewAccessRequests returns the entities of requests that are at hand.
func (l *Loader) NewAccessRequests(values ...access.Request) []*AccessRequest {
	return enrol(l, values, func(r access.Request) catalog.AccessRequestID { return r.ID },
		func(r access.Request, in member[catalog.AccessRequestID, AccessRequest]) *AccessRequest {
			return &AccessRequest{r, in}
		})
}

// AccessRequestPage returns a page of the requests that pass a filter, the newest first.
func (l *Loader) AccessRequestPage(ctx context.Context, filter access.Filter, first int, after *string) (*AccessRequestConnection, error) {
	window, err := page.Open[access.Position](pageRequest(first, after), "access requests", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	requests, err := l.stores.Access.Store.RequestPage(ctx, l.tenant, filter, window.After, window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, requests, 0, func(r access.Request) access.Position { return r.Position() })
	return &AccessRequestConnection{
		page: page.WithItems(cut, l.NewAccessRequests(cut.Items...)),
		count: func(ctx context.Context) (int, error) {
			return l.stores.Access.Store.RequestCount(ctx, l.tenant, filter)
		},
	}, nil
}

// AccessInbox returns a page of the requests that wait for the caller, the oldest first.
func (l *Loader) AccessInbox(ctx context.Context, first int, after *string) (*AccessRequestConnection, error) {
	waiting, err := l.stores.Access.Requests.Inbox(ctx)
	if err != nil {
		return nil, err
	}
	cut, err := pageOf(waiting, func(r access.Request) access.Position { return r.Position() }, func(a, b access.Position) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), a.ID.Compare(b.ID))
	}, first, after, "access inbox", l.tenant)
	if err != nil {
		return nil, err
	}
	return &AccessRequestConnection{page: page.WithItems(cut.page, l.NewAccessRequests(cut.Nodes()...))}, nil
}

// ID returns the id as text.
func (r *AccessRequest) ID() string { return r.Request.ID.String() }

// Dataset returns what it is for.
func (r *AccessRequest) Dataset(ctx context.Context) (*Dataset, error) {
	return follow(ctx, r.in, "dataset", func(r *AccessRequest) catalog.DatasetID { return r.Request.Dataset }, r.in.cohort.Datasets)
}

// Columns returns nil for the whole table.
func (r *AccessRequest) Columns() []string { return r.Target.Columns }

// Account returns the account as text.
func (r *AccessRequest) Account() string { return r.Request.Account.String() }

// Requester returns the name of whoever filed it.
func (r *AccessRequest) Requester() string { return r.Request.Requester.Name }

// Failure returns why the last try failed, or nil.
func (r *AccessRequest) Failure() *string { return optional(r.Request.Failure) }

// Steps returns the approvals that it needs.
func (r *AccessRequest) Steps() []AccessStep {
	return convert(r.Request.Steps, func(s access.Step) AccessStep {
		return AccessStep{Step: s, By: optional(lo.FromPtr(s.By).Name), Comment: optional(s.Comment)}
	})
}

// Ending returns how it ended, or nil.
func (r *AccessRequest) Ending() *AccessEnding {
	if e := r.Request.Ending; e != nil {
		return &AccessEnding{Ending: *e, By: optional(e.By), Reason: optional(e.Reason)}
	}
	return nil
}

func requestsOf(c *accessRequests) []access.Request {
	return convert(c.members, func(r *AccessRequest) access.Request { return r.Request })
}

// Statements returns what a person must run, or nil if it waits for none.
func (r *AccessRequest) Statements(ctx context.Context) ([]string, error) {
	return related(r.in, "statements", func(c *accessRequests) (map[catalog.AccessRequestID][]string, error) {
		return c.stores.Access.Requests.Statements(ctx, c.tenant, requestsOf(c)...)
	})
}

// Rights returns what the caller may do to it.
func (r *AccessRequest) Rights(ctx context.Context) (*AccessRights, error) {
	rights, err := related(r.in, "rights", func(c *accessRequests) (map[catalog.AccessRequestID]access.Rights, error) {
		return c.stores.Access.Requests.Rights(ctx, requestsOf(c)...)
	})
	return &AccessRights{Rights: rights, Refusal: optional(rights.Refusal)}, err
}

// Impact returns what its end would break.
func (r *AccessRequest) Impact(ctx context.Context, days int) (*AccessImpact, error) {
	l := r.in.cohort.Loader
	dataset, err := r.Dataset(ctx)
	if dataset == nil {
		return nil, cmp.Or(err, catalog.NotFound("%s does not exist", r.Request.Dataset))
	}
	columns, err := l.stores.Access.Requests.LostColumns(ctx, l.tenant, r.Request)
	if err != nil {
		return nil, err
	}
	return l.accessImpact(ctx, breakage.Loss{Dataset: dataset.Dataset, Columns: columns, Accounts: []string{r.Request.Account.Name}}, days)
}

// AccessTerms are what a request would have to meet.
type AccessTerms struct {
	Policy   access.Policy
	Accounts []string
	Manual   bool
}

// AccessAccount is a database account, and whose it is.
type AccessAccount struct {
	Source                 *Source
	Account, Holder, SetBy string
	SetAt                  time.Time
}

// NewAccessAccounts returns the entities of accounts that are at hand.
func (l *Loader) NewAccessAccounts(ctx context.Context, values ...access.Account) ([]*AccessAccount, error) {
	sources, err := l.Sources(ctx, convert(values, func(a access.Account) catalog.SourceID { return a.Source }))
	return lo.Map(sources, func(source *Source, i int) *AccessAccount {
		a := values[i]
		return &AccessAccount{Source: source, Account: a.String(), Holder: a.Holder, SetBy: a.SetBy, SetAt: a.SetAt}
	}), err
}

// AccessAccountPage returns a page of all accounts, by name.
func (l *Loader) AccessAccountPage(ctx context.Context, first int, after *string) (*AccessAccountConnection, error) {
	all, err := l.stores.Access.Store.Accounts(ctx, l.tenant, access.AccountFilter{})
	if err != nil {
		return nil, err
	}
	cut, err := pageOf(all, func(a access.Account) string { return a.Name + " " + a.Source.String() }, cmp.Compare, first, after, "access accounts", l.tenant)
	if err != nil {
		return nil, err
	}
	items, err := l.NewAccessAccounts(ctx, cut.Nodes()...)
	return &AccessAccountConnection{page: page.WithItems(cut.page, items)}, err
}
