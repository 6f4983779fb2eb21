// Package opensearch keeps and searches the copy of the search documents that lives in OpenSearch.
package opensearch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	driver "github.com/opensearch-project/opensearch-go/v2"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/telemetry"
)

const connectTimeout = 2 * time.Second

// Store is the discovery.Store and the projector.RemoteSink of the copy in OpenSearch.
type Store struct {
	client    *driver.Client
	transport *http.Transport
	alias     string
}

// New returns the Store of one record, given its identity, on the server at address. The address may hold a user and
// a password. New does not connect.
func New(address, record string) (*Store, error) {
	// The parser's own error would show the password.
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("the OpenSearch URL must look like http[s]://[user:password@]host:port, with special characters percent-encoded")
	}
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		MaxIdleConnsPerHost: 32,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true, // Answers are a page of ids.
	}
	// A search fails over to PostgreSQL and the projector retries writes, so the client does not retry.
	client, err := driver.NewClient(driver.Config{Addresses: []string{address}, Transport: transport, DisableRetry: true})
	if err != nil {
		return nil, fmt.Errorf("set up the OpenSearch client: %w", err)
	}
	return &Store{client: client, transport: transport, alias: "headwater-" + record}, nil
}

// Close drops the idle connections.
func (s *Store) Close() { s.transport.CloseIdleConnections() }

// Version asks the server for its version, as "3.5.0".
func (s *Store) Version(ctx context.Context) (string, error) {
	var about struct {
		Version struct{ Distribution, Number string }
	}
	if err := s.call(ctx, http.MethodGet, "/", nil, &about); err != nil {
		return "", err
	} else if about.Version.Distribution != "opensearch" {
		return "", errors.New("the server does not say that it is OpenSearch")
	}
	return about.Version.Number, nil
}

type object = map[string]any

// statusError is OpenSearch's refusal of a request, or of one item of a bulk request.
type statusError struct {
	Status int `json:"status"`
	Cause  struct {
		Type   string `json:"type"`
		Reason string `json:"reason"`
	} `json:"error"`
}

func (e *statusError) Error() string {
	return fmt.Sprintf("OpenSearch answered %d %s: %s %s", e.Status, http.StatusText(e.Status), e.Cause.Type, e.Cause.Reason)
}

// coded returns the error as Unavailable, unless the content of the request is at fault.
func (e *statusError) coded() error {
	if e.Status == http.StatusBadRequest || e.Status == http.StatusRequestEntityTooLarge {
		return e
	}
	return catalog.Unavailable("OpenSearch", e)
}

// call sends body as JSON, and decodes the answer into result. Either may be nil.
func (s *Store) call(ctx context.Context, method, path string, body, result any) error {
	if body == nil {
		return s.send(ctx, method, path, nil, result)
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		return fmt.Errorf("encode a request to OpenSearch: %w", err)
	}
	return s.send(ctx, method, path, encoded, result)
}

func (s *Store) send(ctx context.Context, method, path string, body []byte, result any) (err error) {
	ctx, end := telemetry.StartCall(ctx, "opensearch", method)
	defer func() { end(err) }()
	request, err := http.NewRequestWithContext(ctx, method, path, bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("make a request to OpenSearch: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Perform(request)
	if err != nil {
		return catalog.Unavailable("OpenSearch", err)
	}
	defer response.Body.Close()

	if response.StatusCode >= http.StatusMultipleChoices {
		failure := &statusError{}
		_ = json.NewDecoder(response.Body).Decode(failure) // A proxy's refusal is not JSON, and its status says enough.
		failure.Status = response.StatusCode
		return failure.coded()
	}
	if result != nil {
		if err := json.NewDecoder(response.Body).Decode(result); err != nil {
			return catalog.Unavailable("OpenSearch", err)
		}
	}
	return nil
}
