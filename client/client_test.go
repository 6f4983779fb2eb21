package client_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
)

// The end-to-end tests run the client against Headwater. These cover what else it may find at an address.

func behind(t *testing.T, proxy http.HandlerFunc) *client.Client {
	t.Helper()
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	c, err := client.New(server.URL+"/catalog/graphql/", client.Options{Retry: client.Retry{Attempts: 1}})
	require.NoError(t, err)
	return c
}

func TestAProxysStatusGetsACode(t *testing.T) {
	for status, code := range map[int]client.Code{
		http.StatusUnauthorized:          client.CodeUnauthenticated,
		http.StatusRequestEntityTooLarge: client.CodeLimitExceeded,
		http.StatusBadGateway:            client.CodeUnavailable,
	} {
		_, err := behind(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", status) }).Status(t.Context())
		assert.Equal(t, code, client.CodeOf(err))
		assert.ErrorContains(t, err, http.StatusText(status))
	}
}

func TestAnotherSiteIsNoSuccess(t *testing.T) {
	for _, page := range []string{"<html>", "{}"} {
		c := behind(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
		_, err := c.Status(t.Context())
		assert.ErrorContains(t, err, "did not answer as a Headwater server does")
		_, err = c.SendEvents(t.Context(), []json.RawMessage{[]byte("{}")})
		assert.ErrorContains(t, err, "did not answer as a Headwater server does")
	}
}

func TestAnAddressKeepsItsPrefix(t *testing.T) {
	c := behind(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/catalog/api/v1/lineage/batch", r.URL.Path)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	_, err := c.SendEvents(t.Context(), []json.RawMessage{[]byte("{}")})
	assert.ErrorIs(t, err, client.ErrUnavailable)
}

func TestAnAddressNeedsAScheme(t *testing.T) {
	_, err := client.New("localhost:8080", client.Options{})
	assert.ErrorContains(t, err, "must look like http://127.0.0.1:8080")
	_, err = client.New("me:s3cret@localhost:8080", client.Options{})
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "s3cret")
}

func Example() {
	ctx := context.Background()
	c, err := client.New("http://127.0.0.1:8080", client.Options{Token: os.Getenv("HEADWATER_TOKEN")})
	if err != nil {
		log.Fatal(err)
	}
	orders, err := c.Dataset(ctx, "warehouse", "shop.orders")
	if err != nil {
		log.Fatal(err)
	}
	impact, err := c.Impact(ctx, orders, client.Change{Columns: []string{"status"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range impact.Datasets {
		fmt.Println(hit.Dataset.Name, hit.Effect)
	}
}
