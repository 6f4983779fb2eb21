package server

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/auth/oidc"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// CallbackPath is where the provider sends a browser back to.
const CallbackPath = "/auth/callback"

// SignIn is how people sign in to the portal.
//
// The server does the exchange, as the portal may connect to nothing else. What it must remember meanwhile, and then the
// session's token, travel in cookies that no script can read, so any replica can take the next step and no URL holds a
// secret. The API itself reads no cookie.
type SignIn struct {
	Provider  *oidc.Provider
	PublicURL *url.URL // The portal's origin, as browsers see it.
}

const (
	attemptCookie = "headwater-attempt"
	attemptLife   = 10 * time.Minute
	outcomeCookie = "headwater-outcome"
	outcomeLife   = time.Minute
	maxPathBytes  = 1000 // A cookie holds 4 KB, and escaping can triple a path.
)

// Why a sign-in failed, as the portal is told. The log has the details.
const (
	failureExpired     = "EXPIRED"
	failureRefused     = "REFUSED"
	failureUnavailable = "UNAVAILABLE"
)

func (s *server) routeSignIn(mux *http.ServeMux) {
	mux.Handle("POST /auth/session", http.NewCrossOriginProtection().Handler(http.HandlerFunc(s.collectSession)))
	if s.SignIn != nil {
		mux.HandleFunc("GET /auth/sign-in", s.beginSignIn)
		mux.HandleFunc("GET "+CallbackPath, s.finishSignIn)
	}
}

func (s *server) beginSignIn(w http.ResponseWriter, r *http.Request) {
	next := localPath(r.URL.Query().Get("next"))
	attempt, address, err := s.SignIn.Provider.Begin(r.Context())
	if err != nil {
		s.failSignIn(w, r, next, failureUnavailable, err)
		return
	}
	s.SignIn.set(w, attemptCookie, attemptLife, url.Values{"state": {attempt.State}, "nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}, "next": {next}})
	http.Redirect(w, r, address, http.StatusSeeOther)
}

func (s *server) finishSignIn(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(audit.WithActor(r.Context(), actorOf(r, auth.Principal{})), s.Timeout)
	defer cancel()
	kept, answer := s.SignIn.take(w, r, attemptCookie), r.URL.Query()
	attempt := oidc.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	next := localPath(kept.Get("next"))
	switch {
	case attempt.State == "" || subtle.ConstantTimeCompare([]byte(attempt.State), []byte(answer.Get("state"))) == 0:
		s.failSignIn(w, r, next, failureExpired, errors.New("this browser did not begin it, or took too long"))
		return
	case answer.Has("error"):
		s.failSignIn(w, r, next, failureRefused, fmt.Errorf("the provider said %.100q: %.200q", answer.Get("error"), answer.Get("error_description")))
		return
	}
	var secret string
	identity, err := s.SignIn.Provider.Finish(ctx, attempt, answer.Get("code"))
	if err == nil {
		secret, err = s.Services.Auth.SignIn(ctx, identity)
	}
	switch {
	case errors.Is(err, auth.ErrInvalidToken):
		s.failSignIn(w, r, next, failureRefused, fmt.Errorf("the user with the subject %q is disabled, or has no tenant", identity.Subject))
	case catalog.CodeOf(err) == catalog.CodeUnavailable:
		s.failSignIn(w, r, next, failureUnavailable, err)
	case err != nil:
		s.failSignIn(w, r, next, failureRefused, err)
	default:
		s.SignIn.end(w, r, next, url.Values{"token": {secret}})
	}
}

func (s *server) failSignIn(w http.ResponseWriter, r *http.Request, next, failure string, cause error) {
	s.Logger.WarnContext(r.Context(), "a sign-in failed", "error", catalog.Detail(cause))
	if failure == failureRefused {
		s.recordRefusal(r, auth.Principal{}, catalog.Forbidden("the sign-in was refused"))
	}
	s.SignIn.end(w, r, next, url.Values{"failure": {failure}})
}

// collectSession tells a page that has no token where to sign in, and hands it what came of a sign-in, once.
func (s *server) collectSession(w http.ResponseWriter, r *http.Request) {
	var session struct {
		SignInURL string `json:"signInUrl,omitempty"`
		Token     string `json:"token,omitempty"`
		Failure   string `json:"failure,omitempty"`
	}
	if s.SignIn != nil {
		outcome := s.SignIn.take(w, r, outcomeCookie)
		// On the public origin, as the callback would not get a cookie that was set under another name of this server.
		session.SignInURL = s.SignIn.PublicURL.JoinPath("auth/sign-in").String()
		session.Token, session.Failure = outcome.Get("token"), outcome.Get("failure")
	}
	writeJSON(w, http.StatusOK, session)
}

func (in *SignIn) end(w http.ResponseWriter, r *http.Request, next string, outcome url.Values) {
	in.set(w, outcomeCookie, outcomeLife, outcome)
	// With the origin in front, no path can lead to another site.
	http.Redirect(w, r, in.PublicURL.Scheme+"://"+in.PublicURL.Host+next, http.StatusSeeOther)
}

// localPath returns a path to come back to, or else the home page's.
func localPath(path string) string {
	if _, err := url.Parse(path); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "/auth/") || len(path) > maxPathBytes {
		return "/"
	}
	return path
}

// cookie is Lax, as the provider's site sends the browser here. The prefix keeps sibling domains from planting one.
func (in *SignIn) cookie(name string) *http.Cookie {
	cookie := &http.Cookie{Name: name, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if in.PublicURL.Scheme == "https" {
		cookie.Name, cookie.Secure = "__Host-"+name, true
	}
	return cookie
}

func (in *SignIn) set(w http.ResponseWriter, name string, life time.Duration, values url.Values) {
	cookie := in.cookie(name)
	cookie.Value, cookie.MaxAge = values.Encode(), int(life.Seconds())
	http.SetCookie(w, cookie)
	w.Header().Set("Cache-Control", "no-store")
}

// take returns what a cookie holds, and has the browser forget it.
func (in *SignIn) take(w http.ResponseWriter, r *http.Request, name string) url.Values {
	sent, err := r.Cookie(in.cookie(name).Name)
	if err != nil {
		return nil
	}
	in.set(w, name, -time.Second, nil)
	values, _ := url.ParseQuery(sent.Value) // What is malformed is left out, and then fails as missing.
	return values
}
