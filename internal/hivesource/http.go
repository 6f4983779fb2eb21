package hivesource

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/samber/lo"
)

// openHTTP goes through no proxy and follows no redirect, so only the host that the URL names is reached.
func (w *wire) openHTTP(context.Context) (thrift.TTransport, error) {
	// With its cookies, a server checks the password once and a load balancer keeps to one server.
	if w.cookies == nil {
		w.cookies, _ = cookiejar.New(nil) // It never fails.
	}
	transport := &http.Transport{TLSClientConfig: w.address.tls}
	w.hangUp = transport.CloseIdleConnections
	target := url.URL{Scheme: lo.Ternary(w.address.tls == nil, "http", "https"), Host: w.address.hostPort, Path: w.address.httpPath}
	client := &http.Client{Transport: poster{w, transport}, Jar: w.cookies}
	return thrift.NewTHttpClientWithOptions(target.String(), thrift.THttpClientOptions{Client: client})
}

// poster adds the login to each request, and bounds its answer.
type poster struct {
	*wire

	transport *http.Transport
}

func (p poster) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.SetBasicAuth(p.address.user, p.address.password)
	request.Header.Set("X-XSRF-HEADER", "true")
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, statusError(response)
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{p.budget.limit(response.Body), response.Body}
	return response, nil
}

func statusError(response *http.Response) error {
	switch {
	case response.StatusCode != http.StatusUnauthorized:
		return fmt.Errorf("it answered with the status %d", response.StatusCode)
	case response.Header.Get("WWW-Authenticate") == "Negotiate":
		return loginError{errKerberos}
	default:
		return errPassword
	}
}
