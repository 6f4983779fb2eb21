package superset

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

const (
	requestTimeout = 2 * time.Minute
	maxAnswerBytes = 64 << 20
	// busyRetries is how often a request is sent again after Superset's rate limit has refused it.
	busyRetries = 5
)

type account struct {
	Username string `json:"username"`
	Password string `json:"password"`
	Provider string `json:"provider"`
}

// api is a signed-in client of the REST API. It is safe for concurrent use.
type api struct {
	base    string
	account account
	client  *http.Client

	mu    sync.Mutex
	token string
}

func newAPI(base string, account account) *api {
	return &api{base: base, account: account, client: &http.Client{
		Timeout: requestTimeout, Transport: http.DefaultTransport.(*http.Transport).Clone(),
		// A redirect would take the password to a host that nobody has named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// refusal is an answer other than a success.
type refusal struct {
	request string
	status  int
	message string
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("Superset answered %s with %d %s", r.request, r.status, http.StatusText(r.status))
	switch {
	case r.status/100 == 3:
		return text + "; redirects are not followed, so give the URL that it leads to"
	case r.message != "" && !strings.EqualFold(r.message, http.StatusText(r.status)):
		return fmt.Sprintf("%s: %.200s", text, r.message)
	default:
		return text
	}
}

// statusOf returns that of a refusal, or 0.
func statusOf(err error) int {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.status
	}
	return 0
}

// call is one request below /api/v1/.
type call struct {
	method, path string
	query        string // In Rison.
	header       http.Header
	body, answer any
}

// get decodes the result of a GET.
func (a *api) get(ctx context.Context, path, query string, result any) error {
	_, err := a.do(ctx, call{method: http.MethodGet, path: path, query: query, answer: &struct{ Result any }{result}})
	return err
}

// put sends the proof against forged requests that Superset wants even with a token.
func (a *api) put(ctx context.Context, path string, body any) error {
	var proof struct{ Result string }
	cookies, err := a.do(ctx, call{method: http.MethodGet, path: "security/csrf_token/", answer: &proof})
	if err != nil {
		return err
	}
	header := http.Header{"X-Csrftoken": {proof.Result}, "Referer": {a.base + "/"}}
	for _, cookie := range cookies {
		header.Set("Cookie", strings.TrimPrefix(header.Get("Cookie")+"; "+cookie.Name+"="+cookie.Value, "; "))
	}
	_, err = a.do(ctx, call{method: http.MethodPut, path: path, header: header, body: body, answer: new(any)})
	return err
}

// do signs in first, and again if the token has run out, which takes 15 minutes by default.
func (a *api) do(ctx context.Context, c call) (cookies []*http.Cookie, err error) {
	var token string
	for range 2 {
		if token, err = a.signIn(ctx, token); err != nil {
			return nil, err
		}
		if cookies, err = a.send(ctx, c, token); statusOf(err) != http.StatusUnauthorized {
			break
		}
	}
	return cookies, err
}

// signIn returns another token than stale.
func (a *api) signIn(ctx context.Context, stale string) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.token != stale {
		return a.token, nil
	}
	var answer struct {
		Token string `json:"access_token"`
	}
	// These errors are no refusals, which would be taken for those of one dataset.
	switch _, err := a.send(ctx, call{method: http.MethodPost, path: "security/login", body: a.account, answer: &answer}, ""); {
	case statusOf(err) == http.StatusUnauthorized:
		return "", fmt.Errorf("the Superset at %s refused the user %q or its password", a.base, a.account.Username)
	case statusOf(err) == http.StatusNotFound || err == nil && answer.Token == "":
		return "", fmt.Errorf("there is no Superset at %s; give the address of its home page, without /superset/welcome", a.base)
	case err != nil:
		return "", errors.New("sign in: " + err.Error())
	}
	a.token = answer.Token
	return a.token, nil
}

func (a *api) send(ctx context.Context, c call, token string) ([]*http.Cookie, error) {
	for retry := 0; ; retry++ {
		cookies, err := a.sendOnce(ctx, c, token)
		if statusOf(err) != http.StatusTooManyRequests || retry == busyRetries {
			return cookies, err
		}
		select {
		case <-time.After(time.Second << retry):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (a *api) sendOnce(ctx context.Context, c call, token string) ([]*http.Cookie, error) {
	var body bytes.Buffer
	if c.body != nil {
		if err := json.NewEncoder(&body).Encode(c.body); err != nil {
			return nil, err
		}
	}
	target, name := a.base+"/api/v1/"+c.path, c.method+" /api/v1/"+c.path
	if c.query != "" {
		target += "?q=" + url.QueryEscape(c.query)
	}
	request, err := http.NewRequestWithContext(ctx, c.method, target, &body)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, c.header)
	request.Header.Set("Accept", "application/json")
	if c.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := a.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("reach Superset at %s: %w", a.base, errors.Unwrap(err))
	}
	defer response.Body.Close()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes))
	if response.StatusCode/100 != 2 {
		var failure struct{ Message json.RawMessage }
		_ = answer.Decode(&failure) // The status is enough.
		return nil, &refusal{request: name, status: response.StatusCode, message: strings.Trim(string(failure.Message), `"`)}
	}
	if err := answer.Decode(c.answer); err != nil {
		return nil, fmt.Errorf("the answer to %s at %s is not Superset's JSON of up to %d MB: %w", name, a.base, maxAnswerBytes>>20, err)
	}
	return response.Cookies(), nil
}
