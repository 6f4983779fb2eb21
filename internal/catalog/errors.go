package catalog

import (
	"errors"
	"fmt"
)

// Code classifies an error for programs.
type Code string

// The codes that the API returns.
const (
	CodeInvalid       Code = "INVALID"
	CodeNotFound      Code = "NOT_FOUND"
	CodeAmbiguous     Code = "AMBIGUOUS"
	CodeConflict      Code = "CONFLICT"
	CodeForbidden     Code = "FORBIDDEN"
	CodeLimitExceeded Code = "LIMIT_EXCEEDED"
	CodeUnavailable   Code = "UNAVAILABLE"
	CodeInternal      Code = "INTERNAL"
)

// Error is a failure whose message is fit to show to the caller.
type Error struct {
	Code    Code
	Message string
	Cause   error // For logs only: it may hold a store's details.
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns the code of the Error in err's chain, or CodeInternal.
func CodeOf(err error) Code {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return CodeInternal
}

// Detail returns all that is known of err. It is for logs only.
func Detail(err error) string {
	if coded, ok := errors.AsType[*Error](err); ok && coded.Cause != nil {
		return err.Error() + ": " + coded.Cause.Error()
	}
	return err.Error()
}

// Invalid reports input that cannot be accepted.
func Invalid(format string, args ...any) error { return newError(CodeInvalid, format, args...) }

// NotFound reports that something which a request needs does not exist.
func NotFound(format string, args ...any) error { return newError(CodeNotFound, format, args...) }

// Ambiguous reports a name that fits several things.
func Ambiguous(format string, args ...any) error { return newError(CodeAmbiguous, format, args...) }

// Conflict reports a request that contradicts what is stored.
func Conflict(format string, args ...any) error { return newError(CodeConflict, format, args...) }

// Forbidden reports a request that its caller may not make.
func Forbidden(format string, args ...any) error { return newError(CodeForbidden, format, args...) }

// LimitExceeded reports input past a stated limit.
func LimitExceeded(format string, args ...any) error {
	return newError(CodeLimitExceeded, format, args...)
}

// Unavailable reports that a store cannot be reached. The same request may succeed later.
func Unavailable(store string, cause error) error {
	return &Error{Code: CodeUnavailable, Message: store + " is unavailable; try again shortly", Cause: cause}
}

func newError(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
