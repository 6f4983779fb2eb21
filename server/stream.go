package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/samber/lo"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/headwater-catalog/headwater/graph/limits"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/notice"
	"github.com/headwater-catalog/headwater/resolvers"
)

// What WebSockets and server-sent events share.
const (
	// MaxStreams is how many connections, and operations within WebSockets, a token may have open on a replica.
	MaxStreams = 200
	// sendWithin is how long a client may take to accept a message. One that is cut off resumes from its cursor.
	sendWithin     = time.Minute
	keepAliveEvery = 15 * time.Second
	recheckEvery   = time.Second
)

var errShuttingDown = &catalog.Error{Code: catalog.CodeUnavailable, Message: "the server is shutting down; connect again"}

// streams counts what each token has open, and ends it all when the server shuts down.
type streams struct {
	closing context.Context //nolint:containedctx // It is the server's lifetime, and no request's.
	close   context.CancelFunc

	mu   sync.Mutex
	open map[catalog.TokenID]int
}

func newStreams() *streams {
	closing, cancel := context.WithCancel(context.Background())
	return &streams{closing: closing, close: cancel, open: map[catalog.TokenID]int{}}
}

func (s *streams) enter(token catalog.TokenID) (leave func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open[token] >= MaxStreams {
		return nil, withStatus(http.StatusTooManyRequests,
			catalog.LimitExceeded("this token has %d connections and subscriptions open, which is the limit", MaxStreams))
	}
	s.open[token]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.open[token]--; s.open[token] == 0 {
			delete(s.open, token)
		}
	}, nil
}

func (s *streams) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return lo.Sum(lo.Values(s.open))
}

// connect admits a long-lived connection, whose request has its token. The context ends, with the cause, once the token
// no longer gives the same rights or the server shuts down. Call end when the connection has.
func (s *server) connect(ctx context.Context, r *http.Request) (_ context.Context, end func(), err error) {
	caller, err := s.authenticate(ctx, r)
	if err == nil {
		err = s.limits.admit(caller, http.StatusTooManyRequests)
	}
	var leave func()
	if err == nil {
		leave, err = s.streams.enter(caller.Token.ID)
	}
	if err != nil {
		s.recordRefusal(r, caller, err)
		return nil, nil, err
	}
	ctx, stop := context.WithCancelCause(audit.WithActor(auth.WithPrincipal(ctx, caller), actorOf(r, caller)))
	go func() { stop(s.watchRights(ctx, r, caller)) }()
	forget := context.AfterFunc(s.streams.closing, func() { stop(errShuttingDown) })
	return ctx, func() {
		forget()
		stop(nil)
		leave()
	}, nil
}

// watchRights returns why a connection must end. Principals are cached, so it seldom asks the store.
func (s *server) watchRights(ctx context.Context, r *http.Request, caller auth.Principal) error {
	for ticks := time.Tick(recheckEvery); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		limited, cancel := context.WithTimeoutCause(ctx, s.Timeout, tookTooLong(s.Timeout))
		now, err := s.authenticate(limited, r)
		if err != nil {
			err = cmp.Or(context.Cause(limited), err)
		}
		cancel()
		if err != nil {
			return err
		}
		if !lo.ElementsMatch(now.Permissions, caller.Permissions) || !slices.Equal(now.User.Owners, caller.User.Owners) {
			return catalog.Forbidden("the token's rights have changed; connect again")
		}
	}
}

// stream runs an operation of any kind, and passes each of its results to send. It returns the errors that ended it early.
func (g graphQL) stream(ctx context.Context, operation prepared, send func(*graphql.Response) error) gqlerror.List {
	deliver := func(response *graphql.Response) error {
		g.report(ctx, response.Errors)
		response.Errors = listed(response.Errors)
		return send(response)
	}
	if operation.Operation.Operation == ast.Subscription {
		problems := g.subscribe(ctx, operation.OperationContext, deliver)
		g.report(ctx, problems)
		return problems
	}
	limited, cancel := context.WithTimeoutCause(ctx, g.Timeout, tookTooLong(g.Timeout))
	defer cancel()
	response, err := g.answer(limited, operation)
	if err != nil {
		problems := gqlerror.List{present(err)}
		g.report(ctx, problems)
		return problems
	}
	_ = deliver(response) // It fails only when the client has gone.
	return nil
}

// subscribe holds each message to the limits of a whole answer.
func (g graphQL) subscribe(outer context.Context, operation *graphql.OperationContext, deliver func(*graphql.Response) error) gqlerror.List {
	ctx, stop := resolvers.Subscribing(outer)
	defer stop(nil)
	clock := time.AfterFunc(g.Timeout, func() { stop(tookTooLong(g.Timeout)) })
	defer clock.Stop()
	operation.ResolverMiddleware = g.guard.Before(limits.Budget(operation, stop))
	next, operationCtx := g.executor.DispatchOperation(ctx, operation)
	for {
		// The wait for a message has no limit, so its time counts from its first field.
		clock.Stop()
		begin, budget := sync.OnceValue(func() bool { return clock.Reset(g.Timeout) }), limits.Budget(operation, stop)
		operation.ResolverMiddleware = g.guard.Before(func(ctx context.Context, resolve graphql.Resolver) (any, error) {
			begin()
			return budget(ctx, resolve)
		})
		messageCtx, board := notice.Collect(operationCtx)
		response := next(messageCtx)
		clock.Stop()
		switch cause := context.Cause(ctx); {
		case outer.Err() != nil:
			return nil
		case cause != nil:
			return gqlerror.List{present(cause)}
		case response == nil:
			return nil
		case len(response.Data) == 0: // It was refused.
			return response.Errors
		}
		if notices := board.Notices(); len(notices) > 0 {
			response.Extensions = map[string]any{"notices": notices}
		}
		if deliver(response) != nil {
			return nil
		}
	}
}

// endedByServer returns why a connection ended, or nil if its client left.
func endedByServer(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}
