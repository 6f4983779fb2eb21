package access

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// Account is an admin's word on whose a database account is. Access is asked only for these, so it is always known
// who must not approve.
type Account struct {
	grant.Account

	Source catalog.SourceID
	Holder string // A user's name.
	SetBy  string
	SetAt  time.Time
}

// AccountFilter selects accounts. A zero field selects all.
type AccountFilter struct {
	Source catalog.SourceID // With its aliases.
	Holder string
	Name   string
}

// SetAccount ties an account to a user. One with an open request cannot change its holder or its host.
func (s *Service) SetAccount(ctx context.Context, source catalog.SourceID, text, holder string) (account Account, err error) {
	caller := auth.PrincipalOf(ctx)
	err = s.store.Write(ctx, caller.Tenant, func(tx Tx) error {
		if account, err = parseAccount(ctx, tx, caller.Tenant, source, text); err != nil {
			return err
		}
		user, err := tx.User(ctx, caller.Tenant, catalog.NewUserID(caller.Tenant, holder))
		if err != nil {
			return err
		}
		if user == nil {
			return catalog.NotFound("there is no user named %.80q", holder)
		}
		account.Holder, account.SetBy, account.SetAt = user.Name, caller.Name, now()
		if err := release(ctx, tx, caller.Tenant, account); err != nil {
			return err
		}
		return tx.SaveAccount(ctx, caller.Tenant, account)
	})
	return account, err
}

// RemoveAccount unties an account, if it is tied. One with an open request is a Conflict.
func (s *Service) RemoveAccount(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, text string) error {
	return s.store.Write(ctx, tenant, func(tx Tx) error {
		account, err := parseAccount(ctx, tx, tenant, source, text)
		if err != nil {
			return err
		}
		return release(ctx, tx, tenant, account)
	})
}

func parseAccount(ctx context.Context, read Reader, tenant catalog.Tenant, id catalog.SourceID, text string) (Account, error) {
	sources, err := read.Sources(ctx, tenant, []catalog.SourceID{id})
	source, found := sources[id]
	if !found {
		return Account{}, cmp.Or(err, catalog.NotFound("there is no such source; collect it first"))
	}
	engine, err := connection.EngineOf(source.Platform)
	if err != nil {
		return Account{}, err
	}
	account, err := grant.ParseAccount(engine, text)
	return Account{Account: account, Source: source.ID}, err
}

// release removes what is stored under the name of next, unless an open request rests on it and next differs.
func release(ctx context.Context, tx Tx, tenant catalog.Tenant, next Account) error {
	open, err := tx.OpenRequests(ctx, tenant, OpenFilter{Source: next.Source})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(open, func(r Request) bool {
		return r.Account.Name == next.Name && (r.Account != next.Account || r.Holder != next.Holder)
	}); i >= 0 {
		return catalog.Conflict("%q has an open request for %s: end it first", open[i].Account, open[i].Holder)
	}
	return tx.RemoveAccount(ctx, tenant, next.Source, next.Name)
}

// chooseAccount returns the one that text names or, if it is empty, the caller's only one.
func chooseAccount(ctx context.Context, read Reader, caller auth.Principal, source catalog.SourceID, text string) (Account, error) {
	filter, named := AccountFilter{Source: source, Holder: caller.Name}, Account{}
	if text != "" {
		var err error
		if named, err = parseAccount(ctx, read, caller.Tenant, source, text); err != nil {
			return named, err
		}
		filter = AccountFilter{Source: source, Name: named.Name}
	}
	found, err := read.Accounts(ctx, caller.Tenant, filter)
	found = lo.Filter(found, func(a Account, _ int) bool { return text == "" || a.Account == named.Account })
	switch {
	case err != nil:
		return named, err
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return named, catalog.Ambiguous("both %q of %s and %q of %s fit: name one account", found[0].Account, found[0].Holder, found[1].Account, found[1].Holder)
	case text == "":
		return named, catalog.Conflict("%s has no account in this source; an admin can tie one, with setAccessAccount", caller.Name)
	default:
		return named, catalog.Conflict("%q is tied to no user; an admin can tie it, with setAccessAccount", named.Account)
	}
}
