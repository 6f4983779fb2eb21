package client

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pauses returns how long the default policy waits between attempts that all fail, by the clock of a synctest bubble.
func pauses(ctx context.Context, t *testing.T, repeatable bool, failure error) (waits []time.Duration, err error) {
	t.Helper()
	policy, err := Retry{}.withDefaults()
	require.NoError(t, err)
	var previous time.Time
	err = policy.do(ctx, func() bool { return repeatable }, func() error {
		if !previous.IsZero() {
			waits = append(waits, time.Since(previous))
		}
		previous = time.Now()
		return failure
	})
	return waits, err
}

func answered(status int, retryAfter, body string) error {
	return statusError(&http.Response{StatusCode: status, Header: http.Header{"Retry-After": {retryAfter}}, Body: io.NopCloser(strings.NewReader(body))})
}

func TestPausesDouble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		waits, err := pauses(t.Context(), t, true, &Error{Code: CodeUnavailable})
		assert.ErrorIs(t, err, ErrUnavailable)
		require.Len(t, waits, 4)
		for i, wait := range waits {
			assert.GreaterOrEqual(t, wait, 100*time.Millisecond<<i)
			assert.LessOrEqual(t, wait, 200*time.Millisecond<<i)
		}
	})
}

func TestRetryAfterIsKeptTo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := time.Now().Add(12 * time.Second).UTC().Format(http.TimeFormat)
		for _, failure := range []error{answered(429, "12", ""), answered(503, date, "")} {
			waits, _ := pauses(t.Context(), t, true, failure)
			assert.Equal(t, []time.Duration{12 * time.Second, 12 * time.Second}, waits, "a third would end after 30 s")
		}
		waits, _ := pauses(t.Context(), t, true, answered(429, "99999999999999999999", ""))
		assert.Empty(t, waits)

		soon, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		waits, err := pauses(soon, t, true, answered(429, "12", ""))
		assert.Empty(t, waits)
		assert.ErrorIs(t, err, ErrUnavailable, "the cause says more than the deadline")
	})
}

func TestCancellingEndsAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		waits, err := pauses(ctx, t, true, answered(429, "12", ""))
		assert.Empty(t, waits)
		assert.ErrorIs(t, err, context.Canceled)
	})
}

func TestAMutationIsRepeatedOnlyIfItCannotHaveRun(t *testing.T) {
	const unavailable = `{"errors": [{"message": "down", "extensions": {"code": "UNAVAILABLE"}}]}`
	for name, c := range map[string]struct {
		failure           error
		repeated, unknown bool
	}{
		"refused connection":  {failure: noAnswer(t.Context(), &net.OpError{Op: "dial", Err: io.EOF}), repeated: true},
		"the server's 503":    {failure: answered(503, "", unavailable), repeated: true},
		"a gateway's 503":     {failure: answered(503, "", `{"errors": [{"message": "reset"}]}`), unknown: true},
		"unavailable halfway": {failure: &Error{Code: CodeUnavailable}, unknown: true},
		"deadline":            {failure: context.DeadlineExceeded, unknown: true},
		"unknown host":        {failure: noAnswer(t.Context(), &net.OpError{Op: "dial", Err: &net.DNSError{IsNotFound: true}})},
		"conflict":            {failure: &Error{Code: CodeConflict}},
	} {
		synctest.Test(t, func(t *testing.T) {
			waits, err := pauses(t.Context(), t, false, c.failure)
			assert.Equal(t, c.repeated, len(waits) > 0, name)
			assert.Equal(t, c.unknown, strings.Contains(err.Error(), ErrOutcomeUnknown.Error()), name)
			assert.ErrorIs(t, err, c.failure, name)
		})
	}
}
