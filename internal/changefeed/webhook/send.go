package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	// timeout is how long a receiver has to answer.
	timeout = 15 * time.Second
	// maxAnswerBytes is how much of an answer is read, only so that its connection can be used again.
	maxAnswerBytes = 64 << 10
)

func newClient() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxResponseHeaderBytes = maxAnswerBytes
	return &http.Client{
		Transport: transport,
		// A redirect could lead to a host that the operator has not allowed.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// send makes one attempt. It also returns how long the receiver asks to be left alone.
func (s *Service) send(ctx context.Context, w *Webhook, m message) (Delivery, time.Duration) {
	d, began := m.about, time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within %s", timeout))
	defer cancel()
	status, header, err := s.post(ctx, w, m, began)
	d.At, d.Status, d.Milliseconds, d.Failure = catalog.Instant(began), status, int(time.Since(began).Milliseconds()), failure(status, err)
	s.attempts.WithLabelValues(lo.Ternary(d.Failure == "", "accepted", "failed")).Inc()
	return d, retryAfter(header.Get("Retry-After"))
}

func (s *Service) post(ctx context.Context, w *Webhook, m message, at time.Time) (int, http.Header, error) {
	// The operator may have taken the origin off the list since the webhook was made.
	if err := s.with.Origins.admit(w.Tenant, w.URL); err != nil {
		return 0, nil, err
	}
	signature, err := s.sign(w, m.about.MessageID, at, m.body)
	if err != nil {
		return 0, nil, err
	}
	var answered atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotFirstResponseByte: func() { answered.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL, bytes.NewReader(m.body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Headwater/"+s.with.Version)
	request.Header.Set("Webhook-Id", m.about.MessageID)
	request.Header.Set("Webhook-Timestamp", strconv.FormatInt(at.Unix(), 10))
	request.Header.Set("Webhook-Signature", signature)
	response, err := s.client.Do(request)
	if err != nil && answered.Load() && ctx.Err() == nil {
		return 0, nil, errors.New("the receiver's answer is not valid HTTP") // The client's own error quotes the answer.
	}
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes) // The status is the whole answer.
	return response.StatusCode, response.Header, nil
}

// failure says why an attempt failed, without the URL, or returns "".
func failure(status int, err error) string {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	answered := strings.TrimSpace(fmt.Sprintf("the receiver answered %d %s", status, http.StatusText(status)))
	switch {
	case errors.Is(err, io.EOF):
		return "the receiver closed the connection without an answer"
	case err != nil:
		return strings.ToValidUTF8(strings.ReplaceAll(fmt.Sprintf("%.300s", err), "\x00", ""), "?")
	case status/100 == 2:
		return ""
	case status/100 == 3:
		return answered + ", and redirects are not followed: give the webhook the new URL"
	case status == http.StatusGone:
		return answered + ", which asks for no more events"
	default:
		return answered
	}
}

// retryAfter reads the header in either of its forms.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	return 0
}
