package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/headwater-catalog/headwater/graph/limits"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/telemetry"
)

const internalMessage = "an internal error occurred; the server's log has the details"

// statusError is an error whose HTTP status does not follow from its code.
type statusError struct {
	error

	status int
}

func (e statusError) Unwrap() error { return e.error }

func withStatus(status int, err error) error { return statusError{err, status} }

func statusOf(err error) int {
	if given, ok := errors.AsType[statusError](err); ok {
		return given.status
	}
	switch catalog.CodeOf(err) {
	case catalog.CodeInvalid, catalog.CodeAmbiguous:
		return http.StatusBadRequest
	case catalog.CodeForbidden:
		return http.StatusForbidden
	case catalog.CodeNotFound:
		return http.StatusNotFound
	case catalog.CodeConflict:
		return http.StatusConflict
	case catalog.CodeLimitExceeded:
		return http.StatusRequestEntityTooLarge
	case catalog.CodeUnavailable:
		return http.StatusServiceUnavailable // OpenLineage's clients retry on this, and not on 429.
	default:
		return http.StatusInternalServerError
	}
}

// isServerFault reports whether err is no fault of the request, so that its details are for the log alone.
func isServerFault(err error) bool {
	code := catalog.CodeOf(err)
	return code == catalog.CodeInternal || code == catalog.CodeUnavailable
}

// message returns what a client may be told of err.
func message(err error) string {
	if !isServerFault(err) {
		return err.Error()
	}
	if coded, ok := errors.AsType[*catalog.Error](err); ok {
		return coded.Message
	}
	return internalMessage
}

func panicError(cause any, stack []byte) error { return fmt.Errorf("panic: %v\n%s", cause, stack) }

// present returns err as every route shows it: in GraphQL's form, with a code.
func present(err error) *gqlerror.Error {
	return &gqlerror.Error{Err: err, Message: message(err), Extensions: map[string]any{"code": string(catalog.CodeOf(err))}}
}

func asksToRetry(status int) bool {
	return status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests
}

// refuse answers a request that fails as a whole.
func (s *server) refuse(ctx context.Context, w http.ResponseWriter, err error) {
	status := statusOf(err)
	switch {
	case status == http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="headwater"`)
	case asksToRetry(status):
		w.Header().Set("Retry-After", "1")
	}
	s.writeErrors(ctx, w, status, gqlerror.List{present(err)})
}

func (s *server) writeErrors(ctx context.Context, w http.ResponseWriter, status int, list gqlerror.List) {
	s.report(ctx, list)
	writeJSON(w, status, map[string]gqlerror.List{"errors": listed(list)})
}

// listed returns as many errors as a response shows. One failed load gives an error for each item of a page.
func listed(list gqlerror.List) gqlerror.List { return list[:min(len(list), limits.MaxErrors)] }

// report counts errors and logs the server's own faults, each once. It adds to an internal error where the log has it.
func (s *server) report(ctx context.Context, list gqlerror.List) {
	logged := map[string]bool{}
	for _, failure := range list {
		code, _ := failure.Extensions["code"].(string)
		s.metrics.errors.WithLabelValues(code).Inc()
		if code != string(catalog.CodeInternal) && code != string(catalog.CodeUnavailable) || errors.Is(failure.Err, context.Canceled) {
			continue
		}
		if errors.Is(failure.Err, errOverloaded) { // A line for each would add to the load.
			continue
		}
		if id := telemetry.RequestID(ctx); code == string(catalog.CodeInternal) {
			failure.Message += " (request " + id + ")"
			failure.Extensions["requestId"] = id
		}
		if text := catalog.Detail(failure.Err); !logged[text] {
			logged[text] = true
			s.Logger.ErrorContext(ctx, "a request failed", "code", code, "path", failure.Path.String(), "error", text)
		}
	}
}
