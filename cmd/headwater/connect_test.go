package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/url"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
)

func TestTheLocalTokenGoesToTheDefaultAddressOnly(t *testing.T) {
	dataDir := t.TempDir()
	t.Setenv("HEADWATER_DATA_DIR", dataDir)
	assert.Empty(t, localToken(defaultServerURL))

	require.NoError(t, os.WriteFile(adminTokenPath(dataDir), []byte("secret"), 0o600))
	assert.Equal(t, "secret", localToken(defaultServerURL+"/"))
	assert.Empty(t, localToken("https://catalog.example"))
}

func TestASourcesFailureGetsNoAdviceAboutTheServer(t *testing.T) {
	untrusted := &tls.CertificateVerificationError{Err: x509.UnknownAuthorityError{}}
	for advice, cause := range map[string]error{"--ca-cert": untrusted, "headwater serve": syscall.ECONNREFUSED} {
		ofSource := &url.Error{Op: "Get", URL: "https://host", Err: cause}
		assert.Equal(t, ofSource, explain(ofSource, "url", ""))
		assert.ErrorContains(t, explain(fmt.Errorf("%w: %w", client.ErrNoAnswer, ofSource), "url", ""), advice)
	}
}
