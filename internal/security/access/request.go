package access

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// State is how far a request has come. The schema describes each.
type State string

// The states of an open request, and then those of one that has ended.
const (
	Pending          State = "PENDING"
	Approved         State = "APPROVED"
	Granted          State = "GRANTED"
	GrantFailed      State = "GRANT_FAILED"
	Suspending       State = "SUSPENDING"
	Suspended        State = "SUSPENDED"
	Revoking         State = "REVOKING"
	RevocationFailed State = "REVOCATION_FAILED"

	Rejected  State = "REJECTED"
	Withdrawn State = "WITHDRAWN"
	Expired   State = "EXPIRED"
	Revoked   State = "REVOKED"
)

// wanted reports whether the account should have the access.
func (s State) wanted() bool { return s == Approved || s == Granted || s == GrantFailed }

// leaving reports whether it should not, and may still.
func (s State) leaving() bool { return s == Suspending || s == Revoking || s == RevocationFailed }

// running reports whether the request is approved and has not ended, so that it has a deadline.
func (s State) running() bool { return s.wanted() || s == Suspending || s == Suspended }

// Request asks that one account may read one table, or some of its columns, for a time. Its JSON form is stored.
type Request struct {
	ID      catalog.AccessRequestID `json:"id"`
	Dataset catalog.DatasetID       `json:"dataset"` // As it was then.
	Source  catalog.SourceID        `json:"source"`
	// Target is fixed when it is asked for, so no alias can turn an approval on another table.
	Target    grant.Target  `json:"target"`
	Account   grant.Account `json:"account"`
	Holder    string        `json:"holder"` // The user whose account it is.
	Requester Actor         `json:"requester"`
	Reason    string        `json:"reason"`
	Seconds   int           `json:"seconds"`

	// Twins are those that each user with a part in it had when it took that part. A steward can change the owners' tree,
	// and must not become another person by that.
	Twins map[string][]string `json:"twins,omitempty"`

	Level governance.Level `json:"level"`
	Steps []Step           `json:"steps"`
	State State            `json:"state"`
	// Manual is set if a person applies the statements. The first approval in full decides it.
	Manual  bool   `json:"manual,omitempty"`
	Failure string `json:"failure,omitempty"`

	CreatedAt  time.Time  `json:"createdAt"`
	ApprovedAt *time.Time `json:"approvedAt,omitempty"` // It stays if a risen level makes the request pending again.
	GrantedAt  *time.Time `json:"grantedAt,omitempty"`
	ExpiresAt  *time.Time `json:"expiresAt,omitempty"`
	Ending     *Ending    `json:"ending,omitempty"`
}

// Actor is a user, as it acted through one token. Its JSON form is stored.
type Actor struct {
	Name   string   `json:"name"`
	Makers []string `json:"makers,omitempty"` // See auth.Token.
}

func actorOf(caller auth.Principal) Actor {
	return Actor{Name: caller.Name, Makers: caller.Token.Makers}
}

// Step is one approval that a request needs. Its JSON form is stored.
type Step struct {
	Approver Approver   `json:"approver"`
	By       *Actor     `json:"by,omitempty"` // Nil until it is given.
	At       *time.Time `json:"at,omitempty"`
	Comment  string     `json:"comment,omitempty"`
	StoodIn  bool       `json:"stoodIn,omitempty"` // A steward gave it for want of an owner.
}

// Ending is how a request came to its end. Its JSON form is stored.
type Ending struct {
	State  State     `json:"state"` // What it is once the source has followed.
	At     time.Time `json:"at"`
	By     string    `json:"by,omitempty"` // Empty if it was the server.
	Reason string    `json:"reason,omitempty"`
	// Retained is whether the account could then still read some of it, by a right that is not ours. Nil if nobody looked.
	Retained *bool `json:"retained,omitempty"`
}

// Seat identifies the account and the database. The requests of one seat can share privileges.
func (r *Request) Seat() catalog.Digest {
	return catalog.NewDigest(r.Source.String(), r.Account.Name, r.Account.Host, r.Target.Database)
}

// involve notes the twins of users that take a part in the request.
func (r *Request) involve(twins map[string][]string, users ...string) {
	r.Twins = lo.Assign(lo.PickByKeys(twins, users), r.Twins)
}

// nextStep returns -1 if all are given.
func (r *Request) nextStep() int {
	return slices.IndexFunc(r.Steps, func(step Step) bool { return step.By == nil })
}

func (r *Request) start(at time.Time) {
	r.State, r.Failure = Granted, ""
	if r.GrantedAt == nil {
		r.GrantedAt, r.ExpiresAt = &at, new(at.Add(time.Duration(r.Seconds)*time.Second))
	}
}

// end goes through Revoking if the source may have something of the request.
func (r *Request) end(ending Ending) {
	r.State = lo.Ternary(r.ApprovedAt != nil && r.State != Suspended, Revoking, ending.State)
	r.Ending, r.Failure = &ending, ""
}

// leave moves a request that is leaving to where it is once the source has followed.
func (r *Request) leave(retained *bool) {
	if r.State = Suspended; r.Ending != nil {
		r.State, r.Ending.Retained = r.Ending.State, retained
	}
}

// deed is what the audit log calls a change of a request.
type deed struct {
	kind   audit.Kind
	action string
}

var (
	approval  = deed{audit.Approval, "approve"}
	rejection = deed{audit.Approval, "reject"}
	reopening = deed{audit.Approval, "reopen"}
	closing   = deed{audit.Approval, "end"}
	pausing   = deed{audit.Approval, "pause"}
	resuming  = deed{audit.Approval, "resume"}
)

// inSource returns what was done, or tried, in the source to bring the request to its state.
func (r *Request) inSource() deed {
	switch {
	case r.State == Suspended:
		return deed{audit.Grant, "suspend"}
	case r.Ending == nil:
		return deed{audit.Grant, "grant"}
	case r.Ending.State == Expired:
		return deed{audit.Grant, "expire"}
	default:
		return deed{audit.Grant, "revoke"}
	}
}

// record saves a request, and tells the audit log what happened to it.
func record(ctx context.Context, tx Tx, tenant catalog.Tenant, r Request, what deed) error {
	if err := tx.SaveRequest(ctx, tenant, r); err != nil {
		return err
	}
	event := audit.Event{
		Kind: what.kind, Action: what.action, Datasets: []catalog.DatasetID{r.Dataset}, Columns: r.Target.Columns,
		Details: map[string]string{
			"request": r.ID.String(), "account": r.Account.String(), "holder": r.Holder, "requester": r.Requester.Name,
			"level": string(r.Level), "state": string(r.State), "seconds": strconv.Itoa(r.Seconds),
		},
	}
	if r.Failure != "" {
		event.Outcome = audit.Failed
	}
	return tx.Audit(ctx, tenant, event)
}

// Filter selects requests. A zero field selects all.
type Filter struct {
	Party   string // A user that filed it, or whose account it is for.
	Dataset catalog.DatasetID
	States  []State
}

// Position is a request's place in a list.
type Position struct {
	CreatedAt time.Time
	ID        catalog.AccessRequestID
}

// Position returns the request's.
func (r *Request) Position() Position { return Position{r.CreatedAt, r.ID} }
