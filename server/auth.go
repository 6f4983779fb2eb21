package server

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// authenticate returns the principal that makes the request.
func (s *server) authenticate(ctx context.Context, r *http.Request) (auth.Principal, error) {
	if s.DemoTenant != "" {
		return auth.BuiltInAdmin(s.DemoTenant), nil
	}
	words := strings.Fields(r.Header.Get("Authorization"))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return auth.Principal{}, withStatus(http.StatusUnauthorized, catalog.Forbidden("the request has no token: send the header Authorization: Bearer TOKEN"))
	}
	principal, err := s.Services.Auth.Authenticate(ctx, words[1])
	if errors.Is(err, auth.ErrInvalidToken) {
		err = withStatus(http.StatusUnauthorized, &catalog.Error{Code: catalog.CodeForbidden, Message: err.Error(), Cause: err})
	}
	return principal, err
}

// authenticateInTurn keeps requests from piling up before a busy record, which may have to be asked for their tokens. The
// turn ends there, so a client that sends its body slowly holds none.
func (s *server) authenticateInTurn(ctx context.Context, r *http.Request) (auth.Principal, error) {
	turn, err := s.lanes.ordinary.enter(ctx, 1)
	if err != nil {
		return auth.Principal{}, err
	}
	defer turn.leave()
	return s.authenticate(ctx, r)
}

// requiring lets only those with a permission reach a route that the schema's rules do not cover.
func (s *server) requiring(permission auth.Permission, handle apiHandler) apiHandler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := s.Services.Auth.Authorize(r.Context(), auth.Action{Name: r.Pattern, Needs: permission}); err != nil {
			return err
		}
		return handle(w, r)
	}
}

// localOnly stands in for a token. It keeps out the pages of other sites, which a browser on this machine would let
// post here, or read from here under a name that they point at a loopback address.
func (s *server) localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !isLoopback(r.Host):
			s.refuse(r.Context(), w, catalog.Forbidden("the demo answers only when its Host is localhost or a loopback address"))
		case origin != "" && !strings.EqualFold(origin, lo.Ternary(r.TLS == nil, "http://", "https://")+r.Host):
			s.refuse(r.Context(), w, catalog.Forbidden("the demo does not answer pages of another Origin"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
