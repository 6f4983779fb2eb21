package main

import (
	"cmp"
	"log/slog"
	"net/url"

	"github.com/spf13/pflag"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/auth/oidc"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/certificate"
	"github.com/headwater-catalog/headwater/server"
)

const maxRateLimit = 1_000_000

// securitySettings are the flags of serve that concern TLS, rate limits and the identity provider.
type securitySettings struct {
	certFile, keyFile string
	rateLimit         int
	publicURL         string
	roles             []string
	provider          oidc.Config

	origin *url.URL // Of publicURL, once it is checked.
}

func (s *securitySettings) declare(flags *pflag.FlagSet) {
	flags.StringVar(&s.certFile, "tls-cert", "", "serve HTTPS with the certificates in this PEM `file`, which is read again when it changes")
	flags.StringVar(&s.keyFile, "tls-key", "", "the PEM `file` with that certificate's key")
	flags.IntVar(&s.rateLimit, "rate-limit", 5000, "the `requests` a second that this replica serves to one token; 0 for no limit")
	flags.StringVar(&s.publicURL, "public-url", "", "the `URL` at which browsers reach the portal, for signing in")
	p := &s.provider
	flags.StringVar(&p.Issuer, "oidc-issuer", "", "the `URL` of an OpenID Connect provider")
	flags.StringVar(&p.ClientID, "oidc-client-id", "", "let people sign in to the portal through this `client` of the provider")
	flags.StringVar(&p.ClientSecret, "oidc-client-secret", "", "that client's `secret`, unless it is a public client")
	flags.StringSliceVar(&p.Scopes, "oidc-scopes", []string{"profile", "email"}, "the `scopes` to ask for beside openid")
	flags.StringVar(&p.Audience, "oidc-audience", "", "accept the provider's JWTs for this `audience` as bearer tokens")
	flags.StringVar(&p.RolesClaim, "oidc-roles-claim", "groups", "the `claim` that --oidc-roles reads; dots lead into objects")
	flags.StringSliceVar(&s.roles, "oidc-roles", nil, "give roles by that claim's values, as `VALUE=ROLE`; the value * fits everybody")
	flags.StringVar((*string)(&p.Tenant), "oidc-tenant", string(catalog.DefaultTenant), "the `tenant` of the provider's users")
}

func (s *securitySettings) check(demo bool) error {
	switch {
	case (s.certFile == "") != (s.keyFile == ""):
		return usageErrorf("--tls-cert and --tls-key go together")
	case s.rateLimit < 0 || s.rateLimit > maxRateLimit:
		return usageErrorf("--rate-limit must be between 0 and %d", maxRateLimit)
	case demo: // It asks nobody who they are.
		s.provider, s.publicURL = oidc.Config{}, ""
		return nil
	case s.provider.Issuer != "":
		return s.checkProvider()
	case cmp.Or(s.provider.ClientID, s.provider.Audience) != "" || len(s.roles) > 0:
		return usageErrorf("the other --oidc flags need --oidc-issuer")
	}
	return nil
}

func (s *securitySettings) checkProvider() (err error) {
	p := &s.provider
	switch {
	case secureURL(p.Issuer) == nil:
		return usageErrorf("--oidc-issuer must be an https URL, or an http one on loopback")
	case p.ClientID == "" && p.Audience == "":
		return usageErrorf("--oidc-issuer needs --oidc-client-id for the portal, --oidc-audience for the API, or both")
	case p.ClientID == p.Audience:
		return usageErrorf("--oidc-audience must differ from --oidc-client-id, or an ID token would pass for an access token")
	case p.Tenant.Check() != nil || p.Tenant == auth.DemoTenant:
		return usageErrorf("--oidc-tenant is %q, which cannot be a tenant's name", p.Tenant)
	}
	if p.Roles, err = oidc.ParseRoles(tidy(s.roles)); err != nil {
		return usageErrorf("--oidc-roles: %w", err)
	}
	if p.ClientID == "" {
		return nil
	}
	if s.origin = secureURL(s.publicURL); s.origin == nil || s.origin.Path != "" && s.origin.Path != "/" {
		return usageErrorf("--oidc-client-id needs a --public-url without a path, such as https://catalog.example.com; http will do on loopback")
	}
	p.RedirectURL, p.Scopes = s.origin.JoinPath(server.CallbackPath).String(), tidy(p.Scopes)
	return nil
}

// secureURL returns nil unless text is a plain address whose traffic others cannot read.
func secureURL(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil
	}
	if u.Scheme == "https" || u.Scheme == "http" && isLoopback(u.Hostname()) {
		return u
	}
	return nil
}

// openProvider returns nil for what is not configured.
func (s *securitySettings) openProvider(log *slog.Logger) (auth.Provider, *server.SignIn) {
	if s.provider.Issuer == "" {
		return nil, nil
	}
	provider := oidc.New(s.provider, log)
	if s.provider.ClientID == "" {
		return provider, nil
	}
	return provider, &server.SignIn{Provider: provider, PublicURL: s.origin}
}

// openCertificate returns nil for a server without TLS.
func (s *securitySettings) openCertificate(log *slog.Logger) (*certificate.Files, error) {
	if s.certFile == "" {
		return nil, nil
	}
	return certificate.Open(s.certFile, s.keyFile, log)
}
