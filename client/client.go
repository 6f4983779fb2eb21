// Package client calls a Headwater server: its GraphQL API and its OpenLineage routes.
//
// The methods cover the everyday reads and all that the command line does, with types that are generated from the
// schema. A method for a connection returns a [List], which fetches its pages as they are needed. [Client.Do] runs any
// other operation, and [Paged] makes a List of any other connection.
//
// A failure that the server reports is an [*Error], which [errors.Is] matches with [ErrNotFound] and its like. A request
// that fails for a passing reason is sent again where that is safe: see [Retry].
package client

//go:generate go tool genqlient
//go:generate go run ./internal/gonames operations_gen.go

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/Khan/genqlient/graphql"
)

// Options are a client's settings. The zero value sends no token.
type Options struct {
	Token string
	// HTTPClient is http.DefaultClient by default. Requests have no time limit but their context's.
	HTTPClient *http.Client
	Retry      Retry
	// OnNotice, if set, is called with each remark that the server makes about an answer. See also [WithNotices].
	OnNotice func(Notice)
}

// Notice is a remark about an answer, such as that it may lack the latest changes.
type Notice struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type noticesKey struct{}

// WithNotices returns a context whose requests also give their notices to hear. It tells callers that share a client
// which answer a notice is about.
func WithNotices(ctx context.Context, hear func(Notice)) context.Context {
	return context.WithValue(ctx, noticesKey{}, hear)
}

// Client is safe for concurrent use.
type Client struct{ transport transport }

// New returns a client of the server at an address such as http://127.0.0.1:8080. It makes no request.
func New(address string, options Options) (*Client, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		if at := strings.LastIndexByte(address, '@'); at >= 0 {
			address = "…" + address[at:] // What comes before may be a password.
		}
		return nil, fmt.Errorf("the server's address must look like http://127.0.0.1:8080, not %q", address)
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/graphql")
	options.HTTPClient = cmp.Or(options.HTTPClient, http.DefaultClient)
	options.Token = strings.TrimSpace(options.Token) // One that was read from a file ends with a line break.
	if options.Retry, err = options.Retry.withDefaults(); err != nil {
		return nil, err
	}
	return &Client{transport{base, options}}, nil
}

// Do runs a GraphQL operation and decodes its data into result. Variables and result may be nil. If only some fields
// failed, result has the others beside the error.
func (c *Client) Do(ctx context.Context, operation string, variables map[string]any, result any) error {
	return c.transport.MakeRequest(ctx, &graphql.Request{Query: operation, Variables: variables}, &graphql.Response{Data: result})
}
