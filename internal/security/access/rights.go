package access

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Rights are what the caller may do to a request as it stands.
type Rights struct {
	See, Decide, Confirm, Revoke bool
	// Refusal says why the caller may not decide a request that is pending.
	Refusal string
}

// Rights returns the caller's on each request.
func (s *Service) Rights(ctx context.Context, requests ...Request) (map[catalog.AccessRequestID]Rights, error) {
	p, err := convene(ctx, s.store, requests...)
	return lo.SliceToMap(requests, func(r Request) (catalog.AccessRequestID, Rights) { return r.ID, p.rights(r) }), err
}

// Request returns nil for one that does not exist, or that the caller may not see.
func (s *Service) Request(ctx context.Context, id catalog.AccessRequestID) (*Request, error) {
	r, err := s.store.Request(ctx, auth.PrincipalOf(ctx).Tenant, id)
	if r == nil {
		return nil, err
	}
	rights, err := s.Rights(ctx, *r)
	return lo.Ternary(rights[id].See, r, nil), err
}

// Inbox returns the requests that wait for the caller: to decide, or to apply their statements.
func (s *Service) Inbox(ctx context.Context) ([]Request, error) {
	waiting, err := s.store.OpenRequests(ctx, auth.PrincipalOf(ctx).Tenant, OpenFilter{States: []State{Pending, Approved, Suspending, Revoking}})
	if err != nil {
		return nil, err
	}
	rights, err := s.Rights(ctx, waiting...)
	return lo.Filter(waiting, func(r Request, _ int) bool { return rights[r.ID].Decide || rights[r.ID].Confirm }), err
}

// panel judges one caller's part in some requests.
type panel struct {
	caller auth.Principal
	owners map[catalog.DatasetID][]auth.User
	twins  map[string][]string
}

func convene(ctx context.Context, read Reader, requests ...Request) (p panel, err error) {
	p.caller = auth.PrincipalOf(ctx)
	datasets := lo.Uniq(lo.Map(requests, func(r Request, _ int) catalog.DatasetID { return r.Dataset }))
	if p.owners, err = read.OwningUsers(ctx, p.caller.Tenant, datasets); err != nil {
		return p, err
	}
	p.twins, err = read.Twins(ctx, p.caller.Tenant)
	return p, err
}

func (p panel) rights(r Request) Rights {
	rights := Rights{See: p.isParty(r) || p.owns(r) || p.has(auth.ReviewAccess) || p.has(auth.Govern)}
	if r.State == Pending {
		_, reason := p.mayDecide(r)
		rights.Decide, rights.Refusal = reason == "", string(reason)
	}
	rights.Confirm = r.awaitsStatements() && p.mayConfirm(r) == ""
	rights.Revoke = r.Ending == nil && p.mayRevoke(r) == ""
	if !p.has(auth.RequestAccess) {
		return Rights{See: rights.See}
	}
	return rights
}

func (p panel) has(permission auth.Permission) bool { return p.caller.Permissions.Has(permission) }

func (p panel) isParty(r Request) bool {
	return p.caller.Name == r.Requester.Name || p.caller.Name == r.Holder
}

func (p panel) owns(r Request) bool {
	return p.has(auth.Own) && slices.ContainsFunc(p.owners[r.Dataset], func(user auth.User) bool { return user.Name == p.caller.Name })
}

// mayDecide returns why the caller may not give the next step. A steward stands in where no owner could give it.
func (p panel) mayDecide(r Request) (standsIn bool, reason refusal) {
	if reason := lo.CoalesceOrEmpty(p.impartial(r), p.fresh(actorOf(p.caller), r)); reason != "" {
		return false, reason
	}
	switch r.Steps[r.nextStep()].Approver {
	case Steward:
		return false, unless(p.has(auth.Govern), "needs a steward for this step")
	case Admin:
		return false, unless(p.has(auth.Administer), "needs an admin for this step")
	}
	if p.owns(r) || slices.ContainsFunc(p.owners[r.Dataset], func(user auth.User) bool { return p.couldDecide(user, r) }) {
		return false, unless(p.owns(r), "needs an owner of the dataset for this step")
	}
	return true, unless(p.has(auth.Govern), "needs a steward for this step, as no owner of the dataset can give it")
}

func (p panel) couldDecide(user auth.User, r Request) bool {
	actor := Actor{Name: user.Name}
	return user.Kind == auth.Person && !user.Disabled && user.Permissions().Has(auth.Own) && p.apart(actor, r) == "" && p.fresh(actor, r) == ""
}

func (p panel) mayConfirm(r Request) refusal {
	return lo.CoalesceOrEmpty(p.impartial(r), unless(p.owns(r) || p.has(auth.Govern), "needs an owner of the dataset, or a steward"))
}

func (p panel) mayRevoke(r Request) refusal {
	return unless(p.isParty(r) || p.owns(r) || p.has(auth.Govern), "needs the requester, the account's holder, an owner of the dataset, or a steward")
}

// impartial refuses a program, whose token the requester may hold too. Only the demo has a caller without a token.
func (p panel) impartial(r Request) refusal {
	if p.caller.User.Kind != auth.Person && !p.caller.Token.ID.IsZero() {
		return "needs a person, and not a program or the built-in admin"
	}
	return p.apart(actorOf(p.caller), r)
}

// apart refuses whoever may be the one who asks, or who gains.
func (p panel) apart(actor Actor, r Request) refusal {
	switch {
	case p.same(r, actor.Name, r.Requester.Name):
		return "is not for one's own request"
	case p.same(r, actor.Name, r.Holder):
		return "is not for a request for one's own account"
	case p.same(r, r.Requester.Name, actor.Makers...), p.same(r, r.Holder, actor.Makers...):
		return "is not for a token that the requester or the account's holder had a hand in making"
	case p.same(r, actor.Name, r.Requester.Makers...):
		return "is not for a user who had a hand in making the token that filed the request"
	}
	return ""
}

// fresh refuses whoever may have given an earlier step.
func (p panel) fresh(actor Actor, r Request) refusal {
	return unless(!slices.ContainsFunc(r.Steps, func(step Step) bool {
		return step.By != nil && (p.same(r, actor.Name, step.By.Name) || p.same(r, actor.Name, step.By.Makers...) || p.same(r, step.By.Name, actor.Makers...))
	}), "needs another person than those who gave the earlier steps, or made their tokens")
}

// same reports whether a user is the same person as any of others, or was when one took a part in r.
func (p panel) same(r Request, user string, others ...string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		return other == user || slices.Contains(p.twins[user], other) || slices.Contains(r.Twins[user], other) || slices.Contains(r.Twins[other], user)
	})
}

func unless(allowed bool, reason refusal) refusal { return lo.Ternary(allowed, "", reason) }
