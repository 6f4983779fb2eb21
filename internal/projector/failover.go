package projector

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/notice"
)

// copyTimeout is how long a copy may take over a question before PostgreSQL is asked instead.
const copyTimeout = 5 * time.Second

// Freshness is how up to date a copy must be to answer.
type Freshness int

const (
	// Recent accepts a copy that is a moment behind, and leaves a notice if it is.
	Recent Freshness = iota
	// Exact accepts a copy only while it holds every change that the tenant has committed.
	Exact
)

// Gate knows whether one consumer can be relied on. Projector.Gate returns one.
type Gate interface {
	// Name is the consumer's name.
	Name() Name
	// Check returns the consumer's state for this need, and whether some of the tenant's changes have yet to reach it.
	Check(ctx context.Context, tenant catalog.Tenant, need Freshness) (state State, lagging bool)
	// Failed reports that a query to the copy failed.
	Failed(ctx context.Context, err error)
}

// Failover holds the two implementations of a store interface S. With Postgres alone, that answers everything.
type Failover[S any] struct {
	Postgres     S
	PostgresGate Gate // Set if what Postgres reads is itself fed by marks, so that its lag leaves a notice.
	Copy         S
	CopyGate     Gate // Nil if no copy is configured.
}

// Ask puts a question to the copy if it is fit to answer. If it is not, or fails, or hangs, PostgreSQL answers and a
// notice says so. So question may run twice, and must start afresh each time. An error that blames the request (any
// code but Internal and Unavailable) is returned as it is.
func Ask[S, T any](
	ctx context.Context, stores Failover[S], tenant catalog.Tenant, need Freshness,
	question func(context.Context, S) (T, error),
) (T, error) {
	if gate := stores.CopyGate; gate != nil {
		state, lagging := gate.Check(ctx, tenant, need)
		if state == Ready {
			limited, cancel := context.WithTimeout(ctx, copyTimeout)
			answer, err := question(limited, stores.Copy)
			cancel()
			if err == nil && lagging {
				notice.Add(ctx, lagNotice(gate.Name()))
			}
			if !isStoreFailure(err) || ctx.Err() != nil {
				return answer, err
			}
			gate.Failed(ctx, err)
			state = Down
		}
		notice.Add(ctx, failoverNotice(gate.Name(), state))
	}
	if gate := stores.PostgresGate; gate != nil {
		if _, lagging := gate.Check(ctx, tenant, need); lagging {
			notice.Add(ctx, lagNotice(gate.Name()))
		}
	}
	return question(ctx, stores.Postgres)
}

func isStoreFailure(err error) bool {
	code := catalog.CodeOf(err)
	return err != nil && (code == catalog.CodeInternal || code == catalog.CodeUnavailable)
}

func lagNotice(name Name) notice.Notice {
	return notice.Notice{
		Code: notice.ChangesPending, Store: string(name),
		Message: "the latest changes have not reached " + string(name) + " yet, so the answer may lack them",
	}
}

func failoverNotice(name Name, state State) notice.Notice {
	code, reason := notice.CopyDown, "is unavailable"
	switch state {
	case Rebuilding:
		code, reason = notice.CopyRebuilding, "is being rebuilt"
	case Behind:
		code, reason = notice.CopyBehind, "lacks recent changes"
	case Ready, Down:
	}
	return notice.Notice{Code: code, Store: string(name), Message: "PostgreSQL answered because " + string(name) + " " + reason}
}
