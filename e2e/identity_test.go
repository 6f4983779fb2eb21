package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
)

func TestAnOperatorGetsStarted(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	admin := s.as(strings.TrimSpace(s.mustCLI("tenant", "create", "retail")))
	admin.mustCLI("user", "create", "airflow", "--service", "--role", "ingester")
	made := admin.cli("token", "create", "airflow", "--name", "production", "--scope", "ingest", "--days", "7")
	airflow := s.as(strings.TrimSpace(made.stdout))
	assert.JSONEq(t, `{"tenant": "retail", "name": "airflow", "roles": ["INGESTER"], "permissions": ["IDENTIFY", "READ", "INGEST"]}`,
		airflow.mustCLI("whoami", "--format", "json"))
	assert.Contains(t, airflow.cli("tenant", "create", "mine").stderr, "needs the permission OPERATE")
	assert.Equal(t, 2, admin.cli("user", "create", "x", "--role", "boss").status)

	s.stop()
	s.start()
	admin, airflow = s.as(admin.token), s.as(airflow.token)
	airflow.mustCLI("whoami")
	admin.mustCLI("token", "revoke", regexp.MustCompile(`token_\w+`).FindString(made.stderr))
	assert.Contains(t, airflow.cli("whoami").stderr, "does not accept this token")
	assert.NotContains(t, s.output("stderr"), "hw_", "no token is logged")
}

func TestUnsafeSecuritySettingsAreRefused(t *testing.T) {
	t.Parallel()
	const issuer = "--oidc-issuer https://id.invalid "
	for flags, cause := range map[string]string{
		"--tls-cert cert.pem": "go together",
		"--rate-limit -1":     "between 0 and",
		"--oidc-audience api": "need --oidc-issuer",
		"--oidc-issuer http://id.invalid --oidc-audience api": "https URL",
		issuer:                             "needs --oidc-client-id",
		issuer + "--oidc-client-id portal": "needs a --public-url",
		issuer + "--oidc-client-id portal --public-url http://catalog.invalid": "needs a --public-url",
		issuer + "--oidc-client-id same --oidc-audience same":                  "must differ",
		issuer + "--oidc-audience api --oidc-roles staff=boss":                 "one of the roles",
		issuer + "--oidc-audience api --oidc-tenant demo":                      "cannot be a tenant's name",
	} {
		result := run(t, nil, append([]string{"serve", "--listen", "127.0.0.1:0", "--data-dir", t.TempDir()}, strings.Fields(flags)...)...)
		assert.Equal(t, 2, result.status, flags)
		assert.Contains(t, result.stderr, cause, flags)
	}
}

// selfSigned returns a certificate for 127.0.0.1 and localhost, and its key, in PEM.
func selfSigned(t *testing.T) (certificate, key []byte) {
	t.Helper()
	private := lo.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "lake"}, NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"localhost"},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	require.NoError(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: lo.Must(x509.MarshalPKCS8PrivateKey(private))})
}

func TestTheDemoOverTLSWhoseCertificateIsRenewed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write := func(name string, content []byte) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}
	first, firstKey := selfSigned(t)
	s := newServer(t, embedded, "--demo", "--tls-cert", write("cert.pem", first), "--tls-key", write("key.pem", firstKey))
	s.client = lo.Must(client.Trusting(first))
	s.start()
	require.Regexp(t, "^https://", s.url)
	trusts := func(authority []byte) bool {
		return s.cli("whoami", "--ca-cert", write("ca.pem", authority)).status == 0
	}
	assert.Contains(t, s.mustCLI("search", "revenue", "--ca-cert", write("ca.pem", first)), "daily_revenue")
	assert.Contains(t, s.cli("whoami").stderr, "--ca-cert")
	assert.Contains(t, s.cli("whoami", "--url", strings.Replace(s.url, "https", "http", 1)).stderr, "https://")

	second, secondKey := selfSigned(t)
	write("cert.pem", second)
	s.until("it has seen half a renewal", func() bool {
		require.True(t, trusts(first))
		return strings.Contains(s.output("stderr"), "keeping the TLS certificate")
	})
	write("key.pem", secondKey)
	s.until("it serves the new certificate", func() bool { return trusts(second) })
	assert.False(t, trusts(first))
}
