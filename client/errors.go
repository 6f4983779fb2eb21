package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
)

// Code classifies an error for programs. A query that GraphQL itself refuses has a code that starts with GRAPHQL_.
// Later servers may add codes.
type Code string

// The codes of errors.
const (
	CodeInvalid         Code = "INVALID"
	CodeNotFound        Code = "NOT_FOUND"
	CodeAmbiguous       Code = "AMBIGUOUS"
	CodeConflict        Code = "CONFLICT"
	CodeForbidden       Code = "FORBIDDEN"
	CodeLimitExceeded   Code = "LIMIT_EXCEEDED"
	CodeUnavailable     Code = "UNAVAILABLE" // The same request may succeed later.
	CodeInternal        Code = "INTERNAL"
	CodeUnauthenticated Code = "UNAUTHENTICATED" // The token is missing or not valid.
)

// Each of these matches, by [errors.Is], an [*Error] with the code of the same name.
var (
	ErrInvalid         = errors.New("the request is not valid") // Also a query that GraphQL itself refuses.
	ErrNotFound        = errors.New("not found")
	ErrAmbiguous       = errors.New("the name is ambiguous")
	ErrConflict        = errors.New("the request contradicts what is stored")
	ErrForbidden       = errors.New("the caller lacks a permission")
	ErrLimitExceeded   = errors.New("the request is past a limit")
	ErrUnavailable     = errors.New("the server is unavailable") // Also a rate limit.
	ErrInternal        = errors.New("the server failed")
	ErrUnauthenticated = errors.New("the token is missing or not valid")
)

var sentinels = map[Code]error{
	CodeInvalid: ErrInvalid, CodeNotFound: ErrNotFound, CodeAmbiguous: ErrAmbiguous, CodeConflict: ErrConflict,
	CodeForbidden: ErrForbidden, CodeLimitExceeded: ErrLimitExceeded, CodeUnavailable: ErrUnavailable,
	CodeInternal: ErrInternal, CodeUnauthenticated: ErrUnauthenticated,
}

// ErrNoAnswer is in an error's chain, beside a [*net/url.Error], if the server could not be reached or its answer broke off.
var ErrNoAnswer = errors.New("no answer")

// ErrOutcomeUnknown is in the chain of a mutation's error if the mutation was not sent again because it may have been stored.
var ErrOutcomeUnknown = errors.New("the change may or may not have been stored")

// Error is a failure that the server reported. Of several in one response, it is the first.
type Error struct {
	Code    Code
	Message string
	// Path is the field that failed, such as dataset.impact. It is empty if the request failed as a whole.
	Path string
	// RetryAfter is how long the server asked to be left alone, or 0.
	RetryAfter time.Duration
	// Others are the further errors of the response. [errors.Is] does not look at them.
	Others []*Error

	turnedAway bool // Nothing of the request was run.
}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is the error that stands for e's code, such as [ErrNotFound].
func (e *Error) Is(target error) bool {
	if strings.HasPrefix(string(e.Code), "GRAPHQL_") {
		return target == ErrInvalid
	}
	return target == sentinels[e.Code]
}

// CodeOf returns the code of the [*Error] in err's chain. It is empty if there is none, as when no server answered.
func CodeOf(err error) Code {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return ""
}

func notFound(format string, args ...any) error {
	return &Error{Code: CodeNotFound, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error {
	return &Error{Code: CodeInvalid, Message: fmt.Sprintf(format, args...)}
}

// noAnswer marks a failure of the connection, unless the caller itself gave up.
func noAnswer(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%w: %w", ErrNoAnswer, err)
}

type wireError struct {
	Message    string   `json:"message"`
	Path       ast.Path `json:"path"`
	Extensions struct {
		Code Code `json:"code"`
	} `json:"extensions"`
}

func (w wireError) typed() *Error {
	return &Error{Code: cmp.Or(w.Extensions.Code, CodeInternal), Message: w.Message, Path: w.Path.String()}
}

func firstError(list []wireError) *Error {
	first := list[0].typed()
	for _, other := range list[1:] {
		first.Others = append(first.Others, other.typed())
	}
	return first
}

// statusError also copes with a body that is not the server's own, as from a proxy.
func statusError(response *http.Response) error {
	status := response.StatusCode
	failure := &Error{Code: CodeInternal, Message: fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))}
	var answer envelope
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20)) // The status stands without it.
	own := json.NewDecoder(bytes.NewReader(body)).Decode(&answer) == nil && len(answer.Errors) > 0
	if own {
		failure = firstError(answer.Errors)
	} else if bytes.HasPrefix(body, []byte("Client sent an HTTP request to an HTTPS server")) { // The words of net/http.
		failure.Message += ": it speaks TLS, so start its address with https://"
	}
	// A gateway also answers 503 when it loses a request half way. The server does so only before it runs an operation.
	failure.turnedAway = status == http.StatusTooManyRequests ||
		status == http.StatusServiceUnavailable && own && failure.Code == CodeUnavailable
	failure.RetryAfter = retryAfter(response.Header)
	switch status {
	case http.StatusUnauthorized:
		failure.Code = CodeUnauthenticated
	case http.StatusRequestEntityTooLarge:
		failure.Code = CodeLimitExceeded
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		failure.Code = CodeUnavailable
	}
	return failure
}
