// Package portal serves the web portal, which is built from the folder portal/ at the top of the repository.
package portal

import (
	"bytes"
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"
	"github.com/samber/lo"
)

//go:embed all:built
var built embed.FS

//go:embed missing.html
var missing []byte

// nonceMark stands in the built page wherever its nonce goes; see portal/vite.config.ts.
const nonceMark = "NONCE_OF_THIS_PAGE"

// policy lets a page run only this server's scripts, and send its token only to this server.
const policy = "default-src 'none'; script-src 'self'; worker-src 'self'; connect-src 'self'; " +
	"img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "

// Built returns the portal's files. There are none unless `make build` made this program.
func Built() fs.FS { return lo.Must(fs.Sub(built, "built/site")) }

// Handler serves the files of a portal. They hold no data, and need no token.
func Handler(files fs.FS) http.Handler {
	page, err := fs.ReadFile(files, "index.html")
	if err != nil {
		page = missing
	}
	servePage := func(w http.ResponseWriter, r *http.Request) {
		nonce := rand.Text()
		styles := "font-src 'self'; style-src 'self' 'nonce-" + nonce + "'"
		if r.URL.Path == "/playground" {
			// GraphiQL has its fonts in its style sheet, and its editor makes styles without a nonce.
			styles = "font-src 'self' data:; style-src 'self' 'unsafe-inline'"
		}
		w.Header().Set("Content-Security-Policy", policy+styles)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "same-origin")
		_, _ = w.Write(bytes.ReplaceAll(page, []byte(nonceMark), []byte(nonce))) // It fails only when the client has gone.
	}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /playground", servePage)
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		// The page knows which addresses it has. A program that mistypes a route is better served by a 404.
		if !strings.Contains(r.Header.Get("Accept"), "text/html") {
			http.NotFound(w, r)
			return
		}
		servePage(w, r)
	})
	mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable") // A name has its content's hash.
		w.Header().Set("X-Content-Type-Options", "nosniff")
		http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
	})
	return gzhttp.GzipHandler(mux)
}
