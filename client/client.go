// Package client calls a Headwater server: its GraphQL API and its OpenLineage routes.
//
// The methods cover what the command line does, with types that are generated from the schema. [Client.Do] runs any
// other operation. A failure that the server reports is an [*Error] with a code.
package client

//go:generate go tool genqlient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/Khan/genqlient/graphql"
)

// Options are a client's settings. The zero value sends no token.
type Options struct {
	Token string
	// HTTPClient is http.DefaultClient by default. Requests have no time limit but their context's.
	HTTPClient *http.Client
	// OnNotice, if set, is called with each remark that the server makes about an answer.
	OnNotice func(Notice)
}

// Notice is a remark about an answer, such as that it may lack the latest changes.
type Notice struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Client is safe for concurrent use.
type Client struct{ transport transport }

// New returns a client of the server at an address such as http://127.0.0.1:8080. It makes no request.
func New(address string, options Options) (*Client, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("the server's address must look like http://127.0.0.1:8080, not %q", address)
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/graphql")
	options.HTTPClient = cmp.Or(options.HTTPClient, http.DefaultClient)
	return &Client{transport{base, options}}, nil
}

// Do runs a GraphQL operation and decodes its data into result. Variables and result may be nil.
func (c *Client) Do(ctx context.Context, operation string, variables map[string]any, result any) error {
	return c.transport.MakeRequest(ctx, &graphql.Request{Query: operation, Variables: variables}, &graphql.Response{Data: result})
}

// transport keeps genqlient's interface out of the public API.
type transport struct {
	base *url.URL
	Options
}

func (t transport) MakeRequest(ctx context.Context, request *graphql.Request, response *graphql.Response) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(request); err != nil {
		return err
	}
	var answer struct {
		Data       json.RawMessage `json:"data"`
		Errors     []wireError     `json:"errors"`
		Extensions struct {
			Notices []Notice `json:"notices"`
		} `json:"extensions"`
	}
	data, err := t.post(ctx, "graphql", body.Bytes())
	if err != nil {
		return err
	}
	if json.Unmarshal(data, &answer) != nil || answer.Data == nil && len(answer.Errors) == 0 {
		return t.stranger()
	}
	if t.OnNotice != nil {
		for _, notice := range answer.Extensions.Notices {
			t.OnNotice(notice)
		}
	}
	if len(answer.Errors) > 0 {
		return answer.Errors[0].typed()
	}
	if response.Data == nil {
		return nil
	}
	return json.Unmarshal(answer.Data, response.Data)
}

func (t transport) stranger() error {
	return fmt.Errorf("%s did not answer as a Headwater server does", t.base.Redacted())
}

// attempts is how often a request is sent to a server that pushes back with 503 or 429.
const attempts = 4

// post returns the body of a successful answer, which is nil for 204.
func (t transport) post(ctx context.Context, route string, body []byte) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		got, err := t.send(ctx, route, body)
		switch {
		case err != nil || got.status == http.StatusNoContent:
			return nil, err
		case got.status == http.StatusOK:
			return got.body, nil
		case got.status != http.StatusServiceUnavailable && got.status != http.StatusTooManyRequests || attempt == attempts:
			return nil, statusError(got.status, got.body)
		}
		seconds, _ := strconv.Atoi(got.retryAfter)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(min(max(seconds, 1), 10)) * time.Second):
		}
	}
}

type reply struct {
	status     int
	retryAfter string
	body       []byte
}

func (t transport) send(ctx context.Context, route string, body []byte) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.base.JoinPath(route).String(), bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if t.Token != "" {
		request.Header.Set("Authorization", "Bearer "+t.Token)
	}
	response, err := t.HTTPClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return reply{status: response.StatusCode, retryAfter: response.Header.Get("Retry-After"), body: data}, err
}
