package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Code classifies an error for programs. A query that GraphQL itself refuses has a code that starts with GRAPHQL_.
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

// Error is a failure that the server reported. Of several in one response, it is the first.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return e.Message }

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

type wireError struct {
	Message    string `json:"message"`
	Extensions struct {
		Code Code `json:"code"`
	} `json:"extensions"`
}

func (w wireError) typed() *Error {
	return &Error{Code: cmp.Or(w.Extensions.Code, CodeInternal), Message: w.Message}
}

// statusError also copes with a body that is not the server's own, as from a proxy.
func statusError(status int, body []byte) error {
	failure := &Error{Code: CodeInternal, Message: fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))}
	var answer struct {
		Errors []wireError `json:"errors"`
	}
	if json.Unmarshal(body, &answer) == nil && len(answer.Errors) > 0 {
		failure = answer.Errors[0].typed()
	}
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
