package client

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"time"
)

// Trusting returns an [Options.HTTPClient] that trusts the certificate authorities in a PEM text, and no others.
func Trusting(authorities []byte) (*http.Client, error) {
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(authorities) {
		return nil, errors.New("it holds no certificate in PEM")
	}
	return &http.Client{Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: pool}, ForceAttemptHTTP2: true,
	}}, nil
}

// Viewer returns who the client's token stands for, and what it may do.
func (c *Client) Viewer(ctx context.Context) (Viewer, error) {
	response, err := getViewer(ctx, c.transport)
	if err != nil {
		return Viewer{}, err
	}
	return response.Viewer, nil
}

// CreateUser adds a user to the client's tenant.
func (c *Client) CreateUser(ctx context.Context, name string, kind UserKind, roles ...Role) (User, error) {
	response, err := createUser(ctx, c.transport, name, kind, append([]Role{}, roles...))
	if err != nil {
		return User{}, err
	}
	return response.CreateUser.User, nil
}

// CreateToken makes a token for the user with this name. With nil scopes, it may do what the user may but make tokens.
func (c *Client) CreateToken(ctx context.Context, user, name string, scopes []Permission, expiresAt time.Time) (NewToken, error) {
	holder, err := getUser(ctx, c.transport, user)
	if err != nil {
		return NewToken{}, err
	}
	if holder.User == nil {
		return NewToken{}, notFound("there is no user named %q", user)
	}
	response, err := createToken(ctx, c.transport, holder.User.ID, name, scopes, expiresAt)
	if err != nil {
		return NewToken{}, err
	}
	return response.CreateToken, nil
}

// RevokeToken ends the token with this id.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	_, err := revokeToken(ctx, c.transport, id)
	return err
}

// CreateTenant creates an empty catalog, and returns the token of its admin.
func (c *Client) CreateTenant(ctx context.Context, name string) (string, error) {
	response, err := createTenant(ctx, c.transport, name)
	if err != nil {
		return "", err
	}
	return response.CreateTenant.AdminToken, nil
}
