package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// Retry says how often a request is sent again. A field that is zero has its default.
//
// Any request is sent again if it cannot have run: no connection was made, it was over a rate limit, or the server
// itself turned it away as unavailable. Queries and OpenLineage events are also sent again after a lost connection, a
// gateway's 502, 503 or 504, and an error with [CodeUnavailable]. A mutation is not: it fails with [ErrOutcomeUnknown].
type Retry struct {
	// Attempts is how often a request is sent at most, by default 5. With 1, nothing is sent again.
	Attempts int
	// Wait is the pause before the second attempt, by default 200 ms. It doubles with each, and up to half of it is
	// taken off at random. A longer Retry-After of the server's replaces it.
	Wait time.Duration
	// Within is how long after the first attempt another may start, by default 30 s. If a pause would end later than
	// that, or after the context's deadline, the failure is returned at once.
	Within time.Duration
}

func (r Retry) withDefaults() (Retry, error) {
	if r.Attempts < 0 || r.Wait < 0 || r.Within < 0 {
		return r, errors.New("no field of Options.Retry may be negative")
	}
	return Retry{cmp.Or(r.Attempts, 5), cmp.Or(r.Wait, 200*time.Millisecond), cmp.Or(r.Within, 30*time.Second)}, nil
}

// do calls attempt until it succeeds or may not be called again. It asks repeatable only after a failure.
func (r Retry) do(ctx context.Context, repeatable func() bool, attempt func() error) error {
	last := time.Now().Add(r.Within)
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(last) {
		last = deadline
	}
	for made, wait := 1, r.Wait; ; made, wait = made+1, min(2*wait, r.Within) {
		err := attempt()
		if err == nil {
			return nil
		}
		passing, mayHaveRun := judge(err)
		if mayHaveRun && !repeatable() {
			return fmt.Errorf("%w; %w", err, ErrOutcomeUnknown)
		}
		pause := wait - rand.N(wait/2+1)
		if failure, ok := errors.AsType[*Error](err); ok {
			pause = max(pause, failure.RetryAfter)
		}
		if !passing || made >= r.Attempts || pause >= time.Until(last) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func always() bool { return true }

// judge says whether another attempt may fare better, and whether this one may have taken effect although it failed.
func judge(err error) (passing, mayHaveRun bool) {
	if failure, ok := errors.AsType[*Error](err); ok {
		passing = failure.Code == CodeUnavailable
		return passing, passing && !failure.turnedAway
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound, false
	}
	if network, ok := errors.AsType[*net.OpError](err); ok && (network.Op == "dial" || network.Op == "proxyconnect") {
		return true, false
	}
	if errors.As(err, new(*tls.CertificateVerificationError)) || errors.Is(err, http.ErrSchemeMismatch) {
		return false, false
	}
	lost := errors.Is(err, ErrNoAnswer)
	return lost, lost || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// onlyReads reports whether a document is known to hold nothing but queries.
func onlyReads(document string) bool {
	parsed, err := parser.ParseQuery(&ast.Source{Input: document})
	return err == nil && !slices.ContainsFunc(parsed.Operations, func(o *ast.OperationDefinition) bool { return o.Operation != ast.Query })
}

// retryAfter reads the header in both its forms, seconds and a date. It is 0 if there is none.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
