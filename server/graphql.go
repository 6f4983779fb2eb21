package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"runtime/debug"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/headwater-catalog/headwater/graph"
	"github.com/headwater-catalog/headwater/graph/guard"
	"github.com/headwater-catalog/headwater/graph/limits"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/resolvers"
)

// graphQL serves operations over HTTP. It stands in for gqlgen's transports, whose errors have no code and repeat
// the request's whole body.
type graphQL struct {
	*server

	schema   *ast.Schema
	guard    *guard.Guard
	executor *executor.Executor
}

func (s *server) newGraphQL() graphQL {
	schema := graph.NewExecutableSchema(graph.Config{Schema: graph.Schema(), Resolvers: resolvers.New(s.Services)})
	exec := executor.New(schema)
	exec.SetQueryCache(queryCache{lru.New[*ast.QueryDocument](cachedQueries)})
	exec.SetDefaultRulesFn(limits.Rules)
	exec.SetRecoverFunc(func(_ context.Context, cause any) error { return panicError(cause, debug.Stack()) })
	g := graphQL{server: s, schema: schema.Schema(), guard: guard.New(schema.Schema(), s.Services.Auth.Authorize), executor: exec}
	exec.SetErrorPresenter(g.recordDenials(presentFieldError))
	return g
}

// orStream leaves to plain the requests that want one answer. The others have no limit on their time.
func (g graphQL) orStream(plain http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case wantsSocket(r):
			g.serveSocket(w, r)
		case wantsEvents(r):
			g.serveEvents(w, r)
		default:
			plain.ServeHTTP(w, r)
		}
	})
}

// readParams returns a turn as readBody does.
func (s *server) readParams(w http.ResponseWriter, r *http.Request) (*graphql.RawParams, turn, error) {
	params := new(graphql.RawParams)
	if r.Method == http.MethodPost {
		body, upload, err := s.readBody(w, r)
		if err == nil {
			err = decodeJSON("the request", body, params)
		}
		return params, upload, err
	}
	values := r.URL.Query()
	params.Query, params.OperationName = values.Get("query"), values.Get("operationName")
	if variables := values.Get("variables"); variables != "" {
		return params, turn{}, decodeJSON("variables", []byte(variables), &params.Variables)
	}
	return params, turn{}, nil
}

// decodeJSON reads one JSON object, and keeps its numbers exact.
func decodeJSON(what string, data []byte, into any) error {
	if !utf8.Valid(data) { // The decoder would replace the bytes, and a wrong name would be stored.
		return catalog.Invalid("%s is not valid UTF-8", what)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mistyped.Field == "" {
			return catalog.Invalid("%s must be a JSON object, and is a JSON %s", what, mistyped.Value)
		}
		return catalog.Invalid("%s cannot have a JSON %s as %q", what, mistyped.Value, mistyped.Field)
	}
	if err != nil {
		return malformedJSON(what, err)
	}
	return checkEnd(what, decoder)
}

func checkEnd(what string, decoder *json.Decoder) error {
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return catalog.Invalid("%s is not valid JSON: more follows its first value", what)
	}
	return nil
}

func malformedJSON(what string, err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return catalog.Invalid("%s is not valid JSON: %v", what, err)
}

// prepare returns an operation that is valid and within the limits, or else why it is refused.
func (g graphQL) prepare(ctx context.Context, params *graphql.RawParams) (prepared, gqlerror.List) {
	if err := limits.CheckText(params.Query); err != nil {
		return prepared{}, gqlerror.List{present(err)}
	}
	operation, problems := g.createOperation(ctx, params)
	if problems != nil {
		return prepared{}, problems
	}
	cost, err := limits.CheckOperation(operation.Operation, operation.Variables)
	if err != nil {
		return prepared{}, gqlerror.List{present(err)}
	}
	// Validation lets one field pass under two aliases, or none once it is skipped.
	if root := operation.Operation; root.Operation == ast.Subscription && len(graphql.CollectFields(operation, root.SelectionSet, []string{g.schema.Subscription.Name})) != 1 {
		return prepared{}, gqlerror.List{present(catalog.Invalid("a subscription selects exactly one field at its root"))}
	}
	graph.SpellEnums(g.schema, operation.Operation, operation.Variables)
	return prepared{operation, cost}, nil
}

// createOperation spares the executor the long lists among the variables, unless it may have to change or refuse one.
func (g graphQL) createOperation(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	if rest, lists := graph.WithoutLongLists(params.Variables); len(lists) > 0 {
		light := *params
		light.Variables = rest
		if operation, problems := g.executor.CreateOperationContext(ctx, &light); problems == nil && graph.PlainlyValid(g.schema, operation.Operation, lists) {
			maps.Copy(operation.Variables, lists)
			return operation, nil
		}
	}
	return g.executor.CreateOperationContext(ctx, params)
}

func checkMethod(w http.ResponseWriter, r *http.Request, operation prepared) error {
	if r.Method != http.MethodPost && operation.Operation.Operation == ast.Mutation {
		w.Header().Set("Allow", http.MethodPost)
		return withStatus(http.StatusMethodNotAllowed, catalog.Invalid("a mutation must be sent with POST"))
	}
	return nil
}

func (g graphQL) serve(w http.ResponseWriter, r *http.Request) error {
	params, upload, err := g.readParams(w, r)
	defer upload.leave()
	if err != nil {
		return err
	}
	ctx := graphql.StartOperationTrace(r.Context())
	operation, problems := g.prepare(ctx, params)
	if problems != nil {
		g.writeErrors(ctx, w, http.StatusUnprocessableEntity, problems)
		return nil
	}
	if err := checkMethod(w, r, operation); err != nil {
		return err
	}
	if operation.Operation.Operation == ast.Subscription {
		return withStatus(http.StatusUnprocessableEntity,
			catalog.Invalid("a subscription needs a WebSocket with the protocol %s, or the header Accept: text/event-stream", socketProtocol))
	}

	response, err := g.answer(ctx, operation)
	if err != nil {
		return err
	}
	upload.leave() // A client that reads slowly holds up nobody.
	g.report(ctx, response.Errors)
	response.Errors = listed(response.Errors)
	writeResponse(w, response)
	return nil
}

// writeResponse sends plain data as the executor wrote it. The encoder would parse and copy it once more.
func writeResponse(w http.ResponseWriter, response *graphql.Response) {
	if len(response.Errors) > 0 || len(response.Extensions) > 0 {
		writeJSON(w, http.StatusOK, response)
		return
	}
	startJSON(w, http.StatusOK)
	parts := net.Buffers{[]byte(`{"data":`), response.Data, []byte("}\n")}
	_, _ = parts.WriteTo(w) // It fails only when the client has gone.
}

func (g graphQL) execute(ctx context.Context, operation *graphql.OperationContext) *graphql.Response {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	resolve := limits.Budget(operation, stop)
	if operation.Operation.Operation == ast.Mutation {
		resolve = g.recordMutations(resolve)
	}
	operation.ResolverMiddleware = g.guard.Before(resolve)
	operation.DisableIntrospection = false

	next, operationCtx := g.executor.DispatchOperation(ctx, operation)
	response := next(operationCtx)

	// An operation that was stopped has a hole, and an error, wherever it had got to. One cause says more.
	if cause := context.Cause(ctx); cause != nil && (response == nil || len(response.Errors) > 0) {
		failure := present(cause)
		if operation.Operation.Operation == ast.Mutation {
			failure.Message += "; its mutations may have been stored"
		}
		return &graphql.Response{Errors: gqlerror.List{failure}}
	}
	return response
}

// presentFieldError codes an error that arose while an operation ran, and keeps its place.
func presentFieldError(ctx context.Context, err error) *gqlerror.Error {
	placed := graphql.DefaultErrorPresenter(ctx, err)
	cause := placed.Err
	if cause == nil {
		cause = errors.New(placed.Message)
	}
	// A field that takes arguments and has none yet failed to convert them.
	if field := graphql.GetFieldContext(ctx); field != nil && field.Args == nil && field.Field.Field != nil &&
		len(field.Field.Arguments) > 0 && catalog.CodeOf(cause) == catalog.CodeInternal {
		cause = catalog.Invalid("an argument is not valid: %.200s", cause.Error())
	}
	failure := present(cause)
	failure.Path, failure.Locations = placed.Path, placed.Locations
	return failure
}

// The cache holds the few short queries that programs repeat, not those with their input written in.
const (
	cachedQueries       = 256
	maxCachedQueryBytes = 4 << 10
)

type queryCache struct {
	graphql.Cache[*ast.QueryDocument]
}

func (c queryCache) Add(ctx context.Context, query string, document *ast.QueryDocument) {
	if len(query) <= maxCachedQueryBytes {
		c.Cache.Add(ctx, query, document)
	}
}
