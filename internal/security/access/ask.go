package access

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

const (
	maxOpenRequests = 200
	maxReasonBytes  = 2000
)

// Ask is a request as it is filed.
type Ask struct {
	Dataset catalog.DatasetID
	Columns []string // Nil for the whole table.
	Account string   // Empty for the caller's own.
	Seconds int
	Reason  string
}

// Terms are what a request would have to meet.
type Terms struct {
	Policy   Policy
	Manual   bool
	Accounts []string // The caller's own in that source.

	dataset catalog.Dataset
	target  grant.Target
}

// Terms returns those for some columns of a dataset, or for all of it.
func (s *Service) Terms(ctx context.Context, dataset catalog.DatasetID, columns []string) (Terms, error) {
	caller := auth.PrincipalOf(ctx)
	terms, err := termsFor(ctx, s.store, caller.Tenant, dataset, columns)
	if err != nil {
		return terms, err
	}
	connected, err := s.store.Connected(ctx, caller.Tenant, terms.dataset.SourceID)
	if err != nil {
		return terms, err
	}
	accounts, err := s.store.Accounts(ctx, caller.Tenant, AccountFilter{Source: terms.dataset.SourceID, Holder: caller.Name})
	terms.Manual, terms.Accounts = !connected, lo.Map(accounts, func(a Account, _ int) string { return a.String() })
	return terms, err
}

func termsFor(ctx context.Context, read Reader, tenant catalog.Tenant, dataset catalog.DatasetID, columns []string) (Terms, error) {
	subject, err := readSubject(ctx, read, tenant, dataset)
	if err != nil {
		return Terms{}, err
	}
	if err := checkInPlace(ctx, read, tenant, subject.ID); err != nil {
		return Terms{}, err
	}
	target, err := subject.target(columns)
	if err != nil {
		return Terms{}, err
	}
	policy, err := policyFor(ctx, read, tenant, subject.level(target.Columns))
	return Terms{Policy: policy, dataset: subject.Dataset, target: target}, err
}

func (s subject) target(columns []string) (grant.Target, error) {
	target, err := targetOf(s.Dataset)
	switch {
	case err != nil:
		return target, err
	case s.Presence != catalog.Present || len(s.columns) == 0:
		return target, catalog.Conflict("%s is not known to exist with its columns, so it has no level: collect its source first", s.Name)
	case columns != nil && len(columns) == 0:
		return target, catalog.Invalid("the list of columns is empty: leave it out to ask for the whole table")
	}
	known := lo.Keyify(s.columns)
	for _, name := range columns {
		key := s.Platform.ColumnKey(name)
		if !lo.HasKey(known, key) {
			return target, catalog.NotFound("%s has no column %.80q", s.Name, name)
		}
		target.Columns = append(target.Columns, key)
	}
	slices.Sort(target.Columns)
	target.Columns = slices.Compact(target.Columns)
	return target, target.Check()
}

func targetOf(dataset catalog.Dataset) (grant.Target, error) {
	engine, err := connection.EngineOf(dataset.Platform)
	if err != nil {
		return grant.Target{}, err
	}
	table, err := connection.TableOf(dataset)
	return grant.Target{Engine: engine, Database: table.Database, Schema: table.Schema, Table: table.Name}, err
}

// Ask files a request.
func (s *Service) Ask(ctx context.Context, ask Ask) (r Request, err error) {
	if strings.TrimSpace(ask.Reason) == "" {
		return r, catalog.Invalid("the reason is empty: tell the approvers what the access is for")
	}
	if err := checkRemark("the reason", ask.Reason); err != nil {
		return r, err
	}
	caller := auth.PrincipalOf(ctx)
	err = s.store.Write(ctx, caller.Tenant, func(tx Tx) error {
		terms, err := termsFor(ctx, tx, caller.Tenant, ask.Dataset, ask.Columns)
		if err != nil {
			return err
		}
		if ask.Seconds < 1 || ask.Seconds > terms.Policy.MaxSeconds {
			return catalog.Invalid("access to %s data lasts from 1 to %d seconds (%s), and not %d",
				terms.Policy.Level, terms.Policy.MaxSeconds, time.Duration(terms.Policy.MaxSeconds)*time.Second, ask.Seconds)
		}
		account, err := chooseAccount(ctx, tx, caller, terms.dataset.SourceID, ask.Account)
		if err != nil {
			return err
		}
		r = Request{
			ID: catalog.AccessRequestID(catalog.NewDigest(rand.Text())), Dataset: terms.dataset.ID, Source: terms.dataset.SourceID,
			Target: terms.target, Account: account.Account, Holder: account.Holder,
			Requester: actorOf(caller), Reason: ask.Reason, Seconds: ask.Seconds, State: Pending, CreatedAt: now(),
		}
		r.submitTo(terms.Policy)
		twins, err := tx.Twins(ctx, caller.Tenant)
		if err != nil {
			return err
		}
		r.involve(twins, r.Requester.Name, r.Holder)
		if err := checkNew(ctx, tx, caller.Tenant, r); err != nil {
			return err
		}
		return tx.SaveRequest(ctx, caller.Tenant, r)
	})
	return r, err
}

func checkNew(ctx context.Context, read Reader, tenant catalog.Tenant, r Request) error {
	open, err := read.OpenRequests(ctx, tenant, OpenFilter{Requester: r.Requester.Name})
	if err != nil {
		return err
	}
	if len(open) >= maxOpenRequests {
		return catalog.LimitExceeded("%s has the limit of %d open requests: end one first", r.Requester.Name, maxOpenRequests)
	}
	for _, other := range open {
		if other.State == Pending && other.Seat() == r.Seat() && other.Target.SameTable(r.Target) && slices.Equal(other.Target.Columns, r.Target.Columns) {
			return catalog.Conflict("%s already asks for the same, and is pending", other.ID)
		}
	}
	return nil
}

func checkRemark(what, text string) error {
	if len(text) > maxReasonBytes {
		return catalog.LimitExceeded("%s has %d bytes, more than the limit of %d", what, len(text), maxReasonBytes)
	}
	return catalog.CheckStorable(what, text)
}
