package grant

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"
)

var (
	errNotGranted = errors.New("the source took the statement but granted nothing: the connection's account needs the privilege WITH GRANT OPTION")
	errNotRevoked = errors.New("the source took the statement but the privilege is still there: the account that granted it must revoke it")
)

// Ledger is what was done to one account in one database. It is saved before each change, so that whoever takes over
// after a crash can tell our privileges from those of others. Its JSON form is stored.
type Ledger struct {
	// Made are the privileges that we gave. No other is ever taken away.
	Made []Entry `json:"made,omitempty"`
	// Owed are those that a revocation under way may take with it, and that must then be given back.
	Owed []Privilege `json:"owed,omitempty"`
}

// Entry is a privilege that we gave, or were about to.
type Entry struct {
	Asked Privilege `json:"asked"`
	Seen  *Holding  `json:"seen,omitempty"` // Nil until it was read back. A rename makes it differ from Asked.
}

// IsEmpty reports whether the source has nothing of ours, and is owed nothing.
func (l Ledger) IsEmpty() bool { return len(l.Made)+len(l.Owed) == 0 }

// Need is privileges that an account should have.
type Need struct {
	Privileges []Privilege
	// InUse is set once they were all given. From then on, one that fails does not cost the others.
	InUse bool
}

// Outcome is what a reconciliation could not do.
type Outcome struct {
	Unmet []error             // For each need, nil if the account has it all.
	Stuck map[Privilege]error // What we gave and could not take back, as it was asked for.
}

// Reconcile gives an account what it needs and lacks, and takes back what we gave and it no longer needs. It goes by
// what the source says, before and after each change. After an error, nothing is known.
func Reconcile(ctx context.Context, session Session, ledger Ledger, needs []Need, save func(Ledger) error) (Outcome, error) {
	r := &reconciler{session: session, ledger: ledger, save: save}
	outcome := Outcome{Unmet: make([]error, len(needs)), Stuck: map[Privilege]error{}}
	if err := r.repay(ctx); err != nil {
		return outcome, err
	}

	wanted := map[Privilege]bool{}
	for i, need := range needs {
		var err error
		if outcome.Unmet[i], err = r.meet(ctx, need); err != nil {
			return outcome, err
		}
		for _, p := range need.Privileges {
			wanted[p] = wanted[p] || need.InUse || outcome.Unmet[i] == nil
		}
	}

	surplus := func() []Entry {
		return lo.Reject(r.ledger.Made, func(e Entry, _ int) bool { return wanted[e.Seen.Privilege] })
	}
	refusals := map[Privilege]error{}
	for table, privileges := range lo.GroupByMap(surplus(), func(e Entry) (Privilege, Privilege) { return e.Seen.whole(), e.Seen.Privilege }) {
		var err error
		if refusals[table], err = r.take(ctx, privileges); err != nil {
			return outcome, err
		}
	}
	for _, e := range surplus() {
		outcome.Stuck[e.Asked] = cmp.Or(refusals[e.Seen.whole()], errNotRevoked)
	}
	return outcome, save(r.ledger)
}

type reconciler struct {
	session Session
	ledger  Ledger
	save    func(Ledger) error
	held    map[Privilege][]Holding
}

// look reads what the account has, and strikes from the ledger what it no longer has from us.
func (r *reconciler) look(ctx context.Context) error {
	held, err := r.session.Held(ctx)
	if err != nil {
		return err
	}
	r.held = lo.GroupBy(held, func(h Holding) Privilege { return h.Privilege })
	byObject := lo.GroupBy(held, func(h Holding) string { return h.Object })
	r.ledger.Made = lo.FilterMap(r.ledger.Made, func(e Entry, _ int) (Entry, bool) {
		candidates := r.held[e.Asked]
		if e.Seen != nil {
			// A rename keeps the object, and a restored dump the name.
			candidates = slices.Concat(lo.Ternary(e.Seen.Object != "", byObject[e.Seen.Object], nil), r.held[e.Seen.Privilege])
		}
		found, ok := lo.Find(candidates, func(h Holding) bool { return !h.Foreign && (e.Seen == nil || h.Grantor == e.Seen.Grantor) })
		return Entry{Asked: e.Asked, Seen: &found}, ok
	})
	return nil
}

// lacking lets a whole table do for its columns only if it is not ours, as ours may end first.
func (r *reconciler) lacking(privileges []Privilege) []Privilege {
	ours := lo.Keyify(lo.Map(r.ledger.Made, func(e Entry, _ int) Privilege { return e.Seen.Privilege }))
	return lo.Reject(privileges, func(p Privilege, _ int) bool {
		return r.held[p] != nil || r.held[p.whole()] != nil && !lo.HasKey(ours, p.whole())
	})
}

func (r *reconciler) meet(ctx context.Context, need Need) (refusal, err error) {
	missing := r.lacking(need.Privileges)
	if len(missing) > 0 || !need.InUse {
		refusal = r.session.Check(ctx)
	}
	if len(missing) == 0 || refusal != nil {
		return refusal, nil
	}
	r.ledger.Made = slices.Concat(r.ledger.Made, lo.Map(missing, func(p Privilege, _ int) Entry { return Entry{Asked: p} }))
	if err := r.save(r.ledger); err != nil {
		return nil, err
	}
	refusal = r.session.Grant(ctx, missing)
	if err := r.look(ctx); err != nil {
		return nil, cmp.Or(refusal, err)
	}
	if len(r.lacking(need.Privileges)) == 0 {
		return nil, nil
	}
	return cmp.Or(refusal, errNotGranted), nil
}

// take revokes privileges on one table, or on one schema.
func (r *reconciler) take(ctx context.Context, privileges []Privilege) (refusal, err error) {
	r.ledger.Owed = lo.Filter(lo.Without(lo.Keys(r.held), privileges...), func(p Privilege, _ int) bool { return p.whole() == privileges[0].whole() })
	if err := r.save(r.ledger); err != nil {
		return nil, err
	}
	refusal = r.session.Revoke(ctx, privileges)
	return refusal, r.repay(ctx)
}

// repay gives back what a revocation took with it, and looks again. Until then the ledger must keep those of them that
// are ours, though the account lacks them.
func (r *reconciler) repay(ctx context.Context) error {
	if len(r.ledger.Owed) > 0 {
		held, err := r.session.Held(ctx)
		if err != nil {
			return err
		}
		for _, p := range lo.Without(r.ledger.Owed, lo.Map(held, func(h Holding, _ int) Privilege { return h.Privilege })...) {
			if err := r.session.Grant(ctx, []Privilege{p}); err != nil && !errors.Is(err, ErrGone) {
				return err
			}
		}
		r.ledger.Owed = nil
	}
	return r.look(ctx)
}
