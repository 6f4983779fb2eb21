package server

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/bi"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	badgeRoute   = "GET /badges/{file}"
	badgeTimeout = 10 * time.Second
)

// badgeReaders stands for all who ask for badges. They have no token, so they share one limit on their rate.
var badgeReaders = catalog.TokenID(catalog.NewDigest(badgeRoute))

// getBadge needs no token: the path is the secret. Its failures are images too, as it is pages that ask.
func (s *server) getBadge(w http.ResponseWriter, r *http.Request) {
	face, status := s.badgeFace(r)
	header := w.Header()
	header.Set("Content-Type", "image/svg+xml; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "cross-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store") // A kept copy would outlast a deprecation, and the badge's own revocation.
	if asksToRetry(status) {
		header.Set("Retry-After", "1")
	}
	w.WriteHeader(status)
	_, _ = w.Write(face.SVG()) // A reader who has left needs no answer.
}

func (s *server) badgeFace(r *http.Request) (bi.Face, int) {
	failed := func(status string) bi.Face { return bi.Face{Label: "Headwater", Status: status, Color: bi.Grey} }
	if s.limits.admit(auth.Principal{Token: auth.Token{ID: badgeReaders}}, http.StatusTooManyRequests) != nil {
		return failed("unavailable"), http.StatusTooManyRequests
	}
	ctx, cancel := context.WithTimeout(r.Context(), badgeTimeout)
	defer cancel()
	turn, err := s.lanes.ordinary.enter(ctx, 1)
	if err != nil {
		return failed("unavailable"), http.StatusServiceUnavailable
	}
	defer turn.leave()
	switch face, err := s.Services.Reads.BI.Face(ctx, strings.TrimSuffix(r.PathValue("file"), ".svg")); {
	case err == nil:
		return face, http.StatusOK
	case catalog.CodeOf(err) == catalog.CodeNotFound:
		return failed("no such badge"), http.StatusNotFound
	default:
		if r.Context().Err() == nil {
			s.Logger.WarnContext(ctx, "a badge could not be drawn", "error", catalog.Detail(err))
		}
		return failed("unavailable"), http.StatusServiceUnavailable
	}
}
