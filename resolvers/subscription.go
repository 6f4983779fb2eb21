package resolvers

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/headwater-catalog/headwater/graph"
)

type (
	subscription struct{ root }
	failKey      struct{}
)

func (r root) Subscription() graph.SubscriptionResolver { return subscription{r} }

// Subscribing returns the context of one subscription, which ends with the cause of a failure: the channel that a
// resolver gives gqlgen has no room for an error.
func Subscribing(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, fail := context.WithCancelCause(ctx)
	return context.WithValue(ctx, failKey{}, fail), fail
}

// stream sends first, and then what next gives. It is never more than one message ahead of the subscriber.
func stream[T any](ctx context.Context, first T, next func() (T, error)) <-chan T {
	messages, fail := make(chan T), ctx.Value(failKey{}).(context.CancelCauseFunc)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				fail(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		var err error
		for message := first; err == nil; message, err = next() {
			select {
			case messages <- message:
			case <-ctx.Done():
				return
			}
		}
		fail(err)
	}()
	return messages
}
